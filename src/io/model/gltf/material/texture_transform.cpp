#include "io/model/gltf/material/texture_transform.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/cancel.hpp"

namespace raypick::io {
namespace {

// Lists a material's references to textures, with absent ones and repeats. Materials hold no
// geometry, so a part of one that has the wrong type is passed over.
std::vector<JsonValue> textures_of(const JsonValue& material) {
    const JsonValue metallic = material.object_or_absent("pbrMetallicRoughness");
    const JsonValue extensions = material.object_or_absent("extensions");
    const JsonValue glossy = extensions.object_or_absent("KHR_materials_pbrSpecularGlossiness");
    std::vector<JsonValue> textures{metallic.object_or_absent("baseColorTexture"),
                                    glossy.object_or_absent("diffuseTexture")};
    const auto add_all = [&](const JsonValue& holder) {
        for (const std::string_view key : holder.keys()) {
            if (key.ends_with("Texture")) textures.push_back(holder.object_or_absent(key));
        }
    };
    add_all(material);
    add_all(metallic);
    for (const std::string_view name : extensions.keys()) add_all(extensions[name]);
    return textures;
}

}  // namespace

// The order is scale, rotation, offset. The rotation is anticlockwise as seen with v running down.
TextureTransform read_texture_transform(const JsonValue& json) {
    const std::vector<double> offset = json["offset"].numbers_or({0, 0});
    const std::vector<double> scale = json["scale"].numbers_or({1, 1});
    const double angle = json["rotation"] ? json["rotation"].number() : 0;
    return {.u_axis = {scale[0] * std::cos(angle), -scale[0] * std::sin(angle)},
            .v_axis = {scale[1] * std::sin(angle), scale[1] * std::cos(angle)},
            .offset = {offset[0], offset[1]}};
}

TextureTransforms::TextureTransforms(const JsonValue& materials) {
    base::CancelCheck cancel;
    for (std::size_t i = 0; materials.is_array() && i < materials.size(); ++i) {
        cancel.step();
        std::vector<TextureTransform> found;
        for (const JsonValue& texture : textures_of(materials.item(i))) {
            const JsonValue json =
                texture.object_or_absent("extensions").object_or_absent("KHR_texture_transform");
            const JsonValue set = json["texCoord"] ? json["texCoord"] : texture["texCoord"];
            if (texture && (!set.is_number() || set.number() == 0))
                found.push_back(read_texture_transform(json));
        }
        if (found.empty()) continue;
        if (std::ranges::count(found, found[0]) < std::ssize(found)) ++ambiguous_count_;
        if (found[0] == TextureTransform()) continue;
        by_material_.resize(i);
        by_material_.push_back(found[0]);
    }
}

std::optional<TextureTransform> TextureTransforms::of(const JsonValue& primitive) const {
    if (by_material_.empty() || !primitive["material"]) return std::nullopt;
    const std::uint64_t material = primitive["material"].whole();
    if (material >= by_material_.size() || by_material_[material] == TextureTransform())
        return std::nullopt;
    return by_material_[material];
}

}  // namespace raypick::io
