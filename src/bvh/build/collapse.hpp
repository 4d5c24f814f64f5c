// Collapsing a binary tree into the 8-wide one with the least SAH cost, by dynamic programming
// (Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through compressed wide
// BVHs", 2017).
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "bvh/build/binary_tree.hpp"
#include "bvh/topology.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct Slots {
    Child children[node_width];
    unsigned count = 0;
};

inline void spread_node(const BinaryTree& tree, const BinaryNode& node, unsigned room,
                        Slots& slots);

inline void place_child(const BinaryTree& tree, Child child, unsigned room, Slots& slots) {
    const float* costs = costs_of(tree, child);
    if (costs[room - 1] < costs[0]) {
        spread_node(tree, tree.nodes[child.index], room, slots);
    } else {
        slots.children[slots.count++] = child;
    }
}

inline void spread_node(const BinaryTree& tree, const BinaryNode& node, unsigned room,
                        Slots& slots) {
    const float* left = costs_of(tree, node.left);
    const float* right = costs_of(tree, node.right);
    unsigned best = 1;
    for (unsigned on_left = 2; on_left < room; ++on_left) {
        if (left[on_left - 1] + right[room - on_left - 1] < left[best - 1] + right[room - best - 1])
            best = on_left;
    }
    place_child(tree, node.left, best, slots);
    place_child(tree, node.right, room - best, slots);
}

// Says whether the wide tree has at most `depth` nodes from this child to any leaf.
inline bool fits_depth(const BinaryTree& tree, Child child, int depth) {
    if (height_of(tree, child) <= depth) return true;
    if (depth == 0) return false;
    Slots slots;
    spread_node(tree, tree.nodes[child.index], node_width, slots);
    return std::all_of(slots.children, slots.children + slots.count,
                       [&](Child below) { return fits_depth(tree, below, depth - 1); });
}

// Adds a leaf, or a node whose children are still to come.
inline Link add_child(const BinaryTree& tree, Child child, Topology& topology) {
    if (child.count == 0) {
        topology.nodes.emplace_back().fill(no_link);
        return topology_link(topology.nodes.size() - 1,
                             tree.level == Level::top ? Kind::top_node : Kind::mesh_node);
    }
    if (tree.level == Level::top) return object_link(tree.ids[child.index]);
    store(topology.leaves.emplace_back().data(),
          select(mask_of((1U << child.count) - 1), load(tree.ids + child.index), splat(no_id)));
    return topology_link(topology.leaves.size() - 1, Kind::leaf);
}

// One thread collapses a subtree by itself, into a topology of its own. It has at
// most 2^`subtree_height` leaves.
inline constexpr int subtree_height = 12;

struct Subtree {
    Child child;
    Link link;  // This is its root's, in the whole topology.
    Topology topology = {};
    std::size_t first_node = 0, first_leaf = 0;
};

// Adds all that is below `link`, so that siblings lie side by side, and so does each subtree. If
// there is a list of subtrees, it gets those instead.
inline void add_children(const BinaryTree& tree, Child child, Link link, Topology& topology,
                         std::vector<Subtree>* subtrees) {
    if (child.count != 0) return;
    if (subtrees != nullptr && height_of(tree, child) <= subtree_height)
        return subtrees->push_back({child, link});
    Slots slots;
    spread_node(tree, tree.nodes[child.index], node_width, slots);
    // A ray that wants any hit takes the slots in order, so the cheapest go first.
    for (unsigned i = 1; i < slots.count; ++i) {
        Child* children = slots.children;
        for (unsigned j = i;
             j > 0 && *costs_of(tree, children[j - 1]) > *costs_of(tree, children[j]); --j)
            std::swap(children[j - 1], children[j]);
    }
    for (unsigned i = 0; i < slots.count; ++i) {
        const Link added = add_child(tree, slots.children[i], topology);
        topology.nodes[index_of(link)][i] = added;
    }
    for (unsigned i = 0; i < slots.count; ++i)
        add_children(tree, slots.children[i], topology.nodes[index_of(link)][i], topology,
                     subtrees);
}

inline Topology collapse_from(const BinaryTree& tree, Child root, std::vector<Subtree>* subtrees) {
    Topology topology;
    const std::size_t leaves = std::size_t{1} << std::min(height_of(tree, root), 9);
    topology.nodes.reserve(leaves / 4);
    if (tree.level == Level::mesh) topology.leaves.reserve(leaves);
    topology.root = add_child(tree, root, topology);
    add_children(tree, root, topology.root, topology, subtrees);
    return topology;
}

// The subtree's root has its place already.
inline void graft(const Subtree& subtree, Topology& whole) {
    const auto& [root, nodes, leaves] = subtree.topology;
    std::copy(leaves.begin(), leaves.end(), whole.leaves.data() + subtree.first_leaf);
    const u32x8 node_shift = splat(topology_link(subtree.first_node - 1, Kind{}));
    const u32x8 leaf_shift = splat(topology_link(subtree.first_leaf, Kind{}));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const u32x8 links = load(nodes[i].data());
        const mask8 to_node = (links & splat(not_node_bits)) == splat(0U);
        const mask8 to_leaf = (links & splat(kind_bits)) == splat(static_cast<Link>(Kind::leaf));
        store(whole.nodes[i == 0 ? index_of(subtree.link) : subtree.first_node + i - 1].data(),
              links + (as_bits(to_node) & node_shift) + (as_bits(to_leaf) & leaf_shift));
    }
}

inline Topology collapse(const BinaryTree& tree, Child root, unsigned threads) {
    if (height_of(tree, root) <= subtree_height) return collapse_from(tree, root, nullptr);
    std::vector<Subtree> subtrees;
    Topology whole = collapse_from(tree, root, &subtrees);
    base::parallel_for(subtrees.size(), 1, threads, [&](std::size_t i, std::size_t /*end*/) {
        subtrees[i].topology = collapse_from(tree, subtrees[i].child, nullptr);
    });
    std::size_t nodes = whole.nodes.size();
    std::size_t leaves = whole.leaves.size();
    for (Subtree& subtree : subtrees) {
        subtree.first_node = std::exchange(nodes, nodes + subtree.topology.nodes.size() - 1);
        subtree.first_leaf = std::exchange(leaves, leaves + subtree.topology.leaves.size());
    }
    base::reserve_large(whole.nodes, nodes);
    base::reserve_large(whole.leaves, leaves);
    whole.nodes.resize(nodes);
    whole.leaves.resize(leaves);
    base::parallel_for(subtrees.size(), 8, threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) graft(subtrees[i], whole);
    });
    return whole;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
