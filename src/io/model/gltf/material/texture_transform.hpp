// KHR_texture_transform, which quantised texture coordinates rely on for their range.
#pragma once

#include <optional>
#include <vector>

#include "io/json.hpp"
#include "raypick/config.hpp"

namespace raypick::io {

struct TextureTransform {
    glm::dvec2 u_axis{1, 0};
    glm::dvec2 v_axis{0, 1};
    glm::dvec2 offset{0, 0};

    bool operator==(const TextureTransform&) const = default;

    [[nodiscard]] glm::vec2 operator()(const glm::dvec2& uv) const {
        return {u_axis.x * uv.x + v_axis.x * uv.y + offset.x,
                u_axis.y * uv.x + v_axis.y * uv.y + offset.y};
    }
};

// Reads the object of the extension, which may be absent.
TextureTransform read_texture_transform(const JsonValue& json);

// Each texture has its own transform, but a mesh has one set of coordinates. So a material's is
// that of its first texture that uses TEXCOORD_0, starting with the base colour.
class TextureTransforms {
public:
    TextureTransforms() = default;
    explicit TextureTransforms(const JsonValue& materials);

    // Returns nothing if the primitive's coordinates stay as they are.
    [[nodiscard]] std::optional<TextureTransform> of(const JsonValue& primitive) const;

    // Counts the materials whose textures transform TEXCOORD_0 in different ways.
    [[nodiscard]] std::size_t ambiguous_count() const { return ambiguous_count_; }

private:
    std::vector<TextureTransform> by_material_;  // It stops at the last that has a transform.
    std::size_t ambiguous_count_ = 0;
};

}  // namespace raypick::io
