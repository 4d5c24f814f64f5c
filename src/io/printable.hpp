// Making users' text safe to show.
#pragma once

#include <string>
#include <string_view>

namespace raypick::io {

// One line of UTF-8, with control characters and stray bytes written as \xNN.
std::string printable(std::string_view text);

// The same in single quotes, cut short if it is long: for quoting a file in a message.
std::string excerpt(std::string_view text);

}  // namespace raypick::io
