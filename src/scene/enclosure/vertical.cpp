#include "scene/enclosure/vertical.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bvh/intersect/triangle_exact.hpp"

namespace raypick::detail {
namespace {

using bvh::Double3;
using bvh::DoubleTriangle;

// Gives the sign of an edge that the line passes through, once the point has been moved.
int break_tie(const Double3& a, const Double3& b) {
    if (a[1] != b[1]) return a[1] > b[1] ? 1 : -1;
    if (a[0] != b[0]) return a[0] < b[0] ? 1 : -1;
    return 0;
}

bool spans(const DoubleTriangle& t, const Double3& point, int axis) {
    return std::min({t[0][axis], t[1][axis], t[2][axis]}) <= point[axis] &&
           point[axis] <= std::max({t[0][axis], t[1][axis], t[2][axis]});
}

bool lies_on(const DoubleTriangle& triangle, const Double3& point) {
    // At least one of the three axes is not in the triangle's plane.
    for (const Double3& axis : {Double3{0, 0, 1}, Double3{0, 1, 0}, Double3{1, 0, 0}}) {
        if (bvh::meet_exactly({point, axis}, triangle).side != 0)
            return bvh::exact_quotients({point, axis}, triangle).t == 0;
    }
    return false;
}

// Gives atan2(y, x) / (2 pi) for y >= 0, without the C library's trigonometry. Each step halves the
// angle, until a short series is exact to double precision.
double turns_of(double y, double x) {
    if (x < 0) return 0.5 - turns_of(y, -x);
    if (y == 0) return 0;
    double s = y / (x + std::sqrt(x * x + y * y));
    for (int step = 0; step < 3; ++step) s /= 1 + std::sqrt(1 + s * s);
    double series = 0;
    for (int odd = 15; odd > 0; odd -= 2) series = 1.0 / odd - series * s * s;
    return s * series * 8 / std::numbers::pi;
}

// Gives the stereographic projection of the direction to a corner, from the zenith, as (x, y) / z.
// The largest of the three is 1, so nothing underflows where the corner is almost overhead.
Double3 projected(const Double3& corner, const Double3& point) {
    const double x = corner[0] - point[0];
    const double y = corner[1] - point[1];
    const double z = corner[2] - point[2];
    if (x == 0 && y == 0) return z > 0 ? Double3{-1, 0, 0} : Double3{0, 0, 1};
    const double length = std::sqrt(x * x + y * y + z * z);
    const double divisor = z > 0 ? (x * x + y * y) / (length + z) : length - z;
    const double size = std::max({std::fabs(x), std::fabs(y), divisor});
    return {x / size, y / size, divisor / size};
}

}  // namespace

Passage passage_through(const DoubleTriangle& triangle, const Double3& point) {
    if (!spans(triangle, point, 0) || !spans(triangle, point, 1)) return {};
    const bvh::Line line{point, {0, 0, 1}};
    bool positive = false;
    bool negative = false;
    int sign_sum = 0;
    for (int i = 0; i < 3; ++i) {
        const Double3& next = triangle[(i + 1) % 3];
        const int sign = bvh::edge_sign(line, triangle[i], next);
        positive |= sign > 0;
        negative |= sign < 0;
        if (positive && negative) return {};
        sign_sum += sign != 0 ? sign : break_tie(triangle[i], next);
    }
    const int side = sign_sum / 3;
    if (!spans(triangle, point, 2)) return {side, triangle[0][2] > point[2]};
    if (!positive && !negative) return {.touches = lies_on(triangle, point)};
    const double height = bvh::exact_quotients(line, triangle).t;
    return {side, positive ? height < 0 : height > 0, height == 0};
}

// With the corners projected to complex numbers a and b, a curtain's solid angle is
// -2 arg(1 + conj(a) b). That jumps by 4 pi just where the edge passes overhead, so its sign must
// be the exact one by which crossings are counted.
double curtains_of(const DoubleTriangle& triangle, const Double3& point) {
    const DoubleTriangle corners{projected(triangle[0], point), projected(triangle[1], point),
                                 projected(triangle[2], point)};
    double sum = 0;
    for (int i = 0, j = 2; i < 3; j = i++) {
        const Double3& a = corners[j];
        const Double3& b = corners[i];
        const int sign = bvh::edge_sign({point, {0, 0, 1}}, triangle[j], triangle[i]);
        // The point is taken to be above an edge that it is in line with, whose curtain is then
        // edge-on.
        if (sign == 0 && !bvh::can_be_hit({point, triangle[j], triangle[i]})) continue;
        sum -=
            (sign != 0 ? sign : break_tie(triangle[j], triangle[i])) *
            turns_of(std::fabs(a[0] * b[1] - a[1] * b[0]), a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
    }
    return sum;
}

}  // namespace raypick::detail
