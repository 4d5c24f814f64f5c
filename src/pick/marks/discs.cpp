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

Fragment Discs::front_at(std::size_t row, glm::vec2 whole, const Fragment* known_front) {
    const auto counts = [&](const Fragment& disc) {
        return call_.job.conditions == nullptr ||
               call_.stops_at(row, search.hit_of(disc, ray_of_pixel(call_, camera_, whole)));
    };
    if (known_front != nullptr && counts(*known_front)) return *known_front;
    constexpr std::size_t most_kept = 1 << 12;
    if (std::exchange(row_, row) != row || fronts_.size() == most_kept) fronts_.clear();
    const auto [known, is_new] = fronts_.try_emplace(static_cast<int>(whole.y) * camera_.width() +
                                                     static_cast<int>(whole.x));
    if (is_new) known->second = search.front(whole, only_points, bvh::largest_float, counts);
    return known->second;
}

bool Discs::hides(const Fragment& disc, const glm::dvec3& from_eye,
                  base::FunctionRef<glm::dvec2()> get_pixel) const {
    if (!disc) return false;
    const double depth = search.depths().depth_of(from_eye);
    const double lead_px =
        (depth * (1 - 0x1p-20) - disc.depth) / search.depths().pixel_size(disc.depth) -
        search.object_of(disc).marks->size_px;
    if (!(lead_px > 0)) return false;
    const glm::dvec2 centre = camera_.project(centre_of(disc)).pixel, pixel = get_pixel();
    return lead_px > tolerated_slope * linear::length({centre.x - pixel.x, centre.y - pixel.y, 0});
}

Fragment Discs::hider(std::size_t row, const glm::dvec3& from_eye, const glm::dvec2& pixel) {
    const Fragment front = front_at(row, whole_pixel(camera_, pixel), nullptr);
    return hides(front, from_eye, [&] { return pixel; }) ? front : Fragment{};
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
    for_each_front<Discs>(
        call, camera, pixels, only_points,
        [](const Discs& /*discs*/, std::size_t /*row*/) { return bvh::largest_float; },
        [&](Discs& discs, std::size_t row, const Fragment* front) {
            if (discs.hides(discs.front_at(row, pixels[row], front), linear::sub(points[row], eye),
                            [&] { return camera.project(points[row]).pixel; }))
                visible[row] = 0;
        });
}

}  // namespace raypick::detail
