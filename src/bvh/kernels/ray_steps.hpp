// The steps of one ray against eight boxes or eight triangles. single.hpp takes them in a row, and
// interleaved.hpp takes turns between many rays.
#pragma once

#include "bvh/job.hpp"
#include "bvh/kernels/slab.hpp"
#include "bvh/kernels/triangle.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct RayState {
    SlabRay slabs[2];  // In the current object, and at the top level: a node's kind picks one.
    float box_t_min, box_t_max;  // The interval with its slack.
    float t_min;
    Hit best;  // Until there is one, its t is t_max and its object `no_id`.
    std::uint32_t object;
    bool flipped;
    const Double3* origin;  // In the world.
    std::size_t row;
};

RAYPICK_INLINE void enter_object(RayState& state, const Instance& instance, std::uint32_t object,
                                 const float* direction) {
    SlabRay& slab = state.slabs[0];
    const f32x8 origin = narrow(moved_point(instance, *state.origin));
    store_low(slab.near_origin, origin);
    store_low(slab.far_origin, origin);
    aim(slab, instance.tree, moved_direction(instance, direction));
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

RAYPICK_INLINE RayAgainstLeaf pair_with(const RayState& state, const Leaf& leaf) {
    return {state.slabs[0].near_origin, state.slabs[0].direction, &leaf};
}

// The one step by which a lone ray takes a hit, which is in its interval. Returns true if it did.
RAYPICK_INLINE bool accept(const Job& job, RayState& state, const Hit& hit, unsigned from_behind) {
    if ((lanes_on_sides(job.sides, state.flipped, from_behind) & 1) == 0 || !beats(hit, state.best))
        return false;
    if (job.filter && !passes_filter(job, state.row, hit)) return false;
    state.best = hit;
    state.box_t_max = first(slack_above(splat(hit.t)));
    return true;
}

// `Crossings`, to read lane by lane.
struct CrossingList {
    float t[8], u[8], v[8];

    RAYPICK_INLINE explicit CrossingList(const Crossings& crossings) {
        store(t, crossings.t);
        store(u, crossings.u);
        store(v, crossings.v);
    }
};

RAYPICK_INLINE Hit answer_of(const RayState& state) {
    static constexpr Hit miss;
    const Hit* const answers[] = {&state.best, &miss};  // A branch would be a coin toss.
    return with_clamped_weights(*answers[state.best.object == no_id ? 1 : 0]);
}

RAYPICK_INLINE void prefetch_answer(const Job& job, std::size_t row) {
    if (!job.any_hit) prefetch(job.hits + row);
}

// Links still to visit, with the t at which the ray enters each. The nearest is on top.
struct Stack {
    Link links[stack_size];
    float entries[stack_size];
};

// Any order will do for any hit, which also never culls what it has pushed.
template <bool any_hit>
RAYPICK_INLINE unsigned children_to_push(std::uint32_t order, mask8 entered) {
    return any_hit ? lane_bits(entered) & used_slots(order) : in_slot_order(order, entered);
}

// Returns the new size.
template <bool any_hit>
RAYPICK_INLINE unsigned push_children(Stack& stack, unsigned size, const Node& node,
                                      std::uint32_t order, unsigned bits, f32x8 entries) {
    const u32x8 slots =
        any_hit ? packed_lanes(bits) : permute(slot_order(order), packed_lanes(bits));
    store(stack.links + size, permute(load(node.children), slots));
    if constexpr (!any_hit) store(stack.entries + size, permute(entries, slots));
    return size + count_of(bits);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
