// The exact triangle test, in expansion arithmetic. It is the last resort of every predicate.
//
// Coordinates are zero or between 2^-256 and 2^200 in size, so no product overflows or underflows.
#pragma once

#include "bvh/geometry.hpp"

namespace raypick::bvh {

// Gives the sign of direction . ((a - origin) x (b - origin)), which says on which side the line
// passes the edge from a to b.
int edge_sign(const Line& line, const Double3& a, const Double3& b);

// A line meets a triangle if it passes through it, edges included, and is not in its plane.
struct Meeting {
    int side = 0;  // It is 1 where the corners run anticlockwise, -1 behind, and 0 for a miss.
    bool on_edge = false;
};

Meeting meet_exactly(const Line& line, const DoubleTriangle& triangle);

// These are the numerators of t, u and v, and their denominator, which has the sign of the side.
// Each has its exact sign, and is within a few ulps.
struct Quotients {
    double t, u, v, det;
};
Quotients exact_quotients(const Line& line, const DoubleTriangle& triangle);

// Gives (v1 - v0) x (v2 - v0). Each component has its exact sign, and is within a few ulps.
Double3 exact_normal(const DoubleTriangle& triangle);

// Returns false if the triangle has a non-finite vertex or no area.
bool can_be_hit(const DoubleTriangle& triangle);

}  // namespace raypick::bvh
