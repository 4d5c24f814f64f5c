// Points and lines in random scenes, against brute force.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <set>

#include "batch/trace.hpp"
#include "pick/marks/drawing.hpp"
#include "pick/marks/painter.hpp"
#include "scenes/clouds.hpp"
#include "scenes/transforms.hpp"
#include "support/fixtures.hpp"
#include "support/routes.hpp"
#include "support/seeds.hpp"

namespace raypick::marks_test {
namespace {

using Item = std::pair<ObjectId, std::uint32_t>;

std::vector<glm::vec2> all_pixels(const Camera& camera) {
    std::vector<glm::vec2> pixels;
    for (int y = 0; y < camera.height(); ++y) {
        for (int x = 0; x < camera.width(); ++x) pixels.emplace_back(x, y);
    }
    return pixels;
}

std::vector<Hit> image_of(const Scene& scene, const Camera& camera, const Query& query = {}) {
    std::vector<Hit> image(all_pixels(camera).size());
    pick_image(scene, camera, image, query);
    return image;
}

bool is_mark(const Scene& scene, const Hit& hit) {
    return hit && scene.kind(hit.object) != ObjectKind::triangles;
}

// Both sides cut a curved segment into straight pieces, in different places.
bool is_approximate(const Camera& camera, const WorldMark& mark) {
    return camera.has_lens() && !mark.is_point;
}

TEST_CASE("a pick is the nearest of the faces, discs and strokes, and all hits are all of them") {
    std::size_t marks_hit = 0, faces_hit = 0, curves = 0, curves_wrong = 0;
    for (std::uint64_t seed = 0; seed < test::seeds(60); ++seed) {
        CAPTURE(seed);
        const Drawing drawing = random_drawing(seed);
        const Camera& camera = drawing.camera;
        const std::vector<WorldMark> marks = world_marks(drawing);
        const std::vector<ScreenPiece> pieces = screen_pieces(camera, marks);
        scenes::Random random(seed);
        for (int i = 0; i < 100; ++i) {
            const glm::vec2 pixel{random.uniform(0, 149), random.uniform(0, 39)};
            const Ray ray = camera.ray(pixel);
            if (std::isnan(ray.direction.x)) continue;
            const std::vector<Hit> all =
                pick_all(drawing.scene, camera, pixel, {}, drawing.query());
            const auto find = [&](const WorldMark& mark) {
                return std::ranges::find_if(all, [&](const Hit& hit) {
                    return hit.object == mark.object && hit.triangle == mark.number;
                });
            };
            std::set<Item> possible;
            for (const ScreenPiece& piece : pieces) {
                const WorldMark& mark = *piece.mark;
                const auto [distance, point] = nearest_on_screen(camera, piece, pixel);
                const double doubt = is_approximate(camera, mark) ? 0.5 : 1e-3;
                if (distance < mark.radius_px + doubt) possible.emplace(mark.object, mark.number);
                if (distance > mark.radius_px - doubt) continue;
                const auto found = find(mark);
                if (is_approximate(camera, mark)) {
                    ++curves;
                    curves_wrong += found == all.end() ? 1 : 0;
                    continue;
                }
                REQUIRE(found != all.end());
                REQUIRE(std::abs(camera.depth(ray.at(found->t)) - camera.depth(point)) <
                        1e-5 * (1 + found->t));
                REQUIRE(test::gap(surface(drawing.scene, camera, pixel, *found).point, point) <
                        1e-4);
            }
            std::vector<Hit> faces;
            for (const Hit& hit : all) {
                if (!is_mark(drawing.scene, hit)) faces.push_back(hit);
                if (!is_mark(drawing.scene, hit) || possible.contains({hit.object, hit.triangle}))
                    continue;
                REQUIRE((camera.has_lens() && drawing.scene.kind(hit.object) == ObjectKind::lines));
                ++curves_wrong;
            }
            REQUIRE(faces == raycast_all(drawing.scene, ray, {}, drawing.query()));
            REQUIRE(std::ranges::is_sorted(all, {}, &Hit::t));

            const Hit hit = pick(drawing.scene, camera, pixel, drawing.query());
            if (hit.t != (all.empty() ? infinity : all[0].t)) {
                // By chance, the mark lies on a face.
                const Query only_faces{.filter = [&](std::size_t, const Hit& near) {
                    return !is_mark(drawing.scene, near);
                }};
                const glm::dvec3 point = surface(drawing.scene, camera, pixel, hit).point;
                REQUIRE((is_mark(drawing.scene, hit) && !is_mark(drawing.scene, all[0])));
                REQUIRE(nearest_point(drawing.scene, point, {}, only_faces).distance <
                        1e-5 * hit.t);
            }
            REQUIRE((!hit || std::ranges::count(all, hit) == 1));
            const std::vector<Hit> two =
                pick_all(drawing.scene, camera, pixel, {2}, drawing.query());
            REQUIRE(std::ranges::equal(two,
                                       std::span(all).first(std::min<std::size_t>(all.size(), 2)),
                                       {}, &Hit::t, &Hit::t));
            ++(is_mark(drawing.scene, hit) ? marks_hit : faces_hit);
        }
    }
    CHECK(marks_hit > 100);
    CHECK(faces_hit > 100);
    CHECK(curves_wrong * 100 <= curves);
}

void require_same_by_every_way(const Scene& scene, const Camera& camera, const Query& query,
                               std::size_t step) {
    const std::vector<glm::vec2> pixels = all_pixels(camera);
    const std::vector<Hit> image = image_of(scene, camera, query);
    std::vector<Hit> clicks(pixels.size());
    pick(scene, camera, pixels, clicks, query);
    REQUIRE(clicks == image);
    for (std::size_t i = 0; i < pixels.size(); i += step) {
        CAPTURE(i);
        REQUIRE(pick(scene, camera, pixels[i], query) == image[i]);
    }
    for (const bvh::KernelTable* kernels : bvh::available_kernel_tables()) {
        const test::Route route{.kernels = kernels};
        std::vector<Hit> hits = test::image_by(route, scene, camera, query);
        detail::paint_image({scene, query, hits.size(), "pixels", route}, camera, hits);
        REQUIRE(hits == image);
    }
}

TEST_CASE(
    "an image, a batch and single picks of marks have the same bits on every instruction set") {
    for (std::uint64_t seed = 100; seed < 100 + test::seeds(32); ++seed) {
        CAPTURE(seed);
        const Drawing drawing = random_drawing(seed);
        Query query = drawing.query();
        if (seed % 4 == 0)
            query.filter = [](std::size_t, const Hit& hit) { return hit.triangle % 3 != 0; };
        require_same_by_every_way(drawing.scene, drawing.camera, query, 7);
    }
}

TEST_CASE("dense clouds are drawn as they are searched, at any zoom and with ties") {
    for (const char* kind : {"ground", "sheet", "volume"}) {
        const std::vector<glm::dvec3> doubles = scenes::cloud(kind, 2000 * test::seeds(8));
        for (const float size : {1.0f, 3.0f, 12.0f}) {
            Scene scene;
            scene.add(Points(doubles, {size}),
                      std::array{glm::dmat4(1), scenes::translation({0.5, 0, 0})});
            scene.commit();
            for (const double distance : {0.3, 3.0, 60.0}) {
                CAPTURE(std::string(kind));
                CAPTURE(size);
                CAPTURE(distance);
                require_same_by_every_way(scene,
                                          Camera({.eye = {0, distance, 0},
                                                  .target = {0, 0, 0},
                                                  .up = {0, 0, -1},
                                                  .width = 140,
                                                  .height = 24}),
                                          {}, 3);
            }
        }
    }
}

TEST_CASE("a snap takes the nearest point or line on screen that nothing hides") {
    std::size_t found = 0;
    for (std::uint64_t seed = 200; seed < 200 + test::seeds(40); ++seed) {
        CAPTURE(seed);
        Drawing drawing = random_drawing(seed, {.lenses = seed % 2 == 0});
        for (const ObjectId id : drawing.scene.objects()) {
            if (drawing.scene.kind(id) == ObjectKind::triangles) drawing.scene.set_mask(id, 2);
            // Discs this small cover no pixel's centre, so only faces hide.
            if (drawing.scene.kind(id) == ObjectKind::points)
                drawing.scene.set_points(id, drawing.scene.points(id).with_size(1e-4f));
        }
        drawing.scene.commit();
        const std::vector<WorldMark> marks = world_marks(drawing);
        const std::vector<ScreenPiece> pieces = screen_pieces(drawing.camera, marks);
        scenes::Random random(seed);
        for (int i = 0; i < 12; ++i) {
            const glm::vec2 cursor{random.uniform(10, 139), random.uniform(10, 29)};
            if (std::isnan(drawing.camera.ray(cursor).direction.x)) continue;
            double nearest_point = infinity, nearest_line = infinity;
            for (const ScreenPiece& piece : pieces) {
                const auto [distance, point] = nearest_on_screen(drawing.camera, piece, cursor);
                double& nearest = piece.mark->is_point ? nearest_point : nearest_line;
                std::uint8_t visible = 0;
                if (distance <= 8 && distance < nearest)
                    visible_points(drawing.scene, drawing.camera, {&point, 1}, {&visible, 1},
                                   drawing.query());
                if (visible != 0) nearest = distance;
            }
            const NearHit near =
                pick_near(drawing.scene, drawing.camera, cursor, {8}, drawing.query());
            const bool is_point = near && drawing.scene.kind(near.hit.object) == ObjectKind::points;
            REQUIRE(is_point == (nearest_point <= 8));
            if (is_point) {
                REQUIRE(std::abs(near.distance_px - nearest_point) < 1e-3);
                REQUIRE(std::abs(glm::distance(drawing.camera.project(near.point).pixel,
                                               glm::dvec2(cursor)) -
                                 nearest_point) < 1e-3);
                REQUIRE(
                    snap(drawing.scene, drawing.camera, cursor, {.radius_px = 8}, drawing.query())
                        .distance_px <= near.distance_px);
                ++found;
            } else if (nearest_line < 7.9 && !drawing.camera.has_lens()) {
                REQUIRE(drawing.scene.kind(near.hit.object) == ObjectKind::lines);
                // A line may also be found under the cursor, or at a pixel beside a hidden part of
                // it.
                const bool is_pixel =
                    near.pixel == cursor || near.pixel == glm::vec2(glm::ivec2(near.pixel));
                REQUIRE((!is_pixel || std::ranges::count(pick_all(drawing.scene, drawing.camera,
                                                                  near.pixel, {}, drawing.query()),
                                                         near.hit) == 1));
                REQUIRE((is_pixel ? near.distance_px < nearest_line + 1e-3
                                  : std::abs(near.distance_px - nearest_line) < 1e-3));
            }
        }
    }
    CHECK(found > 20);
}

TEST_CASE("the nearest point and a selection see marks") {
    std::size_t selected = 0;
    for (std::uint64_t seed = 300; seed < 300 + test::seeds(40); ++seed) {
        CAPTURE(seed);
        const Drawing drawing = random_drawing(seed, {.faces = false, .lenses = false});
        const std::vector<WorldMark> marks = world_marks(drawing);
        scenes::Random random(seed);
        for (int i = 0; i < 10; ++i) {
            const glm::dvec3 point = drawing.camera.eye() + 2.0 * random.in_cube();
            double least = infinity;
            for (const WorldMark& mark : marks) {
                const glm::dvec3 way = mark.b - mark.a;
                const double s =
                    glm::dot(way, way) > 0
                        ? std::clamp(glm::dot(point - mark.a, way) / glm::dot(way, way), 0.0, 1.0)
                        : 0;
                least = std::min(least, glm::distance(point, mark.a + s * way));
            }
            const NearestPoint nearest = nearest_point(drawing.scene, point, {}, drawing.query());
            REQUIRE(static_cast<bool>(nearest) == !marks.empty());
            if (!nearest) continue;
            REQUIRE(std::abs(nearest.distance - least) < 1e-6);
            REQUIRE(std::abs(glm::distance(nearest.point, point) - least) < 1e-6);
        }

        const Region region = Region::rectangle({40, 5}, {135, 30});
        const auto select = [&](const SelectOptions& options) {
            std::set<Item> items;
            for (const auto& [object, number] :
                 select_triangles(drawing.scene, drawing.camera, region, options, drawing.query()))
                items.emplace(object, number);
            return items;
        };
        std::set<Item> seen;
        const std::vector<Hit> image = image_of(drawing.scene, drawing.camera, drawing.query());
        for (const glm::vec2 pixel : all_pixels(drawing.camera)) {
            const Hit& hit = image[static_cast<std::size_t>(pixel.y * 150 + pixel.x)];
            if (hit && region.contains(pixel)) seen.emplace(hit.object, hit.triangle);
        }
        REQUIRE(select({}) == seen);
        REQUIRE(std::ranges::includes(select({.subpixel = true}), seen));

        const std::set<Item> through = select({.through = true}),
                             wholly = select({.through = true, .wholly_inside = true});
        for (const WorldMark& mark : marks) {
            const auto is_inside = [&](const glm::dvec3& point) {
                const ImagePoint at = drawing.camera.project(point);
                return at.in_view && region.contains(at.pixel);
            };
            const Item item{mark.object, mark.number};
            REQUIRE(wholly.contains(item) == (is_inside(mark.a) && is_inside(mark.b)));
            if (mark.is_point || is_inside((mark.a + mark.b) / 2.0))
                REQUIRE(through.contains(item) == is_inside((mark.a + mark.b) / 2.0));
        }
        selected += through.size();
    }
    CHECK(selected > 500);
}

TEST_CASE("an edited scene of marks gives what a fresh one does") {
    scenes::Random random(1);
    const Points points(scenes::cloud("ball", 20));
    const Lines lines(scenes::cloud("ball", 3), std::array{glm::uvec2(0, 1), glm::uvec2(1, 2)});
    const Mesh cube = test::cube_of_two();
    const Camera camera({.eye = {0, 0, 30}, .target = {0, 0, 0}, .width = 64, .height = 64});
    const auto pose = [&] { return scenes::translation(10.0 * random.in_cube()); };
    Scene scene;
    for (int step = 0; step < 40; ++step) {
        const Scene before = scene;
        const std::vector<Hit> image_before = image_of(before, camera);
        for (std::uint32_t edits = step % 10 == 0 ? 250 : 1 + random.below(3); edits > 0; --edits) {
            const std::vector<ObjectId> ids = scene.objects();
            const std::uint32_t kind = random.below(ids.size() < 80 ? 3 : 8);
            const ObjectId id = ids.empty() ? no_object : ids[random.below(ids.size())];
            if (kind == 0)
                scene.add(points.with_size(static_cast<float>(random.uniform(1, 6))), pose());
            if (kind == 1) scene.add(lines, pose());
            if (kind == 2) scene.add(cube, pose());
            if (kind == 3) scene.set_transform(id, pose());
            if (kind == 4) scene.set_visible(id, !scene.is_visible(id));
            if (kind >= 5) scene.remove(id);
        }
        scene.commit();
        Scene fresh;
        for (std::uint32_t number = 0; number < scene.id_count(); ++number) {
            const ObjectId id{number};
            if (!scene.contains(id) || !scene.is_visible(id)) {
                fresh.add(Mesh());
            } else if (scene.kind(id) == ObjectKind::triangles) {
                fresh.add(cube, scene.transform(id));
            } else {
                scene.kind(id) == ObjectKind::points
                    ? fresh.add(scene.points(id), scene.transform(id))
                    : fresh.add(lines, scene.transform(id));
            }
        }
        fresh.commit();
        REQUIRE(image_of(scene, camera) == image_of(fresh, camera));
        REQUIRE(image_of(before, camera) == image_before);
    }
}

}  // namespace
}  // namespace raypick::marks_test
