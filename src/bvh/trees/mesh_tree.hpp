// The BVH over a mesh's triangles: the bottom level.
#pragma once

#include <cstddef>

#include "base/buffer.hpp"
#include "bvh/topology.hpp"

namespace raypick::bvh {

// Trees that only make rays quicker may bring a mesh's trees, and its share of the merged ones, up
// to this.
inline constexpr std::size_t most_bytes_per_triangle = 80;

struct MeshTree {
    // This holds the nodes, the leaves, and perhaps the nodes of a tree for rays.
    base::Buffer<std::byte> memory;
    std::size_t node_count = 0;
    std::size_t leaf_count = 0;
    // These go by the `half_area` of the leaves' boxes: the root of its mean, with each leaf
    // weighed by it as rays are; its sum; and its greatest.
    float leaf_extent = 0;
    double leaf_area = 0;
    double largest_leaf = 0;
    Link root = no_link;
    Link ray_root = no_link;  // `Instance` describes it.
    bool ray_root_lacks_copies = false;
    Box bounds;   // This is around the triangles that can be hit.
    Hull hull{};  // It is unused if nothing can be hit.
};

Topology build_mesh_topology(const MeshView& mesh, std::size_t triangle_count, unsigned threads);

// A build is this after `build_mesh_topology`, and a refit is this after `topology_of`.
MeshTree fit_tree(const Topology& topology, const MeshView& mesh, unsigned threads);

// Adds room after the tree's memory. Returns false if that would then be larger than `most_bytes`.
bool make_room_for_nodes(MeshTree& tree, std::size_t count, std::size_t most_bytes);

Topology topology_of(const MeshTree& tree);

}  // namespace raypick::bvh
