// The planner and the trees, judged by counted steps, which are the same on any machine.
#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

#include "oracle/rays.hpp"
#include "oracle/surface_rays.hpp"
#include "scenes/batches.hpp"
#include "scenes/building.hpp"

namespace raypick::test {
namespace {

using detail::Traversal;
using oracle::Workload;

// A first run lets the scene make whatever trees such batches earn.
double cost_of(const Scene& scene, const Workload& work,
               Traversal traversal = Traversal::automatic) {
    (void)scenes::steps_of(scene, work);
    return static_cast<double>(scenes::steps_of(scene, work, traversal).cost());
}

double over_the_interleaved(const Scene& scene, const Workload& work) {
    return cost_of(scene, work) / cost_of(scene, work, Traversal::interleaved);
}

Workload casting(std::vector<Ray> rays) {
    return {Workload::Call::raycast, Camera(Perspective{}), {}, std::move(rays)};
}

Scene rocks(std::size_t count, int detail, const glm::dmat4& shape = glm::dmat4(1)) {
    std::vector<glm::dmat4> transforms = scenes::scattered(count);
    for (glm::dmat4& transform : transforms) transform *= shape;
    Scene scene;
    scene.add(scenes::rock(detail).mesh(), transforms);
    scene.commit();
    return scene;
}

scenes::Stage from_a_corner(const Scene& scene) {
    const Sphere ball = scene.bounds().bounding_sphere();
    return {
        scene,
        {.eye = ball.centre + ball.radius * glm::dvec3(0.7, 0.45, 1.05), .target = ball.centre}};
}

}  // namespace

TEST_CASE("the planner's choice costs at most a quarter more than the best kernel" *
          doctest::test_suite("heavy")) {
    const scenes::Stage stages[] = {
        from_a_corner(scenes::scene_of(scenes::rock(40))),
        from_a_corner(rocks(300, 10)),
        from_a_corner(rocks(5000, 2)),
        from_a_corner(scenes::scene_of(scenes::building(3, 2))),
        {scenes::scene_of(scenes::building(3, 2)), {.eye = {11.5, 1.7, 10.5}, .target = {0, 2, 4}}},
        scenes::stage("terrain", scenes::Size::small),
        scenes::stage("stadium", scenes::Size::small),
        scenes::stage("tangle", scenes::Size::small)};
    for (std::size_t scene = 0; scene < std::size(stages); ++scene) {
        const scenes::Stage& stage = stages[scene];
        (void)scenes::steps_of(stage.scene,
                               casting(oracle::random_rays(stage.scene.bounds(), 20'000)));
        for (const scenes::Batch& batch : scenes::planner_batches(stage, 6144)) {
            CAPTURE(scene);
            CAPTURE(batch.name);
            const auto cost = [&](Traversal traversal) {
                return static_cast<double>(
                    scenes::steps_of(stage.scene, batch.work, traversal).cost());
            };
            double best = infinity;
            for (const Traversal rival : batch.rivals) best = std::min(best, cost(rival));
            CHECK(cost(Traversal::automatic) / best <= 1.25);
        }
    }
}

TEST_CASE("rays that share an origin cost no more than unrelated ones, however they scatter") {
    scenes::Random random(1);
    const Scene overlapping = rocks(1000, 11, scenes::scaling(6));
    std::vector<Ray> rays;
    for (int origin = 0; origin < 4; ++origin) {
        const glm::dvec3 point = 5.0 * random.in_cube();
        for (int i = 0; i < 256; ++i) rays.push_back({point, random.direction()});
    }
    CHECK(over_the_interleaved(overlapping, casting(rays)) <= 1.1);

    const scenes::Stage pipes = from_a_corner(scenes::scene_of(scenes::tangle(1000)));
    const Camera camera(pipes.view);
    CHECK(over_the_interleaved(pipes.scene, {Workload::Call::pick, camera,
                                             oracle::random_pixels(camera, 256)}) <= 1.1);
}

TEST_CASE("a vast ground does not mislead the planner") {
    scenes::Stage stage = from_a_corner(rocks(10'000, 2));
    const Camera camera(stage.view);
    const double width = 2 * stage.scene.bounds().max.x;
    stage.scene.add(scenes::cube().mesh(), scenes::translation({0, -width, 0}) *
                                               scenes::scaling({100 * width, 1, 100 * width}));
    stage.scene.commit();
    CHECK(over_the_interleaved(stage.scene, {Workload::Call::pick, camera,
                                             oracle::random_pixels(camera, 2048)}) <= 1.15);
}

TEST_CASE("sky rays share their steps") {
    const Scene scene = scenes::scene_of(scenes::building(3, 1));
    CHECK(over_the_interleaved(
              scene,
              {Workload::Call::occluded, Camera(Perspective{}), {}, oracle::sky_rays(scene, 100)}) <
          0.9);
}

TEST_CASE("sparse clicks share their steps indoors, and hardly try to among fine triangles") {
    const auto clicks_at = [](const Perspective& view) {
        const Camera camera(view);
        return Workload{
            Workload::Call::pick, camera, oracle::random_pixels(camera, 40'000), {}, 0, 1000};
    };
    const Scene rooms = scenes::scene_of(scenes::building(3, 2));
    Workload work = clicks_at({.eye = {11.5, 1.7, 10.5}, .target = {0, 2, 4}});
    CHECK(over_the_interleaved(rooms, work) < 0.8);
    work.call = Workload::Call::raycast;
    for (const glm::vec2 pixel : std::exchange(work.pixels, {}))
        work.rays.push_back(work.camera.ray(pixel));
    CHECK(over_the_interleaved(rooms, work) < 0.8);

    // Rays all around a point are sorted into several short runs, and none of those tries a tile.
    scenes::Random random(1);
    for (const std::size_t count : {280, 1000}) {
        std::vector<Ray> around(count);
        for (Ray& ray : around) ray = {{11.5, 1.7, 10.5}, random.direction()};
        const bvh::Steps steps =
            scenes::steps_of(scenes::scene_of(scenes::building(3, 2)), casting(around));
        CHECK(steps[bvh::Step::fan_ray] > 0);
        CHECK(steps[bvh::Step::tile_packet] == 0);
    }

    const scenes::Stage fine = from_a_corner(rocks(5000, 6));
    work = clicks_at(fine.view);
    CHECK(over_the_interleaved(fine.scene, work) < 1.01);

    // What the scene has learnt outlasts a commit.
    work.pixels.resize(1000);
    Scene moving = rocks(5000, 6);
    CHECK(scenes::steps_of(moving, work)[bvh::Step::fan_ray] > 0);
    moving.set_transform(ObjectId{0}, glm::dmat4(1));
    moving.commit();
    CHECK(scenes::steps_of(moving, work)[bvh::Step::fan_ray] == 0);
}

TEST_CASE("a far site costs what it does alone, for scattered rays and for an image") {
    const Scene near = rocks(2000, 2);
    Scene alone;
    Scene both;
    for (const ObjectId object : near.objects()) {
        both.add(near.mesh(object), near.transform(object));
        if (static_cast<std::uint32_t>(object) % 2 == 0) continue;
        const glm::dmat4 far = scenes::translation(scenes::survey_origin) * near.transform(object);
        alone.add(near.mesh(object), far);
        both.add(near.mesh(object), far);
    }
    alone.commit();
    both.commit();
    Perspective view = from_a_corner(alone).view;
    view.width = view.height = 200;
    for (const Workload& work : {casting(oracle::random_rays(alone.bounds(), 3000)),
                                 Workload{Workload::Call::pick_image, Camera(view), {}, {}, 200}})
        CHECK(cost_of(both, work) <= 1.05 * cost_of(alone, work));
}

TEST_CASE("a building's parts cost no more than the same triangles as one mesh") {
    const Scene parts = scenes::scene_of(scenes::building(3, 2));
    const Scene whole = scenes::as_one_mesh(parts);
    Workload work = casting(oracle::random_segments(parts.bounds(), 5000));
    for (const Workload::Call call : {Workload::Call::raycast, Workload::Call::occluded}) {
        work.call = call;
        CHECK(cost_of(parts, work) <= 1.1 * cost_of(whole, work));
    }
}

TEST_CASE("a split tree spares rays a third of their steps among long, slanted pipes") {
    const scenes::Shape pipes = scenes::tangle(1000);
    const Scene split = scenes::scene_of(pipes);
    Scene plain;
    plain.add(split.mesh(ObjectId{0}).deformed(pipes.positions));
    plain.commit();
    const Workload work = casting(oracle::random_rays(split.bounds(), 500));
    CHECK(cost_of(split, work) <= cost_of(plain, work) * 2 / 3);
}

}  // namespace raypick::test
