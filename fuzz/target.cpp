#include "target.hpp"

#include <algorithm>
#include <stdexcept>

#include "raypick/error.hpp"

namespace raypick::fuzz {

std::map<std::string, Parse>& targets() {
    static std::map<std::string, Parse> all;
    return all;
}

bool accepts(Parse parse, std::string_view bytes) {
    try {
        parse(bytes);
        return true;
    } catch (const Error& error) {
        const std::string_view message = error.what();
        const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
        require(!message.empty() && std::none_of(message.begin(), message.end(), is_control),
                "an error is one printable line");
        return false;
    }
}

void require(bool holds, const char* claim) {
    if (!holds) throw std::logic_error(std::string("it is not true that ") + claim);
}

}  // namespace raypick::fuzz
