// Tiles whose rays are scattered instead of lying on a grid. clicks.hpp, ray_arrays.hpp and
// sensor.hpp fill them.
#pragma once

#include <cstddef>

#include "bvh/trace/tile/setup.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// The rectangles of a scattered tile's packets have to be measured.
struct ScatteredTile {
    Tile tile;
    PacketBounds bounds;
    std::size_t rows[tile_packets][packet_size];
    unsigned lanes[tile_packets];  // The tile answers these lanes.

    // Sorted rows lie all over the caller's arrays. Their loads are started well ahead, and a few
    // at a time, so that the arithmetic goes on meanwhile.
    const Ray* rays = nullptr;
    Rows upcoming;
};

RAYPICK_INLINE void prefetch_upcoming(const ScatteredTile& scattered, unsigned from) {
    const Rows& rows = scattered.upcoming;
    if (from + packet_size > rows.count || rows.offsets == nullptr) return;
    for (unsigned i = from; i < from + packet_size; ++i)
        prefetch_record(scattered.rays, rows.first + rows.offsets[i]);
}

inline void begin_scattered_tile(ScatteredTile& scattered, const Job& job, const Rows& rows) {
    scattered.tile.context = hit_context(job, rows);
    scattered.tile.bounds = &scattered.bounds;
    for (unsigned p = 0; p < tile_packets; p += lane_count) {
        store(scattered.bounds.x_low + p, splat(infinity));
        store(scattered.bounds.y_low + p, splat(infinity));
        store(scattered.bounds.x_high + p, splat(-infinity));
        store(scattered.bounds.y_high + p, splat(-infinity));
    }
    for (unsigned from = 0; from < rows.count; from += packet_size) {
        rows_from(rows, from, scattered.rows[from / packet_size]);
        scattered.lanes[from / packet_size] = lanes_from(rows, from);
    }
}

RAYPICK_INLINE void measure_packet(ScatteredTile& scattered, unsigned p, f32x8 x, f32x8 y,
                                   mask8 wanted) {
    if (const Hit* hits = scattered.tile.context.job->hits) {
        for (const std::size_t row : scattered.rows[p]) prefetch_record(hits, row);
    }
    scattered.tile.packets[p].x = x;
    scattered.tile.packets[p].y = y;
    PacketBounds& bounds = scattered.bounds;
    const f32x8 far = splat(infinity);
    float least[4];
    store_low(least, min_of_each({select(wanted, x, far), select(wanted, y, far),
                                  select(wanted, -x, far), select(wanted, -y, far)}));
    bounds.x_low[p] = least[0];
    bounds.y_low[p] = least[1];
    bounds.x_high[p] = -least[2];
    bounds.y_high[p] = -least[3];
}

// Makes one coordinate's bounds relative to their middle, which it returns.
RAYPICK_INLINE float centre_bounds(float* low, float* high, float* middles, float* halves,
                                   float& half) {
    const f32x8 least = least_of_packets(low);
    const f32x8 most = greatest_of_packets(high);
    const f32x8 middle = (least + most) * splat(0.5f);
    half = first(max(most - middle, middle - least));
    for (unsigned p = 0; p < tile_packets; p += lane_count) {
        store(low + p, load(low + p) - middle);
        store(high + p, load(high + p) - middle);
        store(middles + p, (load(low + p) + load(high + p)) * splat(0.5f));
        store(halves + p, (load(high + p) - load(low + p)) * splat(0.5f));
    }
    return first(middle);
}

// Traces the packets and stores their answers, unless the tile goes over its budget.
template <Shared shared>
void finish_scattered_tile(ScatteredTile& scattered) {
    Tile& tile = scattered.tile;
    const Job& job = *tile.context.job;
    const unsigned count = packets_for(tile.context.rows->count);
    PacketBounds& bounds = scattered.bounds;
    const float x =
        centre_bounds(bounds.x_low, bounds.x_high, bounds.x, bounds.half_x, tile.beam.half_x);
    const float y =
        centre_bounds(bounds.y_low, bounds.y_high, bounds.y, bounds.half_y, tile.beam.half_y);

    if (tile.beam.half_x >= 0) {  // It is NaN if no ray is wanted.
        centre_beam<shared>(tile, x, y);
        for (unsigned p = 0; p < count; ++p) {
            tile.packets[p].x = tile.packets[p].x - splat(x);
            tile.packets[p].y = tile.packets[p].y - splat(y);
        }
        trace_tile<shared>(tile, count);
        if (tile.is_over_budget) return;
    }
    for (unsigned p = 0; p < count; ++p) {
        store_packet(job, tile.packets[p].packet, scattered.rows[p], scattered.lanes[p]);
        prefetch_upcoming(scattered, packet_size * p);
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
