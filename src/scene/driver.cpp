#include "scene/driver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "bvh/parallel.hpp"
#include "scene/binning.hpp"
#include "scene/likeness.hpp"

namespace raypick::detail {
namespace {

// Fewer rays than this do not repay setting up the interleaved kernel, or a tile.
constexpr std::size_t least_interleaved = 8;
constexpr std::size_t least_tile = 16;

// A task's share of rays that are not sorted together. Smaller batches stay on the caller's thread.
constexpr std::size_t rays_per_task = 2048;
constexpr std::size_t tiles_per_task = 16;

// A batch this large can afford to try tiles and see. Smaller ones go by an estimate: tiles win if
// neighbouring rays are at most `widest_spacing` leaves apart where they meet the scene.
constexpr std::size_t least_trial = 4096;
constexpr float widest_spacing = 1.0f;

// Beyond this many steps for each ray, a tile loses to interleaving.
constexpr float most_steps_per_ray = 1.0f;

bvh::Rows part_of(const bvh::Rows& rows, unsigned from, unsigned most) {
    const unsigned count = std::min(most, rows.count - from);
    return rows.offsets != nullptr ? bvh::Rows{rows.first, rows.offsets + from, count}
                                   : bvh::Rows{rows.first + from, nullptr, count};
}

bvh::Rows rows_between(std::size_t begin, std::size_t end) {
    return {begin, nullptr, static_cast<unsigned>(end - begin)};
}

// Traces rays without tiles. `rays[i]` is the ray of `rows[i]`.
void trace_untiled(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows) {
    const bvh::Kernels& kernels = *call.route.kernels;
    const bvh::Job& job = call.job;
    if (call.query.bounds_only) {
        for (unsigned i = 0; i < rows.count; ++i)
            store_answer(job, rows[i], nearest_box(call, rays[i], rows[i]));
        return;
    }
    Kernel kernel = call.route.kernel;
    if (kernel == Kernel::automatic) {
        kernel = rows.count < least_interleaved                     ? Kernel::single
                 : make_tight_packets(*job.world, rays, rows.count) ? Kernel::packets
                                                                    : Kernel::interleaved;
    }
    if (kernel == Kernel::single) return kernels.trace_each(job, rays, rows);
    if (kernel == Kernel::packets) return kernels.trace_packets(job, rays, rows);
    kernels.trace_interleaved(job, rays, rows);
}

// The two kinds of batch that can be tiled: a camera's clicks, and rays with something in common.
struct Clicks {
    const Call& call;
    const bvh::RayGrid& grid;
    const bvh::Pixel* pixels;

    void operator()(std::size_t first, std::size_t step, std::size_t count, Spot* spots) const {
        const auto right = static_cast<float>(grid.width);
        const auto bottom = static_cast<float>(grid.height);
        for (std::size_t i = 0; i < count; ++i) {
            const bvh::Pixel& pixel = pixels[first + i * step];
            spots[i] = {std::min(std::max(pixel.x, -1.0f), right),
                        std::min(std::max(pixel.y, -1.0f), bottom), 0};
        }
    }
    [[nodiscard]] float width_of_unit() const { return pixel_width(*call.job.world, grid); }
    [[nodiscard]] unsigned trace_tile(const bvh::Rows& rows) const {
        return call.route.kernels->trace_pixel_tile(call.job, grid, pixels, rows);
    }
    void fetch(const bvh::Rows& rows, bvh::Ray* rays) const {
        call.route.kernels->make_rays(grid, pixels, rows, true, rays);
    }
};

struct AlikeRays {
    const Call& call;
    const bvh::Ray* rays;
    const bvh::Ray& model;
    bvh::Shared shared;

    void operator()(std::size_t first, std::size_t step, std::size_t count, Spot* spots) const {
        find_spots(model, shared, rays + first, step, count, spots);
    }
    [[nodiscard]] float width_of_unit() const {
        return shared == bvh::Shared::origin ? viewing_distance(*call.job.world, model.origin) : 1;
    }
    [[nodiscard]] unsigned trace_tile(const bvh::Rows& rows) const {
        return call.route.kernels->trace_ray_tile(call.job, shared, rays, rows);
    }
    void fetch(const bvh::Rows& rows, bvh::Ray* copies) const {
        for (unsigned i = 0; i < rows.count; ++i) copies[i] = rays[rows[i]];
    }
};

template <class Batch>
void trace_fetched(const Batch& batch, const bvh::Rows& rows) {
    std::array<bvh::Ray, bvh::tile_rays> rays;
    for (unsigned from = 0; from < rows.count; from += bvh::tile_rays) {
        const bvh::Rows some = part_of(rows, from, bvh::tile_rays);
        batch.fetch(some, rays.data());
        trace_untiled(batch.call, rays.data(), some);
    }
}

// Traces rows that lie in a good order. After a tile that was wide for what it met, the next few
// are interleaved instead, and twice as many each time that happens again.
template <class Batch>
void trace_in_tiles(const Batch& batch, const bvh::Rows& rows) {
    const bool may_switch = batch.call.route.kernel == Kernel::automatic;
    unsigned pause = 4 * bvh::tile_rays;
    for (unsigned from = 0; from < rows.count;) {
        const bvh::Rows tile = part_of(rows, from, bvh::tile_rays);
        const auto steps = static_cast<float>(batch.trace_tile(tile));
        from += tile.count;
        if (!may_switch || steps <= most_steps_per_ray * static_cast<float>(tile.count) ||
            from == rows.count)
            continue;
        const bvh::Rows rest = part_of(rows, from, pause);
        trace_fetched(batch, rest);
        from += rest.count;
        pause *= 2;
    }
}

template <class Batch>
bool is_worth_tiling(const Batch& batch, std::size_t first, std::size_t count) {
    const Call& call = batch.call;
    if (call.query.bounds_only) return false;
    if (call.route.kernel != Kernel::automatic) return call.route.kernel == Kernel::tiles;
    if (count < least_tile) return false;
    return count >= least_trial || typical_spacing(first, count, batch) * batch.width_of_unit() <=
                                       widest_spacing * call.job.world->leaf_size;
}

template <class Batch>
void trace_tiled(const Batch& batch, std::size_t first, std::size_t count, unsigned threads) {
    if (count <= bvh::tile_rays) return trace_in_tiles(batch, rows_between(first, first + count));
    // Equal windows, as a sparse remainder would be slow.
    const std::size_t windows = (count + most_binned_rows - 1) / most_binned_rows;
    for (std::size_t i = 0; i < windows; ++i) {
        const std::size_t begin = count / windows * i;
        const std::size_t end = i + 1 == windows ? count : begin + count / windows;
        trace_binned(first + begin, end - begin, threads, batch,
                     [&](const bvh::Rows& rows) { trace_in_tiles(batch, rows); });
    }
}

// One thread's share of a batch: runs of alike rays, and the loose rays between them.
void trace_mixed(const Call& call, const bvh::Ray* rays, std::size_t begin, std::size_t end) {
    std::size_t loose = begin;
    for (std::size_t at = begin; at < end;) {
        const Run run = run_at(rays + at, end - at);
        const AlikeRays batch{call, rays, rays[at], run.shared};
        if (!is_worth_tiling(batch, at, run.length)) {
            at += std::max(run.length, 4 * least_tile);
            continue;
        }
        if (loose < at) trace_untiled(call, rays + loose, rows_between(loose, at));
        trace_tiled(batch, at, run.length, 1);
        loose = at += run.length;
    }
    if (loose < end) trace_untiled(call, rays + loose, rows_between(loose, end));
}

}  // namespace

void drive_rays(const Call& call, const bvh::Ray* rays, std::size_t count) {
    const unsigned threads = call.query.threads;
    if (call.route.kernel == Kernel::tiles && !call.query.bounds_only && count != 0) {
        return trace_tiled(AlikeRays{call, rays, rays[0], run_at(rays, count).shared}, 0, count,
                           threads);
    }
    if (count <= rays_per_task) return trace_mixed(call, rays, 0, count);

    // Long runs are sorted whole, by all the threads. What lies between them is dealt out.
    std::size_t mixed = 0;
    const auto deal_out = [&](std::size_t end) {
        bvh::parallel_for(end - mixed, rays_per_task, threads,
                          [&](std::size_t from, std::size_t to) {
                              trace_mixed(call, rays, mixed + from, mixed + to);
                          });
    };
    for (std::size_t at = 0; at < count;) {
        const Run run = run_at(rays + at, count - at);
        const AlikeRays batch{call, rays, rays[at], run.shared};
        if (run.length < 2 * least_trial || !is_worth_tiling(batch, at, run.length)) {
            at += std::max(run.length, rays_per_task);
            continue;
        }
        deal_out(at);
        trace_tiled(batch, at, run.length, threads);
        mixed = at += run.length;
    }
    deal_out(count);
}

void drive_pixels(const Call& call, const bvh::RayGrid& grid, const bvh::Pixel* pixels,
                  std::size_t count) {
    const Clicks clicks{call, grid, pixels};
    if (is_worth_tiling(clicks, 0, count)) return trace_tiled(clicks, 0, count, call.query.threads);
    if (count <= rays_per_task) return trace_fetched(clicks, rows_between(0, count));
    bvh::parallel_for(count, rays_per_task, call.query.threads,
                      [&](std::size_t begin, std::size_t end) {
                          trace_fetched(clicks, rows_between(begin, end));
                      });
}

void drive_image(const Call& call, const bvh::RayGrid& grid) {
    const auto width = static_cast<std::size_t>(grid.width);
    const auto height = static_cast<std::size_t>(grid.height);
    const Kernel kernel = call.route.kernel;
    if (!call.query.bounds_only && (kernel == Kernel::automatic || kernel == Kernel::tiles)) {
        const auto tiles_along = [](std::size_t pixels) {
            return (pixels + bvh::tile_side - 1) / bvh::tile_side;
        };
        bvh::parallel_for(tiles_along(width) * tiles_along(height), tiles_per_task,
                          call.query.threads, [&](std::size_t begin, std::size_t end) {
                              call.route.kernels->trace_image(call.job, grid, begin, end);
                          });
        return;
    }
    bvh::parallel_for(
        width * height, bvh::tile_rays, call.query.threads,
        [&](std::size_t begin, std::size_t end) {
            std::array<bvh::Pixel, bvh::tile_rays> pixels;
            std::array<bvh::Ray, bvh::tile_rays> rays;
            for (std::size_t row = begin; row < end; ++row) {
                const std::size_t y = row / width;
                pixels[row - begin] = {static_cast<float>(row % width), static_cast<float>(y)};
            }
            call.route.kernels->make_rays(grid, pixels.data(), rows_between(0, end - begin), true,
                                          rays.data());
            trace_untiled(call, rays.data(), rows_between(begin, end));
        });
}

}  // namespace raypick::detail
