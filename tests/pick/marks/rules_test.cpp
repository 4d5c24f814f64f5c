// What wins a pick among points, lines and faces, in scenes that can be worked out by hand.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "raypick/raypick.hpp"
#include "scenes/clouds.hpp"
#include "scenes/meshes.hpp"
#include "scenes/transforms.hpp"
#include "support/fixtures.hpp"

namespace raypick::marks_test {
namespace {

// The point (x, y, 0) is at pixel (50 + 10 x, 50 - 10 y).
const Camera plan(Orthographic{
    .eye = {0, 0, 10}, .target = {0, 0, 0}, .view_height = 10.1, .width = 101, .height = 101});

Points points_at(const std::vector<glm::dvec3>& positions, float size = 3) {
    return Points(positions, {size});
}

Lines line(const glm::dvec3& a, const glm::dvec3& b, float width = 1) {
    return Lines(std::array{a, b}, std::array{glm::uvec2(0, 1)}, {width});
}

template <class... Things>
Scene scene_of(const Things&... things) {
    Scene scene;
    (scene.add(things), ...);
    scene.commit();
    return scene;
}

TEST_CASE("points and lines are objects, but no ray or solid query meets them") {
    Scene scene =
        scene_of(points_at({{1, 1, 4}}, 9), line({0, 1, 3}, {2, 1, 3}, 9), test::cube_of_two());
    CHECK(scene.kind(ObjectId{0}) == ObjectKind::points);
    CHECK(scene.kind(ObjectId{1}) == ObjectKind::lines);
    CHECK(scene.kind(ObjectId{2}) == ObjectKind::triangles);
    CHECK(scene.mesh(ObjectId{0}).triangle_count() == 0);
    CHECK(scene.bounds().max == glm::dvec3(2, 2, 4));
    CHECK(raycast(scene, test::down(1, 1)).t == 3);
    CHECK(raycast(scene, test::down(1, 1), {.bounds_only = true}).object == ObjectId{2});
    CHECK(signed_distance(scene, {1, 1, 4}) == 2);
    CHECK(nearest_point(scene, {1, 1, 4.5}).object == ObjectId{0});
    CHECK(pick(scene, plan, {60, 40}) == Hit{6, 0, 0, 0, ObjectId{0}});

    const Skip skip{ObjectId{0}, 0};
    const Hit on_line = pick(scene, plan, {65, 41}, {.skips = {&skip, 1}});
    CHECK(on_line.object == ObjectId{1});
    const Surface at = surface(scene, plan, {65, 41}, on_line);
    CHECK(test::is_near(at.point, {1.5, 1, 3}));
    CHECK(at.depth == 7);
    CHECK(at.normal == glm::vec3(0, 0, 1));

    CHECK_ERROR("object 0 is made of points, and not of triangles",
                scene.set_mesh(ObjectId{0}, Mesh()));
    CHECK_ERROR("object 2 is made of triangles, and not of lines", scene.lines(ObjectId{2}));
    CHECK_ERROR("object 0 has no point 1",
                surface(scene, plan, {60, 40}, {6, 0, 0, 1, ObjectId{0}}));
    CHECK(scene.is_committed());
}

TEST_CASE("bad points and lines are refused by name") {
    CHECK_ERROR("size is 0 pixels", points_at({}, 0));
    CHECK_ERROR("size is 2000 pixels", points_at({}).with_size(2000));
    CHECK_ERROR("width is nan", line({}, {}, NAN));
    CHECK_ERROR("a point has the coordinate 1e+30", points_at({{0, 1e30, 0}}));
    CHECK_ERROR("segment 0 has the index 2",
                Lines(std::array{glm::vec3(0), glm::vec3(1)}, std::array{glm::uvec2(0, 2)}));
    CHECK_ERROR("over the limit", Points(Strided<glm::vec3>(&plan, max_points + 1, 12)));
    CHECK(
        !pick(scene_of(points_at({}), points_at({{NAN, 0, 0}}), line({0, 0, 0}, {INFINITY, 0, 0})),
              plan, {50, 50}));
}

TEST_CASE("clouds with outliers, repeats and every scale keep each point") {
    std::vector<glm::dvec3> positions = scenes::cloud("ground", 3000);
    positions.insert(positions.end(), 3000, {0.25, 0, 0});
    for (int i = 0; i < 2000; ++i)
        positions.push_back(std::ldexp(1.0, 50 - i / 2) * glm::dvec3(1, i % 2, 1));
    const Scene scene = scene_of(Points(positions));
    for (std::size_t i = 0; i < positions.size(); i += 37)
        REQUIRE(nearest_point(scene, positions[i]).distance == 0);
    CHECK(nearest_point(scene, {0.25, 0, 0}).triangle == 3000);
    CHECK(Points(scenes::cloud("ball", 50'000)).tree_bytes() <= 32 * 50'000);
}

TEST_CASE("doubles keep a millimetre at survey coordinates, beside a point at the origin") {
    const glm::dvec3 site = scenes::survey_origin;
    const Scene scene = scene_of(points_at({{0, 0, 0}, site, site + glm::dvec3(0.001, 0, 0)}));
    const Camera close({.eye = site + glm::dvec3(0, 0, 0.005),
                        .target = site,
                        .fov_y = test::pi / 2,
                        .width = 101,
                        .height = 101});
    CHECK(pick(scene, close, {50, 50}).triangle == 1);
    CHECK(pick(scene, close, {60, 50}).triangle == 2);
    CHECK(!pick(scene, close, {55, 50}));
    CHECK(snap(scene, close, {58, 50}).point == site + glm::dvec3(0.001, 0, 0));
}

TEST_CASE("a mark that lies on a slope is drawn whole, and one behind it is not") {
    for (const double slope : {0.0, 1.0, 12.0}) {
        CAPTURE(slope);
        const glm::dmat4 tilt = scenes::rotation({0, 1, 0}, std::atan(slope) / (2 * test::pi));
        const Camera camera({.eye = {0, 0, 10}, .target = {0, 0, 0}, .width = 201, .height = 201});
        const auto covered = [&](const auto& mark) {
            Scene scene;
            scene.add(scenes::cube(16).mesh(),
                      tilt * scenes::translation({0, 0, -3}) * scenes::scaling(3));
            const ObjectId id = scene.add(mark, tilt);
            scene.commit();
            int count = 0;
            for (int x = 98; x <= 102; ++x)
                count += pick(scene, camera, {x, 100}).object == id ? 1 : 0;
            return count;
        };
        CHECK(covered(points_at({{0, 0, 0}}, 5)) == 5);
        CHECK(covered(line({0, -1, 0}, {0, 1, 0}, 5)) == 5);
        CHECK(covered(points_at({{0, 0, -0.001}}, 5)) <= (slope > 0 ? 2 : 0));
    }
}

TEST_CASE("a mesh's visible vertices are drawn over it, and a face in front still covers a disc") {
    const scenes::Shape ball = scenes::sphere(6);
    const Scene scene = scene_of(ball.mesh(), Points(ball.positions, {4}));
    const Camera camera({.eye = {1, 2, 3}, .target = {0, 0, 0}, .width = 400, .height = 400});
    for (const glm::dvec3 vertex : ball.positions) {
        const double facing = linear::dot(vertex, linear::normalised(camera.eye() - vertex));
        const glm::vec2 pixel = camera.project(vertex).pixel + glm::dvec2(1, -1);
        const Hit hit = pick(scene, camera, pixel);
        const bool is_vertex =
            hit.object == ObjectId{1} && surface(scene, camera, pixel, hit).point == vertex;
        if (std::abs(facing) > 0.3) REQUIRE(is_vertex == (facing > 0));
    }

    const Scene covered =
        scene_of(test::wall_at(0), test::triangle_at(3), points_at({{-0.2, 1, 0}}, 11));
    CHECK(pick(covered, plan, {49, 40}).object == ObjectId{2});
    CHECK(pick(covered, plan, {51, 40}).object == ObjectId{1});
}

TEST_CASE("a line on the outline of a fine mesh is drawn over it") {
    const Scene scene = scene_of(scenes::cube(24).mesh(), line({-1, 1, -1}, {1, 1, -1}, 5));
    const Scene alone = scene_of(line({-1, 1, -1}, {1, 1, -1}, 5));
    const Camera camera({.eye = {3, 3, 5}, .target = {0, 0, 0}, .width = 200, .height = 200});
    std::vector<Hit> with(40'000), without(40'000);
    pick_image(scene, camera, with);
    pick_image(alone, camera, without);
    const auto strokes = std::ranges::count(without, ObjectId{0}, &Hit::object);
    CHECK(strokes > 200);
    CHECK(std::ranges::count(with, ObjectId{1}, &Hit::object) == strokes);
}

TEST_CASE("marks just behind a face cost few rays, and do not keep a line off it") {
    std::vector<glm::dvec3> positions = scenes::cloud("sheet", 50'000);
    for (glm::dvec3& p : positions) p = {0.05 * p.x, 0.05 * p.z, -0.001};
    const Scene scene = scene_of(test::wall_at(0), Points(positions));
    std::size_t rays = 0;
    const Query counting{.threads = 1, .filter = [&](std::size_t, const Hit& hit) {
                             rays += hit.object == ObjectId{0} ? 1 : 0;
                             return true;
                         }};
    CHECK(pick(scene, plan, {50, 50}, counting).object == ObjectId{0});
    CHECK(rays < 10);
    CHECK(pick_near(scene, plan, {50, 50}, {}, counting).hit.object == ObjectId{0});
    CHECK(rays < 5000);

    const Mesh slope = test::one_triangle({-9, -9, 9}, {9, -9, -9}, {0, 9, 0});
    const Scene wired =
        scene_of(slope, line({0.2, -1, -0.2}, {0.2, 1, -0.2}, 5),
                 line({0.1, -1, -0.11}, {0.1, 1, -0.11}, 5), points_at({{0.1, 0, -0.12}}, 5));
    CHECK(pick(wired, plan, {50, 50}).object == ObjectId{1});
}

TEST_CASE("a line that passes behind a post is found beside it") {
    const Mesh post = test::one_triangle({-0.12, -9, 1}, {0.12, -9, 1}, {0, 900, 1});
    const NearHit near =
        pick_near(scene_of(post, line({-3, 0, 0}, {3, 0, 0})), plan, {50, 48}, {8});
    CHECK(near.hit.object == ObjectId{1});
    CHECK(near.distance_px == test::about(std::sqrt(8)));
}

TEST_CASE("lines are drawn through the eye, and past a panorama's pole") {
    const Camera ahead(test::square_view);
    const Camera from_eye({.fov_y = 1, .width = 101, .height = 101});
    CHECK(pick(scene_of(test::wall_at(-5), line({0, 0, 5}, {0, 0, -10})), from_eye, {50, 50})
              .object == ObjectId{1});
    CHECK(pick(scene_of(line({0, 0, 5}, {0, 0, -10})), ahead, test::on_axis).t == test::about(1));

    const Camera all_round(Panorama{.width = 512, .height = 256});
    const Scene scene = scene_of(line({-3, 1, -0.02}, {3, 1, -0.02}, 2));
    for (int i = -20; i <= 20; ++i)
        REQUIRE(pick(scene, all_round, all_round.project({0.002 * i, 1, -0.02}).pixel));
}

TEST_CASE("pick_near prefers a point to a line, and a line to a face") {
    const Scene scene = scene_of(test::wall_at(0), line({0.2, -2, 1}, {0.2, 2, 1}),
                                 points_at({{-0.4, 0, 1}, {0.1, 0, -1}}));
    const NearHit point = pick_near(scene, plan, {50, 50});
    CHECK(point.hit.object == ObjectId{2});
    CHECK(point.hit.triangle == 0);
    CHECK(point.distance_px == test::about(4));
    CHECK(point.point == glm::dvec3(-0.4, 0, 1));
    CHECK(pick_near(scene, plan, {50, 50}, {3}).hit.object == ObjectId{1});
    CHECK(pick_near(scene, plan, {50, 50}, {1}).hit == pick(scene, plan, {50, 50}));
    CHECK(pick_near(scene, plan, {47, 50}).distance_px == 0);
}

TEST_CASE("a clearly nearer disc hides, and one of the same surface does not") {
    const Scene scene = scene_of(points_at({{0, 0, 5}}, 15), points_at({{0.6, 0, 0}, {1.8, 0, 0}}));
    CHECK(pick_near(scene, plan, {60, 50}, {9}).point == glm::dvec3(1.8, 0, 0));
    CHECK(pick_near(scene, plan, {60, 50}, {9}, {.mask = 0}) == NearHit{});
    CHECK(snap(scene, plan, {56, 50}).point == glm::dvec3(0, 0, 5));

    std::vector<glm::dvec3> sheets;
    for (const double height : {0.0, -6.0}) {
        for (int i = 0; i < 3600; ++i) {
            const int row = i / 60;
            sheets.emplace_back(0.03 * (i % 60), 0.03 * row, height + 0.09 * row);
        }
    }
    const Scene slopes = scene_of(Points(sheets));
    std::vector<std::uint8_t> visible(sheets.size());
    visible_points(slopes, plan, sheets, visible);
    CHECK(std::count(visible.begin(), visible.begin() + 3600, 1) == 3600);
    CHECK(std::count(visible.begin() + 3600, visible.end(), 1) == 0);
    for (std::size_t i = 0; i < sheets.size(); i += 97) {
        std::uint8_t alone = 2;
        visible_points(slopes, plan, {&sheets[i], 1}, {&alone, 1});
        REQUIRE(alone == visible[i]);
    }
    CHECK(select_triangles(slopes, plan, Region::rectangle({0, 0}, {100, 100}), {.subpixel = true})
              .size() == 3600);
}

TEST_CASE("the outline of a dense ball can be hovered from outside") {
    std::vector<glm::dvec3> cap;
    scenes::Random random(1);
    while (cap.size() < 20'000) {
        const glm::dvec3 offset = random.in_cube();
        const glm::dvec3 on_ball = 400.0 * linear::normalised({400, offset.y, 30 * offset.z});
        cap.push_back(on_ball - glm::dvec3(400, 0, 25));
    }
    const NearHit near = pick_near(scene_of(Points(cap)), plan, {54, 50});
    CHECK(near);
    CHECK(near.distance_px < 4.5);
}

TEST_CASE("a target wins anywhere within the radius, but not through a wall") {
    const Mesh wire = test::one_triangle({0.2, -3, 0}, {0.201, -3, 0}, {0.2, 3, 0});
    for (const double height : {1.0, -1.0}) {
        Scene scene;
        scene.set_mask(scene.add(test::wall_at(0)), 1);
        const ObjectId id = scene.add(wire, scenes::translation({0, 0, height}));
        scene.set_mask(id, 2);
        scene.set_mask(scene.add(points_at({{3, 0.1, 1}})), 1);
        scene.commit();
        CHECK(pick_near(scene, plan, {50, 50}, {6}).hit.object == ObjectId{0});
        CHECK(pick_near(scene, plan, {50, 50}, {6, 2}).hit.object ==
              (height > 0 ? id : ObjectId{0}));
        CHECK(pick_near(scene, plan, {50, 50}, {1, 2}).hit.object == ObjectId{0});
        CHECK(snap(scene, plan, {75, 50}, {.radius_px = 45}).hit.object == ObjectId{2});
        CHECK(snap(scene, plan, {75, 50}, {.radius_px = 45, .targets = 2}).hit.object ==
              (height > 0 ? id : ObjectId{2}));
    }
}

TEST_CASE("a target that is hidden under the cursor is found where it shows") {
    Scene scene = scene_of(test::wall_at(0), test::triangle_at(1));
    scene.set_mask(ObjectId{1}, 1);
    scene.commit();
    const NearHit near = pick_near(scene, plan, {52.5, 40}, {5, 2});
    CHECK(near.hit.object == ObjectId{0});
    CHECK(near.pixel == glm::vec2(49, 40));
    CHECK(pick_near(scene, plan, {60, 40}, {5, 2}).hit.object == ObjectId{1});
}

TEST_CASE("snaps name a point, a segment's ends and its middle") {
    const Scene scene =
        scene_of(points_at({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}),
                 Lines(std::array{glm::vec3(4, -3, 0), glm::vec3(0), glm::vec3(-4, -3, 0)},
                       std::array{glm::uvec2(2, 0)}));
    CHECK(snap(scene, plan, {52, 50}).vertices == std::array{0U, 0U});
    CHECK(snap(scene, plan, {12, 79}).vertices == std::array{2U, 2U});
    CHECK(!snap(scene, plan, {52, 50}, {SnapTo::edge}));
    const Snap edge = snap(scene, plan, {70, 78}, {SnapTo::edge});
    CHECK(edge.vertices == std::array{0U, 2U});
    CHECK(edge.along == test::about(0.25));
    CHECK(snap(scene, plan, {55, 78}, {SnapTo::midpoint}).point == glm::dvec3(0, -3, 0));

    const glm::dvec4 plane(-1, 0, 0, 1);
    const Snap cut =
        snap(scene, plan, {62, 80}, {.section_edges = true}, {.section_planes = {&plane, 1}});
    CHECK(cut.section == SectionPart::corner);
    CHECK(test::is_near(cut.point, {1, -3, 0}));
    CHECK(pick(scene, plan, {60, 50}, {.section_planes = {&plane, 1}}).triangle == 1);
}

TEST_CASE("entities own points and lines") {
    const Scene scene = scene_of(points_at({{0, 0, 0}}));
    Hierarchy hierarchy;
    const NodeId node = hierarchy.add_node("lamp");
    hierarchy.attach(ObjectId{0}, node);
    const EntityId lamp = hierarchy.add_entity(node);
    CHECK(pick_entity(scene, hierarchy, plan, {51, 50}).entity == lamp);
    CHECK(pick_entity(scene, hierarchy, plan, {51, 50}).point == glm::dvec3(0));
    CHECK(pick_all_entities(scene, hierarchy, plan, {51, 50}).size() == 1);
    CHECK(pick_entity_ahead(scene, hierarchy, plan, 11).entity == lamp);
    CHECK(!pick_entity_ahead(scene, hierarchy, plan, 9));
    hierarchy.set_enabled(node, false);
    CHECK(!pick_entity(scene, hierarchy, plan, {51, 50}));
}

TEST_CASE("many clicks on one canvas, and beside it, are picked as the image is on any threads") {
    const Scene scene = scene_of(points_at(scenes::cloud("volume", 300), 4));
    std::vector<Hit> image(101 * 101);
    pick_image(scene, plan, image);
    std::vector<glm::vec2> pixels;
    std::vector<Hit> expected;
    for (std::size_t i = 0; i < 70'000; ++i) {
        const std::size_t x = i % 103, y = 35 + i % 31;
        pixels.emplace_back(x, y);
        expected.push_back(x < 101 ? image[101 * y + x] : Hit{});
    }
    for (const unsigned threads : {1U, 0U}) {
        std::vector<Hit> hits(pixels.size());
        pick(scene, plan, pixels, hits, {.threads = threads});
        CHECK((hits == expected));
    }
}

}  // namespace
}  // namespace raypick::marks_test
