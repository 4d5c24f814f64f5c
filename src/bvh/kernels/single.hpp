// One ray at a time.
#pragma once

#include "bvh/kernels/ray_steps.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Visits everything under `link` at one level, using the stack above `base`. Returns true when an
// any-hit ray is done.
template <bool any_hit, bool top>
RAYPICK_INLINE bool descend(const Job& job, RayState& state, Stack& stack, unsigned base,
                            Link link) {
    const SlabRay& slab = state.slabs[top ? 1 : 0];
    unsigned size = base;
    for (;;) {
        if (is_node(link)) {
            const Node& node = node_at(slab.tree, link);
            const Interval interval =
                slab_test(node, slab, top ? slab.far_origin : slab.near_origin,
                          splat(state.box_t_min), splat(state.box_t_max));
            const mask8 entered = is_open(interval);
            const unsigned slots = lane_bits(entered) & used_slots(node, slab.octant);
            if (slots != 0) {
                // The next node is the critical path, so the common case goes straight to it.
                link = node.children[lowest(slots)];
                prefetch_link(slab.tree, link);
                if ((slots & (slots - 1)) != 0) {
                    size = push_children<any_hit>(stack, size, node, slab.octant, entered,
                                                  interval.entry);
                    link = stack.links[--size];
                }
                continue;
            }
        } else if constexpr (top) {
            const Instance& instance = instance_of(*job.world, object_of(link));
            if ((instance.mask & job.mask) != 0) {
                enter_object(state, instance, object_of(link));
                if (descend<any_hit, false>(job, state, stack, size, instance.root)) return true;
            }
        } else if (test_leaf(job, state, leaf_at(slab.tree, link)) && any_hit) {
            return true;
        }
        do {
            if (size == base) return false;
            --size;
        } while (!any_hit && stack.entries[size] > state.box_t_max);
        link = stack.links[size];
    }
}

template <bool any_hit>
Hit trace_single(const Job& job, const Ray& ray, std::size_t row) {
    RayState state;
    Stack stack;
    const Link root = begin_ray(job, state, ray, row);
    if (root != no_link) descend<any_hit, true>(job, state, stack, 0, root);
    return answer_of(state);
}

inline Hit trace_one(const Job& job, const Ray& ray, std::size_t row) {
    return job.any_hit ? trace_single<true>(job, ray, row) : trace_single<false>(job, ray, row);
}

inline void trace_each(const Job& job, const Ray* rays, const Rows& rows) {
    for (unsigned i = 0; i < rows.count; ++i)
        store_answer(job, rows[i], trace_one(job, rays[i], rows[i]));
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
