#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "oracle/benchmark/rebuild.hpp"
#include "raypick/all_hits.hpp"
#include "rows/rows.hpp"
#include "scene/scene_state.hpp"
#include "scenes/rays.hpp"

namespace raypick::bench {
namespace {

using oracle::Workload;

Result two_threads(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    const auto on = [&](unsigned threads) -> oracle::Contender {
        if (row == "all_hits") {
            return oracle::timed(
                [&stage, threads, rays = workload(context, stage, "one_ray").rays] {
                    static_cast<void>(raycast_all(stage.scene, rays, {}, {threads}));
                });
        }
        if (row != "build") return doing(stage.scene, workload(context, stage, row), {threads});
        return [=, rebuild = oracle::Rebuild(stage.scene)] { return rebuild.seconds(threads); };
    };
    const std::vector<double> times = oracle::best_times({on(2), on(1)}, context.rounds());
    return {times[0], {{"speedup", times[1] / times[0]}}};
}

Result ten_times_the_rays(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    const auto with = [&](std::size_t rays) {
        return doing(stage.scene,
                     oracle::make_workload(row, stage.scene, Camera(stage.view), rays));
    };
    const std::size_t rays = context.settings.options.rays / 2;
    return slowdown(context, with(10 * rays), with(rays));
}

Result tree_bytes(const Context& context) {
    const oracle::Rebuild rebuild(context.stage().scene);
    // The batch gives the scene whatever merged tree it can earn.
    doing(context.stage().scene, workload(context, context.stage(), "random"))();
    std::size_t bytes = detail::state_of(context.stage().scene).ray_trees->merged_bytes();
    std::size_t triangles = 0;
    for (const Mesh& mesh : rebuild.meshes()) {
        bytes += mesh.tree_bytes();
        triangles += mesh.triangle_count();
    }
    return {0,
            {{"bytes_per_triangle", static_cast<double>(bytes) / static_cast<double>(triangles)}}};
}

// Linux keeps a process's peak resident memory, and lets the process start it afresh.
void forget_peak_memory() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
}

double peak_gigabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) * 1024 / 1e9;
    }
    throw std::runtime_error("this system does not report peak memory");
}

// The whole process counts, with the caller's own arrays of vertices, rays and hits.
Result peak_memory(const Context& context) {
    context.stages.clear();
    forget_peak_memory();
    const scenes::Shape pile = scenes::rock_pile(static_cast<int>(context.count(145)));
    const double seconds = oracle::seconds_of([&] {
        const Scene scene = scenes::scene_of(pile);
        const scenes::Stage stage{scene, framed(scene.bounds(), Perspective{})};
        doing(scene, workload(context, stage, "clicks"), {})();
        doing(scene, workload(context, stage, "random"), {})();
    });
    return {seconds,
            {{"peak_gb", peak_gigabytes()}},
            std::to_string(pile.triangles.size()) + " triangles"};
}

// Every object passes the mask, so the two images are the same.
Result masked_image(const Context& context) {
    const scenes::Stage& stage = context.stage();
    Scene layered = stage.scene;
    for (const ObjectId object : layered.objects()) {
        layered.set_mask(object, 1U << static_cast<std::uint32_t>(object) % 4);
    }
    layered.commit();
    const Workload image = workload(context, stage, "image");
    return slowdown(context, doing(layered, image, {.threads = 1, .mask = 0xf}),
                    doing(stage.scene, image));
}

// The stage as a site 100 m across, centred on `place`.
scenes::Stage as_site(const scenes::Stage& stage, const glm::dvec3& place) {
    const Sphere ball = stage.scene.bounds().bounding_sphere();
    const glm::dmat4 move = scenes::translation(place) * scenes::scaling(50 / ball.radius) *
                            scenes::translation(-ball.centre);
    scenes::Stage site = stage;
    for (const ObjectId object : site.scene.objects()) {
        site.scene.set_transform(object, move * stage.scene.transform(object));
    }
    site.scene.commit();
    site.view.eye = linear::transform_point(move, stage.view.eye);
    site.view.target = linear::transform_point(move, stage.view.target);
    return site;
}

Result survey_coordinates(const Context& context, const std::string& row) {
    const auto at = [&](const glm::dvec3& place) {
        const scenes::Stage site = as_site(context.stage(), place);
        return doing(site.scene, workload(context, site, row));
    };
    return slowdown(context, at(scenes::survey_origin), at({0, 0, 0}));
}

Result along_edges(const Context& context) {
    const scenes::Stage& stage = context.stage();
    const auto side = static_cast<int>(stage.scene.bounds().max.x);
    const auto shifted = [&](const glm::dvec2& shift) {
        return doing(stage.scene, {Workload::Call::raycast,
                                   Camera(stage.view),
                                   {},
                                   scenes::rays_down_on_terrain(side, shift)});
    };
    return slowdown(context, shifted({0, 0}), shifted({0.13, 0.31}));
}

// A ray may have to meet every triangle of an awkward scene, so the batch starts small, and grows
// only while it is quick.
double rate_within_reason(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    double rate = 0;
    for (int shrink = 128; shrink > 0; shrink /= 2) {
        Perspective view = stage.view;
        view.width = std::max(view.width / shrink, 1);
        view.height = std::max(view.height / shrink, 1);
        const auto rays =
            static_cast<std::size_t>(view.width) * static_cast<std::size_t>(view.height);
        const double seconds =
            doing(stage.scene, oracle::make_workload(row, stage.scene, Camera(view), rays))();
        rate = static_cast<double>(rays) / seconds;
        if (seconds > 0.1) break;
    }
    return rate;
}

Result awkward_scene(const Context& context) {
    const double seconds = oracle::Rebuild(context.stage().scene).seconds(1);
    return {seconds,
            {{"build_seconds", seconds},
             {"image_rate", rate_within_reason(context, "image")},
             {"random_rate", rate_within_reason(context, "random")}}};
}

}  // namespace

std::vector<Row> scaling_rows() {
    std::vector<Row> rows;
    add_variants(rows, "threads",
                 {"image", "clicks", "random", "sky", "parallel", "all_hits", "build"},
                 table_scenes(), two_threads);
    add_variants(rows, "tenfold", {"clicks", "random"}, {"engine", "flat"}, ten_times_the_rays);
    add_variants(rows, "survey", {"image", "random"}, table_scenes(), survey_coordinates);
    rows.push_back({"tree_bytes", table_scenes(), tree_bytes});
    rows.push_back({"peak_memory", {"pile"}, peak_memory});
    rows.push_back({"masked", {"engine", "apartment", "instances"}, masked_image});
    rows.push_back({"along_edges", {"terrain"}, along_edges});
    rows.push_back({"awkward",
                    {"copies", "progression", "stadium", "damaged", "flattened", "crowd", "tangle"},
                    awkward_scene});
    return rows;
}

}  // namespace raypick::bench
