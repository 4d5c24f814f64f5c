#include "cli/commands/targets.hpp"

#include "cli/commands/names.hpp"

namespace raypick::cli {

void add_target_options(Options& options, TargetArguments& targets) {
    options
        .value("--targets", "NAME", "Objects and nodes that win within the radius (repeatable)",
               [&](auto text) { targets.names.emplace_back(text); })
        .repeatable();
    options.value("--targets-mask", "BITS", "Layers that do so, which a pack can hold",
                  [&](auto text) { targets.mask = parse_whole(text, 1, all_layers); });
}

Query set_target_layers(const TargetArguments& targets, io::Model& model, Query query) {
    if (!targets.any()) return query;
    constexpr std::uint32_t seen_layer = 1;
    Scene& scene = model.scene;
    for (const ObjectId object : scene.objects()) {
        const std::uint32_t mask = scene.mask(object);
        const std::uint32_t layers = seen_layer | ((mask & targets.mask) != 0 ? target_layer : 0);
        scene.set_mask(object, (mask & query.mask) != 0 ? layers : 0);
    }
    for (const ObjectId object : objects_named(model, targets.names, "--targets")) {
        if (scene.mask(object) != 0) scene.set_mask(object, seen_layer | target_layer);
    }
    scene.commit(query.threads);
    query.mask = all_layers;
    return query;
}

}  // namespace raypick::cli
