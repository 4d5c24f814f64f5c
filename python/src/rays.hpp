// Making rays from NumPy's separate arrays.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "raypick/ray.hpp"

namespace raypick::python {

// An array of floats or doubles. It has a stride in bytes for each axis of the batch, and one more
// for its columns. A stride of zero repeats.
struct Table {
    const char* data = nullptr;
    std::vector<std::ptrdiff_t> strides;
    bool is_double = false;
};

struct RayTables {
    std::vector<std::ptrdiff_t> shape;  // It has at least one axis.
    Table origins, directions, t_min, t_max;
};

// Fills `rays` from the tables' rows.
void pack_rays(const RayTables& tables, std::span<Ray> rays, unsigned threads);

}  // namespace raypick::python
