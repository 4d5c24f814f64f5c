#include "rows/rows.hpp"

#include <memory>
#include <utility>

namespace raypick::bench {

void add_variants(std::vector<Row>& rows, const std::string& name,
                  const std::vector<std::string>& variants, const std::vector<std::string>& scenes,
                  Result (*run)(const Context& context, const std::string& variant)) {
    const std::string prefix = name + "_";
    for (const std::string& variant : variants) {
        rows.push_back({prefix + variant, scenes,
                        [=](const Context& context) { return run(context, variant); }});
    }
}

std::vector<oracle::embree::Tree> embree_trees(const Context& context, bool filters) {
    std::vector<oracle::embree::Tree> trees;
    if (!context.settings.options.embree) return trees;
    const oracle::embree::Device device = oracle::embree::make_device();
    for (const auto& input : oracle::competing_inputs(context.stage().scene)) {
        trees.push_back(oracle::embree::build(
            device, input, {.quality = oracle::embree::Quality::high, .filters = filters}));
    }
    return trees;
}

Result against_embree(const oracle::Timing& timing) {
    const auto count = static_cast<double>(timing.count);
    Result result{
        timing.raypick_seconds, {{"rate", count / timing.raypick_seconds}}, timing.embree_mode};
    if (timing.embree_seconds > 0) {
        result.figures["embree_rate"] = count / timing.embree_seconds;
        result.figures["ratio"] = timing.ratio();
    }
    return result;
}

Result slowdown(const Context& context, const oracle::Contender& changed,
                const oracle::Contender& plain) {
    const std::vector<double> times = oracle::best_times({changed, plain}, context.rounds());
    return {times[0], {{"slowdown", times[0] / times[1]}}};
}

oracle::Workload workload(const Context& context, const scenes::Stage& stage,
                          const std::string& row) {
    return oracle::make_workload(row, stage.scene, Camera(stage.view),
                                 context.settings.options.rays);
}

oracle::Contender doing(const Scene& scene, oracle::Workload work, const Query& query) {
    const auto answers = std::make_shared<oracle::Answers>(work);
    const auto shared = std::make_shared<const oracle::Workload>(std::move(work));
    return oracle::timed([=] { oracle::run_raypick(scene, *shared, *answers, query); });
}

}  // namespace raypick::bench
