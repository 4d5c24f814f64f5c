// Morphs and skins, which are applied once, as a mesh is read.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/model/gltf/primitive.hpp"

namespace raypick::io {

struct GltfPose {
    std::vector<double> morph_weights = {};
    // Each joint maps the mesh's space to the object's. A mesh with no skin has none.
    std::vector<glm::dmat4> joints = {};

    [[nodiscard]] bool moves_vertices() const;
};

// One primitive's part of a mesh that is being posed.
struct PosedVertices {
    std::span<const std::uint32_t> kept;
    std::span<glm::dvec3> positions;
    std::span<glm::vec3> normals;  // The span is empty if there are none.
};

void apply_pose(GltfData& data, GltfPrimitive& primitive, const GltfPose& pose,
                const PosedVertices& vertices);

}  // namespace raypick::io
