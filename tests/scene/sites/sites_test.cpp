// The top levels for rays alone: merged trees, far sites, and objects that leave them.
#include <doctest/doctest.h>

#include "raypick/all_hits.hpp"
#include "raypick/cancel.hpp"
#include "raypick/raycast.hpp"
#include "scene/sites/site_centres.hpp"
#include "scenes/building.hpp"
#include "scenes/rays.hpp"
#include "scenes/scenes.hpp"
#include "support/agreement.hpp"
#include "support/merging.hpp"
#include "support/seeds.hpp"

namespace raypick::test {
namespace {

using scenes::survey_origin;

std::size_t meshes_bytes(const Scene& scene, std::size_t& triangles) {
    std::size_t bytes = 0;
    for (const ObjectId object : scene.objects()) {
        bytes += scene.mesh(object).tree_bytes();
        triangles += scene.mesh(object).triangle_count();
    }
    return bytes;
}

// The same meshes and places in a new scene.
Scene again(const Scene& old) {
    Scene scene;
    for (const ObjectId object : old.objects()) scene.add(old.mesh(object), old.transform(object));
    scene.commit();
    return scene;
}

void cast_many(const Scene& scene, std::size_t count) {
    const std::vector<Ray> rays = oracle::random_rays(scene.bounds(), count);
    std::vector<Hit> hits(count);
    raycast(scene, rays, hits, {.threads = 1});
}

// Boxes and tubes about each of the places.
Scene yards_at(const std::vector<glm::dvec3>& places) {
    Scene scene;
    for (const glm::dvec3& place : places) {
        for (const glm::dmat4& transform : scenes::scattered(40)) {
            const scenes::Shape shape =
                scene.id_count() % 2 == 0 ? scenes::cube() : scenes::cylinder(6);
            scene.add(shape.mesh(),
                      scenes::translation(place) * transform * scenes::scaling({0.2, 2, 0.4}));
        }
    }
    scene.commit();
    return scene;
}

// Moves, hides, shows, masks, reshapes, removes or adds one object.
void edit_one(Scene& scene, const std::vector<glm::dvec3>& places, scenes::Random& random) {
    const std::vector<ObjectId> objects = scene.objects();
    const ObjectId object = objects[random.below(static_cast<std::uint32_t>(objects.size()))];
    const glm::dvec3 place = places[random.below(static_cast<std::uint32_t>(places.size()))];
    const glm::dmat4 shift = scenes::translation(place + 5.0 * random.in_cube());
    const glm::dmat4 transform = shift * scenes::random_rotation(random);
    switch (random.below(6)) {
        case 0:
            return scene.set_visible(object, !scene.is_visible(object));
        case 1:
            return scene.set_mask(object, random.below(4));
        case 2:
            return scene.set_mesh(object, scenes::rock(2, random.bits()).mesh());
        case 3:
            scene.add(scenes::cube().mesh(), transform);
            return scene.remove(object);
        default:
            return scene.set_transform(object, transform);
    }
}

// Half stay about one place, and the rest go from one to another.
std::vector<Ray> rays_among(const std::vector<glm::dvec3>& places, scenes::Random& random) {
    const auto point = [&] {
        const glm::dvec3 place = places[random.below(static_cast<std::uint32_t>(places.size()))];
        return place + 6.0 * random.in_cube();
    };
    std::vector<Ray> rays(48);
    for (Ray& ray : rays) {
        ray.origin = point();
        ray.direction = random.one_in(2) ? random.direction() : point() - ray.origin;
    }
    return rays;
}

}  // namespace

TEST_CASE("new parts are merged at their first commit, within 80 bytes a triangle") {
    const Scene scene = scenes::scene_of(scenes::building(3, 1));
    std::size_t triangles = 0;
    const std::size_t bytes = meshes_bytes(scene, triangles);
    CHECK(merged_bytes(scene) > 0);
    CHECK(bytes + merged_bytes(scene) <= 80 * triangles);
    CHECK(count_hits(agreed_hits(scene, scenes::awkward_rays(scene, 300))) > 100);
}

TEST_CASE("new parts are merged even if a commit was cancelled first") {
    const std::vector<scenes::Part> parts = scenes::building(3, 1);
    for (std::size_t last = 1;; last += last / 8 + 1) {
        Scene scene;
        for (const scenes::Part& part : parts) scene.add(part.shape.mesh(), part.placement);
        std::size_t asked = 0;
        try {
            const CancelScope scope([&] { return ++asked == last; });
            scene.commit(1);
        } catch (const Error&) {
            scene.commit();
        }
        CHECK(merged_bytes(scene) > 0);
        if (asked < last) break;
    }
}

TEST_CASE("all hits and skips by a merged tree are those by the objects' own") {
    const Scene scene = scenes::scene_of(scenes::building(3, 1));
    REQUIRE(merged_bytes(scene) > 0);
    // A filter keeps a call off the merged tree.
    const auto any = [](std::size_t /*row*/, const Hit& /*hit*/) { return true; };
    const std::vector<Ray> rays = scenes::awkward_rays(scene, 1000);
    for (const AllHitsOptions& options : {AllHitsOptions{}, AllHitsOptions{.max_hits = 3}}) {
        const Lists<Hit> lists = raycast_all(scene, rays, options);
        const Lists<Hit> expected = raycast_all(scene, rays, options, {.filter = any});
        CHECK(lists.items.size() > 1000);
        CHECK(lists.offsets == expected.offsets);
        CHECK(lists.items == expected.items);
    }
    std::vector<Hit> hits(rays.size()), expected(rays.size());
    raycast(scene, rays, hits);
    std::vector<Skip> skips;
    skips.reserve(hits.size());
    for (const Hit& hit : hits) skips.push_back({hit.object, hit.triangle});
    raycast(scene, rays, hits, {.skips = skips});
    raycast(scene, rays, expected, {.skips = skips, .filter = any});
    CHECK(hits == expected);
}

TEST_CASE("a commit that builds no mesh merges nothing, and batches do once they repay it" *
          doctest::test_suite("heavy")) {
    const Scene scene = again(scenes::scene_of(scenes::building(3, 1)));
    CHECK(merged_bytes(scene) == 0);
    cast_many(scene, 1000);
    CHECK(merged_bytes(scene) == 0);
    cast_many(scene, 100'000);
    CHECK(merged_bytes(scene) > 0);
}

TEST_CASE("after a merge is cancelled, the next batches are answered" *
          doctest::test_suite("heavy")) {
    const Scene scene = again(scenes::scene_of(scenes::building(5, 2)));
    int cancelled = 0;
    for (int batch = 0; batch < 120; ++batch) {
        int polls = 0;
        const CancelScope deadline([&] { return ++polls > 20; });
        try {
            cast_many(scene, 4000);
        } catch (const Error&) {
            ++cancelled;
        }
    }
    CHECK(cancelled == 1);
}

TEST_CASE("moving one object does not have batches merge the scene again" *
          doctest::test_suite("heavy")) {
    Scene scene = scenes::scene_of(scenes::building(3, 1));
    const std::byte* merged = top_levels(scene).merged[0].tree;
    scene.set_transform(ObjectId{0}, scenes::translation({1, 0, 0}));
    scene.commit();
    cast_many(scene, 400'000);
    CHECK(top_levels(scene).merged[0].tree == merged);
}

TEST_CASE("scans and instances are not merged" * doctest::test_suite("heavy")) {
    for (const char* name : {"flat", "swarm", "terrain"}) {
        const Scene scene = scenes::stage(name, scenes::Size::small).scene;
        cast_many(scene, 20'000);
        CHECK(merged_bytes(scene) == 0);
    }
}

TEST_CASE("a move keeps the merged tree, and moving everything drops it") {
    Scene scene = scenes::scene_of(scenes::building(3, 1));
    const std::byte* merged = top_levels(scene).merged[0].tree;
    for (int step = 0; step < 50; ++step) {
        scene.set_transform(ObjectId{step % 7U}, scenes::translation({step, 0, 0}));
        scene.commit();
        REQUIRE(top_levels(scene).merged.size() == 2);
        REQUIRE(top_levels(scene).merged[0].tree == merged);
    }
    for (const ObjectId object : scene.objects()) scene.set_transform(object, glm::dmat4(1));
    scene.commit();
    CHECK(merged_bytes(scene) == 0);
}

TEST_CASE("edited scenes and their snapshots match the reference, at one site or several" *
          doctest::test_suite("heavy")) {
    const std::vector<glm::dvec3> far_apart{{0, 0, 0}, survey_origin, {-3e6, 0, 1e5}};
    for (std::uint64_t seed = 1; seed <= seeds(4); ++seed) {
        CAPTURE(seed);
        scenes::Random random(seed);
        const std::vector places(far_apart.begin(), far_apart.begin() + (seed % 2 == 0 ? 3 : 1));
        Scene scene = yards_at(places);
        REQUIRE(top_levels(scene).unmerged.size() == places.size());
        Scene snapshot = scene;
        int with_leavers = 0;
        for (int step = 0; step < 90; ++step) {
            CAPTURE(step);
            if (step % 15 == 0) merge(scene);
            if (random.one_in(10)) snapshot = scene;
            for (std::uint32_t n = random.one_in(30) ? 60 : 1 + random.below(2); n > 0; --n)
                edit_one(scene, places, random);
            scene.commit();
            with_leavers += top_levels(scene).some_have_left && merged_bytes(scene) > 0 ? 1 : 0;

            const std::vector<Ray> rays = rays_among(places, random);
            agreed_hits(step % 5 == 0 ? snapshot : scene, rays,
                        {.mask = step % 3 == 0 ? 1 : all_layers});
            if (step % 4 != 0) continue;
            const oracle::Reference reference(scene);
            const Lists<Hit> all = raycast_all(scene, rays);
            for (std::size_t i = 0; i < rays.size(); ++i)
                REQUIRE(all[i].size() == reference.raw_hits(rays[i], {}).size());
        }
        CHECK(with_leavers > 10);
    }
}

TEST_CASE("only wide gaps make sites") {
    scenes::Random random(1);
    const auto cloud = [&](const std::vector<glm::dvec3>& places, double radius) {
        std::vector<bvh::Double3> points;
        for (std::size_t i = 0; i < 300; ++i) {
            const glm::dvec3 point = places[i % places.size()] + radius * random.in_cube();
            points.push_back({point.x, point.y, point.z});
        }
        return detail::site_centres(points, 1).size();
    };
    CHECK(cloud({{0, 0, 0}}, 1e7) == 0);
    CHECK(cloud({{0, 0, 0}, {500, 0, 0}}, 1) == 0);
    CHECK(cloud({{0, 0, 0}, survey_origin}, 50) == 2);
    CHECK(cloud({{0, 0, 0}, survey_origin, survey_origin + 1e5}, 50) == 3);
    std::vector<glm::dvec3> grid;
    for (const int x : {0, 1, 2}) {
        for (const int y : {0, 1, 2, 3, 4}) grid.emplace_back(1e6 * x, 1e6 * y, 0);
    }
    CHECK(cloud(grid, 50) == 15);
    CHECK(cloud({{0, 0, 0}, {1e18, 0, 0}}, 0) == 2);
}

}  // namespace raypick::test
