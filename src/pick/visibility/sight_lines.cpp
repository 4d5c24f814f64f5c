#include "pick/visibility/sight_lines.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "batch/trace.hpp"
#include "pick/camera/sight_ray.hpp"
#include "pick/marks/discs.hpp"
#include "pick/visibility/point_rays.hpp"
#include "raypick/visibility.hpp"

namespace raypick::detail {
namespace {

// The more rays are sorted together, the denser their tiles. The most take 14 MB.
std::size_t lines_per_task(std::size_t count, unsigned threads) {
    constexpr std::size_t least = 4096;
    constexpr std::size_t most = 1 << 18;
    const std::size_t workers = base::thread_count(threads);
    return std::clamp(count / (workers > 1 ? 2 * workers : 1) + 1, least, most);
}

// Sets `clear[i]` to 1 if `ray_of(i)` gives a ray and nothing blocks that.
template <class RayOf>
void find_clear(const Call& call, std::size_t first_row, std::span<std::uint8_t> clear,
                const RayOf& ray_of) {
    std::vector<Ray> rays;
    std::vector<std::uint32_t> places;
    rays.reserve(clear.size());
    places.reserve(clear.size());
    for (std::uint32_t i = 0; i < clear.size(); ++i) {
        clear[i] = 0;
        if (const std::optional<Ray> ray = ray_of(i)) {
            rays.push_back(*ray);
            places.push_back(i);
        }
    }
    const auto row_of = [&](std::size_t ray) { return first_row + places[ray]; };
    PointRays lines(call, true, row_of);
    std::vector<std::uint8_t> blocked(rays.size());
    lines.call.job.blocked = blocked.data();
    trace_rows(lines.call, for_kernels(rays.data()), 0, rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) clear[places[i]] = blocked[i] != 0 ? 0 : 1;
}

}  // namespace

void find_visible_points(const Call& call, const Camera& camera, std::span<const glm::dvec3> points,
                         std::size_t first_row, std::span<std::uint8_t> visible) {
    find_clear(call, first_row, visible, [&](std::size_t i) {
        return camera.project(points[i]).in_view ? sight_ray(camera, points[i]) : std::nullopt;
    });
}

}  // namespace raypick::detail

namespace raypick {

bool line_of_sight(const Scene& scene, const glm::dvec3& a, const glm::dvec3& b,
                   const Query& query) {
    std::uint8_t clear = 0;
    line_of_sight(scene, {&a, 1}, {&b, 1}, {&clear, 1}, query);
    return clear != 0;
}

void line_of_sight(const Scene& scene, std::span<const glm::dvec3> a, std::span<const glm::dvec3> b,
                   std::span<std::uint8_t> clear, const Query& query) {
    const std::size_t count = a.size() == 1 ? b.size() : a.size();
    if (b.size() != 1) base::check_same_size(b.size(), "ends", count, "starts");
    base::check_same_size(clear.size(), "results", count, "lines");
    const detail::Call call(scene, query, count, "lines");
    const auto run = [&](std::size_t begin, std::size_t end) {
        detail::find_clear(call, begin, clear.subspan(begin, end - begin), [&](std::size_t i) {
            return detail::ray_between(a[a.size() == 1 ? 0 : begin + i],
                                       b[b.size() == 1 ? 0 : begin + i]);
        });
    };
    base::parallel_for(count, detail::lines_per_task(count, query.threads), query.threads, run);
}

void visible_points(const Scene& scene, const Camera& camera, std::span<const glm::dvec3> points,
                    std::span<std::uint8_t> visible, const Query& query) {
    base::check_same_size(visible.size(), "results", points.size(), "points");
    const detail::Call call(scene, query, points.size(), "points");
    const auto run = [&](std::size_t begin, std::size_t end) {
        detail::find_visible_points(call, camera, points.subspan(begin, end - begin), begin,
                                    visible.subspan(begin, end - begin));
    };
    base::parallel_for(points.size(), detail::lines_per_task(points.size(), query.threads),
                       query.threads, run);
    detail::hide_behind_discs(call, camera, points, visible);
}

}  // namespace raypick
