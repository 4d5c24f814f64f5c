// Rays pass where an alpha mask is clear.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "raypick/raypick.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scenes/clouds.hpp"
#include "support/agreement.hpp"
#include "support/fixtures.hpp"
#include "support/seeds.hpp"

namespace raypick::cutout_test {
namespace {

const AlphaMask right_half(std::array<std::uint8_t, 2>{127, 128}, 2, 1);

// This is `triangle_at(1)`.
Mesh card(const AlphaMask& mask,
          const std::array<glm::vec2, 3>& texcoords = {{{0, 0}, {1, 0}, {0, 1}}}) {
    const std::array<glm::vec3, 3> corners{{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}}};
    return Mesh(MeshArrays{
        .positions = corners, .texcoords = texcoords, .cutouts = std::array{Cutout{mask}}});
}

bvh::Masking masking_of(const Mesh& mesh) {
    return detail::state_of(mesh).cutouts->triangles[0].masking;
}

TEST_CASE("a ray passes through the clear half of a card") {
    const Scene scene = test::scene_with({card(right_half), test::triangle_at(0)});
    CHECK(test::agreed_hit(scene, test::down(1, 0.5)).t == 5);
    CHECK(test::agreed_hit(scene, test::down(3, 0.5)).t == 4);
    CHECK(raycast_all(scene, test::down(1, 0.5)).size() == 1);
    CHECK(nearest_point(scene, {1, 0.5, 2}).distance == 1);

    const Mesh moved =
        card(right_half).deformed(std::array<glm::vec3, 3>{{{4, 0, 1}, {0, 0, 1}, {4, 4, 1}}});
    CHECK(!raycast(test::scene_with({moved}), test::down(3, 0.5)));
    CHECK(!raycast(test::scene_with({card(right_half)}, scenes::scaling({1, 1, 0})),
                   test::down(1, 0.5)));
}

TEST_CASE("a leaf is not picked by its clear corners") {
    const Scene scene = test::scene_with({card(right_half)});
    const Camera plan(Orthographic{
        .eye = {0, 0, 10}, .target = {0, 0, 0}, .view_height = 10.1, .width = 101, .height = 101});
    CHECK(!pick_near(scene, plan, {55, 45}));
    CHECK(pick_near(scene, plan, {67, 45}).distance_px <= 4);
    CHECK(!snap(scene, plan, {50, 50}));
    CHECK(snap(scene, plan, {90, 50}));
    const glm::dvec3 on_edge = snap(scene, plan, {67, 52}, {SnapTo::edge}).point;
    CHECK(test::gap(on_edge, {2.05, 0, 1}) <= 0.051);
    CHECK(select_objects(scene, plan, Region::rectangle({50, 10}, {68, 50}), {.subpixel = true})
              .empty());
}

int wrapped(double coordinate, int size, Wrap wrap) {
    const auto texel = static_cast<int>(std::floor(coordinate * size));
    if (wrap == Wrap::clamp) return std::clamp(texel, 0, size - 1);
    const int place = (texel % (2 * size) + 2 * size) % (2 * size);
    return place < size ? place : wrap == Wrap::mirror ? 2 * size - 1 - place : place - size;
}

TEST_CASE("the nearest texel decides, in every wrap mode") {
    std::array<int, 4> maskings{};
    for (std::uint64_t seed = 0; seed < test::seeds(600); ++seed) {
        CAPTURE(seed);
        scenes::Random random(seed);
        const std::array<int, 2> size{1 + static_cast<int>(random.below(70)),
                                      1 + static_cast<int>(random.below(9))};
        std::vector<std::uint8_t> alpha(static_cast<std::size_t>(size[0]) * size[1]);
        std::uint8_t value = 0;
        for (std::uint8_t& texel : alpha)
            texel = value = random.one_in(12) ? random.below(256) : value;
        const AlphaMaskOptions options{random.uniform(), static_cast<Wrap>(seed % 3),
                                       static_cast<Wrap>(seed / 3 % 3)};
        const glm::dvec3 start = 3.0 * random.in_cube();
        const double reach = random.one_in(2) ? 0.15 : 1.5;
        std::array<glm::vec2, 3> texcoords{};
        for (glm::vec2& texcoord : texcoords) texcoord = start + reach * random.in_cube();
        const Mesh mesh = card(AlphaMask(alpha, size[0], size[1], options), texcoords);
        ++maskings[static_cast<std::size_t>(masking_of(mesh))];
        const Scene scene = test::scene_with({mesh});
        for (int i = 0; i < 20; ++i) {
            const double u = random.uniform(), v = random.uniform(0, 1 - u);
            const glm::dvec2 at = (1 - u - v) * glm::dvec2(texcoords[0]) +
                                  u * glm::dvec2(texcoords[1]) + v * glm::dvec2(texcoords[2]);
            if (std::abs(std::remainder(at.x * size[0], 1)) < 1e-3 ||
                std::abs(std::remainder(at.y * size[1], 1)) < 1e-3)
                continue;
            const int texel = wrapped(at.y, size[1], options.wrap_v) * size[0] +
                              wrapped(at.x, size[0], options.wrap_u);
            REQUIRE(occluded(scene, test::down(4 * u, 4 * v)) ==
                    (alpha[texel] / 255.0 >= options.cutoff));
        }
    }
    CHECK(std::ranges::min(maskings) > 0);
}

TEST_CASE("a triangle that is wholly opaque or clear is settled when it is built") {
    CHECK(masking_of(card(right_half, {{{0.5, 0}, {1, 0}, {1, 1}}})) == bvh::Masking::opaque);
    CHECK(masking_of(card(right_half, {{{2, 0}, {2.5, 0}, {2, 9}}})) == bvh::Masking::clear);
    CHECK(!test::agreed_hit(
        test::scene_with({card(right_half, {{{NAN, 0}, {1e30, 0}, {0, -INFINITY}}})}),
        test::down(1, 1)));
}

TEST_CASE("a texture coordinate of NaN gives the first texel, whichever corner has it") {
    for (std::size_t corner = 0; corner < 3; ++corner) {
        CAPTURE(corner);
        std::array<glm::vec2, 3> texcoords{{{0.75, 0}, {0.75, 0}, {0.75, 1}}};
        texcoords[corner].x = NAN;
        CHECK(!test::agreed_hit(test::scene_with({card(right_half, texcoords)}), test::down(1, 1)));
    }
}

TEST_CASE("every kernel gives the same bits through foliage") {
    const AlphaMask mask = scenes::leaf_mask(64);
    const Mesh plant = scenes::foliage(150, 0.5, &mask);
    Scene scene = test::scene_with({plant, scenes::foliage(20, 0.5, nullptr, 2)});
    scene.add(plant, scenes::translation({0.5, 0, 0}) * scenes::scaling({-1, 1, 2}));
    scene.commit();
    const Camera camera({.eye = {0, 1, 3}, .target = {0, 0, 0}, .width = 48, .height = 32});
    CHECK(test::count_hits(test::agreed_image(scene, camera)) > 300);
    scenes::Random random(1);
    std::vector<Ray> rays(300);
    for (Ray& ray : rays) ray = {random.in_cube(), random.direction()};
    test::agreed_hits(scene, rays, {.cull = Cull::back, .from_surface = true});
    test::agreed_hits(scene, rays);

    std::vector<glm::dvec3> points(30);
    for (glm::dvec3& point : points) point = random.in_cube();
    std::vector<glm::vec3> directions(70);
    for (glm::vec3& direction : directions) direction = random.direction();
    std::vector<std::uint8_t> visible(points.size() * directions.size());
    visibility(scene, points, directions, visible);
    for (std::size_t i = 0; i < visible.size(); ++i)
        REQUIRE((visible[i] == 0) ==
                static_cast<bool>(
                    raycast(scene, {points[i / 70], directions[i % 70]}, {.from_surface = true})));
}

TEST_CASE("copies of a triangle may have different holes") {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> texcoords;
    for (int i = 0; i < 300; ++i) {
        positions.insert(positions.end(), {{0, 0, 1}, {4, 0, 1}, {0, 4, 1}});
        texcoords.insert(texcoords.end(), 3, {i < 299 ? 0.25 : 0.75, 0});
    }
    const Mesh mesh(
        MeshArrays{.positions = positions,
                   .cutouts = std::array{Cutout{right_half, 0, 100}, Cutout{right_half, 100}},
                   .cutout_texcoords = texcoords});
    CHECK(mesh.cutouts()[1].triangle_count == 200);
    CHECK(test::agreed_hit(test::scene_with({mesh}), test::down(1, 1)).triangle == 299);
}

TEST_CASE("bad masks and cut-outs are refused by name") {
    const std::array<glm::vec3, 6> positions{};
    const std::array<glm::vec2, 6> texcoords{};
    const auto with = [&](const std::vector<Cutout>& cutouts) {
        return Mesh(MeshArrays{.positions = positions, .texcoords = texcoords, .cutouts = cutouts});
    };
    CHECK_ERROR("0 by 1 texels", AlphaMask({}, 0, 1));
    CHECK_ERROR("0 alpha values for 4 texels", AlphaMask({}, 2, 2));
    CHECK_ERROR("cutoff is NaN", AlphaMask(std::array<std::uint8_t, 1>{}, 1, 1, {NAN}));
    CHECK_ERROR("no texel (2, 0)", right_half.is_opaque(2, 0));
    CHECK_ERROR("begins at triangle 3", with({{right_half, 3}}));
    CHECK_ERROR("the one before it goes on to 1", with({{right_half}, {right_half, 1}}));
    CHECK_ERROR(
        "needs texture coordinates",
        Mesh(MeshArrays{.positions = positions, .cutouts = std::array{Cutout{right_half}}}));
}

}  // namespace
}  // namespace raypick::cutout_test
