// The slab test. It only culls: a near miss may pass, and a true hit always does.
#pragma once

#include <cstddef>
#include <limits>

#include "bvh/kernels/rays.hpp"
#include "bvh/layout.hpp"
#include "simd/simd.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// Covers underflow in a t, which loses at most 2^-149, also once a tile has scaled it by 2^40.
inline constexpr float t_floor = 0x1p-100f;

// A plane's t rounds three times (reciprocal, subtract, multiply), the reciprocal by up to 4 u if
// it is a denormal, and the padding rounds once. So entry / exit grows by less than 1 + 16 u.
inline constexpr float exit_padding = 1 + 16 * roundoff;

// The winner goes by the computed t, and boxes by the exact one. So a box is culled only if it
// misses the interval by more than t's error; else ties would depend on the order of visits.
inline constexpr float t_slack = 2 * t_error;

RAYPICK_INLINE f32x8 slack_below(f32x8 t) {
    return max(fms(t, splat(1 - t_slack), splat(t_floor)), splat(0.0f));
}
RAYPICK_INLINE f32x8 slack_above(f32x8 t) { return fma(t, splat(1 + t_slack), splat(t_floor)); }

// A zero gives an infinity with its sign. A denormal whose reciprocal overflows gives NaN, which
// leaves that axis out of the test.
RAYPICK_INLINE f32x8 reciprocal(f32x8 direction) {
    const f32x8 inverse = splat(1.0f) / direction;
    const mask8 overflow = and_not(abs(inverse) == splat(infinity), direction == splat(0.0f));
    return as_floats(as_bits(inverse) | as_bits(overflow));
}

struct Interval {
    f32x8 entry, exit;
};

// Narrows the interval to one axis's slab. A ray that lies in a plane gives 0 * inf = NaN; min and
// max then keep their second argument, so that the ray still enters.
RAYPICK_INLINE void clip(Interval& interval, f32x8 t_near, f32x8 t_far) {
    interval.entry = max(t_near, interval.entry);
    interval.exit = min(t_far, interval.exit);
}

RAYPICK_INLINE f32x8 padded_exit(const Interval& interval) {
    return fma(interval.exit, splat(exit_padding), splat(t_floor));
}

// <= keeps flat boxes.
RAYPICK_INLINE mask8 is_open(const Interval& interval) {
    return interval.entry <= padded_exit(interval);
}

// Where, among the 48 floats of a node's planes, the first plane along an axis starts for something
// that grows in the direction of `signs`. The other plane is at this ^ 8. It goes by the sign bit,
// not by `< 0`, as a direction of -0 inverts to -inf.
RAYPICK_INLINE u32x8 first_planes(u32x8 axes, f32x8 signs) {
    return axes << splat(4U) | (as_bits(signs) >> splat(28U) & splat(8U));
}

RAYPICK_INLINE void store_first_planes(std::uint32_t* planes, f32x8 signs) {
    store_low(reinterpret_cast<float*>(planes),
              as_floats(first_planes(lanes_of(0U, 1U, 2U, 0U, 0U, 0U, 0U, 0U), signs)));
}

// One ray at one level, ready to meet boxes.
struct alignas(16) SlabRay {
    // At the top level the origin moves forward for the near planes and back for the far ones,
    // which grows every box by the margin.
    float near_origin[4];
    float far_origin[4];
    float inverse[4];
    float direction[4];
    std::uint32_t near_plane[3];
    std::uint32_t octant;
    const std::byte* tree;
};

RAYPICK_INLINE void aim(SlabRay& slab, const std::byte* tree, f32x8 direction) {
    store_low(slab.inverse, reciprocal(direction));
    store_low(slab.direction, direction);
    store_first_planes(slab.near_plane, direction);
    slab.octant = sign_bits(direction) & 7;
    slab.tree = tree;
}

// The greatest size among the first three lanes, in each of the first four.
RAYPICK_INLINE f32x8 largest_axis(f32x8 axes) {
    f32x8 size = as_floats(as_bits(axes) &
                           lanes_of(0x7fffffffU, 0x7fffffffU, 0x7fffffffU, 0U, 0U, 0U, 0U, 0U));
    size = max(size, swap_pairs(size));
    return max(size, swap_neighbours(size));
}

// How far the top level's boxes must grow for a ray. A direction so short that it may underflow in
// an object's space can drift any distance.
RAYPICK_INLINE f32x8 top_margin(const World& world, f32x8 origin_size, f32x8 direction_size) {
    return select(direction_size < splat(0x1p-60f), splat(not_a_number),
                  origin_size * splat(world.margin_per_distance));
}

RAYPICK_INLINE void aim_at_top(SlabRay& slab, const World& world, const Ray& ray) {
    const f32x8 origin = narrow(axes_of(ray.origin) - axes_of(world.centre));
    const f32x8 direction = load_halves(ray.direction.data(), ray.direction.data());
    const f32x8 forward =
        flip_sign(top_margin(world, largest_axis(origin), largest_axis(direction)), direction);
    store_low(slab.near_origin, origin + forward);
    store_low(slab.far_origin, origin - forward);
    aim(slab, world.tree, direction);
}

// One ray against a node's eight boxes.
RAYPICK_INLINE Interval slab_test(const Node& node, const SlabRay& ray, const float* far_origin,
                                  f32x8 t_min, f32x8 t_max) {
    const auto* planes = reinterpret_cast<const float*>(node.planes);
    Interval interval{t_min, t_max};
    for (int axis = 0; axis < 3; ++axis) {
        const f32x8 to_near = load(planes + ray.near_plane[axis]) - splat(ray.near_origin[axis]);
        const f32x8 to_far = load(planes + (ray.near_plane[axis] ^ 8)) - splat(far_origin[axis]);
        const f32x8 inverse = splat(ray.inverse[axis]);
        clip(interval, to_near * inverse, to_far * inverse);
    }
    return interval;
}

// The slots in use. A ray whose every axis is NaN would enter the empty ones too.
RAYPICK_INLINE unsigned used_slots(std::uint32_t order) { return order >> 24; }

// The slots from the farthest to the nearest, to `permute` by.
RAYPICK_INLINE u32x8 slot_order(std::uint32_t order) {
    return splat(order) >> lanes_of(0U, 3U, 6U, 9U, 12U, 15U, 18U, 21U);
}

// Bit i is set if the i-th slot of that order is in `entered`.
RAYPICK_INLINE unsigned in_slot_order(std::uint32_t order, mask8 entered) {
    return sign_bits(permute(as_floats(as_bits(entered)), slot_order(order))) & used_slots(order);
}

// Takes the nearest slot out of such bits.
RAYPICK_INLINE unsigned nearest_slot(std::uint32_t order, unsigned ordered) {
    return order >> (3 * (31 - __builtin_clz(ordered))) & 7;
}
RAYPICK_INLINE unsigned without_nearest(unsigned ordered) {
    return ordered ^ (0x80000000U >> __builtin_clz(ordered));
}

// Starts loading some cache lines. Prefetching is harmless anywhere, but a pointer may not leave
// its array, so the address is worked out as a number.
template <std::size_t lines>
RAYPICK_INLINE void prefetch_lines(const void* base, std::size_t offset) {
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(base) + offset;
    for (std::size_t line = 0; line < lines; ++line) {
        prefetch(reinterpret_cast<const void*>(
            start + line * cache_line));  // NOLINT(performance-no-int-to-ptr)
    }
}

RAYPICK_INLINE void prefetch_link(const std::byte* tree, Link link) {
    prefetch_lines<sizeof(Leaf) / cache_line>(tree, offset_of(link));
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
