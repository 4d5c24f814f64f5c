#include <numeric>

#include "golden/ways.hpp"
#include "raypick/raycast.hpp"
#include "scenes/building.hpp"
#include "scenes/scenes.hpp"
#include "scenes/skies.hpp"
#include "support/agreement.hpp"
#include "support/sensors.hpp"

namespace raypick::test {
namespace {

struct Sensors {
    std::vector<glm::dvec3> points;
    std::vector<glm::vec3> normals;
    std::vector<Skip> skips;
};

// Most lie on surfaces, and some of those on vertices.
Sensors random_sensors(const Scene& scene, std::size_t count, std::uint64_t seed) {
    Sensors sensors;
    for (const Ray& ray : oracle::random_rays(scene.bounds(), count, seed)) {
        const Hit hit = raycast(scene, ray);
        const Surface at = surface(scene, ray, hit);
        sensors.points.push_back(hit ? at.point : ray.origin);
        sensors.normals.push_back(hit ? at.normal : ray.direction);
        sensors.skips.push_back({hit.object, hit.triangle + 1});
        if (!hit || sensors.points.size() % 3 != 0) continue;
        const Mesh mesh = scene.mesh(hit.object);
        sensors.points.back() = linear::transform_point(
            scene.transform(hit.object), mesh.position(mesh.triangles()[hit.triangle].x));
    }
    return sensors;
}

TEST_CASE("visibility matches the reference in every order, with every option") {
    std::size_t seen = 0;
    std::size_t hidden = 0;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        CAPTURE(seed);
        scenes::Random random(seed);
        const Scene scene = scenes::random_scene(seed);
        Sensors sensors = random_sensors(scene, 30, seed);
        sensors.points[3].y = NAN;
        sensors.normals[4] = {0, 0, 0};
        std::vector<glm::vec3> directions{
            {0, 1, 0}, {-0.0f, 0, -1}, {0, 0, 0}, {NAN, 1, 0}, {1e-30f, 0, 1e-30f}};
        for (std::uint32_t n = seed % 10 == 0 ? 300 : random.below(60); n > 0; --n)
            directions.emplace_back(random.direction() * std::array{1.0, 7.0}[n % 2]);
        DirectionOptions options{.max_distance = seed % 3 == 0 ? 0.7 : infinity};
        if (seed % 2 == 0) options.normals = sensors.normals;
        const std::array<glm::dvec4, 1> plane{{{0.2, -1, 0, 0.4}}};
        Query query{.mask = seed % 6 == 1 ? 1 : all_layers,
                    .cull = seed % 7 == 0 ? Cull::back : Cull::none,
                    .bounds_only = seed % 11 == 0,
                    .to_surface = seed % 9 == 0};
        if (seed % 4 == 1) query.section_planes = plane;
        if (seed % 5 == 3) query.skips = sensors.skips;
        if (seed % 8 == 2)
            query.filter = [](std::size_t row, const Hit& hit) {
                return (row + hit.triangle) % 3 != 0;
            };

        const Flags expected = visibility_by_reference(oracle::Reference(scene), sensors.points,
                                                       directions, options, query);
        Flags found(expected.size(), 7);
        visibility(scene, sensors.points, directions, found, options, query);
        REQUIRE(found == expected);
        for (const bvh::KernelTable* kernels : bvh::available_kernel_tables()) {
            for (const StudyOrder order :
                 {StudyOrder::domes, StudyOrder::by_point, StudyOrder::by_direction}) {
                if (order == StudyOrder::domes && query.bounds_only) continue;
                INFO(kernels->name, " ", static_cast<int>(order));
                REQUIRE(visibility_by({.kernels = kernels}, order, scene, sensors.points,
                                      directions, options, query) == expected);
            }
        }
        seen += std::count(expected.begin(), expected.end(), 1);
        hidden += std::count(expected.begin(), expected.end(), 0);
    }
    CHECK(seen > 10'000);
    CHECK(hidden > 10'000);
}

TEST_CASE("domes agree with single rays in large scenes, merged, moved or far away" *
          doctest::test_suite("heavy")) {
    Scene moved = scenes::scene_of(scenes::building(3, 1));
    moved.set_transform(ObjectId{2}, scenes::translation({1, 0.5, 0}));
    moved.commit();
    scenes::Random random(1);
    const glm::dmat4 far_away =
        scenes::translation(scenes::survey_origin) * scenes::random_rotation(random);
    for (const Scene& scene : {scenes::scene_of(scenes::building(3, 1)), moved,
                               scenes::scene_of(scenes::rock(20), far_away),
                               scenes::stage("swarm", scenes::Size::small).scene,
                               scenes::stage("tangle", scenes::Size::small).scene}) {
        const Sensors sensors = random_sensors(scene, 100, 1);
        for (const auto& directions : {scenes::sky_patches(), scenes::sun_positions(600)}) {
            for (const DirectionOptions options :
                 {DirectionOptions{sensors.normals}, DirectionOptions{{}, 1.5}}) {
                REQUIRE(visibility_by({}, StudyOrder::domes, scene, sensors.points, directions,
                                      options) ==
                        visibility_by({Traversal::single}, StudyOrder::by_point, scene,
                                      sensors.points, directions, options));
            }
        }
    }
}

TEST_CASE("a flat grid sees the whole sky from its own vertices") {
    std::vector<glm::dvec3> corners;
    std::vector<glm::dvec3> points;
    for (int i = 0; i < 64; ++i) {
        const auto corner = [&](int x, int z) {
            return glm::dvec3(0.1 * ((i & 7) + x), 0.3, 0.1 * ((i >> 3) + z));
        };
        corners.insert(corners.end(), {corner(0, 0), corner(0, 1), corner(1, 1), corner(0, 0),
                                       corner(1, 1), corner(1, 0)});
        points.push_back(corner(0, 0));
    }
    std::vector<double> sums(points.size());
    exposure(scene_with({Mesh({.positions = corners})}), points, scenes::sky_patches(), sums);
    CHECK(sums == std::vector<double>(points.size(), 145));
}

TEST_CASE("exposure is the sum in the directions' order, for any threads and any other points") {
    const Scene scene = scenes::scene_of(scenes::building(2, 1));
    const Sensors sensors = random_sensors(scene, 400, 2);
    const std::vector<glm::vec3> suns = scenes::sun_positions(300);
    scenes::Random random(1);
    std::vector<double> weights(suns.size());
    for (double& weight : weights) weight = random.uniform(-1, 900);
    Flags visible(sensors.points.size() * suns.size());
    visibility(scene, sensors.points, suns, visible, {sensors.normals});

    for (const bool cosine : {false, true}) {
        std::vector<double> expected(sensors.points.size());
        for (std::size_t i = 0; i < visible.size(); ++i) {
            const std::size_t p = i / suns.size();
            const std::size_t d = i % suns.size();
            const double share =
                linear::dot(linear::normalised(sensors.normals[p]), linear::normalised(suns[d]));
            if (visible[i] != 0) expected[p] += cosine ? weights[d] * share : weights[d];
        }
        CHECK(std::accumulate(expected.begin(), expected.end(), 0.0) > 1e5);
        for (const std::size_t count : {std::size_t{3}, expected.size()}) {
            std::vector<double> sums(count, -1);
            with_threads(8, [&] {
                exposure(scene, std::span(sensors.points).first(count), suns, sums,
                         {std::span(sensors.normals).first(count), weights, cosine});
            });
            REQUIRE(sums == std::vector(expected.begin(), expected.begin() + std::ssize(sums)));
        }
    }
}

TEST_CASE("points beyond one slab get their own answers" * doctest::test_suite("heavy")) {
    const Scene scene = scene_with({triangle_at(1)});
    std::vector<glm::dvec3> points(600'000);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {i % 3 == 0 ? 1 : -1, 1e-6 * static_cast<double>(i + 1), 0};
    std::vector<double> sums(points.size());
    exposure(scene, points, std::array<glm::vec3, 2>{{{0, 0, 1}, {0, 0, -1}}}, sums);
    for (std::size_t i = 0; i < points.size(); ++i) REQUIRE(sums[i] == (i % 3 == 0 ? 1 : 2));
}

TEST_CASE("a study refuses bad arguments by name, and may be empty") {
    const Scene scene = scene_with({wall_at(1)});
    const std::array<glm::dvec3, 1> point{};
    const std::array<glm::vec3, 2> ways{{{0, 0, 1}, {0, 0, -1}}};
    std::array sums{-1.0};
    Flags flags(3);
    CHECK_ERROR("3 results for 2 pairs", visibility(scene, point, ways, flags));
    CHECK_ERROR("2 normals for 1", exposure(scene, point, ways, sums, {.normals = ways}));
    CHECK_ERROR("for 2 directions", exposure(scene, point, ways, sums, {.weights = sums}));
    CHECK_ERROR("weight 1 is inf",
                exposure(scene, point, ways, sums, {.weights = std::array{1.0, HUGE_VAL}}));
    CHECK_ERROR("needs normals", exposure(scene, point, ways, sums, {.cosine = true}));
    CHECK_ERROR("max_distance", exposure(scene, point, ways, sums, {.max_distance = -1}));
    CHECK(sums[0] == -1);
    exposure(scene, point, {}, sums);
    CHECK(sums[0] == 0);
    exposure(scene, {}, ways, {});
    exposure(scene_with({}), point, ways, sums);
    CHECK(sums[0] == 2);
}

}  // namespace
}  // namespace raypick::test
