// Tiles of a whole image.
#pragma once

#include "bvh/trace/tile/sensor.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// In an image, a packet is 4 x 2 pixels, and a tile 4 x 8 packets.
constexpr int image_x(unsigned ray) {
    return static_cast<int>(ray / packet_size % 4 * 4 + ray % 4);
}
constexpr int image_y(unsigned ray) { return static_cast<int>(ray / 32 * 2 + ray / 4 % 2); }
inline constexpr float image_half = (tile_side - 1) / 2.0f;

constexpr PacketBounds make_image_bounds() {
    PacketBounds bounds{};
    for (unsigned p = 0; p < tile_packets; ++p) {
        bounds.x_low[p] = static_cast<float>(image_x(packet_size * p)) - image_half;
        bounds.x_high[p] = static_cast<float>(image_x(packet_size * (p + 1) - 1)) - image_half;
        bounds.y_low[p] = static_cast<float>(image_y(packet_size * p)) - image_half;
        bounds.y_high[p] = static_cast<float>(image_y(packet_size * (p + 1) - 1)) - image_half;
        bounds.half_x[p] = 1.5f;
        bounds.half_y[p] = 0.5f;
        bounds.x[p] = bounds.x_low[p] + bounds.half_x[p];
        bounds.y[p] = bounds.y_low[p] + bounds.half_y[p];
    }
    bounds.are_of_one_size = true;
    return bounds;
}
inline constexpr PacketBounds image_bounds = make_image_bounds();

// Gives the row of each of a tile's rays, counted from its first.
RAYPICK_INLINE void fill_image_offsets(std::uint32_t (&offsets)[tile_rays], std::uint32_t pitch) {
    const u32x8 in_packet = lanes_of(0U, 1U, 2U, 3U, pitch, pitch + 1, pitch + 2, pitch + 3);
    for (unsigned i = 0; i < tile_rays; i += packet_size)
        store(offsets + i, in_packet + splat(image_y(i) * pitch + image_x(i)));
}

// Gives the pixels of a packet of the tile that has this corner.
RAYPICK_INLINE GridPoints image_pixels(std::size_t left, std::size_t top, unsigned p) {
    return {splat(static_cast<float>(left)) + lanes_of(0.f, 1.f, 2.f, 3.f, 0.f, 1.f, 2.f, 3.f) +
                splat(image_bounds.x_low[p] + image_half),
            splat(static_cast<float>(top)) + lanes_of(0.f, 0.f, 0.f, 0.f, 1.f, 1.f, 1.f, 1.f) +
                splat(image_bounds.y_low[p] + image_half)};
}

// Starts the packets of the tile that has this corner, and sets the `lanes` within the image. The
// packets' x and y are set already.
template <Shared shared>
RAYPICK_INLINE void begin_image_tile(Tile& tile, const RayGrid& image, std::size_t left,
                                     std::size_t top, unsigned (&lanes)[tile_packets]) {
    const RayGrid grid = image;  // No store can change a copy, so it is read only once.
    const Job& job = *tile.context.job;
    const f32x8 x = splat(static_cast<float>(left) + image_half);
    const f32x8 y = splat(static_cast<float>(top) + image_half);
    const GridPoints middle = from_middle(grid, x, y);
    begin_beam<shared>(tile.beam, grid);
    tile.beam.half_x = tile.beam.half_y = image_half;
    centre_beam<shared>(tile, first(middle.x), first(middle.y));

    const auto width = static_cast<std::size_t>(grid.width);
    const void* answers = address_at(job.hits, sizeof(Hit) * tile.context.rows->first);
    const auto begin_each = [&](const auto& begin) RAYPICK_INLINE_LAMBDA {
        for (unsigned p = 0; p < tile_packets; ++p) {
            TilePacket& packet = tile.packets[p];
            lanes[p] = begin(p, packet, GridPoints{middle.x + packet.x, middle.y + packet.y});
            // A row of the tile's answers is five or six cache lines, and there are two packets for
            // each.
            prefetch_lines<3>(answers, p / 2 * width * sizeof(Hit) + p % 2 * 3 * cache_line);
        }
    };
    const bool is_whole =
        left + tile_side <= width && top + tile_side <= static_cast<std::size_t>(grid.height);
    if (shared == Shared::origin && is_whole && job.plane_count == 0 && !has_clip_planes(grid)) {
        fill_origins(tile.origins[0], tile.beam.origin);
        return begin_each(
            [&](unsigned /*p*/, TilePacket& packet, const GridPoints& at) RAYPICK_INLINE_LAMBDA {
                begin_whole_packet(packet.packet, diverging_rays(grid, at, packet.scale).direction);
                return all_lanes;
            });
    }
    begin_each([&](unsigned p, TilePacket& packet, const GridPoints& at) RAYPICK_INLINE_LAMBDA {
        const mask8 inside = in_viewport(grid, x + packet.x, y + packet.y);
        begin_camera_packet<shared>(tile, p, grid, at, inside);
        return lane_bits(inside);
    });
}

template <Shared shared>
Progress trace_image_tiles(const Job& job, const RayGrid& grid, std::size_t begin, std::size_t end,
                           const Budget& budget) {
    // Only a job's conditions read the rows of single pixels.
    std::uint32_t offsets[tile_rays];
    const auto pitch = static_cast<std::uint32_t>(grid.width);
    fill_image_offsets(offsets, pitch);
    Rows rows{0, offsets, tile_rays};
    Tile tile;
    tile.context = hit_context(job, rows);
    tile.bounds = &image_bounds;
    tile.budget = budget;
    for (unsigned p = 0; p < tile_packets; ++p) {
        const auto [x, y] = image_pixels(0, 0, p);
        tile.packets[p].x = x - splat(image_half);
        tile.packets[p].y = y - splat(image_half);
    }
    Progress progress;
    const std::size_t columns = (grid.width + tile_side - 1) / tile_side;
    for (std::size_t index = begin; index < end; ++index) {
        const std::size_t left = index % columns * tile_side;
        const std::size_t top = index / columns * tile_side;
        const std::size_t first_row = rows.first = top * grid.width + left;
        unsigned lanes[tile_packets];
        begin_image_tile<shared>(tile, grid, left, top, lanes);
        trace_tile<shared>(tile, tile_packets);
        for (unsigned p = 0; p < tile_packets && !tile.is_over_budget; ++p) {
            const std::size_t upper = first_row + offsets[packet_size * p];
            const std::size_t lower = upper + pitch;
            const std::size_t row[packet_size] = {upper, upper + 1, upper + 2, upper + 3,
                                                  lower, lower + 1, lower + 2, lower + 3};
            store_packet(job, tile.packets[p].packet, row, lanes[p]);
        }
        if (stops_after(tile, 1, end - begin, progress)) break;
    }
    return progress;
}

// A lens moves the pixels off their grid, so its tiles are scattered ones.
inline Progress trace_lens_image(const Job& job, const RayGrid& grid, std::size_t begin,
                                 std::size_t end, const Budget& budget) {
    std::uint32_t offsets[tile_rays];
    fill_image_offsets(offsets, static_cast<std::uint32_t>(grid.width));
    ScatteredTile scattered;
    scattered.tile.budget = budget;
    Progress progress;
    const std::size_t columns = (grid.width + tile_side - 1) / tile_side;
    for (std::size_t index = begin; index < end; ++index) {
        const std::size_t left = index % columns * tile_side;
        const std::size_t top = index / columns * tile_side;
        const Rows rows{top * grid.width + left, offsets, tile_rays};
        begin_scattered_tile(scattered, job, rows);
        GridPoints at[tile_packets];
        for (unsigned p = 0; p < tile_packets; ++p) {
            const auto [x, y] = image_pixels(left, top, p);
            scattered.lanes[p] = lane_bits(in_viewport(grid, x, y));
            at[p] = from_middle(grid, x, y);
        }
        trace_lens_tile(scattered, grid, at);
        if (stops_after(scattered.tile, 1, end - begin, progress)) break;
    }
    return progress;
}

// Traces the tiles from `begin` to `end` of an image, which are counted along its rows.
inline Progress trace_image(const Job& job, const RayGrid& grid, std::size_t begin, std::size_t end,
                            const Budget& budget) {
    if (grid.lens != nullptr) return trace_lens_image(job, grid, begin, end, budget);
    if (grid.parallel) return trace_image_tiles<Shared::direction>(job, grid, begin, end, budget);
    return trace_image_tiles<Shared::origin>(job, grid, begin, end, budget);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
