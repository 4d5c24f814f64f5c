#include "bvh/topology.hpp"

#include <algorithm>

#include "base/cancel.hpp"
#include "base/parallel.hpp"

namespace raypick::bvh {

bool is_valid(const Topology& topology, std::size_t triangle_count) {
    // Each node, leaf and triangle must be claimed exactly once, and a node before its own children
    // are looked at.
    std::vector<std::uint8_t> node_depths(topology.nodes.size());
    std::vector<std::uint8_t> leaves(topology.leaves.size());
    std::vector<std::uint8_t> triangles(triangle_count);
    std::size_t claimed = 0;
    const auto claim = [&](std::vector<std::uint8_t>& all, std::size_t index, int mark) {
        if (index >= all.size() || all[index] != 0) return false;
        all[index] = static_cast<std::uint8_t>(mark);
        ++claimed;
        return true;
    };
    const auto claim_link = [&](Link link, int depth) {
        if (kind_of(link) == Kind::leaf) return claim(leaves, index_of(link), 1);
        return kind_of(link) == Kind::mesh_node && depth <= max_depth &&
               claim(node_depths, index_of(link), depth);
    };
    const auto claim_all = [](const auto& entries, std::uint32_t unused, const auto& claim_one) {
        const auto end = std::find(entries.begin(), entries.end(), unused);
        return end != entries.begin() && std::all_of(entries.begin(), end, claim_one) &&
               std::all_of(end, entries.end(),
                           [&](std::uint32_t entry) { return entry == unused; });
    };

    if (topology.root != no_link && !claim_link(topology.root, 1)) return false;
    for (std::size_t i = 0; i < topology.nodes.size(); ++i) {
        const int depth = node_depths[i];
        if (depth == 0 || !claim_all(topology.nodes[i], no_link,
                                     [&](Link link) { return claim_link(link, depth + 1); }))
            return false;
    }
    for (const auto& ids : topology.leaves) {
        if (!claim_all(ids, no_id, [&](std::uint32_t id) { return claim(triangles, id, 1); }))
            return false;
    }
    return claimed == node_depths.size() + leaves.size() + triangles.size();
}

// Each thread takes a run of nodes. A subtree's nodes lie together, so few have a child in a later
// run. Those and the nodes above them wait for a last pass.
void for_each_node_upwards(const Topology& topology, unsigned threads,
                           base::FunctionRef<void(std::size_t index)> visit) {
    constexpr std::size_t grain = 256;
    const std::size_t count = topology.nodes.size();
    const base::Buffer<bool> waits(count);
    base::parallel_for(count, grain, threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = end; i-- > begin;) {
            waits[i] = std::ranges::any_of(topology.nodes[i], [&](Link link) {
                return is_node(link) && (index_of(link) >= end || waits[index_of(link)]);
            });
            if (!waits[i]) visit(i);
        }
    });
    base::CancelCheck cancel_check;
    for (std::size_t i = count; i-- > 0; cancel_check.step()) {
        if (waits[i]) visit(i);
    }
}

}  // namespace raypick::bvh
