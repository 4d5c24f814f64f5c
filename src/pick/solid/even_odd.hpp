// The even-odd rule, for one point.
#pragma once

#include <cstddef>

#include "batch/call.hpp"

namespace raypick::detail {

// Says whether a point is finite, and no section plane cuts it away.
bool is_kept(const Query& query, const glm::dvec3& point);

// Gives the lowest id of an object that holds the point, or `no_object`.
ObjectId find_enclosing(const Call& call, std::size_t row, const glm::dvec3& point);

}  // namespace raypick::detail
