#include "io/model/polygon/ply_header.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "io/encoding.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

NumberType read_ply_type(TextCursor& text) {
    // Both lists are in the order of NumberType.
    constexpr std::array<std::string_view, 10> original_names = {
        "char", "uchar", "short", "ushort", "int", "uint", "int64", "uint64", "float", "double"};
    constexpr std::array<std::string_view, 10> later_names = {
        "int8",   "uint8", "int16",  "uint16",  "int32",
        "uint32", "int64", "uint64", "float32", "float64"};
    const std::string name = lower_case(TextCursor(text).word());
    for (std::size_t i = 0; i < original_names.size(); ++i) {
        if (name != original_names[i] && name != later_names[i]) continue;
        text.word();
        return static_cast<NumberType>(i);
    }
    text.fail_expecting("a property's type");
}

PlyProperty read_ply_property(TextCursor& text) {
    PlyProperty property;
    if (lower_case(TextCursor(text).word()) == "list") {
        text.word();
        property.count_type = read_ply_type(text);
    }
    property.type = read_ply_type(text);
    property.name = lower_case(text.word());
    if (property.name.empty()) text.fail_expecting("a property's name");
    return property;
}

PlyEncoding read_ply_encoding(TextCursor& text) {
    const std::string name = lower_case(text.word());
    if (name == "ascii") return PlyEncoding::ascii;
    if (name == "binary_little_endian") return PlyEncoding::little_endian;
    if (name == "binary_big_endian") return PlyEncoding::big_endian;
    text.fail(fmt::format("{} is not a PLY format", excerpt(name)));
}

}  // namespace

PlyHeader read_ply_header(TextCursor& text) {
    text.find_word();
    if (lower_case(text.word()) != "ply") text.fail("the file does not start with 'ply'");
    text.skip_line();
    const bool breaks_are_cr = text.accept('\r') && !text.accept('\n');

    PlyHeader header;
    bool has_format = false;
    for (;;) {
        if (!text.find_word()) text.fail_expecting("'end_header'");
        const std::string keyword = lower_case(text.word());
        if (keyword == "end_header") break;
        if (keyword == "format") {
            header.encoding = read_ply_encoding(text);
            has_format = true;
        } else if (keyword == "element") {
            std::string name = lower_case(text.word());
            header.elements.push_back({std::move(name), text.count("the number of elements")});
        } else if (keyword == "property") {
            if (header.elements.empty()) text.fail("a property comes before any element");
            header.elements.back().properties.push_back(read_ply_property(text));
        } else if (keyword != "comment" && keyword != "obj_info" && !header.elements.empty()) {
            // Before the elements, some exporters write comments without the keyword.
            text.fail(fmt::format("expected 'end_header', but found {}", excerpt(keyword)));
        }
        text.skip_line();
    }
    if (!has_format) text.fail("the header has no 'format' line");
    // Only one line break is taken, since binary data may start with what looks like another.
    text.at_line_end();
    text.accept('\r');
    if (!breaks_are_cr) text.accept('\n');
    return header;
}

}  // namespace raypick::io
