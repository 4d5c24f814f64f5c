#include "io/encoding.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace raypick::io {
namespace {

void append_code_point(char32_t code, std::string& text) {
    constexpr char32_t replacement = 0xfffd;
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = replacement;
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int tails = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    text += static_cast<char>(0xff80U >> tails | code >> 6 * tails);
    for (int i = tails - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

}  // namespace

Encoding take_byte_order_mark(std::string_view& bytes) {
    using namespace std::string_view_literals;
    // UTF-32's little-endian mark starts with UTF-16's, so it comes first.
    constexpr std::array<std::pair<std::string_view, Encoding>, 5> marks = {{
        {"\xef\xbb\xbf"sv, {1, false}},
        {"\xff\xfe\0\0"sv, {4, false}},
        {"\0\0\xfe\xff"sv, {4, true}},
        {"\xff\xfe"sv, {2, false}},
        {"\xfe\xff"sv, {2, true}},
    }};
    for (const auto& [mark, encoding] : marks) {
        if (!bytes.starts_with(mark)) continue;
        bytes.remove_prefix(mark.size());
        return encoding;
    }
    return {};
}

std::size_t decode(std::string_view bytes, Encoding encoding, bool more_follows,
                   std::string& text) {
    const std::size_t step = encoding.unit_bytes;
    const auto unit_at = [&](std::size_t offset) {
        char32_t unit = 0;
        for (std::size_t i = 0; i < step; ++i) {
            const std::size_t byte = encoding.big_endian ? i : step - 1 - i;
            unit = unit << 8 | static_cast<unsigned char>(bytes[offset + byte]);
        }
        return unit;
    };
    std::size_t offset = 0;
    for (; offset + step <= bytes.size(); offset += step) {
        char32_t code = unit_at(offset);
        if (step == 2 && code >> 10 == 0xd800 >> 10) {
            const bool has_next = offset + 4 <= bytes.size();
            if (!has_next && more_follows) break;
            if (has_next && unit_at(offset + 2) >> 10 == 0xdc00 >> 10) {
                offset += 2;
                code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(offset) & 0x3ff));
            }
        }
        append_code_point(code, text);
    }
    return offset;
}

std::size_t utf8_length(std::string_view text) {
    if (text.empty()) return 0;
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const unsigned lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    const std::size_t length = 2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
    if (text.size() < length) return 0;
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0) != 0x80) return 0;
    }
    const bool overlong = (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xf0 && byte(1) < 0x90);
    const bool surrogate = lead == 0xed && byte(1) >= 0xa0;
    const bool beyond_unicode = lead == 0xf4 && byte(1) >= 0x90;
    return overlong || surrogate || beyond_unicode ? 0 : length;
}

std::string as_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        if (length > 0) {
            result += text.substr(0, length);
        } else {
            append_code_point(static_cast<unsigned char>(text[0]), result);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

}  // namespace raypick::io
