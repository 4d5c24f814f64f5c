// Random numbers and angles that are the same with any compiler, C library and CPU. The standard
// distributions, `sin` and `cos` are not.
//
// Draw at most one number in an expression, or draw them inside braces: C++ leaves the order of a
// call's arguments and an operator's operands to the compiler.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/linear.hpp"
#include "base/trigonometry.hpp"
#include "raypick/aabb.hpp"

namespace raypick::oracle {

// SplitMix64.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t x = state_ += 0x9e3779b97f4a7c15;
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
        x = (x ^ x >> 27) * 0x94d049bb133111eb;
        return x ^ x >> 31;
    }

    // 0 to count - 1.
    std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>((bits() >> 32) * count >> 32);
    }

    bool one_in(std::uint32_t count) { return below(count) == 0; }

    double uniform(double low = 0, double high = 1) {
        return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
    }

    // A point in [-1, 1]^3.
    glm::dvec3 in_cube() { return {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}; }

    glm::dvec3 in_box(const Aabb& box) {
        return {uniform(box.min.x, box.max.x), uniform(box.min.y, box.max.y),
                uniform(box.min.z, box.max.z)};
    }

    // Of unit length, and even over the sphere.
    glm::dvec3 direction() {
        for (;;) {
            const glm::dvec3 point = in_cube();
            const double square = linear::dot(point, point);
            if (square > 0 && square <= 1) return linear::normalised(point);
        }
    }

private:
    std::uint64_t state_;
};

using base::on_circle;

}  // namespace raypick::oracle
