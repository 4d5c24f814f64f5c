#include "io/table/npy/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "io/binary.hpp"
#include "io/table/npy/header.hpp"

namespace raypick::io {
namespace {

class NpyReader final : public TableReader {
public:
    NpyReader(Input& input, const Columns& columns, const TableOptions& options, BlockSizes sizes)
        : input_(&input), columns_(&columns), threads_(options.threads) {
        NpyHeader header = read_npy_header(input);
        data_offset_ = input.position();
        if (header.structured) {
            find_named_columns(header);
        } else {
            find_plain_columns(header);
        }
        count_rows(header);
        batch_rows_ = std::max<std::size_t>(1, sizes.later / std::max<std::size_t>(row_bytes_, 16));
    }

    bool read(std::vector<double>& values) override {
        const std::size_t count = std::min<std::uint64_t>(batch_rows_, rows_ - done_);
        values.resize(count * columns_->count);
        if (count == 0) {
            if (!input_->peek(1).empty()) input_->fail("there is more data after the array");
            return false;
        }
        read_block(count);
        constexpr std::size_t grain = 4096;
        base::parallel_for(count, grain, threads_, [&](std::size_t begin, std::size_t end) {
            for (std::size_t c = 0; c < columns_->count; ++c) {
                if (sources_[c]) {
                    convert(*sources_[c], count, begin, end, &values[c]);
                } else {
                    for (std::size_t row = begin; row < end; ++row)
                        values[row * columns_->count + c] = columns_->defaults[c];
                }
            }
        });
        done_ += count;
        return true;
    }

private:
    // Where a column's numbers are in the array.
    struct Source {
        NumberType type;
        bool big_endian;
        std::size_t offset;  // It counts bytes from the start of a row.
    };

    [[nodiscard]] Source source_of(const NpyField& field, std::size_t offset) const {
        // The codes are in the order of NumberType.
        constexpr std::array<std::string_view, 11> codes = {"i1", "u1", "i2", "u2", "i4", "u4",
                                                            "i8", "u8", "f4", "f8", "f2"};
        const std::ptrdiff_t code =
            std::find(codes.begin(), codes.end(), field.kind + std::to_string(field.bytes)) -
            codes.begin();
        if (code == std::ssize(codes)) {
            input_->fail("the array's type is not an integer, or a float of 16, 32 or 64 bits");
        }
        return {static_cast<NumberType>(code), field.big_endian, offset};
    }

    // Copies the rows from `begin` to `end` of one column out of a block of `count` rows.
    void convert(const Source& source, std::size_t count, std::size_t begin, std::size_t end,
                 double* column) const {
        // In Fortran order the block holds all of one column, and then all of the next.
        const char* const first = &block_[by_columns_ ? source.offset * count : source.offset];
        const std::size_t stride = by_columns_ ? element_bytes_ : row_bytes_;
        with_type(source.type, [&]<class T>(T /*zero*/) {
            for (std::size_t row = begin; row < end; ++row) {
                column[row * columns_->count] =
                    static_cast<double>(load_unaligned<T>(first + row * stride, source.big_endian));
            }
        });
    }

    // Takes the columns' axis off the shape.
    void find_plain_columns(NpyHeader& header) {
        const bool is_empty_list = header.shape == std::vector<std::uint64_t>{0};
        if (is_empty_list) header.shape.push_back(columns_->required);
        if (header.shape.empty() || !columns_->fits(header.shape.back())) {
            input_->fail(fmt::format("the array's shape is ({}), but its last axis must hold {}",
                                     fmt::join(header.shape, ", "), columns_->synopsis));
        }
        const std::size_t count = header.shape.back();
        header.shape.pop_back();
        element_bytes_ = header.fields[0].bytes;
        row_bytes_ = count * element_bytes_;
        for (std::size_t c = 0; c < count; ++c) {
            sources_[c] = source_of(header.fields[0], c * element_bytes_);
        }
        by_columns_ = header.fortran_order && !header.shape.empty();
        if (by_columns_ && !input_->size()) {
            input_->fail("an array in Fortran order cannot come through a pipe");
        }
    }

    // A field of three, such as `origin`, stands for `origin_x`, `origin_y` and `origin_z`.
    void find_named_columns(const NpyHeader& header) {
        std::vector<std::string> names;
        std::vector<std::pair<const NpyField*, std::size_t>> places;
        for (const NpyField& field : header.fields) {
            for (std::size_t i = 0; field.count <= 3 && i < field.count; ++i) {
                names.push_back(field.count == 1 ? field.name : field.name + "xyz"[i]);
                places.emplace_back(&field, row_bytes_ + i * field.bytes);
            }
            row_bytes_ += field.count * field.bytes;
        }
        constexpr std::size_t max_row_bytes = std::size_t{1} << 20;
        if (row_bytes_ > max_row_bytes) input_->fail("the array's rows are over 1 MiB long");
        const ColumnMatch match =
            match_columns(*columns_, std::vector<std::string_view>(names.begin(), names.end()));
        if (const std::string fault = match.fault(*columns_); !fault.empty()) input_->fail(fault);
        for (std::size_t c = 0; c < columns_->count; ++c) {
            if (match.fields[c] == no_field) continue;
            const auto [field, offset] = places[match.fields[c]];
            sources_[c] = source_of(*field, offset);
        }
    }

    void count_rows(const NpyHeader& header) {
        if (header.fortran_order && header.shape.size() > 1) {
            input_->fail("rows on several axes must be in C order: use numpy.ascontiguousarray");
        }
        constexpr std::uint64_t max_bytes = std::numeric_limits<std::int64_t>::max() / 2;
        for (const std::uint64_t length : header.shape) {
            if (length != 0 && rows_ > max_bytes / row_bytes_ / length) {
                input_->fail("the array's shape is larger than any file");
            }
            rows_ *= length;
        }
        // A short file is refused now, before any of its queries is answered.
        if (input_->size() && *input_->size() < data_offset_ + rows_ * row_bytes_) fail_cut_short();
    }

    [[noreturn]] void fail_cut_short() const {
        input_->fail(fmt::format("the file ends at byte {}, but its {} rows need {}",
                                 input_->size().value_or(input_->position()), rows_,
                                 data_offset_ + rows_ * row_bytes_));
    }

    void read_block(std::size_t count) {
        block_.clear();
        const std::size_t run_bytes = by_columns_ ? element_bytes_ : row_bytes_;
        for (std::size_t offset = 0; offset < row_bytes_; offset += run_bytes) {
            if (by_columns_) input_->seek(data_offset_ + offset * rows_ + done_ * element_bytes_);
            if (!input_->read(count * run_bytes, block_)) fail_cut_short();
        }
    }

    Input* input_;
    const Columns* columns_;
    unsigned threads_;
    std::array<std::optional<Source>, max_columns> sources_;  // An absent column has none.
    bool by_columns_ = false;
    std::size_t element_bytes_ = 0;
    std::size_t row_bytes_ = 0;
    std::size_t batch_rows_ = 0;
    std::uint64_t data_offset_ = 0;
    std::uint64_t rows_ = 1;
    std::uint64_t done_ = 0;
    std::string block_;
};

}  // namespace

std::unique_ptr<TableReader> open_npy(Input& input, const Columns& columns,
                                      const TableOptions& options, BlockSizes sizes) {
    return std::make_unique<NpyReader>(input, columns, options, sizes);
}

}  // namespace raypick::io
