// Snapping to model edges, section caps and cut-outs.
#include <algorithm>
#include <numbers>
#include <numeric>
#include <vector>

#include "raypick/raypick.hpp"
#include "rows/rows.hpp"
#include "scenes/clouds.hpp"
#include "scenes/transforms.hpp"

namespace raypick::bench {
namespace {

// The plane goes through the view's target, and takes away the side towards the eye.
glm::dvec4 section_of(const scenes::Stage& stage) {
    const glm::dvec3 normal = glm::normalize(stage.view.target - stage.view.eye);
    return {normal, -glm::dot(normal, stage.view.target)};
}

// Each cursor is over the model. The first snaps, which find the edges, are timed apart.
Result model_snaps(const Context& context, const std::string& kind) {
    const scenes::Stage& stage = context.stage();
    const Camera camera(stage.view);
    const glm::dvec4 plane = section_of(stage);
    const bool is_cut = kind == "section";
    const Query query{
        .threads = 1, .section_planes = {&plane, is_cut ? 1U : 0U}, .cap_sections = is_cut};
    const SnapOptions options{.to = SnapTo::vertex_or_edge,
                              .crease_angle = std::numbers::pi / 6,
                              .section_edges = is_cut};
    scenes::Random random(1);
    std::vector<oracle::Contender> snaps;
    for (int tries = 0; tries < 100'000 && snaps.size() < context.count(1000); ++tries) {
        const glm::vec2 cursor{random.uniform(0, camera.width() - 1),
                               random.uniform(0, camera.height() - 1)};
        if (pick(stage.scene, camera, cursor, query))
            snaps.push_back(
                oracle::timed([&, cursor] { snap(stage.scene, camera, cursor, options, query); }));
    }
    if (snaps.empty()) throw std::runtime_error("the camera sees nothing");
    const std::vector<double> first = oracle::best_times(snaps, 1);
    const std::vector<double> times = oracle::best_times(snaps, context.rounds());
    const double mean =
        std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    return {mean,
            {{"mean_ms", 1e3 * mean},
             {"slowest_ms", 1e3 * std::ranges::max(times)},
             {"slowest_first_ms", 1e3 * std::ranges::max(first)}}};
}

oracle::Contender picking(const Scene& scene, const Camera& camera, const Query& query) {
    const auto image = std::make_shared<std::vector<Hit>>(static_cast<std::size_t>(camera.width()) *
                                                          camera.height());
    return oracle::timed([=] { pick_image(scene, camera, *image, query); });
}

Result caps(const Context& context) {
    const scenes::Stage& stage = context.stage();
    const Camera camera(stage.view);
    const glm::dvec4 plane = section_of(stage);
    return slowdown(context,
                    picking(stage.scene, camera,
                            {.threads = 1, .section_planes = {&plane, 1}, .cap_sections = true}),
                    picking(stage.scene, camera, {.threads = 1, .section_planes = {&plane, 1}}));
}

// A bush has a few large leaves and a tree many small ones, and a wood is 400 bushes.
Result cutouts(const Context& context) {
    const AlphaMask mask = scenes::leaf_mask(512);
    const bool is_wood = context.scene == "wood", is_tree = context.scene == "tree";
    const auto plants = [&](const AlphaMask* with) {
        const Mesh plant = scenes::foliage(static_cast<int>(context.count(is_tree ? 50'000 : 2000)),
                                           is_tree ? 0.025 : 0.12, with);
        Scene scene;
        for (int i = 0; i < (is_wood ? 400 : 1); ++i) {
            const int row = i / 20;
            scene.add(plant, scenes::translation({2.5 * (i % 20), 0, -2.5 * row}));
        }
        scene.commit();
        return scene;
    };
    const Camera camera(is_wood ? Perspective{.eye = {24, 8, 8}, .target = {24, 0, -12}}
                                : Perspective{.eye = {0, 0, 2.8}, .target = {0, 0, 0}});
    return slowdown(context, picking(plants(&mask), camera, {.threads = 1}),
                    picking(plants(nullptr), camera, {.threads = 1}));
}

}  // namespace

std::vector<Row> drawn_rows() {
    std::vector<Row> rows{{"caps", {"engine", "apartment", "building"}, caps},
                          {"cutouts", {"bush", "tree", "wood"}, cutouts}};
    add_variants(rows, "snap", {"creases", "section"}, {"engine", "apartment", "building"},
                 model_snaps);
    return rows;
}

}  // namespace raypick::bench
