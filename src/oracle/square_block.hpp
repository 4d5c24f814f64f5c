// A square of 8 by 8 pixels in Morton order, in which every run of 8, 16 or 32 is compact too.
#pragma once

#include <array>
#include <cstddef>

namespace raypick::oracle {

inline constexpr std::size_t block_side = 8;
inline constexpr std::size_t block_size = block_side * block_side;

// Every other bit of each index, starting from `first_bit`.
constexpr std::array<int, block_size> morton_coordinates(int first_bit) {
    std::array<int, block_size> values{};
    for (std::size_t i = 0; i < block_size; ++i) {
        const int bits = static_cast<int>(i) >> first_bit;
        values[i] = (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4);
    }
    return values;
}

inline constexpr std::array square_x = morton_coordinates(0);
inline constexpr std::array square_y = morton_coordinates(1);

}  // namespace raypick::oracle
