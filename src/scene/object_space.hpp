// An object as the kernels see it, one ray and one triangle at a time. Queries that need the
// kernels' exact view of a hit, and the reference, are built on this.
#pragma once

#include <cstdint>
#include <span>

#include "base/linear.hpp"
#include "bvh/geometry.hpp"
#include "bvh/layout.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"
#include "scene/kernel_types.hpp"
#include "scene/object_table.hpp"

namespace raypick::detail {

// The top level and the instances. Throws `Error` if the scene has uncommitted edits.
const bvh::World& committed_world(const Scene& scene);

// Valid until the scene is edited.
struct ObjectSpace {
    const Object* object;
    const bvh::Instance* instance;
    // The object's mesh, or its `flattened_copy` if the transform has no good inverse.
    const Mesh* mesh;
    // A stored vertex is the mesh's position less this, rounded to float.
    glm::dvec3 offset;
    // Takes stored vertices to the world.
    glm::dmat4 world_from_stored;
};

// Throws `Error` if the scene has uncommitted edits or no such object.
ObjectSpace object_space(const Scene& scene, ObjectId object);

bvh::Triangle stored_triangle(const ObjectSpace& space, std::uint32_t triangle);

// The one formula for a vertex's world position. Hit or miss is exact for these.
inline bvh::Double3 world_position(const glm::dmat4& transform, const glm::dvec3& position) {
    return bvh::flushed(doubles_of(linear::transform_point(transform, position)));
}

// Gives NaN if the object has no such triangle.
bvh::DoubleTriangle world_triangle(const Object& object, std::uint32_t triangle);

// Gives the place of a hit on points or lines.
inline glm::dvec3 world_position_of_mark(const Object& object, std::uint32_t mark, double along) {
    return linear::transform_point(object.transform,
                                   object.marks->set->position_along(mark, along));
}

// Says whether a cut-out lets rays through at a hit, which must be on a triangle of the instance.
bool is_cut_out(const bvh::Instance& instance, const Hit& hit);

// The one function that moves a ray into a mesh's space. If the result is not finite, the ray
// misses the object.
bvh::ObjectRay move_ray(const ObjectSpace& space, const Ray& ray);

// False for a bad ray, and for one whose interval is empty.
bool is_good_ray(const Ray& ray);

// The ray with its interval cut by `Query::section_planes`, as every query cuts it.
Ray cut_by_planes(const Ray& ray, std::span<const glm::dvec4> planes);

}  // namespace raypick::detail
