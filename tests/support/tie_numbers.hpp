// Seeded numbers whose sums and products are hard to round.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace raypick::test {

template <class T>
class TieNumbers {
public:
    using Limits = std::numeric_limits<T>;
    static constexpr int digits = Limits::digits;
    static constexpr int least = Limits::min_exponent - digits;  // The least denormal's exponent.
    static constexpr int most = Limits::max_exponent;

    explicit TieNumbers(std::uint64_t seed) : random_(seed) {}

    int between(int low, int high) {
        return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1));
    }

    // Long runs of zeros and ones make ties and near ties, which random bits all but never do.
    T number(int exponent) {
        std::uint64_t bits = random_();
        if (const int runs = between(0, 4); runs > 0) {
            bits = 0;
            for (int i = 1; i < runs; ++i) bits ^= ~std::uint64_t{0} >> between(0, digits);
        }
        const auto whole = static_cast<T>((bits | std::uint64_t{1} << 63) >> (64 - digits));
        return std::ldexp(between(0, 1) == 0 ? whole : -whole, exponent - digits + 1);
    }

private:
    std::mt19937_64 random_;
};

}  // namespace raypick::test
