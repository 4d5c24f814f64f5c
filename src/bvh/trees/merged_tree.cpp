#include "bvh/trees/merged_tree.hpp"

#include <algorithm>
#include <cstring>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/kernel_table.hpp"
#include "bvh/trees/largest_first.hpp"
#include "bvh/trees/pieces.hpp"

namespace raypick::bvh {
namespace {

// Merging may leave this share of the objects' area closed. Rays enter far less of it, as lifted
// leaves stop many first. Room is kept for splitting only while nearly all is opened.
constexpr double most_closed_share = 0.7;
constexpr double most_closed_share_for_splitting = 0.15;

// A lifted leaf has a piece of its own, and leaves about one branch behind.
constexpr std::size_t bytes_per_lift = sizeof(WorldLeaf) + 2 * bytes_per_piece;
constexpr std::size_t bytes_for_splitting = 3 * bytes_per_piece;

// Leaves of a better rank than this are lifted, and `quota` of those that have it.
struct Threshold {
    unsigned rank = 0;
    std::size_t quota = 0;
};

// Takes an area in the member's mesh to about its share of the members' whole area.
double share_per_area(const Member& member, double whole_area) {
    return half_area(member.box) / whole_area / half_area(member.tree->bounds);
}

Threshold threshold_for(std::span<const Member> members, double whole_area, std::size_t lifts) {
    struct Subtree {
        const Member* member;
        Link link;
    };
    LargestFirst<Subtree> queue;
    for (const Member& member : members) {
        if (member.tree == nullptr) continue;
        queue.push(rank_of(member.tree->largest_leaf * share_per_area(member, whole_area)),
                   {&member, member.tree->root});
    }
    Threshold threshold;
    base::CancelCheck cancel_check;
    for (Subtree next{}; lifts > 0 && queue.pop(next); cancel_check.step()) {
        if (!is_node(next.link)) {
            if (threshold.rank != queue.rank()) threshold = {queue.rank(), 0};
            ++threshold.quota;
            --lifts;
            continue;
        }
        const Node& node = node_at(next.member->tree->memory.data(), next.link);
        const double scale = share_per_area(*next.member, whole_area);
        // A subtree has the rank of its largest leaf at best, though its nodes are larger.
        const unsigned rank = queue.rank();
        for (int slot = 0; slot < node_width; ++slot) {
            const Box box = child_box(node, slot);
            if (!is_empty(box))
                queue.push(std::max(rank_of(half_area(box) * scale), rank),
                           {next.member, node.children[slot]});
        }
    }
    return threshold;
}

// A portion is a leaf, a subtree or all of a member.
struct Portion {
    const Member* member;
    Link link;  // It is `no_link` for all.
};

// An opening says which leaves are lifted, and what is left for rays to enter.
struct Opening {
    Threshold threshold;
    std::vector<Portion> lifted = {};
    std::vector<Portion> closed = {};
    double closed_share = 0;  // This is about their share of the members' whole area.

    // Adds portions for all of a subtree, unless it has nothing to lift. `share` is at least that
    // of its largest leaf.
    bool open(const Member& member, double scale, Link link, double share) {
        const unsigned rank = rank_of(share);
        if (rank > threshold.rank || (rank == threshold.rank && threshold.quota == 0)) return false;
        if (!is_node(link)) {
            if (rank == threshold.rank) --threshold.quota;
            lifted.push_back({&member, link});
            return true;
        }
        const Node& node = node_at(member.tree->memory.data(), link);
        const std::size_t lifted_before = lifted.size();
        const std::size_t closed_before = closed.size();
        double shut = 0;
        for (int slot = 0; slot < node_width; ++slot) {
            const Box box = child_box(node, slot);
            if (is_empty(box) || open(member, scale, node.children[slot], half_area(box) * scale))
                continue;
            closed.push_back({&member, node.children[slot]});
            shut += half_area(box) * scale;
        }
        if (lifted.size() == lifted_before) {
            closed.resize(closed_before);
            return false;
        }
        closed_share += shut;
        return true;
    }
};

Opening open_members(std::span<const Member> members, double whole_area, std::size_t lifts) {
    Opening opening{threshold_for(members, whole_area, lifts)};
    base::CancelCheck cancel_check;
    for (const Member& member : members) {
        cancel_check.step();
        if (member.tree != nullptr) {
            const double scale = share_per_area(member, whole_area);
            if (opening.open(member, scale, member.tree->root, member.tree->largest_leaf * scale))
                continue;
        }
        opening.closed.push_back({&member, no_link});
        opening.closed_share += half_area(member.box) / whole_area;
    }
    return opening;
}

Box grown(Box box, float margin) {
    for (int axis = 0; axis < 3; ++axis) {
        box.lo[axis] -= margin;
        box.hi[axis] += margin;
    }
    return box;
}

Piece lift(const Portion& portion, WorldLeaf& leaf, std::size_t place) {
    const Member& member = *portion.member;
    leaf.source = &leaf_at(member.tree->memory.data(), portion.link);
    leaf.instance = member.index;
    leaf.margin = member.margin;
    const Box box = kernels().lift_leaf(*leaf.source, member.columns, member.anchor, leaf);
    return {grown(box, member.margin), link_at(place * sizeof(WorldLeaf), Kind::world_leaf),
            member.margin, &leaf.vertices, leaf.live_lanes};
}

Box box_of_closed(const Portion& portion) {
    const Member& member = *portion.member;
    if (portion.link == no_link) return member.box;
    if (!is_node(portion.link)) {
        WorldLeaf unused;
        return lift(portion, unused, 0).box;
    }
    Hull children;
    children.used_groups = 1;
    std::memcpy(children.planes[0], node_at(member.tree->memory.data(), portion.link).planes,
                sizeof children.planes[0]);
    Box box = kernels().transformed_bounds(children, member.columns);
    for (int axis = 0; axis < 3; ++axis) {
        box.lo[axis] += member.anchor[axis];
        box.hi[axis] += member.anchor[axis];
    }
    return grown(box, member.margin);
}

// Spends what is left of `aim` bytes on splitting.
MergedTree build(const Opening& opening, double whole_area, std::size_t aim, unsigned threads) {
    const base::Buffer<WorldLeaf> leaves(opening.lifted.size());
    std::vector<Branch> branches;
    std::vector<Piece> pieces;
    pieces.reserve(2 * (leaves.size() + opening.closed.size()));
    pieces.resize(leaves.size());
    for (const Portion& portion : opening.closed) {
        if (portion.link == no_link) {
            pieces.push_back({{}, object_link(portion.member->index)});
        } else {
            pieces.push_back({{}, topology_link(branches.size(), Kind::branch)});
            branches.push_back({portion.member->index, portion.link});
        }
    }
    base::parallel_for(pieces.size(), 512, threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (i < leaves.size()) {
                pieces[i] = lift(opening.lifted[i], leaves[i], i);
            } else {
                pieces[i].box = box_of_closed(opening.closed[i - leaves.size()]);
            }
        }
    });
    const std::size_t leaf_bytes = leaves.size() * sizeof(WorldLeaf);
    const std::size_t used =
        leaf_bytes + branches.size() * sizeof(Branch) + pieces.size() * bytes_per_piece;
    split_pieces(pieces, (aim - std::min(used, aim)) / bytes_per_piece,
                 whole_area / static_cast<double>(8 * pieces.size()), threads);
    const Topology topology = topology_over(pieces, threads);

    // There is a branch to spare, as a top level without any counts as unmerged.
    MergedTree tree{base::Buffer<std::byte>(leaf_bytes + topology.nodes.size() * sizeof(Node)),
                    base::Buffer<Branch>(branches.size() + 1),
                    no_link,
                    {}};
    std::memcpy(tree.memory.data(), leaves.data(), leaf_bytes);
    std::copy(branches.begin(), branches.end(), tree.branches.data());
    const Piece root =
        fit_over(pieces, topology, Kind::top_node, tree.memory.data(), leaf_bytes, threads);
    tree.root = root.link;
    tree.box = root.box;
    return tree;
}

}  // namespace

std::optional<MergedTree> merge(std::span<const Member> members, std::size_t room,
                                unsigned threads) {
    room = std::min(room, max_tree_bytes);
    double whole_area = 0;
    for (const Member& member : members) whole_area += half_area(member.box);
    const std::size_t closed_bytes = members.size() * bytes_per_piece;
    // The sizes are estimates, so a tree that turns out too large is made again with less.
    for (std::size_t aim = room; aim > closed_bytes; aim -= aim / 4) {
        const std::size_t free = aim - closed_bytes;
        Opening opening =
            open_members(members, whole_area, free / (bytes_per_lift + bytes_for_splitting));
        if (opening.closed_share > most_closed_share_for_splitting)
            opening = open_members(members, whole_area, free / bytes_per_lift);
        if (opening.closed_share > most_closed_share) break;
        MergedTree tree = build(opening, whole_area, aim, threads);
        if (tree.bytes() <= room) return tree;
    }
    return std::nullopt;
}

}  // namespace raypick::bvh
