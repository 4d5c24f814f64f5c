// The steps of one ray against eight boxes or eight triangles. single.hpp takes them in a row, and
// interleaved.hpp takes turns between many rays.
#pragma once

#include "bvh/job.hpp"
#include "bvh/kernels/slab.hpp"
#include "bvh/kernels/triangle.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct RayState {
    SlabRay slabs[2];    // In the current object, and at the top level: a node's kind picks one.
    float direction[4];  // In the current object, where the origin is slabs[0].near_origin.
    float box_t_min, box_t_max;  // The interval with its slack.
    float t_min;
    Hit best;  // Until there is one, its t is t_max.
    std::uint32_t object;
    bool flipped;
    const Ray* ray;
    std::size_t row;
};

// Returns the link to start from.
RAYPICK_INLINE Link begin_ray(const Job& job, RayState& state, const Ray& ray, std::size_t row) {
    state.ray = &ray;
    state.row = row;
    state.best = {};
    float t_min = ray.t_min;
    float t_max = ray.t_max;
    if (!is_good(ray)) [[unlikely]]
        return no_link;
    if (job.plane_count != 0) [[unlikely]] {
        const Ray cut = cut_ray(job, ray);
        t_min = cut.t_min;
        t_max = cut.t_max;
        if (t_min > t_max) return no_link;
    }
    state.t_min = t_min;
    state.best.t = t_max < largest_float ? t_max : largest_float;
    state.box_t_min = first(slack_below(splat(t_min)));
    state.box_t_max = first(slack_above(splat(t_max)));
    if (is_node(job.world->root)) aim_at_top(state.slabs[1], *job.world, ray);
    return job.world->root;
}

RAYPICK_INLINE void enter_object(RayState& state, const Instance& instance, std::uint32_t object) {
    SlabRay& slab = state.slabs[0];
    const f32x8 origin = narrow(moved_point(instance, state.ray->origin));
    const f32x8 direction = moved_direction(instance, state.ray->direction);
    store_low(slab.near_origin, origin);
    store_low(slab.far_origin, origin);
    store_low(state.direction, direction);
    aim(slab, instance.tree, direction);
    state.object = object;
    state.flipped = instance.flipped;
}

// The tie rule: the smallest (t, object, triangle) wins.
RAYPICK_INLINE bool beats(const Hit& hit, const Hit& best) {
    if (hit.t != best.t) return hit.t < best.t;
    return hit.object != best.object ? hit.object < best.object : hit.triangle < best.triangle;
}

RAYPICK_INLINE Hit with_clamped_weights(Hit hit) {
    f32x8 u = splat(hit.u);
    f32x8 v = splat(hit.v);
    clamp_weights(u, v);
    hit.u = first(u);
    hit.v = first(v);
    return hit;
}

[[gnu::noinline]] inline bool passes_filter(const Job& job, std::size_t row, const Hit& hit) {
    return job.filter(row, with_clamped_weights(hit));
}

// Returns true if the leaf has a better hit.
RAYPICK_INLINE bool test_leaf(const Job& job, RayState& state, const Leaf& leaf) {
    Crossings crossings;
    if (!intersect(RayAgainstLeaf{state.slabs[0].near_origin, state.direction, &leaf},
                   live_lanes(leaf), splat(state.t_min), splat(state.best.t), crossings)) {
        return false;
    }
    float t[8], u[8], v[8];
    store(t, crossings.t);
    store(u, crossings.u);
    store(v, crossings.v);
    bool better = false;
    unsigned lanes =
        crossings.lanes & lanes_on_sides(job.sides, state.flipped, crossings.from_behind);
    for (; lanes != 0; lanes &= lanes - 1) {
        const int i = lowest(lanes);
        const Hit hit{t[i], u[i], v[i], leaf.ids[i], state.object};
        if (!beats(hit, state.best) || (job.filter && !passes_filter(job, state.row, hit)))
            continue;
        state.best = hit;
        state.box_t_max = first(slack_above(splat(hit.t)));
        better = true;
    }
    return better;
}

RAYPICK_INLINE Hit answer_of(const RayState& state) {
    Hit hit = with_clamped_weights(state.best);
    hit.t = first(select(splat(hit.object) == splat(no_id), splat(infinity), splat(hit.t)));
    return hit;
}

// Links still to visit, with the t at which the ray enters each. The nearest is on top.
struct Stack {
    Link links[stack_size];
    float entries[stack_size];
};

// Pushes the children in `entered`, and returns the new size. Any order will do for any hit, which
// also never culls what it has pushed.
template <bool any_hit>
RAYPICK_INLINE unsigned push_children(Stack& stack, unsigned size, const Node& node,
                                      unsigned octant, mask8 entered, f32x8 entries) {
    const unsigned bits = any_hit ? lane_bits(entered) & used_slots(node, octant)
                                  : in_slot_order(node, octant, entered);
    const u32x8 slots =
        any_hit ? packed_lanes(bits) : permute(slot_order(node, octant), packed_lanes(bits));
    store(stack.links + size, permute(load(node.children), slots));
    if constexpr (!any_hit) store(stack.entries + size, permute(entries, slots));
    return size + count_of(bits);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
