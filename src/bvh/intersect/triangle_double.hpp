// The triangle test in double, for the lanes that floats leave in doubt. What doubles cannot decide
// either goes on to triangle_exact.hpp.
#pragma once

#include <array>
#include <optional>

#include "bvh/intersect/triangle_exact.hpp"
#include "bvh/lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

template <class Number>
RAYPICK_INLINE Vec3x4 permuted(const Number* point, const AxisOrder& axes) {
    return {splat(double{point[axes.x]}), splat(double{point[axes.y]}),
            splat(double{point[axes.z]})};
}

// Puts a triangle's corners in the first three lanes.
template <class Corners>
RAYPICK_INLINE Vec3x4 corner_lanes(const Corners& t, const AxisOrder& axes) {
    const auto along = [&](int axis) RAYPICK_INLINE_LAMBDA {
        return three_lanes(t[0][axis], t[1][axis], t[2][axis]);
    };
    return {along(axes.x), along(axes.y), along(axes.z)};
}

// These are a triangle's corners, seen along a line. With p = corner - origin, the shear X = p.x
// d.z - p.z d.x, Y = p.y d.z - p.z d.y puts the line at (0, 0). The edge function X_a Y_b - Y_a X_b
// is then d.z times the volume d . (p_a x p_b).
struct Sheared {
    f64x4 x, y;
};

RAYPICK_INLINE Sheared shear(const Vec3x4& p, const Vec3x4& d) {
    return {p.x * d.z - p.z * d.x, p.y * d.z - p.z * d.y};
}

// Gives the shear with its terms added, which bounds them if it is applied to sizes.
RAYPICK_INLINE Sheared shear_terms(const Vec3x4& p, const Vec3x4& d) {
    return {fma(p.x, d.z, p.z * d.x), fma(p.y, d.z, p.z * d.y)};
}

// Gives nothing if the answer depends on an edge function that is within its error.
RAYPICK_INLINE std::optional<Meeting> meeting_from(f64x4 edges, f64x4 error, f64x4 z_direction) {
    const f64x4 zero = splat(0.0);
    const unsigned positive = less_bits(error, edges) & axis_lanes;
    const unsigned negative = less_bits(edges, zero - error) & axis_lanes;
    if (positive != 0 && negative != 0) return Meeting{};
    const unsigned signed_edges = positive | negative;
    if (((signed_edges | equal_bits(error, zero)) & axis_lanes) != axis_lanes) return std::nullopt;
    if (signed_edges == 0) return Meeting{};
    return Meeting{(negative != 0) == (first(z_direction) > 0) ? 1 : -1,
                   signed_edges != axis_lanes};
}

// Gives what holds for every X and Y within `error` of these.
RAYPICK_INLINE std::optional<Meeting> meeting_within(const Sheared& corners, const Sheared& error,
                                                     f64x4 z_direction) {
    const auto& [x, y] = corners;
    const f64x4 x_size = abs(x) + error.x;
    const f64x4 y_size = abs(y) + error.y;
    return meeting_from(fms(x, rotate_axes(y), y * rotate_axes(x)),
                        fma(error.x, rotate_axes(y_size), error.y * rotate_axes(x_size)) +
                            fma(x_size, rotate_axes(error.y), y_size * rotate_axes(error.x)),
                        z_direction);
}

// X and Y round three times, and an edge function twice more, which is once for each factor.
inline constexpr double shear_error = 0x1p-50;

// Gives zero exactly where a - b is not rounded. Rounding loses bits of the smaller operand, and
// then that operand cannot be recovered from the difference.
RAYPICK_INLINE f64x4 difference_loss(f64x4 a, f64x4 b) {
    const f64x4 difference = a - b;
    return abs(a - difference - b) + abs(difference + b - a);
}
// Does the same for a * b - c * d.
RAYPICK_INLINE f64x4 products_loss(f64x4 a, f64x4 b, f64x4 c, f64x4 d) {
    return abs(fms(a, b, a * b)) + abs(fms(c, d, c * d)) + difference_loss(a * b, c * d);
}

// Gives what `meet_exactly` does, but sooner.
RAYPICK_INLINE Meeting meet(const Line& line, const DoubleTriangle& triangle) {
    const AxisOrder axes = axes_along(line.direction);
    const Vec3x4 o = permuted(line.origin.data(), axes);
    const Vec3x4 d = permuted(line.direction.data(), axes);
    const Vec3x4 v = corner_lanes(triangle, axes);
    const Vec3x4 p = v - o;
    const Sheared corners = shear(p, d);
    const Sheared error = shear_terms(abs(p), abs(d) * splat(shear_error));
    if (const auto meeting = meeting_within(corners, error, d.z)) return *meeting;

    // Rays that really run along edges are common, as when a grid of rays meets a grid of terrain.
    // Their shear is nearly always exact, and then Kahan's determinant has the exact sign.
    const f64x4 zero = splat(0.0);
    const f64x4 depth_loss = difference_loss(v.z, o.z) * (abs(d.x) + abs(d.y));
    const f64x4 loss = difference_loss(v.x, o.x) + difference_loss(v.y, o.y) + depth_loss +
                       products_loss(p.x, d.z, p.z, d.x) + products_loss(p.y, d.z, p.z, d.y);
    if ((equal_bits(loss, zero) & axis_lanes) != axis_lanes) return meet_exactly(line, triangle);
    const auto& [x, y] = corners;
    return meeting_from(difference_of_products(x, rotate_axes(y), y, rotate_axes(x)), zero, d.z)
        .value_or(Meeting{});
}

// These are four lanes of `Quotients`. Those in `cancelled` must be worked out exactly instead.
struct QuotientLanes {
    f64x4 t, u, v, det;
    unsigned cancelled;
};

RAYPICK_INLINE QuotientLanes quotients_in_double(const Vec3x4& origin, const Vec3x4& d,
                                                 const Vec3x4& v0, const Vec3x4& v1,
                                                 const Vec3x4& v2) {
    const Vec3x4 e1 = v1 - v0;
    const Vec3x4 e2 = v2 - v0;
    const Vec3x4 s = v0 - origin;
    const Vec3x4 n = cross(e2, e1);
    const f64x4 t = dot(s, n);
    const f64x4 det = dot(d, n);
    // Each term rounds at most 8 times, so a sum of at least 2^-28 of its terms' sizes is within
    // 8 * 2^-53 * 2^28 = 2^-22 of exact.
    const Vec3x4 least = cross_terms(abs(e2), abs(e1), splat(0.0)) * splat(0x1p-28);
    return {t, dot(d, cross(s, e2)), dot(d, cross(e1, s)), det,
            less_bits(abs(t), dot(abs(s), least)) | less_bits(abs(det), dot(abs(d), least))};
}

// This says which lanes hit, and where. `u` and `v` are not yet clamped into the triangle.
struct LaneHits {
    unsigned lanes;
    unsigned from_behind;
    f32x8 t, u, v;
};

// Each lane has a ray and a triangle of its own.
struct Pairs {
    float origin[3][lane_count];
    float direction[3][lane_count];
    float vertices[3][3][lane_count];
};

RAYPICK_INLINE Float3 in_lane(const float (&p)[3][lane_count], unsigned i) {
    return {p[0][i], p[1][i], p[2][i]};
}
RAYPICK_INLINE ObjectRay ray_in_lane(const Pairs& pairs, unsigned i) {
    return {in_lane(pairs.origin, i), in_lane(pairs.direction, i)};
}
RAYPICK_INLINE Triangle triangle_in_lane(const Pairs& pairs, unsigned i) {
    const auto& v = pairs.vertices;
    return {in_lane(v[0], i), in_lane(v[1], i), in_lane(v[2], i)};
}

// Solves `lanes` again, where floats cannot keep t within its bound.
RAYPICK_NOINLINE inline void solve_precisely(const Pairs& pairs, unsigned lanes, LaneHits& hits) {
    double t[lane_count] = {}, u[lane_count] = {}, v[lane_count] = {},
           det[lane_count] = {1, 1, 1, 1, 1, 1, 1, 1};
    unsigned cancelled = 0;
    for (int from = 0; from < lane_count; from += 4) {
        if ((lanes >> from & 15) == 0) continue;
        const QuotientLanes four =
            quotients_in_double(widened(pairs.origin, from), widened(pairs.direction, from),
                                widened(pairs.vertices[0], from), widened(pairs.vertices[1], from),
                                widened(pairs.vertices[2], from));
        store(t + from, four.t);
        store(u + from, four.u);
        store(v + from, four.v);
        store(det + from, four.det);
        cancelled |= four.cancelled << from;
    }
    for (cancelled &= lanes; cancelled != 0; cancelled &= cancelled - 1) {
        const unsigned i = lowest(cancelled);
        const Quotients exact = exact_quotients(in_double(ray_in_lane(pairs, i)),
                                                in_double(triangle_in_lane(pairs, i)));
        t[i] = exact.t;
        u[i] = exact.u;
        v[i] = exact.v;
        det[i] = exact.det;
    }
    const f64x4 low = load(det);
    const f64x4 high = load(det + 4);
    const mask8 mask = mask_of(lanes);
    // Adding zero makes an exact -0 into +0, before a tiny negative t can underflow to -0.
    const f64x4 zero = splat(0.0);
    hits.t = select(mask, narrow(load(t) / low + zero, load(t + 4) / high + zero), hits.t);
    hits.u = select(mask, narrow(load(u) / low, load(u + 4) / high), hits.u);
    hits.v = select(mask, narrow(load(v) / low, load(v + 4) / high), hits.v);
    hits.from_behind = (hits.from_behind & ~lanes) | (sign_bits(narrow(low, high)) & lanes);
}

// Solves one lane in the same way, from a line and a triangle that it meets.
RAYPICK_INLINE void solve_precisely(const Line& line, const DoubleTriangle& triangle, unsigned lane,
                                    LaneHits& hits) {
    const QuotientLanes rounded =
        quotients_in_double(splat3(line.origin), splat3(line.direction), splat3(triangle[0]),
                            splat3(triangle[1]), splat3(triangle[2]));
    const auto [t, u, v, det] =
        rounded.cancelled != 0
            ? exact_quotients(line, triangle)
            : Quotients{first(rounded.t), first(rounded.u), first(rounded.v), first(rounded.det)};
    const mask8 mask = mask_of(1U << lane);
    hits.t = select(mask, splat(static_cast<float>(t / det + 0)), hits.t);
    hits.u = select(mask, splat(static_cast<float>(u / det)), hits.u);
    hits.v = select(mask, splat(static_cast<float>(v / det)), hits.v);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
