// Turning the bytes of users' text into UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace raypick::io {

struct Encoding {
    std::size_t unit_bytes = 1;  // 1 for UTF-8 and 8-bit code pages, 2 for UTF-16, 4 for UTF-32.
    bool big_endian = false;
};

// Takes the mark off `bytes`, if they start with one. With none, the units are bytes.
Encoding take_byte_order_mark(std::string_view& bytes);

// Appends UTF-16 or UTF-32 to `text` as UTF-8, with U+FFFD for what is no character. Returns the
// bytes used: not part of a unit, nor, if `more_follows`, the first half of a surrogate pair.
std::size_t decode(std::string_view bytes, Encoding encoding, bool more_follows, std::string& text);

// The bytes in the UTF-8 character that `text` starts with, or 0 if it starts with none.
std::size_t utf8_length(std::string_view text);

// `text` if it is UTF-8. Otherwise each stray byte is taken as Latin-1, as old exporters write.
std::string as_utf8(std::string_view text);

// Changes ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace raypick::io
