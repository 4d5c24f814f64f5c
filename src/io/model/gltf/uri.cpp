#include "io/model/gltf/uri.hpp"

#include <array>
#include <cstdint>

#include "io/bad_file.hpp"
#include "io/cancellable.hpp"
#include "io/encoding.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

constexpr std::array<std::int8_t, 256> base64_digits = [] {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::int8_t, 256> digits{};
    digits.fill(-1);
    for (std::size_t i = 0; i < alphabet.size(); ++i) {
        digits[static_cast<unsigned char>(alphabet[i])] = static_cast<std::int8_t>(i);
    }
    return digits;
}();

std::string base64_decoded(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("=\r\n ") + 1);
    std::string bytes(text.size() / 4 * 3 + 2, '\0');
    std::size_t size = 0;
    std::uint32_t bits = 0;
    int bit_count = 0;
    for_each_index(text.size(), [&](std::size_t i) {
        const char c = text[i];
        const std::int8_t digit = base64_digits[static_cast<unsigned char>(c)];
        if (digit < 0) {
            if (c == '\r' || c == '\n') return;
            bad_file("{} is not a base64 digit", excerpt({&c, 1}));
        }
        bits = bits << 6 | static_cast<std::uint8_t>(digit);
        bit_count += 6;
        if (bit_count < 8) return;
        bit_count -= 8;
        bytes[size++] = static_cast<char>(bits >> bit_count);
    });
    bytes.resize(size);
    return bytes;
}

}  // namespace

std::string uri_scheme(std::string_view uri) {
    const std::size_t end = uri.find_first_of(":/\\");
    if (end == std::string_view::npos || uri[end] != ':') return {};
    return lower_case(uri.substr(0, end));
}

std::string data_uri_bytes(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) bad_file("the data URI has no comma");
    const std::string_view data = uri.substr(comma + 1);
    if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return percent_decoded(data);
    if (data.find('%') == std::string_view::npos) return base64_decoded(data);
    return base64_decoded(percent_decoded(data));
}

}  // namespace raypick::io
