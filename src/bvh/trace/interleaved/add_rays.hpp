// Adding a packet of rays to the pool.
#pragma once

#include <cstddef>

#include "bvh/trace/interleaved/ray_pool.hpp"
#include "bvh/trace/interleaved/start_rays.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Rays may start at any link of the top level, or of one object.
struct Start {
    const std::byte* tree;
    Link link;
    const Instance* instance;          // It is null at the top level.
    const Branch* branches = nullptr;  // Only a merged tree has these, and world leaves.
};

// Gives a free entry of the pool to each of `lanes`, and calls `identify(entry, lane)`. That must
// set the ray's `row` and `ray`.
template <bool in_object, class Identify>
RAYPICK_INLINE void add_rays(const World& world, RayPool& pool, const Start& start,
                             const NewRays& eight, unsigned lanes, const Identify& identify) {
    States8 states;
    for (RayState*& state : states) state = &pool.unwanted;
    RaySet idle = ~pool.active;
    pool.steps[Step::ray] += count_of(lanes);
    for (; lanes != 0; lanes &= lanes - 1) {
        const std::size_t i = take_lowest(idle);
        pool.next[i] = start.link;
        pool.target[i] = address_at(start.tree, offset_of(start.link));
        pool.clear_stack(i);
        RayState& state = pool.states[i];
        state.slabs[0].tree = state.slabs[1].tree = start.tree;
        state.best = {};
        if constexpr (in_object) {
            state.instance = start.instance;
        } else {
            state.branches = start.branches;
        }
        identify(i, lowest(lanes));
        states[lowest(lanes)] = &state;
    }
    pool.active = ~idle;

    if constexpr (in_object) {
        start_in_object(states, eight);
    } else {
        pool.two_levels = true;
        start_at_top(states, eight, world, start.branches != nullptr);
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
