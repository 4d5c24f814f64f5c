#include <doctest/doctest.h>

#include <algorithm>
#include <cfenv>
#include <limits>
#include <set>
#include <sstream>
#include <stdexcept>

#include "pick/trial.hpp"
#include "raypick/oracle/reference.hpp"
#include "scene/object_space.hpp"
#include "scenes/rays.hpp"
#include "support/errors.hpp"

namespace raypick::editor_test {
namespace {

struct MergedHits {
    std::vector<Hit> hits;
    std::size_t dropped = 0;
};

// Keeps the first hit of each object on each set of positions.
MergedHits merged_reference(const oracle::Reference& reference, const Ray& ray,
                            const Query& query = {}, std::size_t row = 0) {
    MergedHits merged;
    std::set<std::pair<ObjectId, std::set<bvh::Float3>>> seen;
    for (const oracle::RawHit& raw : reference.raw_hits(ray, query, row)) {
        const bvh::Triangle triangle = detail::stored_triangle(
            detail::object_space(reference.scene(), raw.hit.object), raw.hit.triangle);
        std::set<bvh::Float3> ends;
        for (int i = 0; i < 3; ++i) {
            if (raw.weights[i] != 0) ends.insert(triangle[static_cast<std::size_t>(i)]);
        }
        if (ends.size() == 3 || seen.emplace(raw.hit.object, ends).second) {
            merged.hits.push_back(raw.hit);
        } else {
            ++merged.dropped;
        }
    }
    return merged;
}

bool same_hits(std::span<const Hit> a, std::span<const Hit> b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

std::string text_of(std::span<const Hit> hits) {
    std::ostringstream text;
    text.precision(9);
    for (const Hit& hit : hits) {
        text << '(' << hit.t << ' ' << hit.u << ' ' << hit.v << ' '
             << static_cast<std::uint32_t>(hit.object) << ' ' << hit.triangle << ')';
    }
    return text.str();
}

std::vector<float> ts_of(const std::vector<Hit>& hits) {
    std::vector<float> ts;
    ts.reserve(hits.size());
    for (const Hit& hit : hits) ts.push_back(hit.t);
    return ts;
}

TEST_CASE("all_hits_reports_a_shared_edge_once") {
    for (const scenes::Shape& cube : {corner_cube(), scenes::unwelded(corner_cube())}) {
        const Scene scene = scenes::scene_of(cube);
        const std::vector<Hit> hits = raycast_all(scene, down(1, 1));
        REQUIRE(ts_of(hits) == std::vector<float>{3, 5});
        CHECK(hits[0] == raycast(scene, down(1, 1)));
        CHECK(hits[1].triangle == 0);
    }
}

TEST_CASE("all_hits_reports_a_shared_vertex_once") {
    const scenes::Shape fan{{{0, 0, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                            {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}}};
    scenes::Shape loose = scenes::unwelded(fan);
    loose.positions[3] = {-0.0f, 0, -0.0f};
    CHECK(ts_of(raycast_all(scenes::scene_of(fan), down(0, 0))) == std::vector<float>{5});
    CHECK(ts_of(raycast_all(scenes::scene_of(loose), down(0, 0))) == std::vector<float>{5});
}

TEST_CASE("a_graze_counts_once") {
    const Scene scene = scenes::scene_of(corner_cube());
    CHECK(ts_of(raycast_all(scene, {{-1, -1, 1}, {1, 1, 1}})) == std::vector<float>{1});
}

TEST_CASE("coincident_faces_are_all_reported") {
    const std::vector<Hit> copies = raycast_all(scenes::scene_of(scenes::copies(1000)), down(1, 1));
    REQUIRE(copies.size() == 1000);
    for (std::uint32_t i = 0; i < 1000; ++i) CHECK(copies[i].triangle == i);
    CHECK(raycast_all(scenes::scene_of(scenes::copies(1000)), down(1, 0)).size() == 1);

    Scene scene;
    const std::vector<glm::dmat4> places(40, glm::dmat4(1));
    scene.add(corner_cube().mesh(), places);
    scene.commit();
    CHECK(raycast_all(scene, down(1, 1)).size() == 80);
}

TEST_CASE("edges_that_only_overlap_do_not_merge") {
    scenes::Shape junction = right_triangle(0);
    junction.add_triangle({0, 0, 0}, {2, 0, 0}, {0, -2, 0});
    CHECK(raycast_all(scenes::scene_of(junction), down(1, 0)).size() == 2);
}

TEST_CASE("a_stack_of_any_height_gives_each_triangle_in_order") {
    scenes::Shape stack;
    for (std::uint32_t n = 0; n <= 9; ++n) {
        const std::vector<Hit> hits = raycast_all(scenes::scene_of(stack), down(1, 1));
        REQUIRE(hits.size() == n);
        for (std::uint32_t k = 0; k < n; ++k)
            CHECK(hits[k] == Hit{5.0f + k, 0.25f, 0.25f, k, ObjectId{0}});
        stack.append(right_triangle(-static_cast<float>(n)));
    }
}

TEST_CASE("all_hits_equals_brute_force") {
    constexpr std::size_t count = 150;
    std::size_t total = 0;
    std::size_t dropped = 0;
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        CAPTURE(seed);
        Trial trial(seed, count);
        const oracle::Reference reference(trial.scene);
        const std::vector<Ray> rays = scenes::awkward_rays(trial.scene, count, seed);
        std::vector<glm::vec2> pixels(count);
        for (glm::vec2& pixel : pixels) pixel = trial.random_pixel();

        const std::size_t cap = seed % 4;
        const Lists<Hit> cast = raycast_all(trial.scene, rays, {}, trial.query);
        const Lists<Hit> capped = raycast_all(trial.scene, rays, {cap}, trial.query);
        const Lists<Hit> picked = pick_all(trial.scene, trial.camera, pixels, {}, trial.query);
        REQUIRE(cast.size() == count);
        CHECK(cast == raycast_all(trial.reshaped, rays, {}, trial.query));
        for (std::size_t row = 0; row < count; ++row) {
            CAPTURE(row);
            const MergedHits expected = merged_reference(reference, rays[row], trial.query, row);
            INFO(text_of(cast[row]), " against ", text_of(expected.hits));
            REQUIRE(same_hits(cast[row], expected.hits));
            REQUIRE(same_hits(capped[row], cast[row].first(std::min(cap, cast[row].size()))));
            REQUIRE(raycast_all(trial.scene, rays[row], {}, trial.query_of_row(row)) ==
                    expected.hits);
            total += expected.hits.size();
            dropped += expected.dropped;

            const glm::vec2 pixel = pixels[row];
            const bool in_view = pixel.x >= -0.5 && pixel.x < trial.camera.width() - 0.5 &&
                                 pixel.y >= -0.5 && pixel.y < trial.camera.height() - 0.5;
            const Ray ray = in_view ? trial.camera.ray(pixel) : Ray{};
            REQUIRE(
                same_hits(picked[row], merged_reference(reference, ray, trial.query, row).hits));
        }
    }
    CHECK(total > 5000);
    CHECK(dropped > 100);
}

TEST_CASE("every_ray_through_a_terrain_seam_hits_once_on_any_thread_count") {
    const Scene scene = scenes::scene_of(scenes::unwelded(scenes::terrain(40)));
    const std::vector<Ray> rays = scenes::rays_down_on_terrain(40);
    const Lists<Hit> lists = raycast_all(scene, rays);
    std::vector<Hit> nearest(rays.size());
    raycast(scene, rays, nearest);
    CHECK(lists.items == nearest);
    CHECK(lists == raycast_all(scene, rays, {}, {.threads = 1}));
}

TEST_CASE("a_large_batch_of_pixels_keeps_its_rows_for_skips_and_filter") {
    constexpr std::size_t count = 20000;
    for (const std::uint64_t seed : {2, 3, 5, 8, 13, 21}) {
        CAPTURE(seed);
        Trial trial(seed, count);
        std::vector<glm::vec2> pixels(count);
        for (glm::vec2& pixel : pixels) pixel = trial.random_pixel();
        const AllHitsOptions options = seed % 2 == 0 ? AllHitsOptions{} : AllHitsOptions{2};
        const Lists<Hit> lists = pick_all(trial.scene, trial.camera, pixels, options, trial.query);
        CHECK(lists ==
              pick_all(trial.reshaped, trial.camera, pixels, options, trial.serial_query()));
        for (std::size_t row = 0; row < count; row += 7) {
            REQUIRE(same_hits(lists[row], pick_all(trial.scene, trial.camera, pixels[row], options,
                                                   trial.query_of_row(row))));
        }
    }
}

TEST_CASE("squares_of_pixels_get_the_answers_of_shuffled_ones") {
    const Scene scene = scenes::stage("instances", scenes::Size::small).scene;
    for (const int side : {40, 4000}) {  // Rays that part within a leaf, and rays that do not.
        const Camera camera(
            Perspective{.eye = {3, 4, 20}, .target = {0, 0, 0}, .width = side, .height = side});
        scenes::Random random(1);
        std::vector<glm::vec2> squares;
        for (int square = 0; square < 40; ++square) {
            const glm::vec2 corner{random.uniform(0.3, 0.5) * side,
                                   random.uniform(0.3, 0.5) * side};
            for (int i = 0; i < 64; ++i) squares.push_back(corner + 0.1f * glm::vec2(i % 8, i / 8));
        }
        const auto shuffled = [&](std::size_t row) { return row * 997 % squares.size(); };
        std::vector<glm::vec2> scattered(squares.size());
        std::vector<Ray> rays;
        for (std::size_t row = 0; row < squares.size(); ++row) {
            scattered[shuffled(row)] = squares[row];
            rays.push_back(camera.ray(squares[row]));
        }
        const Lists<Hit> lists = pick_all(scene, camera, squares);
        const Lists<Hit> expected = pick_all(scene, camera, scattered);
        CHECK(lists.items.size() > 1000);
        CHECK(lists == raycast_all(scene, rays));
        for (std::size_t row = 0; row < lists.size(); ++row)
            REQUIRE(same_hits(lists[row], expected[shuffled(row)]));
    }
}

TEST_CASE("all_hits_keeps_little_spare_room_if_only_the_first_rows_hit") {
    const Scene scene = scenes::scene_of(scenes::copies(8));
    std::vector<Ray> rays(400'000, {{9, 9, 9}, {0, 0, 1}});
    std::fill_n(rays.begin(), 4000,
                Ray{scene.bounds().min + glm::dvec3(0.25, 0.25, 1), {0, 0, -1}});
    for (std::size_t i = 0; i < rays.size(); ++i) {
        rays[i].origin.x += 1e-7 * static_cast<double>(i);
        rays[i].direction.y = 1e-8f * static_cast<float>(i);
    }
    for (const unsigned threads : {1U, 0U}) {
        const Lists<Hit> lists = raycast_all(scene, rays, {}, {.threads = threads});
        CHECK(lists.items.size() == 8 * 4000);
        CHECK(lists.items.capacity() <= 8 * lists.items.size());
    }
}

TEST_CASE("all_hits_of_bounds_gives_one_for_each_box") {
    Scene scene = scenes::scene_of(corner_cube());
    scene.add(corner_cube().mesh(), scenes::translation({0, 0, -4}));
    scene.commit();
    CHECK(ts_of(raycast_all(scene, down(1, 1), {}, {.bounds_only = true})) ==
          std::vector<float>{3, 7});
}

TEST_CASE("all_hits_checks_its_arguments") {
    Scene scene = scenes::scene_of(corner_cube());
    CHECK(raycast_all(scene, std::span<const Ray>()) == Lists<Hit>{});
    const std::vector<Skip> skips(2);
    test::check_error([&] { raycast_all(scene, down(1, 1), {}, {.skips = skips}); },
                      ErrorCode::size_mismatch, "2 skips");
    const Query throwing{
        .filter = [](std::size_t, const Hit&) -> bool { throw std::range_error(""); }};
    CHECK_THROWS_AS(raycast_all(scene, down(1, 1), {}, throwing), std::range_error);
    scene.set_visible(ObjectId{0}, false);
    CHECK_THROWS_AS(raycast_all(scene, down(1, 1), {0}), Error);
}

TEST_CASE("editor_queries_keep_the_callers_rounding_mode_out_of_their_answers") {
    Trial trial(4, 1);
    int wrong_modes = 0;
    int mode = FE_TONEAREST;
    const Query query{.threads = 1, .filter = [&](std::size_t, const Hit&) {
                          wrong_modes += std::fegetround() != mode ? 1 : 0;
                          return true;
                      }};
    const Region region = Region::rectangle({40, 20}, {100, 50});
    const auto answers = [&](glm::vec2 pixel) {
        return std::tuple(pick_all(trial.scene, trial.camera, pixel, {}, query),
                          pick_near(trial.scene, trial.camera, pixel, {infinity}, query),
                          snap(trial.scene, trial.camera, pixel, {SnapTo::edge, infinity}, query),
                          nearest_point(trial.scene, {pixel, 1}, {}, query),
                          select_triangles(trial.scene, trial.camera, region, {}, query));
    };
    for (const glm::vec2 pixel : {glm::vec2(75, 35), glm::vec2(3, 3)}) {
        const auto expected = answers(pixel);
        std::fesetround(mode = FE_UPWARD);
        const auto upward = answers(pixel);
        std::fesetround(mode = FE_TONEAREST);
        CHECK((upward == expected));
    }
    CHECK(wrong_modes == 0);
}

TEST_CASE("every_entity_under_a_pixel_comes_once_nearest_first") {
    Scene scene;
    Hierarchy hierarchy;
    const auto add_cube = [&](NodeId node, double z) {
        hierarchy.attach(scene.add(corner_cube().mesh(), scenes::translation({0, 0, z})), node);
    };
    const NodeId car = hierarchy.add_node("car");
    const NodeId crate = hierarchy.add_node("crate");
    const NodeId ghost = hierarchy.add_node("ghost");
    const EntityId crate_entity = hierarchy.add_entity(crate, {"loot"});
    const EntityId car_entity = hierarchy.add_entity(car);
    hierarchy.add_entity(ghost);
    add_cube(no_node, 6);
    add_cube(ghost, 3);
    add_cube(hierarchy.add_node("wheel", car), -6);
    add_cube(crate, -3);
    add_cube(car, 0);
    hierarchy.set_enabled(ghost, false);
    scene.commit();

    const std::vector<EntityHit> all =
        pick_all_entities(scene, hierarchy, plan_view(), plan_pixel(1, 1));
    REQUIRE(all.size() == 2);
    CHECK(all[0] == EntityHit{car_entity, ObjectId{4}, {1, 1, 2}, 8, {0, 0, 1}});
    CHECK(all[1] == EntityHit{crate_entity, ObjectId{3}, {1, 1, -1}, 11, {0, 0, 1}});

    std::vector<Ray> rays(3000, plan_view().ray(plan_pixel(1, 1)));
    rays[1] = down(9, 9);
    const Lists<EntityHit> loot = raycast_all_entities(scene, hierarchy, rays, {.tags = {"loot"}});
    CHECK(loot.items == std::vector<EntityHit>(2999, all[1]));
    CHECK(loot[1].empty());
}

}  // namespace
}  // namespace raypick::editor_test
