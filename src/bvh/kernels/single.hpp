// One ray at a time.
#pragma once

#include "bvh/kernels/ray_steps.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Returns true if one of the leaf's `lanes` is a better hit.
[[gnu::noinline]] inline bool test_lanes(const Job& job, RayState& state, const Leaf& leaf,
                                         unsigned lanes) {
    Crossings crossings;
    if (!intersect(pair_with(state, leaf), lanes, splat(state.t_min), splat(state.best.t),
                   crossings))
        return false;
    const CrossingList list(crossings);
    bool better = false;
    for (lanes = crossings.lanes; lanes != 0; lanes &= lanes - 1) {
        const unsigned i = lowest(lanes);
        better |= accept(job, state, {list.t[i], list.u[i], list.v[i], leaf.ids[i], state.object},
                         crossings.from_behind >> i);
    }
    return better;
}

template <bool any_hit>
[[gnu::noinline]] bool descend_object(const Job& job, RayState& state, Stack& stack, unsigned base,
                                      Link link, const float* direction);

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
            const std::uint32_t order = node.order[slab.octant];
            const mask8 entered = is_open(interval);
            const unsigned slots = lane_bits(entered) & used_slots(order);
            if (slots != 0) {
                // The next node is the critical path, so the common case goes straight to it.
                link = node.children[lowest(slots)];
                prefetch_link(slab.tree, link);
                const unsigned others = slots & (slots - 1);
                if (others == 0) continue;
                if ((others & (others - 1)) == 0) {
                    float entries[8];
                    store(entries, interval.entry);
                    const unsigned a = lowest(slots);
                    const unsigned b = lowest(others);
                    prefetch_link(slab.tree, node.children[b]);
                    const unsigned nearer = b ^ ((a ^ b) & -unsigned{entries[a] < entries[b]});
                    link = node.children[nearer];
                    stack.links[size] = node.children[a ^ b ^ nearer];
                    stack.entries[size++] = entries[a ^ b ^ nearer];
                } else {
                    size = push_children<any_hit>(stack, size, node, order,
                                                  children_to_push<any_hit>(order, entered),
                                                  interval.entry);
                    link = stack.links[--size];
                }
                continue;
            }
        } else if constexpr (top) {
            if (descend_object<any_hit>(job, state, stack, size, link, slab.direction)) return true;
        } else {
            const Leaf& leaf = leaf_at(slab.tree, link);
            const unsigned lanes = lanes_that_may_cross(pair_with(state, leaf)) & live_lanes(leaf);
            if (lanes != 0 && test_lanes(job, state, leaf, lanes) && any_hit) return true;
        }
        do {
            if (size == base) return false;
            --size;
        } while (!any_hit && stack.entries[size] > state.box_t_max);
        link = stack.links[size];
    }
}

template <bool any_hit>
bool descend_object(const Job& job, RayState& state, Stack& stack, unsigned base, Link link,
                    const float* direction) {
    const Instance& instance = instance_of(*job.world, object_of(link));
    if ((instance.mask & job.mask) == 0) return false;
    enter_object(state, instance, object_of(link), direction);
    return descend<any_hit, false>(job, state, stack, base, root_for(job, instance));
}

template <bool any_hit>
Hit trace_single(const Job& job, const Ray& ray, std::size_t row) {
    const World& world = *job.world;
    if (!is_good(ray) || world.root == no_link) return {};
    RayState state;
    state.origin = &ray.origin;
    state.row = row;
    state.t_min = ray.t_min;
    float t_max = ray.t_max;
    if (job.plane_count != 0) [[unlikely]] {
        const Ray cut = cut_ray(job, ray);
        state.t_min = cut.t_min;
        t_max = cut.t_max;
    }
    state.best = {t_max < largest_float ? t_max : largest_float};
    state.box_t_min = first(slack_below(splat(state.t_min)));
    state.box_t_max = first(slack_above(splat(t_max)));
    Stack stack;
    if (is_node(world.root)) {
        aim_at_top(state.slabs[1], world, ray);
        descend<any_hit, true>(job, state, stack, 0, world.root);
    } else {
        descend_object<any_hit>(job, state, stack, 0, world.root, ray.direction.data());
    }
    return state.best.object != no_id ? with_clamped_weights(state.best) : Hit{};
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
