// Sums of determinants, with no rounding at all.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/system/compiler.hpp"
#include "bvh/geometry.hpp"

namespace raypick::oracle {

// Each number is zero, or between 2^-256 and 2^200 in size. So it is a whole multiple of 2^-308,
// and a product of three is a whole multiple of 2^-924, below 2^600. This keeps that whole number
// in base 2^32, so nothing can overflow or underflow. The kernels use floating-point expansions,
// and so cannot share a mistake with it.
class ExactSum {
public:
    // Adds a . (b x c).
    ExactSum& add_determinant(const bvh::Double3& a, const bvh::Double3& b, const bvh::Double3& c) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::size_t j = (i + 1) % 3;
            const std::size_t k = (i + 2) % 3;
            add_product(a[i], b[j], c[k]);
            add_product(-a[i], b[k], c[j]);
        }
        return *this;
    }

    // Has the exact sign, and is within a few ulps of the sum.
    [[nodiscard]] double value() const {
        // Digits are balanced, in [-2^31, 2^31), so the lower ones cancel at most about half of
        // the highest that is not zero.
        double sum = 0;
        double weight = least_unit * least_unit * least_unit;
        Wide carry = 0;
        for (const Wide column : columns_) {
            const Wide total = column + carry;
            const auto digit = static_cast<std::int32_t>(total);
            carry = (total - digit) >> digit_bits;
            sum += digit * weight;
            weight *= 0x1p32;
        }
        return sum;
    }

private:
    using Wide = base::Int128;

    static constexpr double least_unit = 0x1p-308;
    static constexpr int digit_bits = 32;
    // 924 + 600 bits, and a column for carries. A term is below 2^(81 + 31), so a column holds
    // 2^15 of them.
    static constexpr int column_count = 49;

    // A limb stands for mantissa * 2^shift * `least_unit`.
    struct Limb {
        std::int64_t mantissa;
        int shift;
    };

    static std::array<Limb, 2> limbs_of(double value) {
        const auto bits = std::bit_cast<std::uint64_t>(value);
        const int shift = static_cast<int>(bits >> 52 & 0x7ff) - 1075 + 308;
        const std::int64_t sign = value < 0 ? -1 : 1;
        const auto high = static_cast<std::int64_t>((bits >> 26 & 0x3ffffff) | 0x4000000);
        return {{{sign * static_cast<std::int64_t>(bits & 0x3ffffff), shift},
                 {sign * high, shift + 26}}};
    }

    void add_product(double x, double y, double z) {
        if (x == 0 || y == 0 || z == 0) return;
        const std::array<Limb, 2> y_limbs = limbs_of(y);
        const std::array<Limb, 2> z_limbs = limbs_of(z);
        for (const Limb& a : limbs_of(x)) {
            for (const Limb& b : y_limbs) {
                for (const Limb& c : z_limbs) {
                    const int shift = a.shift + b.shift + c.shift;
                    columns_[static_cast<std::size_t>(shift / digit_bits)] +=
                        (static_cast<Wide>(a.mantissa * b.mantissa) * c.mantissa)
                        << (shift % digit_bits);
                }
            }
        }
    }

    std::array<Wide, column_count> columns_{};
};

}  // namespace raypick::oracle
