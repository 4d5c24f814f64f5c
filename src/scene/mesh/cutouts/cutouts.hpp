// A mesh's cut-outs, with each triangle settled as far as it can be.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "bvh/cutouts.hpp"
#include "raypick/mesh.hpp"

namespace raypick::detail {

struct MeshCutouts {
    std::vector<Cutout> runs;
    std::shared_ptr<const base::Buffer<glm::vec2>> own_texcoords;
    base::Buffer<bvh::MaskedTriangle> triangles;
    std::vector<bvh::Texels> masks;
    bvh::Cutouts for_kernels{};
    bool has_holes = false;  // Some triangle is not wholly opaque.
};

// The mesh must have its triangles and texture coordinates. `own_texcoords` may be empty.
std::shared_ptr<const MeshCutouts> make_cutouts(
    std::span<const Cutout> cutouts, const MeshState& mesh,
    std::shared_ptr<const base::Buffer<glm::vec2>> own_texcoords, unsigned threads);

}  // namespace raypick::detail
