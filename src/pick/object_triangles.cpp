#include "pick/object_triangles.hpp"

#include <algorithm>

#include "scene/object_space.hpp"

namespace raypick::detail {

ObjectTriangles triangles_of(const Scene& scene, ObjectId object, bool bounds_only) {
    const ObjectSpace space = object_space(scene, object);
    if (space.object->marks) {
        const MarkSet& marks = *space.object->marks->set;
        return {object, space.world_from_stored, marks.tree.memory(), marks.tree.root, false,
                &marks};
    }
    if (!bounds_only) {
        const bvh::Instance& instance = *space.instance;
        return {object, space.world_from_stored, instance.tree, instance.root, instance.flipped};
    }
    const Aabb box = scene.world_bounds(object);
    ObjectTriangles triangles{.object = object};
    for (int axis = 0; axis < 3; ++axis) {
        triangles.world_from_local[axis][axis] = box.max[axis] - box.min[axis];
        triangles.world_from_local[3][axis] = box.min[axis];
    }
    return triangles;
}

Hit hit_from(double t, const Corner& corner, std::uint32_t triangle, ObjectId object) {
    Hit hit{static_cast<float>(t), 0, 0, triangle, object};
    if (triangle == no_triangle) return hit;
    hit.u = std::clamp(static_cast<float>(corner.u), 0.0f, 1.0f);
    hit.v = std::clamp(static_cast<float>(corner.v), 0.0f, 1.0f);
    // The two can exceed 1 only if the larger is at least a half, and then 1 less it is exact.
    if (hit.u > hit.v) {
        hit.v = std::min(hit.v, 1 - hit.u);
    } else {
        hit.u = std::min(hit.u, 1 - hit.v);
    }
    return hit;
}

Facet cube_facet(int index) {
    const auto axis = static_cast<std::size_t>(index % 3);
    const auto side = static_cast<float>(index / 3 % 2);
    const std::size_t along = (axis + (index < cube_facets / 2 ? 1 : 2)) % 3;
    bvh::Triangle triangle = {{{0, 0, 0}, {0, 0, 0}, {1, 1, 1}}};
    triangle[1][along] = 1;
    for (bvh::Float3& vertex : triangle) vertex[axis] = side;
    return facet_from(triangle, no_triangle);
}

glm::dmat4 world_from_top(const bvh::World& world) {
    glm::dmat4 matrix(1);
    matrix[3] = {world.centre[0], world.centre[1], world.centre[2], 1};
    return matrix;
}

}  // namespace raypick::detail
