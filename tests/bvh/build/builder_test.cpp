#include <doctest/doctest.h>

#include <atomic>

#include "bvh/kernel_table.hpp"
#include "bvh/trees/mesh_tree.hpp"
#include "oracle/rays.hpp"
#include "raypick/error.hpp"
#include "raypick/raycast.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/mesh/saved_topology.hpp"
#include "scenes/scenes.hpp"
#include "support/threads.hpp"

namespace raypick::test {
namespace {

MeshArrays arrays_of(const scenes::Shape& shape, unsigned threads = 0) {
    return {.positions = shape.positions, .indices = shape.triangles, .threads = threads};
}

// Those that a ray can enter.
int leaves_under(const std::byte* tree, bvh::Link link) {
    if (!bvh::is_node(link)) return 1;
    const bvh::Node& node = bvh::node_at(tree, link);
    int count = 0;
    for (int slot = 0; slot < bvh::node_width; ++slot) {
        if (!is_empty(bvh::child_box(node, slot))) count += leaves_under(tree, node.children[slot]);
    }
    return count;
}

// Large triangles among small, dense meshes. The builder rearranges the top of such a tree.
scenes::Shape cluttered() {
    scenes::Shape shape = scenes::soup(60, 1, 0.7);
    for (const glm::dmat4& place : scenes::scattered(24))
        shape.append(scenes::rock(8), scenes::scaling(0.2) * place * scenes::scaling(0.1));
    return shape;
}

}  // namespace

TEST_CASE("the tree is the same for any thread count") {
    test::with_threads(8, [] {
        for (const scenes::Shape& shape :
             {scenes::rock(60), scenes::copies(20000), scenes::progression(20000),
              scenes::damaged_soup(20000), scenes::stadium(30), cluttered()}) {
            const std::vector<std::uint32_t> alone =
                detail::topology_words(Mesh(arrays_of(shape, 1)));
            for (const unsigned threads : {2U, 3U, 8U})
                CHECK(detail::topology_words(Mesh(arrays_of(shape, threads))) == alone);
        }
    });
}

TEST_CASE("every instruction set builds the same tree") {
    scenes::Shape shape = cluttered();
    shape.positions.emplace_back(0);
    const bvh::MeshView view{&shape.positions[0].x, &shape.triangles[0].x};
    const bvh::Topology expected = bvh::build_mesh_topology(view, shape.triangles.size(), 1);
    for (const bvh::KernelTable* kernels : bvh::available_kernel_tables()) {
        std::vector<bvh::Primitive> items(shape.triangles.size());
        kernels->box_triangles(view, 0, items.size(), items.data());
        const bvh::Topology built =
            kernels->build_topology(items.data(), items.size(), bvh::Level::mesh, 1);
        CHECK(built.nodes == expected.nodes);
        CHECK(built.leaves == expected.leaves);
    }
}

TEST_CASE("awkward meshes give trees within the depth limit that hold each triangle once") {
    for (const scenes::Shape& shape :
         {scenes::copies(5000), scenes::progression(5000), scenes::stadium(10),
          scenes::damaged_soup(5000), scenes::slivers(5000), cluttered()}) {
        CHECK(bvh::is_valid(bvh::topology_of(built_tree(detail::state_of(shape.mesh()))),
                            shape.triangles.size()));
    }
}

TEST_CASE("each node is visited once and after its children, on any threads") {
    const Mesh mesh = scenes::rock(60).mesh();
    const bvh::Topology topology = bvh::topology_of(built_tree(detail::state_of(mesh)));
    REQUIRE(topology.nodes.size() > 1000);
    std::vector<int> visits(topology.nodes.size());
    std::atomic<int> too_early = 0;
    test::with_threads(8, [&] {
        bvh::for_each_node_upwards(topology, 0, [&](std::size_t i) {
            for (const bvh::Link link : topology.nodes[i])
                too_early += bvh::is_node(link) && visits[bvh::index_of(link)] == 0 ? 1 : 0;
            ++visits[i];
        });
    });
    CHECK(too_early == 0);
    CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE("rays meet only the first leaf of a triangle's copies") {
    for (const int count : {200, 5000, 70001}) {
        const Mesh mesh = scenes::copies(count).mesh();
        const bvh::MeshTree& tree = built_tree(detail::state_of(mesh));
        CHECK(leaves_under(tree.memory.data(), tree.ray_root) == 1);
    }
}

TEST_CASE("rays meet few leaves of a mesh that is repeated many times") {
    scenes::Shape cubes;
    for (int i = 0; i < 3000; ++i) cubes.append(scenes::cube(), glm::dmat4(1));
    const Mesh mesh = cubes.mesh();
    const bvh::MeshTree& tree = built_tree(detail::state_of(mesh));
    CHECK(leaves_under(tree.memory.data(), tree.ray_root) <= 12);
}

TEST_CASE("a scan's tree takes at most 64 bytes a triangle") {
    const Mesh mesh = scenes::rock(40).mesh();
    CHECK(mesh.tree_bytes() <= 64 * mesh.triangle_count());
}

TEST_CASE("a saved shape gives the same tree, and any changed word is refused") {
    const scenes::Shape shape = scenes::soup(100);
    const std::vector<std::uint32_t> words = detail::topology_words(shape.mesh());
    CHECK(detail::topology_words(detail::mesh_with_topology(arrays_of(shape), words)) == words);
    for (std::size_t i = 0; i < words.size(); ++i) {
        for (const std::uint32_t change : {1U, 8U, 0x80000000U}) {
            std::vector<std::uint32_t> damaged = words;
            damaged[i] ^= change;
            CHECK_THROWS_AS(detail::mesh_with_topology(arrays_of(shape), damaged), Error);
        }
    }
    CHECK_THROWS_AS(detail::mesh_with_topology(arrays_of(shape), {}), Error);
}

}  // namespace raypick::test
