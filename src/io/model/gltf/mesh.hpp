// A glTF mesh, in the pose in which it is drawn.
#pragma once

#include <cstddef>

#include "io/model/draft.hpp"
#include "io/model/gltf/data.hpp"
#include "io/model/gltf/material/materials.hpp"
#include "io/model/gltf/material/texture_transform.hpp"
#include "io/model/gltf/pose.hpp"

namespace raypick::io {

struct GltfMesh {
    MeshDraft draft;
    // These count primitives.
    std::size_t marks = 0;
    std::size_t without_positions = 0;
    std::size_t without_cutout_texcoords = 0;
};

// What reading a mesh is told of the whole file.
struct GltfMeshContext {
    GltfData& data;
    bool attributes;
    TextureTransforms texture_transforms;
    GltfMaterials materials;
};

// Works out from the counts in the file what one pose of the mesh's primitives of a kind will cost.
double gltf_mesh_cost(const GltfMeshContext& context, const JsonValue& mesh, ObjectKind kind);

// These join the mesh's primitives of one kind, in order. The cost must have been charged.
GltfMesh read_gltf_mesh(const GltfMeshContext& context, const JsonValue& mesh,
                        const GltfPose& pose);
MarksDraft read_gltf_marks(const GltfMeshContext& context, const JsonValue& mesh,
                           const GltfPose& pose, ObjectKind kind);

}  // namespace raypick::io
