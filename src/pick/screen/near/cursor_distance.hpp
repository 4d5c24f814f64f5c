// Lower bounds of how far from a cursor things appear, in pixels.
//
// Let (x, y, w) be a point's homogeneous pixel, relative to the cursor. For any unit vector e, the
// point is at least e . (x, y) / w away. Both parts of that quotient are linear in the point, so
// its least in a convex shape is at a corner. The choice of e affects only how tight the bound is.
#pragma once

#include <array>

#include "pick/camera/projection.hpp"
#include "pick/screen/near/candidate.hpp"

namespace raypick::detail {

// No `Candidate::distance_px` in a shape is less than its bound. Shapes are in the space last
// entered.
class CursorDistance {
public:
    CursorDistance() = default;
    CursorDistance(const Projection& projection, const glm::dvec2& cursor);

    void enter(const glm::dmat4& eye_from_local);

    // Gives infinity for a slot that is empty, or is behind the eye.
    [[nodiscard]] std::array<float, bvh::node_width> to_children(const bvh::Node& node) const;

    // Gives the bound for the nearest of a leaf's points, which lie in `box`.
    [[nodiscard]] float to_nearest(const bvh::PointLeaf& leaf, const bvh::Box& box) const;

    // Gives the bound for each of a facet's features, by its first corner. They may be infinite
    // if all are beyond the limit.
    [[nodiscard]] std::array<float, 3> to_features(const Facet& facet, Feature feature,
                                                   float limit_px) const;

private:
    struct Functions {
        Plane x{0}, y{0}, w{0};
        // Of a point's absolute coordinates, this gives what rounding can add to x or y.
        Plane error{0};
    };

    Functions from_eye_;
    Functions local_;
};

}  // namespace raypick::detail
