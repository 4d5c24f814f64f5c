// Tiles of rays that a sensor gives in its own frame: a camera with a lens, or a scanner. Their x
// and y are their slopes in that frame, so a packet's rectangle does not grow as the sensor turns.
#pragma once

#include <array>
#include <cmath>

#include "bvh/rays/sweep_rays.hpp"
#include "bvh/trace/single.hpp"
#include "bvh/trace/tile/scattered.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A ray that is farther to the side than this does not fit its tile.
inline constexpr float steepest_slope = 4;

// Gives the sum of those directions that are not NaN.
RAYPICK_INLINE Float3 sum_of(const Vec3x8* directions, unsigned count) {
    const Vec3x8 zero{splat(0.0f), splat(0.0f), splat(0.0f)};
    Vec3x8 sum = zero;
    for (unsigned p = 0; p < count; ++p)
        sum = sum + select(directions[p].x == directions[p].x, directions[p], zero);
    const Quads parts = transpose({sum.x, sum.y, sum.z, sum.z});
    const f32x8 halves = (parts.a + parts.b) + (parts.c + parts.d);
    float whole[4];
    store_low(whole, halves + swap_halves(halves));
    return {whole[0], whole[1], whole[2]};
}

// Traces a tile that has been begun. `rays_of(local, scale)` makes a packet's rays, whose
// directions are `scale` times what `columns` make of `local`. A direction whose x is NaN misses.
template <class RaysOf>
RAYPICK_INLINE void trace_sensor_tile(ScatteredTile& scattered, const Double3& origin,
                                      const std::array<Double3, 3>& columns, const Vec3x8* local,
                                      const RaysOf& rays_of) {
    Tile& tile = scattered.tile;
    const unsigned count = packets_for(tile.context.rows->count);
    const Float3 middle = sum_of(local, count);
    const AxisOrder axes = axes_along(middle);
    const float way = std::copysign(1.0f, middle[axes.z]);
    Beam& beam = tile.beam;
    beam.origin = origin;
    beam.right = columns[axes.x];
    beam.down = columns[axes.y];
    for (int axis = 0; axis < 3; ++axis) beam.forward[axis] = way * columns[axes.z][axis];
    // Beyond what `beam_error` counts, the slopes round once more, and so does each ray's scale.
    beam.slack = 2 * double{roundoff} *
                 (largest_of(beam.forward) +
                  steepest_slope * (largest_of(beam.right) + largest_of(beam.down)));

    const Vec3x8 stand_in{splat(1.0f), splat(1.0f), splat(1.0f)};
    unsigned misfits[tile_packets];
    for (unsigned p = 0; p < count; ++p) {
        const auto along = [&](int axis) RAYPICK_INLINE_LAMBDA {
            return load(reinterpret_cast<const float*>(&local[p]) +
                        std::ptrdiff_t{packet_size} * axis);
        };
        const f32x8 ahead = along(axes.z) * splat(way);
        const f32x8 x = along(axes.x) / ahead;
        const f32x8 y = along(axes.y) / ahead;
        f32x8 scale;
        Rays8 rays = rays_of(local[p], scale);
        scale = scale * ahead;
        const mask8 live = mask_of(scattered.lanes[p]) & (local[p].x == local[p].x);
        const mask8 wanted = live & is_moderate(scale) & is_moderate(largest_of(rays.direction)) &
                             (abs(x) < splat(steepest_slope)) & (abs(y) < splat(steepest_slope)) &
                             (rays.t_min >= splat(0.0f));
        misfits[p] = lane_bits(and_not(live, wanted));
        scattered.lanes[p] &= ~misfits[p];
        measure_packet(scattered, p, x, y, wanted);
        rays.direction = select(wanted, rays.direction, stand_in);
        tile.packets[p].scale = select(wanted, scale, splat(0x1p-40f));
        begin_tile_packet<Shared::origin>(tile, p, rays, wanted);
    }
    finish_scattered_tile<Shared::origin>(scattered);

    for (unsigned p = 0; p < count && !tile.is_over_budget; ++p) {
        if (misfits[p] == 0) continue;
        Origins origins;
        fill_origins(origins, origin);
        f32x8 scale;
        Ray rays[packet_size];
        store_rays(origins, rays_of(local[p], scale), 0, packet_size, rays);
        for (unsigned rest = misfits[p]; rest != 0; rest &= rest - 1) {
            ++tile.steps[Step::misfit];
            trace_single(*tile.context.job, rays[lowest(rest)], scattered.rows[p][lowest(rest)]);
        }
    }
}

// Traces a tile of pixels through a lens. Those that are NaN miss.
RAYPICK_NOINLINE inline void trace_lens_tile(ScatteredTile& scattered, const RayGrid& grid,
                                             const GridPoints* pixels) {
    Vec3x8 local[tile_packets];
    lens_directions(*grid.lens, pixels, packets_for(scattered.tile.context.rows->count), local);
    const auto& [forward, right, down] = grid.direction;
    trace_sensor_tile(scattered, grid.origin.at_centre,
                      {in_double(right), in_double(down), in_double(forward)}, local,
                      [&](const Vec3x8& d, f32x8& scale)
                          RAYPICK_INLINE_LAMBDA { return lens_rays(grid, d, scale); });
}

// Traces rows whose offsets are a part of the pattern's own order.
inline Progress trace_sweep_tiles(const Job& job, const Sweep& sweep, const Rows& all,
                                  const Budget& budget) {
    ScatteredTile scattered;
    scattered.tile.budget = budget;
    Progress progress;
    for (unsigned from = 0; from < all.count; from += tile_rays) {
        const Rows rows = all.part(from, tile_rays);
        begin_scattered_tile(scattered, job, rows);
        const auto& [x, y, z] = sweep.pattern.sorted;
        Vec3x8 local[tile_packets];
        for (unsigned p = 0; p < packets_for(rows.count); ++p) {
            const std::ptrdiff_t at =
                rows.offsets - sweep.pattern.order + std::ptrdiff_t{packet_size} * p;
            local[p] = {load(x + at), load(y + at), load(z + at)};
        }
        trace_sensor_tile(scattered, sweep.origin, sweep.columns, local,
                          [&](const Vec3x8& d, f32x8& scale) RAYPICK_INLINE_LAMBDA {
                              scale = splat(1.0f);
                              return sweep_rays(sweep, d);
                          });
        if (stops_after(scattered.tile, rows.count, all.count, progress)) break;
    }
    return progress;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
