#include "cli/visible_model.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/linear.hpp"
#include "cli/models.hpp"
#include "scene/mesh/bounds.hpp"

namespace raypick::cli {
namespace {

template <class Visit>
void visit_vertices(const Scene& scene, ObjectId object, const Visit& visit) {
    if (scene.kind(object) == ObjectKind::points) {
        const Points points = scene.points(object);
        for (std::size_t i = 0; i < points.point_count(); ++i) {
            if (linear::is_finite(points.position(i))) visit(points.position(i));
        }
    } else if (scene.kind(object) == ObjectKind::lines) {
        const Lines lines = scene.lines(object);
        for (const glm::uvec2 ends : lines.segments()) {
            const glm::dvec3 a = lines.position(ends.x), b = lines.position(ends.y);
            if (!linear::is_finite(a) || !linear::is_finite(b)) continue;
            visit(a);
            visit(b);
        }
    } else {
        const Mesh mesh = scene.mesh(object);
        for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
            const auto corners = detail::corners_of(detail::state_of(mesh), i);
            if (detail::has_area(corners)) std::for_each(corners.begin(), corners.end(), visit);
        }
    }
}

}  // namespace

VisibleModel::VisibleModel(const Scene& scene) : scene_(scene) {
    std::unordered_map<Mesh, Aabb> mesh_bounds;
    const auto own_bounds = [&](ObjectId object) {
        if (scene.kind(object) == ObjectKind::points) return Aabb(scene.points(object).bounds());
        if (scene.kind(object) == ObjectKind::lines) return Aabb(scene.lines(object).bounds());
        if (detail::leaves_no_area(scene.transform(object))) return Aabb{};
        const auto [known, is_new] = mesh_bounds.try_emplace(scene.mesh(object));
        if (is_new) known->second = detail::bounds_of_area(detail::state_of(known->first), 1);
        return known->second;
    };
    for (const ObjectId object : scene.objects()) {
        const Aabb box = scene.is_visible(object) ? own_bounds(object) : Aabb{};
        if (box.empty()) continue;
        shown_.push_back({object, box});
        bounds_.expand(box.transformed(scene.transform(object)));
    }
}

void VisibleModel::visit_outline(base::FunctionRef<void(const glm::dvec3&)> visit) const {
    constexpr std::size_t most_parts_to_visit = 5'000'000;
    const bool by_boxes = count_parts(scene_).total() > most_parts_to_visit;
    for (const auto& [object, box] : shown_) {
        const glm::dmat4 world_from_object = scene_.transform(object);
        const auto place = [&](const glm::dvec3& point) {
            visit(linear::transform_point(world_from_object, point));
        };
        if (!by_boxes) visit_vertices(scene_, object, place);
        for (int corner = 0; by_boxes && corner < 8; ++corner) {
            place({(corner & 1) != 0 ? box.max.x : box.min.x,
                   (corner & 2) != 0 ? box.max.y : box.min.y,
                   (corner & 4) != 0 ? box.max.z : box.min.z});
        }
    }
}

}  // namespace raypick::cli
