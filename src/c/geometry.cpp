// Meshes, their cut-outs, points and lines.
#include <algorithm>
#include <vector>

#include "c/handles.hpp"

namespace raypick::c {
namespace {

bool is_absent(const raypick_array& array) {
    return array.format == RAYPICK_FORMAT_NONE && array.data == nullptr && array.count == 0;
}

[[noreturn]] void reject_format(const raypick_array& array, const char* name, const char* allowed) {
    reject(name, "has the format " + std::to_string(array.format) + ": it must be " + allowed);
}

template <class T>
Strided<T> strided_of(const raypick_array& array, const char* name) {
    const std::size_t stride = array.stride == 0 ? sizeof(T) : array.stride;
    check_array(array.data, array.count, stride, 1, name);
    return {array.data, array.count, stride};
}

Positions positions_of(const raypick_array* given, const char* name) {
    const raypick_array& array = required(given, name);
    if (array.format == RAYPICK_FORMAT_FLOAT32) return strided_of<glm::vec3>(array, name);
    if (array.format == RAYPICK_FORMAT_FLOAT64) return strided_of<glm::dvec3>(array, name);
    reject_format(array, name, "RAYPICK_FORMAT_FLOAT32 or RAYPICK_FORMAT_FLOAT64");
}

template <class T>
Strided<T> attribute_of(const raypick_array* given, const char* name) {
    if (given == nullptr || is_absent(required(given, name))) return {};
    if (given->format != RAYPICK_FORMAT_FLOAT32)
        reject_format(*given, name, "RAYPICK_FORMAT_FLOAT32");
    return strided_of<T>(*given, name);
}

template <class T>
std::span<const T> packed_indices(const raypick_array& array) {
    if (array.stride != 0 && array.stride != sizeof(T))
        reject("indices", "has a stride of " + std::to_string(array.stride) + ": it must be 0");
    return span_of<T>(array.data, array.count, "indices");
}

Indices indices_of(const raypick_array& array) {
    if (is_absent(array)) return {};
    if (array.format == RAYPICK_FORMAT_UINT16) return packed_indices<std::uint16_t>(array);
    if (array.format == RAYPICK_FORMAT_UINT32) return packed_indices<std::uint32_t>(array);
    reject_format(array, "indices", "RAYPICK_FORMAT_UINT16 or RAYPICK_FORMAT_UINT32");
}

Mesh mesh_of(const raypick_mesh_arrays& arrays) {
    std::vector<Cutout> cutouts;
    for (const auto& run : span_of<raypick_cutout>(arrays.cutouts, arrays.cutout_count, "cutouts"))
        cutouts.push_back(
            {value_of(run.mask, "a cut-out's mask"), run.first_triangle, run.triangle_count});
    return Mesh({.positions = positions_of(&arrays.positions, "positions"),
                 .indices = indices_of(arrays.indices),
                 .normals = attribute_of<glm::vec3>(&arrays.normals, "normals"),
                 .texcoords = attribute_of<glm::vec2>(&arrays.texcoords, "texcoords"),
                 .threads = arrays.threads,
                 .cutouts = cutouts,
                 .cutout_texcoords =
                     attribute_of<glm::vec2>(&arrays.cutout_texcoords, "cutout_texcoords")});
}

AlphaMaskOptions converted(const raypick_alpha_mask_options& options) {
    return {.cutoff = options.cutoff,
            .wrap_u = enum_of(options.wrap_u, Wrap::mirror, "wrap_u"),
            .wrap_v = enum_of(options.wrap_v, Wrap::mirror, "wrap_v")};
}

}  // namespace
}  // namespace raypick::c

using namespace raypick;
using namespace raypick::c;

raypick_status raypick_alpha_mask_options_init(raypick_alpha_mask_options* options,
                                               size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.cutoff = AlphaMaskOptions{}.cutoff; });
}

raypick_status raypick_alpha_mask_create(const uint8_t* alpha, int32_t width, int32_t height,
                                         const raypick_alpha_mask_options* options,
                                         raypick_alpha_mask** mask) {
    return create(mask, [&] {
        // `AlphaMask` refuses a side that is out of range before it reads a texel.
        const auto side = [](int texels) -> size_t { return std::clamp(texels, 0, max_mask_side); };
        return AlphaMask(span_of<uint8_t>(alpha, side(width) * side(height), "alpha"), width,
                         height,
                         options ? converted(options_of(options, "options")) : AlphaMaskOptions{});
    });
}

void raypick_alpha_mask_destroy(raypick_alpha_mask* mask) { destroy(mask); }

raypick_status raypick_mesh_arrays_init(raypick_mesh_arrays* arrays, size_t struct_size) {
    return init_options(arrays, struct_size, [](auto&) {});
}

raypick_status raypick_mesh_create(const float* positions, size_t vertex_count,
                                   const uint32_t* indices, size_t triangle_count,
                                   raypick_mesh** mesh) {
    return create(mesh, [&] {
        const auto vertices = span_of<glm::vec3>(positions, vertex_count, "positions");
        return Mesh(vertices, span_of<glm::uvec3>(indices, triangle_count, "indices"));
    });
}

raypick_status raypick_mesh_create_from_arrays(const raypick_mesh_arrays* arrays,
                                               raypick_mesh** mesh) {
    return create(mesh, [&] { return mesh_of(options_of(arrays, "arrays")); });
}

raypick_status raypick_mesh_deformed(const raypick_mesh* mesh, const raypick_array* positions,
                                     const raypick_array* normals, uint32_t threads,
                                     raypick_mesh** deformed) {
    return create(deformed, [&] {
        return value_of(mesh, "mesh")
            .deformed(positions_of(positions, "positions"),
                      attribute_of<glm::vec3>(normals, "normals"), threads);
    });
}

raypick_status raypick_mesh_vertex_count(const raypick_mesh* mesh, size_t* count) {
    return guarded([&] { required(count, "count") = value_of(mesh, "mesh").vertex_count(); });
}

raypick_status raypick_mesh_triangle_count(const raypick_mesh* mesh, size_t* count) {
    return guarded([&] { required(count, "count") = value_of(mesh, "mesh").triangle_count(); });
}

raypick_status raypick_mesh_is_closed(const raypick_mesh* mesh, bool* closed) {
    return guarded([&] { required(closed, "closed") = value_of(mesh, "mesh").is_closed(); });
}

void raypick_mesh_destroy(raypick_mesh* mesh) { destroy(mesh); }

raypick_status raypick_points_options_init(raypick_points_options* options, size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.size_px = PointsOptions{}.size_px; });
}

raypick_status raypick_points_create(const raypick_array* positions,
                                     const raypick_points_options* options,
                                     raypick_points** points) {
    return create(points, [&] {
        PointsOptions how;
        if (options != nullptr) how = {options_of(options, "options").size_px, options->threads};
        return Points(positions_of(positions, "positions"), how);
    });
}

raypick_status raypick_points_with_size(const raypick_points* points, float size_px,
                                        raypick_points** resized) {
    return create(resized, [&] { return value_of(points, "points").with_size(size_px); });
}

void raypick_points_destroy(raypick_points* points) { destroy(points); }

raypick_status raypick_lines_options_init(raypick_lines_options* options, size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.width_px = LinesOptions{}.width_px; });
}

raypick_status raypick_lines_create(const raypick_array* vertices, const uint32_t* segments,
                                    size_t segment_count, const raypick_lines_options* options,
                                    raypick_lines** lines) {
    return create(lines, [&] {
        LinesOptions how;
        if (options != nullptr) how = {options_of(options, "options").width_px, options->threads};
        return Lines(positions_of(vertices, "vertices"),
                     span_of<glm::uvec2>(segments, segment_count, "segments"), how);
    });
}

raypick_status raypick_lines_with_width(const raypick_lines* lines, float width_px,
                                        raypick_lines** resized) {
    return create(resized, [&] { return value_of(lines, "lines").with_width(width_px); });
}

void raypick_lines_destroy(raypick_lines* lines) { destroy(lines); }
