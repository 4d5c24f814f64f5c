#include "pick/marks/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scenes/clouds.hpp"
#include "scenes/lenses.hpp"
#include "scenes/meshes.hpp"
#include "scenes/transforms.hpp"

namespace raypick::marks_test {
namespace {

using scenes::Random;

Camera random_camera(Random& random, const glm::dvec3& centre, bool lenses) {
    const double distance = random.one_in(4) ? random.uniform(0.2, 1) : random.one_in(5) ? 30 : 3.5;
    Perspective view{.eye = centre + distance * random.direction(),
                     .target = centre,
                     .width = 150,
                     .height = 40};
    if (random.one_in(3)) {
        view.near_plane = 0.8 * distance;
        view.far_plane = distance + 0.5;
    }
    const std::uint32_t kind = random.below(4);
    if (kind == 0 && lenses) return scenes::random_lens_camera(view, random);
    if (kind != 1) return Camera(view);
    return Camera(Orthographic{.eye = view.eye,
                               .target = centre,
                               .view_height = distance / 2,
                               .width = 150,
                               .height = 40,
                               .near_plane = random.one_in(2) ? -2 : view.near_plane,
                               .far_plane = view.far_plane});
}

glm::dvec3 at(const glm::dmat4& transform, const glm::dvec3& position) {
    return transform * glm::dvec4(position, 1);
}

// Leaves the part of a segment where `height` is not negative, or returns false.
template <class Height>
bool keep(glm::dvec3& a, glm::dvec3& b, const Height& height) {
    const double at_a = height(a), at_b = height(b);
    if (at_a < 0 && at_b < 0) return false;
    if (at_a < 0 || at_b < 0) (at_a < 0 ? a : b) = a + (b - a) * (at_a / (at_a - at_b));
    return true;
}

}  // namespace

Drawing random_drawing(std::uint64_t seed, const DrawingOptions& options) {
    Random random(seed);
    const glm::dvec3 centre = random.one_in(3) ? scenes::survey_origin : glm::dvec3(0);
    Drawing drawing{{}, random_camera(random, centre, options.lenses), {}};
    for (int i = 0; i < 4; ++i) {
        const bool is_lines = random.one_in(3);
        const bool in_place = random.one_in(3);
        const char* kinds[] = {"ground", "ball", "sheet", "volume"};
        const char* kind = kinds[random.below(4)];
        std::vector<glm::dvec3> doubles =
            scenes::cloud(kind, is_lines ? 24 : 1 + random.below(400), seed + i);
        doubles[random.below(doubles.size())].y = NAN;
        const std::vector<glm::vec3> floats(doubles.begin(), doubles.end());
        for (glm::dvec3& point : doubles) point += centre;
        const Positions positions = in_place ? Positions(Strided<glm::dvec3>(doubles))
                                             : Positions(Strided<glm::vec3>(floats));
        std::vector<glm::dmat4> poses;
        for (std::uint32_t copies = in_place ? 1 : 1 + random.below(3); copies > 0; --copies) {
            const glm::dmat4 shift = scenes::translation(centre + 0.5 * random.in_cube());
            poses.push_back(in_place ? glm::dmat4(1) : shift * scenes::random_distortion(random));
        }
        std::vector<glm::uvec2> segments(12);
        for (glm::uvec2& segment : segments) segment = {random.below(24), random.below(24)};
        const auto size =
            static_cast<float>(random.one_in(4) ? random.uniform(6, 20) : random.uniform(0.8, 4));
        const auto ids = is_lines ? drawing.scene.add(Lines(positions, segments, {size}), poses)
                                  : drawing.scene.add(Points(positions, {size}), poses);
        if (random.one_in(4)) drawing.scene.set_mask(ids[0], 1);
        if (random.one_in(8)) drawing.scene.set_visible(ids[0], false);
        if (options.faces && random.one_in(2))
            drawing.scene.add(scenes::soup(12, seed + i, 0.7).mesh(), scenes::translation(centre));
    }
    drawing.scene.commit();
    if (random.one_in(3)) drawing.mask = 2;
    while (random.one_in(3)) {
        const glm::dvec3 normal = random.direction();
        drawing.planes.emplace_back(normal, 0.3 - glm::dot(normal, centre));
    }
    return drawing;
}

std::vector<WorldMark> world_marks(const Drawing& drawing) {
    std::vector<WorldMark> marks;
    const Scene& scene = drawing.scene;
    const auto add = [&](WorldMark mark) {
        mark.a = at(scene.transform(mark.object), mark.a);
        mark.b = at(scene.transform(mark.object), mark.b);
        bool kept = !std::isnan(glm::dot(mark.a, mark.b));
        for (const glm::dvec4& plane : drawing.planes)
            kept = kept && keep(mark.a, mark.b, [&](const glm::dvec3& p) {
                       return glm::dot(plane, glm::dvec4(p, 1));
                   });
        if (kept) marks.push_back(mark);
    };
    for (const ObjectId id : scene.objects()) {
        if (!scene.is_visible(id) || (scene.mask(id) & drawing.mask) == 0) continue;
        if (scene.kind(id) == ObjectKind::points) {
            const Points points = scene.points(id);
            for (std::uint32_t i = 0; i < points.point_count(); ++i)
                add({id, i, points.position(i), points.position(i), true, points.size_px() / 2.0});
        } else if (scene.kind(id) == ObjectKind::lines) {
            const Lines lines = scene.lines(id);
            for (std::uint32_t i = 0; i < lines.segment_count(); ++i)
                add({id, i, lines.position(lines.segments()[i].x),
                     lines.position(lines.segments()[i].y), false, lines.width_px() / 2.0});
        }
    }
    return marks;
}

std::vector<ScreenPiece> screen_pieces(const Camera& camera, const std::vector<WorldMark>& marks) {
    std::vector<ScreenPiece> pieces;
    const Ray axis = camera.forward_ray();
    const double near = camera.depth(axis.at(axis.t_min)) + 1e-7;
    const double far = camera.depth(axis.at(std::min(axis.t_max, 1e6f)));
    for (const WorldMark& mark : marks) {
        glm::dvec3 a = mark.a, b = mark.b;
        if (!camera.has_lens()) {
            if (keep(a, b, [&](const glm::dvec3& p) { return camera.depth(p) - near; }) &&
                keep(a, b, [&](const glm::dvec3& p) { return far - camera.depth(p); }))
                pieces.push_back({&mark, camera.project(a), camera.project(b), a, b});
            continue;
        }
        const int steps = mark.is_point ? 1 : 200;
        for (int i = 0; i < steps; ++i) {
            const glm::dvec3 from = a + (b - a) * (1.0 * i / steps),
                             to = a + (b - a) * ((i + 1.0) / steps);
            const ScreenPiece piece{&mark, camera.project(from), camera.project(to), from, to};
            if (piece.a.in_view && piece.b.in_view &&
                glm::distance(piece.a.pixel, piece.b.pixel) < 20)
                pieces.push_back(piece);
        }
    }
    return pieces;
}

Approach nearest_on_screen(const Camera& camera, const ScreenPiece& piece,
                           const glm::dvec2& pixel) {
    const double dx = piece.b.pixel.x - piece.a.pixel.x, dy = piece.b.pixel.y - piece.a.pixel.y;
    const double x = pixel.x - piece.a.pixel.x, y = pixel.y - piece.a.pixel.y;
    if (dx == 0 && dy == 0) return {std::sqrt(x * x + y * y), piece.from};
    double s = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    const double distance = std::sqrt((x - s * dx) * (x - s * dx) + (y - s * dy) * (y - s * dy));
    if (!camera.is_orthographic())
        s = s / piece.b.depth / (s / piece.b.depth + (1 - s) / piece.a.depth);
    return {distance, piece.from + s * (piece.to - piece.from)};
}

}  // namespace raypick::marks_test
