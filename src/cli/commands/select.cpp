#include "raypick/select.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/results.hpp"
#include "cli/query_stream.hpp"
#include "cli/view.hpp"
#include "raypick/error.hpp"

namespace raypick::cli {
namespace {

struct SelectArguments : CommonArguments {
    std::optional<glm::dvec4> rect;
    QueryFileArguments lasso;
    bool through = false;
    bool wholly_inside = false;
    bool subpixel = false;
    bool triangles = false;
    CameraArguments camera;
    FilterArguments filters;
};

void add_select_options(Options& options, SelectArguments& arguments) {
    const Option rect = options.value("--rect", "X0,Y0,X1,Y1", "Two corner pixels, both included",
                                      [&](auto text) { arguments.rect = parse_list(text, 4); });
    add_query_file_options(options, arguments.lasso, "--lasso", "the corners' x,y").excludes(rect);
    options.flag("--through", "Also what is out of sight, or tiny", arguments.through);
    options.flag("--wholly-inside", "Not what crosses the outline", arguments.wholly_inside);
    options.flag("--subpixel", "Also what is tiny, if its centre is in sight", arguments.subpixel);
    options.flag("--triangles", "List triangles, points and segments instead of objects",
                 arguments.triangles);
    add_material_option(options, arguments);
    add_camera_options(options, arguments.camera);
    add_ray_filter_options(options, arguments.filters);
    add_common_options(options, arguments);
}

Region read_region(const SelectArguments& arguments) {
    if (const auto& rect = arguments.rect) {
        return Region::rectangle({rect->x, rect->y}, {rect->z, rect->w});
    }
    QueryStream<glm::vec2> stream(arguments.lasso, io::pixel_columns, arguments.threads);
    const std::vector<glm::vec2> corners = stream.read_all();
    if (corners.size() < 3) {
        stream.fail(fmt::format("a lasso needs 3 corners, and this has {}", corners.size()));
    }
    try {
        return Region::lasso(corners);
    } catch (const Error& error) {
        stream.fail(error.what());
    }
}

int run_select(const SelectArguments& arguments) {
    if (!arguments.rect && arguments.lasso.path.empty()) {
        throw UsageError("--rect or --lasso is required");
    }
    if (arguments.filters.bounds_only && arguments.triangles) {
        throw UsageError("--bounds-only excludes --triangles");
    }
    refuse_embree(arguments);
    check_table_output(arguments);
    const Region region = read_region(arguments);
    Output output(arguments.output);
    const io::Model model = load_models(arguments, arguments.filters);
    const Camera camera = make_camera(arguments.camera, model.scene);
    const SelectOptions options{arguments.through, arguments.wholly_inside, arguments.subpixel};
    const Query query = make_query(arguments.filters, arguments.threads);

    std::vector<ResultColumn> columns;
    add_object_columns(columns);
    std::vector<SelectedTriangle> selected;
    if (arguments.triangles) {
        columns.push_back({"triangle", CellType::id});
        selected = select_triangles(model.scene, camera, region, options, query);
    } else {
        for (const ObjectId object : select_objects(model.scene, camera, region, options, query)) {
            selected.push_back({object, no_triangle});
        }
    }

    const TableNames names(arguments, model);
    TableWriter writer(output, choose_format(arguments, output), names.with_material(columns),
                       names.all(), arguments.threads);
    writer.write(selected.size(), [&](std::size_t row, RowPrinter& printer) {
        print_object(printer, selected[row].object);
        if (arguments.triangles) printer.id(selected[row].triangle);
        names.print_material(printer, selected[row].object, selected[row].triangle);
    });
    writer.finish();
    if (selected.empty()) {
        print_note("hint: nothing is selected; " + locate_model(camera, model.scene));
    }
    return 0;
}

}  // namespace

Command select_command() {
    return make_command(
        {.name = "select",
         .summary = "List what lies in a rectangle or a lasso",
         .examples = "  raypick select model.glb --rect 800,400,1100,700\n"
                     "  raypick select model.glb --lasso corners.csv --through --triangles"},
        add_select_options, run_select);
}

}  // namespace raypick::cli
