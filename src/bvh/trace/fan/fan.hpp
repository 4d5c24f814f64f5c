// The fan kernel, for rays that leave one point too far apart for tiles, as sky rays and a few
// hundred clicks do. Up to 64 go down the tree together. They share the stack, and all that depends
// on the origin alone.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "bvh/rays/load.hpp"
#include "bvh/trace/fan/fan_descent.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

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

// These two answer the first `count` of a loaded fan's rays, unless it stops.
inline void find_blocked(Fan& fan, const MergedLevels& merged, unsigned count) {
    const RaySet started = fan.open;
    for (const TopLevel& level : merged.levels) {
        if (fan.open != 0) visit_top_level<true>(fan, level);
    }
    if (fan.has_stopped) return;
    const RaySet blocked = started & ~fan.open;
    const Rows rows = fan.rows;
    std::uint8_t* const answers = fan.job->blocked;
    for (unsigned i = 0; i < count; ++i) answers[rows[i]] = blocked >> i & 1;
}

inline void find_nearest(Fan& fan, const MergedLevels& merged, unsigned count) {
    start_shortlist(fan, count);
    for (const TopLevel& level : merged.levels) {
        if (fan.open != 0) visit_top_level<false>(fan, level);
    }
    if (fan.has_stopped) return;
    test_shortlist(fan);
    for (const RayState& state : std::span(fan.shortlist->states, count))
        store_answer(*fan.job, state.row, state.best);
}

// Any rays and any job are safe: what does not fit a fan goes to the single kernel. With
// `may_stop`, it stops as it would at a `Budget` once the rays share too little.
inline Progress trace_fans(const Job& job, const Ray* rays, const Rows& rows, bool may_stop) {
    const MergedLevels merged = merged_for(job);
    // `make_unique` would fill it with zeros.
    const std::unique_ptr<Shortlist> list(!job.any_hit && every_hit_counts(job) ? new Shortlist
                                                                                : nullptr);
    Fan fan;
    fan.job = &job;
    fan.shortlist = list.get();
    fan.may_stop = may_stop;
    fan.some_have_left = merged.some_have_left;
    for (unsigned from = 0, count = 0; from < rows.count; from += count) {
        fan.rays = rays + from;
        fan.rows = rows.part(from, fan_rays);
        RaySet others = 0;
        count = load_fan(fan, others);
        fan.steps[Step::fan_ray] += count;
        if (job.blocked != nullptr) {
            find_blocked(fan, merged, count);
        } else if (list != nullptr) {
            find_nearest(fan, merged, count);
        } else {
            others = ~RaySet{0} >> (fan_rays - count);
        }
        if (fan.has_stopped) return {fan.steps, from};
        fan.steps[Step::misfit] += count_of(others);
        while (others != 0) {
            const auto i = static_cast<unsigned>(take_lowest(others));
            trace_single(job, fan.rays[i], fan.rows[i]);
        }
    }
    return {fan.steps, rows.count};
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
