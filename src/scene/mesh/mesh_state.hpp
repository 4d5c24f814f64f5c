// What a Mesh holds.
#pragma once

#include <array>
#include <atomic>
#include <limits>
#include <memory>

#include "base/access.hpp"
#include "base/buffer.hpp"
#include "bvh/trees/mesh_tree.hpp"
#include "raypick/mesh.hpp"
#include "scene/mesh/boundary.hpp"
#include "scene/mesh/creases.hpp"
#include "scene/mesh/cutouts/cutouts.hpp"
#include "scene/mesh/flattened.hpp"
#include "scene/mesh/kept.hpp"

namespace raypick::detail {

// A deformed mesh shares these with its original.
template <class T>
using SharedArray = std::shared_ptr<const base::Buffer<T>>;

struct MeshState {
    // One of these two is empty. The floats have one spare element, as kernels read past the last.
    base::Buffer<glm::vec3> float_positions;
    base::Buffer<glm::dvec3> double_positions;
    std::size_t vertex_count = 0;
    SharedArray<glm::uvec3> triangles;
    SharedArray<glm::vec3> normals;
    SharedArray<glm::vec2> texcoords;
    std::shared_ptr<const MeshCutouts> cutouts;  // It is null if there are none.
    bool uses_every_vertex = false;

    Aabb bounds;  // This is `Mesh::bounds`.
    // This holds every triangle that has area. It is `bounds` again if the offset is zero.
    Aabb stored_bounds;
    glm::dvec3 offset{0, 0, 0};

    // `built_tree` gives this, as it may be one of those in waiting_trees.hpp.
    Kept<bvh::MeshTree> tree;

    // The mesh's tree was built for it, not fitted, and no scene has committed it yet.
    mutable std::atomic<bool> is_new = false;
    mutable FlattenedCopies flattened_copies;
    Kept<Boundary> boundary;
    Kept<EdgeRings> edge_rings;
    Kept<Bends> bends;
};

inline const MeshState& state_of(const Mesh& mesh) { return *Access::state(mesh); }

// Builds the tree if that has not been done.
const bvh::MeshTree& built_tree(const MeshState& mesh, unsigned threads = 1);

// A mesh from checked copies of the arrays, with a new tree or, if there is one, this topology.
std::shared_ptr<const MeshState> make_mesh_state(const MeshArrays& arrays,
                                                 const bvh::Topology* topology);

// A flattened copy names its `source`, whose positions say which corners and triangles are equal.
std::shared_ptr<const MeshState> deform_mesh_state(const MeshState& original,
                                                   const Positions& positions,
                                                   Strided<glm::vec3> normals, unsigned threads,
                                                   const MeshState* source = nullptr);

// These take the numbers on trust.
inline glm::dvec3 position_of(const MeshState& mesh, std::size_t vertex) {
    if (mesh.double_positions.size() != 0) return mesh.double_positions[vertex];
    const glm::vec3& p = mesh.float_positions[vertex];
    return {p.x, p.y, p.z};
}

inline std::array<glm::dvec3, 3> corners_of(const MeshState& mesh, std::size_t triangle) {
    const glm::uvec3& corners = (*mesh.triangles)[triangle];
    return {position_of(mesh, corners.x), position_of(mesh, corners.y),
            position_of(mesh, corners.z)};
}

// A vertex outside `stored_bounds` becomes NaN. Only triangles with no area use it, and so far from
// the offset, rounding could give them some.
inline bvh::Float3 stored_vertex(const MeshState& mesh, std::size_t vertex) {
    const glm::dvec3 p = position_of(mesh, vertex);
    const auto& [low, high] = mesh.stored_bounds;
    if (p.x < low.x || p.y < low.y || p.z < low.z || p.x > high.x || p.y > high.y || p.z > high.z) {
        constexpr float nan = std::numeric_limits<float>::quiet_NaN();
        return {nan, nan, nan};
    }
    return {static_cast<float>(p.x - mesh.offset.x), static_cast<float>(p.y - mesh.offset.y),
            static_cast<float>(p.z - mesh.offset.z)};
}

inline bvh::Triangle stored_corners(const MeshState& mesh, std::size_t triangle) {
    const glm::uvec3& corners = (*mesh.triangles)[triangle];
    return {stored_vertex(mesh, corners.x), stored_vertex(mesh, corners.y),
            stored_vertex(mesh, corners.z)};
}

}  // namespace raypick::detail
