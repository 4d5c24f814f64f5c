// Points as text, one to a line. The reader of tables works out the layout.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/model/cloud/readers.hpp"
#include "io/table/columns.hpp"
#include "io/table/csv/reader.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {
namespace {

// A first line with just a whole number counts the points. Its line break stays in the text, so
// that messages have the file's line numbers.
std::optional<std::uint64_t> take_point_count(std::string_view& text) {
    const std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    std::uint64_t count = 0;
    const auto [stop, error] =
        std::from_chars(text.data() + start, text.data() + text.size(), count);
    if (error != std::errc()) return std::nullopt;
    // A spreadsheet fills the row with empty cells.
    const std::size_t end =
        std::min(text.find_first_not_of(" \t,;", stop - text.data()), text.size());
    if (end < text.size() && text[end] != '\n' && text[end] != '\r') return std::nullopt;
    text.remove_prefix(end);
    return count;
}

}  // namespace

Draft read_xyz(const InputFile& file) {
    std::string storage;
    const std::string_view padded = plain_text(file.bytes, storage);
    // As with OBJ, zeros that have room for a point could be what is left of one.
    const std::string_view unpadded = without_padding(padded, std::string_view("0 0 0").size() - 1);
    std::string_view text = unpadded;
    const std::optional<std::uint64_t> count = take_point_count(text);

    std::vector<glm::dvec3> points;
    constexpr std::size_t shortest_line = std::string_view("0 0 0\n").size();
    base::reserve_large(
        points,
        std::min<std::size_t>(std::ranges::count(text, '\n'), text.size() / shortest_line) + 1);
    std::vector<std::string> notes;
    Input input(text, std::string_view());
    const auto table =
        open_csv(input, cloud_columns, {.threads = file.options.threads, .notes = &notes}, {});
    for (std::vector<double> values; table->read(values);) {
        for (std::size_t i = 0; i < values.size(); i += 3)
            points.emplace_back(values[i], values[i + 1], values[i + 2]);
    }
    if (count && *count != points.size()) {
        bad_file("line 1: the count is {}, but the file has {} points{}", *count, points.size(),
                 *count > points.size() ? ": it is truncated" : "");
    }
    if (points.empty() && !count) bad_file("the file has no points");
    Draft draft = draft_of_points(file, std::move(points));
    draft.notes.insert(draft.notes.end(), notes.begin(), notes.end());
    draft.note_padding(padded, unpadded);
    return draft;
}

}  // namespace raypick::io
