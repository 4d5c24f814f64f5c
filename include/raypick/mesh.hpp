/// \file
/// Triangle meshes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <variant>

#include "raypick/aabb.hpp"
#include "raypick/config.hpp"
#include "raypick/cutout.hpp"

namespace raypick {

namespace detail {
struct MeshState;
}

/// The most triangles in one mesh.
inline constexpr std::size_t max_triangles = std::size_t{1} << 28;

/// The largest size of a coordinate, in a mesh or in the world, and of an element of a transform.
inline constexpr double max_coordinate = 1e18;

/// A borrowed array whose elements lie `stride` bytes apart, as one attribute of interleaved
/// vertices does. The elements need no alignment.
template <class T>
struct Strided {
    const void* data = nullptr;      ///< The first element.
    std::size_t count = 0;           ///< The number of elements.
    std::size_t stride = sizeof(T);  ///< From one element to the next, in bytes.

    Strided() = default;
    /// From an address, a count and a stride.
    Strided(const void* first, std::size_t element_count, std::size_t byte_stride)
        : data(first), count(element_count), stride(byte_stride) {}

    /// From a vector, an array or a span of `T`.
    template <std::convertible_to<std::span<const T>> Range>
    Strided(const Range& range)  // NOLINT(google-explicit-constructor): a view, like std::span
        : data(std::span<const T>(range).data()), count(std::span<const T>(range).size()) {}
};

/// Vertex positions in either precision.
using Positions = std::variant<Strided<glm::vec3>, Strided<glm::dvec3>>;

/// Three vertex numbers for each triangle. With none, every three vertices are a triangle.
using Indices = std::variant<std::monostate, std::span<const glm::uvec3>,
                             std::span<const std::uint32_t>, std::span<const std::uint16_t>>;

/// A mesh in the formats that engines keep. The arrays are copied, and not used after the call.
struct MeshArrays {
    Positions positions = {};           ///< One for each vertex.
    Indices indices = {};               ///< Three for each triangle, or none.
    Strided<glm::vec3> normals = {};    ///< None, or one for each vertex.
    Strided<glm::vec2> texcoords = {};  ///< None, or one for each vertex.
    unsigned threads = 0;               ///< The most threads for the build. 0 is all.
    /// Masks for runs of the triangles. The runs are in order, and do not overlap.
    std::span<const Cutout> cutouts = {};
    /// The texture coordinates of those masks, one for each vertex, if they are not `texcoords`.
    Strided<glm::vec2> cutout_texcoords = {};
};

/// Triangles and their tree. Immutable, cheap to copy, and shared by any number of objects, scenes
/// and threads.
///
/// Triangles keep the caller's numbers. One with no area or a non-finite vertex is never hit.
/// Vertices are traced as floats, relative to a nearby point if the mesh is far from the origin for
/// its size, so doubles keep their detail at survey coordinates.
///
/// A mesh of under 32,768 triangles is too small to share among threads, so its tree waits for the
/// first `Scene::commit`, which builds many at once. It does not wait if `MeshArrays::threads` is
/// 1, or if the last commit was on another thread, so a loader keeps commits short.
///
/// Errors: the constructors and `deformed` throw `Error` for an index out of range, arrays of the
/// wrong length, a stride shorter than its element, more than `max_triangles`, or a finite
/// coordinate beyond `max_coordinate`. So they do for cut-outs that overlap, begin beyond the
/// mesh's end, or have no texture coordinates.
class RAYPICK_API Mesh {
public:
    /// A mesh with no triangles.
    Mesh();
    /// Copies the arrays. The tree is built on all threads.
    Mesh(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles);
    /// The same from doubles, which keep their detail far from the origin.
    Mesh(std::span<const glm::dvec3> positions, std::span<const glm::uvec3> triangles);
    /// The same from any of the formats of `MeshArrays`.
    explicit Mesh(const MeshArrays& arrays);

    /// A copy shares the state. Moving copies too, so that no mesh is ever left without a state.
    Mesh(const Mesh&) = default;
    /// Assigning shares it likewise.
    Mesh& operator=(const Mesh&) = default;
    ~Mesh() = default;

    /// The same triangles at new positions, one for each vertex. The tree is refitted, which is far
    /// quicker than a build and gives the same answers, though more slowly if the shape changed
    /// much. The normals are kept unless new ones are given. This mesh is untouched.
    [[nodiscard]] Mesh deformed(const Positions& positions, Strided<glm::vec3> normals = {},
                                unsigned threads = 0) const;

    /// The number of vertices, used or not.
    [[nodiscard]] std::size_t vertex_count() const;
    /// The number of triangles, bad ones included.
    [[nodiscard]] std::size_t triangle_count() const;

    /// A vertex as it was given. Throws `Error` if there is no such vertex.
    [[nodiscard]] glm::dvec3 position(std::size_t vertex) const;

    /// The source arrays, valid while any copy of the mesh lives. Of `float_positions` and
    /// `double_positions`, the one that the mesh was not made from is empty.
    [[nodiscard]] std::span<const glm::vec3> float_positions() const;
    /// The positions, if the mesh was made from doubles.
    [[nodiscard]] std::span<const glm::dvec3> double_positions() const;
    /// Each triangle's three vertex numbers.
    [[nodiscard]] std::span<const glm::uvec3> triangles() const;
    /// One for each vertex, or none.
    [[nodiscard]] std::span<const glm::vec3> normals() const;
    /// One for each vertex, or none.
    [[nodiscard]] std::span<const glm::vec2> texcoords() const;
    /// The cut-outs, each with its true number of triangles.
    [[nodiscard]] std::span<const Cutout> cutouts() const;
    /// One for each vertex, or none if the cut-outs go by `texcoords`.
    [[nodiscard]] std::span<const glm::vec2> cutout_texcoords() const;

    /// The box around the triangles whose vertices are all finite, in the mesh's own space.
    /// Valid while any copy of the mesh lives.
    [[nodiscard]] const Aabb& bounds() const;

    /// Counts the triangles that can never be hit: those with no area or a non-finite vertex.
    [[nodiscard]] std::size_t count_bad_triangles() const;

    /// Counts the edges that belong to an odd number of triangles, whichever way those wind.
    /// Vertices with equal positions are one, and a triangle that cannot be hit opens no edge. The
    /// first call takes time in proportion to the mesh.
    [[nodiscard]] std::size_t count_open_edges() const;
    /// True if there are no open edges, so that the even-odd rule of `inside` can be trusted.
    [[nodiscard]] bool is_closed() const;

    /// Memory held by the tree's nodes and leaves. It builds the tree if that is still to do.
    [[nodiscard]] std::size_t tree_bytes() const;
    /// Memory held by the source arrays.
    [[nodiscard]] std::size_t source_bytes() const;

    /// True for copies of one mesh, and false for meshes built apart, even from the same arrays.
    bool operator==(const Mesh&) const = default;

private:
    friend detail::Access;
    friend std::hash<Mesh>;
    explicit Mesh(std::shared_ptr<const detail::MeshState> state);

    std::shared_ptr<const detail::MeshState> state_;
};

}  // namespace raypick

/// Agrees with `==`, so that a map can find the objects that share a mesh.
template <>
struct std::hash<raypick::Mesh> {
    /// The same for all copies of one mesh.
    std::size_t operator()(const raypick::Mesh& mesh) const noexcept {
        return std::hash<const void*>{}(mesh.state_.get());
    }
};
