// The dome kernel, for many points that ask which of the same directions are blocked, as a sun or a
// sky study does. It is a fan of up to 256 rays whose directions are prepared once, so that
// angle_table.hpp can test a node against all of them at once.
#pragma once

#include <algorithm>
#include <memory>

#include "bvh/trace/dome/lone_rays.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Fewer rays than these go on alone from a node, and from anything else.
inline constexpr unsigned least_at_dome_node = most_lone_at_link;
inline constexpr unsigned least_at_dome_leaf = 3;

// Fewer rays than this enter an object as a plain fan.
inline constexpr unsigned least_for_space = 3;

// A frame is a node that has children still to visit.
struct DomeFrame {
    u32x8 rays[node_width];
    const Link* links;
    SlotQueue queue;
};

RAYPICK_INLINE void test_children(Dome& dome, const DomeSpace& space, const Node& node, u32x8 rays,
                                  DomeFrame& frame) {
    dome.fans[0].cancel_check.step();
    ++dome.fans[0].steps[Step::fan_node];
    const FanView& view = space.views[0];
    const Span spans[3] = {span_of(node, 0, view.low_origin, view.high_origin),
                           span_of(node, 1, view.low_origin, view.high_origin),
                           span_of(node, 2, view.low_origin, view.high_origin)};
    frame.links = node.children;
    frame.queue = used_slots(node) & rays_at_children(space.table, spans, rays, frame.rays);
    if (space.squared_reach == infinity) return;
    const auto gap = [](const Span& span) RAYPICK_INLINE_LAMBDA {
        return max(max(span.low, -span.high), splat(0.0f));
    };
    const Vec3x8 gaps{gap(spans[0]), gap(spans[1]), gap(spans[2])};
    frame.queue &= lane_bits(dot(gaps, gaps) <= splat(space.squared_reach));
}

RAYPICK_NOINLINE inline void visit_leaf(Dome& dome, const DomeSpace& space, Link link, u32x8 rays) {
    const FanLeaf leaf = fan_leaf_at(dome.fans[0], space.views[0], link);
    ++dome.fans[0].steps[Step::fan_leaf];
    FanTerms terms = fan_terms(dome.fans[0], space.views[0], leaf);
    for_each_fan(rays, [&](unsigned i, RaySet some) RAYPICK_INLINE_LAMBDA {
        test_leaf(dome.fans[i], space.views[i], leaf, terms, some);
    });
}

// Calls `visit(link, rays)` for everything under `link` in the space's tree that is not a node,
// unless its rays have gone on alone.
template <class Visit>
RAYPICK_INLINE void descend(Dome& dome, const DomeSpace& space, Link link, u32x8 rays,
                            const Visit& visit) {
    const std::size_t bottom = dome.lone.size;
    DomeFrame stack[max_depth + 1];
    DomeFrame* top = stack;
    u32x8 open = open_rays(dome);
    while (true) {
        if (size_of(rays) < (is_node(link) ? least_at_dome_node : least_at_dome_leaf)) {
            for_each_fan(rays, [&](unsigned i, RaySet some) RAYPICK_INLINE_LAMBDA {
                add_lone_rays(dome.lone, link, some, i * fan_rays);
            });
            if (dome.lone.size > bottom + most_lone_waiting) finish_lone_rays(dome, space, bottom);
        } else if (is_node(link)) {
            test_children(dome, space, node_at(space.views[0].tree, link), rays, top[1]);
            top += top[1].queue != 0 ? 1 : 0;
        } else {
            visit(link, rays);
            open = open_rays(dome);
        }
        if (top == stack) break;
        const unsigned slot = next_slot(top->queue);
        link = top->links[slot];
        rays = open & top->rays[slot];
        top->queue = without_next(top->queue);
        prefetch_link(space.views[0].tree, link);
        top -= top->queue == 0 ? 1 : 0;
    }
    if (dome.lone.size > bottom) finish_lone_rays(dome, space, bottom);
}

// From farther away, the sum of two coordinates could overflow.
RAYPICK_INLINE bool suits_table(const FanView& view) {
    const f32x8 corners = load_halves(view.low_origin, view.high_origin);
    return (lane_bits(abs(corners) < splat(0x1p100f)) & 0x77) == 0x77;
}

RAYPICK_NOINLINE inline void visit_object(Dome& dome, Link link, u32x8 rays) {
    Fan& first = dome.fans[0];
    const Entry entry = entry_at(*first.job, first.branches, link, first.some_have_left);
    if (entry.instance == nullptr) return;
    const unsigned count = size_of(rays);
    if (DomeSpace* space =
            count >= least_for_space ? space_for(dome, *entry.instance, count) : nullptr) {
        // The world's space may serve an object too.
        const FanPlace outer = space->views[0];
        place_in_object(space->views[0], first, *entry.instance);
        const bool suits = suits_table(space->views[0]);
        if (suits) {
            ++first.steps[Step::fan_object];
            descend(dome, *space, entry.link, rays,
                    [&](Link leaf, u32x8 some)
                        RAYPICK_INLINE_LAMBDA { visit_leaf(dome, *space, leaf, some); });
        }
        static_cast<FanPlace&>(space->views[0]) = outer;
        if (suits) return;
    }
    for_each_fan(rays, [&](unsigned i, RaySet some)
                           RAYPICK_INLINE_LAMBDA { visit_entry<true>(dome.fans[i], entry, some); });
}

inline void visit_top_level(Dome& dome, const TopLevel& level) {
    for (Fan& fan : dome.fans) fan.branches = level.branches;
    const u32x8 rays = open_rays(dome);
    if (is_empty(rays)) return;
    if (kind_of(level.root) == Kind::object) return visit_object(dome, level.root, rays);
    DomeSpace& world = *dome.spaces[0];
    place_in_top_level(world.views[0], dome.fans[0], level);
    if (!suits_table(world.views[0])) {
        return for_each_fan(rays, [&](unsigned i, RaySet /*all*/) RAYPICK_INLINE_LAMBDA {
            visit_top_level<true>(dome.fans[i], level);
        });
    }
    descend(dome, world, level.root, rays, [&](Link link, u32x8 some) RAYPICK_INLINE_LAMBDA {
        if (kind_of(link) == Kind::world_leaf) return visit_leaf(dome, world, link, some);
        visit_object(dome, link, some);
    });
}

// Loads the fans, and gives the rays that they can cast. Only sections make that depend on the
// origin.
inline DomeSet load_fans(Dome& dome, const Double3& origin) {
    for (Ray& ray : dome.rays) ray.origin = origin;
    DomeSet open{};
    float speed = 0;
    float least_t_min = infinity;
    for (unsigned i = 0; i * fan_rays < dome.count; ++i) {
        load_fan(dome.fans[i], dome.others[i]);
        open[i] = dome.fans[i].open;
        speed = std::max(speed, dome.fans[i].speed);
        least_t_min = std::min(least_t_min, dome.fans[i].least_t_min);
    }
    dome.fans[0].speed = speed;
    dome.fans[0].least_t_min = least_t_min;
    return open;
}

// Gives one of a fan's rays to the single kernel, which answers in the job's row.
inline bool is_blocked_alone(const Fan& fan, std::size_t i) {
    trace_single(*fan.job, ray_of(fan, i), fan.rows.first);
    return fan.job->blocked[fan.rows.first] != 0;
}

// Every origin must be finite. The job's `blocked` is scratch memory, with a byte for each point.
inline Steps trace_dome(const Job& job, const DomeTask& task) {
    static constexpr std::uint32_t same_row[fan_rays] = {};
    const MergedLevels merged = merged_for(job);
    const std::unique_ptr<Dome> state(new Dome);  // make_unique would zero the stack.
    Dome& dome = *state;
    dome.others = {};
    dome.count = task.dome.count;
    for (unsigned i = 0; i < dome.count; ++i)
        dome.rays[i] = {{}, task.dome.directions[i], 0, task.dome.t_max[i]};
    for (unsigned i = 0; i < dome_fans; ++i) {
        Fan& fan = dome.fans[i];
        fan.job = &job;
        fan.may_stop = false;
        fan.rays = dome.rays + std::size_t{i} * fan_rays;
        fan.rows = {0, same_row,
                    std::clamp(dome.count, i * fan_rays, (i + 1) * fan_rays) - i * fan_rays};
        fan.some_have_left = merged.some_have_left;
    }
    add_space(dome, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
              [](const Vec3x8& d) RAYPICK_INLINE_LAMBDA { return d; });

    DomeSet can_cast = load_fans(dome, {});
    for (std::size_t p = 0; p < task.points; ++p) {
        DomeSet& set = task.sets[p];
        if (is_empty(load_set(set.data()))) continue;
        if (job.plane_count != 0) can_cast = load_fans(dome, task.origins[p]);
        for (unsigned i = 0; i < dome_fans; ++i) {
            dome.rays[std::size_t{i} * fan_rays].origin = task.origins[p];
            dome.fans[i].rows.first = p;
            dome.fans[i].open = set[i] & can_cast[i];
            dome.fans[i].steps[Step::fan_ray] += count_of(set[i]);
        }
        for (const TopLevel& level : merged.levels) visit_top_level(dome, level);
        for (unsigned i = 0; i < dome_fans; ++i) {
            set[i] &= dome.fans[i].open | ~can_cast[i];
            for (RaySet rest = set[i] & dome.others[i]; rest != 0;) {
                const std::size_t ray = take_lowest(rest);
                if (is_blocked_alone(dome.fans[i], ray)) set[i] ^= RaySet{1} << ray;
            }
        }
    }
    Steps steps;
    for (const Fan& fan : dome.fans) steps += fan.steps;
    return steps;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
