// All hits: the kernels log the hits of one run of rows at a time, which are then sorted and
// joined.
#include "raypick/all_hits.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <utility>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "batch/trace.hpp"
#include "pick/all_hits/hit_sorter.hpp"
#include "pick/all_hits/joined_hits.hpp"
#include "pick/all_hits/other_hits.hpp"
#include "pick/all_hits/run_plan.hpp"
#include "pick/camera/camera_state.hpp"

namespace raypick::detail {
namespace {

static_assert(AllHitsOptions{}.max_hits == bvh::HitLog::unlimited);

// `input` is an array of rays, or `Clicks`.
template <class Input>
Lists<Hit> collect_all_hits(const Call& call, const Input& input, std::size_t count,
                            base::FunctionRef<Ray(std::size_t row)> ray_of, std::size_t max_hits) {
    Lists<Hit> lists;
    lists.offsets.resize(count + 1);
    if (count == 0 || max_hits == 0) return lists;

    // Each thread takes a few shares, which are whole clusters.
    constexpr std::size_t unit = 16 * cluster_rows;
    const std::size_t threads = count <= unit ? 1 : base::thread_count(call.threads);
    const std::size_t share = threads == 1 ? count : (count / (8 * threads * unit) + 1) * unit;
    JoinedHits joined(lists.items, (count + share - 1) / share);
    base::parallel_for(count, share, call.threads, [&](std::size_t first, std::size_t last) {
        bvh::HitLog log(max_hits);
        bvh::Conditions logged = call.job.conditions ? *call.job.conditions : bvh::Conditions{};
        logged.log = &log;
        HitSorter sorter;
        std::vector<Hit> part;
        RunPlan plan;
        for (std::size_t begin = first; begin < last; begin += plan.length) {
            if ((begin - first) % rows_per_plan == 0)
                plan = plan_all_hits(Call(call, &logged), input, begin,
                                     std::min(last, begin + rows_per_plan));
            const std::size_t end = std::min(last, begin + plan.length);
            base::check_cancelled();
            Call run(call, &logged, plan.traversal);
            // Without a limit no ray ends early, so the kernels need not go from front to back.
            run.job.any_hit = !log.is_limited();
            if constexpr (std::is_pointer_v<Input>) {
                const std::size_t ahead = std::min(cluster_rows, last - end);
                call.route.kernels->prefetch_bytes(input + end, ahead * sizeof *input);
            }
            log.start_run(begin, end);
            trace_rows(run, input, begin, end);
            const std::span<const Hit> hits = sorter.sort(
                call.scene, log, max_hits, [&](std::size_t row) { return ray_of(begin + row); },
                std::span(lists.offsets).subspan(begin + 1, end - begin));
            append_hits(part, hits, end - first, last - first);
        }
        joined.add(first / share, std::move(part));
    });
    std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
    return lists;
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

std::vector<Hit> raycast_all(const Scene& scene, const Ray& ray, const AllHitsOptions& options,
                             const Query& query) {
    return raycast_all(scene, std::span(&ray, 1), options, query).items;
}

Lists<Hit> raycast_all(const Scene& scene, std::span<const Ray> rays, const AllHitsOptions& options,
                       const Query& query) {
    const detail::Call call(scene, query, rays.size(), "rays");
    Lists<Hit> lists = detail::collect_all_hits(
        call, detail::for_kernels(rays.data()), rays.size(),
        [&](std::size_t row) { return rays[row]; }, options.max_hits);
    detail::add_other_hits(call, rays, options.max_hits, lists);
    return lists;
}

std::vector<Hit> pick_all(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                          const AllHitsOptions& options, const Query& query) {
    return pick_all(scene, camera, std::span(&pixel, 1), options, query).items;
}

Lists<Hit> pick_all(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
                    const AllHitsOptions& options, const Query& query) {
    const detail::Call call(scene, query, pixels.size(), "pixels");
    Lists<Hit> lists = detail::collect_all_hits(
        call, detail::Clicks{detail::grid_of(camera), detail::for_kernels(pixels.data())},
        pixels.size(), [&](std::size_t row) { return camera.ray(pixels[row]); }, options.max_hits);
    detail::add_other_hits(call, camera, pixels, options.max_hits, lists);
    return lists;
}

}  // namespace raypick
