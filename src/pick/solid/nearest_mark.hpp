// The nearest point of a scene's points and lines.
#pragma once

#include <cstddef>

#include "batch/call.hpp"
#include "raypick/nearest.hpp"

namespace raypick::detail {

// Gives `best`, which may be a miss, unless a mark beats it. The point must be within
// `max_coordinate`.
NearestPoint or_nearer_mark(const Call& call, std::size_t row, const glm::dvec3& point,
                            double max_distance, const NearestPoint& best);

}  // namespace raypick::detail
