#include "pick/marks/group_pixels.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "base/sort/counting_sort.hpp"
#include "pick/camera/in_viewport.hpp"

namespace raypick::detail {

void group_pixels(
    const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
    base::FunctionRef<void(std::span<const std::size_t> rows, bool fits_canvas)> take) {
    // Drawing a canvas costs about as much as this many searches, whatever the marks' density.
    constexpr std::size_t least_for_canvas = 128;
    constexpr int side = bvh::Canvas::side;
    const int width = camera.width(), height = camera.height();
    const auto columns = static_cast<std::size_t>((width + side - 1) / side);
    const std::size_t squares =
        pixels.size() < least_for_canvas
            ? 0
            : columns * static_cast<std::size_t>((height + side - 1) / side);

    // Each square of the image has a bin for its whole pixels, and the next for its others. Those
    // are grouped too, so that their searches find the same leaves in the cache.
    const std::size_t outside = std::max<std::size_t>(2 * squares, 1);  // This is the last bin.
    const auto bin_of = [&](std::size_t row) -> std::size_t {
        const glm::vec2 pixel = pixels[row];
        if (!in_viewport(pixel.x, pixel.y, width, height)) return outside;
        if (squares == 0) return 0;
        const glm::ivec2 whole(pixel);
        const bool is_whole =
            static_cast<float>(whole.x) == pixel.x && static_cast<float>(whole.y) == pixel.y;
        return 2 * (static_cast<std::size_t>(whole.y / side) * columns +
                    static_cast<std::size_t>(whole.x / side)) +
               (is_whole ? 0 : 1);
    };
    const base::Buffer<std::size_t> rows(pixels.size());
    const std::vector<std::size_t> starts =
        counting_sort(pixels.size(), outside + 1, call.threads, bin_of,
                      [&](std::size_t row, std::size_t place) { rows[place] = row; });

    std::vector<std::pair<std::span<const std::size_t>, bool>> groups;
    std::size_t grouped = 0;  // The rows before this one are in groups.
    const auto add_searches = [&](std::size_t end) {
        for (; grouped < end; grouped = std::min(end, grouped + least_for_canvas))
            groups.emplace_back(
                std::span(&rows[grouped], std::min(end - grouped, least_for_canvas)), false);
    };
    // A square with more than a thread's share of the pixels is drawn once for each such share.
    const std::size_t share = std::max<std::size_t>(
        starts[outside] / base::thread_count(call.threads) + 1, std::size_t{side} * side);
    for (std::size_t bin = 0; bin < 2 * squares; bin += 2) {
        const std::size_t end = starts[bin + 1];
        if (end - starts[bin] < least_for_canvas) continue;
        for (add_searches(starts[bin]); grouped < end; grouped = std::min(end, grouped + share))
            groups.emplace_back(std::span(&rows[grouped], std::min(end - grouped, share)), true);
    }
    add_searches(starts[outside]);
    base::parallel_for(groups.size(), 1, call.threads, [&](std::size_t i, std::size_t /*end*/) {
        take(groups[i].first, groups[i].second);
    });
}

}  // namespace raypick::detail
