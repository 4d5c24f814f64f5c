// Every long call asks its scope often, and loses nothing when it is stopped.
#include "raypick/cancel.hpp"

#include <doctest/doctest.h>

#include <functional>

#include "raypick/raypick.hpp"
#include "scenes/clouds.hpp"
#include "scenes/scenes.hpp"
#include "support/errors.hpp"
#include "support/routes.hpp"

namespace raypick::test {
namespace {

int times_asked(const std::function<void()>& call) {
    int asked = 0;
    const CancelScope scope([&] { return ++asked < 0; });
    call();
    return asked;
}

void cancel_at(int nth, const std::function<void()>& call) {
    const CancelScope scope([&] { return --nth <= 0; });
    check_error(call, ErrorCode::cancelled, "cancelled");
}

// The call must ask at least `least` times, and stop if told to early or half way.
void check_cancellable(int least, const std::function<void()>& call) {
    CHECK(times_asked(call) >= least);
    cancel_at(1, call);
    cancel_at(least / 2, call);
}

// A ray through the middle meets every object.
Scene pile_of_cubes(std::size_t count) {
    Scene scene;
    scene.add(scenes::cube().mesh(), std::vector(count, glm::dmat4(1)));
    scene.commit();
    return scene;
}

}  // namespace

TEST_CASE("finding a boundary and its caps can be cancelled, and keeps nothing half made") {
    const scenes::Shape soup = scenes::soup(20'000, 1, 0.01);
    const glm::dvec3 point{0.1, 0.2, 0.3};
    const double number = winding_number(scenes::scene_of(soup), point);
    const Scene scene = scenes::scene_of(soup);
    for (const int nth : {1, 40, 400}) cancel_at(nth, [&] { (void)winding_number(scene, point); });
    CHECK(winding_number(scene, point) == number);
}

TEST_CASE("a fan asks between full tests, if a few nodes hold many for each ray") {
    scenes::Random random(1);
    std::vector<glm::vec3> corners;
    for (int i = 0; i < 5000; ++i) {
        for (const glm::dvec2 corner : {glm::dvec2(-9, -7), {9, -7}, {0, 9}})
            corners.emplace_back(corner + glm::dvec2(random.in_cube()), 0);
    }
    Scene scene;
    scene.add(Mesh({.positions = corners}));
    scene.commit();
    std::vector<Ray> rays(64);
    for (int i = 0; i < 64; ++i) rays[i] = {{0, 0, 9}, {0.001 * i, 0.002, -1}};
    check_cancellable(20, [&] { raycast_by({Traversal::fans}, scene, rays, {.threads = 1}); });
}

TEST_CASE("a kernel asks within one small batch, if its rays are slow") {
    const Scene scene = pile_of_cubes(20'000);
    std::vector<Ray> rays(32);
    for (int i = 0; i < 32; ++i) rays[i] = {{0, 0, 9}, {0.001 * i, 0.002, -1}};
    for (const Route& route : all_routes()) {
        INFO(name_of(route));
        if (route.traversal == Traversal::fans) {
            const Query no_hit{.threads = 1,
                               .filter = [](std::size_t, const Hit&) { return false; }};
            check_cancellable(10, [&] { occluded_by(route, scene, rays, no_hit); });
        }
        if (route.traversal != Traversal::single)
            check_cancellable(10, [&] { raycast_by(route, scene, rays, {.threads = 1}); });
    }
}

TEST_CASE("searches ask within one row") {
    const Scene scene = pile_of_cubes(20'000);
    const Camera camera(
        Perspective{.eye = {0, 0, 9}, .target = {0, 0, 0}, .width = 9, .height = 9});
    const Query query{.threads = 1};
    check_cancellable(10, [&] { snap(scene, camera, {4, 4}, {}, query); });
    check_cancellable(10, [&] { pick_near(scene, camera, {0, 0}, {9}, query); });
    check_cancellable(10, [&] { nearest_point(scene, {0, 0, 9}, {}, query); });
    check_cancellable(10, [&] { inside(scene, {0, 0, 0}, query); });
    check_cancellable(10, [&] {
        select_triangles(scene, camera, Region::rectangle({0, 0}, {8, 8}), {.through = true},
                         query);
    });
}

TEST_CASE("a build on one thread asks all the way through") {
    const scenes::Shape shape = scenes::rock(120);
    const MeshArrays arrays{shape.positions, shape.triangles, {}, {}, 1};
    // Twenty of these come from the SAH's splits, which take most of the time.
    check_cancellable(50, [&] { const Mesh mesh(arrays); });
    const Mesh mesh(arrays);
    check_cancellable(20, [&] { (void)mesh.deformed(shape.positions, {}, 1); });
}

TEST_CASE("building and drawing points can be cancelled") {
    const std::vector<glm::dvec3> positions = scenes::cloud("sheet", 100'000);
    check_cancellable(10, [&] { const Points points(positions, {.threads = 1}); });
    Scene scene;
    scene.add(Points(positions));
    scene.commit();
    const Camera camera({.eye = {0, 3, 0.1}, .target = {0, 0, 0}, .width = 100, .height = 100});
    std::vector<Hit> image(10'000);
    const int for_rays =
        times_asked([&] { pick_image(scene, camera, image, {.threads = 1, .mask = 0}); });
    check_cancellable(for_rays + 2, [&] { pick_image(scene, camera, image, {.threads = 1}); });
}

TEST_CASE("a commit that is cancelled at any point leaves its edits pending") {
    const std::vector<glm::dmat4> places = scenes::scattered(12'000);
    Scene edited = pile_of_cubes(12'000);
    edited.set_transform(edited.objects(), places);
    Scene expected = edited;
    const int asked = times_asked([&] { expected.commit(1); });
    REQUIRE(asked > 20);
    std::vector<Ray> rays;
    for (std::size_t i = 0; i < 100; ++i)
        rays.push_back({glm::dvec3(places[100 * i][3]), {1, 0, 0}});

    for (int nth = 1; nth < asked - 1; nth += 1 + nth / 4) {
        Scene scene = edited;
        cancel_at(nth, [&] { scene.commit(1); });
        REQUIRE_FALSE(scene.is_committed());
        scene.commit(1);
        require_same_bits(raycast_by({}, scene, rays), raycast_by({}, expected, rays), rays);
    }
}

}  // namespace raypick::test
