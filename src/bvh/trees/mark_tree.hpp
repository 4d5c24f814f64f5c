// The BVH over a set of points, or of segments.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/function_ref.hpp"
#include "bvh/marks/tasks.hpp"
#include "bvh/topology.hpp"

namespace raypick::bvh {

// Its nodes are those of any tree. A leaf's link holds an index, as in a topology, and the leaf is
// a run of `ids`. The root is a node, unless the tree is empty.
struct MarkTree {
    base::Buffer<Node> nodes;
    // These are the least ids below each node's children. They settle ties early, as in a flat
    // cloud that is seen from straight above.
    base::Buffer<std::array<std::uint32_t, node_width>> least_ids;
    base::Buffer<std::uint32_t> ids;
    std::vector<std::uint32_t> leaf_starts;  // There is one more than there are leaves.
    // Points have their stored coordinates in one of these, leaf by leaf.
    base::Buffer<float> floats;
    base::Buffer<double> doubles;
    Link root = no_link;
    Box box;

    [[nodiscard]] const std::byte* memory() const {
        return reinterpret_cast<const std::byte*>(nodes.data());
    }

    // For segments, only the ids mean anything.
    [[nodiscard]] PointLeaf leaf(Link link) const {
        const std::size_t start = leaf_starts[index_of(link)];
        return {floats.size() != 0 ? &floats[3 * start] : nullptr,
                doubles.size() != 0 ? &doubles[3 * start] : nullptr, &ids[start],
                static_cast<unsigned>(leaf_starts[index_of(link) + 1] - start)};
    }

    [[nodiscard]] std::size_t bytes() const;
};

inline Double3 point_in(const PointLeaf& leaf, unsigned i) {
    const auto at = [&](std::size_t axis) -> double {
        return leaf.floats != nullptr ? leaf.floats[axis * leaf.count + i]
                                      : leaf.doubles[axis * leaf.count + i];
    };
    return {at(0), at(1), at(2)};
}

// Gives the least box of floats around one of doubles.
Box box_holding(const Double3& low, const Double3& high);

// Completes a tree that has its leaves, with the nodes of a topology whose root is the first.
void fit_mark_nodes(MarkTree& tree, std::span<const std::array<Link, node_width>> nodes,
                    const base::Buffer<Box>& leaf_boxes);

// Builds by the SAH. A segment whose box is empty is left out.
MarkTree build_segment_tree(std::size_t count, base::FunctionRef<Box(std::size_t)> box_of,
                            unsigned threads);

}  // namespace raypick::bvh
