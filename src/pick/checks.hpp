// Refusing an argument.
#pragma once

#include <string>
#include <string_view>

#include "raypick/error.hpp"
#include "scene/fail.hpp"

namespace raypick::detail {

[[noreturn]] inline void reject(const std::string& message) {
    throw Error(ErrorCode::invalid_argument, message);
}

// For a limit on distance. Infinity passes, and NaN does not.
inline void check_not_negative(double value, std::string_view name) {
    if (value >= 0) return;
    reject(std::string(name) + " is " + to_text(value) + ": it must be 0 or more");
}

}  // namespace raypick::detail
