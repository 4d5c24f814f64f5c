#include "scene/mesh/mesh_state.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "base/rounding.hpp"
#include "bvh/trees/split_tree.hpp"
#include "scene/mesh/bounds.hpp"
#include "scene/mesh/copy_array.hpp"
#include "scene/mesh/waiting_trees.hpp"

namespace raypick::detail {
namespace {

constexpr std::size_t vertices_per_task = 1 << 13;

template <class T>
SharedArray<T> copy_attribute(const Strided<T>& array, const char* what, std::size_t vertex_count,
                              unsigned threads) {
    static const SharedArray<T> none = std::make_shared<base::Buffer<T>>();
    if (array.count == 0) return none;
    base::check_same_size(array.count, what, vertex_count, "vertices");
    return std::make_shared<base::Buffer<T>>(copy_of(array, what, 0, threads));
}

void copy_positions(MeshState& mesh, const Positions& positions, unsigned threads) {
    mesh.vertex_count = count_of(positions);
    if (const auto* floats = std::get_if<Strided<glm::vec3>>(&positions)) {
        mesh.float_positions = copy_of(*floats, "positions", 1, threads);
    } else {
        mesh.double_positions =
            copy_of(std::get<Strided<glm::dvec3>>(positions), "positions", 0, threads);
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

void copy_triangles(MeshState& mesh, const Indices& indices, std::size_t count, unsigned threads) {
    auto triangles = std::make_shared<base::Buffer<glm::uvec3>>(count);
    auto* corners = reinterpret_cast<std::uint32_t*>(triangles->data());
    const std::size_t vertex_count = mesh.vertex_count;
    // The last flag stands for every index that is out of range.
    std::vector<std::atomic<bool>> used(vertex_count + 1);
    base::parallel_for(
        count, elements_per_copy / 2, threads, [&](std::size_t begin, std::size_t end) {
            copy_corners(indices, begin, end, corners);
            std::atomic<bool>* const is_used = used.data();
            const std::size_t last = vertex_count;
            for (const std::size_t vertex : std::span(corners + 3 * begin, corners + 3 * end))
                is_used[std::min(vertex, last)].store(true, std::memory_order_relaxed);
        });
    if (used.back()) {
        const std::uint32_t* bad = std::find_if(corners, corners + 3 * count,
                                                [&](std::uint32_t i) { return i >= vertex_count; });
        throw Error(ErrorCode::out_of_range, "triangle " + std::to_string((bad - corners) / 3) +
                                                 " has the index " + std::to_string(*bad) +
                                                 ", but there are only " +
                                                 std::to_string(vertex_count) + " vertices");
    }
    mesh.uses_every_vertex = std::find(used.begin(), used.end(), false) == used.end() - 1;
    mesh.triangles = std::move(triangles);
}

bvh::MeshTree make_tree(const MeshState& mesh, const MeshState& source,
                        const bvh::Topology* topology, unsigned threads) {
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
    return topology != nullptr
               ? bvh::fit_tree(*topology, view, threads)
               : bvh::fit_tree(bvh::build_mesh_topology(view, mesh.triangles->size(), threads),
                               view, threads);
}

const bvh::MeshTree& keep_tree(const MeshState& mesh, const bvh::Topology* topology,
                               unsigned threads) {
    return mesh.tree.get([&] {
        const base::StandardRounding rounding;
        bvh::MeshTree tree = make_tree(mesh, mesh, topology, threads);
        bvh::add_split_tree(tree, mesh.triangles->size(), threads);
        return tree;
    });
}

}  // namespace

const bvh::MeshTree& built_tree(const MeshState& mesh, unsigned threads) {
    return keep_tree(mesh, nullptr, threads);
}

std::shared_ptr<const MeshState> make_mesh_state(const MeshArrays& arrays,
                                                 const bvh::Topology* topology) {
    const base::StandardRounding rounding;
    const std::size_t triangle_count = count_triangles(arrays.indices, count_of(arrays.positions));
    if (topology != nullptr && !bvh::is_valid(*topology, triangle_count)) {
        throw Error(ErrorCode::bad_file, "the saved tree does not hold each of the mesh's " +
                                             std::to_string(triangle_count) + " triangles once");
    }
    auto mesh = std::make_shared<MeshState>();
    copy_positions(*mesh, arrays.positions, arrays.threads);
    copy_triangles(*mesh, arrays.indices, triangle_count, arrays.threads);
    mesh->normals = copy_attribute(arrays.normals, "normals", mesh->vertex_count, arrays.threads);
    mesh->texcoords =
        copy_attribute(arrays.texcoords, "texture coordinates", mesh->vertex_count, arrays.threads);
    if (!arrays.cutouts.empty()) {
        mesh->cutouts =
            make_cutouts(arrays.cutouts, *mesh,
                         copy_attribute(arrays.cutout_texcoords, "cut-outs' texture coordinates",
                                        mesh->vertex_count, arrays.threads),
                         arrays.threads);
    }
    set_bounds(*mesh, arrays.threads);
    if (topology != nullptr || !tree_may_wait(triangle_count, arrays.threads))
        keep_tree(*mesh, topology, arrays.threads);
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
    copy_positions(*mesh, positions, threads);
    mesh->triangles = original.triangles;
    mesh->uses_every_vertex = original.uses_every_vertex;
    mesh->normals = normals.count != 0
                        ? copy_attribute(normals, "normals", mesh->vertex_count, threads)
                        : original.normals;
    mesh->texcoords = original.texcoords;
    mesh->cutouts = original.cutouts;
    set_bounds(*mesh, threads);
    const bvh::Topology topology = bvh::topology_of(built_tree(original, threads));
    mesh->tree.get(
        [&] { return make_tree(*mesh, source != nullptr ? *source : *mesh, &topology, threads); });
    return mesh;
}

}  // namespace raypick::detail
