#include "rays.hpp"

#include <algorithm>
#include <cstring>

#include "base/parallel.hpp"

namespace raypick::python {
namespace {

constexpr std::size_t rows_per_task = 16384;

// These are the rows of a table along its last axis, from one row on.
class Line {
public:
    Line(const Table& table, std::span<const std::ptrdiff_t> shape, std::ptrdiff_t row)
        : data_(table.data),
          row_stride_(table.strides[shape.size() - 1]),
          column_stride_(table.strides[shape.size()]),
          is_double_(table.is_double) {
        for (std::size_t axis = shape.size(); axis-- > 0; row /= shape[axis])
            data_ += row % shape[axis] * table.strides[axis];
    }

    template <class Number>
    [[nodiscard]] Number read(std::ptrdiff_t row, std::ptrdiff_t column) const {
        const char* cell = data_ + row * row_stride_ + column * column_stride_;
        if (is_double_) {
            double value = 0;
            std::memcpy(&value, cell, sizeof value);
            return static_cast<Number>(value);
        }
        float value = 0;
        std::memcpy(&value, cell, sizeof value);
        return value;
    }

private:
    const char* data_;
    std::ptrdiff_t row_stride_, column_stride_;
    bool is_double_;
};

void pack_line(const RayTables& tables, std::ptrdiff_t first, std::ptrdiff_t count, Ray* rays) {
    const Line origins(tables.origins, tables.shape, first);
    const Line directions(tables.directions, tables.shape, first);
    const Line t_min(tables.t_min, tables.shape, first);
    const Line t_max(tables.t_max, tables.shape, first);
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        Ray& ray = rays[first + i];
        for (int axis = 0; axis < 3; ++axis) {
            ray.origin[axis] = origins.read<double>(i, axis);
            ray.direction[axis] = directions.read<float>(i, axis);
        }
        ray.t_min = t_min.read<float>(i, 0);
        ray.t_max = t_max.read<float>(i, 0);
    }
}

}  // namespace

void pack_rays(const RayTables& tables, std::span<Ray> rays, unsigned threads) {
    base::parallel_for(
        rays.size(), rows_per_task, threads, [&](std::size_t begin, std::size_t end) {
            const std::ptrdiff_t length = tables.shape.back();
            const auto last = static_cast<std::ptrdiff_t>(end);
            for (auto row = static_cast<std::ptrdiff_t>(begin); row < last;) {
                const std::ptrdiff_t count = std::min(last - row, length - row % length);
                pack_line(tables, row, count, rays.data());
                row += count;
            }
        });
}

}  // namespace raypick::python
