// Arithmetic on sizes that is right even where `std::size_t` has 32 bits.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace raypick::base {

// No array has more bytes, as the difference of two pointers into it must fit.
inline constexpr auto max_array_bytes =
    static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max());

// Gives `size`, or `max_array_bytes` if that is less.
constexpr std::size_t clamped_size(std::uint64_t size) {
    return static_cast<std::size_t>(std::min<std::uint64_t>(size, max_array_bytes));
}

// Gives a * b, or the greatest size if that does not fit.
constexpr std::size_t saturated_product(std::size_t a, std::size_t b) {
    std::size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::size_t>::max()
                                                  : product;
}

}  // namespace raypick::base
