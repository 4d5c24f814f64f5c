#include <doctest/doctest.h>

#include <thread>

#include "oracle/rays.hpp"
#include "raypick/cancel.hpp"
#include "raypick/raycast.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scenes/scenes.hpp"
#include "support/errors.hpp"
#include "support/threads.hpp"

// Without threads, no tree waits.
#if defined(RAYPICK_WITH_TBB)

namespace raypick::test {
namespace {

bool has_tree(const Mesh& mesh) { return detail::state_of(mesh).tree.is_known(); }

Mesh rock_on(unsigned threads, int fineness = 6) {
    const scenes::Shape shape = scenes::rock(fineness);
    return Mesh({.positions = shape.positions, .indices = shape.triangles, .threads = threads});
}

// Runs the action on several threads, as the thread that last committed.
template <class Action>
void as_committer(const Action& action) {
    with_threads(4, [&] {
        static_cast<void>(scenes::scene_of(scenes::cube()));
        action();
    });
}

std::vector<Hit> hits_on_rocks(unsigned threads) {
    Scene scene;
    const Mesh shared = rock_on(threads);
    for (const glm::dmat4& place : scenes::scattered(30))
        scene.add(scene.id_count() % 3 == 0 ? shared : rock_on(threads), place);
    scene.commit(threads);
    const std::vector<Ray> rays = oracle::random_rays(scene.bounds(), 500);
    std::vector<Hit> hits(rays.size());
    raycast(scene, rays, hits);
    return hits;
}

}  // namespace

TEST_CASE("a small mesh's tree waits for a commit, and gives the same answers") {
    as_committer([] {
        const Mesh mesh = rock_on(0);
        CHECK_FALSE(has_tree(mesh));
        Scene scene;
        scene.add(mesh);
        scene.commit();
        CHECK(has_tree(mesh));
        CHECK(hits_on_rocks(0) == hits_on_rocks(1));
    });
}

TEST_CASE("no tree waits for a large mesh, one thread or a loader") {
    as_committer([] {
        CHECK(has_tree(rock_on(0, 60)));
        CHECK(has_tree(rock_on(1)));
        Mesh loaded;
        std::thread([&] { with_threads(4, [&] { loaded = rock_on(0); }); }).join();
        CHECK(has_tree(loaded));
    });
}

TEST_CASE("a mesh whose tree waits can be measured and deformed") {
    as_committer([] {
        CHECK(rock_on(0).tree_bytes() == rock_on(1).tree_bytes());
        const Mesh mesh = rock_on(0);
        CHECK(mesh.deformed(mesh.float_positions()).tree_bytes() == mesh.tree_bytes());
    });
}

TEST_CASE("a commit that is cancelled while it builds trees can be made again") {
    as_committer([] {
        Scene scene;
        const ObjectId object = scene.add(rock_on(0));
        {
            const CancelScope scope([] { return true; });
            check_error([&] { scene.commit(); }, ErrorCode::cancelled, "cancelled");
        }
        CHECK_FALSE(has_tree(scene.mesh(object)));
        scene.commit();
        CHECK(raycast(scene, {{0, 0, 5}, {0, 0, -1}}).object == object);
    });
}

}  // namespace raypick::test

#endif
