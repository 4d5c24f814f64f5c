// Meshes whose leaves are split in space for rays.
#include <doctest/doctest.h>

#include "raypick/all_hits.hpp"
#include "raypick/pick_near.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scenes/building.hpp"
#include "scenes/rays.hpp"
#include "scenes/scenes.hpp"
#include "support/agreement.hpp"

namespace raypick::test {
namespace {

bool is_split(const Mesh& mesh) {
    return built_tree(detail::state_of(mesh)).ray_root != built_tree(detail::state_of(mesh)).root;
}

}  // namespace

TEST_CASE("long, slanted triangles get a split tree within the memory limit, and scans get none") {
    const Mesh pipes = scenes::tangle(400).mesh();
    CHECK(is_split(pipes));
    CHECK(pipes.tree_bytes() <= 80 * pipes.triangle_count());
    for (const scenes::Shape& shape : {scenes::rock(16), scenes::terrain(32), scenes::soup(3000)})
        CHECK_FALSE(is_split(shape.mesh()));
}

TEST_CASE("a split tree loses no hit, even of a ray whose interval is only that hit" *
          doctest::test_suite("heavy")) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        CAPTURE(seed);
        scenes::Random random(seed);
        const scenes::Shape shape = scenes::tangle(400);
        const glm::dmat4 aside =
            scenes::translation(seed > 2 ? glm::dvec3(2, -2, 1) : glm::dvec3(0));
        const Scene scene =
            scenes::scene_of(scenes::transformed(shape, aside),
                             seed > 1 ? scenes::random_rotation(random) : glm::dmat4(1));
        REQUIRE(is_split(scene.mesh(ObjectId{0})));
        std::vector<Ray> rays = scenes::awkward_rays(scene, 300, seed);
        const std::vector<Hit> hits = agreed_hits(scene, rays);
        CHECK(count_hits(hits) > 50);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            if (hits[i]) rays[i].t_min = rays[i].t_max = hits[i].t;
        }
        agreed_hits(scene, rays);
    }
}

TEST_CASE("all hits and snaps are those of the same mesh without its split tree") {
    const scenes::Shape shape = scenes::tangle(400);
    const Scene split = scenes::scene_of(shape);
    Scene plain;
    plain.add(split.mesh(ObjectId{0}).deformed(shape.positions));
    plain.commit();
    REQUIRE(is_split(split.mesh(ObjectId{0})));
    REQUIRE_FALSE(is_split(plain.mesh(ObjectId{0})));

    const std::vector<Ray> rays = oracle::random_rays(split.bounds(), 2000);
    CHECK(raycast_all(split, rays).items == raycast_all(plain, rays).items);
    CHECK(raycast_all(split, rays).items.size() > 100);
    const Camera camera(Perspective{.eye = {1, 1, 3}, .target = {0, 0, 0}});
    for (const glm::vec2& pixel : oracle::random_pixels(camera, 200)) {
        CHECK(pick_near(split, camera, pixel, {20}).hit ==
              pick_near(plain, camera, pixel, {20}).hit);
        CHECK(snap(split, camera, pixel).hit == snap(plain, camera, pixel).hit);
    }
}

}  // namespace raypick::test
