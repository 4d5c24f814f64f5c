#include "bvh/trees/split_tree.hpp"

#include <algorithm>
#include <vector>

#include "base/cancel.hpp"
#include "bvh/trees/pieces.hpp"

namespace raypick::bvh {
namespace {

// A ray spends little in a small mesh, or among leaves whose boxes add up to only a few times the
// mesh's own, as those of a smooth surface do.
constexpr std::size_t least_leaves = 64;
constexpr double least_overlap = 4;

// Splitting must save this share of the leaves' area, as it adds about half to the time of a build.
constexpr double least_saved_share = 0.25;

Piece piece_of(const std::byte* tree, Link link, const Box& box) {
    const Leaf& leaf = leaf_at(tree, link);
    const auto& [lo, hi] = box;
    const float size = std::max({-lo[0], -lo[1], -lo[2], hi[0], hi[1], hi[2]});
    unsigned lanes = 0;
    for (int lane = 0; lane < leaf_size; ++lane)
        lanes |= (leaf.ids[lane] & dead_lane) == 0 ? 1U << lane : 0;
    return {box, link, (box_error + drift) * size, &leaf.vertices, lanes};
}

// Gives a piece for a leaf each time that the leaves' areas have added up to `step` more. With a
// step of 0 that is every leaf.
std::vector<Piece> leaves_by_area(const MeshTree& tree, double step) {
    std::vector<Piece> pieces;
    const std::byte* memory = tree.memory.data();
    double due = step / 2;
    base::CancelCheck cancel_check;
    for (std::size_t i = 0; i < tree.node_count; ++i, cancel_check.step()) {
        const Node& node = reinterpret_cast<const Node*>(memory)[i];
        for (int slot = 0; slot < node_width; ++slot) {
            const Box box = child_box(node, slot);
            if (kind_of(node.children[slot]) != Kind::leaf || is_empty(box)) continue;
            due -= half_area(box);
            while (due <= 0) {
                pieces.push_back(piece_of(memory, node.children[slot], box));
                if (step == 0) break;
                due += step;
            }
        }
    }
    return pieces;
}

// Judges by a few leaves, which are chosen as rays would meet them.
bool may_save_enough(const MeshTree& tree) {
    constexpr std::size_t samples = 32;
    constexpr int levels = 2;
    double saved_share = 0;
    for (const Piece& leaf : leaves_by_area(tree, tree.leaf_area / samples))
        saved_share += share_saved_by_splitting(leaf, levels) / samples;
    return saved_share > least_saved_share;
}

}  // namespace

void add_split_tree(MeshTree& tree, std::size_t triangle_count, unsigned threads) {
    const std::size_t most_bytes =
        base::clamped_size(std::uint64_t{most_bytes_per_triangle} * triangle_count);
    const std::size_t most_pieces =
        (most_bytes - std::min(tree.memory.size(), most_bytes)) / bytes_per_piece;
    if (tree.leaf_count < least_leaves || tree.ray_root != tree.root ||
        most_pieces <= tree.leaf_count ||
        tree.leaf_area <= least_overlap * half_area(tree.bounds) || !may_save_enough(tree))
        return;
    std::vector<Piece> pieces = leaves_by_area(tree, 0);
    const double saved =
        split_pieces(pieces, most_pieces - pieces.size(),
                     tree.leaf_area / static_cast<double>(4 * most_pieces), threads);
    if (saved < least_saved_share * tree.leaf_area) return;
    const Topology topology = topology_over(pieces, threads);
    const std::size_t nodes_at = tree.memory.size();
    if (make_room_for_nodes(tree, topology.nodes.size(), most_bytes))
        tree.ray_root =
            fit_over(pieces, topology, Kind::mesh_node, tree.memory.data(), nodes_at, threads).link;
}

}  // namespace raypick::bvh
