// One hash for each of the other queries. They run on the instruction set in use, so the program is
// run once for each set, with RAYPICK_ISA.
#include <doctest/doctest.h>

#include <map>
#include <string>

#include "golden/drawn.hpp"
#include "golden/sensors.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/inside.hpp"
#include "raypick/raycast.hpp"
#include "raypick/winding.hpp"

namespace raypick::test {
namespace {

// If one of these changes and tests/scenes has not, users' stored answers have changed too.
const std::map<std::string, std::uint64_t> golden_query_hashes{
    {"all hits", 0x4c3720c3c19ad67b},       {"inside", 0xdc9a0e4d1399ae81},
    {"nearest point", 0xcf573892a636f932},  {"pick_near", 0x4aba9d0d8c1487a4},
    {"selection", 0x4099f30e68982bc7},      {"snap", 0xe157108b521d364a},
    {"contacts", 0x931e08fec6c29f24},       {"winding", 0xf756f2240c62d622},
    {"lenses", 0x75a367af9026457c},         {"snap through lenses", 0x19ffd5d8a3119572},
    {"scan", 0xbc4dd706e83fa254},           {"visibility", 0xcc13749ddf41de18},
    {"exposure", 0x82d0571c2d66095a},       {"line of sight", 0x24fedddec5cc242a},
    {"visible points", 0x5f9fa1e0e807fbf2}, {"subpixel", 0x294917286d320fc8},
    {"marks", 0x94c492077ede6b08},          {"cut-outs and caps", 0x5a837f8760b6a67f},
    {"model edges", 0xa076f70909460371}};

using Pixels = const std::vector<glm::vec2>&;
using WorldPoints = const std::vector<glm::dvec3>&;

void add_all_hits(Tally& tally, const Workload& work, const Scene& scene, const Way& way) {
    const Camera camera(work.view);
    const Query query = query_of(work, way.threads);
    for (const AllHitsOptions options : {AllHitsOptions{}, AllHitsOptions{.max_hits = 2}}) {
        tally.add(in_batches(work.rays, way, [&](const std::vector<Ray>& rays) {
            return rows_of(raycast_all(scene, rays, options, query));
        }));
        tally.add(in_batches(work.pixels, way, [&](Pixels pixels) {
            return rows_of(pick_all(scene, camera, pixels, options, query));
        }));
    }
}

// Many of the rays start on a triangle, or reach a vertex where t is 1.
void add_contacts(Tally& tally, const Workload& work, const Scene& scene, const Way& way) {
    Query query = query_of(work, way.threads);
    query.from_surface = query.to_surface = true;
    tally.add(in_batches(work.rays, way, [&](std::vector<Ray> rays) {
        for (Ray& ray : rays) ray.t_max = 1;
        std::vector<Hit> hits(rays.size());
        raycast(scene, rays, hits, query);
        return hits;
    }));
}

void add_screen_queries(Tallies& tallies, const Workload& work, const Scene& scene,
                        const Way& way) {
    const Camera camera(work.view);
    const Query query = query_of(work, way.threads);
    // One object alone leaves most cursors beside it.
    Query sparse = query;
    sparse.filter = [](std::size_t, const Hit& hit) { return hit.object == ObjectId{4}; };
    for (const Query& asked : {query, sparse}) {
        tallies["pick_near"].add(in_batches(work.pixels, way, [&](Pixels cursors) {
            std::vector<NearHit> hits(cursors.size());
            pick_near(scene, camera, cursors, hits, {.radius_px = 3}, asked);
            return hits;
        }));
    }
    for (const SnapTo to : {SnapTo::vertex, SnapTo::edge}) {
        tallies["snap"].add(in_batches(work.pixels, way, [&](Pixels cursors) {
            std::vector<Snap> snaps(cursors.size());
            snap(scene, camera, cursors, snaps, {.to = to, .radius_px = 1.5}, query);
            return snaps;
        }));
    }

    const std::vector<Region> regions{Region::rectangle({3, 1}, {11, 3}),
                                      Region::rectangle({-40, -40}, {40, 40}),
                                      Region::lasso(std::span(work.pixels).first(7))};
    for (const SelectOptions options : {SelectOptions{false, false}, SelectOptions{false, true},
                                        SelectOptions{true, false}, SelectOptions{true, true}}) {
        tallies["selection"].add(in_batches(regions, way, [&](const std::vector<Region>& some) {
            return rows_of(select_objects(scene, camera, some, options, query));
        }));
        tallies["selection"].add(in_batches(regions, way, [&](const std::vector<Region>& some) {
            return rows_of(select_triangles(scene, camera, some, options, query));
        }));
    }
}

void add_solid_queries(Tallies& tallies, const Workload& work, const Scene& scene, const Way& way) {
    const Query query = query_of(work, way.threads);
    tallies["nearest point"].add(in_batches(work.points, way, [&](WorldPoints points) {
        std::vector<NearestPoint> nearest(points.size());
        nearest_point(scene, points, nearest, {}, query);
        return nearest;
    }));
    const auto enclosing = [&](WorldPoints points) {
        std::vector<ObjectId> objects(points.size());
        enclosing_object(scene, points, objects, query);
        return objects;
    };
    tallies["inside"].add(in_batches(work.points, way, enclosing), no_object);
    tallies["winding"].add(in_batches(work.points, way, [&](WorldPoints points) {
        std::vector<double> numbers(points.size());
        winding_number(scene, points, numbers, query);
        return numbers;
    }));
}

Tallies tallies_of(const Way& way) {
    Tallies tallies;
    for (const Workload& work : workloads()) {
        const Scene scene = scene_from(work.parts, way.threads);
        add_all_hits(tallies["all hits"], work, scene, way);
        add_contacts(tallies["contacts"], work, scene, way);
        add_screen_queries(tallies, work, scene, way);
        add_solid_queries(tallies, work, scene, way);
        add_sensor_queries(tallies, work, scene, way);
        add_drawn_queries(tallies, work, scene, way);
    }
    return tallies;
}

void check_golden(const Tallies& tallies) {
    REQUIRE(tallies.size() == golden_query_hashes.size());
    for (const auto& entry : tallies) {
        INFO(entry.first);
        CHECK(entry.second.hash.value() == golden_query_hashes.at(entry.first));
        CHECK(entry.second.found >= 20);
    }
}

}  // namespace

TEST_CASE("the other queries give their golden hashes") { check_golden(tallies_of({})); }

TEST_CASE("the other queries give their golden hashes in any rounding mode") {
    workloads();
    for (const base::RoundingMode mode : other_modes()) {
        CAPTURE(mode);
        base::write_mode(mode);
        const Tallies tallies = tallies_of({});
        base::write_mode(base::standard_mode);
        check_golden(tallies);
    }
}

TEST_CASE("the other queries give their golden hashes in any batch, on any threads" *
          doctest::test_suite("heavy")) {
    check_golden(tallies_of({.batch = 1}));
    with_threads(8, [] { check_golden(tallies_of({.shuffled = true, .copies = 14})); });
}

}  // namespace raypick::test
