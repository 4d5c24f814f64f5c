#include "pick/marks/discs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "pick/marks/group_pixels.hpp"
#include "pick/marks/painter.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

constexpr WhichMarks only_points{.lines = false};

// A surface that is up to 76 degrees steep then hides none of its own points.
constexpr double tolerated_slope = 4;

glm::vec2 whole_pixel(const Camera& camera, const glm::dvec2& pixel) {
    return {std::clamp(std::floor(pixel.x + 0.5), 0.0, camera.width() - 1.0),
            std::clamp(std::floor(pixel.y + 0.5), 0.0, camera.height() - 1.0)};
}

}  // namespace

glm::dvec3 Discs::centre_of(const Fragment& disc) const {
    return world_position_of_mark(search.object_of(disc), disc.mark, 0);
}

Fragment Discs::hider(std::size_t row, const glm::dvec3& from_eye, const glm::dvec2& pixel,
                      const Fragment* front) {
    if (call_.state.marks.largest_point == 0) return {};
    const glm::vec2 whole = whole_pixel(camera_, pixel);
    const auto counts = [&](const Fragment& disc) {
        return call_.job.conditions == nullptr ||
               call_.stops_at(row, search.hit_of(disc, ray_of_pixel(call_, camera_, whole)));
    };
    if (front == nullptr || !counts(*front)) {
        constexpr std::size_t most_kept = 1 << 12;
        if (std::exchange(row_, row) != row || fronts_.size() == most_kept) fronts_.clear();
        const auto [known, is_new] = fronts_.try_emplace(
            static_cast<int>(whole.y) * camera_.width() + static_cast<int>(whole.x));
        if (is_new) known->second = search.front(whole, only_points, bvh::largest_float, counts);
        front = &known->second;
    }
    if (!*front) return {};

    const double depth = search.depths().depth_of(from_eye);
    const double lead_px =
        (depth * (1 - 0x1p-20) - front->depth) / search.depths().pixel_size(front->depth) -
        search.object_of(*front).marks->size_px;
    if (!(lead_px > 0)) return {};
    const glm::dvec2 centre = camera_.project(centre_of(*front)).pixel;
    return lead_px > tolerated_slope * linear::length({centre.x - pixel.x, centre.y - pixel.y, 0})
               ? *front
               : Fragment{};
}

void hide_behind_discs(const Call& call, const Camera& camera, std::span<const glm::dvec3> points,
                       std::span<std::uint8_t> visible) {
    if (call.state.marks.largest_point == 0) return;
    const base::Buffer<glm::vec2> buffer(points.size());
    const std::span<glm::vec2> pixels(buffer.data(), buffer.size());
    base::parallel_for(
        points.size(), 1 << 14, call.threads, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                pixels[i] = visible[i] != 0 ? whole_pixel(camera, camera.project(points[i]).pixel)
                                            : glm::vec2{-1, -1};
        });
    const glm::dvec3 eye = camera.eye();
    group_pixels(call, camera, pixels, [&](std::span<const std::size_t> rows, bool fits_canvas) {
        Discs discs(call, camera);
        const bvh::Canvas* canvas = nullptr;
        if (fits_canvas) {
            canvas = discs.search.draw(pixels, rows, only_points,
                                       [](std::size_t /*row*/) { return bvh::largest_float; });
            if (canvas == nullptr) return;
        }
        base::CancelCheck cancel_check;
        for (const std::size_t row : rows) {
            cancel_check.step();
            const Fragment front =
                canvas != nullptr ? fragment_under(*canvas, pixels[row]) : Fragment{};
            if (canvas != nullptr && !front) continue;
            if (discs.hider(row, linear::sub(points[row], eye), camera.project(points[row]).pixel,
                            front ? &front : nullptr))
                visible[row] = 0;
        }
    });
}

}  // namespace raypick::detail
