// The point of an edge or a triangle that is nearest to the origin.
#pragma once

#include <cmath>

#include "pick/clipper.hpp"
#include "raypick/ray.hpp"

namespace raypick::detail {

inline double sum_of_sizes(const glm::dvec3& v) {
    return std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
}

// A point of a triangle, given relative to the query's point, and its squared distance.
struct ClosestPoint {
    Corner corner;
    double squared;
};

inline ClosestPoint closest_on_edge(const Corner& one, const Corner& other) {
    using namespace linear;
    const bool swapped = comes_before(other.point, one.point);
    const Corner& a = swapped ? other : one;
    const Corner& b = swapped ? one : other;
    const glm::dvec3 edge = sub(b.point, a.point);
    const double along = -dot(a.point, edge) / dot(edge, edge);
    const Corner corner = between(a, b, along > 0 ? along : 0);
    return {corner, dot(corner.point, corner.point)};
}

// Finds the triangle's point nearest to the origin. This formula alone decides an answer.
inline ClosestPoint closest_on_triangle(const Corner& a, const Corner& b, const Corner& c) {
    using namespace linear;
    const glm::dvec3 ab = sub(b.point, a.point);
    const glm::dvec3 ac = sub(c.point, a.point);
    const glm::dvec3 normal = cross(ab, ac);
    const double area = dot(normal, normal);
    const glm::dvec3 across = cross(normal, a.point);
    const double at_b = -dot(across, ac);
    const double at_c = dot(across, ab);

    ClosestPoint best{a, infinity};
    if (at_b > 0 && at_c > 0 && at_b + at_c < area) {
        const double s = at_b / area;
        const double t = at_c / area;
        const Corner corner{add(a.point, add(scaled(ab, s), scaled(ac, t))),
                            a.u + (b.u - a.u) * s + (c.u - a.u) * t,
                            a.v + (b.v - a.v) * s + (c.v - a.v) * t};
        // The height above the plane is the sharper measure: it is 0 for a point of a flat floor.
        // But a sliver's normal may be noise, so it counts only if the point itself bears it out.
        const double height = dot(normal, a.point);
        const glm::dvec3 drop = scaled(normal, height / area);
        const double size = sum_of_sizes(a.point) + sum_of_sizes(ab) + sum_of_sizes(ac);
        if (sum_of_sizes(sub(corner.point, drop)) <= 0x1p-44 * size)
            return {corner, dot(drop, drop)};
        best = {corner, dot(corner.point, corner.point)};
    }
    for (const ClosestPoint& closest :
         {closest_on_edge(a, b), closest_on_edge(b, c), closest_on_edge(c, a)}) {
        if (closest.squared < best.squared) best = closest;
    }
    return best;
}

}  // namespace raypick::detail
