#include "batch/run_kernels.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "batch/fan_balance.hpp"
#include "batch/trace.hpp"
#include "batch/trial.hpp"

namespace raypick::detail {
namespace {

using bvh::tile_rays;

// Rays are made or gathered this many at a time.
constexpr unsigned rays_per_buffer = 2 * tile_rays;

// After fans have lost, this many rays go apart before the next try.
constexpr unsigned rays_after_lost_fan = 2048;

// A trial cuts rows into parts. A doubtful one takes small parts, so that it wastes little.
class Parts {
public:
    Parts(const bvh::Rows& rows, Prospect prospect)
        : rows_(rows), size_(prospect == Prospect::doubtful ? tile_rays / 4 : tile_rays) {}

    [[nodiscard]] unsigned size() const { return size_; }
    [[nodiscard]] std::size_t count() const { return (rows_.count + size_ - 1) / size_; }
    [[nodiscard]] bvh::Rows rows(std::size_t first, std::size_t count) const {
        return rows_.part(static_cast<unsigned>(first * size_),
                          static_cast<unsigned>(count * size_));
    }

    // Calls `trace(rows)` for some parts, and gives its progress in parts.
    template <class Trace>
    bvh::Progress progress(std::size_t first, std::size_t count, const Trace& trace) const {
        const bvh::Rows some = rows(first, count);
        bvh::Progress made = trace(some);
        made.finished = made.finished == some.count ? count : made.finished / size_;
        return made;
    }

private:
    bvh::Rows rows_;
    unsigned size_;
};

// Gives the place of one of the rays by which `count` are priced.
unsigned sample_place(unsigned i, unsigned count) {
    return (2 * i + 1) * count / (2 * priced_rays);
}

void trace_interleaved(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows) {
    if (!has_filter(call.job)) count_rays(call.state, rows.count);
    record(call, call.route.kernels->trace_interleaved(call.job, rays, rows));
}

void trace_fans(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows, Prospect prospect) {
    for (unsigned from = 0; from < rows.count;) {
        const auto [steps, finished, last_cost] = call.route.kernels->trace_fans(
            call.job, rays + from, rows.after(from), prospect != Prospect::certain);
        record(call, steps);
        count_rays(call.state, finished);
        if ((from += static_cast<unsigned>(finished)) == rows.count) return;
        const bvh::Rows some = rows.part(from, rays_after_lost_fan);
        trace_interleaved(call, rays + from, some);
        from += some.count;
    }
}

void trace_packets(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows,
                   Prospect prospect) {
    const Parts parts(rows, prospect);
    const auto together = [&](std::size_t first, std::size_t count, const bvh::Budget& budget) {
        return parts.progress(first, count, [&](const bvh::Rows& some) {
            return call.route.kernels->trace_packets(call.job, rays + first * parts.size(), some,
                                                     budget);
        });
    };
    const auto apart = [&](std::size_t first, std::size_t count) {
        trace_interleaved(call, rays + first * parts.size(), parts.rows(first, count));
    };
    const auto sample = [&](std::size_t part, bvh::Ray(&some)[priced_rays]) {
        for (unsigned i = 0; i < priced_rays; ++i)
            some[i] = rays[part * parts.size() + sample_place(i, parts.rows(part, 1).count)];
    };
    run_trial(call, {parts.count(), parts.size(), prospect, together, apart, sample});
}

// These write the ray of `rows[i]` to `rays[i]`.
void get_rays(const Call& call, const Clicks& clicks, const bvh::Rows& rows, bvh::Ray* rays) {
    call.route.kernels->make_rays(clicks.grid, clicks.pixels, rows, true, rays);
}
void get_rays(const Call& /*call*/, const CoherentRays& batch, const bvh::Rows& rows,
              bvh::Ray* rays) {
    for (unsigned i = 0; i < rows.count; ++i) rays[i] = batch.rays[rows[i]];
}
void get_rays(const Call& call, const bvh::Sweep& sweep, const bvh::Rows& rows, bvh::Ray* rays) {
    call.route.kernels->make_sweep_rays(sweep, rows, rays);
}

// Calls `trace(rays, rows)` for a buffer's worth at a time.
template <class Batch, class Trace>
void through_buffer(const Call& call, const Batch& batch, const bvh::Rows& rows,
                    const Trace& trace) {
    std::array<bvh::Ray, rays_per_buffer> rays;
    for (unsigned from = 0; from < rows.count; from += rays_per_buffer) {
        const bvh::Rows some = rows.part(from, rays_per_buffer);
        get_rays(call, batch, some, rays.data());
        trace(call, rays.data(), some);
    }
}

void trace_as_chosen(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows) {
    trace_untiled(call, rays, rows);
}

// Traces the first of some sorted rays as fans, for as long as those pay. Returns how many.
unsigned try_fans(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows) {
    if (rows.count < least_fan || rays[0].origin != rays[rows.count - 1].origin) return 0;
    unsigned from = 0;
    while (from < rows.count && may_try_fans(call, rows.count - from)) {
        const bvh::Rows some = rows.part(from, 2 * bvh::fan_rays);
        count_rays(call.state, some.count);
        const bvh::Steps steps =
            call.route.kernels->trace_fans(call.job, rays + from, some, false).steps;
        record(call, steps);
        settle_fans(call, steps);
        from += some.count;
    }
    return from;
}

// This is for sorted rays that are too far apart for tiles, and so for packets.
void trace_apart(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows) {
    const Choice choice = choose_untiled(call, rays, rows.count);
    if (choice.traversal == Traversal::fans) return trace_fans(call, rays, rows, choice.prospect);
    const unsigned done = try_fans(call, rays, rows);
    if (done < rows.count) trace_interleaved(call, rays + done, rows.after(done));
}

// `trace_tiles` takes some of the rows, and a budget.
template <class Batch, class TraceTiles>
bool try_tiles(const Call& call, const Batch& batch, const bvh::Rows& rows, Prospect prospect,
               const TraceTiles& trace_tiles) {
    const Parts parts(rows, prospect);
    const auto together = [&](std::size_t first, std::size_t count, const bvh::Budget& budget) {
        return parts.progress(first, count,
                              [&](const bvh::Rows& some) { return trace_tiles(some, budget); });
    };
    const auto apart = [&](std::size_t first, std::size_t count) {
        through_buffer(call, batch, parts.rows(first, count), trace_apart);
    };
    const auto sample = [&](std::size_t part, bvh::Ray(&rays)[priced_rays]) {
        const bvh::Rows all = parts.rows(part, 1);
        std::array<std::uint32_t, priced_rays> offsets{};
        for (unsigned i = 0; i < priced_rays; ++i)
            offsets[i] = static_cast<std::uint32_t>(all[sample_place(i, all.count)] - all.first);
        get_rays(call, batch, {all.first, offsets.data(), priced_rays}, rays);
    };
    if (prospect != Prospect::none)
        return run_trial(call, {parts.count(), parts.size(), prospect, together, apart, sample});
    apart(0, parts.count());
    return false;
}

// These are the pixels of one of an image's tiles.
class TilePixels {
public:
    TilePixels(const bvh::RayGrid& grid, std::size_t tile) {
        const int left = static_cast<int>(tile % tiles_along(grid.width)) * bvh::tile_side;
        const int top = static_cast<int>(tile / tiles_along(grid.width)) * bvh::tile_side;
        for (int y = top; y < std::min(top + bvh::tile_side, grid.height); ++y) {
            for (int x = left; x < std::min(left + bvh::tile_side, grid.width); ++x) {
                pixels_[count_] = {static_cast<float>(x), static_cast<float>(y)};
                rows_[count_++] = static_cast<std::uint32_t>(y * grid.width + x);
            }
        }
    }

    [[nodiscard]] const bvh::Pixel* pixels() const { return pixels_.data(); }
    [[nodiscard]] bvh::Rows rows() const { return {0, rows_.data(), count_}; }

private:
    std::array<bvh::Pixel, tile_rays> pixels_;
    std::array<std::uint32_t, tile_rays> rows_;
    unsigned count_ = 0;
};

}  // namespace

void trace_untiled(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows) {
    const auto [traversal, prospect] = choose_untiled(call, rays, rows.count);
    if (traversal == Traversal::single) {
        for (unsigned i = 0; i < rows.count; ++i) trace_ray(call, rays[i], rows[i]);
    } else if (traversal == Traversal::packets) {
        trace_packets(call, rays, rows, prospect);
    } else if (traversal == Traversal::fans) {
        trace_fans(call, rays, rows, prospect);
    } else {
        trace_interleaved(call, rays, rows);
    }
}

void trace_untiled(const Call& call, const Clicks& clicks, const bvh::Rows& rows) {
    through_buffer(call, clicks, rows, trace_as_chosen);
}

void trace_untiled(const Call& call, const bvh::Sweep& sweep, const bvh::Rows& rows) {
    through_buffer(call, sweep, rows, trace_as_chosen);
}

bool trace_sorted(const Call& call, const Clicks& clicks, const bvh::Rows& rows,
                  const bvh::Pixel* pixels, Prospect prospect) {
    return try_tiles(call, clicks, rows, prospect,
                     [&](const bvh::Rows& some, const bvh::Budget& budget) {
                         return call.route.kernels->trace_pixel_tiles(
                             call.job, clicks.grid, pixels + rows.place_of(some), some, budget);
                     });
}

bool trace_sorted(const Call& call, const CoherentRays& rays, const bvh::Rows& rows,
                  Prospect prospect) {
    return try_tiles(call, rays, rows, prospect,
                     [&](const bvh::Rows& some, const bvh::Budget& budget) {
                         return call.route.kernels->trace_ray_tiles(call.job, rays.shared,
                                                                    rays.rays, some, budget);
                     });
}

bool trace_sorted(const Call& call, const bvh::Sweep& sweep, const bvh::Rows& rows,
                  Prospect prospect) {
    return try_tiles(
        call, sweep, rows, prospect, [&](const bvh::Rows& some, const bvh::Budget& budget) {
            return call.route.kernels->trace_sweep_tiles(call.job, sweep, some, budget);
        });
}

void trace_image_tiles(const Call& call, const bvh::RayGrid& grid, std::size_t begin,
                       std::size_t end, Prospect prospect) {
    const auto together = [&](std::size_t first, std::size_t count, const bvh::Budget& budget) {
        return call.route.kernels->trace_image(call.job, grid, begin + first, begin + first + count,
                                               budget);
    };
    const auto apart = [&](std::size_t first, std::size_t count) {
        for (std::size_t i = begin + first; i < begin + first + count; ++i) {
            const TilePixels tile(grid, i);
            std::array<bvh::Ray, tile_rays> rays;
            get_rays(call, Clicks{grid, tile.pixels()}, {0, nullptr, tile.rows().count},
                     rays.data());
            if (prospect == Prospect::none) {
                trace_untiled(call, rays.data(), tile.rows());
            } else {
                trace_interleaved(call, rays.data(), tile.rows());
            }
        }
    };
    const auto sample = [&](std::size_t part, bvh::Ray(&rays)[priced_rays]) {
        const TilePixels tile(grid, begin + part);
        std::array<std::uint32_t, priced_rays> places{};
        // The last term moves the samples out of one column.
        for (unsigned i = 0; i < priced_rays; ++i)
            places[i] = (sample_place(i, tile.rows().count) + 5 * i) % tile.rows().count;
        get_rays(call, Clicks{grid, tile.pixels()}, {0, places.data(), priced_rays}, rays);
    };
    if (prospect == Prospect::none) return apart(0, end - begin);
    run_trial(call, {end - begin, tile_rays, prospect, together, apart, sample});
}

}  // namespace raypick::detail
