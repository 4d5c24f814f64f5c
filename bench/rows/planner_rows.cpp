// Where a ray's time goes, how well the planner chooses, and what parts and far sites cost.
#include <algorithm>
#include <cmath>

#include "rows/rows.hpp"
#include "scenes/batches.hpp"
#include "scenes/building.hpp"

namespace raypick::bench {
namespace {

using bvh::Step;
using detail::Traversal;

// The interleaved kernel's steps are those of a ray that goes alone.
Result count_steps(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    const oracle::Workload work = workload(context, stage, row);
    const double seconds = doing(stage.scene, work)();
    const bvh::Steps steps = scenes::steps_of(stage.scene, work, Traversal::interleaved);
    const auto per_ray = [&](Step step) {
        return static_cast<double>(steps[step]) / static_cast<double>(work.size());
    };
    return {seconds,
            {{"nodes", per_ray(Step::node)},
             {"leaves", per_ray(Step::leaf)},
             {"objects", per_ray(Step::object)},
             {"triangles", per_ray(Step::triangle)}}};
}

// Times the planner's choice over the best forced kernel, on each kind of batch.
Result planner(const Context& context) {
    const scenes::Stage& stage = context.stage();
    doing(stage.scene, workload(context, stage, "random"))();
    const std::vector<scenes::Batch> batches =
        scenes::planner_batches(stage, std::max<std::size_t>(context.count(24'576), 256));
    Result result{
        0, {{"worst", 0}, {"over_a_quarter", 0}, {"batches", static_cast<double>(batches.size())}}};
    double sum_of_logs = 0;
    for (const scenes::Batch& batch : batches) {
        oracle::Answers answers(batch.work);
        const auto by = [&](Traversal traversal) {
            return oracle::timed(
                [&, traversal] { scenes::run_by({traversal}, stage.scene, batch.work, answers); });
        };
        std::vector<oracle::Contender> contenders{by(Traversal::automatic)};
        for (const Traversal rival : batch.rivals) {
            // A kernel that is far behind could take minutes to time.
            if (scenes::steps_of(stage.scene, batch.work, rival).cost() <
                3 * scenes::steps_of(stage.scene, batch.work).cost())
                contenders.push_back(by(rival));
        }
        const std::vector<double> times = oracle::best_times(contenders, 3 * context.rounds());
        const double ratio = times[0] / *std::min_element(times.begin(), times.end());
        result.seconds += times[0];
        sum_of_logs += std::log(ratio);
        result.figures["over_a_quarter"] += ratio > 1.25 ? 1 : 0;
        if (ratio <= result.figures["worst"]) continue;
        result.figures["worst"] = ratio;
        result.label = batch.name;
    }
    result.figures["mean"] = std::exp(sum_of_logs / static_cast<double>(batches.size()));
    return result;
}

Result parts(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    const oracle::Workload work = workload(context, stage, row);
    return slowdown(context, doing(stage.scene, work),
                    doing(scenes::as_one_mesh(stage.scene), work));
}

// One object in a hundred has been put in its place again, and so has left the merged tree.
Result after_edits(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    Scene edited = stage.scene;
    const oracle::Workload work = workload(context, stage, row);
    oracle::Answers answers(work);
    const auto edit = [&] {
        for (std::uint32_t id = 0; id < edited.id_count(); id += 100)
            edited.set_transform(ObjectId{id}, edited.transform(ObjectId{id}));
        edited.commit(1);
    };
    const auto each_frame = [&](const Scene& scene, bool edits) {
        return oracle::timed([&, edits] {
            if (edits) edit();
            oracle::run_raypick(scene, work, answers, {.threads = 1});
        });
    };
    return slowdown(context, each_frame(edited, true), each_frame(stage.scene, false));
}

// The stage is at survey coordinates, with two copies of it at the origin or without.
Result far_site(const Context& context, const std::string& row) {
    const scenes::Stage& stage = context.stage();
    const auto with_copies = [&](int copies) {
        scenes::Stage site{{}, stage.view};
        for (int copy = 0; copy <= copies; ++copy) {
            const glm::dmat4 move = scenes::translation(copy == 0 ? scenes::survey_origin
                                                                  : glm::dvec3(0, 0, 200 * copy));
            for (const ObjectId object : stage.scene.objects()) {
                const Mesh mesh = stage.scene.mesh(object);
                site.scene.add(context.scene == "building"
                                   ? Mesh(mesh.float_positions(), mesh.triangles())
                                   : mesh,
                               move * stage.scene.transform(object));
            }
        }
        site.scene.commit();
        site.view.eye += scenes::survey_origin;
        site.view.target += scenes::survey_origin;
        return site;
    };
    const scenes::Stage alone = with_copies(0);
    const oracle::Workload work = workload(context, alone, row);
    return slowdown(context, doing(with_copies(2).scene, work), doing(alone.scene, work));
}

}  // namespace

std::vector<Row> planner_rows() {
    std::vector<Row> rows{{"planner", table_scenes(), planner}};
    add_variants(rows, "steps", {"random", "occluded", "bounce", "sky"}, table_scenes(),
                 count_steps);
    add_variants(rows, "parts", {"image", "random", "occluded", "sky", "one_ray"},
                 {"engine", "building"}, parts);
    add_variants(rows, "edited", {"clicks_1000", "one_ray"}, {"building"}, after_edits);
    add_variants(rows, "sites", {"image", "random"}, {"building", "swarm"}, far_site);
    return rows;
}

}  // namespace raypick::bench
