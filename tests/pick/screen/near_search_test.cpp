#include "pick/screen/near/near_search.hpp"

#include <doctest/doctest.h>

#include "pick/trial.hpp"

namespace raypick::editor_test {
namespace {

using detail::Feature;
using detail::Follow;

struct Search {
    std::optional<detail::Candidate> best;
    std::size_t visits;

    [[nodiscard]] auto rank() const { return best ? std::optional(best->rank()) : std::nullopt; }
};

Search search(const Scene& scene, const Camera& camera, const Query& query, Feature feature,
              glm::vec2 cursor, std::size_t most_waiting = 1 << 15,
              Follow follow = Follow::no_edge) {
    const detail::Call call(scene, query, 1, "cursors");
    detail::NearSearch near(call, camera, most_waiting);
    const auto best = near.find({.feature = feature, .follow = follow}, 0, cursor, infinity);
    return {best, near.visits()};
}

// A filter turns the occluders off.
Query without_occluders(Query query) {
    query.filter = [](std::size_t, const Hit&) { return true; };
    return query;
}

TEST_CASE("the size of the queue changes no answer") {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        CAPTURE(seed);
        Trial trial(seed, 1);
        const glm::vec2 cursor = trial.random_pixel();
        for (const Feature feature : {Feature::face, Feature::edge, Feature::vertex}) {
            const Search roomy = search(trial.scene, trial.camera, trial.query, feature, cursor);
            for (const std::size_t room : {0U, 10U}) {
                REQUIRE(
                    search(trial.scene, trial.camera, trial.query, feature, cursor, room).rank() ==
                    roomy.rank());
            }
        }
    }
}

TEST_CASE("neither the queue nor the occluders change where an edge is followed to") {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        CAPTURE(seed);
        Trial trial(seed, 1);
        const glm::vec2 cursor = 0.4f * trial.random_pixel() + glm::vec2(45, 21);
        const auto rank_with = [&](const Query& query, std::size_t room) {
            return search(trial.scene, trial.camera, query, Feature::edge, cursor, room,
                          Follow::every_edge)
                .rank();
        };
        REQUIRE(rank_with({}, 1 << 15) == rank_with(without_occluders({}), 0));
    }
}

TEST_CASE("occluders change no answer, and save most of the visits") {
    const Mesh rock = scenes::rock(7).mesh();
    const Mesh cube = scenes::cube().mesh();
    std::size_t with = 0;
    std::size_t without = 0;
    for (std::uint64_t seed = 1; seed <= 120; ++seed) {
        CAPTURE(seed);
        scenes::Random random(seed);
        const glm::dvec3 origin = random.one_in(3) ? scenes::survey_origin : glm::dvec3(0);
        const auto somewhere = [&] {
            const glm::dmat4 move = scenes::translation(origin + random.in_cube());
            return linear::multiply(move, scenes::random_distortion(random));
        };
        Scene scene;
        for (int i = 0; i < 2; ++i) scene.add(rock, somewhere());
        scene.add(cube,
                  linear::multiply(somewhere(), scenes::scaling({7, 5, seed % 2 == 0 ? 2 : 1e-3})));
        scene.commit();

        const double distance =
            std::ldexp(12.0, static_cast<int>(random.below(4) * random.below(4)));
        const glm::dvec3 eye = origin + distance * random.direction();
        const double near_plane = random.one_in(3) ? distance - 2 : 0;
        const Camera camera =
            random.one_in(3)
                ? Camera(Orthographic{
                      .eye = eye, .target = origin, .view_height = 8, .near_plane = near_plane})
                : Camera(Perspective{.eye = eye,
                                     .target = origin,
                                     .fov_y = 8 / distance,
                                     .near_plane = near_plane});
        const glm::dvec3 normal = random.direction();
        const glm::dvec4 plane{normal, 1 - linear::dot(normal, origin)};
        const Query query{.cull = random.one_in(4) ? Cull::back : Cull::none,
                          .section_planes = {&plane, random.one_in(3) ? 1U : 0U}};

        const glm::vec2 cursor{random.uniform(800, 1100), random.uniform(400, 700)};
        for (const Feature feature : {Feature::edge, Feature::vertex}) {
            const Search culled = search(scene, camera, query, feature, cursor);
            const Search plain = search(scene, camera, without_occluders(query), feature, cursor);
            REQUIRE(culled.rank() == plain.rank());
            with += culled.visits;
            without += plain.visits;
        }
    }
    CHECK(2 * with < without);
}

TEST_CASE("a search passes over what a wall hides, along its diagonal too") {
    Scene scene = scenes::scene_of(scenes::rock(60));
    scene.add(scenes::cube().mesh(),
              linear::multiply(scenes::translation({0, 0, 2}), scenes::scaling({50, 50, 0.1})));
    scene.commit();
    const Camera camera(Perspective{.eye = {0, 0, 5}, .target = {0, 0, 0}});
    const Search found = search(scene, camera, {}, Feature::vertex, {960, 540});
    CHECK_FALSE(found.best);
    CHECK(found.visits < 500);  // The rock has 129,600 corners.
}

TEST_CASE("a search among many instances on a few pixels visits few of them") {
    Scene scene;
    scene.add(scenes::sphere(4).mesh(), scenes::scattered(20'000));
    scene.commit();
    const double size = scene.bounds().bounding_sphere().radius;
    const Camera camera(Perspective{.eye = glm::dvec3(100, 200, 300) * size, .target = {0, 0, 0}});
    for (const glm::vec2 cursor : {glm::vec2(959.5, 539.5), glm::vec2(965, 545)}) {
        for (const Feature feature : {Feature::face, Feature::edge, Feature::vertex}) {
            const Search found = search(scene, camera, {}, feature, cursor);
            CHECK(found.best);
            CHECK(found.visits < 5000);  // They have 11 million corners.
        }
    }
}

}  // namespace
}  // namespace raypick::editor_test
