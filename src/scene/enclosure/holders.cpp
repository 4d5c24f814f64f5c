#include "scene/enclosure/holders.hpp"

#include <algorithm>

#include "base/linear.hpp"
#include "bvh/kernel_table.hpp"
#include "scene/enclosure/vertical.hpp"
#include "scene/kernel_types.hpp"
#include "scene/walk.hpp"

namespace raypick::detail {
namespace {

bvh::Float3 moved_point(const bvh::Instance& instance, const glm::dvec3& point) {
    return bvh::kernels().move_ray(instance, {doubles_of(point), {}, 0, 0}).origin;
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

bool object_holds(const bvh::Instance& instance, const glm::dvec3& world_point, bool is_closed) {
    const bvh::Float3 point = moved_point(instance, world_point);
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

bool lies_on_stored(const bvh::Instance& instance, const bvh::Triangle& triangle,
                    const glm::dvec3& point) {
    const bvh::Float3 moved = moved_point(instance, point);
    return bvh::is_finite(moved) &&
           passage_through(bvh::in_double(triangle), bvh::in_double(moved)).touches;
}

}  // namespace raypick::detail
