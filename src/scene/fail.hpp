// Throwing errors that name the value at fault.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "raypick/aabb.hpp"
#include "raypick/error.hpp"

namespace raypick::detail {

// The shortest text that reads back to the same value, in any locale.
std::string to_text(double value);
std::string to_text(const glm::dvec3& value);

// Throws unless `count` equals `expected`, saying for example "3 hits for 4 rays".
void check_same_size(std::size_t count, std::string_view what, std::size_t expected,
                     std::string_view of_what);

// Throws if the box, which is that of `what`, reaches beyond `max_coordinate`.
void check_coordinates(const Aabb& box, std::string_view what);

}  // namespace raypick::detail
