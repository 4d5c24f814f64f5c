#include "pick/marks/group_pixels.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "pick/camera/in_viewport.hpp"

namespace raypick::detail {

void group_pixels(
    const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
    base::FunctionRef<void(std::span<const std::size_t> rows, bool fits_canvas)> take) {
    // Drawing a canvas costs about as much as this many searches, whatever the marks' density.
    constexpr std::size_t least_for_canvas = 128;
    constexpr int side = bvh::Canvas::side;
    const int width = camera.width(), height = camera.height();
    const auto is_inside = [&](glm::vec2 pixel) {
        return in_viewport(pixel.x, pixel.y, width, height);
    };
    const auto columns = static_cast<std::size_t>((width + side - 1) / side);
    const std::size_t squares =
        pixels.size() < least_for_canvas
            ? 0
            : columns * static_cast<std::size_t>((height + side - 1) / side);

    // Each square of the image has a bin for its whole pixels, and the next for its others. Those
    // are grouped too, so that their searches find the same leaves in the cache.
    const auto bin_of = [&](glm::vec2 pixel) -> std::size_t {
        if (squares == 0) return 1;
        const glm::ivec2 whole(pixel);
        const bool is_whole =
            static_cast<float>(whole.x) == pixel.x && static_cast<float>(whole.y) == pixel.y;
        return 2 * (static_cast<std::size_t>(whole.y / side) * columns +
                    static_cast<std::size_t>(whole.x / side)) +
               (is_whole ? 0 : 1);
    };
    std::vector<std::size_t> ends(2 * squares + 3);
    base::CancelCheck cancel_check;
    for (const glm::vec2 pixel : pixels) {
        cancel_check.step();
        if (is_inside(pixel)) ++ends[bin_of(pixel) + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const base::Buffer<std::size_t> rows(ends.back());
    for (std::size_t row = 0; row < pixels.size(); ++row, cancel_check.step()) {
        if (is_inside(pixels[row])) rows[ends[bin_of(pixels[row])]++] = row;
    }

    std::vector<std::pair<std::span<const std::size_t>, bool>> groups;
    std::size_t searched = 0;  // The rows before this one are in groups.
    const auto add_searches = [&](std::size_t end) {
        for (; searched < end; searched = std::min(end, searched + least_for_canvas))
            groups.emplace_back(
                std::span(&rows[searched], std::min(end - searched, least_for_canvas)), false);
    };
    for (std::size_t bin = 0; bin < 2 * squares; bin += 2) {
        const std::size_t begin = bin == 0 ? 0 : ends[bin - 1];
        if (ends[bin] - begin < least_for_canvas) continue;
        add_searches(begin);
        groups.emplace_back(std::span(&rows[begin], ends[bin] - begin), true);
        searched = ends[bin];
    }
    add_searches(rows.size());
    base::parallel_for(groups.size(), 1, call.threads, [&](std::size_t i, std::size_t /*end*/) {
        take(groups[i].first, groups[i].second);
    });
}

}  // namespace raypick::detail
