#include "scene/mesh/mesh_state.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <string>
#include <type_traits>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "base/rounding.hpp"
#include "bvh/trees/split_tree.hpp"
#include "scene/mesh/bounds.hpp"
#include "scene/mesh/copy_array.hpp"

namespace raypick::detail {
namespace {

constexpr std::size_t vertices_per_task = 1 << 15;

template <class T>
SharedArray<T> copy_attribute(const Strided<T>& array, const std::string& what,
                              std::size_t vertex_count) {
    if (array.count != 0) base::check_same_size(array.count, what, vertex_count, "vertices");
    return std::make_shared<base::Buffer<T>>(copy_of(array, what));
}

void copy_positions(MeshState& mesh, const Positions& positions) {
    mesh.vertex_count = count_of(positions);
    if (const auto* floats = std::get_if<Strided<glm::vec3>>(&positions)) {
        mesh.float_positions = copy_of(*floats, "positions", 1);
    } else {
        mesh.double_positions = copy_of(std::get<Strided<glm::dvec3>>(positions), "positions");
    }
}

std::size_t count_triangles(const Indices& indices, std::size_t vertex_count) {
    const std::size_t corners = std::visit(
        [&]<class Array>(const Array& array) {
            if constexpr (std::is_same_v<Array, std::monostate>) {
                return vertex_count;
            } else {
                return array.size() *
                       (std::is_same_v<typename Array::value_type, glm::uvec3> ? 3 : 1);
            }
        },
        indices);
    if (corners % 3 != 0) {
        throw Error(ErrorCode::size_mismatch,
                    std::to_string(corners) + (indices.index() == 0 ? " vertices" : " indices") +
                        " do not make whole triangles");
    }
    if (corners / 3 > max_triangles) {
        throw Error(ErrorCode::limit_exceeded, "a mesh of " + std::to_string(corners / 3) +
                                                   " triangles is over the limit of " +
                                                   std::to_string(max_triangles));
    }
    if (vertex_count > bvh::no_id) {
        throw Error(ErrorCode::limit_exceeded, "a mesh of " + std::to_string(vertex_count) +
                                                   " vertices is over the limit of " +
                                                   std::to_string(bvh::no_id));
    }
    return corners / 3;
}

// Copies the triangles from `begin` to `end` to their places in `corners`.
void copy_corners(const Indices& indices, std::size_t begin, std::size_t end,
                  std::uint32_t* corners) {
    std::visit(
        [&]<class Array>(const Array& array) {
            if constexpr (std::is_same_v<Array, std::monostate>) {
                std::iota(corners + 3 * begin, corners + 3 * end,
                          static_cast<std::uint32_t>(3 * begin));
            } else if constexpr (std::is_same_v<typename Array::value_type, glm::uvec3>) {
                std::memcpy(corners + 3 * begin, &array[begin], (end - begin) * sizeof(glm::uvec3));
            } else {
                std::copy(array.data() + 3 * begin, array.data() + 3 * end, corners + 3 * begin);
            }
        },
        indices);
}

void copy_triangles(MeshState& mesh, const Indices& indices, std::size_t count) {
    auto triangles = std::make_shared<base::Buffer<glm::uvec3>>(count);
    auto* corners = reinterpret_cast<std::uint32_t*>(triangles->data());
    const std::size_t vertex_count = mesh.vertex_count;
    const base::Buffer<bool> used(vertex_count);
    std::fill_n(used.data(), vertex_count, false);
    in_runs(count, [&](std::size_t begin, std::size_t end) {
        copy_corners(indices, begin, end, corners);
        bool* const is_used = used.data();
        for (std::size_t i = 3 * begin; i < 3 * end; ++i) {
            if (corners[i] >= vertex_count) {
                throw Error(ErrorCode::out_of_range,
                            "triangle " + std::to_string(i / 3) + " has the index " +
                                std::to_string(corners[i]) + ", but there are only " +
                                std::to_string(vertex_count) + " vertices");
            }
            is_used[corners[i]] = true;
        }
    });
    mesh.uses_every_vertex = std::count(used.data(), used.data() + vertex_count, false) == 0;
    mesh.triangles = std::move(triangles);
}

void set_tree(MeshState& mesh, const MeshState& source, const bvh::Topology* topology,
              unsigned threads) {
    const auto source_corners = [&](std::uint32_t triangle) {
        const auto [a, b, c] = corners_of(source, triangle);
        return bvh::DoubleTriangle{{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}};
    };
    bvh::MeshView view{reinterpret_cast<const float*>(mesh.float_positions.data()),
                       reinterpret_cast<const std::uint32_t*>(mesh.triangles->data()),
                       source_corners, mesh.cutouts != nullptr};
    base::Buffer<bvh::Float3> stored;
    if (mesh.double_positions.size() != 0 || mesh.offset.x != 0 || mesh.offset.y != 0 ||
        mesh.offset.z != 0) {
        stored = base::Buffer<bvh::Float3>(mesh.vertex_count + 1);
        stored[mesh.vertex_count] = {};
        base::parallel_for(mesh.vertex_count, vertices_per_task, threads,
                           [&](std::size_t begin, std::size_t end) {
                               for (std::size_t i = begin; i < end; ++i)
                                   stored[i] = stored_vertex(mesh, i);
                           });
        view.vertices = stored[0].data();
    }
    mesh.tree = topology != nullptr
                    ? bvh::fit_tree(*topology, view, threads)
                    : bvh::fit_tree(bvh::build_mesh_topology(view, mesh.triangles->size(), threads),
                                    view, threads);
}

}  // namespace

std::shared_ptr<const MeshState> make_mesh_state(const MeshArrays& arrays,
                                                 const bvh::Topology* topology) {
    const base::StandardRounding rounding;
    const std::size_t triangle_count = count_triangles(arrays.indices, count_of(arrays.positions));
    if (topology != nullptr && !bvh::is_valid(*topology, triangle_count)) {
        throw Error(ErrorCode::bad_file, "the saved tree does not hold each of the mesh's " +
                                             std::to_string(triangle_count) + " triangles once");
    }
    auto mesh = std::make_shared<MeshState>();
    copy_positions(*mesh, arrays.positions);
    copy_triangles(*mesh, arrays.indices, triangle_count);
    mesh->normals = copy_attribute(arrays.normals, "normals", mesh->vertex_count);
    mesh->texcoords = copy_attribute(arrays.texcoords, "texture coordinates", mesh->vertex_count);
    if (!arrays.cutouts.empty()) {
        mesh->cutouts =
            make_cutouts(arrays.cutouts, *mesh,
                         copy_attribute(arrays.cutout_texcoords, "cut-outs' texture coordinates",
                                        mesh->vertex_count),
                         arrays.threads);
    }
    set_bounds(*mesh, arrays.threads);
    set_tree(*mesh, *mesh, topology, arrays.threads);
    bvh::add_split_tree(mesh->tree, triangle_count, arrays.threads);
    mesh->is_new = topology == nullptr;
    return mesh;
}

std::shared_ptr<const MeshState> deform_mesh_state(const MeshState& original,
                                                   const Positions& positions,
                                                   Strided<glm::vec3> normals, unsigned threads,
                                                   const MeshState* source) {
    const base::StandardRounding rounding;
    base::check_same_size(count_of(positions), "positions", original.vertex_count, "vertices");
    auto mesh = std::make_shared<MeshState>();
    copy_positions(*mesh, positions);
    mesh->triangles = original.triangles;
    mesh->uses_every_vertex = original.uses_every_vertex;
    mesh->normals = normals.count != 0 ? copy_attribute(normals, "normals", mesh->vertex_count)
                                       : original.normals;
    mesh->texcoords = original.texcoords;
    mesh->cutouts = original.cutouts;
    set_bounds(*mesh, threads);
    const bvh::Topology topology = bvh::topology_of(original.tree);
    set_tree(*mesh, source != nullptr ? *source : *mesh, &topology, threads);
    return mesh;
}

}  // namespace raypick::detail
