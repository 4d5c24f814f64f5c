#include <benchmark/benchmark.h>

#include <algorithm>
#include <limits>

#include "embree_recipes.hpp"
#include "oracle/benchmark/rebuild.hpp"
#include "rows/rows.hpp"

namespace raypick::bench {
namespace {

namespace embree = oracle::embree;

// Objects of the instanced scenes are about 3 units apart.
glm::dmat4 nudged(const glm::dmat4& transform, double step, scenes::Random& random) {
    return scenes::translation(step * random.in_cube()) * transform;
}

void nudge_any_object(Scene& scene, scenes::Random& random) {
    const ObjectId object{random.below(static_cast<std::uint32_t>(scene.id_count()))};
    scene.set_transform(object, nudged(scene.transform(object), 3, random));
}

// The mean time of `edit`, and that as a share of building the whole scene.
template <class Edit>
Result share_of_build(const Context& context, const Edit& edit) {
    constexpr int repeats = 1000;
    const oracle::Rebuild rebuild(context.stage().scene);
    const auto edits = [&] {
        for (int i = 0; i < repeats; ++i) edit();
    };
    const std::vector<double> times = oracle::best_times(
        {oracle::timed(edits), [&] { return rebuild.seconds(1); }}, context.rounds());
    return {times[0] / repeats, {{"percent_of_build", 100 * times[0] / repeats / times[1]}}};
}

// A reader may hold a copy meanwhile, so that the edit must first copy what it changes.
Result move_one(const Context& context, const std::string& variant) {
    Scene scene = context.stage().scene;
    Scene snapshot;
    scenes::Random random(1);
    const bool shared = variant == "shared";
    return share_of_build(context, [&] {
        if (shared) snapshot = scene;
        nudge_any_object(scene, random);
        scene.commit(1);
    });
}

Result copy_scene(const Context& context) {
    const Scene& scene = context.stage().scene;
    return share_of_build(context, [&] {
        Scene copy = scene;
        benchmark::DoNotOptimize(copy);
    });
}

// Each side sets every transform and commits, for the same run of frames.
Result move_all(const Context& context) {
    Scene scene = context.stage().scene;
    const std::vector<ObjectId> objects = scene.objects();
    std::vector<glm::dmat4> transforms(objects.size());
    std::transform(objects.begin(), objects.end(), transforms.begin(),
                   [&](ObjectId object) { return scene.transform(object); });
    std::vector<std::array<float, 12>> float_transforms(objects.size());
    scenes::Random random(1);

    double our_commit = std::numeric_limits<double>::infinity();
    double their_commit = our_commit;
    const auto ours = [&] {
        for (std::size_t i = 0; i < objects.size(); ++i) {
            transforms[i] = nudged(transforms[i], 0.3, random);
            float_transforms[i] = oracle::embree_transform(transforms[i]);
        }
        const double move = oracle::seconds_of([&] { scene.set_transform(objects, transforms); });
        const double commit = oracle::seconds_of([&] { scene.commit(1); });
        our_commit = std::min(our_commit, commit);
        return move + commit;
    };

    std::vector<oracle::Rival> rivals;
    const auto add_rival = [&](const std::string& mode, embree::Quality quality) {
        const embree::Tree tree = embree::build(
            embree::make_device(),
            std::make_shared<oracle::EmbreeInput>(embree_input(scene, oracle::Layout::instanced)),
            {.quality = quality, .dynamic = true});
        rivals.push_back({mode, [&, tree] {
                              const double move =
                                  oracle::seconds_of([&] { embree_move(tree, float_transforms); });
                              const double commit =
                                  oracle::seconds_of([&] { embree_commit(tree); });
                              their_commit = std::min(their_commit, commit);
                              return move + commit;
                          }});
    };
    if (context.settings.options.embree) {
        add_rival("dynamic, low quality", embree::Quality::low);
        add_rival("dynamic, medium quality", embree::Quality::medium);
    }
    Result result =
        against_embree(oracle::race(objects.size(), ours, rivals, 2 * context.rounds()));
    if (!rivals.empty()) result.figures["commit_ratio"] = their_commit / our_commit;
    return result;
}

// After 1,000 frames, in each of which 2,000 objects jump about as far as their neighbours are.
Result after_motion(const Context& context) {
    scenes::Stage moved = context.stage();
    scenes::Random random(1);
    for (std::size_t frame = 0; frame < context.count(1000); ++frame) {
        for (std::size_t i = 0; i < context.count(2000); ++i) nudge_any_object(moved.scene, random);
        moved.scene.commit();
    }
    Scene fresh;
    for (const ObjectId object : moved.scene.objects()) {
        fresh.add(moved.scene.mesh(object), moved.scene.transform(object));
    }
    fresh.commit();

    Result result;
    for (const std::string row : {"image", "clicks_1000"}) {
        const oracle::Workload work = workload(context, moved, row);
        const Result part = slowdown(context, doing(moved.scene, work), doing(fresh, work));
        result.seconds += part.seconds;
        result.figures[row + "_slowdown"] = part.figures.at("slowdown");
    }
    return result;
}

Result deform(const Context& context) {
    const Mesh mesh = context.stage().scene.mesh(ObjectId{0});
    const Aabb& box = mesh.bounds();
    std::vector<glm::vec3> bent(mesh.vertex_count());
    for (std::size_t i = 0; i < bent.size(); ++i) {
        const glm::dvec3 position = mesh.position(i);
        const double twist = 0.1 * (position.y - box.min.y) / (box.max.y - box.min.y);
        bent[i] = linear::transform_point(scenes::rotation({0, 1, 0}, twist), position);
    }
    const auto time_to = [](auto make) -> oracle::Contender {
        return [make] {
            Mesh made;
            return oracle::seconds_of([&] { made = make(); });
        };
    };
    const std::vector<double> times =
        oracle::best_times({time_to([&] { return mesh.deformed(bent, {}, 1); }), time_to([&] {
                                return Mesh(MeshArrays{bent, mesh.triangles(), {}, {}, 1});
                            })},
                           context.rounds());
    return {times[0], {{"speedup", times[1] / times[0]}}};
}

}  // namespace

std::vector<Row> edit_rows() {
    std::vector<Row> rows{{"deform", {"bunny", "flat"}, deform},
                          {"copy", {"swarm"}, copy_scene},
                          {"move_all", {"swarm"}, move_all},
                          {"motion", {"instances", "swarm"}, after_motion}};
    add_variants(rows, "move_one", {"unshared", "shared"}, {"swarm"}, move_one);
    return rows;
}

}  // namespace raypick::bench
