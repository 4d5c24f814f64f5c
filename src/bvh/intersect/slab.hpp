// The ray-box intersection test, or slab test (Kay and Kajiya, "Ray tracing complex scenes", 1986),
// for one ray against eight boxes and for a packet against one.
//
// It only culls: a near miss may pass, and a true hit always does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "bvh/lanes.hpp"
#include "bvh/layout.hpp"
#include "bvh/rays/ray_lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// This covers underflow in a t, which loses at most 2^-149, also once a tile has scaled it by 2^40.
inline constexpr float t_floor = 0x1p-100f;

// The winner goes by the computed t, and boxes by the exact one. So a box is culled only if it
// misses the interval by more than t's error; otherwise ties would depend on the order of visits.
inline constexpr float t_slack = 2 * t_error;

RAYPICK_INLINE f32x8 slack_below(f32x8 t) {
    return max(fms(t, splat(1 - t_slack), splat(t_floor)), splat(0.0f));
}
RAYPICK_INLINE f32x8 slack_above(f32x8 t) { return fma(t, splat(1 + t_slack), splat(t_floor)); }

struct Intervals {
    f32x8 entry, exit;
};

// Narrows the interval to one axis's slab. In each lane this is the NaN-safe ternary form:
//
//     entry = t_near > entry ? t_near : entry
//     exit  = t_far  < exit  ? t_far  : exit
//
// A comparison with NaN is false, so a NaN keeps the old value and leaves that axis out of the
// test.
RAYPICK_INLINE void clip(Intervals& interval, f32x8 t_near, f32x8 t_far) {
    interval.entry = max(t_near, interval.entry);
    interval.exit = min(t_far, interval.exit);
}

// The comparison includes equality, so that a flat box is entered.
RAYPICK_INLINE mask8 is_open(const Intervals& interval) { return interval.entry <= interval.exit; }

// A zero gives an infinity with its sign. A ray or a parallel beam that lies in a box's plane then
// gets 0 * inf = NaN, which the ternary form of `clip` ignores, so it still enters. A denormal
// whose reciprocal overflows gives NaN.
RAYPICK_INLINE f32x8 reciprocal(f32x8 direction) {
    const f32x8 inverse = splat(1.0f) / direction;
    const mask8 overflow = and_not(abs(inverse) == splat(infinity), direction == splat(0.0f));
    return as_floats(as_bits(inverse) | as_bits(overflow));
}

// Along one axis, a ray meets a plane at t = plane * inverse + offset.
struct SlabTerms {
    f32x8 inverse, near_offset, far_offset;
};

// Gives the lanes where the reciprocal is finite, and no offset overflows in a way that culls.
RAYPICK_INLINE mask8 fits_floats(f32x8 origin, f32x8 direction, f32x8 margin) {
    return abs(origin) + (margin + splat(1.0f)) < abs(direction) * splat(0x1p120f);
}

// The `lanes` are one ray's axes, or one axis of eight rays. Every box grows by `margin`, and by
// the origin's share of `slab_error` and `drift`. The sizes are in the maximum norm.
//
// A component of the direction that is zero or tiny is raised to `least_slope` of the largest, so
// this test never meets 0 * inf. An axis that would overflow even then becomes NaN, and culls
// nothing: that takes a direction shorter than 2^-74 of 1 + |origin|.
template <unsigned lanes>
RAYPICK_INLINE SlabTerms slab_terms(f32x8 origin, f32x8 direction, f32x8 margin, f32x8 origin_size,
                                    f32x8 direction_size) {
    f32x8 step = direction;
    if ((lane_bits(fits_floats(origin, step, margin)) & lanes) != lanes) [[unlikely]] {
        step = max(abs(step), direction_size * splat(least_slope));
        margin = fma(origin_size, splat(drift), margin);
        step = select(fits_floats(origin, step, margin), flip_sign(step, direction),
                      splat(not_a_number));
    }
    const f32x8 inverse = splat(1.0f) / step;
    const f32x8 forward = flip_sign(fma(abs(origin), splat(slab_error), margin), direction);
    return {inverse, fms(-origin - forward, inverse, splat(t_floor)),
            fma(forward - origin, inverse, splat(t_floor))};
}

RAYPICK_INLINE std::array<SlabTerms, 3> slab_terms(const Vec3x8& o, const Vec3x8& d,
                                                   const Vec3x8& margin) {
    return {slab_terms<all_lanes>(o.x, d.x, margin.x, largest_of(o), largest_of(d)),
            slab_terms<all_lanes>(o.y, d.y, margin.y, largest_of(o), largest_of(d)),
            slab_terms<all_lanes>(o.z, d.z, margin.z, largest_of(o), largest_of(d))};
}

// An octant holds what depends only on the signs of a direction. It takes the room of one float.
struct alignas(float) Octant {
    std::uint8_t near_plane[3];  // These are offsets into `Node::planes`, in bytes.
    std::uint8_t order_index;
};

inline constexpr unsigned octant_count = 8;

inline constexpr auto octants = [] {
    std::array<Octant, octant_count> table{};
    for (unsigned octant = 0; octant < octant_count; ++octant) {
        for (unsigned axis = 0; axis < 3; ++axis)
            table[octant].near_plane[axis] = 64 * axis + 32 * (octant >> axis & 1);
        table[octant].order_index = order_index_of(octant);
    }
    return table;
}();

RAYPICK_INLINE u32x8 octants_of(const Vec3x8& d) {
    const u32x8 signs = as_bits(d.x) >> splat(31U) | (as_bits(d.y) >> splat(30U) & splat(2U)) |
                        (as_bits(d.z) >> splat(29U) & splat(4U));
    return permute(load(reinterpret_cast<const std::uint32_t*>(octants.data())), signs);
}

// A slab ray is one ray in the space of one tree, ready to meet its boxes. Each `float[3]` and
// the field after it are written as 16 bytes, so the order matters.
struct alignas(cache_line) SlabRay {
    float inverse[3];
    Octant octant;
    float near_offset[3];
    float t_min;  // This and `t_max` are widened by `t_slack`.
    float far_offset[3];
    float t_max;
    const std::byte* tree;
};

static_assert(offsetof(SlabRay, near_offset) == 16 && offsetof(SlabRay, far_offset) == 32);

RAYPICK_INLINE Intervals range_of(const SlabRay& ray) {
    return {splat(ray.t_min), splat(ray.t_max)};
}

// Gives how far the top level's boxes must grow for a ray. A direction so short that it may
// underflow in an object's space can drift any distance, so it gets NaN, which culls nothing.
RAYPICK_INLINE f32x8 top_margin(const World& world, f32x8 origin_size, f32x8 direction_size) {
    return select(direction_size < splat(0x1p-60f), splat(not_a_number),
                  origin_size * splat(world.margin_per_distance));
}

RAYPICK_INLINE Vec3x8 top_margin(const World& world, const Vec3x8& origin,
                                 const Vec3x8& direction) {
    const f32x8 margin = top_margin(world, largest_of(origin), largest_of(direction));
    return {margin, margin, margin};
}

// The octant goes by the sign bits, not by `< 0`, as `slab_terms` makes -0 a negative step.
RAYPICK_INLINE void set_slab_ray(SlabRay& slab, const std::byte* tree, f32x8 origin,
                                 f32x8 direction, f32x8 margin, const Intervals& range) {
    const SlabTerms terms = slab_terms<axis_lanes>(origin, direction, margin, largest_axis(origin),
                                                   largest_axis(direction));
    auto* fields = reinterpret_cast<float*>(&slab);
    store_low(fields, terms.inverse);
    slab.octant = octants[sign_bits(direction) & axis_lanes];
    store_low(fields + 4, blend<fourth_lane>(terms.near_offset, range.entry));
    store_low(fields + 8, blend<fourth_lane>(terms.far_offset, range.exit));
    slab.tree = tree;
}

// This is a `SlabRay` with each value in every lane.
struct SlabLanes {
    SlabTerms axes[3];
    Intervals range;
    std::size_t near_plane[3];
    unsigned order_index;
};

RAYPICK_INLINE SlabLanes in_every_lane(const SlabRay& ray) {
    const auto* fields = reinterpret_cast<const float*>(&ray);
    const Quads inverse = splat4(fields);
    const Quads near = splat4(fields + 4);
    const Quads far = splat4(fields + 8);
    const auto& [x, y, z] = ray.octant.near_plane;
    return {{{inverse.a, near.a, far.a}, {inverse.b, near.b, far.b}, {inverse.c, near.c, far.c}},
            {near.d, far.d},
            {as_wide(x), as_wide(y), as_wide(z)},
            ray.octant.order_index};
}

// Tests one ray against a node's eight boxes.
RAYPICK_INLINE Intervals slab_test(const Node& node, const SlabLanes& ray) {
    const auto* planes = reinterpret_cast<const std::byte*>(node.planes);
    Intervals interval = ray.range;
    for (int axis = 0; axis < 3; ++axis) {
        const auto& [inverse, near_offset, far_offset] = ray.axes[axis];
        const auto* near = reinterpret_cast<const float*>(planes + ray.near_plane[axis]);
        const auto* far = reinterpret_cast<const float*>(planes + (ray.near_plane[axis] ^ 32));
        clip(interval, fma(load(near), inverse, near_offset), fma(load(far), inverse, far_offset));
    }
    return interval;
}

// A slab packet is eight rays in the space of one tree, ready to meet its boxes.
struct SlabPacket {
    std::array<SlabTerms, 3> axes;
    mask8 negative[3];
    const std::byte* tree;
    unsigned octant;  // The first ray's octant orders the children.
};

inline void set_slab_packet(SlabPacket& slab, const std::byte* tree,
                            const float (&origin)[3][packet_size],
                            const float (&direction)[3][packet_size], const Vec3x8& margin) {
    slab.tree = tree;
    slab.octant = 0;
    slab.axes = slab_terms(load3(origin), load3(direction), margin);
    for (int axis = 0; axis < 3; ++axis) {
        const f32x8 d = load(direction[axis]);
        slab.negative[axis] = mask_of(sign_bits(d));
        slab.octant |= (sign_bits(d) & 1) << axis;
    }
}

inline void set_slab_packet(SlabPacket& slab, const World& world, const TopLevel& level,
                            const Origins& origins, const Vec3x8& direction) {
    float o[3][packet_size], d[3][packet_size];
    store3(o, relative_to(origins, level.centre));
    store3(d, direction);
    set_slab_packet(slab, level.tree, o, d, top_margin(world, load3(o), direction));
}

// Tests a packet against one box.
RAYPICK_INLINE Intervals slab_test(const Box& box, const SlabPacket& rays, Intervals interval) {
    for (int axis = 0; axis < 3; ++axis) {
        const f32x8 low = splat(box.lo[axis]);
        const f32x8 high = splat(box.hi[axis]);
        const auto& [inverse, near_offset, far_offset] = rays.axes[axis];
        clip(interval, fma(select(rays.negative[axis], high, low), inverse, near_offset),
             fma(select(rays.negative[axis], low, high), inverse, far_offset));
    }
    return interval;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
