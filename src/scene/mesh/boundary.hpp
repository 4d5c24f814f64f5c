// The edges along which a surface is open, and the faces that meet at each edge.
// Vertices are joined by position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "raypick/mesh.hpp"

namespace raypick::detail {

// Gives, for each of `count` positions, the number of the first that equals it.
std::vector<std::uint32_t> join_by_position(std::size_t count,
                                            base::FunctionRef<glm::dvec3(std::size_t)> position_of);

struct Edge {
    std::uint32_t from, to;
};

struct EdgeUse {
    Edge edge;
    bool has_area = true;  // This is of the triangle that the edge belongs to.
};

struct Boundary {
    // These are left once each edge has cancelled one that runs the other way. They form closed
    // loops, and one may be listed several times.
    std::vector<Edge> edges;
    // This counts the edges that an odd number of triangles have, with those that have no area and
    // without them. So such a triangle can close a T-junction, but opens nothing.
    std::size_t open_edge_count = 0;
};

Boundary boundary_of(std::span<const EdgeUse> uses, std::size_t vertex_count);

// A mesh finds these two when they are first needed, and keeps them.
const Boundary& boundary_of(const MeshState& mesh);

// Side k of triangle t runs from its corner k to the next, and has the number 3 t + k. The sides
// that make up one edge form a ring, and this has each one's successor. A triangle with no area is
// in no ring but its own.
using EdgeRings = std::vector<std::uint32_t>;
const EdgeRings& edge_rings_of(const MeshState& mesh);

}  // namespace raypick::detail
