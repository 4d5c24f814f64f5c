#include "embree_sensors.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "batch/order/median_split.hpp"
#include "batch/order/sorted_directions.hpp"
#include "oracle/embree/forms.hpp"

namespace raypick::bench {
namespace {

using oracle::block_side;
using oracle::block_size;
namespace embree = oracle::embree;

constexpr std::size_t points_per_group = 256;

RTCRay ray_from(const glm::vec3& origin, const glm::vec3& direction) {
    return {origin.x,    origin.y, origin.z, 0,   direction.x, direction.y,
            direction.z, 0,        infinity, ~0U, 0,           0};
}

// These are the vectors that differ among a block's rays.
struct Lanes {
    std::array<float, block_size + 1> x, y, z;
    std::array<std::uint32_t, block_size + 1> rows;

    void set(std::size_t i, const glm::vec3& v, std::size_t row) {
        x[i] = v.x;
        y[i] = v.y;
        z[i] = v.z;
        rows[i] = static_cast<std::uint32_t>(row);
    }
    [[nodiscard]] glm::vec3 at(std::size_t i) const { return {x[i], y[i], z[i]}; }
};

// Calls `trace(lanes, count)` for each block of those `vectors` from `begin` to `end` that are
// wanted.
template <class Wanted, class Trace>
void in_blocks(std::span<const glm::vec3> vectors, std::size_t begin, std::size_t end,
               const Wanted& wanted, const Trace& trace) {
    Lanes lanes;
    for (std::size_t row = begin; row < end;) {
        std::size_t count = 0;
        for (; row < end && count < block_size; ++row) {
            lanes.set(count, vectors[row], row);
            count += wanted(row) ? 1 : 0;
        }
        if (count == 0) return;
        for (std::size_t i = count; i % 16 != 0; ++i) lanes.set(i, lanes.at(count - 1), 0);
        trace(lanes, count);
    }
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::uint32_t* order) {
    std::vector<T> sorted(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) sorted[i] = values[order[i]];
    return sorted;
}

}  // namespace

void embree_scan(const embree::Tree& tree, const embree::Mode& mode,
                 std::span<const glm::vec3> directions, std::size_t width,
                 std::span<const glm::dmat4> poses, std::span<Hit> hits) {
    const base::ScopedRounding flush(base::flushing_mode);
    std::vector<Lanes> blocks;
    for (std::size_t left = 0; left < width; left += block_side) {
        for (std::size_t top = 0; top < directions.size() / width; top += block_side) {
            Lanes& block = blocks.emplace_back();
            for (std::size_t i = 0; i < block_size; ++i) {
                const std::size_t row =
                    (top + oracle::square_y[i]) * width + left + oracle::square_x[i];
                block.set(i, directions[row], row);
            }
        }
    }
    embree::in_mode<false>(tree.scene.get(), mode, [&](auto& tracer) {
        for (std::size_t p = 0; p < poses.size(); ++p) {
            const glm::mat3 turn(poses[p]);
            const glm::vec3 origin(glm::dvec3(poses[p][3]) - tree.input->centre);
            Hit* const found = hits.data() + p * directions.size();
            for (const Lanes& block : blocks) {
                tracer.trace(
                    block_size, [&](std::size_t i) { return ray_from(origin, turn * block.at(i)); },
                    [&](std::size_t i, const auto& slot, std::size_t lane) {
                        found[block.rows[i]] = embree::hit_in(slot, lane);
                    });
            }
        }
    });
}

std::vector<std::uint32_t> sort_for_embree(Study& study) {
    study.directions =
        in_order(study.directions, detail::SortedDirections(study.directions).pattern().order);
    // Points that face one way have the same directions behind them, so they go together.
    std::array<std::vector<detail::PlacedRow<3>>, 6> sides;
    for (std::uint32_t row = 0; row < study.points.size(); ++row) {
        const glm::vec3 point(study.points[row] - study.points[0]);
        const glm::vec3 normal = study.normals.empty() ? glm::vec3(0) : study.normals[row];
        const int axis = bvh::axes_along(bvh::Float3{normal.x, normal.y, normal.z}).z;
        sides[2 * axis + (normal[axis] < 0 ? 1 : 0)].push_back({{point.x, point.y, point.z}, row});
    }
    std::vector<std::uint32_t> order;
    for (auto& side : sides) {
        detail::split_at_medians<3>(side, 4);
        for (const auto& placed : side) order.push_back(placed.row);
    }
    study.points = in_order(study.points, order.data());
    study.normals = in_order(study.normals, order.data());
    return order;
}

void embree_exposure(const embree::Tree& tree, const embree::Mode& mode, const Study& study,
                     bool by_point, std::size_t stride, std::span<double> sums) {
    const base::ScopedRounding flush(base::flushing_mode);
    std::vector<glm::vec3> origins;
    origins.reserve(study.points.size());
    for (const glm::dvec3& point : study.points) origins.emplace_back(point - tree.input->centre);
    const std::vector<glm::vec3>& directions = study.directions;
    const auto faces = [&](std::size_t point, std::size_t direction) {
        return study.normals.empty() || glm::dot(study.normals[point], directions[direction]) > 0;
    };
    std::fill(sums.begin(), sums.end(), 0);

    const auto from_point = [&](auto& tracer, std::size_t p) {
        unsigned seen = 0;
        in_blocks(
            directions, 0, directions.size(), [&](std::size_t d) { return faces(p, d); },
            [&, origin = origins[p]](const Lanes& lanes, std::size_t count) {
                tracer.trace(
                    count, [&](std::size_t i) { return ray_from(origin, lanes.at(i)); },
                    [&](std::size_t /*i*/, const auto& slot, std::size_t lane) {
                        seen += embree::is_blocked(slot, lane) ? 0 : 1;
                    });
            });
        sums[p] = seen;
    };
    const auto along_direction = [&](auto& tracer, std::size_t d, std::size_t begin,
                                     std::size_t end) {
        in_blocks(
            origins, begin, end, [&](std::size_t p) { return faces(p, d); },
            [&, direction = directions[d]](const Lanes& lanes, std::size_t count) {
                tracer.trace(
                    count, [&](std::size_t i) { return ray_from(lanes.at(i), direction); },
                    [&](std::size_t i, const auto& slot, std::size_t lane) {
                        sums[lanes.rows[i]] += embree::is_blocked(slot, lane) ? 0 : 1;
                    });
            });
    };
    embree::in_mode<true>(tree.scene.get(), mode, [&](auto& tracer) {
        for (std::size_t begin = 0; begin < origins.size(); begin += stride * points_per_group) {
            const std::size_t end = std::min(begin + points_per_group, origins.size());
            if (by_point) {
                for (std::size_t p = begin; p < end; ++p) from_point(tracer, p);
            } else {
                for (std::size_t d = 0; d < directions.size(); ++d)
                    along_direction(tracer, d, begin, end);
            }
        }
    });
}

}  // namespace raypick::bench
