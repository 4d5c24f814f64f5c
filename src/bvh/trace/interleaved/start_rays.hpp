// Starting a packet of rays in a tree. What ray_state.hpp works out for one ray, with its axes in
// the lanes, is worked out here with a ray in each lane, and then written to their states.
#pragma once

#include <cstddef>

#include "bvh/trace/ray_state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

using States8 = RayState* [packet_size];

// The rays are in the space of the tree in which they start. Only in an object do they stray.
struct NewRays {
    Vec3x8 origin;
    Rays8 rays;
    Stray<Vec3x8> stray = {};
};

RAYPICK_BULKY NewRays moved_into(const Instance& instance, const Origins& origins, Rays8 rays) {
    float origin[3][packet_size], direction[3][packet_size];
    const FloatInverse inverse = float_inverse_of(instance);
    move_origins(instance, origins, origin);
    move_directions(inverse, rays.direction, direction);
    rays.direction = load3(direction);
    return {load3(origin), rays, stray_of(instance, inverse, origins, load3(origin))};
}

// Writes four floats to each state.
RAYPICK_INLINE void scatter_fields(const States8& states, std::size_t offset, const Quads& fields) {
    float* at[packet_size];
    for (int i = 0; i < packet_size; ++i) at[i] = field_of(*states[i], offset);
    scatter_quads(at, fields);
}

RAYPICK_INLINE void set_quick_rays(const States8& states, unsigned level, const NewRays& eight,
                                   f32x8 stray_size) {
    const std::size_t quick = offsetof(RayState, quick) + level * sizeof(QuickRay);
    const Vec3x8& d = eight.rays.direction;
    const auto in_order = [&](const Vec3x8& a) RAYPICK_INLINE_LAMBDA -> Vec3x8 {
        return {for_longest_axis(d, {a.y, a.z, a.x}), for_longest_axis(d, {a.z, a.x, a.y}),
                for_longest_axis(d, a)};
    };
    const auto [ox, oy, oz] = in_order(eight.origin);
    const auto [dx, dy, dz] = in_order(d);
    scatter_fields(states, quick, {ox, oy, oz, blur_of(stray_size, abs(dz))});
    scatter_fields(
        states, quick + offsetof(QuickRay, shear_x),
        {dx / dz, dy / dz, splat(1.0f) / dz,
         for_longest_axis(d, {shear_axes_for(0), shear_axes_for(1), shear_axes_for(2)})});
}

RAYPICK_INLINE void set_slab_rays(const States8& states, unsigned level, const NewRays& eight,
                                  const Vec3x8& margin) {
    const std::size_t slab = offsetof(RayState, slabs) + level * sizeof(SlabRay);
    const Vec3x8& d = eight.rays.direction;
    const auto [x, y, z] = slab_terms(eight.origin, d, margin);
    scatter_fields(states, slab + offsetof(SlabRay, inverse),
                   {x.inverse, y.inverse, z.inverse, as_floats(octants_of(d))});
    scatter_fields(states, slab + offsetof(SlabRay, near_offset),
                   {x.near_offset, y.near_offset, z.near_offset, slack_below(eight.rays.t_min)});
    scatter_fields(states, slab + offsetof(SlabRay, far_offset),
                   {x.far_offset, y.far_offset, z.far_offset, slack_above(eight.rays.t_max)});
}

RAYPICK_INLINE void set_intervals(const States8& states, const NewRays& eight) {
    const Vec3x8& o = eight.origin;
    const Vec3x8& d = eight.rays.direction;
    scatter_fields(states, offsetof(RayState, origin), {o.x, o.y, o.z, eight.rays.t_min});
    scatter_fields(states, offsetof(RayState, direction),
                   {d.x, d.y, d.z, min(eight.rays.t_max, splat(largest_float))});
}

// These two leave the states' pointers to the caller.
RAYPICK_BULKY void start_in_object(const States8& states, const NewRays& eight) {
    const auto& [stray, margin] = eight.stray;
    set_intervals(states, eight);
    scatter_fields(states, offsetof(RayState, stray), {stray.x, stray.y, stray.z, stray.z});
    set_quick_rays(states, 0, eight, largest_of(stray));
    set_slab_rays(states, 0, eight, margin);
}

RAYPICK_BULKY void start_at_top(const States8& states, const NewRays& eight, const World& world,
                                bool has_world_leaves) {
    const Vec3x8 margin = top_margin(world, eight.origin, eight.rays.direction);
    set_intervals(states, eight);
    if (has_world_leaves) set_quick_rays(states, 1, eight, margin.x);
    set_slab_rays(states, 1, eight, margin);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
