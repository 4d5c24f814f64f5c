#include "io/encoding.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <utility>

#include <charconv>
#include "base/cancel.hpp"
#include "io/bad_file.hpp"
#include "io/binary.hpp"

namespace raypick::io {
namespace {

constexpr char16_t replacement_character = 0xfffd;

bool is_high_surrogate(char32_t unit) { return unit >= 0xd800 && unit < 0xdc00; }
bool is_low_surrogate(char32_t unit) { return unit >= 0xdc00 && unit < 0xe000; }
bool is_character(char32_t unit) { return unit < 0xd800 || (unit >= 0xe000 && unit <= 0x10ffff); }

template <class Unit>
std::basic_string<Unit> load_code_units(std::string_view bytes, bool big_endian) {
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    for (std::size_t i = 0; i < units.size(); ++i) {
        units[i] = load_unaligned<Unit>(&bytes[i * sizeof(Unit)], big_endian);
    }
    return units;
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

// utfcpp throws at a unit that is no character, so those are replaced first: one damaged name
// should not cost the whole file.
std::size_t decode(std::string_view bytes, Encoding encoding, bool more_follows,
                   std::string& text) {
    if (encoding.unit_bytes == 4) {
        std::u32string units = load_code_units<char32_t>(bytes, encoding.big_endian);
        std::replace_if(units.begin(), units.end(), std::not_fn(is_character),
                        replacement_character);
        utf8::utf32to8(units.begin(), units.end(), std::back_inserter(text));
        return 4 * units.size();
    }
    std::u16string units = load_code_units<char16_t>(bytes, encoding.big_endian);
    if (more_follows && !units.empty() && is_high_surrogate(units.back())) units.pop_back();
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (is_character(units[i])) continue;
        if (is_high_surrogate(units[i]) && is_low_surrogate(units[i + 1])) {
            ++i;
        } else {
            units[i] = replacement_character;
        }
    }
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return 2 * units.size();
}

std::string_view plain_text(std::string_view bytes, std::string& storage) {
    const Encoding encoding = take_byte_order_mark(bytes);
    if (encoding.unit_bytes == 1) return bytes;
    storage.clear();
    constexpr std::size_t piece = 1 << 18;
    while (bytes.size() > piece) {
        base::check_cancelled();
        bytes.remove_prefix(decode(bytes.substr(0, piece), encoding, true, storage));
    }
    if (decode(bytes, encoding, false, storage) != bytes.size()) {
        bad_file("the file is truncated: it ends in the middle of a character");
    }
    return storage;
}

std::string as_utf8(std::string_view text) {
    std::string result;
    for (std::size_t stray = 0; (stray = utf8::find_invalid(text)) != std::string_view::npos;) {
        result += text.substr(0, stray);
        utf8::append(static_cast<unsigned char>(text[stray]), std::back_inserter(result));
        text.remove_prefix(stray + 1);
    }
    return result.append(text);
}

std::string percent_decoded(std::string_view text) {
    std::string result;
    base::CancelCheck cancel;
    for (std::size_t i = 0; i < text.size(); ++i) {
        cancel.step();
        const char* digits = text.data() + i + 1;
        unsigned char byte = 0;
        if (text[i] == '%' && i + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            result += static_cast<char>(byte);
            i += 2;
        } else {
            result += text[i];
        }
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
