#include "bvh/trees/mesh_tree.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/kernel_table.hpp"
#include "raypick/error.hpp"

namespace raypick::bvh {
namespace {

Leaf* leaves_of(const MeshTree& tree) {
    return reinterpret_cast<Leaf*>(tree.memory.data() + tree.node_count * sizeof(Node));
}

Link place_of(const MeshTree& tree, Link link, std::size_t nodes_at) {
    const std::size_t offset = is_node(link)
                                   ? nodes_at + index_of(link) * sizeof(Node)
                                   : tree.node_count * sizeof(Node) + index_of(link) * sizeof(Leaf);
    return link_at(offset, kind_of(link));
}

Link index_at(const MeshTree& tree, Link link) {
    if (link == no_link) return no_link;
    const std::size_t index =
        is_node(link) ? offset_of(link) / sizeof(Node)
                      : (offset_of(link) - tree.node_count * sizeof(Node)) / sizeof(Leaf);
    return topology_link(index, kind_of(link));
}

// Writes the nodes from `nodes_at` bytes on, and their boxes, given the leaves' boxes.
void fill_nodes(const Topology& topology, const MeshTree& tree, const base::Buffer<Box>& boxes,
                std::size_t nodes_at, unsigned threads) {
    const auto fill_node = kernels().fill_node;
    auto* nodes = reinterpret_cast<Node*>(tree.memory.data() + nodes_at);
    for_each_node_upwards(topology, threads, [&](std::size_t i) {
        std::array<Link, node_width> links{};
        std::array<Box, node_width> children;
        unsigned count = 0;
        for (; count < node_width && topology.nodes[i][count] != no_link; ++count) {
            const Link link = topology.nodes[i][count];
            links[count] = place_of(tree, link, nodes_at);
            children[count] = boxes[index_of(link) + (is_node(link) ? 0 : tree.node_count)];
        }
        boxes[i] = fill_node(nodes[i], links.data(), children.data(), count);
    });
}

// These are the sum, the sum of the squares and the greatest of some leaves' `half_area`.
struct Areas {
    double sum = 0, squares = 0, largest = 0;

    void add(const Areas& more) {
        *this = {sum + more.sum, squares + more.squares, std::max(largest, more.largest)};
    }
};

// Writes the leaves and their boxes, and sets what goes by their areas.
void fill_leaves(const Topology& topology, const MeshView& mesh, MeshTree& tree, Box* boxes,
                 unsigned threads) {
    constexpr std::size_t grain = 512;
    std::vector<Areas> parts((tree.leaf_count + grain - 1) / grain);
    base::parallel_for(tree.leaf_count, grain, threads, [&](std::size_t begin, std::size_t end) {
        kernels().fill_leaves(mesh, &topology.leaves[begin], end - begin, leaves_of(tree) + begin,
                              boxes + begin);
        Areas part;
        for (const Box& box : std::span(boxes + begin, boxes + end)) {
            const double area = is_empty(box) ? 0 : half_area(box);
            part.add({area, area * area, area});
        }
        parts[begin / grain] = part;
    });
    Areas all;
    for (const Areas& part : parts) all.add(part);
    tree.leaf_area = all.sum;
    tree.largest_leaf = all.largest;
    if (all.sum > 0) tree.leaf_extent = static_cast<float>(std::sqrt(all.squares / all.sum));
}

bool has_earlier_copy(const MeshView& mesh, const Leaf& leaf, int lane, const Leaf& other) {
    for (int i = 0; i < leaf_size; ++i) {
        bool same = other.ids[i] < leaf.ids[lane];
        for (int k = 0; k < 9 && same; ++k)
            same = other.vertices[k / 3][k % 3][i] == leaf.vertices[k / 3][k % 3][lane];
        if (same && mesh.source_corners(other.ids[i]) == mesh.source_corners(leaf.ids[lane]))
            return true;
    }
    return false;
}

// Empties the boxes of those leaves that only repeat the last one kept, and returns their number.
std::size_t drop_repeats(const MeshView& mesh, std::span<const Leaf> leaves, Box* boxes) {
    // A key is a leaf's first id, and below that its place.
    std::vector<std::uint64_t> keys(leaves.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
        keys[i] = std::uint64_t{leaves[i].ids[0]} << 32 | i;
    std::sort(keys.begin(), keys.end());
    std::size_t repeats = 0;
    const Leaf* kept = &leaves[static_cast<std::uint32_t>(keys.front())];
    for (const std::uint64_t key : std::span(keys).subspan(1)) {
        const auto i = static_cast<std::uint32_t>(key);
        bool repeated = true;
        for (int lane = 0; lane < leaf_size && repeated; ++lane) {
            repeated = (leaves[i].ids[lane] & dead_lane) != 0 ||
                       has_earlier_copy(mesh, leaves[i], lane, *kept);
        }
        if (repeated) {
            boxes[i] = {};
            ++repeats;
        } else {
            kept = &leaves[i];
        }
    }
    return repeats;
}

// Every copy of a triangle ties, so a ray would have to test them all. The builder cannot tell
// copies apart, and leaves them side by side. If many leaves hold nothing else, a second set of
// nodes leaves those out.
void add_distinct_tree(const Topology& topology, const MeshView& mesh,
                       const base::Buffer<Box>& boxes, MeshTree& tree) {
    constexpr std::size_t most_tolerated = 16;
    Box* leaf_boxes = &boxes[tree.node_count];
    std::size_t repeats = 0;
    for (std::size_t begin = 0, end = 0; begin < tree.leaf_count; begin = end) {
        const Box box = leaf_boxes[begin];
        do {
            ++end;
        } while (end < tree.leaf_count && leaf_boxes[end].lo == box.lo &&
                 leaf_boxes[end].hi == box.hi);
        if (end - begin > 1 && !is_empty(box))
            repeats +=
                drop_repeats(mesh, {leaves_of(tree) + begin, end - begin}, leaf_boxes + begin);
    }
    const std::size_t bytes = tree.memory.size();
    if (repeats <= most_tolerated || !make_room_for_nodes(tree, tree.node_count, max_tree_bytes))
        return;
    fill_nodes(topology, tree, boxes, bytes, 1);
    tree.ray_root = place_of(tree, topology.root, bytes);
    tree.ray_root_lacks_copies = true;
}

// Opens the largest node until the hull is full.
Hull hull_of(const MeshTree& tree, const Box& bounds) {
    struct Part {
        Link link;
        Box box;
    };
    constexpr int room = Hull::groups * node_width;
    std::array<Part, room> parts{};
    int count = 0;
    if (!is_empty(bounds)) parts[count++] = {tree.root, bounds};
    const auto size = [](const Part& part) {
        return is_node(part.link) ? half_area(part.box) : -1;
    };
    while (count > 0 && count + node_width - 1 <= room) {
        Part& largest =
            *std::max_element(parts.data(), parts.data() + count,
                              [&](const Part& a, const Part& b) { return size(a) < size(b); });
        if (!is_node(largest.link)) break;
        const Node& node = node_at(tree.memory.data(), largest.link);
        largest = parts[--count];
        for (int slot = 0; slot < node_width; ++slot) {
            if (!is_empty(child_box(node, slot)))
                parts[count++] = {node.children[slot], child_box(node, slot)};
        }
    }
    Hull hull{(count + node_width - 1) / node_width, {}};
    for (int i = 0; i < hull.used_groups * node_width; ++i) {
        const Box& box = parts[std::min(i, count - 1)].box;
        for (int axis = 0; axis < 3; ++axis) {
            hull.planes[i / node_width][axis][0][i % node_width] = box.lo[axis];
            hull.planes[i / node_width][axis][1][i % node_width] = box.hi[axis];
        }
    }
    return hull;
}

}  // namespace

Topology build_mesh_topology(const MeshView& mesh, std::size_t triangle_count, unsigned threads) {
    const base::Buffer<Primitive> primitives(triangle_count);
    base::parallel_for(triangle_count, 1 << 12, threads, [&](std::size_t begin, std::size_t end) {
        kernels().box_triangles(mesh, begin, end, primitives.data());
    });
    return kernels().build_topology(primitives.data(), triangle_count, Level::mesh, threads);
}

MeshTree fit_tree(const Topology& topology, const MeshView& mesh, unsigned threads) {
    MeshTree tree;
    tree.node_count = topology.nodes.size();
    tree.leaf_count = topology.leaves.size();
    const std::uint64_t bytes = std::uint64_t{tree.node_count} * sizeof(Node) +
                                std::uint64_t{tree.leaf_count} * sizeof(Leaf);
    if (bytes > max_tree_bytes) {
        throw Error(ErrorCode::limit_exceeded, "the mesh's tree needs " + std::to_string(bytes) +
                                                   " bytes, and the limit is " +
                                                   std::to_string(max_tree_bytes));
    }
    if (topology.root == no_link) return tree;
    tree.memory = base::Buffer<std::byte>(static_cast<std::size_t>(bytes));
    tree.root = tree.ray_root = place_of(tree, topology.root, 0);

    // The boxes are in the order of the tree's memory.
    const base::Buffer<Box> boxes(tree.node_count + tree.leaf_count);
    fill_leaves(topology, mesh, tree, &boxes[tree.node_count], threads);
    fill_nodes(topology, tree, boxes, 0, threads);
    tree.bounds = boxes[0];
    tree.hull = hull_of(tree, boxes[0]);
    if (!mesh.has_cutouts) add_distinct_tree(topology, mesh, boxes, tree);
    return tree;
}

bool make_room_for_nodes(MeshTree& tree, std::size_t count, std::size_t most_bytes) {
    const std::uint64_t bytes = tree.memory.size() + std::uint64_t{count} * sizeof(Node);
    if (bytes > std::min(most_bytes, max_tree_bytes)) return false;
    base::Buffer<std::byte> memory(static_cast<std::size_t>(bytes));
    std::copy_n(tree.memory.data(), tree.memory.size(), memory.data());
    tree.memory = std::move(memory);
    return true;
}

Topology topology_of(const MeshTree& tree) {
    Topology topology{index_at(tree, tree.root), {}, {}};
    topology.nodes.reserve(tree.node_count);
    topology.leaves.reserve(tree.leaf_count);
    const auto* nodes = reinterpret_cast<const Node*>(tree.memory.data());
    const Leaf* leaves = leaves_of(tree);
    base::CancelCheck cancel_check;
    for (std::size_t i = 0; i < tree.node_count; ++i, cancel_check.step()) {
        auto& links = topology.nodes.emplace_back();
        for (int slot = 0; slot < node_width; ++slot)
            links[slot] = index_at(tree, nodes[i].children[slot]);
    }
    for (std::size_t i = 0; i < tree.leaf_count; ++i, cancel_check.step()) {
        auto& ids = topology.leaves.emplace_back();
        for (int lane = 0; lane < leaf_size; ++lane) {
            const std::uint32_t id = leaves[i].ids[lane];
            ids[lane] = id == no_id ? no_id : id & ~dead_lane;
        }
    }
    return topology;
}

}  // namespace raypick::bvh
