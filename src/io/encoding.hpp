// Turning the bytes of users' text into UTF-8.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace raypick::io {

struct Encoding {
    std::size_t unit_bytes = 1;  // 1 for UTF-8 and 8-bit code pages, 2 for UTF-16, 4 for UTF-32.
    bool big_endian = false;
};

// Takes the mark off `bytes`, if they start with one. Without a mark, the units are bytes.
Encoding take_byte_order_mark(std::string_view& bytes);

// Appends UTF-16 or UTF-32 to `text` as UTF-8, with U+FFFD for a unit that is no character. Returns
// the bytes used: an incomplete unit is left, as is half a pair if `more_follows`.
std::size_t decode(std::string_view bytes, Encoding encoding, bool more_follows, std::string& text);

// Returns a whole file's text without its byte-order mark. UTF-16 and UTF-32 become UTF-8, which
// `storage` then holds.
std::string_view plain_text(std::string_view bytes, std::string& storage);

// Keeps what is UTF-8, and takes each other byte as Latin-1, which old exporters write.
std::string as_utf8(std::string_view text);

// Undoes %XX escapes. Any other '%' stands for itself, as many exporters escape nothing.
std::string percent_decoded(std::string_view text);

inline std::string_view trimmed(std::string_view text, std::string_view padding = " \t") {
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

// Changes ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace raypick::io
