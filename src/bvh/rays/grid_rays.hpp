// The rays of a camera's pixels.
#pragma once

#include "bvh/rays/lens_rays.hpp"
#include "bvh/rays/load.hpp"
#include "bvh/rays/ray_block.hpp"
#include "bvh/rays/ray_grid.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

RAYPICK_INLINE GridPoints from_middle(const RayGrid& grid, f32x8 x, f32x8 y) {
    return {x - splat(0.5f * static_cast<float>(grid.width - 1)),
            y - splat(0.5f * static_cast<float>(grid.height - 1))};
}

// Makes a camera's rays when they share their origin. Every kernel uses this formula. Each
// direction is `scale` times the grid's.
RAYPICK_INLINE Rays8 diverging_rays(const RayGrid& grid, const GridPoints& at, f32x8& scale) {
    const auto& [centre, per_x, per_y] = grid.direction;
    const Vec3x8 direction{value_at(centre[0], per_x[0], per_y[0], at),
                           value_at(centre[1], per_x[1], per_y[1], at),
                           value_at(centre[2], per_x[2], per_y[2], at)};
    const f32x8 length = sqrt(dot(direction, direction));
    const f32x8 zero = splat(0.0f);
    scale = splat(1.0f) / length;
    return uncut_rays(direction * scale, length / max(value_at(grid.near_clip, at), zero),
                      length / max(value_at(grid.far_clip, at), zero));
}

// Does the same from the directions that a lens gives. A pixel that it cannot reach gets NaN.
RAYPICK_INLINE Rays8 lens_rays(const RayGrid& grid, const Vec3x8& local, f32x8& scale) {
    const auto& [forward, right, down] = grid.direction;
    const Vec3x8 direction =
        fma(splat3(right.data()), local.x,
            fma(splat3(down.data()), local.y, splat3(forward.data()) * local.z));
    const f32x8 length = sqrt(dot(direction, direction));
    const f32x8 reach = grid.lens->mapping == Mapping::perspective ? length : splat(1.0f);
    scale = splat(1.0f) / length;
    return uncut_rays(direction * scale, reach * splat(1 / grid.near_clip.at_centre),
                      reach * splat(1 / grid.far_clip.at_centre));
}

// Makes a camera's rays when they are parallel.
RAYPICK_INLINE Rays8 parallel_rays(const RayGrid& grid, const GridPoints& at, Origins& origins) {
    float x[packet_size], y[packet_size];
    store(x, at.x);
    store(y, at.y);
    const auto& [centre, per_x, per_y] = grid.origin;
    for (int axis = 0; axis < 3; ++axis) {
        for (int from = 0; from < packet_size; from += 4) {
            store(origins.axes[axis] + from,
                  fma(load_widened(x + from), splat(per_x[axis]),
                      fma(load_widened(y + from), splat(per_y[axis]), splat(centre[axis]))));
        }
    }
    return uncut_rays(splat3(grid.direction.at_centre.data()),
                      max(value_at(grid.near_clip, at), splat(0.0f)), value_at(grid.far_clip, at));
}

RAYPICK_INLINE mask8 in_viewport(const RayGrid& grid, f32x8 x, f32x8 y) {
    return (x >= splat(-0.5f)) & (x < splat(static_cast<float>(grid.width) - 0.5f)) &
           (y >= splat(-0.5f)) & (y < splat(static_cast<float>(grid.height) - 0.5f));
}

RAYPICK_INLINE void load_pixels(const Pixel* pixels, const std::size_t (&row)[packet_size],
                                f32x8& x, f32x8& y) {
    const Pixel* p = pixels;
    x = lanes_of(p[row[0]].x, p[row[1]].x, p[row[2]].x, p[row[3]].x, p[row[4]].x, p[row[5]].x,
                 p[row[6]].x, p[row[7]].x);
    y = lanes_of(p[row[0]].y, p[row[1]].y, p[row[2]].y, p[row[3]].y, p[row[4]].y, p[row[5]].y,
                 p[row[6]].y, p[row[7]].y);
}

// Loads a packet from `pixels[from]` on, of `count` in all. Past the end, the last is repeated.
RAYPICK_INLINE void load_next_pixels(const Pixel* pixels, unsigned from, unsigned count, f32x8& x,
                                     f32x8& y) {
    if (from + packet_size > count) [[unlikely]] {
        std::size_t row[packet_size];
        rows_from({0, nullptr, count}, from, row);
        return load_pixels(pixels, row, x, y);
    }
    const f32x8 even = load_halves(&pixels[from].x, &pixels[from + 4].x);
    const f32x8 odd = load_halves(&pixels[from + 2].x, &pixels[from + 6].x);
    x = zip_low(zip_low(even, odd), zip_high(even, odd));
    y = zip_high(zip_low(even, odd), zip_high(even, odd));
}

// The lanes past the last of `count` rays repeat it, and are written over it.
RAYPICK_INLINE void store_rays(const Origins& origins, const Rays8& made, unsigned from,
                               unsigned count, Ray* rays) {
    const auto store_at = [&](const auto& place_of) RAYPICK_INLINE_LAMBDA {
        float* directions[packet_size];
        for (std::size_t i = 0; i < packet_size; ++i) {
            Ray& ray = (rays + from)[place_of(i)];
            ray.origin = in_lane(origins, i);
            ray.t_max = read_lane<float>(made.t_max, i);
            directions[i] = ray.direction.data();
        }
        scatter_quads(directions,
                      {made.direction.x, made.direction.y, made.direction.z, made.t_min});
    };
    if (from + packet_size <= count) return store_at([](std::size_t i) { return i; });
    store_at([&](std::size_t i) { return std::min<std::size_t>(i, count - from - 1); });
}

// NaN has a sign and a payload, which differ among CPUs.
RAYPICK_INLINE Rays8 with_plain_nan(const Rays8& rays) {
    const f32x8 nan = splat(not_a_number);
    const mask8 reached = rays.direction.x == rays.direction.x;
    return uncut_rays(select(reached, rays.direction, {nan, nan, nan}),
                      select(reached, rays.t_min, splat(0.0f)),
                      select(reached, rays.t_max, splat(infinity)));
}

// Gives a packet of pixels from row `first` of an image on. Lanes past `count` repeat the last.
RAYPICK_INLINE void image_row_pixels(const RayGrid& grid, std::uint32_t first, unsigned count,
                                     f32x8& x, f32x8& y) {
    const auto width = static_cast<std::uint32_t>(grid.width);
    x = splat(static_cast<float>(first % width)) +
        min(lanes_of(0.f, 1.f, 2.f, 3.f, 4.f, 5.f, 6.f, 7.f), splat(static_cast<float>(count - 1)));
    y = splat(static_cast<float>(first / width));  // NOLINT(bugprone-integer-division): a line
    const f32x8 line = splat(static_cast<float>(width));
    for (mask8 past = x >= line; lane_bits(past) != 0; past = x >= line) {
        x = select(past, x - line, x);
        y = select(past, y + splat(1.0f), y);
    }
}

// Calls `take(from, origins, rays, in_viewport)` for each packet of the pixels `pixels[rows[i]]`.
// With no pixels, the rows are a run of the image's own.
template <class Take>
RAYPICK_INLINE void for_each_packet(const RayGrid& grid, const Pixel* pixels, const Rows& rows,
                                    const Take& take) {
    Origins origins;
    fill_origins(origins, grid.origin.at_centre);
    const auto load_packet = [&](unsigned from, mask8& inside) RAYPICK_INLINE_LAMBDA {
        f32x8 x, y;
        if (pixels == nullptr) {
            image_row_pixels(grid, static_cast<std::uint32_t>(rows.first + from), rows.count - from,
                             x, y);
        } else if (rows.offsets == nullptr) {
            load_next_pixels(pixels + rows.first, from, rows.count, x, y);
        } else {
            std::size_t row[packet_size];
            rows_from(rows, from, row);
            load_pixels(pixels, row, x, y);
        }
        inside = in_viewport(grid, x, y);
        return from_middle(grid, x, y);
    };
    f32x8 scale;
    if (grid.lens == nullptr) {
        for (unsigned from = 0; from < rows.count; from += packet_size) {
            mask8 inside;
            const GridPoints at = load_packet(from, inside);
            const Rays8 made =
                grid.parallel ? parallel_rays(grid, at, origins) : diverging_rays(grid, at, scale);
            take(from, origins, made, inside);
        }
        return;
    }
    for (unsigned from = 0; from < rows.count; from += tile_rays) {
        const unsigned count = packets_for(rows.part(from, tile_rays).count);
        GridPoints at[lens_packets];
        mask8 inside[lens_packets];
        Vec3x8 local[lens_packets];
        for (unsigned p = 0; p < count; ++p) at[p] = load_packet(from + packet_size * p, inside[p]);
        lens_directions(*grid.lens, at, count, local);
        for (unsigned p = 0; p < count; ++p) {
            take(from + packet_size * p, origins, with_plain_nan(lens_rays(grid, local[p], scale)),
                 inside[p]);
        }
    }
}

// Writes the rays of `pixels[rows[i]]` to `rays[i]`. With `clip`, those outside the viewport hit
// nothing.
inline void make_rays(const RayGrid& grid, const Pixel* pixels, const Rows& rows, bool clip,
                      Ray* rays) {
    for_each_packet(grid, pixels, rows,
                    [&](unsigned from, const Origins& origins, Rays8 made, mask8 inside)
                        RAYPICK_INLINE_LAMBDA {
                            if (clip) made.t_max = select(inside, made.t_max, splat(closed));
                            store_rays(origins, made, from, rows.count, rays);
                        });
}

// Fills a block with the rays of `count` pixels, from row `first` on.
inline void make_ray_block(const RayGrid& grid, const Pixel* pixels, std::size_t first,
                           unsigned count, RayBlock& block) {
    block.shares_origin = !grid.parallel;
    for_each_packet(grid, pixels, {first, nullptr, count},
                    [&](unsigned from, const Origins& origins, const Rays8& made, mask8 /*inside*/)
                        RAYPICK_INLINE_LAMBDA {
                            store3(block.directions[from / packet_size], made.direction);
                            if (from == 0 || grid.parallel)
                                std::memcpy(block.origins[from / packet_size], origins.axes,
                                            sizeof origins.axes);
                        });
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
