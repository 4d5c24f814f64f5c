// Tiles of the caller's own rays, which share an origin or a direction.
#pragma once

#include <algorithm>
#include <cmath>

#include "bvh/rays/bin_keys.hpp"
#include "bvh/trace/single.hpp"
#include "bvh/trace/tile/scattered.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline void begin_beam(Beam& beam, const Ray& leader, const AxisOrder& axes) {
    beam = {};
    beam.origin = leader.origin;
    beam.right[axes.x] = beam.down[axes.y] = 1;
}

// Loads the rays that share the leader's origin and go roughly its way. Their x and y are their
// slopes.
inline void load_diverging(ScatteredTile& scattered, const Ray* rays, const Ray& leader,
                           unsigned count) {
    const AxisOrder axes = axes_along(leader.direction);
    Tile& tile = scattered.tile;
    begin_beam(tile.beam, leader, axes);
    const float way = leader.direction[axes.z];
    tile.beam.forward[axes.z] = std::copysign(1.0, way);
    for (unsigned p = 0; p < count; ++p) {
        const Rays8 eight = load_rays(rays, scattered.rows[p]);
        Origins origins;
        load_origins(rays, scattered.rows[p], origins);
        const unsigned same = lanes_at(origins, leader.origin);
        float d[3][packet_size];
        store3(d, eight.direction);
        const f32x8 scale = flip_sign(load(d[axes.z]), splat(way));
        const f32x8 x = load(d[axes.x]) / scale;
        const f32x8 y = load(d[axes.y]) / scale;
        scattered.lanes[p] &=
            same & lane_bits(is_moderate(scale) & (abs(x) < splat(4.0f)) & (abs(y) < splat(4.0f)) &
                             (eight.t_min >= splat(0.0f)));
        const mask8 wanted = mask_of(scattered.lanes[p]);
        measure_packet(scattered, p, x, y, wanted);
        // The other lanes get a copy of the leader, which is cheap to test and hits nothing.
        const Vec3x8 copy = splat3(leader.direction.data());
        const Vec3x8 direction{select(wanted, eight.direction.x, copy.x),
                               select(wanted, eight.direction.y, copy.y),
                               select(wanted, eight.direction.z, copy.z)};
        tile.packets[p].scale = select(wanted, scale, splat(std::fabs(way)));
        begin_tile_packet<Shared::origin>(tile, p, uncut_rays(direction, eight.t_min, eight.t_max),
                                          wanted);
    }
}

// Loads the rays that share the leader's direction. Their x and y are where they cross a plane
// behind them all.
inline void load_parallel(ScatteredTile& scattered, const Ray* rays, const Ray& leader,
                          unsigned count) {
    const AxisOrder axes = axes_along(leader.direction);
    Tile& tile = scattered.tile;
    Beam& beam = tile.beam;
    begin_beam(beam, leader, axes);
    beam.forward = in_double(leader.direction);
    const Vec3x8 d = splat3(leader.direction.data());
    f32x8 least_start = splat(0.0f);
    f32x8 most_start = splat(0.0f);
    for (unsigned p = 0; p < count; ++p) {
        const Rays8 eight = load_rays(rays, scattered.rows[p]);
        load_origins(rays, scattered.rows[p], tile.origins[p]);
        const auto [x, y, start] = parallel_coordinates(tile.origins[p], leader, axes);
        scattered.lanes[p] &= lane_bits(
            (eight.direction.x == d.x) & (eight.direction.y == d.y) & (eight.direction.z == d.z) &
            (abs(x) + abs(y) + abs(start * splat(leader.direction[axes.z])) < splat(0x1p60f)) &
            (eight.t_min >= splat(0.0f)));
        const mask8 wanted = mask_of(scattered.lanes[p]);
        measure_packet(scattered, p, x, y, wanted);
        tile.packets[p].scale = select(wanted, start, splat(0.0f));
        least_start = min(tile.packets[p].scale, least_start);
        most_start = max(tile.packets[p].scale, most_start);
        begin_tile_packet<Shared::direction>(tile, p, eight, wanted);
    }
    least_start = min_of_lanes(least_start);
    for (unsigned p = 0; p < count; ++p)
        tile.packets[p].scale = tile.packets[p].scale - least_start;
    for (int axis = 0; axis < 3; ++axis)
        beam.origin[axis] += first(least_start) * beam.forward[axis];
    beam.slack =
        beam_error * first(max_of_lanes(most_start) - least_start) * largest_of(beam.forward) +
        t_floor;
}

// The middle ray is the leader. The rays that are like it form the tile, and the rest go to the
// single kernel, so any rays are safe.
inline void trace_ray_tile(ScatteredTile& scattered, const Job& job, Shared shared, const Ray* rays,
                           const Rows& rows) {
    begin_scattered_tile(scattered, job, rows);
    const unsigned count = packets_for(rows.count);
    const Ray& leader = rays[rows[rows.count / 2]];
    const Ray open_leader{leader.origin, leader.direction, 0, 0};
    if (!is_good(open_leader) ||
        lane_bits(is_moderate(largest_of(splat3(leader.direction.data())))) == 0) {
        std::fill_n(scattered.lanes, count, 0);
    } else if (shared == Shared::origin) {
        load_diverging(scattered, rays, leader, count);
        finish_scattered_tile<Shared::origin>(scattered);
    } else {
        load_parallel(scattered, rays, leader, count);
        finish_scattered_tile<Shared::direction>(scattered);
    }
    for (unsigned p = 0; p < count && !scattered.tile.is_over_budget; ++p) {
        for (unsigned rest = lanes_from(rows, packet_size * p) & ~scattered.lanes[p]; rest != 0;
             rest &= rest - 1) {
            const std::size_t row = scattered.rows[p][lowest(rest)];
            ++scattered.tile.steps[Step::misfit];
            trace_single(job, rays[row], row);
        }
    }
}

inline Progress trace_ray_tiles(const Job& job, Shared shared, const Ray* rays, const Rows& all,
                                const Budget& budget) {
    ScatteredTile scattered;
    scattered.tile.budget = budget;
    scattered.rays = rays;
    Progress progress;
    for (unsigned from = 0; from < all.count; from += tile_rays) {
        scattered.upcoming = all.after(from + tile_rays);
        const Rows rows = all.part(from, tile_rays);
        trace_ray_tile(scattered, job, shared, rays, rows);
        if (stops_after(scattered.tile, rows.count, all.count, progress)) break;
    }
    return progress;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
