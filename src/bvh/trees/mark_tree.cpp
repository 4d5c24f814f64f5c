#include "bvh/trees/mark_tree.hpp"

#include <algorithm>
#include <cmath>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/kernel_table.hpp"

namespace raypick::bvh {

std::size_t MarkTree::bytes() const {
    return nodes.size() * (sizeof(Node) + sizeof least_ids[0]) +
           (ids.size() + leaf_starts.size()) * sizeof(std::uint32_t) +
           floats.size() * sizeof(float) + doubles.size() * sizeof(double);
}

Box box_holding(const Double3& low, const Double3& high) {
    const auto above = [](double x) {
        const auto rounded = static_cast<float>(x);
        return rounded < x ? std::nextafter(rounded, infinity) : rounded;
    };
    return {{-above(-low[0]), -above(-low[1]), -above(-low[2])},
            {above(high[0]), above(high[1]), above(high[2])}};
}

void fit_mark_nodes(MarkTree& tree, std::span<const std::array<Link, node_width>> nodes,
                    const base::Buffer<Box>& leaf_boxes) {
    tree.nodes = base::Buffer<Node>(nodes.size());
    tree.least_ids = base::Buffer<std::array<std::uint32_t, node_width>>(nodes.size());
    const base::Buffer<Box> node_boxes(nodes.size());
    base::CancelCheck cancel_check;
    for (std::size_t i = nodes.size(); i-- > 0; cancel_check.step()) {
        std::array<Link, node_width> links{};
        std::array<Box, node_width> boxes;
        tree.least_ids[i].fill(no_id);
        unsigned count = 0;
        for (; count < node_width && nodes[i][count] != no_link; ++count) {
            const Link link = nodes[i][count];
            const std::size_t child = index_of(link);
            links[count] = is_node(link) ? link_at(child * sizeof(Node), Kind::mesh_node) : link;
            boxes[count] = is_node(link) ? node_boxes[child] : leaf_boxes[child];
            tree.least_ids[i][count] = is_node(link) ? std::ranges::min(tree.least_ids[child])
                                                     : tree.ids[tree.leaf_starts[child]];
        }
        node_boxes[i] = kernels().fill_node(tree.nodes[i], links.data(), boxes.data(), count);
    }
    tree.root = link_at(0, Kind::mesh_node);
    tree.box = node_boxes[0];
}

MarkTree build_segment_tree(std::size_t count, base::FunctionRef<Box(std::size_t)> box_of,
                            unsigned threads) {
    const base::Buffer<Primitive> primitives(count);
    std::size_t good = 0;
    base::CancelCheck cancel_check;
    for (std::uint32_t i = 0; i < count; ++i, cancel_check.step()) {
        if (const Box box = box_of(i); !is_empty(box)) primitives[good++] = make_primitive(box, i);
    }
    MarkTree tree;
    if (good == 0) return tree;
    Topology topology = kernels().build_topology(primitives.data(), good, Level::mesh, threads);
    if (!is_node(topology.root)) {
        topology.nodes.emplace_back().fill(no_link);
        topology.nodes[0][0] = topology.root;
    }

    tree.ids = base::Buffer<std::uint32_t>(good);
    tree.leaf_starts.reserve(topology.leaves.size() + 1);
    tree.leaf_starts.push_back(0);
    for (const auto& ids : topology.leaves)
        tree.leaf_starts.push_back(tree.leaf_starts.back() + leaf_size -
                                   static_cast<std::uint32_t>(std::ranges::count(ids, no_id)));
    const base::Buffer<Box> boxes(topology.leaves.size());
    base::parallel_for(boxes.size(), 1 << 11, threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t leaf = begin; leaf < end; ++leaf) {
            std::ranges::sort(topology.leaves[leaf]);
            Box around;
            for (std::uint32_t at = tree.leaf_starts[leaf]; at < tree.leaf_starts[leaf + 1]; ++at) {
                tree.ids[at] = topology.leaves[leaf][at - tree.leaf_starts[leaf]];
                around = box_around(around, box_of(tree.ids[at]));
            }
            boxes[leaf] = around;
        }
    });
    fit_mark_nodes(tree, topology.nodes, boxes);
    return tree;
}

}  // namespace raypick::bvh
