#include "raypick/nearest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "base/cancel.hpp"
#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "batch/call.hpp"
#include "bvh/kernel_table.hpp"
#include "bvh/trace/nearest_search.hpp"
#include "pick/object_triangles.hpp"
#include "pick/solid/closest_point.hpp"
#include "pick/solid/nearest_distances.hpp"
#include "pick/solid/nearest_mark.hpp"
#include "scene/kernel_types.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

using linear::dot;
using linear::sub;

constexpr std::size_t nearest_points_per_run = 256;

// One tree as the kernel measures it.
struct TreeMetric {
    bvh::Metric metric;
    double units = 1;  // One unit of the world is this many of the metric.
    double slack = 0;  // How much nearer a computed distance may be than the metric says.

    // Axes that are square to within this are taken as square. That shortens no distance by more
    // than the same fraction, by Gershgorin's theorem.
    static constexpr double least_shear = 0x1p-21;

    [[nodiscard]] float limit_for(double distance) const {
        const double limit = (distance + slack) * units * (1 + 2 * least_shear);
        return limit < bvh::largest_float ? static_cast<float>(limit) : bvh::infinity;
    }
};

// What is worth keeping of an object from one point to the next.
struct MeasuredObject {
    ObjectId id = no_object;
    ObjectSpace space{};
    glm::dvec3 scale{0};   // The length in the world of each stored axis.
    glm::dvec3 extent{0};  // The largest size of each stored coordinate.
    bvh::Metric axes;

    MeasuredObject() = default;
    MeasuredObject(const Scene& scene, ObjectId object)
        : id(object), space(object_space(scene, object)) {
        const Aabb& bounds = state_of(*space.mesh).stored_bounds;
        std::array<glm::dvec3, 3> units;
        for (int i = 0; i < 3; ++i) {
            const glm::dvec3 axis = linear::column(space.world_from_stored, i);
            scale[i] = linear::length(axis);
            extent[i] = std::max(space.offset[i] - bounds.min[i], bounds.max[i] - space.offset[i]);
            units[i] = linear::scaled(axis, 1 / scale[i]);
            axes.axes[i] = floats_of(units[i]);
        }
        axes.sheared =
            std::max({std::abs(dot(units[0], units[1])), std::abs(dot(units[1], units[2])),
                      std::abs(dot(units[2], units[0]))}) > TreeMetric::least_shear;
    }

    // `from_stored` takes stored vertices to where they are from `point`.
    [[nodiscard]] TreeMetric metric_at(const glm::dvec3& point,
                                       const glm::dmat4& from_stored) const {
        TreeMetric tree{axes};
        tree.metric.point = move_ray(space, {.origin = point}).origin;
        const glm::dvec3 moved = vector_of(tree.metric.point);
        const double reach = scale.x * (std::abs(moved.x) + extent.x) +
                             scale.y * (std::abs(moved.y) + extent.y) +
                             scale.z * (std::abs(moved.z) + extent.z);
        tree.units = bvh::metric_range / reach;
        tree.metric.scale = floats_of(linear::scaled(scale, tree.units));
        // The slack is how far rounding moved the point, and a generous share for all the roundings
        // in double.
        tree.slack = sum_of_sizes(linear::transform_point(from_stored, moved)) + 0x1p-40 * reach;

        // Where floats cannot hold all this, a metric that is zero everywhere culls nothing.
        const auto& [x, y, z] = tree.metric.scale;
        const bool fits = std::isnormal(x) && std::isnormal(y) && std::isnormal(z) &&
                          sum_of_sizes(moved) < bvh::largest_float / 2;
        return fits ? tree : TreeMetric{};
    }
};

// Each thread needs its own finder.
class NearestFinder {
public:
    NearestFinder(const Call& call, double max_distance, bool with_marks)
        : call_(call),
          world_(committed_world(call.scene)),
          kernels_(bvh::kernels()),
          max_distance_(max_distance),
          with_marks_(with_marks && !call.state.marks.empty()),
          top_sections_(Clipper::Kind::section, call.query.section_planes),
          sections_(top_sections_) {
        top_sections_.enter(world_from_top(world_));
    }

    NearestPoint find(std::size_t row, const glm::dvec3& point) {
        if (!(std::abs(point.x) <= max_coordinate && std::abs(point.y) <= max_coordinate &&
              std::abs(point.z) <= max_coordinate)) {
            return {};
        }
        row_ = row;
        point_ = point;
        best_ = {max_distance_, no_object, no_triangle, {}};
        search_top_level();
        const NearestPoint found = best_.object == no_object ? NearestPoint{} : describe_best();
        return with_marks_ ? or_nearer_mark(call_, row, point, max_distance_, found) : found;
    }

private:
    struct Best {
        double distance;
        ObjectId object;
        std::uint32_t triangle;
        Corner corner;
    };

    // `visit` may improve on `best_`, and `is_cut(box)` is asked if there are section planes.
    template <class Visit, class IsCut>
    void search(const std::byte* tree, bvh::Link root, const TreeMetric& metric, const Visit& visit,
                const IsCut& is_cut) {
        float limit = metric.limit_for(best_.distance);
        const auto visit_and_tighten = [&](bvh::Link link, unsigned lane) {
            visit(link, static_cast<int>(lane));
            limit = metric.limit_for(best_.distance);
        };
        const auto cut_slots = [&](const bvh::Node& node) {
            unsigned slots = 0;
            for (int i = 0; i < bvh::node_width; ++i) {
                slots |= is_cut(bvh::child_box(node, i)) ? 1U << i : 0;
            }
            return slots;
        };
        bvh::NearestSearch task{tree, root, metric.metric, &limit, visit_and_tighten, {}};
        if (sections_.has_planes()) task.unwanted = cut_slots;
        kernels_.search_nearest(task);
    }

    void search_top_level() {
        const glm::dvec3 from_centre = sub(point_, vector_of(world_.centre));
        TreeMetric metric{{.point = floats_of(from_centre), .scale = {1, 1, 1}}};
        metric.slack = 2 * bvh::roundoff * sum_of_sizes(from_centre);
        search(
            world_.tree, world_.root, metric,
            [&](bvh::Link link, int /*lane*/) { search_object(bvh::instance_at(world_, link)); },
            [&](const bvh::Box& box) {
                return top_sections_.classify(box) == Containment::outside;
            });
    }

    void search_object(const bvh::Instance& instance) {
        if ((instance.mask & call_.query.mask) == 0) return;
        if (object_.id != ObjectId{instance.object}) {
            object_ = MeasuredObject(call_.scene, ObjectId{instance.object});
            sections_.enter(object_.space.world_from_stored);
        }
        from_stored_ = seen_from(point_, object_.space.world_from_stored);
        search(
            instance.tree, instance.root, object_.metric_at(point_, from_stored_),
            [&](bvh::Link link, int lane) {
                const bvh::Leaf& leaf = bvh::leaf_at(instance.tree, link);
                const bvh::Triangle triangle = triangle_in(leaf, lane);
                if (has_area(triangle)) measure(facet_from(triangle, leaf.ids[lane]));
            },
            [&](const bvh::Box& box) { return sections_.classify(box) == Containment::outside; });
    }

    void measure(const Facet& facet) {
        cancel_check_.step();
        if (call_.skips(row_, object_.id, facet.triangle)) return;
        const std::span<const Corner> kept =
            sections_.has_planes() ? sections_.clip(facet.corners) : facet.corners;
        if (kept.empty()) return;

        // The polygon is measured as a fan of triangles. If only an edge or a vertex is left, its
        // last corner is repeated.
        const auto corner = [&](std::size_t i) {
            const Corner& stored = kept[std::min(i, kept.size() - 1)];
            return Corner{linear::transform_point(from_stored_, stored.point), stored.u, stored.v};
        };
        ClosestPoint closest{{}, infinity};
        for (std::size_t i = 2; i < std::max<std::size_t>(kept.size(), 3); ++i) {
            const ClosestPoint next = closest_on_triangle(corner(0), corner(i - 1), corner(i));
            if (next.squared < closest.squared) closest = next;
        }

        const double distance = std::sqrt(closest.squared);
        if (!(std::tie(distance, object_.id, facet.triangle) <
              std::tie(best_.distance, best_.object, best_.triangle))) {
            return;
        }
        if (call_.query.filter &&
            !call_.filter_accepts(row_,
                                  hit_from(distance, closest.corner, facet.triangle, object_.id))) {
            return;
        }
        best_ = {distance, object_.id, facet.triangle, closest.corner};
        best_facet_ = facet;
    }

    // The point is worked out from the weights, as adding its offset to a far `point_` would lose
    // digits.
    [[nodiscard]] NearestPoint describe_best() const {
        const auto& [a, b, c] = best_facet_.corners;
        const glm::dvec3 stored = linear::add(
            a.point, linear::add(linear::scaled(sub(b.point, a.point), best_.corner.u),
                                 linear::scaled(sub(c.point, a.point), best_.corner.v)));
        const glm::dvec3 point = linear::transform_point(
            best_.object == object_.id ? object_.space.world_from_stored
                                       : object_space(call_.scene, best_.object).world_from_stored,
            stored);
        const Hit hit = hit_from(0, best_.corner, best_.triangle, best_.object);
        return {point, best_.distance, hit.u, hit.v, hit.triangle, hit.object};
    }

    const Call& call_;
    const bvh::World& world_;
    const bvh::KernelTable& kernels_;
    double max_distance_;
    bool with_marks_;
    Clipper top_sections_;
    Clipper sections_;  // In the space of `object_`.

    std::size_t row_ = 0;
    glm::dvec3 point_{0};
    MeasuredObject object_;
    glm::dmat4 from_stored_ = glm::dmat4(1);
    Best best_{};
    Facet best_facet_{};
    base::CancelCheck cancel_check_;
};

template <class Store>
void find_all_nearest(const Scene& scene, std::span<const glm::dvec3> points, double max_distance,
                      const Query& query, const char* name, bool with_marks, const Store& store) {
    const Call call(scene, query, points.size(), "points");
    base::check_not_negative(max_distance, "the maximum distance");
    call.need_triangles(name);
    const auto run = [&](std::size_t begin, std::size_t end) {
        NearestFinder finder(call, max_distance, with_marks);
        for (std::size_t i = begin; i < end; ++i) store(i, finder.find(i, points[i]));
    };
    base::parallel_for(points.size(), nearest_points_per_run, query.threads, run);
}

}  // namespace

void find_distances(const Scene& scene, std::span<const glm::dvec3> points,
                    std::span<double> distances, double max_distance, const Query& query) {
    find_all_nearest(
        scene, points, max_distance, query, "signed_distance", false,
        [&](std::size_t i, const NearestPoint& nearest) { distances[i] = nearest.distance; });
}

}  // namespace raypick::detail

namespace raypick {

NearestPoint nearest_point(const Scene& scene, const glm::dvec3& point,
                           const NearestOptions& options, const Query& query) {
    NearestPoint nearest;
    nearest_point(scene, {&point, 1}, {&nearest, 1}, options, query);
    return nearest;
}

void nearest_point(const Scene& scene, std::span<const glm::dvec3> points,
                   std::span<NearestPoint> nearest, const NearestOptions& options,
                   const Query& query) {
    base::check_same_size(nearest.size(), "results", points.size(), "points");
    detail::find_all_nearest(scene, points, options.max_distance, query, "nearest_point", true,
                             [&](std::size_t i, const NearestPoint& found) { nearest[i] = found; });
}

}  // namespace raypick
