// Putting points in an order in which neighbours lie together. No answer depends on it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "raypick/config.hpp"

namespace raypick::detail {

// Gives the places of the finite points, along a Morton curve. There must be under 2^32.
std::vector<std::uint32_t> order_of_points(std::span<const glm::dvec3> points, unsigned threads);

}  // namespace raypick::detail
