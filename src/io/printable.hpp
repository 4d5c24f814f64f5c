// Making users' text safe to show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace raypick::io {

// The bytes in the UTF-8 character that `text` starts with, or 0 if it starts with none.
std::size_t utf8_length(std::string_view text);

// Appends a character as UTF-8. A number that is no character becomes U+FFFD.
void append_code_point(char32_t code, std::string& text);

// `text` if it is UTF-8. Otherwise each stray byte is taken as Latin-1, as old exporters write.
std::string as_utf8(std::string_view text);

// One line of UTF-8, with control characters and stray bytes written as \xNN.
std::string printable(std::string_view text);

// The same in single quotes, cut short if it is long: for quoting a file in a message.
std::string excerpt(std::string_view text);

}  // namespace raypick::io
