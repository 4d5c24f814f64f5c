// Where only a few of a dome's rays enter a box, each goes on alone. They take their steps from one
// list, many in a row, so that none waits for another's loads or for a branch.
#pragma once

#include <algorithm>
#include <bit>

#include "bvh/trace/dome/dome_state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct LoneList {
    Link links[lone_per_round + lane_count];
    std::uint32_t rays[lone_per_round + lane_count];
    unsigned count = 0;

    RAYPICK_INLINE void append(u32x8 some_links, u32x8 some_rays, unsigned lanes) {
        const u32x8 order = to_the_front(lanes);
        store(links + count, permute(some_links, order));
        store(rays + count, permute(some_rays, order));
        count += count_of(lanes);
    }
};

// The rays are numbered from `first`. A loop's end would be mispredicted, so this writes four at a
// time, whether there are so many or not.
RAYPICK_INLINE void add_lone_rays(LoneStack& stack, Link link, RaySet rays, unsigned first) {
    static_assert(most_lone_at_link <= lane_count);
    store(stack.links + stack.size, splat(link));
    std::uint32_t* next = stack.rays + stack.size;
    stack.size += count_of(rays);
    do {
        for (int i = 0; i < 4; ++i, rays &= rays - 1) *next++ = first + std::countr_zero(rays);
    } while (rays != 0);
}

// Takes a round's rays off the stack, drops those that are blocked, and sorts the rest by their
// links.
RAYPICK_INLINE void take_lone_rays(LoneStack& stack, u32x8 open, std::size_t bottom,
                                   LoneList& at_nodes, LoneList& at_leaves, LoneList& at_objects) {
    const std::size_t top = stack.size;
    stack.size -= std::min<std::size_t>(top - bottom, lone_per_round);
    for (std::size_t from = stack.size; from < top; from += lane_count) {
        const u32x8 links = load(stack.links + from);
        const u32x8 rays = load(stack.rays + from);
        const u32x8 is_open = permute(open, rays >> splat(5U))
                              << (splat(31U) ^ (rays & splat(31U)));
        const unsigned lanes = sign_bits(as_floats(is_open)) &
                               ((1U << std::min<std::size_t>(top - from, lane_count)) - 1);
        const unsigned nodes = lane_bits((links & splat(not_node_bits)) == splat(0U));
        const unsigned objects = lane_bits((links & splat(object_bits)) == splat(object_bits));
        at_nodes.append(links, rays, lanes & nodes);
        at_leaves.append(links, rays, lanes & ~(nodes | objects));
        if ((lanes & objects) != 0) at_objects.append(links, rays, lanes & objects);
    }
}

RAYPICK_INLINE f32x8 load_at(const void* base, std::size_t offset) {
    return load(reinterpret_cast<const float*>(static_cast<const std::byte*>(base) + offset));
}

RAYPICK_INLINE void step_lone_nodes(Dome& dome, const DomeSpace& space, const LoneList& list) {
    const FanPlace& place = space.views[0];
    alignas(32) float origins[3][2][node_width];
    for (int axis = 0; axis < 3; ++axis) {
        store(origins[axis][0], splat(place.low_origin[axis]));
        store(origins[axis][1], splat(place.high_origin[axis]));
    }
    const float least_t_min = dome.fans[0].least_t_min;
    const std::byte* const tree = place.tree;
    LoneStack& stack = dome.lone;
    std::size_t top = stack.size;
    for (unsigned at = 0; at < list.count; ++at) {
        const Node& node = node_at(tree, list.links[at]);
        const std::size_t i = list.rays[at];
        const auto [x, y, z, t_max] = splat4(space.inverses[i]);
        const f32x8 inverse[3] = {x, y, z};
        Intervals interval{splat(least_t_min), t_max};
        for (int axis = 0; axis < 3; ++axis) {
            const std::size_t near = as_wide(space.octants[i].near_plane[axis]);
            const std::size_t far = near ^ 32;
            clip(interval, (load_at(node.planes, near) - load_at(origins, near)) * inverse[axis],
                 (load_at(node.planes, far) - load_at(origins, far)) * inverse[axis]);
        }
        const unsigned slots = lane_bits(is_open(interval)) & used_slots(node);
        store(stack.links + top, permute(load(node.children), to_the_front(slots)));
        store(stack.rays + top, splat(list.rays[at]));
        top += count_of(slots);
    }
    stack.size = top;
    dome.fans[0].steps[Step::lone_node] += list.count;
}

// Drops the rays that are surely blocked, and leaves in the list those that are in doubt.
//
// A ray crosses a triangle between its vertices' depths along the quick test's z. Rounding and
// straying move each of those by less than 6 u Q, where Q <= 2.125 `span` + `blur`. A triangle that
// lies ahead by more than the tolerance is no contact.
RAYPICK_INLINE void step_lone_leaves(Dome& dome, const DomeSpace& space, LoneList& list) {
    const FanPlace& place = space.views[0];
    const Job& job = *dome.fans[0].job;
    const unsigned trusted = every_hit_counts(job) && !job.contacts.to_surface ? all_lanes : 0;
    alignas(32) float origin[3][leaf_size];
    store3(origin, splat3(place.origin));
    const f32x8 own_blur = blur_of(largest_of(splat3(place.stray)));
    // Most rays miss, and need nothing of the leaf's object. The rest keep how far ahead each
    // triangle that they surely cross is.
    f32x8 ahead_by[lone_per_round];
    unsigned possible[lone_per_round];
    unsigned kept = 0;
    for (unsigned at = 0; at < list.count; ++at) {
        const Link link = list.links[at];
        const std::uint32_t ray = list.rays[at];
        const Leaf& leaf = leaf_at(place.tree, link);
        const bool in_world = place.instance == nullptr;
        const Shear& shear = space.shears[ray];
        Vec3x8 p[3];
        for (int k = 0; k < 3; ++k) {
            const auto along = [&](int axis) RAYPICK_INLINE_LAMBDA {
                return load_at(origin, shear.axes[axis]) -
                       load_at(leaf.vertices[k], shear.axes[axis]);
            };
            p[k] = {along(0), along(1), along(2)};
        }
        const f32x8 blur =
            own_blur + blur_of(splat(in_world ? world_leaf_at(place.tree, link).margin : 0));
        Sighting seen = look_along(p, splat(shear.x), splat(shear.y), blur);
        Vec3x8 ahead = flip_sign(Vec3x8{p[0].z, p[1].z, p[2].z}, splat(-shear.per_z));
        const f32x8 slack = fma(seen.span, splat(16 * roundoff), blur * splat(6 * roundoff));
        const f32x8 nearest = min(min(ahead.x, ahead.y), ahead.z) - slack;
        const f32x8 farthest = max(max(ahead.x, ahead.y), ahead.z) + slack;

        const Fan& fan = dome.fans[ray / fan_rays];
        const f32x8 per_depth = abs(splat(shear.per_z));
        const mask8 hit = surely_crosses(seen) &
                          (nearest * per_depth > splat(fan.sure_t_min[ray % fan_rays])) &
                          (farthest * per_depth < splat(fan.sure_t_max[ray % fan_rays]));
        const unsigned missed =
            lane_bits(surely_misses(seen) | (farthest * per_depth < splat(-t_floor)));
        ahead_by[kept] = select(hit, nearest, splat(0.0f));
        possible[kept] =
            (in_world ? world_leaf_at(place.tree, link).live_lanes : live_lanes(leaf)) & ~missed;
        list.links[kept] = link;
        list.rays[kept] = ray;
        kept += possible[kept] != 0 ? 1 : 0;
    }
    unsigned doubts = 0;
    for (unsigned at = 0; at < kept; ++at) {
        const Link link = list.links[at];
        const std::uint32_t ray = list.rays[at];
        const FanLeaf leaf = fan_leaf_at(dome.fans[0], place, link);
        const unsigned lanes = leaf.lanes & possible[at];
        const f32x8 tolerance = splat(leaf.instance.contact.tolerance * leaf.gain * surely_beyond);
        const bool is_blocked = (lanes & trusted & lane_bits(ahead_by[at] > tolerance)) != 0;
        dome.fans[ray / fan_rays].open &= ~(RaySet{is_blocked} << ray % fan_rays);
        list.links[doubts] = link;
        list.rays[doubts] = ray;
        doubts += unsigned{lanes != 0} & unsigned{!is_blocked};
    }
    dome.fans[0].steps[Step::lone_leaf] += list.count;
    list.count = doubts;
}

// Takes the lone rays above `bottom` to their ends.
RAYPICK_NOINLINE inline void finish_lone_rays(Dome& dome, const DomeSpace& space,
                                              std::size_t bottom) {
    LoneStack& stack = dome.lone;
    const auto for_each_open = [&](const LoneList& list, const auto& take) RAYPICK_INLINE_LAMBDA {
        for (unsigned at = 0; at < list.count; ++at) {
            const unsigned i = list.rays[at] / fan_rays;
            if (const RaySet ray = dome.fans[i].open & RaySet{1} << list.rays[at] % fan_rays)
                take(i, list.links[at], ray);
        }
    };
    while (stack.size > bottom) {
        dome.fans[0].cancel_check.step();
        LoneList at_nodes, at_leaves, at_objects;
        take_lone_rays(stack, open_rays(dome), bottom, at_nodes, at_leaves, at_objects);
        for (unsigned at = 0; at < at_nodes.count; ++at)
            prefetch_lines<4>(space.views[0].tree, offset_of(at_nodes.links[at]));
        for (unsigned at = 0; at < at_leaves.count; ++at)
            prefetch_link(space.views[0].tree, at_leaves.links[at]);
        step_lone_nodes(dome, space, at_nodes);
        step_lone_leaves(dome, space, at_leaves);
        for_each_open(at_leaves, [&](unsigned i, Link link, RaySet ray) {
            ++dome.fans[0].steps[Step::fan_leaf];
            const FanLeaf leaf = fan_leaf_at(dome.fans[0], space.views[0], link);
            test_leaf(dome.fans[i], space.views[i], leaf,
                      fan_terms(dome.fans[0], space.views[0], leaf), ray);
        });
        for_each_open(at_objects, [&](unsigned i, Link link, RaySet ray) {
            visit_object<true>(dome.fans[i], link, ray);
        });
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
