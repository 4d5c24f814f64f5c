#include "io/table/csv/record.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "io/binary.hpp"
#include "io/encoding.hpp"

namespace raypick::io {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

const char* after_line_end(const char* at, const char* end) {
    if (at == end) return at;
    return at + (at[0] == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1);
}

// Cuts one record into fields, in one pass.
class FieldCutter {
public:
    FieldCutter(std::string_view text, char separator)
        : at_(text.data()), end_(at_ + text.size()), separator_(separator) {}

    [[nodiscard]] const char* position() const { return at_; }

    void skip_padding() {
        while (at_ != end_ && is_padding(*at_)) ++at_;
    }

    std::string_view take_field(CsvRecord& record) {
        skip_padding();
        if (at_ != end_ && *at_ == '"') return take_quoted(record);
        return take_bare(at_);
    }

    // Steps over the separator after a field. Returns false at the end of the record.
    bool next() {
        if (at_ == end_ || ends_line(*at_)) return false;
        if (separator_ != blanks) ++at_;
        return true;
    }

private:
    [[nodiscard]] bool is_padding(char c) const {
        return c == ' ' || (c == '\t' && separator_ != '\t');
    }
    [[nodiscard]] bool ends_field(char c) const {
        return c == separator_ || ends_line(c) || (c == '\t' && separator_ == blanks);
    }

    // Steps 8 bytes at a time to the first separator or control character, by the SWAR test for a
    // zero byte. Its borrows can flag only bytes after a true match, so the lowest flag is right.
    void skip_plain_words() {
        constexpr std::uint64_t ones = 0x0101010101010101;
        for (; end_ - at_ >= 8; at_ += 8) {
            const auto word = load_unaligned<std::uint64_t>(at_);
            const std::uint64_t differs = word ^ ones * static_cast<unsigned char>(separator_);
            const std::uint64_t flags =
                (((differs - ones) & ~differs) | ((word - ones * ' ') & ~word)) & ones * 0x80;
            if (flags != 0) {
                at_ += std::countr_zero(flags) / 8;
                return;
            }
        }
    }

    std::string_view take_bare(const char* first) {
        skip_plain_words();
        while (at_ != end_ && !ends_field(*at_)) ++at_;
        const char* last = at_;
        while (last != first && is_padding(last[-1])) --last;
        return {first, last};
    }

    std::string_view take_quoted(CsvRecord& record) {
        const char* const open = at_++;
        std::size_t breaks = 0;
        for (; at_ != end_; ++at_) {
            if (*at_ == '"') {
                if (at_ + 1 == end_ || at_[1] != '"') break;
                ++at_;
            } else if (ends_line(*at_)) {
                if (record.has_hash()) return {open, at_};
                at_ = after_line_end(at_, end_) - 1;
                ++breaks;
            }
        }
        record.lines += breaks;
        if (at_ == end_) {
            record.broken_quote = record.broken_quote || !record.has_hash();
            return {open, at_};
        }
        const char* const close = at_++;
        if (separator_ != blanks) skip_padding();
        if (at_ == end_ || ends_field(*at_)) return trimmed({open + 1, close});
        // Text after the closing quote, as in `"big" door`, makes a bare field. If the quotes are
        // on different lines, they are two stray ones, which would swallow the rows between.
        record.broken_quote = record.broken_quote || breaks > 0;
        return take_bare(open);
    }

    const char* at_;
    const char* end_;
    char separator_;
};

}  // namespace

void take_record(std::string_view& text, char separator, CsvRecord& record) {
    const char* const end = text.data() + text.size();
    FieldCutter cutter(text, separator);
    cutter.skip_padding();
    record.text = {cutter.position(), end};
    record.lines = 1;
    record.broken_quote = false;
    record.fields.clear();
    do {
        record.fields.push_back(cutter.take_field(record));
    } while (cutter.next());
    while (!record.fields.empty() && record.fields.back().empty()) record.fields.pop_back();
    record.text = {record.text.data(), cutter.position()};
    text = {after_line_end(cutter.position(), end), end};
}

std::string_view take_text_line(std::string_view& text) {
    const char* const end = text.data() + text.size();
    const std::string_view line(text.data(), std::find_if(text.data(), end, ends_line));
    text = {after_line_end(line.data() + line.size(), end), end};
    return line;
}

std::string_view whole_lines(std::string_view text) {
    // A last CR may be half of a CRLF.
    if (text.ends_with('\r')) text.remove_suffix(1);
    return text.substr(0, text.find_last_of("\r\n") + 1);
}

}  // namespace raypick::io
