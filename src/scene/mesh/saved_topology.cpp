#include "scene/mesh/saved_topology.hpp"

#include <algorithm>
#include <string>

#include "raypick/error.hpp"
#include "scene/mesh/mesh_state.hpp"

namespace raypick::detail {
namespace {

// The words are the root's link and the number of nodes, then 8 links for each node, then 8 ids for
// each leaf.
constexpr std::size_t topology_header = 2;
static_assert(bvh::node_width == 8 && bvh::leaf_size == 8, "a change needs a new topology_version");

}  // namespace

std::vector<std::uint32_t> topology_words(const Mesh& mesh) {
    const bvh::Topology topology = bvh::topology_of(built_tree(state_of(mesh)));
    std::vector<std::uint32_t> words{topology.root,
                                     static_cast<std::uint32_t>(topology.nodes.size())};
    words.reserve(topology_header +
                  bvh::node_width * (topology.nodes.size() + topology.leaves.size()));
    for (const auto* rows : {&topology.nodes, &topology.leaves}) {
        for (const auto& row : *rows) words.insert(words.end(), row.begin(), row.end());
    }
    return words;
}

Mesh mesh_with_topology(const MeshArrays& arrays, std::span<const std::uint32_t> words) {
    const std::size_t row_count = words.size() / bvh::node_width;
    if (words.size() % bvh::node_width != topology_header || words[1] > row_count) {
        throw Error(ErrorCode::bad_file,
                    "a saved tree cannot be " + std::to_string(words.size()) + " words long");
    }
    bvh::Topology topology{words[0], {}, {}};
    topology.nodes.resize(words[1]);
    topology.leaves.resize(row_count - words[1]);
    const std::uint32_t* next = words.data() + topology_header;
    for (auto* rows : {&topology.nodes, &topology.leaves}) {
        for (auto& row : *rows) {
            std::copy_n(next, bvh::node_width, row.begin());
            next += bvh::node_width;
        }
    }
    Mesh mesh;
    Access::state(mesh) = make_mesh_state(arrays, &topology);
    return mesh;
}

}  // namespace raypick::detail
