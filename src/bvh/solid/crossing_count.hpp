// The signed count of a ray's crossings, which is the whole part of a winding number. It takes the
// single kernel's steps.
#pragma once

#include "bvh/solid/tasks.hpp"
#include "bvh/trace/single.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

RAYPICK_NOINLINE inline int count_in_lanes(const CrossingCount& task, const RayState& state,
                                           const Leaf& leaf, unsigned lanes) {
    const Instance& instance = *state.instance;
    Vec3x8 d = splat3(state.direction);
    Estimate found = estimate(splat3(state.origin), d, load3(leaf.vertices[0]),
                              load3(leaf.vertices[1]), load3(leaf.vertices[2]));
    Vec3x8 reach = grown_reach(abs(found.terms.s), found.terms.extent, splat3(state.stray),
                               splat(instance.stray_share));
    const f32x8 error = edge_error(edge_term_sizes(found.terms.extent, reach), grown_direction(d));
    const f32x8 least_c = weighted_size(normal_size(found.terms), reach) * splat(c_error);
    const unsigned sure = lane_bits((found.inside_by > error) & (abs(found.c) > least_c));
    const unsigned ahead = lanes & sure & ~(sign_bits(found.c) ^ sign_bits(found.det));
    const unsigned backs =
        ahead & lanes_on_sides({.front = false}, instance.flipped, sign_bits(found.det));

    int count = 2 * static_cast<int>(count_of(backs)) - static_cast<int>(count_of(ahead));
    for (lanes &= ~sure & ~lane_bits(found.inside_by < -error); lanes != 0; lanes &= lanes - 1)
        count += task.settle(instance, leaf.ids[lowest(lanes)]);
    return count;
}

// The ray must be good, and has no end.
inline int count_crossings(const CrossingCount& task, const Ray& ray) {
    const World& world = *task.world;
    const Intervals range{splat(0.0f), splat(infinity)};
    RayState state;
    state.t_min = 0;
    state.t_max = infinity;
    int count = 0;
    const auto visit_object = [&](Link link) RAYPICK_INLINE_LAMBDA {
        const Instance& instance = instance_at(world, link);
        if ((instance.mask & task.mask) == 0 || (task.wanted && !task.wanted(instance)))
            return false;
        enter_object(state, instance, ray, range);
        return descend<true>(state.slabs[0], instance.root,
                             [&](Link to_leaf) RAYPICK_INLINE_LAMBDA {
                                 const Leaf& leaf = leaf_at(instance.tree, to_leaf);
                                 const unsigned lanes = candidates_in(leaf, state).possible;
                                 if (lanes != 0) count += count_in_lanes(task, state, leaf, lanes);
                                 return false;
                             });
    };
    enter_top_level(state, world, world, ray, range);
    descend<true>(state.slabs[1], world.root, visit_object);
    return count;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
