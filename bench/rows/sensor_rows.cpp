#include <algorithm>
#include <cmath>
#include <functional>

#include "embree_sensors.hpp"
#include "oracle/random.hpp"
#include "oracle/rays.hpp"
#include "oracle/surface_rays.hpp"
#include "raypick/pick.hpp"
#include "raypick/scanner.hpp"
#include "raypick/visibility.hpp"
#include "rows/rows.hpp"
#include "scenes/lenses.hpp"
#include "scenes/skies.hpp"

namespace raypick::bench {
namespace {

namespace embree = oracle::embree;

// This is one way for Embree to do a row. With a stride, it does only one part in so many.
struct Way {
    std::string name;
    std::function<void(std::size_t stride)> run;
};

// Calls `add(tree, mode, name)` for each layout and mode.
template <class Add>
void for_each_mode(const Context& context, const Add& add) {
    const oracle::Workload batch{oracle::Workload::Call::raycast, Camera(context.stage().view)};
    for (const embree::Tree& tree : embree_trees(context, false)) {
        for (const embree::Mode& mode : embree::modes_for(batch))
            add(tree, mode, tree.input->name() + ", " + mode.name);
    }
}

// Screens the ways on a part of the work, and gives the best three that are near the best.
std::vector<oracle::Rival> front_runners(const std::vector<Way>& ways, std::size_t stride) {
    std::vector<oracle::Contender> trials;
    trials.reserve(ways.size());
    for (const Way& way : ways) trials.push_back(oracle::timed([&] { way.run(stride); }));
    std::vector<double> times = oracle::best_times(trials, 2);
    std::vector<double> sorted = times;
    std::sort(sorted.begin(), sorted.end());
    std::vector<oracle::Rival> rivals;
    for (std::size_t i = 0; i < ways.size(); ++i) {
        if (times[i] > std::min(sorted[2], 1.25 * sorted[0])) continue;
        rivals.push_back({ways[i].name, oracle::timed([run = ways[i].run] { run(1); })});
    }
    return rivals;
}

// The scanner drives round a circle, and turns as it goes. From outside a model, most of a full
// turn would see nothing.
std::vector<glm::dmat4> drive(const scenes::Stage& stage, std::size_t count) {
    const Aabb bounds = stage.scene.bounds();
    const glm::dvec3 centre = bounds.contains(stage.view.eye) ? stage.view.eye : bounds.centre();
    const glm::dvec3 reach = bounds.half_extents() / 10.0;
    std::vector<glm::dmat4> poses;
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dvec2 at =
            oracle::on_circle(static_cast<double>(i) / static_cast<double>(count));
        poses.emplace_back(at.x, 0, at.y, 0, 0, 1, 0, 0, -at.y, 0, at.x, 0,
                           centre.x + reach.x * at.x, centre.y, centre.z + reach.z * at.y, 1);
    }
    return poses;
}

Result scan_row(const Context& context) {
    const Scene& scene = context.stage().scene;
    const std::size_t beams = std::max<std::size_t>(context.count(128), 8);
    const std::size_t firings = 8 * beams;
    const std::vector<Ray> sweep = oracle::lidar_sweep({0, 0, 0}, beams, firings);
    std::vector<glm::vec3> directions(sweep.size());
    for (std::size_t i = 0; i < sweep.size(); ++i)
        directions[i % beams * firings + i / beams] = sweep[i].direction;
    const std::vector<glm::dmat4> poses = drive(context.stage(), context.count(200));

    std::vector<Hit> ours(poses.size() * directions.size());
    std::vector<Hit> theirs(ours.size());
    std::vector<Way> ways;
    for_each_mode(
        context, [&](const embree::Tree& tree, const embree::Mode& mode, const std::string& name) {
            ways.push_back({name, [&, tree, mode](std::size_t stride) {
                                std::vector<glm::dmat4> some;
                                for (std::size_t i = 0; i < poses.size(); i += stride)
                                    some.push_back(poses[i]);
                                embree_scan(tree, mode, directions, firings, some, theirs);
                            }});
        });
    const auto run = [&] { scan(scene, Scanner(directions), poses, ours, {}, {.threads = 1}); };
    const oracle::Timing timing =
        oracle::race(ours.size(), oracle::timed(run), front_runners(ways, 67), context.rounds());
    const double tolerance = 1e-4 * scene.bounds().bounding_sphere().radius;
    require_agreement(ways.empty() ? 0 : ours.size(), [&](std::size_t row) {
        return ours[row].t == theirs[row].t || std::abs(ours[row].t - theirs[row].t) < tolerance;
    });
    return against_embree(timing);
}

// The sensors lie on the surfaces and have normals, or on a level grid at the height of the eye.
Study study_of(const Context& context, const std::string& variant) {
    const scenes::Stage& stage = context.stage();
    const std::size_t count = context.count(20'000);
    Study study;
    study.directions = variant.starts_with("sky") ? scenes::sky_patches()
                                                  : scenes::sun_positions(context.count(4000));
    if (variant.ends_with("grid")) {
        const Aabb box = stage.scene.bounds();
        const auto columns = static_cast<std::size_t>(std::sqrt(count));
        const auto share = [&](std::size_t i) {
            return (static_cast<double>(i) + 0.5) / static_cast<double>(columns + 1);
        };
        for (std::size_t i = 0; i < count; ++i) {
            study.points.emplace_back(std::lerp(box.min.x, box.max.x, share(i % columns)),
                                      stage.view.eye.y,
                                      std::lerp(box.min.z, box.max.z, share(i / columns)));
        }
        return study;
    }
    for (const Surface& at : oracle::random_surfaces(stage.scene, count)) {
        study.points.push_back(at.point);
        study.normals.push_back(at.normal);
    }
    return study;
}

// Embree's sets are sorted beforehand, and raypick pays for its own sorting.
Result exposure_row(const Context& context, const std::string& variant) {
    const Study study = study_of(context, variant);
    Study sorted = study;
    const std::vector<std::uint32_t> order = sort_for_embree(sorted);
    std::vector<double> ours(study.points.size());
    std::vector<double> theirs(ours.size());
    std::vector<Way> ways;
    for_each_mode(
        context, [&](const embree::Tree& tree, const embree::Mode& mode, const std::string& name) {
            for (const bool by_point : {true, false}) {
                ways.push_back({name + (by_point ? ", by point" : ", by direction"),
                                [&, tree, mode, by_point](std::size_t stride) {
                                    embree_exposure(tree, mode, sorted, by_point, stride, theirs);
                                }});
            }
        });
    const auto run = [&] {
        exposure(context.stage().scene, study.points, study.directions, ours,
                 {.normals = study.normals}, {.threads = 1});
    };
    const std::size_t pairs = ours.size() * study.directions.size();
    Result result = against_embree(
        oracle::race(pairs, oracle::timed(run),
                     front_runners(ways, variant.starts_with("sky") ? 3 : 13), context.rounds()));
    const double tolerance = 1 + static_cast<double>(study.directions.size()) / 500;
    require_agreement(ways.empty() ? 0 : ours.size(), [&](std::size_t i) {
        return std::abs(ours[order[i]] - theirs[i]) <= tolerance;
    });
    for (const double sum : ours) result.figures["seen"] += sum / static_cast<double>(pairs);
    return result;
}

// Each image has a camera of its own, as each photo does. A lens sees somewhat more than a pinhole.
Result lens_row(const Context& context, const std::string& variant) {
    const scenes::Stage& stage = context.stage();
    const Perspective& view = stage.view;
    const double focal = view.height / 2.0 / std::tan(view.fov_y / 2);
    std::vector<Hit> hits(static_cast<std::size_t>(view.width) * view.height);
    const auto images = [&](const Lens& lens) {
        return oracle::timed([&, lens] {
            for (int pose = 0; pose < 20; ++pose) {
                const glm::dvec2 turn = oracle::on_circle((pose - 10) / 400.0);
                const glm::dvec3 back = view.eye - view.target;
                const glm::dvec3 eye =
                    view.target + glm::dvec3(turn.x * back.x - turn.y * back.z, back.y,
                                             turn.y * back.x + turn.x * back.z);
                const Camera camera(
                    OpenCv{.intrinsics =
                               intrinsic_matrix(focal, focal, view.width / 2.0, view.height / 2.0),
                           .extrinsics = scenes::extrinsics_of({eye, view.target, view.up}),
                           .width = view.width,
                           .height = view.height,
                           .lens = lens});
                pick_image(stage.scene, camera, hits, {.threads = 1});
            }
        });
    };
    const Lens lens = variant == "fisheye"
                          ? Lens{LensModel::fisheye, {0.05, -0.01, 0.003, -0.0005}}
                          : Lens{LensModel::pinhole, {-0.28, 0.09, 0.001, -0.0007, -0.012}};
    return slowdown(context, images(lens), images({}));
}

}  // namespace

std::vector<Row> sensor_rows() {
    std::vector<Row> rows{{"scan", table_scenes(), scan_row}};
    add_variants(rows, "lens", {"distortion", "fisheye"}, table_scenes(), lens_row);
    add_variants(rows, "exposure", {"sky", "sun", "sky_grid", "sun_grid"},
                 {"apartment", "building"}, exposure_row);
    return rows;
}

}  // namespace raypick::bench
