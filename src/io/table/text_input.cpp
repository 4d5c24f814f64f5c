#include "io/table/text_input.hpp"

#include <array>
#include <string_view>

#include "io/printable.hpp"

namespace raypick::io {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
    std::string_view bytes;
    std::size_t unit_bytes;
    bool big_endian;
};

// UTF-32's little-endian mark starts with UTF-16's, so it comes first.
constexpr std::array<ByteOrderMark, 5> byte_order_marks = {{
    {"\xef\xbb\xbf"sv, 1, false},
    {"\xff\xfe\0\0"sv, 4, false},
    {"\0\0\xfe\xff"sv, 4, true},
    {"\xff\xfe"sv, 2, false},
    {"\xfe\xff"sv, 2, true},
}};

}  // namespace

TextInput::TextInput(Input& input) : input_(&input) {
    const std::string_view start = input.peek(4);
    for (const ByteOrderMark& mark : byte_order_marks) {
        if (!start.starts_with(mark.bytes)) continue;
        unit_bytes_ = mark.unit_bytes;
        big_endian_ = mark.big_endian;
        std::string dropped;
        input.read(mark.bytes.size(), dropped);
        return;
    }
    // With no mark, UTF-16 shows by the zero in every other byte of ASCII.
    if (start.size() == 4 && (start[0] == 0) == (start[2] == 0) &&
        (start[1] == 0) == (start[3] == 0) && (start[0] == 0) != (start[1] == 0)) {
        unit_bytes_ = 2;
        big_endian_ = start[0] == 0;
    }
}

char32_t TextInput::unit_at(std::size_t offset) const {
    char32_t unit = 0;
    for (std::size_t i = 0; i < unit_bytes_; ++i) {
        const std::size_t byte = big_endian_ ? i : unit_bytes_ - 1 - i;
        unit = unit << 8 | static_cast<unsigned char>(undecoded_[offset + byte]);
    }
    return unit;
}

bool TextInput::read(std::size_t count, std::string& text) {
    if (unit_bytes_ == 1) return input_->read(count, text);

    const bool more = input_->read(count, undecoded_);
    std::size_t offset = 0;
    for (; offset + unit_bytes_ <= undecoded_.size(); offset += unit_bytes_) {
        char32_t code = unit_at(offset);
        if (unit_bytes_ == 2 && code >> 10 == 0xd800 >> 10) {
            const bool has_next = offset + 4 <= undecoded_.size();
            if (!has_next && more) break;
            if (has_next && unit_at(offset + 2) >> 10 == 0xdc00 >> 10) {
                offset += 2;
                code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(offset) & 0x3ff));
            }
        }
        append_code_point(code, text);
    }
    undecoded_.erase(0, offset);
    if (!more && !undecoded_.empty()) input_->fail("the text ends in the middle of a character");
    return more;
}

}  // namespace raypick::io
