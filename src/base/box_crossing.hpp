// The slab test in double, for one ray and one `Aabb`.
#pragma once

#include <cmath>
#include <limits>
#include <tuple>

#include "raypick/aabb.hpp"
#include "raypick/ray.hpp"

namespace raypick::detail {

// Where a ray's line enters and leaves a box, and through faces across which axes. It misses if
// `entry > exit`.
struct BoxCrossing {
    double entry, exit;
    int entry_axis, exit_axis;
};

inline BoxCrossing cross_box(const Ray& ray, const Aabb& box) {
    constexpr double unbounded = std::numeric_limits<double>::infinity();
    BoxCrossing crossing{-unbounded, unbounded, 0, 0};
    for (int axis = 0; axis < 3; ++axis) {
        const double speed = ray.direction[axis];
        const bool backwards = std::signbit(speed);
        // As in the kernels, a ray that lies in a face gives NaN, which narrows nothing.
        const double near = ((backwards ? box.max : box.min)[axis] - ray.origin[axis]) / speed;
        const double far = ((backwards ? box.min : box.max)[axis] - ray.origin[axis]) / speed;
        if (near > crossing.entry)
            std::tie(crossing.entry, crossing.entry_axis) = std::tuple(near, axis);
        if (far < crossing.exit)
            std::tie(crossing.exit, crossing.exit_axis) = std::tuple(far, axis);
    }
    return crossing;
}

}  // namespace raypick::detail
