#include "pick/all_hits/run_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "batch/order/coherence.hpp"
#include "batch/trial.hpp"

namespace raypick::detail {
namespace {

// All hits of this many incoherent rays are logged at a time, so that the log stays in the cache.
constexpr std::size_t incoherent_run = 1 << 12;

// True if the rows come in clusters that are as dense as the whole, as squares of pixels do.
// Sorting those together would only mix the clusters.
bool comes_in_clusters(std::size_t begin, std::size_t end, BinPointSource points_of) {
    constexpr std::size_t samples = 5;
    const std::size_t clusters = (end - begin) / cluster_rows;
    if (clusters < 16) return false;
    const float spacing = typical_spacing(begin, end - begin, points_of);
    // A cluster that lies across two faces of the cube map seems wide, so most must do.
    std::size_t compact = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        std::array<BinPoint, cluster_rows> points;
        points_of(begin + clusters * i / samples * cluster_rows, 1, cluster_rows, points.data());
        const auto is_near_first = [&](const BinPoint& point) {
            return std::max(std::abs(point.x - points[0].x), std::abs(point.y - points[0].y)) <=
                   10 * spacing;
        };
        compact += std::all_of(points.begin(), points.end(), is_near_first) ? 1 : 0;
    }
    return 2 * compact > samples;
}

// A tile cannot stop once it has logged hits, and these rays go on to the far side of the scene,
// where they may have parted. So a few clusters are tried first, without the log. `get(row, rays)`
// writes the cluster that starts there.
template <class Get>
RunPlan plan_clusters(const Call& call, std::size_t begin, std::size_t end, const Get& get) {
    const std::size_t clusters = (end - begin) / cluster_rows;
    const std::size_t samples = std::min<std::size_t>(8, clusters / 16);
    std::uint64_t together = 0;
    std::uint64_t apart = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        std::array<bvh::Ray, cluster_rows> rays;
        get(begin + clusters * i / samples * cluster_rows, rays.data());
        const std::uint64_t price = price_of(call, std::span(rays).first(priced_rays));
        apart += price * cluster_rows;
        together += call.route.kernels
                        ->trace_ray_tiles(
                            dry_run_of(call.job), coherent_run_at(rays.data(), rays.size()).shared,
                            rays.data(), {0, nullptr, cluster_rows}, {.to_finish = 2 * price})
                        .steps.cost();
    }
    return together <= apart ? RunPlan{cluster_rows, Traversal::tiles}
                             : RunPlan{incoherent_run, Traversal::interleaved};
}

}  // namespace

RunPlan plan_all_hits(const Call& call, const bvh::Ray* rays, std::size_t begin, std::size_t end) {
    const CoherentRun run = coherent_run_at(rays + begin, end - begin);
    if (2 * run.length < end - begin) return {incoherent_run};
    const CoherentRays coherent{*call.route.kernels, rays, rays[begin], run.shared};
    if (!comes_in_clusters(begin, begin + run.length, coherent)) return {rows_per_plan};
    return plan_clusters(call, begin, begin + run.length, [&](std::size_t row, bvh::Ray* cluster) {
        std::copy_n(rays + row, cluster_rows, cluster);
    });
}

RunPlan plan_all_hits(const Call& call, const Clicks& clicks, std::size_t begin, std::size_t end) {
    if (!comes_in_clusters(begin, end, clicks)) return {rows_per_plan};
    return plan_clusters(call, begin, end, [&](std::size_t row, bvh::Ray* cluster) {
        call.route.kernels->make_rays(clicks.grid, clicks.pixels, {row, nullptr, cluster_rows},
                                      false, cluster);
    });
}

}  // namespace raypick::detail
