// One hash of the answers to rays and picks, which every compiler, CPU and way of asking must give.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>

#include "golden/hash.hpp"
#include "golden/ways.hpp"
#include "golden/workload.hpp"
#include "oracle/rays.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/oracle/reference.hpp"
#include "raypick/raycast.hpp"
#include "raypick/surface.hpp"

namespace raypick::test {
namespace {

// If this changes and tests/scenes has not, users' stored answers have changed too.
constexpr std::uint64_t golden_hash = 0xe8c730577fda3614;

void add_answers(Hash& hash, const Workload& work, const Way& way) {
    using Rays = const std::vector<Ray>&;
    const Scene scene = scene_from(work.parts, way.threads);
    const Camera camera(work.view);
    const Query query = query_of(work, way.threads);

    const std::vector<Hit> hits = in_batches(
        work.rays, way, [&](Rays rays) { return raycast_by(way.route, scene, rays, query); });
    hash.add(hits);
    hash.add(in_batches(work.rays, way,
                        [&](Rays rays) { return occluded_by(way.route, scene, rays, query); }));
    hash.add(in_batches(work.pixels, way, [&](const std::vector<glm::vec2>& pixels) {
        return pick_by(way.route, scene, camera, pixels, query);
    }));
    const std::vector<Hit> image = image_by(way.route, scene, camera, query);
    hash.add(image);

    std::vector<Surface> surfaces(hits.size());
    surface(scene, work.rays, hits, surfaces, way.threads);
    hash.add(surfaces);
    surfaces.resize(image.size());
    surface_image(scene, camera, image, surfaces, way.threads);
    hash.add(surfaces);

    const std::vector<Ray> few(work.rays.end() - 36, work.rays.end() - 12);
    hash.add(in_batches(few, way,
                        [&](Rays rays) { return rows_of(raycast_all(scene, rays, {}, query)); }));
}

std::uint64_t hash_of(const Way& way) {
    Hash hash;
    for (const Workload& work : workloads()) add_answers(hash, work, way);
    return hash.value();
}

}  // namespace

TEST_CASE("the golden workload's hits are the reference's") {
    for (const Workload& work : workloads()) {
        const Scene scene = scene_from(work.parts, 0);
        const Camera camera(work.view);
        const Query query = query_of(work, 0);
        const oracle::Reference reference(scene);
        for (const std::vector<Ray>& rays : {work.rays, oracle::image_rays(camera)}) {
            const std::vector<Hit> hits = raycast_by({}, scene, rays, query);
            require_same_bits(hits, reference.raycast(rays, query), rays);
            CHECK(std::count(hits.begin(), hits.end(), Hit{}) <
                  0.75 * static_cast<double>(hits.size()));
        }
    }
}

TEST_CASE("every kernel of every instruction set gives the golden hash") {
    for (const Route& route : all_routes()) {
        INFO(name_of(route));
        CHECK(hash_of({.route = route}) == golden_hash);
    }
}

TEST_CASE("any rounding mode gives the golden hash, and is left as it was") {
    workloads();
    for (const base::RoundingMode mode : other_modes()) {
        CAPTURE(mode);
        base::write_mode(mode);
        const std::uint64_t hash = hash_of({});
        const base::RoundingMode after = base::current_mode();
        base::write_mode(base::standard_mode);
        CHECK(hash == golden_hash);
        CHECK(after == mode);
    }
}

TEST_CASE("any batch size and order gives the golden hash" * doctest::test_suite("heavy")) {
    for (const std::size_t batch : {1U, 7U, 8U, 9U, 17U, 64U, 257U}) {
        for (const bool shuffled : {false, true}) {
            CAPTURE(batch);
            CAPTURE(shuffled);
            CHECK(hash_of({.batch = batch, .shuffled = shuffled, .copies = 1 + batch / 64}) ==
                  golden_hash);
        }
    }
}

TEST_CASE("any thread count gives the golden hash" * doctest::test_suite("heavy")) {
    with_threads(8, [] {
        for (const unsigned threads : {1U, 2U, 8U}) {
            CAPTURE(threads);
            CHECK(hash_of({.shuffled = threads == 2, .copies = 150, .threads = threads}) ==
                  golden_hash);
        }
    });
}

TEST_CASE("a filter runs in the caller's rounding mode on every thread, even if it throws" *
          doctest::test_suite("heavy")) {
    const Workload& work = workloads().back();
    const Scene scene = scene_from(work.parts, 0);
    std::vector<Ray> rays;
    for (int i = 0; i < 60; ++i) rays.insert(rays.end(), work.rays.begin(), work.rays.end());
    const std::vector<Hit> expected = raycast_by({}, scene, rays);
    for (const base::RoundingMode mode : other_modes()) {
        CAPTURE(mode);
        std::atomic<int> in_mode{0};
        std::atomic<int> out_of_mode{0};
        const Query counting{.filter = [&](std::size_t, const Hit&) {
            return ++(base::current_mode() == mode ? in_mode : out_of_mode) > 0;
        }};
        const Query throwing{.filter = [](std::size_t, const Hit&) -> bool { throw 0; }};
        std::vector<Hit> hits(rays.size());
        with_threads(8, [&] {
            const base::ScopedRounding callers(mode);
            raycast(scene, rays, hits, counting);
            raycast_all(scene, rays, {}, counting);
            CHECK_THROWS(raycast_by({}, scene, rays, throwing));
            CHECK(base::current_mode() == mode);
        });
        require_same_bits(hits, expected, rays);
        CHECK(in_mode > 0);
        CHECK(out_of_mode == 0);
    }
}

}  // namespace raypick::test
