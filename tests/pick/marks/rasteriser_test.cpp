// Picks of points and lines against Mesa's. OpenGL draws a point as the square around its disc, and
// measures a line's width along an axis, so the two may differ between those shapes.
#include "pick/camera/rasteriser.hpp"

#include <algorithm>
#include <cmath>

#include "pick/camera/projections.hpp"
#include "raypick/pick.hpp"
#include "raypick/surface.hpp"
#include "support/fixtures.hpp"

namespace raypick::test::drawn_marks {
namespace {

constexpr int width = 320, height = 200;

// Each thing has a slab of depths to itself, so that no depth test is close. The clip planes cut
// the first and the last.
Scene layers() {
    scenes::Random random(1);
    Scene scene;
    for (int layer = 0; layer < 60; ++layer) {
        const auto place = [&] {
            return glm::dvec3{random.uniform(-2.2, 2.2), random.uniform(-1.3, 1.3),
                              random.uniform(0, 0.04) - 0.05 * layer};
        };
        const auto size = static_cast<float>(1 + 2 * random.below(5));
        if (layer % 10 == 5) {
            scene.add(Mesh(std::array{place(), place(), place()}, std::array{glm::uvec3(0, 1, 2)}));
        } else if (layer % 2 == 0 && layer % 8 != 0) {
            scene.add(Lines(std::array{place(), place()}, std::array{glm::uvec2(0, 1)}, {size}));
        } else {
            std::vector<glm::dvec3> positions(20);
            std::ranges::generate(positions, place);
            scene.add(Points(positions, {size}));
        }
    }
    scene.commit();
    return scene;
}

struct Judge {
    const Scene& scene;
    const Matrices& matrices;
    double precision;

    [[nodiscard]] glm::dvec3 on_screen(const glm::dvec3& point) const {
        const glm::dvec4 clip = matrices.projection * matrices.view * glm::dvec4(point, 1);
        return {(clip.x / clip.w + 1) * width / 2 - 0.5, (1 - clip.y / clip.w) * height / 2 - 0.5,
                clip.z / clip.w};
    }

    // Says whether only one of the two shapes need cover the pixel.
    [[nodiscard]] bool is_in_doubt(ObjectId object, std::uint32_t number,
                                   const glm::dvec2& pixel) const {
        if (object == no_object) return false;
        const auto offset_of = [&](const glm::dvec3& point) {
            return glm::dvec3(glm::dvec2(on_screen(point)) - pixel, 0);
        };
        const auto distance_to = [&](const glm::dvec3& from, const glm::dvec3& to) {
            const glm::dvec3 start = offset_of(from), step = offset_of(to) - start;
            return linear::length(
                start +
                step * std::clamp(-linear::dot(start, step) / linear::dot(step, step), 0.0, 1.0));
        };
        if (scene.kind(object) == ObjectKind::points) {
            const double radius = scene.points(object).size_px() / 2;
            const glm::dvec3 offset = offset_of(scene.points(object).position(number));
            return linear::length(offset) >= radius - precision &&
                   std::max(std::abs(offset.x), std::abs(offset.y)) <= radius + precision;
        }
        if (scene.kind(object) == ObjectKind::triangles) {
            const Mesh mesh = scene.mesh(object);
            return std::min({distance_to(mesh.position(0), mesh.position(1)),
                             distance_to(mesh.position(1), mesh.position(2)),
                             distance_to(mesh.position(2), mesh.position(0))}) <= precision;
        }
        const Lines lines = scene.lines(object);
        const double radius = lines.width_px() / 2;
        glm::dvec3 a = lines.position(0), b = lines.position(1);
        for (const double limit : {-1.0, 1.0}) {
            const auto beyond = [&](const glm::dvec3& point) {
                const glm::dvec4 clip = matrices.projection * matrices.view * glm::dvec4(point, 1);
                return limit * clip.z - clip.w;
            };
            if ((beyond(a) > 0) != (beyond(b) > 0))
                (beyond(a) > 0 ? a : b) = a + (b - a) * (beyond(a) / (beyond(a) - beyond(b)));
        }
        if (std::min(linear::length(offset_of(a)), linear::length(offset_of(b))) <= radius + 1)
            return true;
        const glm::dvec3 way = linear::normalised(offset_of(b) - offset_of(a));
        const double drawn_radius = radius * std::max(std::abs(way.x), std::abs(way.y));
        return distance_to(a, b) >= drawn_radius - 2 * precision &&
               distance_to(a, b) <= radius + 2 * precision;
    }
};

TEST_CASE("picks of points and lines are what is drawn") {
    const Scene scene = layers();
    for (const bool parallel : {false, true}) {
        CAPTURE(parallel);
        const double top = parallel ? 1.5 : 0.4, right = top * width / height;
        const Volume volume{parallel, -right, right, -top, top, 3.98, 6.83};
        const Matrices matrices{view_matrix({0, 0, 4}, {0, 0, 0}),
                                projection_matrix(volume, DepthRange::minus_one_to_one, false),
                                width, height};
        const Drawing drawing = draw(scene, matrices);
        const Judge judge{scene, matrices, drawing.precision};
        const Camera camera(matrices);
        std::vector<Hit> hits(drawing.rows_from_the_top.size());
        pick_image(scene, camera, hits);

        std::array<int, 3> same{};
        int wrong_ids = 0, wrong_depths = 0;
        for (int i = 0; i < width * height; ++i) {
            const Hit& hit = hits[i];
            const Fragment& drawn = drawing.rows_from_the_top[i];
            const glm::dvec2 pixel(i % width, i / width);
            if (hit.object != drawn.object || hit.triangle != drawn.triangle) {
                wrong_ids += judge.is_in_doubt(hit.object, hit.triangle, pixel) ||
                                     judge.is_in_doubt(drawn.object, drawn.triangle, pixel)
                                 ? 0
                                 : 1;
            } else if (hit) {
                ++same[static_cast<std::size_t>(scene.kind(hit.object))];
                const double tolerance =
                    scene.kind(hit.object) == ObjectKind::points ? 0x1p-19 : 0.005;
                wrong_depths += std::abs(judge.on_screen(camera.ray(pixel).at(hit.t)).z -
                                         drawn.ndc_depth) > tolerance
                                    ? 1
                                    : 0;
            }
        }
        CHECK(wrong_ids == 0);
        CHECK(wrong_depths == 0);
        CHECK(std::ranges::min(same) > 2000);
    }
}

}  // namespace
}  // namespace raypick::test::drawn_marks
