#include <fmt/format.h>

#include <numbers>
#include <optional>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/bad_queries.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/commands/targets.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/results.hpp"
#include "cli/query_stream.hpp"
#include "cli/render/overlay.hpp"
#include "cli/render/shading.hpp"
#include "cli/tracer.hpp"
#include "cli/view.hpp"
#include "io/files.hpp"
#include "io/printable.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/pick_near.hpp"

namespace raypick::cli {
namespace {

struct PickArguments : CommonArguments {
    std::vector<glm::vec2> pixels;
    QueryFileArguments queries;
    AllHitsArguments all;
    std::optional<float> radius_px;
    std::optional<SnapTo> snap;
    TargetArguments targets;
    std::optional<double> crease_angle;  // In radians.
    bool section_edges = false;
    std::filesystem::path overlay;
    CameraArguments camera;
    FilterArguments filters;
};

double parse_crease_angle(std::string_view text) {
    const double degrees = parse_number(text);
    if (degrees >= 0 && degrees <= 180) return degrees / 180 * std::numbers::pi;
    throw UsageError(io::excerpt(text) + " is not from 0 to 180 degrees");
}

void add_pick_options(Options& options, PickArguments& arguments) {
    const Option pixel =
        options
            .value("--pixel", "X,Y", "0,0 is the top-left pixel's centre (repeatable)",
                   [&](auto text) { arguments.pixels.emplace_back(parse_list(text, 2)); })
            .repeatable();
    add_query_file_options(options, arguments.queries, "--pixels", "x,y").excludes(pixel);
    const Option all = add_all_hits_options(options, arguments.all);
    options
        .value("--radius", "PX", "On a miss, take the nearest thing within this many pixels",
               [&](auto text) { arguments.radius_px = parse_non_negative(text); })
        .excludes(all);
    const Option snap =
        options
            .choice<SnapTo>("--snap",
                            {{"vertex", SnapTo::vertex},
                             {"edge", SnapTo::edge},
                             {"vertex-or-edge", SnapTo::vertex_or_edge},
                             {"midpoint", SnapTo::midpoint}},
                            "Snap to the nearest in sight, within --radius (default: 10)",
                            arguments.snap)
            .excludes(all);
    options
        .value("--crease-angle", "DEGREES", "Snap only to open edges, and those that bend by more",
               [&](auto text) { arguments.crease_angle = parse_crease_angle(text); })
        .needs(snap);
    Option section_edges =
        options.flag("--section-edges", "Also snap to the edges and corners that --section makes",
                     arguments.section_edges);
    add_target_options(options, arguments.targets);
    add_material_option(options, arguments);
    options.file("--overlay", "OUT.png", "Mark the pixels on the shaded view", arguments.overlay);
    add_camera_options(options, arguments.camera);
    section_edges.needs(snap).needs(add_ray_filter_options(options, arguments.filters));
    add_common_options(options, arguments);
}

void check_pick_arguments(const PickArguments& arguments) {
    if (arguments.pixels.empty() && arguments.queries.path.empty()) {
        throw UsageError("--pixel or --pixels is required");
    }
    if (arguments.filters.bounds_only && arguments.snap) {
        throw UsageError("--bounds-only excludes --snap");
    }
    if (arguments.targets.any() && !arguments.radius_px && !arguments.snap) {
        throw UsageError("--targets and --targets-mask require --radius or --snap");
    }
    if (arguments.all.wanted || arguments.radius_px || arguments.snap) refuse_embree(arguments);
    check_backend(arguments, arguments.filters);
    check_table_output(arguments);
    if (arguments.overlay.empty()) return;
    if (io::extension_of(arguments.overlay) != ".png") {
        throw UsageError("--overlay: the name must end in .png");
    }
    if (is_same_output(arguments.overlay, arguments.output)) {
        throw UsageError("--overlay and --output name the same file");
    }
    check_files(arguments, arguments.overlay);
}

std::vector<ResultColumn> pick_columns(const PickArguments& arguments) {
    std::vector<ResultColumn> columns = HitTable::hit_columns();
    columns.push_back({"depth", CellType::f64, infinity});
    if (arguments.radius_px || arguments.snap) {
        columns.insert(columns.end(), {{"pixel_x", CellType::f32},
                                       {"pixel_y", CellType::f32},
                                       {"distance_px", CellType::f32, infinity}});
    }
    if (arguments.snap) {
        columns.insert(columns.end(), {{"vertex0", CellType::id}, {"vertex1", CellType::id}});
    }
    if (arguments.section_edges) {
        columns.insert(columns.end(),
                       {{"is_section", CellType::flag}, {"is_vertex", CellType::flag}});
    }
    return columns;
}

// Answers batches of pixels in the way that the options ask.
class Picker {
public:
    Picker(const PickArguments& arguments, const io::Model& model, const Tracer& tracer,
           const Camera& camera, Query query, HitTable& table)
        : arguments_(&arguments),
          model_(&model),
          tracer_(&tracer),
          camera_(camera),
          query_(std::move(query)),
          targets_(arguments.targets.any() ? target_layer : 0),
          table_(&table) {}

    // Returns each pixel's first hit.
    std::span<const Hit> answer(std::span<const glm::vec2> pixels) {
        hits_.assign(pixels.size(), Hit{});
        if (arguments_->snap) {
            answer_snaps(pixels, *arguments_->snap);
        } else if (arguments_->radius_px) {
            answer_near(pixels, *arguments_->radius_px);
        } else {
            answer_exact(pixels);
        }
        return hits_;
    }

private:
    void print_pick(RowPrinter& printer, const Hit& hit, const Surface& details) const {
        table_->print_hit(printer, hit, details);
        printer.f64(details.depth);
    }

    void print_near(RowPrinter& printer, const NearHit& near) const {
        Surface details = surface(model_->scene, camera_, near.pixel, near.hit, query_);
        details.point = near.point;
        print_pick(printer, near.hit, details);
        printer.f32(near.pixel.x);
        printer.f32(near.pixel.y);
        printer.f32(near.distance_px);
    }

    void answer_exact(std::span<const glm::vec2> pixels) {
        if (!arguments_->all.wanted) {
            tracer_->pick(camera_, pixels, hits_, query_);
            surfaces_.resize(pixels.size());
            surface(model_->scene, camera_, pixels, hits_, surfaces_, query_);
            return table_->add_nearest(hits_,
                                       [&](std::size_t row, const Hit& hit, RowPrinter& printer) {
                                           print_pick(printer, hit, surfaces_[row]);
                                       });
        }
        const auto find = [&](std::size_t first, std::size_t count) {
            Lists<Hit> lists = pick_all(model_->scene, camera_, pixels.subspan(first, count),
                                        {arguments_->all.max_hits}, query_);
            for (std::size_t i = 0; i < count; ++i) {
                if (!lists[i].empty()) hits_[first + i] = lists[i][0];
            }
            return lists;
        };
        const auto print = [&](std::size_t row, const Hit& hit, RowPrinter& printer) {
            print_pick(printer, hit, surface(model_->scene, camera_, pixels[row], hit, query_));
        };
        table_->add_all(pixels.size(), find, print);
    }

    void answer_near(std::span<const glm::vec2> pixels, float radius_px) {
        std::vector<NearHit> found(pixels.size());
        pick_near(model_->scene, camera_, pixels, found, {radius_px, targets_}, query_);
        for (std::size_t i = 0; i < found.size(); ++i) hits_[i] = found[i].hit;
        table_->add_nearest(hits_, [&](std::size_t row, const Hit&, RowPrinter& printer) {
            print_near(printer, found[row]);
        });
    }

    void answer_snaps(std::span<const glm::vec2> pixels, SnapTo to) {
        std::vector<Snap> found(pixels.size());
        const SnapOptions options{to, arguments_->radius_px.value_or(SnapOptions{}.radius_px),
                                  targets_, arguments_->crease_angle, arguments_->section_edges};
        snap(model_->scene, camera_, pixels, found, options, query_);
        for (std::size_t i = 0; i < found.size(); ++i) hits_[i] = found[i].hit;
        table_->add_nearest(hits_, [&](std::size_t row, const Hit& hit, RowPrinter& printer) {
            print_near(printer, found[row]);
            const std::uint32_t one = model_->vertex(hit.object, found[row].vertices[0]);
            const std::uint32_t other = model_->vertex(hit.object, found[row].vertices[1]);
            printer.id(std::min(one, other));
            printer.id(std::max(one, other));
            if (!arguments_->section_edges) return;
            printer.flag(found[row].section != SectionPart::none);
            printer.flag(found[row].is_vertex());
        });
    }

    const PickArguments* arguments_;
    const io::Model* model_;
    const Tracer* tracer_;
    Camera camera_;
    Query query_;
    std::uint32_t targets_;
    HitTable* table_;
    std::vector<Hit> hits_;
    std::vector<Surface> surfaces_;
};

int run_pick(const PickArguments& arguments) {
    check_pick_arguments(arguments);
    std::optional<QueryStream<glm::vec2>> stream;
    if (arguments.pixels.empty())
        stream.emplace(arguments.queries, io::pixel_columns, arguments.threads);
    Output output(arguments.output);
    std::optional<Output> overlay_file;
    if (!arguments.overlay.empty()) overlay_file.emplace(arguments.overlay);

    io::Model model =
        load_models(arguments, arguments.filters,
                    overlay_file ? Attributes::keep : Attributes::drop, arguments.overlay);
    const Query query = set_target_layers(arguments.targets, model,
                                          make_query(arguments.filters, arguments.threads));
    const Camera camera = make_camera(arguments.camera, model.scene);
    const Viewport viewport{camera.width(), camera.height()};
    const Tracer tracer(model.scene, arguments.backend, arguments.threads);
    std::optional<Overlay> overlay;
    if (overlay_file) overlay.emplace(shade(tracer, camera, query, default_samples));

    HitTable table(arguments, output, model, pick_columns(arguments), query.cap_sections);
    Picker picker(arguments, model, tracer, camera, query, table);
    BadQueries bad;
    const auto answer = [&](std::span<const glm::vec2> pixels) {
        bad.check(pixels, [&](glm::vec2 pixel) { return !viewport.contains(pixel); });
        const std::span<const Hit> hits = picker.answer(pixels);
        if (overlay) overlay->mark(pixels, hits);
        return overlay || !output.is_closed();
    };
    if (stream) {
        stream->for_each_batch(!output.is_terminal(), answer);
    } else {
        answer(arguments.pixels);
    }
    if (overlay && overlay_file) overlay_file->write(encode_png(overlay->picture()));
    table.finish();
    if (overlay_file) overlay_file->commit();
    if (output.is_closed()) return 0;

    bad.warn("pixel", fmt::format("outside the {}x{} image", camera.width(), camera.height()));
    if (table.all_missed()) {
        print_note("hint: every pick missed; " + locate_model(camera, model.scene) +
                   (overlay ? "" : "; --overlay OUT.png shows what the camera sees"));
    }
    return 0;
}

}  // namespace

Command pick_command() {
    return make_command(
        {.name = "pick",
         .summary = "Find what is under pixels",
         .examples =
             "  raypick pick model.glb --pixel 960,540\n"
             "  raypick pick model.glb --eye 4,3,8 --target 0,1,0 --pixels clicks.csv -o hits.csv\n"
             "  raypick pick model.glb --camera camera.json --pixel 200,80 --overlay check.png"},
        add_pick_options, run_pick);
}

}  // namespace raypick::cli
