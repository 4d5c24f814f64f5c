// Running out of memory at every allocation, and queries that must make none.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <new>
#include <string>
#include <tuple>

#include "raypick/all_hits.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "raypick/surface.hpp"
#include "scenes/building.hpp"
#include "scenes/rays.hpp"
#include "scenes/scenes.hpp"
#include "support/merging.hpp"

namespace {

constexpr long plenty = 1L << 60;

// How many more allocations succeed, and how many blocks are held.
std::atomic<long> allowance{plenty};
std::atomic<long> blocks_held{0};

void* try_allocate(std::size_t bytes, std::align_val_t alignment = std::align_val_t{16}) noexcept {
    void* block = nullptr;
    const std::size_t step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    if (allowance-- <= 0 || posix_memalign(&block, step, bytes) != 0) return nullptr;
    ++blocks_held;
    return block;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

[[gnu::noinline]] void release(void* block) noexcept {
    if (block != nullptr) --blocks_held;
    std::free(block);
}

}  // namespace

// Every form, as a sanitizer's own would not pair with these.
// clang-format off
void* operator new(std::size_t n) { return or_throw(try_allocate(n)); }
void* operator new[](std::size_t n) { return or_throw(try_allocate(n)); }
void* operator new(std::size_t n, std::align_val_t a) { return or_throw(try_allocate(n, a)); }
void* operator new[](std::size_t n, std::align_val_t a) { return or_throw(try_allocate(n, a)); }
void* operator new(std::size_t n, const std::nothrow_t&) noexcept { return try_allocate(n); }
void* operator new[](std::size_t n, const std::nothrow_t&) noexcept { return try_allocate(n); }
void operator delete(void* p) noexcept { release(p); }
void operator delete[](void* p) noexcept { release(p); }
void operator delete(void* p, std::size_t) noexcept { release(p); }
void operator delete[](void* p, std::size_t) noexcept { release(p); }
void operator delete(void* p, std::align_val_t) noexcept { release(p); }
void operator delete[](void* p, std::align_val_t) noexcept { release(p); }
void operator delete(void* p, std::size_t, std::align_val_t) noexcept { release(p); }
void operator delete[](void* p, std::size_t, std::align_val_t) noexcept { release(p); }
// clang-format on

namespace raypick::test {
namespace {

bool succeeds_with(long allocations, const std::function<void()>& action) {
    bool succeeded = true;
    allowance = allocations;
    try {
        action();
    } catch (const std::bad_alloc&) {
        succeeded = false;
    }
    allowance = plenty;
    return succeeded;
}

// Fails each of the action's allocations in turn. None may leave memory behind.
void starve(const std::function<void()>& action) {
    action();  // For whatever is made at first use, and kept.
    for (long allocations = 0;; ++allocations) {
        const long held = blocks_held;
        const bool succeeded = succeeds_with(allocations, action);
        const long leaked = blocks_held - held;
        REQUIRE(leaked == 0);
        if (!succeeded) continue;
        CHECK(allocations > 0);
        return;
    }
}

// All that a scene says of its objects, committed or not.
struct Listing {
    explicit Listing(const Scene& scene)
        : committed(scene.is_committed()),
          counts{scene.id_count(), scene.object_count()},
          objects(scene.objects()) {
        for (const ObjectId id : objects) {
            details.emplace_back(scene.mesh(id), scene.transform(id), scene.is_visible(id),
                                 scene.mask(id), scene.world_bounds(id));
        }
    }
    bool operator==(const Listing&) const = default;

    bool committed;
    std::pair<std::size_t, std::size_t> counts;
    std::vector<ObjectId> objects;
    std::vector<std::tuple<Mesh, glm::dmat4, bool, std::uint32_t, Aabb>> details;
};

// Three pages of objects, and enough for each way to commit. Object 7 has a flattened copy.
Scene crowd_of(const Mesh& mesh) {
    std::vector<glm::dmat4> transforms = scenes::scattered(380);
    transforms[7][1] = glm::dvec4(0);
    Scene scene;
    scene.add(mesh, transforms);
    scene.commit(1);
    return scene;
}

using Edit = std::function<void(Scene&)>;

// Fails each allocation of `edit`, on a scene that `prepare` has edited. The scene must then be as
// it was, and take the same edit as if nothing had happened.
void starve_edit(const char* name, const Edit& prepare, const Edit& edit) {
    INFO(std::string(name));
    const Mesh mesh = scenes::cube().mesh();
    const Scene original = crowd_of(mesh);
    const std::vector<Ray> rays = scenes::awkward_rays(original, 200);
    const auto answers = [&](Scene scene) {
        scene.commit(1);
        std::vector<Hit> hits(rays.size());
        raycast(scene, rays, hits);
        return hits;
    };
    const std::vector<Hit> untouched = answers(original);
    Scene model = original;
    prepare(model);
    const Listing before(model);
    const std::vector<Hit> hits_before = answers(model);
    edit(model);
    const std::vector<Hit> hits_after = answers(model);

    long failures = 0;
    for (const bool shared : {false, true}) {
        for (long allocations = 0;; ++allocations, ++failures) {
            CAPTURE(shared);
            CAPTURE(allocations);
            Scene scene = crowd_of(mesh);
            Scene snapshot = shared ? scene : Scene();
            prepare(scene);
            if (succeeds_with(allocations, [&] { edit(scene); })) break;
            if (shared) REQUIRE(answers(snapshot) == untouched);
            snapshot = Scene();  // So that nothing can still lean on its memory.
            REQUIRE(Listing(scene) == before);
            REQUIRE(answers(scene) == hits_before);
            edit(scene);
            REQUIRE(answers(scene) == hits_after);
        }
    }
    CHECK(failures > 0);
}

}  // namespace

TEST_CASE("one ray or one pick allocates nothing") {
    const Scene scene = crowd_of(scenes::cube().mesh());
    const std::vector<Ray> rays = scenes::awkward_rays(scene, 20);
    const Camera camera(Perspective{.eye = {0, 0, 20}, .target = {0, 0, 0}});
    const glm::dvec4 plane{0, 0, -1, 5};
    const Skip skip{ObjectId{1}, 2};
    const Query conditions{.cull = Cull::back,
                           .section_planes = {&plane, 1},
                           .skips = {&skip, 1},
                           .filter = [](std::size_t, const Hit& hit) { return hit.u < 0.9f; }};
    for (const Query& query : {Query{}, conditions, Query{.bounds_only = true}}) {
        int found = 0;
        CHECK(succeeds_with(0, [&] {
            glm::vec2 pixel{900, 500};
            for (const Ray& ray : rays) {
                pixel += 7;
                found += surface(scene, ray, raycast(scene, ray, query)).front ? 1 : 0;
                found += occluded(scene, ray, query) ? 1 : 0;
                found +=
                    surface(scene, camera, pixel, pick(scene, camera, pixel, query)).front ? 1 : 0;
            }
        }));
        CHECK(found > 20);
    }
}

TEST_CASE(
    "a commit or a merge that runs out of memory leaves a merged scene's answers as they were" *
    doctest::test_suite("heavy")) {
    Scene original;
    original.add(scenes::cube().mesh(), scenes::scattered(24));
    original.commit(1);
    REQUIRE(merge(original));
    const std::vector<Ray> rays = scenes::awkward_rays(original, 100);
    const auto answers = [&](const Scene& scene) {
        std::vector<Hit> hits(rays.size());
        for (std::size_t i = 0; i < rays.size(); ++i) hits[i] = raycast(scene, rays[i]);
        return hits;
    };
    const auto moved = [&](Scene scene, std::uint32_t object) {
        scene.set_transform(ObjectId{object}, scenes::scaling(1.0 + object));
        return scene;
    };
    Scene before = moved(original, 1);
    before.commit(1);
    Scene model = moved(before, 2);
    model.commit(1);
    const std::vector<Hit> expected = answers(model);
    REQUIRE(expected != answers(before));

    for (long allocations = 0;; ++allocations) {
        CAPTURE(allocations);
        Scene scene = moved(before, 2);
        const bool succeeded = succeeds_with(allocations, [&] {
            scene.commit(1);
            merge(scene);
        });
        scene.commit(1);
        REQUIRE(answers(scene) == expected);
        if (succeeded) break;
    }
}

TEST_CASE("a merge that runs out of memory does not fail the batch that began it") {
    const Scene first = scenes::scene_of(scenes::building(1, 1));
    Scene scene;
    for (const ObjectId object : first.objects())
        scene.add(first.mesh(object), first.transform(object));
    scene.commit(1);
    const detail::SceneState& state = detail::committed_state(scene);
    CHECK(succeeds_with(0, [&] { count_rays(state, 1'000'000); }));
    CHECK(merged_bytes(scene) == 0);
    CHECK(merged_bytes(first) > 0);
}

TEST_CASE("a commit of marks that runs out of memory can be tried again" *
          doctest::test_suite("heavy")) {
    const scenes::Shape shape = scenes::rock(4);
    starve([&] { const Points built(shape.positions, {.threads = 1}); });
    starve(
        [&] { const Lines built(shape.positions, std::array{glm::uvec2(0, 1)}, {.threads = 1}); });

    Scene before;
    before.add(Points(shape.positions), scenes::scattered(40));
    before.commit(1);
    const Camera camera(
        framed(before.bounds(),
               Perspective{.eye = {1, 2, 3}, .target = {0, 0, 0}, .width = 32, .height = 32}));
    const auto image_of = [&](Scene& scene) {
        scene.commit(1);
        std::vector<Hit> image(1024);
        pick_image(scene, camera, image);
        return image;
    };
    Scene edited = before;
    edited.set_transform(ObjectId{3}, scenes::scaling(5));
    edited.add(shape.mesh());
    Scene model = edited;
    const std::vector<Hit> expected = image_of(model);
    REQUIRE(expected != image_of(before));
    for (long allocations = 0;; ++allocations) {
        CAPTURE(allocations);
        Scene scene = edited;
        const bool succeeded = succeeds_with(allocations, [&] { scene.commit(1); });
        REQUIRE(image_of(scene) == expected);
        if (succeeded) break;
    }
}

TEST_CASE("a mesh that runs out of memory throws, and leaks nothing" *
          doctest::test_suite("heavy")) {
    const scenes::Shape shape = scenes::rock(8);
    const std::vector<glm::dvec3> doubles(shape.positions.begin(), shape.positions.end());
    const Mesh mesh = shape.mesh();
    starve([&] { const Mesh built({shape.positions, shape.triangles, shape.positions, {}, 1}); });
    starve([&] { const Mesh built({doubles, shape.triangles, {}, {}, 1}); });
    starve([&] { const Mesh moved = mesh.deformed(doubles, shape.positions, 1); });
}

TEST_CASE("a build on many threads that runs out of memory throws" * doctest::test_suite("heavy")) {
    const scenes::Shape shape = scenes::sphere(50);
    const std::size_t bytes = shape.mesh().tree_bytes();
    std::size_t built_bytes = 0;
    long allocations = 0;
    while (!succeeds_with(allocations, [&] { built_bytes = shape.mesh().tree_bytes(); }))
        allocations += 1 + allocations / 8;
    CHECK(allocations > 0);
    CHECK(built_bytes == bytes);
}

TEST_CASE("a batch that runs out of memory throws, and leaks nothing" *
          doctest::test_suite("heavy")) {
    const Scene scene = crowd_of(scenes::cube().mesh());
    const std::vector<Ray> rays = scenes::awkward_rays(scene, 40);
    const Camera camera(Perspective{.eye = {0, 0, 20}, .target = {0, 0, 0}});
    const std::vector<glm::vec2> pixels(5000, {960, 540});
    std::vector<Hit> hits(pixels.size());
    starve([&] { pick(scene, camera, pixels, hits, {.threads = 1}); });
    starve([&] { raycast_all(scene, rays, {}, {.threads = 1}); });
    CHECK(hits == std::vector(hits.size(), pick(scene, camera, pixels[0])));
}

TEST_CASE("an edit that runs out of memory changes nothing" * doctest::test_suite("heavy")) {
    const Mesh rock = scenes::rock(2).mesh();
    const std::vector<ObjectId> some{ObjectId{3}, ObjectId{200}, ObjectId{379}};
    const std::vector<glm::dmat4> three = scenes::scattered(3, 2);
    const std::vector<glm::dmat4> many = scenes::scattered(200, 3);
    const Edit nothing = [](Scene&) {};
    starve_edit("add", nothing, [&](Scene& scene) { scene.add(rock); });
    starve_edit("add many", nothing, [&](Scene& scene) { scene.add(rock, many); });
    starve_edit("remove", nothing, [&](Scene& scene) { scene.remove(some); });
    starve_edit("remove most", nothing, [&](Scene& scene) {
        const std::vector<ObjectId> all = scene.objects();
        scene.remove(std::span(all).subspan(150));
    });
    starve_edit("move", nothing, [&](Scene& scene) { scene.set_transform(some, three); });
    starve_edit("hide", nothing, [&](Scene& scene) { scene.set_visible(some, false); });
    starve_edit("mask", nothing, [&](Scene& scene) { scene.set_mask(some, 0); });
    starve_edit("mesh", nothing, [&](Scene& scene) { scene.set_mesh(some[1], rock); });

    Hierarchy hierarchy;  // It moves one object, and hides another where it stands.
    hierarchy.attach(some[0], hierarchy.add_node("moved", no_node, three[0]));
    hierarchy.attach(some[2], hierarchy.add_node("hidden", no_node, scenes::scattered(380)[379]));
    hierarchy.set_enabled(hierarchy.find("hidden"), false);
    starve_edit("apply", nothing, [&](Scene& scene) { hierarchy.apply_to(scene); });
}

TEST_CASE("a commit that runs out of memory leaves its edits pending" *
          doctest::test_suite("heavy")) {
    const Mesh rock = scenes::rock(2).mesh();
    const Edit commit = [](Scene& scene) { scene.commit(1); };
    const auto flatten = [](Scene& scene) {
        scene.set_transform(ObjectId{200}, scenes::scaling({9, 0, 9}));
    };
    starve_edit("one object moves", flatten, commit);
    starve_edit(
        "the tree is refitted",
        [&](Scene& scene) {
            for (std::uint32_t id = 0; id < 380; id += 40) scene.set_mesh(ObjectId{id}, rock);
            scene.remove(ObjectId{7});
        },
        commit);
    starve_edit(
        "the tree is rebuilt",
        [&](Scene& scene) {
            flatten(scene);
            scene.add(rock, scenes::scattered(100, 2));
        },
        commit);
}

}  // namespace raypick::test
