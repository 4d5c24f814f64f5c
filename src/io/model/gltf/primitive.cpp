#include "io/model/gltf/primitive.hpp"

#include <algorithm>

#include "io/bad_file.hpp"
#include "io/cancellable.hpp"

namespace raypick::io {
namespace {

// These are in the order of their numbers in the specification.
enum class GltfMode { points, lines, line_loop, line_strip, triangles, strip, fan };

GltfMode mode_of(const JsonValue& primitive) {
    const std::uint64_t mode =
        primitive["mode"].whole_or(static_cast<std::uint64_t>(GltfMode::triangles));
    if (mode > static_cast<std::uint64_t>(GltfMode::fan))
        primitive["mode"].fail(fmt::format("{} is not a mode", mode));
    return static_cast<GltfMode>(mode);
}

std::size_t count_items(GltfMode mode, std::size_t corners) {
    if (mode == GltfMode::points) return corners;
    if (mode == GltfMode::lines) return corners / 2;
    if (mode == GltfMode::line_loop) return corners < 2 ? 0 : corners;
    if (mode == GltfMode::line_strip) return std::max<std::size_t>(corners, 1) - 1;
    return mode == GltfMode::triangles ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

JsonValue draco_compression(const JsonValue& primitive) {
    return primitive["extensions"]["KHR_draco_mesh_compression"];
}

}  // namespace

std::optional<ObjectKind> kind_of_primitive(const JsonValue& primitive) {
    const GltfMode mode = mode_of(primitive);
    if (mode >= GltfMode::triangles)
        return primitive["attributes"]["POSITION"] ? std::optional(ObjectKind::triangles)
                                                   : std::nullopt;
    // A load that leaves out points and lines is not refused for what is wrong with them.
    if (!primitive.object_or_absent("attributes")["POSITION"]) return std::nullopt;
    return mode == GltfMode::points ? ObjectKind::points : ObjectKind::lines;
}

bool needs_draco(const GltfData& data, const JsonValue& primitive) {
    return draco_compression(primitive) &&
           (has_draco() ||
            !data.follow(primitive["attributes"]["POSITION"], "accessors")["bufferView"]);
}

bool keeps_all_vertices(std::size_t vertices, std::size_t items) {
    constexpr std::size_t small_array = 256;
    return vertices <= small_array || vertices <= 3 * items;
}

PrimitiveSize size_of_primitive(GltfData& data, const JsonValue& primitive) {
    const std::uint64_t vertices = data.element_count(primitive["attributes"]["POSITION"]);
    if (needs_draco(data, primitive)) {
        const PrimitiveSize size = peek_draco_size(data, draco_compression(primitive));
        // Seams give a triangle at most three vertices of its own.
        return {size.items, std::max(size.vertices, std::min(vertices, 3 * size.items))};
    }
    const JsonValue indices = primitive["indices"];
    const std::size_t items =
        count_items(mode_of(primitive), indices ? data.element_count(indices) : vertices);
    return {items, keeps_all_vertices(vertices, items) ? vertices : 3 * items};
}

GltfPrimitive::GltfPrimitive(GltfData& data, const JsonValue& json)
    : data_(data), json_(json), compression_(draco_compression(json)) {
    if (needs_draco(data, json)) {
        const std::optional<ObjectKind> kind = kind_of_primitive(json);
        if (kind == ObjectKind::lines) compression_.fail("Draco cannot hold lines");
        draco_ = decode_draco(data, compression_, size_of_primitive(data, json),
                              kind == ObjectKind::points);
    }
    positions_ = read("POSITION", "VEC3");
}

std::optional<Accessor> GltfPrimitive::attribute(std::string_view name, std::string_view type) {
    if (!json_["attributes"][name]) return std::nullopt;
    return per_vertex(read(name, type), json_["attributes"][name]);
}

std::optional<Accessor> GltfPrimitive::morph(std::size_t target, std::string_view name) {
    const JsonValue reference = json_["targets"].item(target)[name];
    if (!reference) return std::nullopt;
    return per_vertex(data_.accessor(reference, "VEC3"), reference);
}

std::size_t GltfPrimitive::read_indices() {
    if (draco_) {
        indices_ = draco_->indices;
    } else if (json_["indices"]) {
        indices_ = data_.accessor(json_["indices"], "SCALAR");
        if (!indices_->holds_indices()) json_["indices"].fail("indices must be unsigned integers");
    }
    return indices_ ? indices_->count : positions_.count;
}

inline std::uint32_t GltfPrimitive::vertex(std::size_t corner) const {
    const auto index = indices_ ? indices_->index(corner) : static_cast<std::uint32_t>(corner);
    if (index >= positions_.count) fail_index(corner, index);
    return index;
}

std::vector<glm::uvec3> GltfPrimitive::triangles() {
    const std::size_t count = read_indices();
    const GltfMode mode = draco_ ? GltfMode::triangles : mode_of(json_);
    if (mode == GltfMode::triangles && count % 3 != 0) {
        json_.fail(fmt::format("{} vertices do not make whole triangles", count));
    }
    const std::size_t triangle_count = count_items(mode, count);
    std::vector<glm::uvec3> triangles;
    triangles.reserve(triangle_count);
    for_each_index(triangle_count, [&](std::size_t i) {
        if (mode == GltfMode::triangles) {
            triangles.push_back({vertex(3 * i), vertex(3 * i + 1), vertex(3 * i + 2)});
        } else if (mode == GltfMode::strip) {
            triangles.push_back({vertex(i), vertex(i + 1 + i % 2), vertex(i + 2 - i % 2)});
        } else {
            triangles.push_back({vertex(i + 1), vertex(i + 2), vertex(0)});
        }
    });
    return triangles;
}

std::vector<glm::uvec2> GltfPrimitive::segments() {
    const std::size_t count = read_indices();
    const GltfMode mode = mode_of(json_);
    if (mode == GltfMode::lines && count % 2 != 0) {
        json_.fail(fmt::format("{} vertices do not make whole lines", count));
    }
    std::vector<glm::uvec2> segments(count_items(mode, count));
    for_each_index(segments.size(), [&](std::size_t i) {
        const std::size_t first = mode == GltfMode::lines ? 2 * i : i;
        segments[i] = {vertex(first), vertex(first + 1 < count ? first + 1 : 0)};
    });
    return segments;
}

std::vector<std::uint32_t> GltfPrimitive::points() {
    std::vector<std::uint32_t> points(read_indices());
    for_each_index(points.size(), [&](std::size_t i) { points[i] = vertex(i); });
    return points;
}

Accessor GltfPrimitive::read(std::string_view name, std::string_view type) {
    const JsonValue reference = json_["attributes"][name];
    const JsonValue id = compression_["attributes"][name];
    if (!draco_ || !id) return data_.accessor(reference, type);
    const auto found = draco_->attributes.find(id.whole());
    if (found == draco_->attributes.end() || found->second.width != width_of(type)) {
        id.fail(fmt::format("the Draco data has no {} attribute with this id", type));
    }
    Accessor accessor = found->second;
    accessor.normalised = data_.follow(reference, "accessors")["normalized"].boolean_or(false);
    return accessor;
}

Accessor GltfPrimitive::per_vertex(Accessor accessor, const JsonValue& reference) const {
    if (accessor.count != positions_.count) {
        reference.fail(
            fmt::format("it has {} elements for {} positions", accessor.count, positions_.count));
    }
    return accessor;
}

void GltfPrimitive::fail_index(std::size_t place, std::uint32_t index) const {
    json_["indices"].fail(fmt::format(
        "vertex {}, at offset {} of the indices, is out of range: there are {} vertices", index,
        place, positions_.count));
}

}  // namespace raypick::io
