#include "raypick/mesh.hpp"

#include <string>
#include <utility>

#include "base/rounding.hpp"
#include "bvh/intersect/triangle_exact.hpp"
#include "raypick/error.hpp"
#include "scene/mesh/mesh_state.hpp"

namespace raypick {
namespace {

template <class T>
std::span<const T> span_of(const detail::SharedArray<T>& array) {
    return {array->data(), array->size()};
}

const std::shared_ptr<const detail::MeshState>& empty_mesh_state() {
    static const auto state = detail::make_mesh_state({}, nullptr);
    return state;
}

}  // namespace

Mesh::Mesh() : state_(empty_mesh_state()) {}

Mesh::Mesh(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles)
    : Mesh(MeshArrays{.positions = positions, .indices = triangles}) {}

Mesh::Mesh(std::span<const glm::dvec3> positions, std::span<const glm::uvec3> triangles)
    : Mesh(MeshArrays{.positions = positions, .indices = triangles}) {}

Mesh::Mesh(const MeshArrays& arrays) : state_(detail::make_mesh_state(arrays, nullptr)) {}

Mesh::Mesh(std::shared_ptr<const detail::MeshState> state) : state_(std::move(state)) {}

Mesh Mesh::deformed(const Positions& positions, Strided<glm::vec3> normals,
                    unsigned threads) const {
    return Mesh(detail::deform_mesh_state(*state_, positions, normals, threads));
}

std::size_t Mesh::vertex_count() const { return state_->vertex_count; }
std::size_t Mesh::triangle_count() const { return state_->triangles->size(); }

glm::dvec3 Mesh::position(std::size_t vertex) const {
    if (vertex >= vertex_count()) {
        throw Error(ErrorCode::out_of_range, "there is no vertex " + std::to_string(vertex) +
                                                 " in a mesh of " + std::to_string(vertex_count()));
    }
    const base::StandardRounding rounding;
    return detail::position_of(*state_, vertex);
}

std::span<const glm::vec3> Mesh::float_positions() const {
    return {state_->float_positions.data(), double_positions().empty() ? vertex_count() : 0};
}

std::span<const glm::dvec3> Mesh::double_positions() const {
    return {state_->double_positions.data(), state_->double_positions.size()};
}

std::span<const glm::uvec3> Mesh::triangles() const { return span_of(state_->triangles); }
std::span<const glm::vec3> Mesh::normals() const { return span_of(state_->normals); }
std::span<const glm::vec2> Mesh::texcoords() const { return span_of(state_->texcoords); }
std::span<const Cutout> Mesh::cutouts() const {
    return state_->cutouts ? state_->cutouts->runs : std::span<const Cutout>();
}

std::span<const glm::vec2> Mesh::cutout_texcoords() const {
    return state_->cutouts ? span_of(state_->cutouts->own_texcoords) : std::span<const glm::vec2>();
}

const Aabb& Mesh::bounds() const { return state_->bounds; }

std::size_t Mesh::count_bad_triangles() const {
    const base::StandardRounding rounding;
    std::size_t count = 0;
    for (std::size_t i = 0; i < triangle_count(); ++i) {
        const auto [a, b, c] = detail::corners_of(*state_, i);
        const bool good = bvh::is_finite(detail::stored_corners(*state_, i)) &&
                          bvh::can_be_hit({{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}});
        count += good ? 0 : 1;
    }
    return count;
}

std::size_t Mesh::count_open_edges() const {
    const base::StandardRounding rounding;
    return detail::boundary_of(*state_).open_edge_count;
}

bool Mesh::is_closed() const { return count_open_edges() == 0; }

std::size_t Mesh::tree_bytes() const { return detail::built_tree(*state_).memory.size(); }

std::size_t Mesh::source_bytes() const {
    return float_positions().size_bytes() + double_positions().size_bytes() +
           triangles().size_bytes() + normals().size_bytes() + texcoords().size_bytes() +
           cutout_texcoords().size_bytes();
}

}  // namespace raypick
