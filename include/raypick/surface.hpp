/// \file
/// The details of a hit.
#pragma once

#include <cstdint>
#include <span>

#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

class Camera;

/// What is at a hit, in world space. A miss gives `Surface{}`.
///
/// For `Points` and `Lines`, `point` is the point itself or that of the segment, and the normals
/// point back along the ray. For a section's cap, they point out of the cut.
struct Surface {
    /// Worked out again in double, and always in the triangle.
    glm::dvec3 point{0, 0, 0};
    /// The unit face normal, by the triangle's winding. A mirrored object's outside stays its
    /// outside. For a hit of `Query::bounds_only`, the outward normal of the box's face.
    glm::vec3 normal{0, 0, 0};
    /// The mesh's normals, interpolated and of unit length; `normal` if it has none.
    glm::vec3 shading_normal{0, 0, 0};
    /// The weights of the triangle's three vertices. None is negative. Zero for a box.
    glm::vec3 weights{0, 0, 0};
    /// Zero if the mesh has no texture coordinates.
    glm::vec2 texcoord{0, 0};
    /// `t` times the length of the ray's direction.
    double distance = infinity;
    /// For a pick, `Camera::depth` of the point. For a ray, `distance`.
    double depth = infinity;
    /// True if the ray arrived on the side that `normal` points to.
    bool front = false;

    /// Compares every field.
    bool operator==(const Surface&) const = default;
};

/// Describes `hit`, which `scene` gave for `ray`. Throws `Error` if the scene has uncommitted
/// edits, or lacks the hit's object or triangle. So it does for the normal of a section's cap,
/// which needs one of the calls that take the query.
RAYPICK_API Surface surface(const Scene& scene, const Ray& ray, const Hit& hit);

/// The same for a batch, on at most `threads` threads (0 is all). Throws `Error` if the spans
/// differ in length. After an error for one of the hits, `surfaces` is unspecified.
RAYPICK_API void surface(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
                         std::span<Surface> surfaces, unsigned threads = 0);

/// Describes `hit`, which `scene` gave for a pick at `pixel`. Threads and errors are as for rays.
RAYPICK_API Surface surface(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                            const Hit& hit);
/// The same for a batch of picks.
RAYPICK_API void surface(const Scene& scene, const Camera& camera,
                         std::span<const glm::vec2> pixels, std::span<const Hit> hits,
                         std::span<Surface> surfaces, unsigned threads = 0);

/// Describes the hits of `pick_image`.
RAYPICK_API void surface_image(const Scene& scene, const Camera& camera, std::span<const Hit> hits,
                               std::span<Surface> surfaces, unsigned threads = 0);

/// The caller's arrays for some of the fields of `Surface`. Each is empty, or has one element for
/// each hit. Only what those that are not empty need is worked out.
struct SurfaceFields {
    std::span<glm::dvec3> point = {};          ///< `Surface::point`.
    std::span<glm::vec3> normal = {};          ///< `Surface::normal`.
    std::span<glm::vec3> shading_normal = {};  ///< `Surface::shading_normal`.
    std::span<glm::vec3> weights = {};         ///< `Surface::weights`.
    std::span<glm::vec2> texcoord = {};        ///< `Surface::texcoord`.
    std::span<double> distance = {};           ///< `Surface::distance`.
    std::span<double> depth = {};              ///< `Surface::depth`.
    std::span<std::uint8_t> front = {};        ///< `Surface::front`, as 1 or 0.
};

/// Gives those fields alone, with the bits that `surface` gives. Errors are as there. Of the query,
/// it uses the threads and the section planes.
RAYPICK_API void surface_fields(const Scene& scene, std::span<const Ray> rays,
                                std::span<const Hit> hits, const SurfaceFields& fields,
                                const Query& query = {});
/// The same for a batch of picks.
RAYPICK_API void surface_fields(const Scene& scene, const Camera& camera,
                                std::span<const glm::vec2> pixels, std::span<const Hit> hits,
                                const SurfaceFields& fields, const Query& query = {});
/// The same for the hits of `pick_image`. A depth map is `{.depth = depths}`.
RAYPICK_API void surface_image_fields(const Scene& scene, const Camera& camera,
                                      std::span<const Hit> hits, const SurfaceFields& fields,
                                      const Query& query = {});

/// \name Calls that take the query
/// These do the same, and also know the section planes that caps lie in. Of the query that gave
/// the hits, they use only those and `threads`.
/// \{

/// Describes a ray's hit.
RAYPICK_API Surface surface(const Scene& scene, const Ray& ray, const Hit& hit, const Query& query);
/// Describes a batch of those.
RAYPICK_API void surface(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
                         std::span<Surface> surfaces, const Query& query);
/// Describes a pick.
RAYPICK_API Surface surface(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                            const Hit& hit, const Query& query);
/// Describes a batch of picks.
RAYPICK_API void surface(const Scene& scene, const Camera& camera,
                         std::span<const glm::vec2> pixels, std::span<const Hit> hits,
                         std::span<Surface> surfaces, const Query& query);
/// Describes the hits of `pick_image`.
RAYPICK_API void surface_image(const Scene& scene, const Camera& camera, std::span<const Hit> hits,
                               std::span<Surface> surfaces, const Query& query);

/// \}

}  // namespace raypick
