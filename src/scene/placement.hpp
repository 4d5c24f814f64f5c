// What a mesh and a transform come to: the way into the mesh's space, and boxes in the world.
#pragma once

#include <optional>

#include "bvh/layout.hpp"
#include "bvh/trees/top_tree.hpp"
#include "raypick/mesh.hpp"
#include "scene/marks/marks.hpp"

namespace raypick::detail {

struct Placement {
    // The mesh with the transform's 3x3 applied, if that has no good inverse.
    std::optional<Mesh> flattened;
    Aabb bounds;     // This is `Scene::world_bounds`.
    bvh::Box tight;  // Around the triangles, relative to the instance's anchor.
    // How much the transform can magnify a rounding in the mesh's space: | |M| |M^-1| |, by rows.
    float condition = 1;
    float world_error = 0;  // This is more than doubles round a world position by.
};

// Says whether an object with this transform costs a copy of its mesh. Objects with the same mesh
// and the same 3x3 share one.
bool needs_flattened_copy(const glm::dmat4& world_from_object);

// Sets all of `instance` but its mask, its object and `has_left`.
Placement place(const Mesh& mesh, const glm::dmat4& world_from_object, bvh::Instance& instance);

// Of `instance`, marks need only the anchor.
Placement place(const MarkSet& marks, const glm::dmat4& world_from_object, bvh::Instance& instance);

// How far a box around any of an object's triangles must grow, in a top level with this centre.
double top_level_margin(const Placement& placement, const bvh::Instance& instance,
                        const bvh::Double3& centre);

// The boxes of an object whose bounds are not empty, relative to the top level's centre.
bvh::ObjectBoxes top_level_boxes(const Placement& placement, const bvh::Instance& instance,
                                 const bvh::Double3& centre);

// A world point inside the tight one of those boxes, wherever the centre is.
bvh::Double3 inner_point(const Placement& placement, const bvh::Instance& instance);

// The same point, relative to the top level's centre.
bvh::Float3 point_in_top_level(const bvh::Double3& point, const bvh::Double3& centre);

// `World::margin_per_distance`, for objects whose condition is at most this.
float margin_per_distance(float condition);

}  // namespace raypick::detail
