#include "io/table/csv/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "io/printable.hpp"

namespace raypick::io {
namespace {

// Separators are tried in this order. A comma may be a decimal mark, so it comes after the
// semicolon. It comes before blanks, which may only be padding.
constexpr std::string_view usual_separators = ";,\t| ";
constexpr std::size_t max_title_lines = 1000;

CsvRecord first_record(std::string_view text, char separator) {
    CsvRecord record;
    take_record(text, separator, record);
    return record;
}

// The comment mark is not part of a header, such as the one that numpy.savetxt writes.
std::string_view without_comment_mark(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    if (text.starts_with("//")) return text.substr(2);
    return text.starts_with('#') ? text.substr(1) : text;
}

std::size_t count_leading_numbers(const CsvRecord& record) {
    const auto& fields = record.fields;
    return std::find_if_not(fields.begin(), fields.end(), is_number_cell) - fields.begin();
}

bool is_unit(std::string_view field) {
    constexpr std::array<std::string_view, 10> units = {"px", "pixel", "pixels", "m",  "mm",
                                                        "cm", "km",    "in",     "ft", "um"};
    const bool bracketed = (field.starts_with('(') && field.ends_with(')')) ||
                           (field.starts_with('[') && field.ends_with(']'));
    if (bracketed) field = field.substr(1, field.size() - 2);
    return std::find(units.begin(), units.end(), field) != units.end();
}

struct TextPlace {
    std::string_view rest;
    std::size_t line = 1;
};

struct Header {
    TextPlace place;
    char separator;
    CsvRecord record;
    ColumnMatch match;
    bool in_comment;
};

// Goes down the first lines until one is a row of numbers. Each line above it is the header, a
// comment, or else a title, and the table is refused if a title could be a mistyped row.
class LayoutFinder {
public:
    LayoutFinder(std::string_view head, const Columns& columns, const Input& input)
        : head_(head), columns_(&columns), input_(&input), place_{head} {}

    CsvLayout find(DecimalMark decimal) {
        take_separator_line();
        find_first_row();
        list_skipped_rows();
        layout_.data_offset = head_.size() - place_.rest.size();
        layout_.data_line = place_.line;
        layout_.style = decimal == DecimalMark::detect
                            ? detect_number_style()
                            : NumberStyle{decimal == DecimalMark::comma ? ',' : '.', true};
        return layout_;
    }

private:
    void next_line() {
        take_text_line(place_.rest);
        ++place_.line;
    }

    void list_skipped_rows() {
        for (TextPlace place = below_heading_; place.line < place_.line; ++place.line) {
            const std::string_view line = take_text_line(place.rest);
            if (layout_.is_like_row(line)) layout_.skipped_rows.push_back({place.line, line});
        }
    }

    // Excel states the separator in a first line such as "sep=;".
    void take_separator_line() {
        std::string_view rest = place_.rest;
        std::string_view line = take_text_line(rest);
        if (line.starts_with('"')) line.remove_prefix(1);
        if (!line.starts_with("sep=") || line.size() < 5 || line[4] == '"') return;
        separators_ = line.substr(4, 1);
        next_line();
    }

    void find_first_row() {
        while (!place_.rest.empty() && titles_.size() < max_title_lines) {
            std::string_view rest = place_.rest;
            const std::string_view line = take_text_line(rest);
            if (line.find_first_not_of(" \t,;|\"") == std::string_view::npos) {
                next_line();
                continue;
            }
            if (take_header()) continue;
            if (header_ && starts_rows_under(*header_)) return;
            const bool has_hash = line[line.find_first_not_of(" \t")] == '#';
            if (!has_hash && starts_bare_rows()) return;
            (has_hash ? comments_ : titles_).push_back(place_);
            next_line();
            if (!has_hash) below_heading_ = place_;
        }
        if (header_) return use(*header_, header_->separator);
        if (titles_.empty()) {
            use_positions(columns_->count);
            return refuse_rows_among_comments();
        }
        refuse_near_header();
        refuse_line(titles_[0]);
    }

    [[noreturn]] void refuse_line(TextPlace place) const {
        input_->fail(place.line, fmt::format("{} is neither a header nor a row of {}, which are {}",
                                             excerpt(take_text_line(place.rest)), columns_->what,
                                             columns_->synopsis));
    }

    // Reads a line as a header, with the separator that finds the most columns, if not all.
    [[nodiscard]] Header as_header(const TextPlace& place) const {
        const std::string_view text = without_comment_mark(place.rest);
        const bool in_comment = text.data() != place.rest.data() && *(text.data() - 1) == '#';
        std::optional<Header> best;
        for (const char separator : separators_) {
            std::string_view rest = text;
            CsvRecord record = first_record(in_comment ? take_text_line(rest) : text, separator);
            const ColumnMatch match = match_columns(*columns_, record.fields);
            if (!best || match.found > best->match.found) {
                best = {place, separator, std::move(record), match, in_comment};
            }
        }
        return *best;
    }

    // A title may name the columns too, so a header gives way to a later one.
    bool take_header() {
        Header header = as_header(place_);
        if (header.match.found < columns_->required || header.record.broken_quote) return false;
        if (header_ && !header_->in_comment) {
            // A remark in the first row, such as "x y", does not make that row a header.
            if (header.in_comment || has_number(*header_, header_->separator)) return false;
        }
        for (std::size_t i = 0; i < header.record.lines; ++i) next_line();
        below_heading_ = place_;
        header_ = std::move(header);
        titles_.clear();
        return true;
    }

    // Counts the required columns that hold a number in `row`.
    [[nodiscard]] std::size_t count_numbers(const Header& header, const CsvRecord& row) const {
        const auto& fields = header.match.fields;
        return std::count_if(
            fields.begin(), fields.begin() + columns_->required,
            [&](std::size_t i) { return i < row.fields.size() && is_number_cell(row.fields[i]); });
    }
    [[nodiscard]] bool has_number(const Header& header, char separator) const {
        return count_numbers(header, first_record(place_.rest, separator)) > 0;
    }

    bool starts_rows_under(const Header& header) {
        use_columns(header);
        const CsvRecord record = first_record(place_.rest, header.separator);
        if (layout_.is_filler(record)) return false;

        // Scripts often write a header with one separator and the rows with another.
        for (const char separator : header.separator + std::string(separators_)) {
            // Under "x,y", the row "1,5 2" is a typing mistake, not a decimal comma.
            if (separator == blanks && header.separator == ',' && record.fields.size() > 1)
                continue;
            const CsvRecord row = first_record(place_.rest, separator);
            if (row.fields.size() == header.record.fields.size() &&
                count_numbers(header, row) == columns_->required) {
                use(header, separator);
                return true;
            }
        }
        // A comment with blanks between its words is a header only if the rows match it.
        if (header.in_comment && header.separator == blanks) return false;
        use(header, header.separator);
        if (count_numbers(header, record) == 0 &&
            std::any_of(record.fields.begin(), record.fields.end(), is_unit) &&
            std::none_of(record.fields.begin(), record.fields.end(), is_number_cell)) {
            next_line();
        }
        return true;
    }

    void use_columns(const Header& header) {
        layout_.fields = header.match.fields;
        layout_.width = header.record.fields.size();
        layout_.header = header.record.text;
    }

    void use(const Header& header, char separator) {
        const std::string fault = header.match.fault(*columns_);
        if (!fault.empty()) input_->fail(header.place.line, fault);
        if (!titles_.empty()) refuse_line(titles_[0]);  // No title may follow the header.
        use_columns(header);
        layout_.separator = separator;
    }

    void use_positions(std::size_t width) {
        layout_.fields.fill(no_field);
        std::iota(layout_.fields.begin(), layout_.fields.begin() + columns_->count, 0);
        layout_.width = std::max(width, columns_->count);
        layout_.header.clear();
    }

    bool starts_bare_rows() {
        for (const char separator : separators_) {
            const CsvRecord row = first_record(place_.rest, separator);
            const std::size_t leading = count_leading_numbers(row);
            if (leading < columns_->required) continue;

            layout_.separator = separator;
            refuse_near_header();
            refuse_titles_like(row);
            const auto numbers = static_cast<std::size_t>(
                std::count_if(row.fields.begin(), row.fields.end(), is_number_cell));
            if ((numbers != leading && !columns_->is_cloud) || !columns_->fits(numbers)) {
                input_->fail(place_.line,
                             fmt::format("{} numbers and no header, but {} are {}: add a header "
                                         "that names the columns",
                                         numbers, columns_->what, columns_->synopsis));
            }
            use_positions(row.fields.size());
            // Text straight after the required columns is a remark, not the optional ones.
            if (numbers < std::min(row.fields.size(), columns_->count)) {
                std::fill(layout_.fields.begin() + numbers, layout_.fields.end(), no_field);
                layout_.width = row.fields.size();
            }
            refuse_rows_among_comments();
            if (header_ || !titles_.empty() || numbers > columns_->count) {
                layout_.notes.push_back(input_->named(
                    fmt::format("no header names the columns, so {} taken as {} from line {}",
                                numbers > columns_->count ? "the first are" : "they are",
                                columns_->synopsis, place_.line)));
            }
            return true;
        }
        return false;
    }

    // A line that names some of the columns is a header that lacks the rest.
    void refuse_near_header() const {
        for (auto title = titles_.rbegin(); title != titles_.rend(); ++title) {
            const Header header = as_header(*title);
            if (header.match.found > 0) input_->fail(title->line, header.match.fault(*columns_));
        }
    }

    void refuse_titles_like(const CsvRecord& row) const {
        for (const TextPlace& title : titles_) {
            const CsvRecord record = first_record(title.rest, layout_.separator);
            const bool has_numbers =
                layout_.separator == blanks
                    ? count_leading_numbers(record) > 0 || record.fields.size() == row.fields.size()
                    : std::any_of(record.fields.begin(), record.fields.end(), is_number_cell);
            const bool as_wide = record.fields.size() >= columns_->required &&
                                 layout_.separator != blanks && &title == &titles_.back();
            // A line such as "12 34" above rows with commas is a mistyped row.
            const bool starts_with_number =
                count_leading_numbers(first_record(title.rest, blanks)) >= columns_->required;
            if (has_numbers || as_wide || starts_with_number) refuse_line(title);
        }
    }

    void refuse_rows_among_comments() const {
        for (const TextPlace& comment : comments_) {
            const CsvRecord record = first_record(comment.rest, layout_.separator);
            if (!layout_.is_filler(record)) refuse_line(comment);
        }
    }

    // The first number that reads in only one way decides.
    [[nodiscard]] NumberStyle detect_number_style() const {
        const char usual = layout_.separator == ';' ? ',' : '.';
        if (layout_.separator == ',' && place_.rest.find('"') == std::string_view::npos) return {};

        std::string doubt;
        std::size_t doubt_line = 0;
        CsvRecord record;
        for (TextPlace place = place_; !place.rest.empty(); place.line += record.lines) {
            take_record(place.rest, layout_.separator, record);
            if (layout_.is_filler(record)) continue;
            for (const std::size_t field : layout_.fields) {
                if (field >= record.fields.size()) continue;
                const std::string_view cell = record.fields[field];
                if (cell.find_first_of(".,") == std::string_view::npos) continue;
                const bool by_point = parse_cell(cell, {'.', true}).has_value();
                const bool by_comma = parse_cell(cell, {',', true}).has_value();
                if (by_point != by_comma) {
                    const bool has_thousands =
                        cell.find(by_point ? ',' : '.') != std::string_view::npos;
                    return {by_point ? '.' : ',', has_thousands};
                }
                if (by_point && doubt.empty() && cell.find(usual) == std::string_view::npos) {
                    doubt = cell;
                    doubt_line = place.line;
                }
            }
        }
        if (doubt.empty()) return {usual};
        if (columns_->is_cloud) return {usual == '.' ? ',' : '.'};
        input_->fail(doubt_line, fmt::format("{} may be decimals or thousands: state the decimal "
                                             "mark (--decimal point or comma)",
                                             excerpt(doubt)));
    }

    std::string_view head_;
    const Columns* columns_;
    const Input* input_;
    std::string_view separators_ = usual_separators;
    TextPlace place_;
    TextPlace below_heading_{head_};  // No row comes before the header or a title.
    std::optional<Header> header_;
    std::vector<TextPlace> titles_;
    std::vector<TextPlace> comments_;
    CsvLayout layout_;
};

}  // namespace

bool CsvLayout::is_filler(const CsvRecord& record) const {
    if (record.fields.empty()) return true;
    if (!record.has_hash()) {
        constexpr std::string_view byte_order_mark = "\ufeff";
        const std::size_t start = record.text.starts_with(byte_order_mark) ? 3 : 0;
        return !header.empty() && record.text.substr(start) == header;
    }
    // "#7" may be a label, and "#N/A" a formula that failed: their rows are not comments.
    const std::string_view after_hash = record.fields[0].substr(1);
    if (after_hash.empty() || after_hash[0] == ' ' || after_hash[0] == '#') return true;
    std::size_t cells = 0;
    for (const std::size_t field : fields) {
        if (field == 0 && is_number_cell(after_hash)) return true;
        if (field == 0 || field >= record.fields.size()) continue;
        if (!record.fields[field].starts_with('#') && !is_number_cell(record.fields[field])) {
            return true;
        }
        ++cells;
    }
    return cells == 0;
}

bool CsvLayout::is_like_row(std::string_view line) const {
    const CsvRecord record = first_record(line, separator);
    if (record.fields.empty()) {
        return line.find(separator) != std::string::npos || line.find('"') != std::string::npos;
    }
    if (!record.has_hash()) return false;

    const std::string_view text =
        record.text.substr(std::min(record.text.find_first_not_of('#'), record.text.size()));
    const CsvRecord row = first_record(text, separator);
    if (separator == blanks ? row.fields.size() < 2 : text.find(separator) == std::string::npos) {
        return false;
    }
    bool has_number = false;
    bool has_words = false;
    for (const std::size_t field : fields) {
        if (field >= row.fields.size() || row.fields[field].empty()) continue;
        (is_number_cell(row.fields[field]) ? has_number : has_words) = true;
    }
    // A remark may hold a number, as "# width, 1920" does, but it has a space after its mark.
    return !has_words || (has_number && !text.starts_with(' '));
}

CsvLayout find_layout(std::string_view head, const Columns& columns, DecimalMark decimal,
                      const Input& input) {
    return LayoutFinder(head, columns, input).find(decimal);
}

}  // namespace raypick::io
