#include "scenes/clouds.hpp"

#include <cmath>

#include "scenes/transforms.hpp"

namespace raypick::scenes {
namespace {

// This is smooth, from -1 to 1, with a period of 1.
double ripple(double x) {
    const double s = 2 * (x - std::round(x));
    return 4 * s * (1 - std::abs(s));
}

}  // namespace

std::vector<glm::dvec3> cloud(std::string_view kind, std::size_t count, std::uint64_t seed) {
    Random random(seed);
    const bool is_ground = kind == "ground", is_ball = kind == "ball", is_sheet = kind == "sheet";
    std::vector<glm::dvec3> points(count);
    for (glm::dvec3& p : points) {
        p = is_ball ? random.direction() : random.in_cube();
        if (is_ball) p = linear::scaled(p, 0.9 + 0.1 * ripple(p.x + p.z) * ripple(2 * p.y));
        if (is_ground) {
            p.z *= 9.0 / 16;
            p.y = 0.05 * ripple(p.x) * ripple(p.z) + 0.005 * ripple(11 * p.x + 7 * p.z) +
                  0.0002 * p.y;
        }
        if (is_sheet) p.y = 0;
    }
    return points;
}

AlphaMask leaf_mask(int side) {
    std::vector<std::uint8_t> alpha;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const double x = (2 * column + 1.0) / side - 1, y = (2 * row + 1.0) / side - 1;
            const bool is_leaf = std::abs(x) < (1 - y * y) * (0.85 + 0.1 * ripple(6 * y));
            alpha.push_back(is_leaf && ripple(2 * x) * ripple(2 * y) < 0.8 ? 255 : 0);
        }
    }
    return {alpha, side, side};
}

Mesh foliage(int cards, double side, const AlphaMask* mask, std::uint64_t seed) {
    Random random(seed);
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> texcoords;
    std::vector<glm::uvec3> triangles;
    while (std::ssize(triangles) < 2 * std::ptrdiff_t{cards}) {
        const glm::dvec3 centre = random.in_cube();
        if (linear::dot(centre, centre) > 1) continue;
        const glm::dmat4 pose = linear::multiply(translation(centre), random_rotation(random));
        const auto first = static_cast<std::uint32_t>(positions.size());
        for (const glm::vec2 corner : {glm::vec2{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
            positions.push_back(linear::in_float(linear::transform_point(
                pose, {side * (corner.x - 0.5), side * (corner.y - 0.5), 0})));
            texcoords.push_back(corner);
        }
        triangles.emplace_back(first, first + 1, first + 2);
        triangles.emplace_back(first, first + 2, first + 3);
    }
    std::vector<Cutout> cutouts;
    if (mask != nullptr) cutouts.push_back({*mask});
    return Mesh(MeshArrays{
        .positions = positions, .indices = triangles, .texcoords = texcoords, .cutouts = cutouts});
}

}  // namespace raypick::scenes
