// The columns that each kind of query has, and the names that they go by.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace raypick::io {

inline constexpr std::size_t max_columns = 8;
inline constexpr std::size_t no_field = std::numeric_limits<std::size_t>::max();

// One way to name every column, in lower-case letters.
using Naming = std::array<std::string_view, max_columns>;

struct Columns {
    std::string_view what;      // Messages call the rows this, as in "rays".
    std::string_view synopsis;  // Messages list the columns so, as in "x,y".
    std::size_t required;       // Every row has the first `required` of the `count` columns.
    std::size_t count;
    std::array<double, max_columns> defaults;  // An absent column takes its default.
    std::span<const Naming> namings;           // The usual naming comes first.
    // In a point cloud, any columns may follow these with no header, and no number has thousands.
    bool is_cloud = false;

    [[nodiscard]] std::string_view name(std::size_t column) const { return namings[0][column]; }
    // Says whether a row of so many numbers can be read with no header.
    [[nodiscard]] bool fits(std::size_t numbers) const {
        return numbers == required || numbers == count || (is_cloud && numbers > count);
    }
};

extern const Columns ray_columns;
extern const Columns pixel_columns;
extern const Columns point_columns;
extern const Columns cloud_columns;
// These are points that may have normals, and directions that may have weights. An absent normal
// is infinite.
extern const Columns sensor_columns;
extern const Columns direction_columns;

// Where a header puts the columns.
struct ColumnMatch {
    // Each column has the index of its field, or `no_field`.
    std::array<std::size_t, max_columns> fields{};
    std::size_t found = 0;  // This counts only required columns.
    std::string_view missing;
    std::string_view repeated;

    // Says why the header cannot be used, or is empty if it can.
    [[nodiscard]] std::string fault(const Columns& columns) const;
};

// Finds the columns under the first naming that is there whole, or else the one that comes nearest.
// Case, spaces, punctuation and a unit in brackets make no difference.
ColumnMatch match_columns(const Columns& columns, std::span<const std::string_view> header);

}  // namespace raypick::io
