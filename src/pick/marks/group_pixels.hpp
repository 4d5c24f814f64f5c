// Sharing out a batch of pixels among searches and canvases.
#pragma once

#include <cstddef>
#include <span>

#include "base/function_ref.hpp"
#include "batch/call.hpp"
#include "raypick/camera.hpp"

namespace raypick::detail {

// Calls `take(rows, fits_canvas)` for groups of the pixels that are in the viewport, on the call's
// threads. Where many whole pixels lie together, it is quicker to draw them than to search.
void group_pixels(
    const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
    base::FunctionRef<void(std::span<const std::size_t> rows, bool fits_canvas)> take);

}  // namespace raypick::detail
