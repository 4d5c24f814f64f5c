#include "pick/solid/even_odd.hpp"

#include <algorithm>

#include "base/plane.hpp"
#include "scene/enclosure/holders.hpp"

namespace raypick::detail {

bool is_kept(const Query& query, const glm::dvec3& point) {
    return linear::is_finite(point) &&
           std::none_of(query.section_planes.begin(), query.section_planes.end(),
                        [&](const Plane& plane) { return value_at(plane, point) < 0; });
}

ObjectId find_enclosing(const Call& call, std::size_t row, const glm::dvec3& point) {
    if (!is_kept(call.query, point)) return no_object;

    return lowest_around(*call.job.world, call.query.mask, point, [&](std::uint32_t index) {
        const bvh::Instance& instance = call.state.objects.instance(index);
        return object_holds(instance, point) &&
               call.filter_accepts(row, {.t = 0, .object = ObjectId{instance.object}});
    });
}

}  // namespace raypick::detail
