// One round of the interleaved kernel: a step for each of a pool's rays.
#pragma once

#include <cstddef>

#include "bvh/trace/gathered_pairs.hpp"
#include "bvh/trace/interleaved/ray_pool.hpp"
#include "bvh/trace/pair_list.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A step is a long chain of dependent operations. Its second half runs a few rays behind the first,
// so that neither waits in the processor for long.
template <bool any_hit, bool two_levels>
RAYPICK_NOINLINE void step_nodes(RayPool& pool, RaySet at_nodes) {
    const auto test = [&](std::size_t i) RAYPICK_INLINE_LAMBDA {
        const Node& node = *static_cast<const Node*>(pool.target[i]);
        const Entered entered =
            test_children<any_hit>(node, in_every_lane(pool.slab<two_levels>(i)));
        if constexpr (any_hit) {
            push_links(pool.top[i].after_links, node, entered.queue);
        } else {
            write_above<false>(pool.top[i].frame, node, entered.entries, entered.queue);
        }
    };
    const auto send = [&](std::size_t i) RAYPICK_INLINE_LAMBDA {
        send_on<any_hit, two_levels>(pool, i,
                                     any_hit ? pool.top[i] : StackTop{raised(pool.top[i].frame)});
    };
    RaySet to_test = at_nodes;
    RaySet to_send = at_nodes;
    for (int lead = 0; lead < 4 && to_test != 0; ++lead) test(take_lowest(to_test));
    while (to_test != 0) {
        test(take_lowest(to_test));
        send(take_lowest(to_send));
    }
    while (to_send != 0) send(take_lowest(to_send));
}

// Tests up to eight listed pairs of a ray and a triangle, one in each lane. Returns the rays that
// took a hit.
RAYPICK_NOINLINE inline RaySet test_candidates(const Job& job, RayPool& pool,
                                               const std::uint8_t* listed, unsigned count) {
    GatheredPairs pairs;
    pairs.of_job = &job;
    for (unsigned i = 0; i < lane_count; ++i) {
        const unsigned pair = listed[i < count ? i : 0];
        pairs.states[i] = &pool.states[pair / leaf_size];
        pairs.in_leaves[i] =
            reinterpret_cast<const float*>(&pool.leaf(pair / leaf_size)) + pair % leaf_size;
    }
    return test_gathered(pairs, count, pool.states);
}

// Gives the rays that surely hit, and lists the others' candidates from `count` on. Those rays are
// moved into the leaf's object, and sent to its source.
template <bool any_hit>
RAYPICK_INLINE RaySet list_world_candidates(const Job& job, RayPool& pool, RaySet at_world_leaves,
                                            PairList& list, unsigned& count) {
    const auto leaf_of = [&](std::size_t i) RAYPICK_INLINE_LAMBDA -> const WorldLeaf& {
        return *static_cast<const WorldLeaf*>(pool.target[i]);
    };
    std::uint8_t lanes[pool_size];
    RaySet possible = 0;
    RaySet certain = 0;
    while (at_world_leaves != 0) {
        const std::size_t i = take_lowest(at_world_leaves);
        const Candidates found = candidates_in(leaf_of(i), pool.states[i]);
        lanes[i] = static_cast<std::uint8_t>(found.possible);
        possible |= RaySet{found.possible != 0} << i;
        if constexpr (any_hit) certain |= RaySet{found.certain != 0} << i;
    }
    if (!any_hit || !takes_any_triangle(job)) certain = 0;
    for (RaySet rest = possible & ~certain; rest != 0;) {
        const std::size_t i = take_lowest(rest);
        const WorldLeaf& leaf = leaf_of(i);
        const Instance& instance = instance_in(*job.world, leaf.instance);
        if (!may_enter(job, instance, pool.some_have_left)) continue;
        prefetch_lines<lines_per_link>(pool.target[i] = leaf.source);
        move_into(pool.states[i], instance, *pool.states[i].ray);
        count = list_lanes(list, count, i, lanes[i]);
    }
    for (RaySet rest = certain; rest != 0;) {
        const std::size_t i = take_lowest(rest);
        const Instance& instance = instance_in(*job.world, leaf_of(i).instance);
        pool.states[i].instance = &instance;
        if (!may_enter(job, instance, pool.some_have_left)) certain &= ~(RaySet{1} << i);
    }
    return certain;
}

// Does the same for rays that are in the leaf's object already.
template <bool any_hit, bool with_t>
RAYPICK_INLINE RaySet list_candidates(const Job& job, RayPool& pool, RaySet at_leaves,
                                      PairList& list, unsigned& count) {
    const unsigned sufficient = any_hit && takes_any_triangle(job) ? all_lanes : 0;
    RaySet blocked = 0;
    while (at_leaves != 0) {
        const std::size_t i = take_lowest(at_leaves);
        const auto [possible, certain] = candidates_in<with_t>(pool.leaf(i), pool.states[i]);
        const unsigned is_blocked = (certain & sufficient) != 0 ? 1 : 0;
        blocked |= RaySet{is_blocked} << i;
        count = list_lanes(list, count, i, possible & (is_blocked - 1));
    }
    return blocked;
}

// Few of a leaf's triangles get past the quick test. Those of all the rays are gathered, to fill
// the lanes of the full one.
template <bool any_hit, bool two_levels>
RAYPICK_NOINLINE void step_leaves(const Job& job, RayPool& pool, RaySet at_leaves,
                                  RaySet at_world_leaves) {
    PairList list;
    unsigned count = 0;
    RaySet hit = 0;
    if (two_levels && at_world_leaves != 0)
        hit = list_world_candidates<any_hit>(job, pool, at_world_leaves, list, count);
    const RaySet at_own_leaves = at_leaves & ~at_world_leaves;
    hit |= any_hit || pool.looks_at_t
               ? list_candidates<any_hit, true>(job, pool, at_own_leaves, list, count)
               : list_candidates<any_hit, false>(job, pool, at_own_leaves, list, count);
    for (RaySet rest = hit; rest != 0;) {
        RayState& state = pool.states[take_lowest(rest)];
        state.best.object = state.instance->object;
    }
    pool.steps[Step::triangle] += count;
    for (unsigned from = 0; from < count; from += lane_count)
        hit |= test_candidates(job, pool, list.pairs + from, count - from);
    // Looking at t in the quick test pays if the full one often finds nothing, as it does for rays
    // that leave a surface.
    pool.hit_count += count_of(hit);
    pool.looks_at_t |=
        3 * pool.steps[Step::triangle] > 3 * pool.hit_count + pool.steps[Step::leaf] + pool_size;
    while (hit != 0) {
        const std::size_t i = take_lowest(hit);
        StackTop& top = pool.top[i];
        if constexpr (any_hit) {
            top.after_links = pool.stacks[i].links + 1;
        } else {
            top.frame =
                cull_stack(pool.stacks[i].frames, top.frame, splat(pool.states[i].slabs[0].t_max));
        }
    }
    while (at_leaves != 0) {
        const std::size_t i = take_lowest(at_leaves);
        send_on<any_hit, two_levels>(pool, i, pool.top[i]);
    }
}

RAYPICK_NOINLINE inline void step_objects(const Job& job, RayPool& pool, RaySet at_objects) {
    while (at_objects != 0) {
        const std::size_t i = take_lowest(at_objects);
        RayState& state = pool.states[i];
        const auto [instance, link] =
            entry_at(job, state.branches, pool.next[i], pool.some_have_left);
        if (instance == nullptr) {
            pool.any_hit ? send_on<true, true>(pool, i, pool.top[i])
                         : send_on<false, true>(pool, i, pool.top[i]);
            continue;
        }
        enter_object(state, *instance, *state.ray, range_of(state.slabs[1]));
        send_to<false>(pool, i, link);
    }
}

// Each loop costs something to start and to leave, so rays wait at leaves and objects until they
// outnumber those at nodes.
RAYPICK_INLINE RaySet if_worth_a_loop(RaySet waiting, RaySet at_nodes) {
    return count_of(waiting) > count_of(at_nodes) ? waiting : 0;
}

// Where nothing is prefetched, this reads a byte of each line that the rays are about to need. The
// loop is so short that the processor waits for many lines at once.
template <class Target>
RAYPICK_INLINE void touch_targets(const RayPool& pool, RaySet rays) {
    while (!has_prefetch && rays != 0) {
        const auto* bytes = static_cast<const volatile char*>(pool.target[take_lowest(rays)]);
        for (std::size_t at = 0; at < sizeof(Target); at += cache_line)
            static_cast<void>(bytes[at]);
    }
}

// Takes one step for each ray that is worth it. The instances are fetched while the nodes are
// tested.
template <bool any_hit, bool two_levels>
RAYPICK_INLINE void take_round(const Job& job, RayPool& pool, const Whereabouts& rays) {
    const RaySet at_nodes = rays.at_nodes;
    const RaySet at_world_leaves = two_levels ? rays.at_world_leaves : 0;
    const RaySet at_leaves = if_worth_a_loop(rays.at_leaves | at_world_leaves, at_nodes);
    const RaySet at_objects = two_levels ? if_worth_a_loop(rays.at_objects, at_nodes) : 0;
    for (RaySet rest = at_objects; rest != 0;) {
        const std::size_t i = take_lowest(rest);
        const std::uint32_t index = instance_index(pool.next[i]);
        prefetch_lines<offsetof(Instance, root) / cache_line>(
            &instance_in(*job.world, kind_of(pool.next[i]) == Kind::object
                                         ? index
                                         : pool.states[i].branches[index].instance));
    }
    ++pool.steps[Step::round];
    pool.steps[Step::node] += count_of(at_nodes);
    pool.steps[Step::leaf] += count_of(at_leaves);
    pool.steps[Step::object] += count_of(at_objects);
    touch_targets<Node>(pool, at_nodes);
    touch_targets<Leaf>(pool, at_leaves);
    step_nodes<any_hit, two_levels>(pool, at_nodes);
    if (at_leaves != 0) step_leaves<any_hit, two_levels>(job, pool, at_leaves, at_world_leaves);
    if (at_objects != 0) step_objects(job, pool, at_objects);
}

// Takes a round, and returns the rays that had finished before it, so that the caller need not wait
// for its results. Their entries are free again.
RAYPICK_NOINLINE inline RaySet advance(const Job& job, RayPool& pool) {
    pool.cancel_check.step();
    const Whereabouts rays = pool.whereabouts();
    pool.active &= ~rays.at_end;
    if (pool.two_levels) {
        job.any_hit ? take_round<true, true>(job, pool, rays)
                    : take_round<false, true>(job, pool, rays);
    } else {
        job.any_hit ? take_round<true, false>(job, pool, rays)
                    : take_round<false, false>(job, pool, rays);
    }
    return rays.at_end;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
