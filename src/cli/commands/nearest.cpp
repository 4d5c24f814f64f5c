#include "raypick/nearest.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "cli/arguments.hpp"
#include "cli/bad_queries.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/results.hpp"
#include "cli/query_stream.hpp"
#include "raypick/winding.hpp"

namespace raypick::cli {
namespace {

struct NearestArguments : CommonArguments {
    QueryFileArguments queries;
    double max_distance = std::numeric_limits<double>::infinity();
    std::optional<InsideRule> rule;
    FilterArguments filters;
};

void add_nearest_options(Options& options, NearestArguments& arguments) {
    add_query_file_options(options, arguments.queries, "--points", "x,y,z").required();
    options.value("--max-distance", "D", "Look no farther than this",
                  [&](auto text) { arguments.max_distance = parse_non_negative(text); });
    options.choice<InsideRule>(
        "--rule", {{"even-odd", InsideRule::even_odd}, {"winding", InsideRule::winding}},
        "What is inside (default: even-odd); winding suits open meshes", arguments.rule);
    add_material_option(options, arguments);
    add_point_filter_options(options, arguments.filters);
    add_common_options(options, arguments);
}

std::vector<ResultColumn> nearest_columns() {
    std::vector<ResultColumn> columns = {{"query", CellType::count}};
    add_triangle_columns(columns);
    columns.push_back({"distance", CellType::f64, infinity});
    for (const char* title : {"x", "y", "z"}) columns.push_back({title, CellType::f64});
    columns.push_back({"inside", CellType::flag});
    return columns;
}

bool is_bad_point(const glm::dvec3& point) {
    return !(std::abs(point.x) <= max_coordinate && std::abs(point.y) <= max_coordinate &&
             std::abs(point.z) <= max_coordinate);
}

void hint_at_open_meshes(const io::Model& model, std::uint32_t mask) {
    for (const ObjectId object : model.scene.objects()) {
        if (!model.scene.is_visible(object) || (model.scene.mask(object) & mask) == 0) continue;
        const std::size_t open_edges = model.scene.mesh(object).count_open_edges();
        if (open_edges == 0) continue;
        return print_note(
            fmt::format("hint: object {} has {}, so \"inside\" may be wrong; --rule winding allows "
                        "for holes, and for solids in several parts",
                        static_cast<std::uint32_t>(object), counted(open_edges, "open edge")));
    }
}

int run_nearest(const NearestArguments& arguments) {
    refuse_embree(arguments);
    check_table_output(arguments);
    QueryStream<glm::dvec3> stream(arguments.queries, io::point_columns, arguments.threads);
    Output output(arguments.output);
    const io::Model model = load_models(arguments, arguments.filters);
    const Query query = make_query(arguments.filters, arguments.threads);

    const std::vector<ResultColumn> columns = nearest_columns();
    const TableNames names(arguments, model);
    TableWriter writer(output, choose_format(arguments, output), names.with_material(columns),
                       names.all(), arguments.threads);
    BadQueries bad;
    std::vector<NearestPoint> found;
    std::vector<std::uint8_t> is_inside;
    std::size_t done = 0;
    bool found_any = false;
    stream.for_each_batch(!output.is_terminal(), [&](std::span<const glm::dvec3> points) {
        bad.check(points, is_bad_point);
        found.resize(points.size());
        is_inside.resize(points.size());
        nearest_point(model.scene, points, found, {arguments.max_distance}, query);
        inside(model.scene, points, is_inside, arguments.rule.value_or(InsideRule::even_odd),
               query);
        writer.write(points.size(), [&](std::size_t row, RowPrinter& printer) {
            printer.count(done + row);
            if (const NearestPoint& nearest = found[row]) {
                print_triangle(printer, model, nearest.object, nearest.triangle);
                printer.f64(nearest.distance);
                for (int axis = 0; axis < 3; ++axis) printer.f64(nearest.point[axis]);
            } else {
                // A point deep inside can be beyond --max-distance, and is still inside.
                for (std::size_t i = 2; i < columns.size(); ++i) printer.empty();
            }
            printer.flag(is_inside[row] != 0);
            if (found[row]) names.print_material(printer, found[row].object, found[row].triangle);
        });
        done += points.size();
        for (const NearestPoint& nearest : found) found_any = found_any || nearest;
        return !output.is_closed();
    });
    writer.finish();
    if (output.is_closed()) return 0;

    bad.warn("point",
             fmt::format("with a coordinate that is not finite, or is beyond {},", max_coordinate));
    if (done > 0 && !arguments.rule && !arguments.quiet) hint_at_open_meshes(model, query.mask);
    if (done > 0 && !found_any) {
        print_note("hint: every point missed; the model spans " + rounded(model.scene.bounds()));
    }
    return 0;
}

}  // namespace

Command nearest_command() {
    return make_command(
        {.name = "nearest",
         .summary = "Find the nearest point of the model to each point",
         .examples = "  raypick nearest part.stl --points scan.csv -o deviation.csv"},
        add_nearest_options, run_nearest);
}

}  // namespace raypick::cli
