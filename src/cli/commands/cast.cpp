#include <algorithm>
#include <cmath>

#include "cli/arguments.hpp"
#include "cli/bad_queries.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/results.hpp"
#include "cli/query_stream.hpp"
#include "cli/tracer.hpp"
#include "raypick/all_hits.hpp"

namespace raypick::cli {
namespace {

struct CastArguments : CommonArguments {
    QueryFileArguments queries;
    AllHitsArguments all;
    bool any = false;
    FilterArguments filters;
};

void add_cast_options(Options& options, CastArguments& arguments) {
    add_query_file_options(options, arguments.queries, "--rays", io::ray_columns.synopsis)
        .required();
    const Option all = add_all_hits_options(options, arguments.all);
    const Option material = add_material_option(options, arguments);
    options.flag("--any", "Only whether each ray hits", arguments.any)
        .excludes(all)
        .excludes(material);
    add_ray_filter_options(options, arguments.filters);
    options.flag("--from-surface", "Pass through the faces that a ray starts on",
                 arguments.filters.from_surface);
    options.flag("--to-surface", "Pass through the faces that a ray ends on, at tmax",
                 arguments.filters.to_surface);
    add_common_options(options, arguments);
}

bool is_bad_ray(const Ray& ray) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(ray.origin[axis]) || !std::isfinite(ray.direction[axis])) return true;
    }
    return ray.direction == glm::vec3(0) || !(ray.t_min >= 0 && ray.t_min <= ray.t_max);
}

int run_cast(const CastArguments& arguments) {
    if (arguments.all.wanted) refuse_embree(arguments);
    check_backend(arguments, arguments.filters);
    check_table_output(arguments);
    QueryStream<Ray> stream(arguments.queries, io::ray_columns, arguments.threads);
    Output output(arguments.output);
    const io::Model model = load_models(arguments, arguments.filters);
    const Tracer tracer(model.scene, arguments.backend, arguments.threads);
    const Query query = make_query(arguments.filters, arguments.threads);

    HitTable table(arguments, output, model,
                   arguments.any ? std::vector<ResultColumn>() : HitTable::hit_columns(),
                   query.cap_sections && !arguments.any);
    BadQueries bad;
    bool any_ends = !arguments.filters.to_surface;
    std::vector<Hit> hits;
    std::vector<Surface> surfaces;
    std::vector<std::uint8_t> blocked;
    stream.for_each_batch(!output.is_terminal(), [&](std::span<const Ray> rays) {
        bad.check(rays, is_bad_ray);
        any_ends = any_ends || std::any_of(rays.begin(), rays.end(),
                                           [](const Ray& ray) { return ray.t_max < infinity; });
        if (arguments.any) {
            blocked.resize(rays.size());
            tracer.occluded(rays, blocked, query);
            table.add_any(blocked);
        } else if (arguments.all.wanted) {
            const auto find = [&](std::size_t first, std::size_t count) {
                return raycast_all(model.scene, rays.subspan(first, count),
                                   {arguments.all.max_hits}, query);
            };
            const auto print = [&](std::size_t row, const Hit& hit, RowPrinter& printer) {
                table.print_hit(printer, hit, surface(model.scene, rays[row], hit, query));
            };
            table.add_all(rays.size(), find, print);
        } else {
            hits.resize(rays.size());
            tracer.raycast(rays, hits, query);
            surfaces.resize(rays.size());
            surface(model.scene, rays, hits, surfaces, query);
            table.add_nearest(hits, [&](std::size_t row, const Hit& hit, RowPrinter& printer) {
                table.print_hit(printer, hit, surfaces[row]);
            });
        }
        return !output.is_closed();
    });
    table.finish();
    if (output.is_closed()) return 0;

    bad.warn("ray", "with no direction, a value that is not finite, or tmin below 0 or above tmax");
    if (!any_ends) print_note("hint: --to-surface changed nothing, as no ray has a tmax");
    if (table.all_missed()) {
        print_note("hint: every ray missed; the model spans " + rounded(model.scene.bounds()) +
                   ", and dx,dy,dz is a direction, not an end point");
        note_points_and_lines(model.scene,
                              "hint: rays never meet points and lines; pick and nearest do");
    }
    return 0;
}

}  // namespace

Command cast_command() {
    return make_command({.name = "cast",
                         .summary = "Find what rays hit",
                         .examples = "  echo 0,5,0,0,-1,0 | raypick cast model.obj --rays -\n"
                                     "  raypick cast model.obj --rays rays.npy -o hits.npy"},
                        add_cast_options, run_cast);
}

}  // namespace raypick::cli
