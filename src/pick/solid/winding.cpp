#include "raypick/winding.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/cancel.hpp"
#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "pick/solid/even_odd.hpp"
#include "pick/solid/nearest_distances.hpp"
#include "pick/solid/patches.hpp"
#include "raypick/inside.hpp"
#include "scene/enclosure/holders.hpp"
#include "scene/enclosure/vertical.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

constexpr std::size_t winding_points_per_run = 256;

constexpr double promised = 1e-3;

// Far fields may use this much of the promise, and rounding the rest.
constexpr double most_error = 9e-4;
constexpr double rounding_error = 2e-5;

// Most points of a mesh with holes need no tighter a tolerance for each cluster than this.
constexpr double first_tolerance = 1.5e-4;

// A sum is this near to exact where that decides whether it is rounded to a whole number.
constexpr double error_near_whole = 2e-4;

double gap_from_whole(double number) { return std::fabs(number - std::round(number)); }

double allowed_error(const bvh::BoundedSum& sum) {
    const double gap = gap_from_whole(sum.value);
    return gap >= promised ? most_error
                           : std::max(promised - rounding_error - gap, error_near_whole);
}

// A value that is surely within the promise of a whole number is rounded to it. One that may be on
// either side of that limit is put just outside, which is as accurate.
double tidied(const bvh::BoundedSum& sum) {
    const double whole = std::round(sum.value) + 0;
    const double gap = gap_from_whole(sum.value);
    if (gap + sum.error + rounding_error <= promised) return whole;
    return whole + std::copysign(std::max(gap, promised * (1 + 0x1p-20)), sum.value - whole);
}

struct Winding {
    double number = 0;
    bool on_surface = false;

    [[nodiscard]] bool is_inside() const { return on_surface || std::fabs(number) >= 0.5; }
};

// The threads of a call share this.
class WindingFinder {
public:
    explicit WindingFinder(const Call& call)
        : call_(call),
          patches_(patches_of(call.state, call.query.mask, static_cast<bool>(call.query.filter),
                              call.threads)) {}

    [[nodiscard]] Winding find(std::size_t row, const glm::dvec3& point) const {
        const glm::dvec3 sizes = linear::sizes_of(point);
        if (!is_kept(call_.query, point) || std::max({sizes.x, sizes.y, sizes.z}) > max_coordinate)
            return {};
        const bvh::Double3 origin = bvh::flushed(doubles_of(point));
        Winding winding = count_crossings(row, origin);
        if (!patches_->parts.empty()) winding.number += tidied(sum_over_patches(row, origin));
        return winding;
    }

private:
    [[nodiscard]] bool counts(std::size_t row, ObjectId object) const {
        return call_.filter_accepts(row, {.t = 0, .object = object});
    }

    // As the tolerance falls, more clusters add to the error, which falls as about its 2/3 power.
    [[nodiscard]] bvh::BoundedSum sum_over_patches(std::size_t row,
                                                   const bvh::Double3& origin) const {
        for (double tolerance = first_tolerance;;) {
            base::check_cancelled();
            bvh::BoundedSum sum;
            for (const auto& [object, tree] : patches_->parts) {
                if (!counts(row, object)) continue;
                const auto [value, error] = tree.curtains_at(origin, static_cast<float>(tolerance));
                sum = {sum.value + value, sum.error + error};
            }
            const double share = allowed_error(sum) / sum.error;
            if (!(share < 1)) return sum;
            tolerance *= 0.6 * share * std::sqrt(share);
        }
    }

    [[nodiscard]] Winding count_crossings(std::size_t row, const bvh::Double3& origin) const {
        bool on_surface = false;
        const auto wanted = [&](const bvh::Instance& instance) {
            return counts(row, ObjectId{instance.object});
        };
        const auto settle = [&](const bvh::Instance& instance, std::uint32_t triangle) {
            const ObjectSpace space = object_space(call_.scene, ObjectId{instance.object});
            const Passage passage =
                passage_through(world_triangle(*space.object, triangle), origin);
            on_surface =
                on_surface || passage.touches ||
                lies_on_stored(instance, stored_triangle(space, triangle), vector_of(origin));
            const bool mirrors = instance.mirrored || instance.flipped;
            return !passage.above ? 0 : mirrors ? -passage.side : passage.side;
        };
        bvh::CrossingCount task{call_.job.world, call_.query.mask, {}, settle};
        if (call_.query.filter) task.wanted = wanted;
        const int count = bvh::kernels().count_crossings(task, {origin, {0, 0, 1}, 0, infinity});
        return {static_cast<double>(count), on_surface};
    }

    const Call& call_;
    std::shared_ptr<const Patches> patches_;
};

template <class Store>
void find_windings(const Scene& scene, std::span<const glm::dvec3> points, const Query& query,
                   const Store& store) {
    const Call call(scene, query, points.size(), "points");
    call.need_triangles("the winding number");
    if (points.empty()) return;
    const WindingFinder finder(call);
    const auto run = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) store(i, finder.find(i, points[i]));
    };
    base::parallel_for(points.size(), winding_points_per_run, query.threads, run);
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

double winding_number(const Scene& scene, const glm::dvec3& point, const Query& query) {
    double number = 0;
    winding_number(scene, {&point, 1}, {&number, 1}, query);
    return number;
}

void winding_number(const Scene& scene, std::span<const glm::dvec3> points,
                    std::span<double> numbers, const Query& query) {
    base::check_same_size(numbers.size(), "results", points.size(), "points");
    detail::find_windings(scene, points, query, [&](std::size_t i, const detail::Winding& winding) {
        numbers[i] = winding.number;
    });
}

bool inside(const Scene& scene, const glm::dvec3& point, InsideRule rule, const Query& query) {
    std::uint8_t is_inside = 0;
    inside(scene, {&point, 1}, {&is_inside, 1}, rule, query);
    return is_inside != 0;
}

void inside(const Scene& scene, std::span<const glm::dvec3> points,
            std::span<std::uint8_t> is_inside, InsideRule rule, const Query& query) {
    if (rule == InsideRule::even_odd) return inside(scene, points, is_inside, query);
    base::check_same_size(is_inside.size(), "results", points.size(), "points");
    detail::find_windings(scene, points, query, [&](std::size_t i, const detail::Winding& winding) {
        is_inside[i] = winding.is_inside() ? 1 : 0;
    });
}

double signed_distance(const Scene& scene, const glm::dvec3& point,
                       const SignedDistanceOptions& options, const Query& query) {
    double distance = 0;
    signed_distance(scene, {&point, 1}, {&distance, 1}, options, query);
    return distance;
}

void signed_distance(const Scene& scene, std::span<const glm::dvec3> points,
                     std::span<double> distances, const SignedDistanceOptions& options,
                     const Query& query) {
    base::check_same_size(distances.size(), "results", points.size(), "points");
    detail::find_distances(scene, points, distances, options.max_distance, query);
    std::vector<std::uint8_t> is_inside(points.size());
    inside(scene, points, is_inside, options.rule, query);
    const base::StandardRounding rounding;
    // Subtracting from zero leaves +0 on the surface.
    for (std::size_t i = 0; i < points.size(); ++i)
        distances[i] = is_inside[i] != 0 ? 0 - distances[i] : distances[i];
}

}  // namespace raypick
