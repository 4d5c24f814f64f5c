// Numbers as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>

namespace raypick::io {

struct NumberStyle {
    char decimal = '.';
    // Whether the user stated the mark. Only then is "1,234" taken for thousands: otherwise it may
    // be a slip of the finger among decimal points.
    bool stated = false;
};

// Reads the whole of `field`. Beyond what C reads, it takes thousands in groups of three, and the
// minus sign, full-width digits and unseen spaces of Unicode.
std::optional<double> parse_cell(std::string_view field, NumberStyle style);

// Whether `field` is a number in any style.
bool is_number_cell(std::string_view field);

}  // namespace raypick::io
