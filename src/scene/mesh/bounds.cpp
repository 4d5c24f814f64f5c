#include "scene/mesh/bounds.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "base/checks.hpp"
#include "base/parallel.hpp"

namespace raypick::detail {
namespace {

using Corners = std::array<glm::dvec3, 3>;

constexpr std::size_t items_per_box = 1 << 14;

// The box around all the vertices, or an empty one if any is not finite. Four vertices are twelve
// independent lanes, which compilers vectorise.
template <class Number>
Aabb box_of_all(const Number* numbers, std::size_t vertex_count) {
    constexpr std::size_t lanes = 12;
    std::array<Number, lanes> low, high, not_finite{};
    low.fill(std::numeric_limits<Number>::infinity());
    high.fill(-std::numeric_limits<Number>::infinity());
    const auto take = [&](std::size_t lane, Number x) {
        low[lane] = x < low[lane] ? x : low[lane];
        high[lane] = x > high[lane] ? x : high[lane];
        not_finite[lane] += x * 0;
    };
    std::size_t i = 0;
    for (; i + lanes <= 3 * vertex_count; i += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) take(lane, numbers[i + lane]);
    }
    for (; i < 3 * vertex_count; ++i) take(i % 3, numbers[i]);
    Aabb box;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (not_finite[lane] != 0) return {};
        const auto axis = static_cast<int>(lane % 3);
        box.min[axis] = std::min<double>(box.min[axis], low[lane]);
        box.max[axis] = std::max<double>(box.max[axis], high[lane]);
    }
    return box;
}

bool holds(const Aabb& box, const Corners& p) {
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis) {
        inside &= std::min({p[0][axis], p[1][axis], p[2][axis]}) >= box.min[axis];
        inside &= std::max({p[0][axis], p[1][axis], p[2][axis]}) <= box.max[axis];
    }
    return inside;
}

void take_in(Aabb& box, const Corners& p) {
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = std::min({box.min[axis], p[0][axis], p[1][axis], p[2][axis]});
        box.max[axis] = std::max({box.max[axis], p[0][axis], p[1][axis], p[2][axis]});
    }
}

// Gives `measure(begin, end)` for each run of the items.
template <class Measure>
std::vector<Aabb> boxes_of_runs(std::size_t count, unsigned threads, const Measure& measure) {
    std::vector<Aabb> boxes((count + items_per_box - 1) / items_per_box);
    base::parallel_for(count, items_per_box, threads, [&](std::size_t begin, std::size_t end) {
        boxes[begin / items_per_box] = measure(begin, end);
    });
    return boxes;
}

Aabb union_of(const std::vector<Aabb>& boxes) {
    Aabb whole;
    for (const Aabb& box : boxes) whole.expand(box);
    return whole;
}

template <class Wanted>
Aabb box_of_triangles(const MeshState& mesh, unsigned threads, const Wanted& wanted) {
    return union_of(
        boxes_of_runs(mesh.triangles->size(), threads, [&](std::size_t begin, std::size_t end) {
            Aabb box;
            for (std::size_t i = begin; i < end; ++i) {
                const Corners corners = corners_of(mesh, i);
                if (!holds(box, corners) && wanted(corners)) take_in(box, corners);
            }
            return box;
        }));
}

Aabb measure_bounds(const MeshState& mesh, unsigned threads) {
    if (mesh.uses_every_vertex) {
        const auto boxes =
            boxes_of_runs(mesh.vertex_count, threads, [&](std::size_t begin, std::size_t end) {
                return mesh.double_positions.size() != 0
                           ? box_of_all(
                                 reinterpret_cast<const double*>(&mesh.double_positions[begin]),
                                 end - begin)
                           : box_of_all(
                                 reinterpret_cast<const float*>(&mesh.float_positions[begin]),
                                 end - begin);
            });
        if (std::none_of(boxes.begin(), boxes.end(), [](const Aabb& box) { return box.empty(); }))
            return union_of(boxes);
    }
    return box_of_triangles(mesh, threads, [](const Corners& corners) {
        return std::all_of(corners.begin(), corners.end(), linear::is_finite);
    });
}

bool has_offset(const Aabb& bounds) {
    const glm::dvec3 offset = mesh_offset(bounds);
    return offset.x != 0 || offset.y != 0 || offset.z != 0;
}

// A box around one that has no offset has none either. So for most meshes, a few triangles settle
// it.
bool surely_has_no_offset(const MeshState& mesh) {
    if (has_offset(mesh.bounds)) return false;
    constexpr std::size_t samples = 64;
    const std::size_t count = mesh.triangles->size();
    Aabb box;
    for (std::size_t i = 0; i < count; i += count / samples + 1) {
        const Corners corners = corners_of(mesh, i);
        if (holds(box, corners) || !has_area(corners)) continue;
        take_in(box, corners);
        if (!has_offset(box)) return true;
    }
    return false;
}

}  // namespace

Aabb bounds_of_area(const MeshState& mesh, unsigned threads) {
    return box_of_triangles(mesh, threads,
                            [](const Corners& corners) { return has_area(corners); });
}

// Along an axis where the mesh is twice its size or more from zero, the offset is its middle,
// rounded to a power of two that is below that size. A float coordinate there is a multiple of
// 2^-23 of the size, and so is its difference from the offset, which is no more than the size: the
// subtraction is exact.
glm::dvec3 mesh_offset(const Aabb& bounds) {
    glm::dvec3 offset{0, 0, 0};
    if (bounds.empty()) return offset;
    const glm::dvec3 sides = linear::sub(bounds.max, bounds.min);
    const double size = std::max({sides.x, sides.y, sides.z});
    for (int axis = 0; axis < 3; ++axis) {
        if (bounds.min[axis] < 2 * size && bounds.max[axis] > -2 * size) continue;
        const double middle = (bounds.min[axis] + bounds.max[axis]) / 2;
        offset[axis] = size < 0x1p-200
                           ? middle
                           : middle - std::remainder(middle, std::ldexp(0.25, std::ilogb(size)));
    }
    return offset;
}

void set_bounds(MeshState& mesh, unsigned threads) {
    mesh.stored_bounds = mesh.bounds = measure_bounds(mesh, threads);
    check_coordinates(mesh.bounds, "a mesh");
    if (surely_has_no_offset(mesh)) return;
    const Aabb area = bounds_of_area(mesh, threads);
    if (has_offset(area)) mesh.stored_bounds = area;
    mesh.offset = mesh_offset(mesh.stored_bounds);
}

void check_coordinates(const Aabb& box, std::string_view what) {
    if (box.empty()) return;
    for (const double value : {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z}) {
        if (std::fabs(value) <= max_coordinate) continue;
        throw Error(ErrorCode::limit_exceeded, std::string(what) + " has the coordinate " +
                                                   base::to_text(value) + ", beyond the limit of " +
                                                   base::to_text(max_coordinate));
    }
}

}  // namespace raypick::detail
