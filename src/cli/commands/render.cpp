#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/console.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/report.hpp"
#include "cli/render/channels.hpp"
#include "cli/render/shading.hpp"
#include "cli/tracer.hpp"
#include "cli/view.hpp"
#include "io/files.hpp"

namespace raypick::cli {
namespace {

struct RenderArguments : CommonArguments {
    Channel channel = Channel::shaded;
    int samples = default_samples;
    CameraArguments camera;
    FilterArguments filters;
};

void add_render_options(Options& options, RenderArguments& arguments) {
    options.choice<Channel>("--channel",
                            {{"shaded", Channel::shaded},
                             {"object", Channel::object},
                             {"triangle", Channel::triangle},
                             {"distance", Channel::distance},
                             {"depth", Channel::depth},
                             {"normal", Channel::normal}},
                            "What each pixel holds (default: shaded)", arguments.channel);
    options.value(
        "--samples", "N", "Samples in each pixel of a shaded view (default: 4)",
        [&](auto text) { arguments.samples = static_cast<int>(parse_whole(text, 1, 1024)); });
    add_camera_options(options, arguments.camera);
    add_ray_filter_options(options, arguments.filters);
    add_common_options(options, arguments, "OUT.png to look at, or OUT.npy to compute with")
        .required();
}

std::string encode_channel(const RenderArguments& arguments, const Tracer& tracer,
                           const PickedImage& image) {
    const bool as_array = io::extension_of(arguments.output) == ".npy";
    if (arguments.channel != Channel::shaded) {
        return as_array ? channel_array(image, arguments.channel)
                        : encode_png(channel_picture(image, arguments.channel));
    }
    const Picture picture = shade(tracer, image.camera, image.query, arguments.samples);
    return as_array ? picture_array(picture) : encode_png(picture);
}

void report_rate(const RenderArguments& arguments, const Tracer& tracer, std::size_t pixels,
                 std::size_t hits, double seconds) {
    const unsigned threads = base::thread_count(arguments.threads);
    const auto count = static_cast<double>(pixels);
    print_summary(
        arguments,
        fmt::format("picked {} in {:.1f} ms: {:.1f} million a second ({}, {}); {:.0f}% hit",
                    counted(pixels, "pixel"), 1e3 * seconds, 1e-6 * count / seconds,
                    tracer.kernels(), counted(threads, "thread"),
                    100 * static_cast<double>(hits) / count),
        {{"pixels", pixels},
         {"hits", hits},
         {"seconds", seconds},
         {"threads", std::size_t{threads}},
         {"kernels", tracer.kernels()}});
}

int run_render(const RenderArguments& arguments) {
    check_backend(arguments, arguments.filters);
    check_files(arguments, arguments.output);
    Output output = open_binary_output(arguments, {".png", ".npy"});
    const io::Model model =
        load_models(arguments, arguments.filters,
                    arguments.channel == Channel::shaded ? Attributes::keep : Attributes::drop);
    const Camera camera = make_camera(arguments.camera, model.scene);
    const Tracer tracer(model.scene, arguments.backend, arguments.threads);

    const Query query = make_query(arguments.filters, arguments.threads);
    std::vector<Hit> hits(count_pixels(camera));
    const Stopwatch stopwatch;
    tracer.pick_image(camera, hits, query);
    const double seconds = stopwatch.seconds();

    output.write(encode_channel(arguments, tracer, {model.scene, camera, hits, query}));
    output.commit();
    if (output.is_closed()) return 0;

    const std::size_t misses = std::count(hits.begin(), hits.end(), Hit{});
    report_rate(arguments, tracer, hits.size(), hits.size() - misses, seconds);
    if (misses == hits.size()) {
        print_note("hint: every pixel missed; " + locate_model(camera, model.scene));
    }
    return 0;
}

}  // namespace

Command render_command() {
    return make_command(
        {.name = "render",
         .summary = "Pick every pixel, as a picture or an array",
         .examples =
             "  raypick render model.glb -o view.png\n"
             "  raypick render model.glb --camera camera.json --channel depth -o depth.npy"},
        add_render_options, run_render);
}

}  // namespace raypick::cli
