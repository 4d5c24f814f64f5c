#include <algorithm>
#include <cmath>

#include "embree_recipes.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/nearest.hpp"
#include "rows/rows.hpp"

namespace raypick::bench {
namespace {

namespace embree = oracle::embree;

Result all_hits(const Context& context, const std::string& kind) {
    const scenes::Stage& stage = context.stage();
    std::vector<Ray> rays =
        workload(context, stage, kind == "pixels" ? "coherent_64" : "one_ray").rays;
    rays.resize(rays.size() / 2);

    Lists<Hit> ours;
    Lists<Hit> theirs;
    std::vector<oracle::Rival> rivals;
    for (const embree::Tree& tree : embree_trees(context, true)) {
        const auto in_form = [&](bool as_packets) {
            return oracle::timed(
                [&, tree, as_packets] { theirs = embree_all_hits(tree, rays, as_packets); });
        };
        rivals.push_back({tree.input->name() + ", single rays", in_form(false)});
        if (kind == "pixels")
            rivals.push_back({tree.input->name() + ", packets of 8, coherent", in_form(true)});
    }
    const auto run = [&] { ours = raycast_all(stage.scene, rays, {}, {.threads = 1}); };
    Result result =
        against_embree(oracle::race(rays.size(), oracle::timed(run), rivals, context.rounds()));
    require_agreement(theirs.size(),
                      [&](std::size_t row) { return ours[row].size() == theirs[row].size(); });
    result.figures["hits"] =
        static_cast<double>(ours.items.size()) / static_cast<double>(rays.size());
    return result;
}

// Embree's point query can be far quicker from a small radius that grows than from no limit.
float best_first_radius(const embree::Tree& tree, std::span<const glm::dvec3> sample,
                        const Aabb& bounds) {
    const auto size = static_cast<float>(bounds.bounding_sphere().radius);
    std::vector<float> distances(sample.size());
    float best_radius = infinity;
    double best_seconds = infinity;
    for (const float radius : {size / 256, size / 64, size / 16, size / 4, infinity}) {
        const auto trial =
            oracle::timed([&] { embree_distances(tree, sample, radius, distances); });
        const double seconds = oracle::best_times({trial}, 3).front();
        if (seconds > 3 * best_seconds) break;  // Among instances, larger radii take minutes.
        if (seconds < best_seconds) {
            best_radius = radius;
            best_seconds = seconds;
        }
    }
    return best_radius;
}

Result nearest_points(const Context& context) {
    const Scene& scene = context.stage().scene;
    const Aabb bounds = scene.bounds();
    scenes::Random random(1);
    // Embree takes milliseconds a point among unevenly scaled instances.
    std::vector<glm::dvec3> points(context.count(context.scene == "instances" ? 2000 : 30'000));
    for (glm::dvec3& point : points) point = random.in_box(bounds);

    std::vector<NearestPoint> ours(points.size());
    std::vector<float> theirs(points.size());
    std::vector<oracle::Rival> rivals;
    for (const embree::Tree& tree : embree_trees(context, false)) {
        const float radius =
            best_first_radius(tree, std::span(points).first(points.size() / 50 + 1), bounds);
        rivals.push_back(
            {tree.input->name() + (radius < infinity ? ", growing radius" : ", no limit"),
             oracle::timed([&, tree, radius] { embree_distances(tree, points, radius, theirs); })});
    }
    const auto run = [&] { nearest_point(scene, points, ours, {}, {.threads = 1}); };
    const oracle::Timing timing =
        oracle::race(points.size(), oracle::timed(run), rivals, context.rounds());

    const double tolerance = 1e-5 * bounds.bounding_sphere().radius;
    require_agreement(rivals.empty() ? 0 : points.size(), [&](std::size_t row) {
        return std::abs(ours[row].distance - theirs[row]) <= tolerance;
    });
    return against_embree(timing);
}

}  // namespace

std::vector<Row> query_rows() {
    std::vector<Row> rows;
    add_variants(rows, "all_hits", {"pixels", "random"}, table_scenes(), all_hits);
    rows.push_back({"nearest", table_scenes(), nearest_points});
    return rows;
}

}  // namespace raypick::bench
