// The plain values that kernels take and give.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/system/compiler.hpp"

namespace raypick::bvh {

using Float3 = std::array<float, 3>;
using Double3 = std::array<double, 3>;
using Triangle = std::array<Float3, 3>;
using DoubleTriangle = std::array<Double3, 3>;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float largest_float = std::numeric_limits<float>::max();
inline constexpr std::uint32_t no_id = 0xffffffff;

// This is the unit roundoff of float, written u in the error bounds: one rounding moves a normal
// result by at most u times its size.
inline constexpr float roundoff = 0x1p-24f;

// A computed t, where it is a normal float, is within this of the exact one, relatively.
inline constexpr float t_error = 0x1p-16f;

// The axes are permuted so that a direction is longest along z.
struct AxisOrder {
    int x, y, z;
};

template <class Number>
AxisOrder axes_along(const std::array<Number, 3>& direction) {
    int z = std::fabs(direction[0]) > std::fabs(direction[1]) ? 0 : 1;
    if (std::fabs(direction[2]) >= std::fabs(direction[z])) z = 2;
    return {z == 2 ? 0 : z + 1, z == 0 ? 2 : z - 1, z};
}

struct Box {
    Float3 lo{infinity, infinity, infinity};
    Float3 hi{-infinity, -infinity, -infinity};
};

inline bool is_empty(const Box& box) { return box.lo[0] > box.hi[0]; }

inline Box box_around(const Box& a, const Box& b) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.lo[axis] = std::min(a.lo[axis], b.lo[axis]);
        box.hi[axis] = std::max(a.hi[axis], b.hi[axis]);
    }
    return box;
}

inline double half_area(const Box& box) {
    const double x = double{box.hi[0]} - box.lo[0];
    const double y = double{box.hi[1]} - box.lo[1];
    const double z = double{box.hi[2]} - box.lo[2];
    return x * y + y * z + z * x;
}

// Ray and Hit have the layout of their public namesakes, so that kernels work on the caller's
// arrays in place.
struct RAYPICK_MAY_ALIAS Ray {
    Double3 origin;
    Float3 direction;
    float t_min;
    float t_max;
};

struct RAYPICK_MAY_ALIAS Hit {
    float t = infinity;
    float u = 0;
    float v = 0;
    std::uint32_t triangle = no_id;
    std::uint32_t object = no_id;
};

// These say which sides of a triangle can be hit.
struct Sides {
    bool front = true;
    bool back = true;
};

// An object ray has been moved into the space of a mesh's stored vertices, and rounded.
struct ObjectRay {
    Float3 origin;
    Float3 direction;
};

struct Line {
    Double3 origin;
    Double3 direction;
};

inline Double3 in_double(const Float3& a) { return {a[0], a[1], a[2]}; }
inline Line in_double(const ObjectRay& ray) {
    return {in_double(ray.origin), in_double(ray.direction)};
}
inline DoubleTriangle in_double(const Triangle& t) {
    return {in_double(t[0]), in_double(t[1]), in_double(t[2])};
}

inline bool is_finite(const Float3& a) {
    return std::isfinite(a[0]) && std::isfinite(a[1]) && std::isfinite(a[2]);
}
inline bool is_finite(const ObjectRay& ray) {
    return is_finite(ray.origin) && is_finite(ray.direction);
}
inline bool is_finite(const Triangle& t) {
    return is_finite(t[0]) && is_finite(t[1]) && is_finite(t[2]);
}

// A world coordinate below 2^-256 counts as zero, so that no product of three can underflow.
inline double flushed(double x) { return std::fabs(x) < 0x1p-256 ? 0 : x; }
inline Double3 flushed(const Double3& p) { return {flushed(p[0]), flushed(p[1]), flushed(p[2])}; }

// Hit or miss is exact for this line.
inline Line line_of(const Ray& ray) { return {flushed(ray.origin), in_double(ray.direction)}; }

}  // namespace raypick::bvh
