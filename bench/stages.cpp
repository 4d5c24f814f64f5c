#include "stages.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "raypick/io/model.hpp"

namespace raypick::bench {
namespace {

struct RealModel {
    std::string_view name;
    std::string_view file;
    // From the centre of the model's box, in half extents of the box.
    glm::dvec3 eye;
    glm::dvec3 target;
};

constexpr std::array<RealModel, 4> real_models{{
    {"bunny", "bunny.obj", {0, -0.2, 2.2}, {0, -0.3, 0}},
    {"engine", "2CylinderEngine.glb", {0.35, 1.3, 2.6}, {0.05, 0, 0}},
    {"apartment", "dream-apartment.glb", {0.8, 0.3, -0.22}, {0.1, -0.9, 0.2}},
    {"closed_bunny", "bunny00.off", {0, -0.3, 0}, {1, 0, 0}},
}};

const RealModel* find_real_model(std::string_view name) {
    const auto* found = std::find_if(real_models.begin(), real_models.end(),
                                     [&](const RealModel& model) { return model.name == name; });
    return found != real_models.end() ? found : nullptr;
}

scenes::Stage load_stage(const std::string& name, const Settings& settings) {
    const RealModel* model = find_real_model(name);
    if (model == nullptr) return scenes::stage(name, settings.size);
    const Scene scene = io::load(settings.models / model->file, {.attributes = false}).scene;
    const Aabb box = scene.bounds();
    return {scene,
            {.eye = box.centre() + model->eye * box.half_extents(),
             .target = box.centre() + model->target * box.half_extents()}};
}

}  // namespace

std::optional<std::filesystem::path> model_file(const std::string& scene,
                                                const Settings& settings) {
    const RealModel* model = find_real_model(scene);
    if (model == nullptr) return std::nullopt;
    return settings.models / model->file;
}

const scenes::Stage& Stages::stage(const std::string& name) {
    if (!stage_ || name != name_) {
        clear();
        stage_ = load_stage(name, settings_);
        name_ = name;
        if (settings_.size == scenes::Size::small) {
            stage_->view.width /= 20;
            stage_->view.height /= 20;
        }
    }
    return *stage_;
}

oracle::Benchmark& Stages::benchmark(const std::string& name) {
    const scenes::Stage& current = stage(name);
    if (!benchmark_) benchmark_.emplace(current.scene, Camera(current.view), settings_.options);
    return *benchmark_;
}

void Stages::clear() {
    benchmark_.reset();
    stage_.reset();
}

}  // namespace raypick::bench
