/// \file
/// Picking with a tolerance, and snapping to vertices and edges.
///
/// The cursor is given in the camera's pixels, as for `pick`. `Viewport::pixel_from_cursor`
/// converts a window's cursor.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

class Camera;

/// The vertex number of a miss.
inline constexpr std::uint32_t no_vertex = 0xffffffff;

/// A visible point near the cursor. Every miss equals `NearHit{}`.
struct NearHit {
    /// The point as a hit of the ray through `pixel`: `surface(scene, camera, pixel, hit)` gives
    /// its normals and the rest.
    Hit hit;
    glm::vec2 pixel{0, 0};         ///< Where the point is on screen, or its disc is drawn.
    float distance_px = infinity;  ///< From the cursor to `pixel`.
    glm::dvec3 point{0, 0, 0};     ///< In world space.

    /// False for a miss.
    explicit operator bool() const { return static_cast<bool>(hit); }
    /// Compares every field.
    bool operator==(const NearHit&) const = default;
};

/// Options of `pick_near`.
struct PickNearOptions {
    /// How far from the cursor to look, in pixels. It may be zero or infinite.
    float radius_px = 5;
    /// Objects on these layers win anywhere within the radius, though all that the query sees still
    /// hides them. If none is visible there, the other objects are tried.
    std::uint32_t targets = 0;
};

/// Finds the hit under the cursor or, if there is none, the nearest thing to it on screen, so that
/// a wire thinner than a pixel can be picked.
///
/// Each triangle, cut to the view and by the section planes, offers its point nearest to the cursor
/// on screen. A point is visible if a ray to it meets nothing nearer by more than `t`'s error. Of
/// the visible points within the radius, the smallest `(distance_px, t, object, triangle)` wins. A
/// cursor outside the viewport is a miss.
///
/// A visible point of `Points` wins over a visible line, and that over a face, anywhere within the
/// radius. Among points, or lines, the one drawn under the cursor wins, and otherwise the nearest
/// on screen. Faces and clearly nearer discs hide them. docs/queries.md has the order in a table.
///
/// All of `Query` applies: what it leaves out neither offers a point nor hides one.
/// Throws `Error` if the radius is negative or NaN, or the scene has uncommitted edits.
RAYPICK_API NearHit pick_near(const Scene& scene, const Camera& camera, glm::vec2 cursor_px,
                              const PickNearOptions& options = {}, const Query& query = {});

/// `hits[i]` answers `cursors_px[i]`. Throws `Error` if the spans differ in length.
RAYPICK_API void pick_near(const Scene& scene, const Camera& camera,
                           std::span<const glm::vec2> cursors_px, std::span<NearHit> hits,
                           const PickNearOptions& options = {}, const Query& query = {});

/// What `snap` looks for.
enum class SnapTo {
    vertex,          ///< A corner of a triangle, an end of a segment, or one of `Points`.
    edge,            ///< A point on a side of a triangle, or on a segment.
    vertex_or_edge,  ///< A vertex if one is within the radius, and otherwise an edge.
    midpoint,        ///< The middle of a side of a triangle, or of a segment.
};

/// Options of `snap`.
struct SnapOptions {
    /// What to look for.
    SnapTo to = SnapTo::vertex;
    /// How far from the cursor to look, in pixels. It may be zero or infinite.
    float radius_px = 10;
    /// As in `PickNearOptions`.
    std::uint32_t targets = 0;
    /// With this, a mesh offers only its model edges, with their ends and middles: those that are
    /// open, and those where its faces bend by more than this many radians, in the world. Faces are
    /// joined by position. The first such snap near a mesh takes time in proportion to it.
    std::optional<double> crease_angle = {};
    /// Also offer the edges and the corners that the section planes make. Those have no midpoints.
    bool section_edges = false;
};

/// What a section plane has made.
enum class SectionPart {
    none,    ///< The snap is to the model's own vertex or edge, or is a miss.
    edge,    ///< A plane cuts a face here, or two caps meet.
    corner,  ///< A plane cuts an edge here, two meet on a face, or three caps meet.
};

/// A visible vertex, or a visible point of an edge. Every miss equals `Snap{}`.
struct Snap : NearHit {
    /// The mesh's own numbers of the edge's ends, the lower first. For a vertex, its number twice.
    /// For what a section makes, `no_vertex` twice.
    std::array<std::uint32_t, 2> vertices{no_vertex, no_vertex};
    /// Where `point` is on the edge: 0 at `vertices[0]`, and 1 at `vertices[1]`.
    double along = 0;
    /// What `SnapOptions::section_edges` has offered, if that won.
    SectionPart section = SectionPart::none;

    /// True for a vertex or a section's corner, and false for an edge or a miss.
    [[nodiscard]] bool is_vertex() const {
        return hit && vertices[0] == vertices[1] && section != SectionPart::edge;
    }
    /// Compares every field.
    bool operator==(const Snap&) const = default;
};

/// Finds the nearest visible vertex or edge on screen, by the rule of `pick_near`: each vertex
/// offers itself, and each edge of a triangle its point nearest to the cursor. `point` comes from
/// the mesh's own positions, so a vertex given in double keeps every digit.
///
/// Points, lines and meshes compete on equal terms.
///
/// All of `Query` applies, but for `bounds_only`, which throws `Error`. Also throws if the radius
/// is negative or NaN, the crease angle is not from 0 to pi, or the scene has uncommitted edits.
RAYPICK_API Snap snap(const Scene& scene, const Camera& camera, glm::vec2 cursor_px,
                      const SnapOptions& options = {}, const Query& query = {});

/// `snaps[i]` answers `cursors_px[i]`. Throws `Error` if the spans differ in length.
RAYPICK_API void snap(const Scene& scene, const Camera& camera,
                      std::span<const glm::vec2> cursors_px, std::span<Snap> snaps,
                      const SnapOptions& options = {}, const Query& query = {});

}  // namespace raypick
