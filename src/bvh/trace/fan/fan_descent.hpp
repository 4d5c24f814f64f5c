// Taking a fan down the trees. Each node is tested by just those rays that have entered it.
#pragma once

#include <array>

#include "bvh/trace/fan/shortlist.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A frame is a node that has children still to visit.
struct FanFrame {
    std::uint32_t rays[2][node_width];  // Each child's set of rays is in two halves.
    float entries[node_width];  // No ray enters a child sooner. Only nearest hits have these.
    const Link* links;
    SlotQueue queue;
};

// These are the halves of each ray's own bit.
inline constexpr auto ray_bits = [] {
    std::array<std::array<std::uint32_t, 2>, fan_rays> bits{};
    for (unsigned i = 0; i < fan_rays; ++i) bits[i][i / 32] = 1U << i % 32;
    return bits;
}();

// The allowance is about a twentieth of one fan.
RAYPICK_NOINLINE inline void stop_unless_it_pays(Fan& fan) {
    constexpr std::uint64_t allowance = 600;
    if (fan.steps.cost() <= cost_apart(fan.steps) * 9 / 8 + allowance) return;
    fan.has_stopped = true;
    fan.open = 0;
}

template <bool any_hit>
RAYPICK_INLINE void test_children(Fan& fan, const FanView& view, const Node& node, RaySet rays,
                                  FanFrame& frame) {
    fan.cancel_check.step();
    if (++fan.steps[Step::fan_node] % 16 == 0 && fan.may_stop) stop_unless_it_pays(fan);
    fan.steps[Step::fan_ray_node] += count_of(rays);
    const SlotQueue order =
        any_hit ? used_slots(node) : nearest_first(node, view.octants[lowest(rays)].order_index);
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
    f32x8 entries = splat(infinity);
    do {
        const std::size_t i = take_lowest(rays);
        const auto [x, y, z, t_max] = splat4(view.inverses[i]);
        const f32x8 inverse[3] = {x, y, z};
        Intervals interval = any_hit ? Intervals{t_min, t_max}
                                     : Intervals{splat(fan.t_near[i]), splat(fan.t_far[i])};
        for (int axis = 0; axis < 3; ++axis) {
            const std::size_t near = as_wide(view.octants[i].near_plane[axis]);
            clip(interval, plane_at(near) * inverse[axis], plane_at(near ^ 32) * inverse[axis]);
        }
        const u32x8 entered = as_bits(is_open(interval));
        low = low | (entered & splat(ray_bits[i][0]));
        high = high | (entered & splat(ray_bits[i][1]));
        if constexpr (!any_hit)
            entries = min(select(is_open(interval), interval.entry, entries), entries);
    } while (rays != 0);
    store(frame.rays[0], low);
    store(frame.rays[1], high);
    frame.links = node.children;
    const unsigned missed = lane_bits((low | high) == splat(0U));
    if constexpr (any_hit) {
        frame.queue = order & ~missed;
    } else {
        frame.queue = order & ~in_every_byte(missed);
        store(frame.entries, entries);
    }
}

// Gives the rays that do not end before `t`.
RAYPICK_INLINE RaySet rays_reaching(const Fan& fan, float t) {
    RaySet rays = 0;
    for (unsigned i = 0; i < fan_rays; i += packet_size)
        rays |= RaySet{lane_bits(load(fan.t_far + i) < splat(t))} << i;
    return ~rays;
}

// Calls `visit(link, rays)` for everything under `link` in the view's tree that is not a node.
template <bool any_hit, class Visit>
RAYPICK_INLINE void descend(Fan& fan, const FanView& view, Link link, RaySet rays,
                            const Visit& visit) {
    FanFrame stack[max_depth + 1];
    FanFrame* top = stack;
    while (true) {
        bool is_fresh = false;  // No ray has been shortened since the top frame was made.
        if (is_node(link)) {
            test_children<any_hit>(fan, view, node_at(view.tree, link), rays, top[1]);
            is_fresh = top[1].queue != 0;
            top += is_fresh ? 1 : 0;
        } else {
            visit(link, rays);
        }
        do {
            if (top == stack) return;
            FanFrame& frame = *top;
            const unsigned slot = next_slot(frame.queue);
            link = frame.links[slot];
            prefetch_link(view.tree, link);
            rays = fan.open & (frame.rays[0][slot] | RaySet{frame.rays[1][slot]} << 32);
            if (!any_hit && !is_fresh) rays &= rays_reaching(fan, frame.entries[slot]);
            frame.queue = without_next(frame.queue);
            prefetch_link(view.tree, frame.links[next_slot(frame.queue)]);
            top -= frame.queue == 0 ? 1 : 0;
        } while (rays == 0);
    }
}

template <bool any_hit>
RAYPICK_INLINE void visit_leaf(Fan& fan, const FanView& view, Link link, RaySet rays) {
    if constexpr (any_hit) {
        block_at_leaf(fan, view, link, rays);
    } else {
        list_leaf(fan, view, link, rays);
    }
}

template <bool any_hit>
RAYPICK_NOINLINE void visit_entry(Fan& fan, const Entry& entry, RaySet rays) {
    prefetch_link(entry.instance->tree, entry.link);
    ++fan.steps[Step::fan_object];
    fan.steps[Step::fan_ray_object] += count_of(rays);
    FanView view;
    view_object(view, fan, *entry.instance, rays);
    descend<any_hit>(fan, view, entry.link, rays,
                     [&](Link leaf, RaySet some)
                         RAYPICK_INLINE_LAMBDA { visit_leaf<any_hit>(fan, view, leaf, some); });
}

template <bool any_hit>
RAYPICK_INLINE void visit_object(Fan& fan, Link link, RaySet rays) {
    const Entry entry = entry_at(*fan.job, fan.branches, link, fan.some_have_left);
    if (entry.instance != nullptr) visit_entry<any_hit>(fan, entry, rays);
}

template <bool any_hit>
void visit_top_level(Fan& fan, const TopLevel& level) {
    fan.branches = level.branches;
    if (kind_of(level.root) == Kind::object)
        return visit_object<any_hit>(fan, level.root, fan.open);
    FanView view;
    view_top_level(view, fan, level);
    descend<any_hit>(fan, view, level.root, fan.open,
                     [&](Link link, RaySet rays) RAYPICK_INLINE_LAMBDA {
                         if (kind_of(link) == Kind::world_leaf)
                             return visit_leaf<any_hit>(fan, view, link, rays);
                         visit_object<any_hit>(fan, link, rays);
                     });
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
