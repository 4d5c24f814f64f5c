// Lines of sight that end at points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "batch/call.hpp"
#include "raypick/camera.hpp"

namespace raypick::detail {

// Does `visible_points` on this thread, for the rows from `first_row` on. Only faces hide.
void find_visible_points(const Call& call, const Camera& camera, std::span<const glm::dvec3> points,
                         std::size_t first_row, std::span<std::uint8_t> visible);

}  // namespace raypick::detail
