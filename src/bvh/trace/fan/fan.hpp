// The fan kernel, for rays that leave one point in all directions and ask only whether they are
// blocked, as sky rays do. Up to 64 go down the tree together, and each node is tested by just
// those that have entered it. They share the stack, and all that depends on the origin alone.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "bvh/rays/load.hpp"
#include "bvh/trace/fan/fan_leaf.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A frame is a node that has children still to visit.
struct FanFrame {
    std::uint32_t rays[2][node_width];  // Each child's set of rays is in two halves.
    const Link* links;
    SlotQueue queue;
};

// These are the halves of each ray's own bit.
inline constexpr auto ray_bits = [] {
    std::array<std::array<std::uint32_t, 2>, fan_rays> bits{};
    for (unsigned i = 0; i < fan_rays; ++i) bits[i][i / 32] = 1U << i % 32;
    return bits;
}();

// The steps of single rays say what the interleaved kernel would have cost. The allowance is about
// a twentieth of one fan.
RAYPICK_NOINLINE inline void stop_unless_it_pays(Fan& fan) {
    constexpr std::uint64_t allowance = 600;
    Steps apart;
    apart[Step::ray] = fan.steps[Step::fan_ray];
    apart[Step::node] = fan.steps[Step::fan_ray_node];
    apart[Step::round] = fan.steps[Step::fan_ray_node] / nodes_per_round;
    apart[Step::leaf] = fan.steps[Step::fan_ray_leaf];
    apart[Step::object] = fan.steps[Step::fan_ray_object];
    apart[Step::triangle] = fan.steps[Step::fan_triangle];
    if (fan.steps.cost() <= apart.cost() * 9 / 8 + allowance) return;
    fan.has_stopped = true;
    fan.open = 0;
}

RAYPICK_INLINE void test_children(Fan& fan, const FanView& view, const Node& node, RaySet rays,
                                  FanFrame& frame) {
    fan.cancel_check.step();
    if (++fan.steps[Step::fan_node] % 16 == 0 && fan.may_stop) stop_unless_it_pays(fan);
    fan.steps[Step::fan_ray_node] += count_of(rays);
    alignas(32) float planes[3][2][node_width];
    for (int axis = 0; axis < 3; ++axis) {
        store(planes[axis][0], load(node.planes[axis][0]) - splat(view.low_origin[axis]));
        store(planes[axis][1], load(node.planes[axis][1]) - splat(view.high_origin[axis]));
    }
    const auto plane_at = [&](std::size_t offset) RAYPICK_INLINE_LAMBDA {
        return load(
            reinterpret_cast<const float*>(reinterpret_cast<const std::byte*>(planes) + offset));
    };
    const f32x8 t_min = splat(fan.least_t_min);
    u32x8 low = splat(0U);
    u32x8 high = splat(0U);
    do {
        const std::size_t i = take_lowest(rays);
        const auto [x, y, z, t_max] = splat4(view.inverses[i]);
        const f32x8 inverse[3] = {x, y, z};
        Intervals interval{t_min, t_max};
        for (int axis = 0; axis < 3; ++axis) {
            const std::size_t near = as_wide(view.octants[i].near_plane[axis]);
            clip(interval, plane_at(near) * inverse[axis], plane_at(near ^ 32) * inverse[axis]);
        }
        const u32x8 entered = as_bits(is_open(interval));
        low = low | (entered & splat(ray_bits[i][0]));
        high = high | (entered & splat(ray_bits[i][1]));
    } while (rays != 0);
    store(frame.rays[0], low);
    store(frame.rays[1], high);
    frame.links = node.children;
    frame.queue = used_slots(node) & ~lane_bits((low | high) == splat(0U));
}

// Calls `visit(link, rays)` for everything under `link` in the view's tree that is not a node.
template <class Visit>
RAYPICK_INLINE void descend(Fan& fan, const FanView& view, Link link, RaySet rays,
                            const Visit& visit) {
    FanFrame stack[max_depth + 1];
    FanFrame* top = stack;
    while (true) {
        if (is_node(link)) {
            test_children(fan, view, node_at(view.tree, link), rays, top[1]);
            top += top[1].queue != 0 ? 1 : 0;
        } else {
            visit(link, rays);
        }
        do {
            if (top == stack) return;
            FanFrame& frame = *top;
            const unsigned slot = next_slot(frame.queue);
            link = frame.links[slot];
            rays = fan.open & (frame.rays[0][slot] | RaySet{frame.rays[1][slot]} << 32);
            frame.queue = without_next(frame.queue);
            prefetch_link(view.tree, frame.links[next_slot(frame.queue)]);
            top -= frame.queue == 0 ? 1 : 0;
        } while (rays == 0);
    }
}

RAYPICK_NOINLINE inline void visit_entry(Fan& fan, const Entry& entry, RaySet rays) {
    prefetch_link(entry.instance->tree, entry.link);
    ++fan.steps[Step::fan_object];
    fan.steps[Step::fan_ray_object] += count_of(rays);
    FanView view;
    view_object(view, fan, *entry.instance, rays);
    descend(fan, view, entry.link, rays, [&](Link leaf, RaySet some) RAYPICK_INLINE_LAMBDA {
        visit_leaf(fan, view, leaf, some);
    });
}

RAYPICK_INLINE void visit_object(Fan& fan, Link link, RaySet rays) {
    const Entry entry = entry_at(*fan.job, fan.branches, link, fan.some_have_left);
    if (entry.instance != nullptr) visit_entry(fan, entry, rays);
}

inline void visit_top_level(Fan& fan, const TopLevel& level) {
    fan.branches = level.branches;
    if (kind_of(level.root) == Kind::object) return visit_object(fan, level.root, fan.open);
    FanView view;
    view_top_level(view, fan, level);
    descend(fan, view, level.root, fan.open, [&](Link link, RaySet rays) RAYPICK_INLINE_LAMBDA {
        if (kind_of(link) == Kind::world_leaf) return visit_leaf(fan, view, link, rays);
        visit_object(fan, link, rays);
    });
}

// Loads the rays, from the first on, that have its origin, and returns their number. `others` gets
// those that are good but too long or too short for a fan.
inline unsigned load_fan(Fan& fan, RaySet& others) {
    f32x8 least_t_min = splat(infinity);
    f32x8 speed = splat(0.0f);
    fan.open = others = 0;
    unsigned count = 0;
    for (unsigned from = 0; count == from && from < fan.rows.count; from += packet_size) {
        prefetch_lines<packet_size * sizeof(Ray) / cache_line>(fan.rays,
                                                               (fan_rays + from) * sizeof(Ray));
        Origins origins;
        Rays8& packet = fan.packets[from / packet_size];
        const mask8 good =
            load_next_rays(*fan.job, fan.rays, from, fan.rows.count, origins, packet);
        const unsigned alike =
            lowest(~(lanes_at(origins, fan.rays->origin) & lanes_from(fan.rows, from)));
        count += alike;
        const mask8 here = good & mask_of((1U << alike) - 1);
        const mask8 wanted = here & is_moderate(largest_of(packet.direction));
        fan.open |= RaySet{lane_bits(wanted)} << from;
        others |= RaySet{lane_bits(and_not(here, wanted))} << from;
        // The other lanes must not widen the bounds on the directions.
        const f32x8 zero = splat(0.0f);
        packet.direction = select(wanted, packet.direction, {zero, zero, zero});
        packet.t_max = min(packet.t_max, splat(largest_float));
        least_t_min = min(select(wanted, packet.t_min, least_t_min), least_t_min);
        speed = max(dot(packet.direction, packet.direction), speed);
        store(fan.sure_t_min + from, slack_above(packet.t_min));
        store(fan.sure_t_max + from, slack_below(packet.t_max));
    }
    fan.least_t_min = first(slack_below(min_of_lanes(least_t_min)));
    fan.speed = first(sqrt(max_of_lanes(speed)));
    return std::max(count, 1U);  // An origin that is not finite is not even like itself.
}

// Any rays and any job are safe: what does not fit a fan goes to the single kernel. With
// `may_stop`, it stops as it would at a `Budget` once the rays share too little.
inline Progress trace_fans(const Job& job, const Ray* rays, const Rows& rows, bool may_stop) {
    const MergedLevels merged = merged_for(job);
    Fan fan;
    fan.job = &job;
    fan.may_stop = may_stop;
    fan.some_have_left = merged.some_have_left;
    for (unsigned from = 0, count = 0; from < rows.count; from += count) {
        fan.rays = rays + from;
        fan.rows = rows.part(from, fan_rays);
        RaySet others = 0;
        count = load_fan(fan, others);
        fan.steps[Step::fan_ray] += count;
        if (job.blocked == nullptr) others |= std::exchange(fan.open, 0);
        const RaySet started = fan.open;
        for (const TopLevel& level : merged.levels) {
            if (fan.open != 0) visit_top_level(fan, level);
        }
        if (fan.has_stopped) return {fan.steps, from};
        const RaySet blocked = started & ~fan.open;
        const Rows answered = fan.rows;
        if (std::uint8_t* const answers = job.blocked) {
            for (unsigned i = 0; i < count; ++i) answers[answered[i]] = blocked >> i & 1;
        } else {
            for (unsigned i = 0; i < count; ++i) store_answer(job, answered[i], {});
        }
        while (others != 0) {
            const auto i = static_cast<unsigned>(take_lowest(others));
            trace_single(job, fan.rays[i], answered[i]);
        }
    }
    return {fan.steps, rows.count};
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
