// Ten times the work should take about ten times as long, and no history should slow a scene.
#include <algorithm>
#include <chrono>
#include <string>

#include "raypick/raypick.hpp"
#include "rows/rows.hpp"

namespace raypick::bench {
namespace {

using oracle::seconds_of;

const Ray ray_past_everything{{0, 1e6, 0}, {0, 1, 0}};

glm::dmat4 place_in_row(std::size_t i) {
    return scenes::translation({3.0 * static_cast<double>(i), 0, 0});
}

// An editor keeps a snapshot, as a result in Python does, and commits each edit.
double add_one_by_one(std::size_t count, bool in_one_place) {
    const Mesh cube = scenes::cube().mesh();
    Scene scene;
    Scene snapshot;
    return seconds_of([&] {
        for (std::size_t i = 0; i < count; ++i) {
            snapshot = scene;
            scene.add(cube, place_in_row(in_one_place ? 0 : i));
            scene.commit(1);
        }
    });
}

double move_out_of_one_place(std::size_t count) {
    Scene scene;
    const auto objects = scene.add(scenes::cube().mesh(), std::vector(count, glm::dmat4(1)));
    scene.commit(1);
    return seconds_of([&] {
        for (std::size_t i = 0; i < count; ++i) {
            scene.set_transform(objects[i], place_in_row(i));
            scene.commit(1);
        }
    });
}

// Replaces the oldest of 50 objects, this many times.
Scene churned(std::size_t count) {
    constexpr std::uint32_t live = 50;
    const Mesh cube = scenes::cube().mesh();
    Scene scene;
    for (std::uint32_t i = 0; i < live + count; ++i) {
        scene.add(cube, place_in_row(i % live));
        if (i >= live) scene.remove(ObjectId{i - live});
        if (i % 16 == 0) scene.commit(1);
    }
    scene.commit(1);
    return scene;
}

double place_chain_of_nodes(std::size_t count) {
    const Mesh cube = scenes::cube().mesh();
    Scene scene;
    Hierarchy hierarchy;
    return seconds_of([&] {
        NodeId tip = no_node;
        for (std::size_t i = 0; i < count; ++i) {
            tip = hierarchy.add_node("link", tip, place_in_row(1));
            hierarchy.attach(scene.add(cube), tip);
            hierarchy.apply_to(scene, tip);
        }
    });
}

double find_each_name(std::size_t count) {
    Hierarchy hierarchy;
    return seconds_of([&] {
        for (std::size_t i = 0; i < count; ++i) {
            const std::string name = "part " + std::to_string(i);
            if (hierarchy.find(name) == no_node) hierarchy.add_node(name);
        }
    });
}

double flatten_instances(std::size_t count) {
    const Mesh ball = scenes::sphere(10).mesh();
    std::vector<glm::dmat4> transforms;
    for (std::size_t i = 0; i < count; ++i)
        transforms.push_back(place_in_row(i) * scenes::scaling({1, 0, 1}));
    Scene scene;
    return seconds_of([&] {
        scene.add(ball, transforms);
        scene.commit(1);
    });
}

double all_hits_in_a_stack(std::size_t count) {
    std::vector<glm::dmat4> transforms;
    for (std::size_t i = 0; i < count; ++i) transforms.push_back(place_in_row(i));
    Scene scene;
    scene.add(scenes::cube().mesh(), transforms);
    scene.commit(1);
    return seconds_of([&] {
        (void)raycast_all(scene, {{-5, 0, 0}, {1, 0, 0}}, {}, {.threads = 1});
    });
}

// Every other corner is at this share of the radius.
double select_with_lasso(const scenes::Stage& stage, std::size_t corners, double inner) {
    std::vector<glm::vec2> lasso;
    for (std::size_t i = 0; i < corners; ++i) {
        const double radius = 0.46 * stage.view.height * (i % 2 == 0 ? 1 : inner);
        const glm::dvec2 way =
            scenes::on_circle(static_cast<double>(i) / static_cast<double>(corners));
        lasso.emplace_back(glm::dvec2(stage.view.width, stage.view.height) / 2.0 + radius * way);
    }
    return seconds_of([&] {
        (void)select_triangles(stage.scene, Camera(stage.view), Region::lasso(lasso), {},
                               {.threads = 1});
    });
}

Row growth_row(const std::string& name, std::function<double(std::size_t)> work) {
    return {"growth_" + name, {"generated"}, [work = std::move(work)](const Context& context) {
                const std::size_t count = context.count(20'000);
                return slowdown(
                    context, [&] { return work(10 * count); }, [&] { return work(count); });
            }};
}

Result after_churn(const Context& context) {
    const auto move_and_query = [](Scene scene) {
        return [scene, object = scene.objects().front()]() mutable {
            return seconds_of([&] {
                for (std::size_t i = 0; i < 1000; ++i) {
                    scene.set_transform(object, place_in_row(i % 50));
                    scene.commit(1);
                    (void)raycast(scene, ray_past_everything);
                }
            });
        };
    };
    return slowdown(context, move_and_query(churned(context.count(1'000'000))),
                    move_and_query(churned(0)));
}

Result lasso(const Context& context, const std::string& variant) {
    const auto with = [&](std::size_t corners, double inner) -> oracle::Contender {
        return [&, corners, inner] {
            return select_with_lasso(context.stage(), context.count(corners), inner);
        };
    };
    return variant == "star" ? slowdown(context, with(5000, 0.5), with(5000, 1))
                             : slowdown(context, with(50'000, 0.5), with(5000, 0.5));
}

// The slowest of many calls with no limit on the radius, as a share of an image. The camera backs
// away until the scene covers a few pixels.
Result slowest_snap(const Context& context) {
    const scenes::Stage& stage = context.stage();
    const Query query{.threads = 1};
    scenes::Random random(1);
    Result result;
    for (const int zoom : {1, 10, 150}) {
        Perspective view = stage.view;
        view.eye = view.target + (view.eye - view.target) * static_cast<double>(zoom);
        const Camera camera(view);
        double slowest = 0;
        for (std::size_t i = 0; i < context.count(200); ++i) {
            const glm::vec2 cursor{view.width * (0.5 + random.uniform(-0.5, 0.5) / zoom),
                                   view.height * (0.5 + random.uniform(-0.5, 0.5) / zoom)};
            const auto snap_to = [&](SnapTo to) {
                return oracle::timed([&, to] {
                    (void)snap(stage.scene, camera, cursor, {to, infinity}, query);
                });
            };
            const auto near = [&] {
                (void)pick_near(stage.scene, camera, cursor, {infinity}, query);
            };
            const auto times = oracle::best_times(
                {snap_to(SnapTo::vertex), snap_to(SnapTo::edge), oracle::timed(near)}, 2);
            slowest = std::max(slowest, *std::max_element(times.begin(), times.end()));
        }
        std::vector<Hit> image(static_cast<std::size_t>(view.width) *
                               static_cast<std::size_t>(view.height));
        const auto draw = oracle::timed([&] { pick_image(stage.scene, camera, image, query); });
        result.seconds = std::max(result.seconds, slowest);
        result.figures["share_of_image_from_" + std::to_string(zoom)] =
            slowest / oracle::best_times({draw}, context.rounds())[0];
    }
    return result;
}

// The longest that a call goes without asking its `CancelScope`.
Result time_to_cancel(const Context& context) {
    using Clock = std::chrono::steady_clock;
    Result result;
    const auto measure = [&](const std::string& name, const auto& work) {
        std::chrono::duration<double, std::milli> longest{0};
        Clock::time_point last = Clock::now();
        const auto note_gap = [&] {
            const Clock::time_point now = Clock::now();
            longest = std::max<decltype(longest)>(longest, now - std::exchange(last, now));
            return false;
        };
        const CancelScope scope(note_gap);
        work();
        note_gap();
        result.figures[name + "_ms"] = longest.count();
        result.seconds = std::max(result.seconds, longest.count() / 1000);
    };
    const scenes::Shape pile = scenes::rock_pile(static_cast<int>(context.count(145)));
    Mesh mesh;
    measure("build", [&] { mesh = pile.mesh(); });

    // Every ray through the middle meets every one of the objects.
    Scene scene;
    scene.add(scenes::cube().mesh(), std::vector(context.count(1'000'000), glm::dmat4(1)));
    measure("commit", [&] { scene.commit(); });
    const Camera camera(
        Perspective{.eye = {0, 0, 9}, .target = {0, 0, 0}, .width = 32, .height = 32});
    std::vector<Hit> image(std::size_t{32} * 32);
    measure("image", [&] { pick_image(scene, camera, image); });
    measure("snap", [&] { (void)snap(scene, camera, {15, 15}); });
    return result;
}

}  // namespace

std::vector<Row> growth_rows() {
    std::vector<Row> rows{
        growth_row("add_in_a_row", [](std::size_t count) { return add_one_by_one(count, false); }),
        growth_row("add_in_one_place",
                   [](std::size_t count) { return add_one_by_one(count, true); }),
        growth_row("move_out", move_out_of_one_place),
        growth_row("churn", [](std::size_t count) { return seconds_of([&] { churned(count); }); }),
        growth_row("chain", place_chain_of_nodes),
        growth_row("names", find_each_name),
        growth_row("flattened", flatten_instances),
        growth_row("all_hits", all_hits_in_a_stack),
        {"after_churn", {"generated"}, after_churn},
        {"cancel", {"generated"}, time_to_cancel},
        {"snap", {"bunny", "engine", "apartment", "flat", "instances", "swarm"}, slowest_snap}};
    add_variants(rows, "lasso", {"star", "tenfold"}, table_scenes(), lasso);
    return rows;
}

}  // namespace raypick::bench
