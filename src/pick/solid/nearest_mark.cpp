#include "pick/solid/nearest_mark.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "pick/object_triangles.hpp"
#include "pick/solid/closest_point.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

// Gives a lower bound of a box's distance from the origin under any affine transform, by the box
// around its image.
double least_distance_to(const bvh::Box& box, const glm::dmat4& from_local) {
    if (bvh::is_empty(box)) return std::numeric_limits<double>::quiet_NaN();
    glm::dvec3 gap{0, 0, 0};
    for (int axis = 0; axis < 3; ++axis) {
        const Plane row{from_local[0][axis], from_local[1][axis], from_local[2][axis],
                        from_local[3][axis]};
        const double low = lowest_in(row, box), high = highest_in(row, box);
        gap[axis] =
            std::max(0.0, std::max(low, -high) - 0x1p-48 * (std::abs(low) + std::abs(high)));
    }
    return linear::length(gap);
}

}  // namespace

NearestPoint or_nearer_mark(const Call& call, std::size_t row, const glm::dvec3& point,
                            double max_distance, const NearestPoint& best) {
    NearestPoint nearest = best;
    double limit = best ? best.distance : max_distance;
    Clipper sections(Clipper::Kind::section, call.query.section_planes);

    const auto search_object = [&](const ObjectTriangles& object) {
        const glm::dmat4 from_stored = seen_from(point, object.world_from_local);
        sections.enter(object.world_from_local);
        const auto measure = [&](const Facet& facet) {
            const auto moved = [&](const Corner& corner) {
                return Corner{linear::transform_point(from_stored, corner.point), corner.u, 0};
            };
            const std::span<const Corner> kept =
                sections.has_planes() ? sections.clip(facet.polygon()) : facet.polygon();
            if (kept.empty()) return;
            const auto [first, last] = std::ranges::minmax(kept, {}, &Corner::u);
            const Corner corner =
                kept.size() == 1 ? moved(first) : closest_on_edge(moved(first), moved(last)).corner;
            const double distance = linear::length(corner.point);
            if (!(std::tie(distance, object.object, facet.triangle) <
                  std::tie(limit, nearest.object, nearest.triangle)))
                return;
            const Hit hit = hit_from(distance, corner, facet.triangle, object.object);
            if (!call.stops_at(row, hit)) return;
            nearest = {
                world_position_of_mark(object_in(call.state, hit.object), hit.triangle, corner.u),
                distance,
                hit.u,
                0,
                hit.triangle,
                hit.object};
            limit = distance;
        };
        const auto distance_to = [&](const bvh::Box& box) {
            return sections.classify(box) == Containment::outside
                       ? std::numeric_limits<double>::quiet_NaN()
                       : least_distance_to(box, from_stored);
        };
        walk_nearest_first(object.tree, object.root, limit, distance_to, [&](bvh::Link link) {
            const bvh::PointLeaf leaf = object.marks->tree.leaf(link);
            for (unsigned i = 0; i < leaf.count; ++i) measure(facet_from(*object.marks, leaf, i));
        });
    };

    const bvh::World& world = call.state.marks.world;
    const glm::dmat4 from_top = seen_from(point, world_from_top(world));
    walk_nearest_first(
        world.tree, world.root, limit,
        [&](const bvh::Box& box) { return least_distance_to(box, from_top); },
        [&](bvh::Link link) {
            const bvh::Instance& instance = bvh::instance_at(world, link);
            if ((instance.mask & call.query.mask) != 0)
                search_object(triangles_of(call.scene, ObjectId{instance.object}, false));
        });
    return nearest;
}

}  // namespace raypick::detail
