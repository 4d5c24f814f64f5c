#include "batch/trace.hpp"

#include <algorithm>
#include <atomic>
#include <type_traits>

#include "base/parallel.hpp"
#include "batch/fan_balance.hpp"
#include "batch/order/binning.hpp"
#include "batch/order/coherence.hpp"
#include "batch/order/scanlines.hpp"
#include "batch/run_kernels.hpp"

namespace raypick::detail {
namespace {

// A task takes this many of the rays that are not sorted together. Smaller batches stay on the
// caller's thread.
constexpr std::size_t rays_per_task = 4096;
constexpr std::size_t tiles_per_task = 16;

// A run of coherent rays this long is worth sorting on all the threads.
constexpr std::size_t least_long_run = 8192;

constexpr std::size_t least_run_for_trial = 1024;

constexpr std::size_t rays_fetched_at_once = 64;

// So many rays and their hits, about 4 MB, are still in the cache when they are read again.
constexpr std::size_t rows_per_cached_window = 1 << 16;

bvh::Rows rows_between(std::size_t begin, std::size_t end) {
    return {begin, nullptr, static_cast<unsigned>(end - begin)};
}

// Rays that are too far apart for tiles may still gain as fans, if they are sorted.
bool is_worth_sorting(const Call& call, bool parallel, std::size_t count) {
    return !parallel && count > bvh::tile_rays && may_try_fans(call, count);
}

template <class Batch>
void trace_tiled(const Call& call, const Batch& batch, std::size_t first, std::size_t count,
                 Prospect prospect, unsigned threads) {
    constexpr bool are_clicks = std::is_same_v<Batch, Clicks>;
    const bvh::Pixel* all_pixels = nullptr;
    if constexpr (are_clicks) all_pixels = batch.pixels;
    // Runs learn from each other. After a failure they try tiles with less at stake, and after two
    // the short ones do not try.
    std::atomic<int> failures = 0;
    const auto trace = [&](const bvh::Rows& rows, const bvh::Pixel* pixels = nullptr) {
        const int failed = failures;
        Prospect now = prospect;
        if (prospect != Prospect::none && failed >= 1 && may_start_again(call.job))
            now = Prospect::doubtful;
        if (failed >= 2 && rows.count < least_run_for_trial) now = Prospect::none;
        bool has_paid = false;
        if constexpr (are_clicks) {
            has_paid = trace_sorted(call, batch, rows, pixels, now);
        } else {
            has_paid = trace_sorted(call, batch, rows, now);
        }
        if (!has_paid) {
            failures = failed + 1;
        } else if (failed > 0) {
            failures = 0;
        }
    };
    if (count <= bvh::tile_rays)
        return trace(rows_between(first, first + count), are_clicks ? all_pixels + first : nullptr);
    if constexpr (!are_clicks) {
        if (const auto lines = find_scanlines(batch, first, count))
            return trace_scanlines(*lines, first, count, threads, trace);
    }
    // Other rows that come in order are as dense in a window that stays in the cache as in
    // the whole batch. The rest make denser tiles the more of them are sorted together.
    const bool ordered = count > rows_per_cached_window && is_in_order(first, count, batch);
    const std::size_t most = ordered ? rows_per_cached_window : most_binned_rows;
    const std::size_t windows = (count + most - 1) / most;
    const bool by_window = ordered && windows >= 2 * base::thread_count(threads);
    // The windows are of one size, as a sparse remainder would be slow.
    base::parallel_for(count, (count + windows - 1) / windows, by_window ? threads : 1,
                       [&](std::size_t begin, std::size_t end) {
                           trace_binned(first + begin, end - begin, by_window ? 1 : threads, batch,
                                        all_pixels, trace);
                       });
}

// Traces one task's rays: runs of coherent ones as tiles, and those between the runs without.
void trace_mixed(const Call& call, const bvh::Ray* rays, std::size_t begin, std::size_t end) {
    // The planner samples the first rays out of order, and would wait for each in turn.
    call.route.kernels->prefetch_bytes(rays + begin,
                                       std::min(end - begin, rays_fetched_at_once) * sizeof *rays);
    std::size_t untiled = begin;
    for (std::size_t at = begin; at < end;) {
        const CoherentRun run = coherent_run_at(rays + at, end - at);
        const CoherentRays batch{*call.route.kernels, rays, rays[at], run.shared};
        const Prospect prospect = tile_prospect(call, batch, at, run.length);
        if (prospect == Prospect::none && !is_worth_sorting(call, is_parallel(batch), run.length)) {
            // The more rays have been passed over, the less often it pays to look again.
            at += std::max({run.length, 4 * least_tile, at - untiled});
            continue;
        }
        if (untiled < at) trace_untiled(call, rays + untiled, rows_between(untiled, at));
        trace_tiled(call, batch, at, run.length, prospect, 1);
        untiled = at += run.length;
    }
    if (untiled < end) trace_untiled(call, rays + untiled, rows_between(untiled, end));
}

void trace_triangles(const Call& call, const bvh::Ray* rays, std::size_t begin, std::size_t end) {
    // A test that names the tile kernel gives it all the rays, coherent or not.
    if (call.route.traversal == Traversal::tiles && !call.query.bounds_only && begin < end) {
        const bvh::Shared shared = coherent_run_at(rays + begin, end - begin).shared;
        return trace_tiled(call, CoherentRays{*call.route.kernels, rays, rays[begin], shared},
                           begin, end - begin, Prospect::certain, call.threads);
    }
    if (end - begin <= rays_per_task) return trace_mixed(call, rays, begin, end);

    // All the threads sort a long run together. The rays between such runs are cut into tasks.
    std::size_t mixed = begin;
    const auto trace_mixed_until = [&](std::size_t last) {
        base::parallel_for(last - mixed, rays_per_task, call.threads,
                           [&](std::size_t from, std::size_t to) {
                               trace_mixed(call, rays, mixed + from, mixed + to);
                           });
    };
    for (std::size_t at = begin; at < end;) {
        const CoherentRun run = coherent_run_at(rays + at, end - at);
        const CoherentRays batch{*call.route.kernels, rays, rays[at], run.shared};
        const Prospect prospect = run.length < least_long_run
                                      ? Prospect::none
                                      : tile_prospect(call, batch, at, run.length);
        if (prospect == Prospect::none) {
            at += std::max(run.length, rays_per_task);
            continue;
        }
        trace_mixed_until(at);
        trace_tiled(call, batch, at, run.length, prospect, call.threads);
        mixed = at += run.length;
    }
    trace_mixed_until(end);
}

void trace_triangles(const Call& call, const Clicks& clicks, std::size_t begin, std::size_t end) {
    const std::size_t count = end - begin;
    const Prospect prospect = tile_prospect(call, clicks, begin, count);
    if (prospect != Prospect::none || is_worth_sorting(call, is_parallel(clicks), count))
        return trace_tiled(call, clicks, begin, count, prospect, call.threads);
    if (count <= rays_per_task) return trace_untiled(call, clicks, rows_between(begin, end));
    base::parallel_for(count, rays_per_task, call.threads, [&](std::size_t from, std::size_t to) {
        trace_untiled(call, clicks, rows_between(begin + from, begin + to));
    });
}

void add_caps_at(const Call& call, const Clicks& clicks, std::size_t begin, std::size_t end) {
    add_caps(call, begin, end, [&](const bvh::Rows& rows, bvh::Ray* rays) {
        call.route.kernels->make_rays(clicks.grid, clicks.pixels, rows, true, rays);
    });
}

}  // namespace

void trace_rows(const Call& call, const bvh::Ray* rays, std::size_t begin, std::size_t end) {
    trace_triangles(call, rays, begin, end);
    add_caps(call, begin, end, [&](const bvh::Rows& rows, bvh::Ray* copies) {
        std::copy_n(rays + rows.first, rows.count, copies);
    });
}

void trace_rows(const Call& call, const Clicks& clicks, std::size_t begin, std::size_t end) {
    trace_triangles(call, clicks, begin, end);
    add_caps_at(call, clicks, begin, end);
}

void trace_image(const Call& call, const bvh::RayGrid& grid) {
    const Prospect prospect = tile_prospect(call, grid);
    base::parallel_for(tiles_along(grid.width) * tiles_along(grid.height), tiles_per_task,
                       call.threads, [&](std::size_t begin, std::size_t end) {
                           trace_image_tiles(call, grid, begin, end, prospect);
                       });
    add_caps_at(call, {grid, nullptr}, 0,
                static_cast<std::size_t>(grid.width) * static_cast<std::size_t>(grid.height));
}

}  // namespace raypick::detail
