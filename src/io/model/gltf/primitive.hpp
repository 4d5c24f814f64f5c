// One primitive of a glTF mesh: its kind, its size and its arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/model/gltf/data.hpp"
#include "raypick/scene.hpp"

namespace raypick::io {

// A primitive with no positions has no kind.
std::optional<ObjectKind> kind_of_primitive(const JsonValue& primitive);

// A build without Draco reads the uncompressed data, if the file offers it.
bool needs_draco(const GltfData& data, const JsonValue& primitive);

// A primitive keeps all of its vertices, unless it uses little of a large array, which others then
// probably share. Its items are its triangles, segments or points.
bool keeps_all_vertices(std::size_t vertices, std::size_t items);

PrimitiveSize size_of_primitive(GltfData& data, const JsonValue& primitive);

// A primitive's arrays, wherever they are stored.
class GltfPrimitive {
public:
    GltfPrimitive(GltfData& data, const JsonValue& json);

    [[nodiscard]] const JsonValue& json() const { return json_; }
    [[nodiscard]] const Accessor& positions() const { return positions_; }

    [[nodiscard]] std::optional<Accessor> attribute(std::string_view name, std::string_view type);
    [[nodiscard]] std::optional<Accessor> morph(std::size_t target, std::string_view name);

    // Only the one for the primitive's kind may be called. The corners come in the order that the
    // specification gives.
    std::vector<glm::uvec3> triangles();
    std::vector<glm::uvec2> segments();
    std::vector<std::uint32_t> points();

private:
    Accessor read(std::string_view name, std::string_view type);
    [[nodiscard]] Accessor per_vertex(Accessor accessor, const JsonValue& reference) const;
    // Finds the indices, if there are any, and counts the corners.
    std::size_t read_indices();
    [[nodiscard]] std::uint32_t vertex(std::size_t corner) const;
    [[noreturn]] void fail_index(std::size_t place, std::uint32_t index) const;

    GltfData& data_;
    JsonValue json_;
    JsonValue compression_;
    std::optional<DracoPrimitive> draco_;
    Accessor positions_;
    std::optional<Accessor> indices_;
};

}  // namespace raypick::io
