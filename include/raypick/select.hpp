/// \file
/// Selection by rectangle or lasso.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "raypick/config.hpp"
#include "raypick/lists.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

class Camera;

namespace detail {
class Outline;
}

/// A part of the screen, in pixels, with its outline. Immutable and cheap to copy.
class RAYPICK_API Region {
public:
    /// The whole pixels from the one that holds `corner` to the one that holds `opposite`, both
    /// included, in either order. Throws `Error` if a coordinate is not finite.
    static Region rectangle(glm::vec2 corner, glm::vec2 opposite);

    /// The polygon through `corners`, closed from the last to the first. It may be concave, and
    /// where it crosses itself the even-odd rule holds. With under three corners it is a stroke, a
    /// point or nothing. Throws `Error` if a coordinate is not finite.
    static Region lasso(std::span<const glm::vec2> corners);

    /// A copy shares the state. Moving copies too, so that no region is ever left without an
    /// outline.
    Region(const Region&) = default;
    /// Assigning shares it likewise.
    Region& operator=(const Region&) = default;
    ~Region() = default;

    /// True also on the outline.
    [[nodiscard]] bool contains(glm::vec2 pixel) const;

private:
    friend detail::Access;
    explicit Region(std::shared_ptr<const detail::Outline> outline);

    std::shared_ptr<const detail::Outline> state_;
};

/// Options of `select_objects` and `select_triangles`.
struct SelectOptions {
    /// False: only what `pick_image` sees at a pixel centre in the region. True: whatever projects
    /// into the region between the near and far planes, even if it is hidden behind other things,
    /// smaller than a pixel or outside the viewport.
    bool through = false;

    /// Keep only what lies wholly in the region: every vertex projects inside it, between the near
    /// and far planes, and no edge crosses the outline. What the `Query` cuts away or leaves out
    /// does not count.
    bool wholly_inside = false;

    /// Also take each triangle whose centre is in the region and is one of `visible_points`, though
    /// no pixel's centre sees it. So nothing is left out for being smaller than a pixel.
    bool subpixel = false;
};

/// One triangle of one object.
struct SelectedTriangle {
    ObjectId object = no_object;           ///< The object that has the triangle.
    std::uint32_t triangle = no_triangle;  ///< The caller's own number, within that object's mesh.

    /// Orders by object, and then by triangle.
    auto operator<=>(const SelectedTriangle&) const = default;
};

/// Finds the objects in a region, in order of id.
///
/// All of `Query` applies. A region is one row for `skips` and `filter`. Where the test is
/// geometric (`through`, `wholly_inside`, `subpixel`), the filter sees each triangle as a hit at
/// its centre. Throws `Error` if the scene has uncommitted edits, and with `ErrorCode::unsupported`
/// for `through` or `wholly_inside` if the camera has a lens.
RAYPICK_API std::vector<ObjectId> select_objects(const Scene& scene, const Camera& camera,
                                                 const Region& region,
                                                 const SelectOptions& options = {},
                                                 const Query& query = {});

/// Row `i` of the result answers `regions[i]`.
RAYPICK_API Lists<ObjectId> select_objects(const Scene& scene, const Camera& camera,
                                           std::span<const Region> regions,
                                           const SelectOptions& options = {},
                                           const Query& query = {});

/// Finds the triangles, points and segments in a region, in order of `(object, triangle)`. A
/// section's cap hides, but is none of those. As `select_objects`, but `Query::bounds_only` throws
/// `Error`.
RAYPICK_API std::vector<SelectedTriangle> select_triangles(const Scene& scene, const Camera& camera,
                                                           const Region& region,
                                                           const SelectOptions& options = {},
                                                           const Query& query = {});

/// Row `i` of the result answers `regions[i]`.
RAYPICK_API Lists<SelectedTriangle> select_triangles(const Scene& scene, const Camera& camera,
                                                     std::span<const Region> regions,
                                                     const SelectOptions& options = {},
                                                     const Query& query = {});

}  // namespace raypick
