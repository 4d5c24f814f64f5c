// KHR_draco_mesh_compression.

#include "io/bad_file.hpp"
#include "io/model/gltf/data.hpp"

#ifdef RAYPICK_WITH_DRACO

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

#include "io/cancellable.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

std::optional<NumberType> component_of(draco::DataType type) {
    if (type == draco::DT_INT8) return NumberType::i8;
    if (type == draco::DT_UINT8) return NumberType::u8;
    if (type == draco::DT_INT16) return NumberType::i16;
    if (type == draco::DT_UINT16) return NumberType::u16;
    if (type == draco::DT_UINT32) return NumberType::u32;
    if (type == draco::DT_FLOAT32) return NumberType::f32;
    return std::nullopt;
}

// `decode` is one of the decoder's functions, for meshes or for point clouds.
template <class Decode>
auto decode_with(Decode decode, GltfData& data, const JsonValue& json) {
    const std::string_view bytes = data.view(json["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    try {
        auto result = (draco::Decoder().*decode)(&buffer);
        if (result.ok()) return std::move(result).value();
        json.fail("the Draco data is damaged: " + printable(result.status().error_msg_string()));
    } catch (const std::bad_alloc&) {
        json.fail("the Draco data is damaged, or too large for memory");
    } catch (const std::length_error&) {
        json.fail("the Draco data is damaged");
    }
}

DracoPrimitive copy_attributes(const draco::PointCloud& cloud, std::size_t items, GltfData& data,
                               const JsonValue& compression, PrimitiveSize charged) {
    std::size_t vertex_size = 0;
    for (int i = 0; i < cloud.num_attributes(); ++i)
        vertex_size += cloud.attribute(i)->byte_stride();
    const double excess = geometry_cost(items, cloud.num_points(), vertex_size) -
                          geometry_cost(charged.items, charged.vertices, draco_vertex_size);
    data.spend(std::max(excess, 0.0), compression);

    DracoPrimitive primitive;
    for (int i = 0; i < cloud.num_attributes(); ++i) {
        const draco::PointAttribute& attribute = *cloud.attribute(i);
        const std::optional<NumberType> component = component_of(attribute.data_type());
        if (!component || attribute.num_components() == 0) continue;
        Accessor accessor{.count = cloud.num_points(),
                          .width = attribute.num_components(),
                          .component = *component};
        char* values = accessor.allocate();
        for_each_index(accessor.count, [&](std::size_t point) {
            const draco::AttributeValueIndex value =
                attribute.mapped_index(draco::PointIndex(point));
            if (value.value() >= attribute.size()) compression.fail("the Draco data is damaged");
            std::memcpy(values + point * accessor.stride, attribute.GetAddress(value),
                        accessor.stride);
        });
        primitive.attributes[attribute.unique_id()] = std::move(accessor);
    }
    return primitive;
}

}  // namespace

bool has_draco() { return true; }

PrimitiveSize peek_draco_size(GltfData& data, const JsonValue& compression) {
    const std::string_view bytes = data.view(compression["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return {};
    const bool is_cloud = header.encoder_type == draco::POINT_CLOUD;
    if (header.version_major != 2 || (!is_cloud && header.version_minor != 2)) return {};
    if (draco::GeometryMetadata metadata;
        (header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        return {};
    }
    if (std::uint32_t points = 0; is_cloud)
        return buffer.Decode(&points) ? PrimitiveSize{points, points} : PrimitiveSize{};
    // Edgebreaker has a byte for its traversal, and then the two counts the other way round.
    const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    std::uint8_t traversal = 0;
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    if ((edgebreaker && !buffer.Decode(&traversal)) || !draco::DecodeVarint(&first, &buffer) ||
        !draco::DecodeVarint(&second, &buffer)) {
        return {};
    }
    return edgebreaker ? PrimitiveSize{second, first} : PrimitiveSize{first, second};
}

DracoPrimitive decode_draco(GltfData& data, const JsonValue& compression, PrimitiveSize charged,
                            bool as_points) {
    if (as_points) {
        const auto cloud =
            decode_with(&draco::Decoder::DecodePointCloudFromBuffer, data, compression);
        return copy_attributes(*cloud, cloud->num_points(), data, compression, charged);
    }
    const auto mesh = decode_with(&draco::Decoder::DecodeMeshFromBuffer, data, compression);
    DracoPrimitive primitive =
        copy_attributes(*mesh, mesh->num_faces(), data, compression, charged);
    Accessor accessor{.count = 3 * std::size_t{mesh->num_faces()}, .component = NumberType::u32};
    char* indices = accessor.allocate();
    for_each_index(mesh->num_faces(), [&](std::size_t i) {
        const draco::Mesh::Face& face = mesh->face(draco::FaceIndex(i));
        const glm::uvec3 triangle{face[0].value(), face[1].value(), face[2].value()};
        std::memcpy(indices + i * sizeof(triangle), &triangle, sizeof(triangle));
    });
    primitive.indices = std::move(accessor);
    return primitive;
}

}  // namespace raypick::io

#else

namespace raypick::io {

bool has_draco() { return false; }

PrimitiveSize peek_draco_size(GltfData& /*data*/, const JsonValue& /*compression*/) { return {}; }

DracoPrimitive decode_draco(GltfData& /*data*/, const JsonValue& /*compression*/,
                            PrimitiveSize /*charged*/, bool /*as_points*/) {
    throw Error(ErrorCode::unsupported,
                "the file requires KHR_draco_mesh_compression, but this build of raypick lacks "
                "Draco: install it (libdraco-dev) and build again");
}

}  // namespace raypick::io

#endif
