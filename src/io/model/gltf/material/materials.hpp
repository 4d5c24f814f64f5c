// The names of a glTF's materials, and the cut-outs of those whose alpha mode is MASK.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "io/model/gltf/data.hpp"
#include "io/model/gltf/material/texture_transform.hpp"
#include "io/model/material_runs.hpp"
#include "raypick/cutout.hpp"

namespace raypick::io {

struct GltfCutout {
    AlphaMask mask;
    std::optional<std::uint64_t> texcoord_set = {};  // A mask that is clear throughout needs none.
    TextureTransform transform = {};
};

// Unless cut-outs are asked for, nothing that is wrong with a material is a fault.
class GltfMaterials {
public:
    GltfMaterials(const JsonValue& materials, bool cutouts);

    [[nodiscard]] const MaterialNames& names() const { return names_; }
    // Returns an index into `names`, or `no_material`.
    [[nodiscard]] std::uint32_t index_of(const JsonValue& primitive) const;

    // This is known before `make_cutouts`, which may find that the material has no holes after all.
    [[nodiscard]] bool wants_cutout(const JsonValue& primitive) const;
    // Decodes the images that the triangles of these meshes need, and notes what stays solid.
    void make_cutouts(GltfData& data, std::span<const JsonValue> meshes, const InputFile& file,
                      std::vector<std::string>& notes);
    // Returns null for a solid primitive.
    [[nodiscard]] const GltfCutout* cutout_of(const JsonValue& primitive) const;

private:
    [[nodiscard]] std::vector<std::uint32_t> masked_in(std::span<const JsonValue> meshes) const;

    bool cutouts_asked_;
    MaterialNames names_;
    std::vector<bool> is_masked_;
    std::vector<std::optional<GltfCutout>> cutouts_;
};

}  // namespace raypick::io
