// The slab test of a whole dome, at a cost that does not depend on the number of its rays.
//
// A ray meets a box exactly if it does so as seen along each of the three axes, since intervals of
// t that overlap in pairs have a point in common. Seen along an axis, the box is a rectangle, and
// the rays that meet it are those between two angles. So a table of the rays below each angle gives
// them as the difference of two sets.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bvh/lanes.hpp"
#include "bvh/trace/dome_task.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Angles are measured along the square |x| + |y| = 1, in this many bins to a turn.
inline constexpr unsigned angle_bins = 2048;

// A table goes on round for over a quarter of a second turn.
inline constexpr unsigned angle_places = angle_bins * 5 / 4 + 8;

// Making an angle rounds the two differences, their sum, the quotient and the product, each by u of
// at most `angle_bins`, and a ray's own is made in double. This is over four times all that.
inline constexpr float angle_error = 32 * roundoff * angle_bins;

RAYPICK_INLINE u32x8 load_set(const void* set) {
    return load(static_cast<const std::uint32_t*>(set));
}
RAYPICK_INLINE void store_set(DomeSet& set, u32x8 bits) {
    store(reinterpret_cast<std::uint32_t*>(set.data()), bits);
}
RAYPICK_INLINE unsigned size_of(u32x8 bits) {
    DomeSet set;
    store_set(set, bits);
    return count_of(set[0]) + count_of(set[1]) + count_of(set[2]) + count_of(set[3]);
}
RAYPICK_INLINE bool is_empty(u32x8 set) { return lane_bits(set == splat(0U)) == all_lanes; }

// The rays in the bins from `first - 1` up to but not including `last - 1` are those in just one of
// the sets at `first` and at `last`.
struct AxisTable {
    std::uint16_t places[angle_places];  // These count bytes into the sets.
    alignas(32) DomeSet sets[2 * dome_rays + 1];
};

struct AngleTable {
    AxisTable axes[3];
};

inline unsigned bin_of(double x, double y) {
    const double across = x / (std::fabs(x) + std::fabs(y));
    // A ray along the axis meets only a rectangle that holds the origin, and that takes every bin.
    if (!(std::fabs(across) <= 1)) return 0;
    return std::min(static_cast<unsigned>((y < 0 ? 3 + across : 1 - across) * (angle_bins / 4.0)),
                    angle_bins - 1);
}

// `direction_of(i, axis)` gives a component of each of `count` directions.
template <class DirectionOf>
void fill_table(AngleTable& table, unsigned count, const DirectionOf& direction_of) {
    std::vector<std::uint32_t> keys;  // Each is a ray below the place at which it changes sides.
    for (int axis = 0; axis < 3; ++axis) {
        AxisTable& along = table.axes[axis];
        keys.clear();
        for (unsigned i = 0; i < count; ++i) {
            const unsigned bin =
                bin_of(direction_of(i, (axis + 1) % 3), direction_of(i, (axis + 2) % 3));
            for (unsigned place = (bin + 1) % angle_bins + 1; place < angle_places;
                 place += angle_bins)
                keys.push_back(place * dome_rays + i);
        }
        std::sort(keys.begin(), keys.end());
        DomeSet set{};
        unsigned used = 0;
        unsigned from = 0;
        const auto fill_up_to = [&](unsigned place) {
            std::fill(along.places + from, along.places + place, used * sizeof set);
            along.sets[used++] = set;
            from = place;
        };
        for (const std::uint32_t key : keys) {
            if (key / dome_rays > from) fill_up_to(key / dome_rays);
            set[key % dome_rays / fan_rays] ^= std::uint64_t{1} << key % fan_rays;
        }
        fill_up_to(angle_places);
    }
}

// These are eight boxes along one axis, relative to the origin.
struct Span {
    f32x8 low, high;
    mask8 above, below;  // The whole of it is positive, or negative.
};

RAYPICK_INLINE Span span_of(const Node& node, int axis, const float* low_origin,
                            const float* high_origin) {
    const f32x8 low = load(node.planes[axis][0]) - splat(low_origin[axis]);
    const f32x8 high = load(node.planes[axis][1]) - splat(high_origin[axis]);
    return {low, high, low > splat(0.0f), high < splat(0.0f)};
}

// An empty slot gives NaN, which becomes the place 0.
RAYPICK_INLINE f32x8 place_of(f32x8 x, f32x8 y, float shift) {
    const f32x8 across = x / (abs(x) + abs(y));
    const f32x8 from_half_turn = flip_sign(across + splat(1.0f), y);
    return max(fma(from_half_turn, splat(angle_bins / -4.0f), splat(angle_bins / 2.0f + shift)),
               splat(0.0f));
}

// Gives the places of the corners at which eight rectangles begin and end, going anticlockwise.
RAYPICK_INLINE void find_places(const Span& x, const Span& y, std::uint32_t* first,
                                std::uint32_t* last) {
    const f32x8 begin =
        place_of(select(y.above | and_not(x.below, y.below), x.high, x.low),
                 select(x.below | and_not(y.below, x.above), y.high, y.low), 1 - angle_error);
    const f32x8 end =
        place_of(select(y.below | and_not(x.below, y.above), x.high, x.low),
                 select(x.above | and_not(y.below, x.below), y.high, y.low), 2 + angle_error);
    // The end comes first if the rectangle lies across the angle 0.
    const u32x8 is_beside = as_bits(x.above | x.below | y.above | y.below);
    const u32x8 turn = splat(angle_bins) & as_bits((end < begin) | (is_beside == splat(0U)));
    store(first, truncate(begin) & is_beside);
    store(last, min((truncate(end) & is_beside) + turn, splat(angle_places - 1)));
}

// Gives each child those of `rays` that may meet its box, and returns the slots that get any. No
// coordinate may be so large that the sum of two overflows.
RAYPICK_INLINE unsigned rays_at_children(const AngleTable& table, const Span (&spans)[3],
                                         u32x8 rays, u32x8 (&at_children)[node_width]) {
    alignas(32) std::uint32_t first[3][node_width], last[3][node_width];
    for (int axis = 0; axis < 3; ++axis)
        find_places(spans[(axis + 1) % 3], spans[(axis + 2) % 3], first[axis], last[axis]);
    unsigned slots = 0;
    RAYPICK_UNROLL(8)
    for (int slot = 0; slot < node_width; ++slot) {
        u32x8 inside = rays;
        for (int axis = 0; axis < 3; ++axis) {
            const AxisTable& along = table.axes[axis];
            const auto* const sets = reinterpret_cast<const std::byte*>(along.sets);
            inside = inside & (load_set(sets + along.places[first[axis][slot]]) ^
                               load_set(sets + along.places[last[axis][slot]]));
        }
        at_children[slot] = inside;
        slots |= unsigned{!is_empty(inside)} << slot;
    }
    return slots;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
