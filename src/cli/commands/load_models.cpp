#include "cli/commands/load_models.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "cli/commands/hide_materials.hpp"
#include "cli/commands/names.hpp"
#include "cli/console.hpp"
#include "cli/output/destination.hpp"
#include "io/model/load.hpp"

namespace raypick::cli {
namespace {

// Instances go on sharing their points or lines, so that a pack holds each once.
void resize_points_and_lines(Scene& scene, const CommonArguments& arguments) {
    if (!arguments.point_size_px && !arguments.line_width_px) return;
    std::unordered_map<Points, Points> points;
    std::unordered_map<Lines, Lines> lines;
    for (const ObjectId object : scene.objects()) {
        if (arguments.point_size_px && scene.kind(object) == ObjectKind::points) {
            const Points old = scene.points(object);
            scene.set_points(
                object,
                points.try_emplace(old, old.with_size(*arguments.point_size_px)).first->second);
        } else if (arguments.line_width_px && scene.kind(object) == ObjectKind::lines) {
            const Lines old = scene.lines(object);
            scene.set_lines(
                object,
                lines.try_emplace(old, old.with_width(*arguments.line_width_px)).first->second);
        }
    }
    const std::string advice =
        arguments.points_and_lines ? "" : "; --points-and-lines reads any that its files have";
    if (arguments.point_size_px && points.empty())
        print_note("hint: --point-size changed nothing, as the model has no points" + advice);
    if (arguments.line_width_px && lines.empty())
        print_note("hint: --line-width changed nothing, as the model has no lines" + advice);
}

void hint_at_uncapped(const Scene& scene) {
    const std::vector<ObjectId> objects = scene.objects();
    const auto open = std::count_if(objects.begin(), objects.end(), [&](ObjectId object) {
        return scene.is_visible(object) && !scene.mesh(object).is_closed();
    });
    if (open == 0) return;
    print_note("hint: --cap-sections gives no cap to an object that has open edges: " +
               std::to_string(open) + " of " + std::to_string(objects.size()) + " here");
}

}  // namespace

io::Model load_models(const CommonArguments& arguments, const FilterArguments& filters,
                      Attributes attributes, const std::filesystem::path& other_output) {
    const Progress progress("loading");
    const io::LoadOptions options{.threads = arguments.threads,
                                  .attributes = attributes == Attributes::keep,
                                  .allow_outside_files = arguments.allow_outside_files,
                                  .keep_units_and_axes = arguments.keep_units_and_axes,
                                  .memory_limit_mib = arguments.memory_limit_mib,
                                  .points_and_lines = arguments.points_and_lines,
                                  .cutouts = arguments.cutouts,
                                  .split = arguments.split};
    std::vector<std::filesystem::path> side_files;
    io::Model model = io::load_with_side_files(arguments.models, options, side_files);
    check_not_replaced(side_files, arguments.output);
    if (!other_output.empty()) check_not_replaced(side_files, other_output);

    for (const std::string& note : model.notes) print_note(note);
    resize_points_and_lines(model.scene, arguments);
    model.scene.set_visible(objects_named(model, filters.hidden, "--hide"), false);
    if (!filters.hidden_materials.empty()) {
        hide_materials(model, materials_named(model, filters.hidden_materials, "--hide-material"),
                       arguments.threads);
    }
    model.scene.commit(arguments.threads);
    if (filters.cap_sections) hint_at_uncapped(model.scene);
    return model;
}

}  // namespace raypick::cli
