#include "cli/arguments.hpp"

#include <fmt/format.h>

#include "base/system/files.hpp"
#include "cli/values.hpp"
#include "io/printable.hpp"
#include "raypick/points_and_lines.hpp"

namespace raypick::cli {
namespace {

glm::dvec4 parse_plane(std::string_view text) {
    const glm::dvec4 plane = parse_list(text, 4);
    if (glm::dvec3(plane) == glm::dvec3(0)) throw UsageError(io::excerpt(text) + " has no normal");
    return plane;
}

float parse_size_px(std::string_view text) {
    const double size = parse_number(text);
    if (size <= max_size_px && size > 0 && static_cast<float>(size) > 0)
        return static_cast<float>(size);
    throw UsageError(
        fmt::format("{} is not above 0 and at most {}", io::excerpt(text), max_size_px));
}

void add_model_options(Options& options, CommonArguments& arguments) {
    options.heading("Reading the models");
    options.flag("--points-and-lines", "Read points and lines beside the faces",
                 arguments.points_and_lines);
    options.value("--point-size", "PX", "The diameter of each point (default: 3)",
                  [&](auto text) { arguments.point_size_px = parse_size_px(text); });
    options.value("--line-width", "PX", "The width of each line (default: 1)",
                  [&](auto text) { arguments.line_width_px = parse_size_px(text); });
    options.flag("--cutouts", "Pass where a glTF MASK material is clear", arguments.cutouts);
    options.choice<io::Split>("--split",
                              {{"none", io::Split::none}, {"material", io::Split::material}},
                              "Make an object of each material of a node", arguments.split);
    options.flag("--allow-outside-files", "Let a model read files outside its own folder",
                 arguments.allow_outside_files);
    options.flag("--keep-units-and-axes", "Do not scale a model to metres, or turn it to Y up",
                 arguments.keep_units_and_axes);
    options.value(
        "--memory-limit", "MIB", "What one file may expand to (default: by the file's size)",
        [&](auto text) { arguments.memory_limit_mib = parse_whole(text, 0, 0x7fffffff); });
}

}  // namespace

Option add_common_options(Options& options, CommonArguments& arguments, const char* output_help) {
    options.operands("MODEL",
                     "OBJ, PLY, STL, OFF, glTF, 3MF, XYZ, LAS or .raypick files, as one scene",
                     [&](auto file) { arguments.models.push_back(base::path_of(file)); });
    add_model_options(options, arguments);
    options.heading("Common");
    const Option output = options.file("-o,--output", "FILE", output_help, arguments.output);
    options.choice<TableFormat>(
        "--format",
        {{"table", TableFormat::table}, {"csv", TableFormat::csv}, {"json", TableFormat::json}},
        "Default: table on a terminal, else csv", arguments.format);
    options.value("--threads", "N", "The most threads to use (default: 0, which is all)",
                  [&](auto text) { arguments.threads = parse_whole(text, 0, 1 << 16); });
    options.choice<Backend>("--backend",
                            {{"raypick", Backend::raypick}, {"embree", Backend::embree}},
                            "Who answers the rays (default: raypick)", arguments.backend);
    options.flag("-q,--quiet", "No notes, hints or progress", arguments.quiet);
    return output;
}

Option add_material_option(Options& options, CommonArguments& arguments, const char* help) {
    return options.flag("--material", help, arguments.with_material);
}

void refuse_embree(const CommonArguments& arguments) {
    if (arguments.backend != Backend::embree) return;
    throw UsageError(
        "--backend embree answers only the nearest hit and --any: not select, nearest, exposure, "
        "--all, --radius, --snap, --bounds-only or --cap-sections");
}

Option add_point_filter_options(Options& options, FilterArguments& filters) {
    options.heading("What can be hit");
    const Option section =
        options
            .value("--section", "A,B,C,D", "Keep only Ax+By+Cz+D >= 0 (repeatable)",
                   [&](auto text) { filters.section_planes.push_back(parse_plane(text)); })
            .repeatable();
    options
        .value("--hide", "NAME", "Leave out objects and nodes; * and ? are wild (repeatable)",
               [&](auto text) { filters.hidden.emplace_back(text); })
        .repeatable();
    options
        .value("--hide-material", "NAME", "Leave out what has this material, likewise",
               [&](auto text) { filters.hidden_materials.emplace_back(text); })
        .repeatable();
    options.value("--mask", "BITS", "Only objects on these layers, which a pack can hold",
                  [&](auto text) { filters.mask = parse_whole(text, 0, all_layers); });
    return section;
}

Option add_oracle_filter_options(Options& options, FilterArguments& filters) {
    const Option section = add_point_filter_options(options, filters);
    options.choice<Cull>("--cull",
                         {{"none", Cull::none}, {"back", Cull::back}, {"front", Cull::front}},
                         "Pass through these faces", filters.cull);
    return section;
}

Option add_ray_filter_options(Options& options, FilterArguments& filters) {
    const Option section = add_oracle_filter_options(options, filters);
    const Option boxes = options.flag(
        "--bounds-only", "Hit objects' boxes instead of their triangles", filters.bounds_only);
    options
        .flag("--cap-sections", "Give closed objects a face where --section cuts them",
              filters.cap_sections)
        .needs(section)
        .excludes(boxes);
    return section;
}

void check_backend(const CommonArguments& arguments, const FilterArguments& filters) {
    if (filters.bounds_only || filters.cap_sections) refuse_embree(arguments);
}

Query make_query(const FilterArguments& filters, unsigned threads) {
    return {.threads = threads,
            .mask = filters.mask,
            .cull = filters.cull,
            .section_planes = filters.section_planes,
            .bounds_only = filters.bounds_only,
            .from_surface = filters.from_surface,
            .to_surface = filters.to_surface,
            .cap_sections = filters.cap_sections};
}

Option add_query_file_options(Options& options, QueryFileArguments& file, const char* name,
                              std::string_view contents) {
    const Option path = options.input_file(
        name, "FILE", "CSV or .npy of " + std::string(contents) + "; - is stdin", file.path);
    options.choice<io::DecimalMark>(
        "--decimal", {{"point", io::DecimalMark::point}, {"comma", io::DecimalMark::comma}},
        "The file's decimal mark (default: detect it)", file.decimal);
    return path;
}

Option add_all_hits_options(Options& options, AllHitsArguments& all) {
    const Option flag = options.flag("--all", "A row for every hit, nearest first", all.wanted);
    options
        .value("--max-hits", "N", "With --all, only the nearest N",
               [&](auto text) { all.max_hits = parse_whole(text, 1, 0xffffffff); })
        .needs(flag);
    return flag;
}

Option add_ray_count_option(Options& options, std::size_t& count) {
    return options.value("--count", "N", "Rays in each random set (default: 1000000)",
                         [&](auto text) { count = parse_whole(text, 1, 100'000'000); });
}

}  // namespace raypick::cli
