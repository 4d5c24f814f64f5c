#include "pick/visibility/study.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/buffer.hpp"
#include "base/cancel.hpp"
#include "base/linear.hpp"
#include "base/parallel.hpp"
#include "batch/order/point_order.hpp"
#include "batch/trace.hpp"
#include "batch/trial.hpp"
#include "pick/visibility/point_rays.hpp"

namespace raypick::detail {
namespace {

// A slab is the points whose answers are held at once. It has this many sets, which is 16 MB.
constexpr std::size_t sets_per_slab = 1 << 19;

// Fewer points do not repay preparing a dome, and fewer directions share too little in one.
constexpr std::size_t least_points_for_domes = 24;
constexpr std::size_t least_directions_for_domes = 8;

// The more points a task has, the less its preparation counts, or the denser its tiles are.
constexpr std::size_t least_points_per_task = 128;
constexpr std::size_t most_points_per_dome_task = 4096;
constexpr std::size_t most_points_per_array = 1 << 16;

StudyOrder choose_order(const Call& call, std::size_t points, std::size_t directions) {
    if (directions < least_directions_for_domes) return StudyOrder::by_direction;
    if (points >= least_points_for_domes && !call.query.bounds_only && !call.has_caps())
        return StudyOrder::domes;
    return points > directions ? StudyOrder::by_direction : StudyOrder::by_point;
}

bool holds(const bvh::DomeSet& set, std::size_t i) {
    return (set[i / bvh::fan_rays] >> i % bvh::fan_rays & 1) != 0;
}

void drop(bvh::DomeSet& set, std::size_t i) {
    set[i / bvh::fan_rays] &= ~(std::uint64_t{1} << i % bvh::fan_rays);
}

// A task is some neighbouring points and one part of the sky. Each set starts with the rays to
// cast.
struct StudyTask {
    const bvh::DomeDirections& dome;
    std::span<const bvh::Double3> origins;
    bvh::DomeSet* sets;
    base::FunctionRef<std::size_t(std::size_t point)> row_of;
};

void cast_domes(const Call& call, const StudyTask& task) {
    PointRays rays(call, call.query.to_surface, task.row_of);
    std::vector<std::uint8_t> scratch(task.origins.size());
    rays.call.job.blocked = scratch.data();
    const bvh::Steps steps = call.route.kernels->trace_dome(
        rays.call.job, {task.dome, task.origins.size(), task.origins.data(), task.sets});
    record(call, steps);
    // A dome's ray gains about a quarter as much from a merged tree as a scattered one does.
    if (!has_filter(call.job)) count_rays(call.state, steps[bvh::Step::fan_ray] / 4);
}

// Casts an array of rays for each point, or for each direction.
void cast_arrays(const Call& call, const StudyTask& task, bool by_point) {
    const std::size_t arrays = by_point ? task.origins.size() : task.dome.count;
    const std::size_t length = by_point ? task.dome.count : task.origins.size();
    const base::Buffer<bvh::Ray> rays(length);
    std::vector<std::array<std::uint32_t, 2>> pairs(length);  // Each is a point and a direction.
    std::vector<std::uint8_t> blocked(length);
    const auto row_of = [&](std::size_t ray) { return task.row_of(pairs[ray][0]); };
    PointRays array(call, call.query.to_surface, row_of);
    array.call.job.blocked = blocked.data();
    for (std::uint32_t outer = 0; outer < arrays; ++outer) {
        base::check_cancelled();
        std::size_t count = 0;
        for (std::uint32_t inner = 0; inner < length; ++inner) {
            const auto [p, d] = pairs[count] =
                by_point ? std::array{outer, inner} : std::array{inner, outer};
            rays[count] = {task.origins[p], task.dome.directions[d], 0, task.dome.t_max[d]};
            count += holds(task.sets[p], d) ? 1 : 0;
        }
        trace_rows(array.call, rays.data(), 0, count);
        for (std::size_t i = 0; i < count; ++i) {
            if (blocked[i] != 0) drop(task.sets[pairs[i][0]], pairs[i][1]);
        }
    }
}

// These are the finite points of a slab, sorted.
struct Slab {
    Slab(std::span<const glm::dvec3> points, std::span<const glm::vec3> all_normals,
         std::size_t first_row, std::size_t count, unsigned threads)
        : first(first_row),
          order(order_of_points(points.subspan(first, count), threads)),
          origins(order.size()),
          normals(all_normals.empty() ? 0 : order.size()) {
        base::parallel_for(order.size(), 1 << 14, threads, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                origins[i] = doubles_of(points[first + order[i]]);
                if (all_normals.empty()) continue;
                const glm::dvec3 normal = linear::in_double(all_normals[first + order[i]]);
                normals[i] = linear::is_finite(normal) ? floats_of(normal) : bvh::Float3{};
            }
        });
    }

    std::size_t first;
    std::vector<std::uint32_t> order;
    base::Buffer<bvh::Double3> origins;
    base::Buffer<bvh::Float3> normals;
};

// Leaves the set of point p and a part of the sky in `sets[part * points + p]`.
void cast_slab(const Call& call, const Slab& slab, std::span<const SkyPart> sky, StudyOrder order,
               bvh::DomeSet* sets) {
    const std::size_t points = slab.order.size();
    const std::size_t threads = base::thread_count(call.threads);
    const std::size_t share =
        std::clamp(points * sky.size() / (threads > 1 ? 6 * threads : 1), least_points_per_task,
                   order == StudyOrder::domes ? most_points_per_dome_task : most_points_per_array);
    const std::size_t groups = (points + share - 1) / share;
    base::parallel_for(
        groups * sky.size(), 1, call.threads, [&](std::size_t i, std::size_t /*end*/) {
            const std::size_t part = i % sky.size();
            const std::uint64_t group = i / sky.size();
            const auto begin = static_cast<std::size_t>(group * points / groups);
            const auto count = static_cast<std::size_t>((group + 1) * points / groups - begin);
            const auto row_of = [&](std::size_t point) {
                return slab.first + slab.order[begin + point];
            };
            const StudyTask task{sky[part].dome,
                                 {&slab.origins[begin], count},
                                 sets + part * points + begin,
                                 row_of};
            if (slab.normals.size() == 0) {
                std::fill_n(task.sets, count, sky[part].all);
            } else {
                call.route.kernels->find_facing(task.dome, &slab.normals[begin], count, task.sets);
            }
            order == StudyOrder::domes ? cast_domes(call, task)
                                       : cast_arrays(call, task, order == StudyOrder::by_point);
        });
}

}  // namespace

void run_study(const Call& call, std::span<const glm::dvec3> points,
               std::span<const glm::vec3> directions, const DirectionOptions& options,
               base::FunctionRef<void(std::size_t row, const Seen& seen)> take, StudyOrder order) {
    const std::vector<SkyPart> sky = cut_sky(directions, options.max_distance);
    if (sky.empty()) return;
    const std::size_t most =
        std::min(points.size(), std::max<std::size_t>(sets_per_slab / sky.size(), 1));
    if (order == StudyOrder::automatic) order = choose_order(call, most, directions.size());
    const base::Buffer<bvh::DomeSet> sets(most * sky.size());
    const std::size_t slabs = most == 0 ? 0 : (points.size() + most - 1) / most;
    for (std::size_t i = 0, first = 0; i < slabs; ++i) {
        const std::size_t count = (points.size() - first) / (slabs - i);
        const Slab slab(points, options.normals, first, count, call.threads);
        cast_slab(call, slab, sky, order, sets.data());
        const std::size_t finite = slab.order.size();
        base::parallel_for(finite, 2048 / sky.size() + 1, call.threads,
                           [&](std::size_t begin, std::size_t end) {
                               for (std::size_t p = begin; p < end; ++p)
                                   take(first + slab.order[p], {sky, &sets[p], finite});
                           });
        first += count;
    }
}

}  // namespace raypick::detail
