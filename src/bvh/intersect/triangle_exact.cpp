#include "bvh/intersect/triangle_exact.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include "base/exact/error_free.hpp"

namespace raypick::bvh {
namespace {

// This sum never rounds. It is kept as doubles whose bits do not overlap (Shewchuk, "Adaptive
// precision floating-point arithmetic and fast robust geometric predicates", 1997).
class ExactSum {
public:
    // Adds a . (b x c).
    ExactSum& add_determinant(const Double3& a, const Double3& b, const Double3& c) {
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3;
            const int k = (i + 2) % 3;
            add_product(a[i], b[j], c[k]);
            add_product(-a[i], b[k], c[j]);
        }
        return *this;
    }

    // Gives the sum to a few ulps, with its exact sign, or +0 if it is zero.
    [[nodiscard]] double value() const {
        double sum = 0;
        for (int i = 0; i < count_; ++i) sum += parts_[i];
        return sum;
    }

private:
    // There is room for four determinants, of six products of four parts.
    static constexpr int max_terms = 96;

    void add_product(double a, double b, double c) {
        if (a == 0 || b == 0 || c == 0) return;
        const auto [high, low] = base::two_product(a, b);
        for (const double part : {low, high}) {
            const base::Parts product = base::two_product(part, c);
            add(product.low);
            add(product.high);
        }
    }

    void add(double value) {
        if (value == 0) return;
        assert(count_ < max_terms);
        int kept = 0;
        for (int i = 0; i < count_; ++i) {
            const auto [sum, lost] = base::two_sum(value, parts_[i]);
            if (lost != 0) parts_[kept++] = lost;
            value = sum;
        }
        if (value != 0) parts_[kept++] = value;
        count_ = kept;
    }

    std::array<double, max_terms> parts_;  // The smallest comes first, and none is zero.
    int count_ = 0;
};

// Gives direction . ((a - origin) x (b - origin)). The products are multiplied out, since the
// differences would round.
double edge_volume(const Line& line, const Double3& a, const Double3& b) {
    ExactSum sum;
    return sum.add_determinant(line.direction, a, b)
        .add_determinant(line.direction, b, line.origin)
        .add_determinant(line.direction, line.origin, a)
        .value();
}

}  // namespace

int edge_sign(const Line& line, const Double3& a, const Double3& b) {
    double volume = 0;
    double terms = 0;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        const double forward = (a[j] - line.origin[j]) * (b[k] - line.origin[k]);
        const double back = (a[k] - line.origin[k]) * (b[j] - line.origin[j]);
        volume += (forward - back) * line.direction[i];
        terms += (std::fabs(forward) + std::fabs(back)) * std::fabs(line.direction[i]);
    }
    // Each term rounds at most 7 times.
    if (terms != 0 && !(std::fabs(volume) > terms * 0x1p-50)) volume = edge_volume(line, a, b);
    return (volume > 0 ? 1 : 0) - (volume < 0 ? 1 : 0);
}

Meeting meet_exactly(const Line& line, const DoubleTriangle& triangle) {
    Meeting meeting;
    for (int i = 0; i < 3; ++i) {
        const int side = edge_sign(line, triangle[(i + 1) % 3], triangle[i]);
        if (side * meeting.side < 0) return {};
        if (side == 0) meeting.on_edge = true;
        if (side != 0) meeting.side = side;
    }
    return meeting;
}

Quotients exact_quotients(const Line& line, const DoubleTriangle& triangle) {
    const auto& [v0, v1, v2] = triangle;
    ExactSum height;  // This is (v0 - origin) . ((v2 - v0) x (v1 - v0)).
    height.add_determinant(v0, v2, v1)
        .add_determinant(line.origin, v0, v1)
        .add_determinant(line.origin, v1, v2)
        .add_determinant(line.origin, v2, v0);
    return {height.value(), edge_volume(line, v0, v2), edge_volume(line, v1, v0),
            edge_volume({v0, line.direction}, v2, v1)};
}

Double3 exact_normal(const DoubleTriangle& triangle) {
    const auto& [v0, v1, v2] = triangle;
    return {edge_volume({v0, {1, 0, 0}}, v1, v2), edge_volume({v0, {0, 1, 0}}, v1, v2),
            edge_volume({v0, {0, 0, 1}}, v1, v2)};
}

bool can_be_hit(const DoubleTriangle& triangle) {
    for (const Double3& vertex : triangle) {
        if (!std::all_of(vertex.begin(), vertex.end(), [](double x) { return std::isfinite(x); }))
            return false;
    }
    const auto& [v0, v1, v2] = triangle;
    return edge_sign({v0, {1, 0, 0}}, v1, v2) != 0 || edge_sign({v0, {0, 1, 0}}, v1, v2) != 0 ||
           edge_sign({v0, {0, 0, 1}}, v1, v2) != 0;
}

}  // namespace raypick::bvh
