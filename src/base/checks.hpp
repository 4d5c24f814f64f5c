// Throwing errors that name the value at fault.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "raypick/config.hpp"
#include "raypick/error.hpp"

namespace raypick::base {

// The shortest text that reads back to the same value, in any locale.
std::string to_text(double value);
std::string to_text(const glm::dvec3& value);

// Throws with `ErrorCode::invalid_argument`.
[[noreturn]] void reject(const std::string& message);

// Throws for a matrix that fails `linear::is_affine`, and names it and an element at fault.
[[noreturn]] void reject_not_affine(const glm::dmat4& matrix, std::string_view name);

// Checks a limit on distance. Infinity passes, and NaN does not.
void check_not_negative(double value, std::string_view name);

// Throws unless `count` equals `expected`, saying for example "3 hits for 4 rays".
void check_same_size(std::size_t count, std::string_view what, std::size_t expected,
                     std::string_view of_what);

// Gives a * b. Throws with `ErrorCode::limit_exceeded` if no array could have so many of `what`.
std::size_t checked_product(std::size_t a, std::size_t b, std::string_view what);

}  // namespace raypick::base
