// Tiles of a camera's pixels, given one by one.
#pragma once

#include "bvh/trace/tile/sensor.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

template <Shared shared>
void trace_clicks(ScatteredTile& scattered, const Job& job, const RayGrid& grid,
                  const Pixel* pixels, const Rows& rows) {
    begin_scattered_tile(scattered, job, rows);
    begin_beam<shared>(scattered.tile.beam, grid);
    for (unsigned p = 0; packet_size * p < rows.count; ++p) {
        f32x8 x, y;
        load_next_pixels(pixels, packet_size * p, rows.count, x, y);
        const mask8 inside = in_viewport(grid, x, y) & mask_of(scattered.lanes[p]);
        const GridPoints at =
            from_middle(grid, select(inside, x, splat(0.0f)), select(inside, y, splat(0.0f)));
        measure_packet(scattered, p, at.x, at.y, inside);
        begin_camera_packet<shared>(scattered.tile, p, grid, at, inside);
    }
    finish_scattered_tile<shared>(scattered);
}

inline void trace_lens_clicks(ScatteredTile& scattered, const Job& job, const RayGrid& grid,
                              const Pixel* pixels, const Rows& rows) {
    begin_scattered_tile(scattered, job, rows);
    GridPoints at[tile_packets];
    for (unsigned p = 0; p < packets_for(rows.count); ++p) {
        f32x8 x, y;
        load_next_pixels(pixels, packet_size * p, rows.count, x, y);
        at[p] = from_middle(grid, select(in_viewport(grid, x, y), x, splat(not_a_number)), y);
    }
    trace_lens_tile(scattered, grid, at);
}

// Traces clicks, which should be in an order that keeps neighbours together. `pixels[i]` is
// that of `all[i]`.
inline Progress trace_pixel_tiles(const Job& job, const RayGrid& grid, const Pixel* pixels,
                                  const Rows& all, const Budget& budget) {
    ScatteredTile scattered;
    scattered.tile.budget = budget;
    Progress progress;
    for (unsigned from = 0; from < all.count; from += tile_rays) {
        const Rows rows = all.part(from, tile_rays);
        if (grid.lens != nullptr) {
            trace_lens_clicks(scattered, job, grid, pixels + from, rows);
        } else if (grid.parallel) {
            trace_clicks<Shared::direction>(scattered, job, grid, pixels + from, rows);
        } else {
            trace_clicks<Shared::origin>(scattered, job, grid, pixels + from, rows);
        }
        if (stops_after(scattered.tile, rows.count, all.count, progress)) break;
    }
    return progress;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
