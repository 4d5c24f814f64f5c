#include "io/table/csv/number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "base/system/compiler.hpp"

namespace raypick::io {
namespace {

bool parse_plain_cell(std::string_view field, char decimal, double& value) {
    if (field.empty()) return false;
    // The sign is taken here with no branch, since fast_float's is mispredicted half of the time.
    const bool negative = field[0] == '-';
    field.remove_prefix(static_cast<std::size_t>(negative));
    if (field.starts_with('-')) return false;
    const char* const end = field.data() + field.size();
    const auto [stop, error] = fast_float::from_chars_advanced(
        field.data(), end, value,
        fast_float::parse_options(fast_float::chars_format::general, decimal));
    value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) |
                                  static_cast<std::uint64_t>(negative) << 63);
    return error != std::errc::invalid_argument && stop == end;
}

// Every character that can only group digits, such as a thin space, becomes this one.
constexpr char digit_gap = '\'';

std::string ascii_cell(std::string_view field) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> spellings = {{
        {"\u2212", "-"},
        {"\u2013", "-"},
        {"\u00a0", "'"},
        {"\xa0", "'"},
        {"\u2009", "'"},
        {"\u202f", "'"},
        {"\u2019", "'"},
        {"\u200b", ""},
        {"\u200e", ""},
        {"\ufeff", ""},
    }};
    std::string ascii;
    while (!field.empty()) {
        const bool is_ascii = static_cast<unsigned char>(field[0]) < 0x80;
        const std::span all(spellings);
        const auto known =
            is_ascii ? all.end() : std::find_if(all.begin(), all.end(), [&](auto& each) {
                return field.starts_with(each.first);
            });
        if (known != all.end()) {
            ascii += known->second;
            field.remove_prefix(known->first.size());
        } else if (field.size() >= 3 && field.starts_with("\xef\xbc")) {
            // U+FF01 to U+FF3F are the full-width forms of '!' to '_'.
            ascii += static_cast<char>(static_cast<unsigned char>(field[2]) - 0x60);
            field.remove_prefix(3);
        } else {
            ascii += field[0];
            field.remove_prefix(1);
        }
    }
    ascii.erase(0, ascii.find_first_not_of(" '"));
    ascii.erase(ascii.find_last_not_of(" '") + 1);
    return ascii;
}

// Whether `digits` is like 1,234,567 with `gap` for the comma.
bool is_in_thousands(std::string_view digits, char gap) {
    if (digits.starts_with('0') || digits.size() % 4 == 0) return false;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const bool is_digit = digits[i] >= '0' && digits[i] <= '9';
        if ((digits.size() - i) % 4 == 0 ? digits[i] != gap : !is_digit) return false;
    }
    return true;
}

RAYPICK_NOINLINE bool parse_formatted_cell(std::string_view field, NumberStyle style,
                                           double& value) {
    std::string text = ascii_cell(field);
    if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);

    const std::size_t first = text.starts_with('-') ? 1 : 0;
    const std::size_t mark = std::min(text.find(style.decimal), text.size());
    const std::string_view whole = std::string_view(text).substr(first, mark - first);
    const char other = style.decimal == '.' ? ',' : '.';
    const bool other_is_sure = style.has_thousands || mark < text.size() ||
                               std::count(whole.begin(), whole.end(), other) > 1;
    if (is_in_thousands(whole, digit_gap) || (other_is_sure && is_in_thousands(whole, other))) {
        const auto whole_end = text.begin() + static_cast<std::ptrdiff_t>(mark);
        const auto is_gap = [&](char c) { return c == digit_gap || c == other; };
        text.erase(std::remove_if(text.begin(), whole_end, is_gap), whole_end);
    }
    return parse_plain_cell(text, style.decimal, value);
}

}  // namespace

RAYPICK_FLATTEN bool parse_cell(std::string_view field, NumberStyle style, double& value) {
    return parse_plain_cell(field, style.decimal, value) ||
           parse_formatted_cell(field, style, value);
}

std::optional<double> parse_cell(std::string_view field, NumberStyle style) {
    double value = 0;
    return parse_cell(field, style, value) ? std::optional(value) : std::nullopt;
}

bool is_number_cell(std::string_view field) {
    return parse_cell(field, {'.', true}) || parse_cell(field, {',', true});
}

}  // namespace raypick::io
