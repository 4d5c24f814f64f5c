// A vertical line through a point, against one triangle, exactly.
//
// Ties are broken as if the point were moved by (e^2, e^3, e), for a vanishing e. The line then
// passes through no edge or vertex, so it crosses just one of the triangles that meet there.
#pragma once

#include "bvh/geometry.hpp"

namespace raypick::detail {

struct Passage {
    // If the line crosses, this is 1 where the corners run anticlockwise from above, or else -1.
    int side = 0;
    bool above = false;
    // The point itself is on the triangle, whether or not the line crosses it.
    bool touches = false;
};

Passage passage_through(const bvh::DoubleTriangle& triangle, const bvh::Double3& point);

// Gives the solid angle, over 4 pi, of the three curtains that hang straight down from a triangle's
// edges. That is the triangle's own, less its side if the line crosses it above the point. Each
// edge's share is exactly the negative of what it is the other way round.
double curtains_of(const bvh::DoubleTriangle& triangle, const bvh::Double3& point);

}  // namespace raypick::detail
