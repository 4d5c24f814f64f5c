// What every kernel starts from: the lane types, and the BVH's plain values in them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "bvh/geometry.hpp"
#include "bvh/layout.hpp"
#include "simd/simd.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

using namespace simd::RAYPICK_ISA;  // NOLINT(google-build-using-namespace): it is the same set

static_assert(node_width == lane_count && leaf_size == lane_count && packet_size == lane_count,
              "a node's boxes, a leaf's triangles and a packet's rays each fill one vector");

// Where a vector holds one point or direction, these are its lanes and the spare one after them.
inline constexpr unsigned axis_lanes = 0b0111;
inline constexpr unsigned fourth_lane = 0b1000;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// Loads one point or direction into the first three lanes. The fourth is whatever follows it in
// memory, so nothing may depend on it.
RAYPICK_INLINE f64x4 axes_of(const Double3& p) { return load(p.data()); }

using simd::RAYPICK_ISA::splat3;
RAYPICK_INLINE Vec3x4 splat3(const Double3& p) { return {splat(p[0]), splat(p[1]), splat(p[2])}; }

// Loads the four lanes from `from` as doubles.
RAYPICK_INLINE Vec3x4 widened(const float (&p)[3][lane_count], int from) {
    return {load_widened(p[0] + from), load_widened(p[1] + from), load_widened(p[2] + from)};
}

inline double largest_of(const Double3& a) {
    return std::max({std::fabs(a[0]), std::fabs(a[1]), std::fabs(a[2])});
}
using simd::RAYPICK_ISA::largest_of;

// Gives, in each lane, the one of `choices` for the axis that `axes_along` would make z.
RAYPICK_INLINE f32x8 for_longest_axis(const Vec3x8& d, const Vec3x8& choices) {
    return select(abs(d.z) >= max(abs(d.x), abs(d.y)), choices.z,
                  select(abs(d.x) > abs(d.y), choices.x, choices.y));
}

// Gives the greatest size among the first three lanes, in each of the first four.
RAYPICK_INLINE f32x8 largest_axis(f32x8 axes) {
    f32x8 size = as_floats(as_bits(axes) &
                           lanes_of(0x7fffffffU, 0x7fffffffU, 0x7fffffffU, 0U, 0U, 0U, 0U, 0U));
    size = max(size, swap_pairs(size));
    return max(size, swap_neighbours(size));
}

// For each set of lanes, these have their numbers in four bits each: rising, and falling.
inline constexpr auto packed_lanes = [] {
    std::array<std::array<std::uint32_t, all_lanes + 1>, 2> tables{};
    auto& [rising, falling] = tables;
    for (unsigned set = 0; set <= all_lanes; ++set) {
        for (unsigned lane = 0, place = 0; lane < lane_count; ++lane) {
            if ((set >> lane & 1) == 0) continue;
            rising[set] |= lane << 4 * place++;
            falling[set] = falling[set] << 4 | lane;
        }
    }
    return tables;
}();

// Gives the permutation that moves these lanes to the front, in their order or the opposite one.
template <bool reversed = false>
RAYPICK_INLINE u32x8 to_the_front(unsigned lanes) {
    return splat(packed_lanes[reversed ? 1 : 0][lanes]) >>
           lanes_of(0U, 4U, 8U, 12U, 16U, 20U, 24U, 28U);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
