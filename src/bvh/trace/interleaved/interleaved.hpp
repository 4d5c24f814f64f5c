// The interleaved kernel, for incoherent rays. Each ray traverses the BVH by itself, but many are
// in progress at once, in a `RayPool`.
#pragma once

#include <memory>

#include "bvh/rays/load.hpp"
#include "bvh/trace/interleaved/add_rays.hpp"
#include "bvh/trace/interleaved/rounds.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Sends a ray that has finished one top level into the next that it meets. Its `tag` has a bit for
// each of those.
RAYPICK_NOINLINE inline void send_to_next_level(const Job& job, RayPool& pool, std::size_t i,
                                                const TopLevel* levels) {
    RayState& state = pool.states[i];
    const TopLevel& level = levels[lowest(pool.tag[i])];
    pool.tag[i] &= pool.tag[i] - 1;
    enter_top_level(state, *job.world, level, *state.ray, widened_range(state));
    pool.active |= RaySet{1} << i;
    pool.clear_stack(i);
    send_to<true>(pool, i, level.root);
}

RAYPICK_INLINE void advance_and_answer(const Job& job, RayPool& pool, const TopLevel* levels) {
    for (RaySet finished = advance(job, pool); finished != 0;) {
        const std::size_t i = take_lowest(finished);
        const RayState& state = pool.states[i];
        if (pool.tag[i] != 0 && !(job.any_hit && state.best.object != no_id)) [[unlikely]] {
            send_to_next_level(job, pool, i, levels);
        } else {
            store_answer(job, state.row, state.best);
        }
    }
}

// Gives each lane a bit for each top level whose box its ray meets.
RAYPICK_NOINLINE inline u32x8 levels_met(const World& world, std::span<const TopLevel> levels,
                                         const Origins& origins, const Rays8& rays) {
    const Intervals range{slack_below(rays.t_min), slack_above(rays.t_max)};
    u32x8 met = splat(0U);
    for (unsigned i = 0; i < levels.size(); ++i) {
        SlabPacket slab;
        set_slab_packet(slab, world, levels[i], origins, rays.direction);
        met = met | (as_bits(is_open(slab_test(levels[i].box, slab, range))) & splat(1U << i));
    }
    return met;
}

inline Steps trace_interleaved(const Job& job, const Ray* rays, const Rows& rows) {
    const World& world = *job.world;
    const MergedLevels merged = merged_for(job);
    const std::span<const TopLevel> levels = merged.levels;
    // With one object, the rays go straight into it, eight at a time.
    const Instance* only = levels.size() == 1 && kind_of(levels[0].root) == Kind::object
                               ? &instance_at(world, levels[0].root)
                               : nullptr;
    const bool nothing = only != nullptr ? (only->mask & job.mask) == 0 : levels.empty();
    const auto pool = std::make_unique<RayPool>(job);
    pool->some_have_left = merged.some_have_left;
    for (unsigned from = 0; from < rows.count; from += packet_size) {
        while (!pool->has_room_for(packet_size)) advance_and_answer(job, *pool, levels.data());
        prefetch_lines<packet_size * sizeof(Ray) / cache_line>(
            rays, (from + 2 * packet_size) * sizeof(Ray));
        Origins origins;
        NewRays eight;
        const mask8 good = load_next_rays(job, rays, from, rows.count, origins, eight.rays);
        const u32x8 met =
            levels.size() > 1 ? levels_met(world, levels, origins, eight.rays) : splat(1U);
        unsigned lanes = nothing ? 0 : lane_bits(and_not(good, met == splat(0U)));
        for (unsigned bad = lanes_from(rows, from) & ~lanes; bad != 0; bad &= bad - 1)
            store_answer(job, rows[from + lowest(bad)], {});
        const u32x8 later = met & (met - splat(1U));
        const auto identify = [&](std::size_t entry, unsigned lane) RAYPICK_INLINE_LAMBDA {
            RayState& state = pool->states[entry];
            state.row = rows[from + lane];
            state.ray = &rays[from + lane];
            pool->tag[entry] = read_lane<std::uint32_t>(later, lane);
            if (job.hits != nullptr) prefetch_lines<1>(job.hits, state.row * sizeof(Hit));
        };
        if (only != nullptr) {
            add_rays<true>(world, *pool, {only->tree, root_for(job, *only), only},
                           moved_into(*only, origins, eight.rays), lanes, identify);
            continue;
        }
        while (lanes != 0) {
            const unsigned first_met = lowest(read_lane<std::uint32_t>(met, lowest(lanes)));
            const unsigned alike = lanes & lane_bits(met - later == splat(1U << first_met));
            const TopLevel& level = levels[first_met];
            eight.origin = relative_to(origins, level.centre);
            add_rays<false>(world, *pool, {level.tree, level.root, nullptr, level.branches}, eight,
                            alike, identify);
            lanes &= ~alike;
        }
    }
    while (pool->active != 0) advance_and_answer(job, *pool, levels.data());
    return pool->steps;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
