// Reads a block of text, cuts it between records, and parses the pieces in parallel.
#include "io/table/csv/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "io/input.hpp"
#include "io/printable.hpp"
#include "io/table/csv/layout.hpp"

namespace raypick::io {
namespace {

// Without a limit, a stray quote or a file that is not a table would be held in memory whole.
constexpr std::size_t max_record_bytes = std::size_t{1} << 20;

// A spreadsheet may end in thousands of empty rows, so only the first few are named.
constexpr std::size_t max_rows_named = 10;

// A spreadsheet's sums would otherwise read as one more query.
bool is_total_label(std::string_view field) {
    return field == "Total" || field == "TOTAL" || field == "total" || field == "Grand Total";
}

// The alignment keeps two threads from writing to one cache line.
struct alignas(128) CsvPiece {
    std::string_view text;
    std::vector<double> values;
    std::size_t lines = 0;  // The count stops at the fault, if there is one.
    std::string fault;
    std::vector<SkippedRow> skipped_rows;  // Their lines count from the piece's start.
};

class CsvReader final : public TableReader {
public:
    CsvReader(Input& input, const Columns& columns, const TableOptions& options, BlockSizes sizes)
        : input_(&input),
          text_(input),
          columns_(&columns),
          threads_(options.threads),
          notes_(options.notes),
          sizes_(sizes) {
        more_ = text_.read(sizes.first, block_);
        layout_ = find_layout(complete_text(), columns, options.decimal, input);
        for (const std::string& text : layout_.notes) note(text);
        note_skipped(std::exchange(layout_.skipped_rows, {}), 0);
        block_.erase(0, layout_.data_offset);
        line_ = layout_.data_line;
    }

    bool read(std::vector<double>& values) override {
        values.clear();
        while (values.empty() && (more_ || !block_.empty())) {
            if (more_) more_ = text_.read(sizes_.later, block_);
            block_.erase(0, parse_block(values));
            if (block_.size() > max_record_bytes) {
                input_->fail(line_,
                             "this row is over 1 MiB long, or has a quote that never closes");
            }
        }
        if (values.empty() && skipped_count_ > max_rows_named) {
            note(input_->named(fmt::format("line {}: this is the last of {} rows that were skipped",
                                           last_skipped_line_, std::exchange(skipped_count_, 0))));
        }
        return !values.empty();
    }

private:
    void note(std::string text) const {
        if (notes_ != nullptr) notes_->push_back(std::move(text));
    }

    void note_skipped(std::span<const SkippedRow> rows, std::uint64_t first_line) {
        for (const auto& [line, text] : rows) {
            last_skipped_line_ = first_line + line;
            if (++skipped_count_ > max_rows_named) continue;
            const bool has_hash = text.find('#') != std::string_view::npos;
            note(input_->named(fmt::format("line {}: {}, so it is skipped and has no {} number",
                                           last_skipped_line_,
                                           has_hash ? "the row " + excerpt(text) + " starts with #"
                                                    : "the row's cells are all empty",
                                           columns_->is_cloud ? "point" : "query")));
        }
    }

    [[nodiscard]] std::string_view complete_text() const {
        return more_ ? whole_lines(block_) : block_;
    }

    // Returns the bytes used.
    std::size_t parse_block(std::vector<double>& values) {
        std::string_view text = complete_text();
        std::size_t count = 0;
        std::size_t used = 0;
        for (std::string_view piece; !(piece = take_piece(text)).empty(); used += piece.size()) {
            if (count == pieces_.size()) pieces_.emplace_back();
            pieces_[count++].text = piece;
        }
        base::parallel_for(count, 1, threads_,
                           [&](std::size_t i, std::size_t /*end*/) { parse_piece(pieces_[i]); });
        for (const CsvPiece& piece : std::span(pieces_).first(count)) {
            note_skipped(piece.skipped_rows, line_);
            line_ += piece.lines;
            if (!piece.fault.empty()) input_->fail(line_, piece.fault);
            values.insert(values.end(), piece.values.begin(), piece.values.end());
        }
        return used;
    }

    // Takes whole records off `text`. Where there are no quotes, every line ends a record.
    std::string_view take_piece(std::string_view& text) const {
        std::string_view rest = text.substr(std::min(sizes_.piece, text.size()));
        take_text_line(rest);
        const std::size_t wanted = text.size() - rest.size();
        if (text.substr(0, wanted).find('"') != std::string_view::npos) {
            CsvRecord record;
            for (rest = text; text.size() - rest.size() < wanted;) {
                std::string_view after = rest;
                take_record(after, layout_.separator, record);
                // The next block may close the quote.
                if (record.broken_quote && after.empty() && more_) break;
                rest = after;
            }
        }
        const std::string_view piece = text.substr(0, text.size() - rest.size());
        text = rest;
        return piece;
    }

    void parse_piece(CsvPiece& piece) const {
        piece.values.clear();
        piece.lines = 0;
        piece.fault.clear();
        piece.skipped_rows.clear();
        CsvRecord record;
        for (std::string_view text = piece.text; !text.empty(); piece.lines += record.lines) {
            std::string_view from_record = text;
            take_record(text, layout_.separator, record);
            if (record.broken_quote || !layout_.is_filler(record)) {
                if (!parse_row(record, piece)) return;
            } else if (const auto line = take_text_line(from_record); layout_.is_like_row(line)) {
                piece.skipped_rows.push_back({piece.lines, line});
            }
        }
    }

    bool parse_row(const CsvRecord& record, CsvPiece& piece) const {
        if (record.broken_quote) {
            piece.fault = "a quote opens here and does not close at the end of a field";
            return false;
        }
        if (is_total_label(record.fields[0])) {
            piece.fault = "this is a row of totals, not a query: remove it";
            return false;
        }
        if (!has_right_width(record)) {
            piece.fault = width_fault(record);
            return false;
        }
        for (std::size_t column = 0; column < columns_->count; ++column) {
            const std::size_t field = layout_.fields[column];
            const std::string_view cell = field < record.fields.size() ? record.fields[field] : "";
            double& value = piece.values.emplace_back(columns_->defaults[column]);
            if (cell.empty() && column >= columns_->required) continue;
            if (!parse_cell(cell, layout_.style, value)) {
                piece.fault = cell_fault(column, cell);
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] bool has_right_width(const CsvRecord& record) const {
        const std::size_t count = record.fields.size();
        if (count > layout_.width) return false;
        // With no header, a row has all of the optional columns or none: one extra number could be
        // anything, such as half of a number with a decimal comma.
        if (layout_.header.empty()) {
            return count <= columns_->required || count >= columns_->count ||
                   layout_.fields[columns_->required] == no_field;
        }
        // Between blanks, a missing value would move the later ones into its column.
        return layout_.separator != blanks || count == layout_.width;
    }

    [[nodiscard]] std::string width_fault(const CsvRecord& record) const {
        const std::string expected =
            layout_.header.empty() ? fmt::format("{} are {}", columns_->what, columns_->synopsis)
                                   : fmt::format("the header has {}", layout_.width);
        return fmt::format("{} has {} fields, but {}", excerpt(record.text), record.fields.size(),
                           expected);
    }

    [[nodiscard]] std::string cell_fault(std::size_t column, std::string_view cell) const {
        const std::string_view name = columns_->name(column);
        if (cell.empty()) return fmt::format("{} has no value", name);
        if (!is_number_cell(cell)) {
            return fmt::format("{} is {}, which is not a number", name, excerpt(cell));
        }
        return fmt::format("{} is {}, but the decimal mark here is a {}: use one mark throughout{}",
                           name, excerpt(cell), layout_.style.decimal == '.' ? "point" : "comma",
                           columns_->is_cloud ? "" : ", or state it (--decimal point or comma)");
    }

    Input* input_;
    TextInput text_;
    const Columns* columns_;
    unsigned threads_;
    std::vector<std::string>* notes_;
    BlockSizes sizes_;
    CsvLayout layout_;
    std::string block_;  // This text has been read and not yet parsed.
    bool more_ = true;
    std::uint64_t line_ = 1;  // `block_` starts on this line.
    std::vector<CsvPiece> pieces_;
    std::uint64_t skipped_count_ = 0;
    std::uint64_t last_skipped_line_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> open_csv(Input& input, const Columns& columns,
                                      const TableOptions& options, BlockSizes sizes) {
    return std::make_unique<CsvReader>(input, columns, options, sizes);
}

}  // namespace raypick::io
