#include "scene/enclosure/holders.hpp"

#include <algorithm>

#include <array>
#include "base/linear.hpp"
#include "bvh/kernel_table.hpp"
#include "scene/enclosure/vertical.hpp"
#include "scene/kernel_types.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/walk.hpp"

namespace raypick::detail {
namespace {

bvh::Float3 moved_point(const bvh::Instance& instance, const glm::dvec3& point) {
    return bvh::kernels().move_ray(instance, {doubles_of(point), {}, 0, 0}).origin;
}

// The point is among the stored vertices. Knowing that the mesh is closed halves the work.
bool mesh_holds(const bvh::Instance& instance, const bvh::Float3& point, bool is_closed) {
    if (!bvh::is_finite(point)) return false;
    bool on_surface = false;
    const auto is_covered = [&](bool up) {
        const auto crosses = [&](const bvh::Leaf& leaf, int lane) {
            const Passage passage =
                passage_through(bvh::in_double(triangle_in(leaf, lane)), bvh::in_double(point));
            on_surface |= passage.touches;
            return passage.side != 0 && passage.above == up;
        };
        return bvh::kernels().has_odd_crossings({&instance, point, up, crosses});
    };
    // For a closed mesh the two agree. Asking both keeps a roof from holding all that is under it.
    return (is_covered(true) && (is_closed || is_covered(false))) || on_surface;
}

// Says whether the box around the points meets no triangle's box.
bool is_clear_around(const bvh::Instance& instance, std::span<const bvh::Float3> points) {
    const auto box_around = [](std::span<const bvh::Float3> corners) {
        bvh::Box box;
        for (const bvh::Float3& corner : corners) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                box.lo[axis] = std::min(box.lo[axis], corner[axis]);
                box.hi[axis] = std::max(box.hi[axis], corner[axis]);
            }
        }
        return box;
    };
    const bvh::Box around = box_around(points);
    const auto classify = [&](const bvh::Box& box) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (box.lo[axis] > around.hi[axis] || box.hi[axis] < around.lo[axis])
                return Containment::outside;
        }
        return Containment::crossing;
    };
    return walk(instance.tree, instance.root, classify, [&](bvh::Link link, bool /*inside*/) {
        const bvh::Leaf& leaf = bvh::leaf_at(instance.tree, link);
        for (int lane = 0; lane < bvh::leaf_size; ++lane) {
            if ((leaf.ids[lane] & bvh::dead_lane) == 0 &&
                classify(box_around(triangle_in(leaf, lane))) != Containment::outside)
                return false;
        }
        return true;
    });
}

// The test is exact, so if the surface has no boundary, it gives one answer throughout a box that
// no triangle enters.
std::uint64_t held_among(const bvh::Instance& instance, std::span<const bvh::Float3> points,
                         bool has_no_boundary) {
    constexpr std::size_t least_shared = 12;  // Fewer points do not repay the walk for a box.
    if (points.size() < least_shared || !has_no_boundary) {
        std::uint64_t held = 0;
        for (std::size_t i = 0; i < points.size(); ++i)
            held |= std::uint64_t{mesh_holds(instance, points[i], true)} << i;
        return held;
    }
    if (std::ranges::all_of(points,
                            [](const bvh::Float3& point) { return bvh::is_finite(point); }) &&
        is_clear_around(instance, points))
        return mesh_holds(instance, points[0], true) ? ~std::uint64_t{0} >> (64 - points.size())
                                                     : 0;
    const std::size_t half = points.size() / 2;
    return held_among(instance, points.first(half), true) |
           held_among(instance, points.subspan(half), true) << half;
}

}  // namespace

bool for_each_around(const bvh::World& world, std::uint32_t mask, const Aabb& around,
                     base::FunctionRef<bool(std::uint32_t index)> visit) {
    // Boxes grow as they do for a ray from a point, as that is rounded in the same way.
    const glm::dvec3 low = linear::sub(around.min, vector_of(world.centre));
    const glm::dvec3 high = linear::sub(around.max, vector_of(world.centre));
    const double margin =
        world.margin_per_distance * std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z});
    const auto classify = [&](const bvh::Box& box) {
        const double gap = std::max({box.lo[0] - high.x, low.x - box.hi[0], box.lo[1] - high.y,
                                     low.y - box.hi[1], box.lo[2] - high.z, low.z - box.hi[2]});
        return gap <= margin ? Containment::crossing : Containment::outside;
    };
    return walk(world.tree, world.root, classify, [&](bvh::Link link, bool /*inside*/) {
        return (bvh::instance_at(world, link).mask & mask) == 0 || visit(bvh::instance_index(link));
    });
}

ObjectId lowest_around(const bvh::World& world, std::uint32_t mask, const glm::dvec3& point,
                       base::FunctionRef<bool(std::uint32_t index)> accepts) {
    ObjectId lowest = no_object;
    for_each_around(world, mask, {point, point}, [&](std::uint32_t index) {
        const ObjectId object{bvh::instance_at(world, bvh::object_link(index)).object};
        if (object < lowest && accepts(index)) lowest = object;
        return true;
    });
    return lowest;
}

bool object_holds(const bvh::Instance& instance, const glm::dvec3& point) {
    return mesh_holds(instance, moved_point(instance, point), false);
}

std::uint64_t held_by_closed(const Object& object, const bvh::Instance& instance,
                             std::span<const glm::dvec3> points) {
    std::array<bvh::Float3, most_held_points> moved;
    for (std::size_t i = 0; i < points.size(); ++i) moved[i] = moved_point(instance, points[i]);
    // A mesh may count as closed though a triangle with no area is left over, and rounding can give
    // that one some area.
    const bool has_no_boundary = boundary_of(state_of(object.mesh)).edges.empty();
    return held_among(instance, {moved.data(), points.size()}, has_no_boundary);
}

bool lies_on_stored(const bvh::Instance& instance, const bvh::Triangle& triangle,
                    const glm::dvec3& point) {
    const bvh::Float3 moved = moved_point(instance, point);
    return bvh::is_finite(moved) &&
           passage_through(bvh::in_double(triangle), bvh::in_double(moved)).touches;
}

}  // namespace raypick::detail
