// Every kernel of every instruction set, against the exact reference.
#include <doctest/doctest.h>

#include <limits>

#include "oracle/rays.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/oracle/reference.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "scenes/rays.hpp"
#include "scenes/scenes.hpp"
#include "support/routes.hpp"
#include "support/seeds.hpp"

namespace raypick::test {
namespace {

Camera random_camera(const Scene& scene, std::uint64_t seed) {
    const Perspective view = scenes::random_view(scene.bounds(), seed);
    if (seed % 3 != 0) return Camera(view);
    return Camera(Orthographic{view.eye, view.target, view.up, 6 * view.fov_y, view.width,
                               view.height, view.near_plane, view.far_plane});
}

// Uses one or two of a query's conditions, or none.
Query random_query(std::uint64_t seed) {
    static const glm::dvec4 planes[] = {{0, 0, -1, 0.5}, {1, 2, 0.25, 1}};
    scenes::Random random(seed);
    Query query;
    if (random.one_in(4)) query.mask = 1 + random.below(7);
    if (random.one_in(4)) query.cull = random.one_in(2) ? Cull::back : Cull::front;
    if (random.one_in(4)) query.section_planes = std::span(planes, 1 + random.below(2));
    if (random.one_in(4))
        query.filter = [](std::size_t row, const Hit& hit) {
            return (row + hit.triangle) % 3 != 0 && hit.u < 0.75f;
        };
    query.bounds_only = random.one_in(12);
    return query;
}

}  // namespace

TEST_CASE("every kernel matches the reference on awkward rays") {
    for (std::uint64_t seed = 1; seed <= seeds(60); ++seed) {
        CAPTURE(seed);
        const Scene scene = scenes::random_scene(seed);
        const Query query = random_query(seed);
        const std::vector<Ray> rays = scenes::awkward_rays(scene, 300, seed);
        require_on_all_routes(scene, rays, oracle::Reference(scene).raycast(rays, query), query);
    }
}

TEST_CASE("every kernel matches the reference on a camera's image, clicks and rays" *
          doctest::test_suite("heavy")) {
    std::size_t hit_count = 0;
    for (std::uint64_t seed = 1; seed <= seeds(60); ++seed) {
        CAPTURE(seed);
        const Scene scene = scenes::random_scene(seed);
        const Camera camera = random_camera(scene, seed);
        const Query query = random_query(seed + 1000);
        const oracle::Reference reference(scene);
        const std::vector<Ray> rays = oracle::image_rays(camera);
        const std::vector<Hit> image = reference.raycast(rays, query);
        for (const Hit& hit : image) hit_count += hit ? 1 : 0;
        require_on_all_routes(scene, rays, image, query);

        scenes::Random random(seed);
        std::vector<glm::vec2> pixels(random.below(700));
        std::vector<Ray> click_rays;
        for (glm::vec2& pixel : pixels) {
            pixel = {random.uniform(-2, camera.width() + 1),
                     random.uniform(-2, camera.height() + 1)};
            if (random.one_in(50))
                pixel.x = random.one_in(2) ? infinity : std::numeric_limits<float>::quiet_NaN();
            const bool inside = pixel.x >= -0.5 && pixel.x < camera.width() - 0.5 &&
                                pixel.y >= -0.5 && pixel.y < camera.height() - 0.5;
            click_rays.push_back(inside ? camera.ray(pixel) : Ray{});
        }
        const std::vector<Hit> clicks = reference.raycast(click_rays, query);
        for (const Route& route : all_routes()) {
            INFO(name_of(route));
            require_same_bits(image_by(route, scene, camera, query), image, rays);
            require_same_bits(pick_by(route, scene, camera, pixels, query), clicks, click_rays);
        }
    }
    CHECK(hit_count > 5000 * seeds(60) / 60);
}

TEST_CASE("tiles match the reference on rays aimed at vertices and edges" *
          doctest::test_suite("heavy")) {
    for (std::uint64_t seed = 1; seed <= seeds(30); ++seed) {
        CAPTURE(seed);
        const Scene scene = scenes::random_scene(seed);
        const std::vector<ObjectId> objects = scene.objects();
        if (objects.empty()) continue;
        scenes::Random random(seed);
        const glm::dvec3 origin = random.in_cube() * (seed % 2 == 0 ? 4.0 : 4000.0);
        std::vector<Ray> rays = scenes::rays_at_vertices_and_edges(scene, objects.back(), origin);
        rays.resize(std::min<std::size_t>(rays.size(), 600));
        const oracle::Reference reference(scene);
        require_on_all_routes(scene, rays, reference.raycast(rays));

        const glm::vec3 direction =
            seed % 3 == 0 ? glm::vec3(0, -2, 0) : glm::vec3(random.direction());
        for (Ray& ray : rays)
            ray = {ray.at(1) - glm::dvec3(direction) * random.uniform(1, 9), direction};
        require_on_all_routes(scene, rays, reference.raycast(rays));
    }
}

TEST_CASE("large batches of every kind give the bits of single rays, on any threads") {
    const scenes::Stage stage = scenes::stage("instances", scenes::Size::small);
    const Aabb bounds = stage.scene.bounds();
    std::vector<Ray> rays;
    for (const auto& part :
         {oracle::lidar_sweep(bounds.centre(), 32, 700), oracle::random_rays(bounds, 3000),
          oracle::parallel_rays(bounds, {1, -2, 3}, 140), oracle::lidar_sweep(bounds.min, 8, 50)}) {
        rays.insert(rays.end(), part.begin(), part.end());
    }
    for (std::size_t row = 5; row < rays.size(); row += 997) rays[row].direction.y = infinity;
    std::vector<Hit> expected;
    expected.reserve(rays.size());
    for (const Ray& ray : rays) expected.push_back(raycast(stage.scene, ray));

    const Camera camera(stage.view);
    const std::vector<glm::vec2> pixels = oracle::random_pixels(camera, 40000);
    std::vector<Ray> click_rays;
    std::vector<Hit> clicks;
    for (const glm::vec2 pixel : pixels) {
        click_rays.push_back(camera.ray(pixel));
        clicks.push_back(pick(stage.scene, camera, pixel));
    }
    for (const unsigned threads : {1U, 0U}) {
        require_same_bits(raycast_by({}, stage.scene, rays, {.threads = threads}), expected, rays);
        require_same_bits(pick_by({}, stage.scene, camera, pixels, {.threads = threads}), clicks,
                          click_rays);
    }
}

TEST_CASE("rays that a tile hands off give the bits of single rays" *
          doctest::test_suite("heavy")) {
    // Objects and leaves from far larger than a pixel to far smaller.
    const Mesh fine = scenes::rock(12).mesh();
    Scene scene;
    scene.add(fine, scenes::scattered(600));
    scene.add(fine, scenes::scattered(20));  // The same places twice, for ties.
    scene.add(fine, scenes::scattered(20));
    scene.commit();
    for (std::uint64_t seed = 1; seed <= 24; ++seed) {
        CAPTURE(seed);
        const Camera camera = random_camera(scene, seed);
        const Query query = random_query(seed);
        const std::vector<Ray> rays = oracle::image_rays(camera);
        const std::vector<Hit> expected = raycast_by({Traversal::single}, scene, rays, query);
        require_same_bits(image_by({Traversal::tiles}, scene, camera, query), expected, rays);
        require_same_bits(raycast_by({Traversal::tiles}, scene, rays, query), expected, rays);
        REQUIRE(occluded_by({Traversal::tiles}, scene, rays, query) ==
                occluded_by({Traversal::single}, scene, rays, query));
    }
}

TEST_CASE("copies of a triangle are passed over, unless a filter rejects the first") {
    const Scene scene = scenes::scene_of(scenes::copies(1000));
    const bvh::Instance& instance =
        bvh::instance_at(detail::committed_state(scene).world, bvh::object_link(0));
    CHECK(instance.ray_root != instance.root);
    const std::vector<Ray> rays(20, Ray{{1, 1, 5}, {0, 0, -1}});
    require_on_all_routes(scene, rays, std::vector<Hit>(20, {5, 0.25f, 0.25f, 0, ObjectId{0}}));
    require_on_all_routes(
        scene, rays, std::vector<Hit>(20, {5, 0.25f, 0.25f, 900, ObjectId{0}}),
        {.filter = [](std::size_t, const Hit& hit) { return hit.triangle >= 900; }});
}

TEST_CASE("all hits and skips see every copy of a triangle") {
    const Scene scene = scenes::scene_of(scenes::copies(500));
    const Ray ray{scene.mesh(ObjectId{0}).bounds().min + glm::dvec3(0.25, 0.25, 1), {0, 0, -1}};
    CHECK(raycast_all(scene, ray).size() == 500);
    const Skip first{ObjectId{0}, 0};
    CHECK(raycast(scene, ray, {.skips = {&first, 1}}).triangle == 1);
}

TEST_CASE("an object squashed to a line between two rotations is never hit as a solid") {
    scenes::Random random(1);
    for (int trial = 0; trial < 50; ++trial) {
        const glm::dmat4 before = scenes::random_rotation(random);
        const Scene scene = scenes::scene_of(
            scenes::cube(), scenes::random_rotation(random) * scenes::scaling({1, 0, 0}) * before);
        for (const Ray& ray : oracle::random_rays({{-1, -1, -1}, {1, 1, 1}}, 20, trial))
            REQUIRE(!raycast(scene, ray));
    }
}

TEST_CASE("a filter sees each hit once") {
    const Scene scene = scenes::scene_of(scenes::lattice_soup(200));
    const Camera camera(
        Perspective{.eye = {0, 0, 4}, .target = {0, 0, 0}, .width = 33, .height = 21});
    const std::vector<Ray> rays = oracle::image_rays(camera);
    const oracle::Reference reference(scene);
    std::vector<std::size_t> expected;
    expected.reserve(rays.size());
    for (const Ray& ray : rays) expected.push_back(reference.raw_hits(ray).size());
    for (const Route& route : all_routes()) {
        INFO(name_of(route));
        std::vector<std::size_t> seen(rays.size());
        image_by(route, scene, camera,
                 {.filter = [&](std::size_t row, const Hit&) { return ++seen[row] == 0; }});
        REQUIRE(seen == expected);
    }
}

TEST_CASE("meshes of 0 to 17 triangles answer batches of 0 to 17 rays") {
    scenes::Shape stack;
    for (int triangles = 0; triangles <= 17; ++triangles) {
        const Scene scene = scenes::scene_of(stack);
        std::vector<Ray> rays;
        std::vector<Hit> expected;
        for (int k = 0; k <= 17; ++k) {
            CAPTURE(triangles);
            require_on_all_routes(scene, rays, expected);
            require_on_all_routes(Scene(), rays, std::vector<Hit>(rays.size()));
            const auto t = static_cast<float>(5 + k);
            rays.push_back({{1, 1, 5}, {0, 0, -1}, t});
            expected.push_back(
                k < triangles ? Hit{t, 0.25f, 0.25f, static_cast<std::uint32_t>(k), ObjectId{0}}
                              : Hit{});
        }
        const auto z = static_cast<float>(-triangles);
        stack.add_triangle({0, 0, z}, {4, 0, z}, {0, 4, z});
    }
}

}  // namespace raypick::test
