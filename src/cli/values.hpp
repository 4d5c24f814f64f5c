// Reading the values of options. Each call throws `UsageError`, saying what was expected.
#pragma once

#include <cstdint>
#include <string_view>

#include "raypick/config.hpp"

namespace raypick::cli {

// Any number but NaN.
double parse_number(std::string_view text);
double parse_finite(std::string_view text);
double parse_non_negative(std::string_view text);

// In decimal, or in hexadecimal after 0x.
std::uint64_t parse_whole(std::string_view text, std::uint64_t lowest, std::uint64_t highest);

// `count` finite numbers with commas between, and then zeros.
glm::dvec4 parse_list(std::string_view text, int count);

// Such as 1920x1080.
glm::ivec2 parse_size(std::string_view text);

}  // namespace raypick::cli
