// The single kernel, for one ray at a time. Its time is one chain of dependent steps, so everything
// here is about latency.
#pragma once

#include <algorithm>

#include "bvh/rays/section_planes.hpp"
#include "bvh/trace/prefetch.hpp"
#include "bvh/trace/ray_stack.hpp"
#include "bvh/trace/ray_state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// This is a source for `intersect`.
struct RayAgainstLeaf {
    const Job* of_job;
    const RayState* state;
    const Leaf* leaf;

    [[nodiscard]] RAYPICK_INLINE const Job& job() const { return *of_job; }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 origin() const { return splat3(state->origin); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 direction() const { return splat3(state->direction); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 vertex(int k) const { return load3(leaf->vertices[k]); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 stray() const { return splat3(state->stray); }
    [[nodiscard]] RAYPICK_INLINE f32x8 stray_share() const {
        return splat(state->instance->stray_share);
    }
    [[nodiscard]] RAYPICK_INLINE ContactScales contact_scales() const {
        return in_every_lane(state->instance->contact);
    }
    [[nodiscard]] RAYPICK_INLINE WorldRays world_rays() const {
        const Ray& ray = *state->ray;
        float from_anchor[4];
        store_low(from_anchor, narrow(axes_of(ray.origin) - axes_of(state->instance->anchor)));
        return {splat3(from_anchor), splat3(ray.direction.data()), splat(ray.t_max)};
    }
    [[nodiscard]] RAYPICK_INLINE Encounter encounter(unsigned lane) const {
        return encounter_of(*state, leaf->ids[lane]);
    }
};

// Returns true if one of the leaf's `lanes` is a better hit.
RAYPICK_NOINLINE inline bool test_lanes(const Job& job, RayState& state, const Leaf& leaf,
                                        unsigned lanes) {
    LaneHits hits;
    if (!intersect(RayAgainstLeaf{&job, &state, &leaf}, lanes, splat(state.t_min),
                   splat(state.t_max), hits))
        return false;
    const HitList list(hits, load(leaf.ids));
    bool better = false;
    for (lanes = hits.lanes; lanes != 0; lanes &= lanes - 1)
        better |= accept(job, state, list, lowest(lanes));
    return better;
}

// Goes on from a node until the next link is not a node, and returns that link.
template <bool any_hit>
RAYPICK_INLINE Link pass_nodes(const SlabRay& slab, Frame*& top, Link link) {
    const SlabLanes ray = in_every_lane(slab);
    const std::byte* tree = slab.tree;
    do {
        const Node& node = node_at(tree, link);
        const auto [entries, slots, queue] = test_children<any_hit>(node, ray);
        if (slots == 0) {
            link = pop_link(top);
            continue;
        }
        // If only unused slots passed, this is slot 0. That is one box too many, which is harmless.
        link = node.children[next_slot(queue)];
        prefetch_link(tree, link);
        prefetch_link(tree, node.children[last_slot(queue)]);
        write_above<any_hit>(top, node, entries, without_next(queue));
        top = raised(top);
    } while (is_node(link));
    return link;
}

// Visits everything under `link` at one level, and returns true if it found a better hit. `visit`
// takes a leaf or an object, and returns the same.
template <bool any_hit, class Visit>
RAYPICK_INLINE bool descend(const SlabRay& slab, Link link, const Visit& visit) {
    Frame stack[max_depth + 1];
    Frame* top = empty_stack(stack);
    for (bool found = false;; link = pop_link(top)) {
        if (is_node(link)) link = pass_nodes<any_hit>(slab, top, link);
        if (link == no_link) return found;
        prefetch_link(slab.tree, top_link(top));
        if (!visit(link)) continue;
        if (any_hit) return true;
        found = true;
        top = cull_stack(stack, top, splat(slab.t_max));
    }
}

// Returns true if the ray takes a better hit from among a leaf's candidates. `move()` is called
// before the full test.
template <bool any_hit, class Move>
RAYPICK_INLINE bool take_hit(const Job& job, RayState& state, const Instance& instance,
                             const Leaf& leaf, const Candidates& lanes, const Move& move) {
    if (any_hit && lanes.certain != 0 && takes_any_triangle(job)) {
        state.best.object = instance.object;
        return true;
    }
    move();
    return test_lanes(job, state, leaf, lanes.possible);
}

// `range` is already widened by `t_slack`.
template <bool any_hit>
RAYPICK_INLINE bool descend_object(const Job& job, const Ray& ray, RayState& state,
                                   const Entry& entry, const Intervals& range) {
    if (entry.instance == nullptr) return false;
    const Instance& instance = *entry.instance;
    prefetch_link(instance.tree, entry.link);
    enter_object<true>(state, instance, ray, range);
    return descend<any_hit>(state.slabs[0], entry.link, [&](Link link) RAYPICK_INLINE_LAMBDA {
        const Leaf& leaf = leaf_at(instance.tree, link);
        const Candidates lanes = candidates_in<any_hit>(leaf, state);
        return lanes.possible != 0 && take_hit<any_hit>(job, state, instance, leaf, lanes, [] {});
    });
}

template <bool any_hit>
RAYPICK_INLINE bool visit_world_leaf(const Job& job, const Ray& ray, RayState& state,
                                     const WorldLeaf& leaf, bool some_have_left) {
    const Instance& instance = instance_in(*job.world, leaf.instance);
    const Candidates lanes = candidates_in(leaf, state);
    if (lanes.possible == 0 || !may_enter(job, instance, some_have_left)) return false;
    return take_hit<any_hit>(job, state, instance, *leaf.source, lanes,
                             [&]() RAYPICK_INLINE_LAMBDA {
                                 prefetch_lines<lines_per_link>(leaf.source);
                                 move_into(state, instance, ray);
                             });
}

template <bool any_hit>
RAYPICK_INLINE bool descend_top_level(const Job& job, const Ray& ray, RayState& state,
                                      const TopLevel& level, bool some_have_left) {
    enter_top_level(state, *job.world, level, ray, widened_range(state));
    const SlabRay& slab = state.slabs[1];
    return descend<any_hit>(slab, level.root, [&](Link link) RAYPICK_INLINE_LAMBDA {
        if (kind_of(link) == Kind::world_leaf)
            return visit_world_leaf<any_hit>(job, ray, state, world_leaf_at(slab.tree, link),
                                             some_have_left);
        return descend_object<any_hit>(
            job, ray, state, entry_at(job, level.branches, link, some_have_left), range_of(slab));
    });
}

template <bool any_hit>
RAYPICK_NOINLINE void descend_top_levels(const Job& job, const Ray& ray, RayState& state) {
    const auto [levels, some_have_left] = merged_for(job);
    for (const TopLevel& level : levels) {
        if (descend_top_level<any_hit>(job, ray, state, level, some_have_left) && any_hit) return;
    }
}

template <bool any_hit>
RAYPICK_NOINLINE void trace_ray(const Job& job, const Ray& ray, std::size_t row) {
    RayState state;
    state.row = row;
    state.ray = &ray;
    state.t_min = ray.t_min;
    state.t_max = ray.t_max;
    if (job.plane_count != 0) [[unlikely]] {
        const Ray cut = cut_ray(job, ray);
        state.t_min = cut.t_min;
        state.t_max = cut.t_max;
    }
    state.t_max = std::min(state.t_max, largest_float);
    if (is_good(ray)) {
        if (const Link root = job.world->root; kind_of(root) == Kind::object) {
            descend_object<any_hit>(job, ray, state, entry_at(job, nullptr, root, false),
                                    widened_range(state));
        } else {
            descend_top_levels<any_hit>(job, ray, state);
        }
    }
    store_answer(job, row, state.best);
}

inline void trace_single(const Job& job, const Ray& ray, std::size_t row) {
    job.any_hit ? trace_ray<true>(job, ray, row) : trace_ray<false>(job, ray, row);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
