// Sharing out a batch of pixels among searches and canvases.
#pragma once

#include <cstddef>
#include <span>

#include "base/cancel.hpp"
#include "base/function_ref.hpp"
#include "pick/marks/mark_search.hpp"

namespace raypick::detail {

// Calls `take(rows, fits_canvas)` for groups of the pixels that are in the viewport, on the call's
// threads. Where many whole pixels lie together, it is quicker to draw them than to search.
void group_pixels(
    const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
    base::FunctionRef<void(std::span<const std::size_t> rows, bool fits_canvas)> take);

// Calls `take(drawer, row, front)` for each pixel of the viewport that a mark may cover. Each group
// has its own `Drawer`, whose `search` draws what is no deeper than `most_depth(drawer, row)`.
// `front` is then the pixel's first fragment, and is null if the group is left to searches.
template <class Drawer, class MostDepth, class Take>
void for_each_front(const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
                    const WhichMarks& which, const MostDepth& most_depth, const Take& take) {
    group_pixels(call, camera, pixels, [&](std::span<const std::size_t> rows, bool fits_canvas) {
        Drawer drawer(call, camera);
        const bvh::Canvas* canvas = nullptr;
        if (fits_canvas) {
            canvas = drawer.search.draw(pixels, rows, which,
                                        [&](std::size_t row) { return most_depth(drawer, row); });
            if (canvas == nullptr) return;
        }
        base::CancelCheck cancel_check;
        for (const std::size_t row : rows) {
            cancel_check.step();
            const Fragment front = fits_canvas ? fragment_under(*canvas, pixels[row]) : Fragment{};
            if (front || !fits_canvas) take(drawer, row, front ? &front : nullptr);
        }
    });
}

}  // namespace raypick::detail
