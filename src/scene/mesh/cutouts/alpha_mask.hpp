// What an AlphaMask holds.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/access.hpp"
#include "bvh/cutouts.hpp"
#include "raypick/cutout.hpp"

namespace raypick::detail {

// These bits say what a part of a mask has.
inline constexpr unsigned has_opaque = 1;
inline constexpr unsigned has_clear = 2;

struct AlphaMaskState {
    std::array<int, 2> size;
    std::array<Wrap, 2> wrap;
    std::vector<std::uint32_t> bits;
    bvh::Texels texels;
    // Level k has those two bits for each square of 2^(k+1) texels a side. The last has one square.
    std::vector<std::vector<std::uint8_t>> pyramid;
};

inline const AlphaMaskState& state_of(const AlphaMask& mask) { return *Access::state(mask); }

// Says what the mask has between two corners, which are counted in texels and may lie outside it.
unsigned texels_within(const AlphaMaskState& mask, const std::array<double, 2>& low,
                       const std::array<double, 2>& high);

}  // namespace raypick::detail
