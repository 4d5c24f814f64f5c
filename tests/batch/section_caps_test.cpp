// The faces that a section gives to closed objects.
#include <doctest/doctest.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <vector>

#include "oracle/rays.hpp"
#include "raypick/raypick.hpp"
#include "scenes/meshes.hpp"
#include "scenes/transforms.hpp"
#include "support/fixtures.hpp"
#include "support/routes.hpp"

namespace raypick::section_caps_test {
namespace {

const glm::dvec4 below_one(0, 0, -2, 2);
const Query capped{.section_planes = {&below_one, 1}, .cap_sections = true};
constexpr Hit cap{4, 0, 0, cap_triangle, ObjectId{0}};

TEST_CASE("a ray that enters a closed object through a cut hits it there") {
    const Scene scene = test::scene_with({test::cube_of_two()});
    const Ray ray = test::down(0.5, 1.2);
    CHECK(raycast(scene, ray, capped) == cap);
    CHECK(raycast(scene, ray, {.section_planes = {&below_one, 1}}).t == 5);
    CHECK(raycast_all(scene, ray, {}, capped).size() == 2);
    CHECK(raycast_all(scene, ray, {1}, capped) == std::vector{cap});
    CHECK(occluded(scene, {ray.origin, ray.direction, 0, 4.5}, capped));
    CHECK(!occluded(scene, {ray.origin, ray.direction, 0, 3.5}, capped));
    CHECK(raycast(scene, {ray.origin, ray.direction, 4.5}, capped).t == 5);
    CHECK(!raycast(scene, test::down(2.5, 1), capped));
    CHECK(!raycast(scene, {{1, 1, 0.5}, {0, 0, 1}}, capped));

    const Surface at = surface(scene, ray, cap, capped);
    CHECK(at.point == glm::dvec3(0.5, 1.2, 1));
    CHECK(at.normal == glm::vec3(0, 0, 1));
    CHECK(at.front);
    CHECK_ERROR("needs the query", surface(scene, ray, cap));
}

TEST_CASE("caps follow the query's options") {
    const Scene scene = test::scene_with({test::cube_of_two()});
    const Ray ray = test::down(0.5, 1.2);
    const auto t_with = [&](const auto& change, const Ray& cast) {
        Query query = capped;
        change(query);
        return raycast(scene, cast, query).t;
    };
    const Skip skip{ObjectId{0}, cap_triangle};
    CHECK(t_with([](Query& query) { query.cull = Cull::back; }, ray) == 4);
    CHECK(t_with([](Query& query) { query.cull = Cull::front; }, ray) == 5);
    CHECK(t_with([](Query& query) { query.mask = 0; }, ray) == infinity);
    CHECK(t_with([&](Query& query) { query.skips = {&skip, 1}; }, ray) == 5);
    CHECK(t_with(
              [](Query& query) {
                  query.filter = [](std::size_t, const Hit& hit) { return hit != cap; };
              },
              ray) == 5);
    CHECK(t_with([](Query&) {}, {{0.5, 1.2, 1}, {0, 0, -1}}) == 0);
    CHECK(t_with([](Query& query) { query.from_surface = true; }, {{0.5, 1.2, 1}, {0, 0, -1}}) ==
          1);

    CHECK(line_of_sight(scene, {1, 1, 5}, {0.5, 1.2, 1}, capped));
    CHECK(!line_of_sight(scene, {1, 1, 5}, {0.5, 1.2, 0.5}, capped));
    const std::vector<glm::dvec3> points(40, {1, 1, 1.5});
    const std::vector<glm::vec3> directions(10, {0, 0, -1});
    std::vector<double> sums(points.size(), 1);
    exposure(scene, points, directions, sums, {.max_distance = 1}, capped);
    CHECK(sums == std::vector<double>(points.size(), 0));
    std::vector<Hit> hits(directions.size());
    scan(scene, Scanner(directions), std::array{scenes::translation({1, 1, 5})}, hits, {}, capped);
    CHECK(hits == std::vector(directions.size(), cap));
}

TEST_CASE("an open mesh has no cap, and a face in the plane is its own") {
    scenes::Shape open = scenes::transformed(scenes::cube(), scenes::translation({1, 1, 1}));
    open.triangles.pop_back();
    CHECK(raycast(test::scene_with({open.mesh()}), test::down(0.5, 1.2), capped).triangle !=
          cap_triangle);
    const Scene flush = test::scene_with({test::cube_of_two()}, scenes::translation({0, 0, -1}));
    CHECK(raycast(flush, test::down(0.5, 1.2), capped).triangle < 12);
    CHECK(raycast_all(flush, test::down(0.5, 1.2), {}, capped).size() == 2);
}

TEST_CASE("with caps, no ray from outside meets the back of a cut solid") {
    scenes::Random random(1);
    const Mesh rock = scenes::rock(5).mesh();
    std::size_t caps = 0;
    for (int round = 0; round < 6; ++round) {
        CAPTURE(round);
        const glm::dvec3 centre = round % 2 == 0 ? glm::dvec3(0) : scenes::survey_origin;
        Scene scene;
        for (int i = 0; i < (round < 4 ? 3 : 30); ++i) {
            const glm::dmat4 shift = scenes::translation(centre + random.in_cube());
            scene.add(rock,
                      shift * scenes::random_rotation(random) * scenes::scaling({1, -0.7, 0.5}));
        }
        scene.commit();
        const Camera camera({.eye = centre + 5.0 * random.direction(),
                             .target = centre,
                             .width = 40,
                             .height = 30});
        std::vector<glm::dvec4> planes;
        for (int i = 0; i <= round % 3; ++i) {
            const glm::dvec3 normal = camera.forward() + 0.5 * random.direction();
            planes.emplace_back(normal, -linear::dot(normal, centre));
        }
        const Query query{.section_planes = planes, .cap_sections = true};
        const std::vector<Ray> rays = oracle::image_rays(camera);
        std::vector<Hit> image(rays.size());
        pick_image(scene, camera, image, query);
        test::require_on_all_routes(scene, rays, image, query);
        const Lists<Hit> all = raycast_all(scene, rays, {}, query);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            REQUIRE(raycast(scene, rays[i], query) == image[i]);
            REQUIRE(image[i] == (all[i].empty() ? Hit{} : all[i][0]));
            if (!image[i]) continue;
            const Surface at = surface(scene, rays[i], image[i], query);
            // A cut gives way a little, which keeps a sliver of the faces that it would remove.
            const auto is_at_cut = [&](const glm::dvec4& plane) {
                return glm::dot(plane, glm::dvec4(at.point, 1)) < 0x1p-14 * at.distance;
            };
            REQUIRE((at.front || std::ranges::any_of(planes, is_at_cut)));
            if (image[i].triangle != cap_triangle) continue;
            ++caps;
            REQUIRE(enclosing_object(scene, at.point) == image[i].object);
        }
        for (const SelectedTriangle& item :
             select_triangles(scene, camera, Region::rectangle({0, 0}, {39, 29}), {}, query))
            REQUIRE(item.triangle != cap_triangle);
    }
    CHECK(caps > 200);
}

TEST_CASE("neighbouring rays have the caps that each has alone") {
    scenes::Shape hollow = scenes::rock(12);
    hollow.append(scenes::sphere(6), scenes::scaling(0.3));
    scenes::Random random(2);
    for (int round = 0; round < 4; ++round) {
        CAPTURE(round);
        const Scene scene = test::scene_with({hollow.mesh()}, scenes::random_rotation(random));
        const Camera camera(Orthographic{
            .eye = {0, 0, 5}, .target = {0, 0, 0}, .view_height = 0.02, .width = 700, .height = 6});
        const glm::dvec4 plane(0.1 * round, 0, -1, 0);
        const Query query{.section_planes = {&plane, 1}, .cap_sections = true};
        const std::vector<Ray> rays = oracle::image_rays(camera);
        std::vector<Hit> image(rays.size());
        pick_image(scene, camera, image, query);
        for (std::size_t i = 0; i < rays.size(); ++i)
            REQUIRE(raycast(scene, rays[i], query) == image[i]);
        CHECK(std::ranges::count(image, cap_triangle, &Hit::triangle) > 1000);
        CHECK(image[350].triangle != cap_triangle);
    }
}

TEST_CASE("every query agrees about a cap whose face in the plane is a contact") {
    const Scene flush = test::scene_with({test::cube_of_two()}, scenes::translation({0, 0, -1}));
    // The ray starts on the top's diagonal, so to skip one half is to pass through both.
    const Ray ray{{1, 1, 1}, {0, 0, -1}, 0, 1};
    const Skip skip{ObjectId{0}, raycast(flush, ray).triangle};
    Query query = capped;
    query.skips = {&skip, 1};
    const Hit hit = raycast(flush, ray, query);
    CHECK(hit == Hit{0, 0, 0, cap_triangle, ObjectId{0}});
    CHECK(raycast_all(flush, ray, {}, query) == std::vector{hit});
    CHECK(occluded(flush, ray, query));
}

TEST_CASE("no pixel that shows a cap is nearer than what pick_near finds") {
    scenes::Random random(3);
    const Scene scene = test::scene_with({scenes::sphere(3).mesh()});
    std::size_t caps = 0;
    for (int round = 0; round < 40; ++round) {
        CAPTURE(round);
        Perspective view{.eye = {0, 0, 4}, .target = {0, 0, 0}, .width = 24, .height = 24};
        if (round % 4 == 1) view.near_plane = 4;
        if (round % 4 == 2) view.far_plane = 4;
        const Camera camera(view);
        const glm::dvec4 plane(glm::dvec3(0, 0, -1) + 0.5 * random.direction(), 0);
        Query query{.section_planes = {&plane, 1}, .cap_sections = true};
        if (round % 4 == 3) query.cull = Cull::back;
        std::vector<Hit> image(24 * 24);
        pick_image(scene, camera, image, query);
        for (int i = 0; i < 5; ++i) {
            const glm::vec2 cursor(random.uniform(0, 23), random.uniform(0, 23));
            const NearHit near = pick_near(scene, camera, cursor, {infinity}, query);
            caps += near.hit.triangle == cap_triangle && near.distance_px > 0 ? 1 : 0;
            for (std::size_t pixel = 0; pixel < image.size(); ++pixel) {
                if (image[pixel].triangle == cap_triangle)
                    REQUIRE(near.distance_px <
                            glm::distance(cursor, glm::vec2(pixel % 24, pixel / 24)) + 0.01);
            }
        }
    }
    CHECK(caps > 20);
}

TEST_CASE("distances are to the faces that a section keeps, and never to its caps") {
    const Scene scene = test::scene_with({test::cube_of_two()});
    CHECK(signed_distance(scene, {1, 1, 0.75}, {}, capped) == -0.75);
    CHECK(signed_distance(scene, {1, 1, 1.75}, {}, capped) == 1.25);
    CHECK(nearest_point(scene, {1, 1, 0.75}, {}, capped).distance == 0.75);
}

}  // namespace
}  // namespace raypick::section_caps_test
