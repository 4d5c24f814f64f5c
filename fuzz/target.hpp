// The parsers that are fuzzed. To add one, define a `Target` and seed corpus/NAME/.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace raypick::fuzz {

// Reads the bytes, and refuses them only by throwing `Error`.
using Parse = void (*)(std::string_view bytes);

std::map<std::string, Parse>& targets();

struct Target {
    Target(const char* name, Parse parse) { targets()[name] = parse; }
};

// False if the bytes are refused. Throws std::logic_error if the refusal is not one printable line.
bool accepts(Parse parse, std::string_view bytes);

// For what must hold of anything that a parser accepts.
void require(bool holds, const char* claim);

}  // namespace raypick::fuzz
