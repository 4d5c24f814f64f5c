// Snapping to a model's own edges, to midpoints, and to what sections make.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "raypick/raypick.hpp"
#include "scenes/meshes.hpp"
#include "scenes/transforms.hpp"
#include "support/fixtures.hpp"

namespace raypick::model_edges_test {
namespace {

constexpr double degree = test::pi / 180;
const Camera camera({.eye = {3, 4, 5}, .target = {0, 0, 0}, .width = 600, .height = 600});

Snap snap_at(const Scene& scene, const glm::dvec3& point, const SnapOptions& options,
             const Query& query = {}) {
    return snap(scene, camera, camera.project(point).pixel, options, query);
}

int faces_through(const glm::dvec3& p) {
    return (std::abs(p.x) > 1 - 1e-5 ? 1 : 0) + (std::abs(p.y) > 1 - 1e-5 ? 1 : 0) +
           (std::abs(p.z) > 1 - 1e-5 ? 1 : 0);
}

TEST_CASE("the diagonal of a flat quad is no model edge") {
    const Scene scene = test::scene_with({scenes::cube().mesh()});
    CHECK(snap_at(scene, {0, 0, 1}, {SnapTo::edge}));
    CHECK(!snap_at(scene, {0, 0, 1}, {.to = SnapTo::edge, .crease_angle = 30 * degree}));
    CHECK(snap_at(scene, {0.3, 1, 1}, {.to = SnapTo::edge, .crease_angle = 89 * degree}));
    CHECK(!snap_at(scene, {0.3, 1, 1}, {.to = SnapTo::edge, .crease_angle = 91 * degree}));
    CHECK(snap_at(scene, {0.05, 0, 1}, {SnapTo::midpoint}).point == glm::dvec3(0, 0, 1));
    CHECK(!snap_at(scene, {0, 0, 1}, {.to = SnapTo::midpoint, .crease_angle = 0}));
    const Snap middle = snap_at(scene, {0.05, 1, 1}, {.to = SnapTo::midpoint, .crease_angle = 0});
    CHECK(middle.point == glm::dvec3(0, 1, 1));
    CHECK(middle.along == 0.5);
    CHECK_ERROR("the crease angle is 30 radians", snap_at(scene, {}, {.crease_angle = 30}));
}

TEST_CASE("only a box's twelve edges are offered, however its faces are stored") {
    scenes::Random random(1);
    for (int variant = 0; variant < 8; ++variant) {
        CAPTURE(variant);
        const glm::dmat4 turn = scenes::random_rotation(random);
        scenes::Shape box = scenes::transformed(scenes::cube(3), turn);
        if ((variant & 1) != 0) box.append(scenes::Shape(box));
        for (glm::uvec3& triangle : box.triangles) {
            if ((variant & 2) != 0 && random.one_in(2)) std::swap(triangle.x, triangle.y);
        }
        if ((variant & 4) != 0) box = scenes::unwelded(box);
        const Scene scene = test::scene_with({box.mesh()}, glm::inverse(turn));
        for (int i = 0; i < 30; ++i) {
            for (const SnapTo to : {SnapTo::vertex, SnapTo::edge, SnapTo::midpoint})
                REQUIRE(faces_through(snap_at(scene, random.in_cube(),
                                              {.to = to, .radius_px = infinity, .crease_angle = 0})
                                          .point) >= 2);
        }
    }
}

TEST_CASE("open edges are offered, and a bend is measured in the world") {
    scenes::Shape roof;
    roof.add_triangle({0, 0, -1}, {0, 0, 1}, {1, -0.1, 0});
    roof.add_triangle({0, 0, 1}, {0, 0, -1}, {-1, -0.1, 0});
    const SnapOptions options{.to = SnapTo::edge, .crease_angle = 30 * degree};
    CHECK(!snap_at(test::scene_with({roof.mesh()}), {0, 0, 0}, options));
    CHECK(snap_at(test::scene_with({roof.mesh()}), {0.5, -0.05, 0.5}, options));
    CHECK(snap_at(test::scene_with({roof.mesh()}, scenes::scaling({1, 5, 1})), {0, 0, 0}, options));
}

TEST_CASE("a section's edges and corners are offered if asked for") {
    // The second plane passes through vertices of the mesh.
    for (const double height : {0.3, 0.0}) {
        CAPTURE(height);
        const Scene scene = test::scene_with({scenes::cube(2).mesh()});
        const std::array planes{glm::dvec4(0, -1, 0, height), glm::dvec4(-1, 0, 0, 0.5)};
        const Query one{.section_planes = std::span(planes).first(1), .cap_sections = true};
        SnapOptions options{.to = SnapTo::vertex_or_edge, .crease_angle = 30 * degree};
        CHECK(!snap_at(scene, {0.4, height, 1}, options, one));
        options.section_edges = true;
        for (const double z : {1.0, -1.0}) {
            for (const double x : {-0.3, 0.0, 0.3}) {
                const Snap edge = snap_at(scene, {x, height, z}, options, one);
                CHECK(edge.section == SectionPart::edge);
                CHECK(!edge.is_vertex());
                CHECK(test::gap(edge.point, {x, height, z}) < 1e-5);
            }
            const Snap corner = snap_at(scene, {-0.97, height, z}, options, one);
            CHECK(corner.is_vertex());
            CHECK(test::is_near(corner.point, {-1, height, z}));
        }
        const Snap both = snap_at(scene, {0.48, height, 1}, options, {.section_planes = planes});
        CHECK(both.section == SectionPart::corner);
        CHECK(test::is_near(both.point, {0.5, height, 1}));

        // The cap hides the far corner of the floor.
        CHECK(!snap_at(scene, {-1, -1, -1}, {.radius_px = 2}, one));
        CHECK(
            snap_at(scene, {-1, -1, -1}, {.radius_px = 2}, {.section_planes = one.section_planes}));
    }
}

TEST_CASE("caps offer the edges and corners where they meet, and are found from beside them") {
    const Scene scene = test::scene_with({scenes::cube().mesh()});
    const std::array planes{glm::dvec4(-1, 0, 0, 0.25), glm::dvec4(0, -2, 0, 0.5),
                            glm::dvec4(0, 0, -1, 0.25), glm::dvec4(1, 0, 0, 0.25),
                            glm::dvec4(0, 1, 0, 0.25),  glm::dvec4(0, 0, 1, 0.25)};
    const Query corner{.section_planes = std::span(planes).first(3), .cap_sections = true};
    const SnapOptions options{
        .to = SnapTo::vertex_or_edge, .crease_angle = 30 * degree, .section_edges = true};
    const Snap edge = snap_at(scene, {-0.4, 0.25, 0.25}, options, corner);
    CHECK(edge.section == SectionPart::edge);
    CHECK(edge.hit.triangle == cap_triangle);
    CHECK(test::gap(edge.point, {-0.4, 0.25, 0.25}) < 1e-5);
    CHECK(test::is_near(snap_at(scene, {0.22, 0.25, 0.25}, options, corner).point,
                        {0.25, 0.25, 0.25}));
    CHECK(!snap_at(scene, {-1.5, 0.25, 0.25}, options, corner));
    CHECK(!snap_at(scene, {-0.4, 0.25, 0.25}, options, {.section_planes = corner.section_planes}));

    const Query box{.section_planes = planes, .cap_sections = true};
    CHECK(!snap_at(scene, {-0.25, -0.25, -0.25}, {.radius_px = 2, .section_edges = true}, box));
    const glm::vec2 above = camera.project({-0.25, 0.25, -0.25}).pixel - glm::dvec2(0, 2);
    CHECK(!pick(scene, camera, above, box));
    CHECK(pick_near(scene, camera, above, {}, box).hit.triangle == cap_triangle);
}

TEST_CASE("a model edge, a target's edge or a line is followed to where it comes into view") {
    const glm::dvec3 a{-3, 0, -3}, b{3, 0, -3}, eye{0, 0, 9};
    const Perspective view{.eye = eye, .target = {0, 0, 0}, .width = 200, .height = 200};
    const Camera plain(view),
        panorama(Panorama{.eye = eye, .target = {0, 0, 0}, .width = 1000, .height = 500});
    for (const Camera& seer : {plain, panorama}) {
        for (const bool is_line : {false, true}) {
            CAPTURE(is_line);
            // A smooth ball has no model edge on its outline.
            Scene scene;
            scene.set_mask(scene.add(scenes::sphere(8).mesh()), 1);
            const ObjectId behind =
                is_line ? scene.add(Lines(std::array{a, b}, std::array{glm::uvec2(0, 1)}))
                        : scene.add(test::one_triangle(a, b, {0, 9, -3}));
            scene.commit();
            const glm::vec2 cursor = seer.project({1, 0.1, -3}).pixel;
            for (const SnapOptions& options :
                 {SnapOptions{.to = SnapTo::edge, .crease_angle = 40 * degree},
                  SnapOptions{.to = SnapTo::edge, .targets = 2}}) {
                // The edge comes out at x = 12 / sqrt(80), and a pixel is under 0.08 wide there.
                const Snap found = snap(scene, seer, cursor, options);
                CHECK(found.hit.object == behind);
                CHECK(test::gap(found.point, {1.37, 0, -3}) < 0.06);
                CHECK(found.along == test::about((found.point.x + 3) / 6));
                CHECK(line_of_sight(scene, eye, found.point));
            }
            CHECK(!snap(scene, seer, cursor, {SnapTo::edge, 3, 0, 40 * degree}));
        }
    }
}

}  // namespace
}  // namespace raypick::model_edges_test
