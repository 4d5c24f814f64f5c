#include "batch/planner.hpp"

#include <algorithm>
#include <cmath>

#include "batch/order/coherence.hpp"

namespace raypick::detail {
namespace {

// Fewer rays than these do not repay setting up the interleaved kernel.
constexpr std::size_t least_interleaved = 8;

// Rays that are at most `likely` apart nearly always gain by traversing together, and beyond
// `doubtful` they never do. coherence.hpp has the unit. In between, a trial that fails wastes some
// rays' time, so it is made only for `least_count` or more.
struct Limits {
    float likely, doubtful;
    std::size_t least_count;
    bool is_tile = true;
};

// A wide tile from one origin has coarse footprints, so it can lose by far more than a parallel
// one.
constexpr Limits of_diverging_tile{0.2f, 1.3f, 1500};
constexpr Limits of_parallel_tile{0.2f, 1.3f, 750};
constexpr Limits of_packet{0.01f, 0.08f, 750, false};

constexpr std::size_t least_for_small_scene = 750;

Prospect prospect_of(const Call& call, float width, const Limits& limits, std::size_t count) {
    if (width <= limits.likely) return Prospect::likely;
    // However wide they are, the tiles together visit little more than the whole scene.
    if (limits.is_tile && count >= least_for_small_scene && 2 * count >= 3 * call.state.leaf_count)
        return Prospect::likely;
    return width <= limits.doubtful && count >= limits.least_count && may_start_again(call.job)
               ? Prospect::doubtful
               : Prospect::none;
}

// `Query::bounds_only` never tiles, and a test may force a kernel. Otherwise `spacing()` decides.
template <class Spacing>
Prospect tile_prospect_by(const Call& call, bool parallel, std::size_t count,
                          const Spacing& spacing) {
    if (call.query.bounds_only) return Prospect::none;
    if (call.route.traversal != Traversal::automatic)
        return call.route.traversal == Traversal::tiles ? Prospect::certain : Prospect::none;
    if (count < least_tile) return Prospect::none;
    return prospect_of(call, bvh::tile_side * spacing(),
                       parallel ? of_parallel_tile : of_diverging_tile, count);
}

// Gives the middle one of three measures, which are taken at the starts of packets.
template <class Measure>
auto typical(const bvh::Ray* rays, std::size_t count, const Measure& measure) {
    const auto at = [&](std::size_t third) {
        return measure(rays + count / bvh::packet_size * third / 3 * bvh::packet_size);
    };
    const auto a = at(0);
    const auto b = at(1);
    return std::max(std::min(a, b), std::min(std::max(a, b), at(2)));
}

}  // namespace

Prospect tile_prospect(const Call& call, const Clicks& clicks, std::size_t first,
                       std::size_t count) {
    return tile_prospect_by(call, is_parallel(clicks), count, [&] {
        return typical_spacing(first, count, clicks) * pixel_width(call.job, clicks.grid);
    });
}

Prospect tile_prospect(const Call& call, const CoherentRays& rays, std::size_t first,
                       std::size_t count) {
    return tile_prospect_by(call, is_parallel(rays), count, [&] {
        const WidthScale scale = width_scale(call.job, rays.leader.origin);
        return typical_spacing(first, count, rays) *
               (is_parallel(rays) ? scale.per_length : scale.per_angle);
    });
}

Prospect tile_prospect(const Call& call, const bvh::RayGrid& image) {
    const std::size_t count =
        static_cast<std::size_t>(image.width) * static_cast<std::size_t>(image.height);
    return tile_prospect_by(call, image.parallel, count,
                            [&] { return pixel_width(call.job, image); });
}

Prospect tile_prospect(const Call& call, const bvh::Sweep& sweep, std::size_t count,
                       float spacing) {
    // A beam's arithmetic needs axes of a moderate length.
    for (const auto& [x, y, z] : sweep.columns) {
        const double size = std::fabs(x) + std::fabs(y) + std::fabs(z);
        if (!(size > 0x1p-20 && size < 0x1p20)) return Prospect::none;
    }
    return tile_prospect_by(call, false, count, [&] {
        return spacing * width_scale(call.job, sweep.origin).per_angle;
    });
}

Choice choose_untiled(const Call& call, const bvh::Ray* rays, std::size_t count) {
    if (call.query.bounds_only) return {Traversal::single};
    if (call.route.traversal != Traversal::automatic) return {call.route.traversal};
    if (count < least_interleaved) return {Traversal::single};

    const bvh::Job& job = call.job;
    const auto shares_origin = [](const bvh::Ray* packet) {
        return packet[0].origin == packet[bvh::packet_size / 2].origin;
    };
    if (job.blocked != nullptr && job.conditions == nullptr && job.sides.front && job.sides.back &&
        count >= least_fan && typical(rays, count, shares_origin))
        return {Traversal::fans, Prospect::likely};

    const WidthScale scale = width_scale(job, rays->origin);
    const float width = typical(rays, count, [&](const bvh::Ray* packet) {
        return width_between(scale, packet[0], packet[bvh::packet_size - 1]);
    });
    const Prospect prospect = prospect_of(call, width, of_packet, count);
    return prospect == Prospect::none ? Choice{Traversal::interleaved}
                                      : Choice{Traversal::packets, prospect};
}

}  // namespace raypick::detail
