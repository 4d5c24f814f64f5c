#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/console.hpp"
#include "cli/models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/report.hpp"
#include "io/files.hpp"

namespace raypick::cli {
namespace {

void add_pack_options(Options& options, CommonArguments& arguments) {
    add_common_options(options, arguments, "SCENE.raypick").required();
}

int run_pack(const CommonArguments& arguments) {
    // Packing a pack again loses nothing, so it may be replaced. A link's name proves nothing.
    std::vector<std::filesystem::path> originals = arguments.models;
    std::erase_if(originals, [&](const std::filesystem::path& model) {
        std::error_code absent;
        return io::extension_of(arguments.output) == ".raypick" &&
               io::extension_of(canonical(model, absent)) == ".raypick";
    });
    check_not_replaced(originals, arguments.output);
    Output output = open_binary_output(arguments, {".raypick"});
    const io::Model model = load_models(arguments, {}, Attributes::keep);
    const std::string bytes = io::save_bytes(model);
    output.write(bytes);
    output.commit();
    if (output.is_closed()) return 0;

    const std::size_t objects = model.scene.object_count();
    const PartCounts parts = count_parts(model.scene);
    ReportRow row = {{"objects", objects}, {"triangles", parts.triangles}, {"bytes", bytes.size()}};
    if (parts.has_points_or_lines())
        row.insert(row.end(), {{"segments", parts.segments}, {"points", parts.points}});
    print_summary(arguments,
                  fmt::format("packed {} and {} in {}", counted(objects, "object"), parts.text(),
                              counted(bytes.size(), "byte")),
                  row);
    return 0;
}

}  // namespace

Command pack_command() {
    return make_command({.name = "pack",
                         .summary = "Save models as one file that opens quickly",
                         .examples = "  raypick pack site.glb crane.obj -o scene.raypick"},
                        add_pack_options, run_pack);
}

}  // namespace raypick::cli
