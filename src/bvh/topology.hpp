// What the builder takes and gives.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/function_ref.hpp"
#include "bvh/geometry.hpp"
#include "bvh/layout.hpp"

namespace raypick::bvh {

// A primitive is a box to sort into a tree. With the high corner negated, the union of two is one
// vector minimum. The id stands in both halves, so that their difference has a plain zero in its
// lane.
struct alignas(32) Primitive {
    Float3 lo;
    std::uint32_t id;
    Float3 negated_hi;
    std::uint32_t same_id;
};

inline Primitive make_primitive(const Box& box, std::uint32_t id) {
    return {box.lo, id, {-box.hi[0], -box.hi[1], -box.hi[2]}, id};
}

// A leaf of a mesh holds up to 8 triangles. At the top level, each object has a slot to itself.
enum class Level { mesh, top };

// A topology is a tree without its boxes. Its links hold an index into `nodes` or `leaves`, or an
// object's id, where those of a finished tree hold a place in memory. A node comes before its
// children.
struct Topology {
    Link root = no_link;
    std::vector<std::array<Link, node_width>> nodes;
    // Unused lanes come last, as `no_id`.
    std::vector<std::array<std::uint32_t, leaf_size>> leaves;
};

constexpr Link topology_link(std::size_t index, Kind kind) {
    return static_cast<Link>(index << kind_shift) | static_cast<Link>(kind);
}
constexpr std::size_t index_of(Link link) { return link >> kind_shift; }

// Says whether the topology is a tree within the depth limit that holds each triangle once.
bool is_valid(const Topology& topology, std::size_t triangle_count);

// Calls `visit` with the index of each node, after those of its children.
void for_each_node_upwards(const Topology& topology, unsigned threads,
                           base::FunctionRef<void(std::size_t index)> visit);

// These are a mesh's stored vertices. One more float must be readable after the last.
struct MeshView {
    const float* vertices;
    const std::uint32_t* corners;  // Each triangle has three.
    // This gives a triangle as the caller did, before any rounding.
    base::FunctionRef<DoubleTriangle(std::uint32_t triangle)> source_corners = {};
    bool has_cutouts = false;  // Copies of a triangle may then differ.
};

// A piece is a link with a box. If the link is to a leaf, the piece may be split in space, and then
// each point of a live triangle is at least `margin` inside the box of some piece.
struct Piece {
    Box box;
    Link link = no_link;
    float margin = 0;
    const float (*vertices)[3][3][leaf_size] = nullptr;
    unsigned lanes = 0;
    float face_area = 0;  // This is about how much of the leaf's surface is within the box.
};

// A hull is a few boxes that together hold a mesh. Transformed into the world, they bound it far
// more tightly than the corners of one box do.
struct Hull {
    static constexpr int groups = 4;
    int used_groups = 0;  // The last is filled up with repeats.
    float planes[groups][3][2][node_width];
};

}  // namespace raypick::bvh
