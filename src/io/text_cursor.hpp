// Reading the words and numbers of text formats.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/cancel.hpp"
#include "raypick/config.hpp"

namespace raypick::io {

// Some exporters end their text with a zero byte, as a C string ends, or pad it with more. This
// takes off one such byte, or up to `most` that follow a whole line. Any others are left to be
// refused, since a file that was not written to its end is filled with zeros too.
std::string_view without_padding(std::string_view text, std::size_t most = std::string_view::npos);

struct TextSyntax {
    bool comments = false;       // A comment runs from '#' to the end of the line.
    bool continuations = false;  // A backslash at the end of a line joins the next to it.
};

// Lines end with LF, CRLF or CR. Only `find_word` and `skip_line` leave the current line.
// Errors name the line; `what` names the thing expected, as in "a coordinate".
class TextCursor {
public:
    explicit TextCursor(std::string_view text, TextSyntax syntax = {})
        : begin_(text.data()), at_(begin_), end_(begin_ + text.size()), syntax_(syntax) {}

    [[nodiscard]] std::size_t offset() const { return at_ - begin_; }
    [[nodiscard]] std::size_t remaining() const { return end_ - at_; }
    [[nodiscard]] std::size_t line_at(std::size_t offset) const;
    // Goes back, or on, to a place that `offset` gave.
    void seek(std::size_t offset) { at_ = begin_ + offset; }
    // Leaves out the text from `offset` on, but none that has been passed.
    void stop_at(std::size_t offset) { end_ = std::max(at_, begin_ + offset); }

    // Passes blanks, and says whether the line has no more words.
    bool at_line_end() {
        while (at_ != end_ && is_blank(*at_)) ++at_;
        if (at_ != end_ && *at_ == '\\') pass_continuations();
        return at_ == end_ || is_line_break(*at_) || (*at_ == '#' && syntax_.comments);
    }
    // Moves to the next word, on this line or a later one. Returns false at the end of the text.
    bool find_word() {
        while (at_line_end()) {
            if (at_ == end_) return false;
            cancel_.step();
            if (*at_ == '#') pass_comment();
            if (at_ != end_) ++at_;
        }
        return true;
    }
    // Moves to the next word as `find_word` does, for data that may all be on one line.
    bool find_value() {
        cancel_.step();
        return find_word();
    }
    // Passes the line's other words, and stops before its break.
    void skip_line();

    // The word is empty at the end of the line.
    std::string_view word();
    // Takes the rest of the line as a name: trimmed, in UTF-8, and with any '#' kept.
    std::string name();

    double number(std::string_view what);
    // A count is a whole number from 0 to 2^32 - 2.
    std::uint32_t count(std::string_view what);
    glm::dvec3 point();

    // These read the parts of a word such as "1/2/3".
    std::int64_t integer_part(std::string_view what);
    bool accept(char c) {
        const bool found = at_ != end_ && *at_ == c;
        if (found) ++at_;
        return found;
    }
    [[nodiscard]] bool at_word_end() const { return ends_word(at_); }

    [[noreturn]] void fail(std::string_view cause) const { fail_at(offset(), cause); }
    [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const;
    // Says what stands here instead of `what`.
    [[noreturn]] void fail_expecting(std::string_view what);

private:
    static bool is_line_break(char c) { return c == '\n' || c == '\r'; }
    // Ctrl-Z counts as a blank, since DOS put it at the end of text.
    static bool is_blank(char c) {
        return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a';
    }
    [[nodiscard]] bool ends_word(const char* at) const {
        return at == end_ || is_blank(*at) || is_line_break(*at) ||
               (*at == '#' && syntax_.comments) || (*at == '\\' && continuation_end(at) != at);
    }
    // Returns the start of the next line if a continuation is at `at`, and otherwise `at`.
    [[nodiscard]] const char* continuation_end(const char* at) const;
    void pass_continuations();
    void pass_comment();
    [[noreturn]] void fail_expecting_number(std::string_view what);

    const char* begin_;
    const char* at_;
    const char* end_;
    TextSyntax syntax_;
    base::CancelCheck cancel_;  // It steps at each line break, and in `find_value`.
};

}  // namespace raypick::io
