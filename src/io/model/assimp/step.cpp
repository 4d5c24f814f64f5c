#include "io/model/assimp/step.hpp"

#include <algorithm>
#include <charconv>

#include "base/cancel.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

std::string_view without_step_blanks(std::string_view text) { return trimmed(text, " \t\r\n"); }

// Finds the first of some characters that is outside strings, or else the end. A quote inside a
// string is doubled, which reads as two strings in a row.
template <char... Wanted>
std::size_t find_unquoted(std::string_view text, std::size_t at) {
    for (; at < text.size(); ++at) {
        if (((text[at] == Wanted) || ...)) return at;
        if (text[at] == '\'') at = std::min(text.find('\'', at + 1), text.size());
    }
    return text.size();
}

// Moves the next statement to `statement`, without its comments. Returns false if it has no end.
bool take_statement(std::string_view& text, std::string& statement) {
    statement.clear();
    for (std::size_t at = 0; (at = find_unquoted<';', '/'>(text, at)) < text.size();) {
        const bool is_end = text[at] == ';';
        if (!is_end && !text.substr(at).starts_with("/*")) {
            ++at;
            continue;
        }
        statement += text.substr(0, at);
        const std::size_t last = is_end ? at : text.find("*/", at + 2);
        if (last == std::string_view::npos) return false;
        text.remove_prefix(last + (is_end ? 1 : 2));
        if (is_end) return true;
        at = 0;
    }
    return false;
}

}  // namespace

bool starts_like_step(std::string_view bytes) {
    take_byte_order_mark(bytes);
    return without_step_blanks(bytes.substr(0, 256)).starts_with("ISO-10303-21");
}

std::string_view StepRecord::argument(std::size_t index) const {
    std::size_t start = 0;
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 0;; ++at) {
        at = find_unquoted<',', '(', ')'>(arguments, at);
        const bool is_last = at == arguments.size();
        if (!is_last && arguments[at] != ',') depth += arguments[at] == '(' ? 1 : -1;
        if (!is_last && (arguments[at] != ',' || depth != 0)) continue;
        if (index-- == 0) return without_step_blanks(arguments.substr(start, at - start));
        if (is_last) return {};
        start = at + 1;
    }
}

StepFile::StepFile(std::string_view bytes) {
    std::string storage;
    std::string_view rest = plain_text(bytes, storage);
    text_.reserve(rest.size() + 1);
    std::vector<std::size_t> ends;
    base::CancelCheck cancel;
    for (std::string buffer;;) {
        cancel.step();
        const bool is_whole = take_statement(rest, buffer);
        const std::string_view statement = without_step_blanks(buffer);
        if (ends.empty() && statement != "ISO-10303-21") {
            bad_file("this is not IFC text, which starts with 'ISO-10303-21;'");
        }
        // Some writers leave off the end of the last line, but the data has ended by then.
        if (!is_whole && !text_.ends_with("\nENDSEC;\n")) {
            bad_file("the file is truncated: it ends inside a section");
        }
        if (!is_whole || statement == "END-ISO-10303-21") break;
        if (statement.empty()) continue;
        text_.append(statement).append(";\n");
        ends.push_back(text_.size());
    }
    text_ += "END-ISO-10303-21;\n";

    // The text no longer grows, so views of it now last.
    std::size_t start = 0;
    for (const std::size_t end : ends) {
        cancel.step();
        read_statement(std::string_view(text_).substr(start, end - start - 2));
        start = end;
    }
    const auto by_id = [](const StepRecord& a, const StepRecord& b) { return a.id < b.id; };
    if (!std::is_sorted(records_.begin(), records_.end(), by_id)) {
        std::stable_sort(records_.begin(), records_.end(), by_id);
    }
}

void StepFile::read_statement(std::string_view statement) {
    if (statement.starts_with("FILE_SCHEMA")) {
        statement.remove_prefix(statement.find('\'') + 1);
        schema_ = without_step_blanks(statement.substr(0, statement.find('\'')));
        return;
    }
    if (!statement.starts_with('#')) return;
    StepRecord record;
    std::from_chars(statement.data() + 1, statement.data() + statement.size(), record.id);
    const std::size_t equals = statement.find('=');
    const std::size_t open = statement.find('(');
    if (record.id == 0 || equals >= open || open == std::string_view::npos ||
        !statement.ends_with(')')) {
        bad_file("the record {} is damaged", excerpt(statement));
    }
    record.type = without_step_blanks(statement.substr(equals + 1, open - equals - 1));
    record.arguments = statement.substr(open + 1, statement.size() - open - 2);
    records_.push_back(record);
}

const StepRecord* StepFile::find(std::string_view reference) const {
    if (!reference.starts_with('#')) return nullptr;
    std::uint64_t id = 0;
    std::from_chars(reference.data() + 1, reference.data() + reference.size(), id);
    const auto found = std::partition_point(records_.begin(), records_.end(),
                                            [&](const StepRecord& r) { return r.id < id; });
    return found != records_.end() && found->id == id ? &*found : nullptr;
}

void StepFile::check_references() const {
    base::CancelCheck cancel;
    for (const StepRecord& record : records_) {
        const std::string_view arguments = record.arguments;
        for (std::size_t at = 0; (at = find_unquoted<'#'>(arguments, at)) < arguments.size();
             ++at) {
            cancel.step();
            const std::string_view rest = arguments.substr(at);
            if (find(rest) != nullptr) continue;
            bad_file("#{} refers to {}, which is not in the file", record.id,
                     excerpt(rest.substr(0, rest.find_first_not_of("0123456789", 1))));
        }
    }
}

}  // namespace raypick::io
