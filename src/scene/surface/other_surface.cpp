#include "scene/surface/other_surface.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/box_crossing.hpp"
#include "raypick/error.hpp"
#include "scene/object_space.hpp"
#include "scene/section_entry.hpp"

namespace raypick::detail {
namespace {

struct BoxFace {
    int axis;
    bool high;

    [[nodiscard]] double place_in(const Aabb& box) const {
        return (high ? box.max : box.min)[axis];
    }
};

BoxFace nearest_face(const Aabb& box, const glm::dvec3& point) {
    const auto gap = [&](BoxFace face) { return std::fabs(point[face.axis] - face.place_in(box)); };
    BoxFace nearest{0, false};
    for (int i = 1; i < 6; ++i) {
        const BoxFace face{i / 2, i % 2 != 0};
        if (gap(face) < gap(nearest)) nearest = face;
    }
    return nearest;
}

Surface box_surface(const Aabb& box, const Ray& ray, const Hit& hit) {
    const auto point_at = [&](double t) {
        glm::dvec3 point = ray.at(t);
        for (int i = 0; i < 3; ++i) point[i] = std::min(std::max(point[i], box.min[i]), box.max[i]);
        return point;
    };
    const auto [entry, exit, entry_axis, exit_axis] = cross_box(ray, box);
    Surface surface;
    BoxFace face{};
    if (entry >= 0 && static_cast<float>(entry) == hit.t) {
        surface.point = point_at(entry);
        face = {entry_axis, ray.direction[entry_axis] < 0};
    } else if (static_cast<float>(exit) == hit.t) {
        surface.point = point_at(exit);
        face = {exit_axis, ray.direction[exit_axis] > 0};
    } else {
        // `pick_near` finds a point of the box's outline, and its rounded ray may pass beside that.
        surface.point = point_at(hit.t);
        face = nearest_face(box, surface.point);
    }
    surface.point[face.axis] = face.place_in(box);
    surface.normal[face.axis] = face.high ? 1 : -1;
    surface.shading_normal = surface.normal;
    surface.front = surface.normal[face.axis] * ray.direction[face.axis] < 0;
    return surface;
}

Surface facing(const glm::dvec3& point, const glm::dvec3& away) {
    const glm::vec3 normal = linear::in_float(linear::sub({0, 0, 0}, linear::normalised(away)));
    return {.point = point, .normal = normal, .shading_normal = normal, .front = true};
}

}  // namespace

Surface other_surface(const Object& object, const Ray& ray, const Hit& hit,
                      std::span<const glm::dvec4> section_planes) {
    if (hit.triangle == no_triangle) return box_surface(object.placement.bounds, ray, hit);
    if (!object.marks) {
        const auto entry = section_entry(ray, section_planes);
        return entry ? facing(ray.at(entry->t), normal_of(entry->plane))
                     : Surface{.point = ray.at(hit.t)};
    }
    const MarkSet& marks = *object.marks->set;
    if (hit.triangle >= marks.mark_count()) {
        throw Error(ErrorCode::out_of_range, "object " + std::to_string(object.id) + " has no " +
                                                 (marks.is_lines ? "segment " : "point ") +
                                                 std::to_string(hit.triangle));
    }
    Surface surface = facing(world_position_of_mark(object, hit.triangle, hit.u),
                             linear::in_double(ray.direction));
    surface.weights = {1 - hit.u, hit.u, 0};
    return surface;
}

}  // namespace raypick::detail
