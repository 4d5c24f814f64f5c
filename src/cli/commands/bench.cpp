#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/console.hpp"
#include "cli/models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/report.hpp"
#include "cli/view.hpp"
#include "oracle/benchmark/benchmark.hpp"
#include "raypick/oracle/embree.hpp"
#include "raypick/system.hpp"

namespace raypick::cli {
namespace {

struct BenchArguments : CommonArguments {
    std::vector<std::string> work;
    std::size_t count = default_ray_count;
    int rounds = 3;
    CameraArguments camera;
};

void add_bench_options(Options& options, BenchArguments& arguments) {
    std::vector<std::string> work = oracle::benchmark_rows();
    work.emplace_back("all");
    const std::string help =
        "What to time (repeatable; default: image, clicks, random and occluded). One of\n" +
        joined(work, ", ");
    const auto add_work = [&arguments, work](auto text) {
        arguments.work.push_back(work[parse_choice(text, work)]);
    };
    options.value("--work", "NAME", help, add_work).repeatable();
    add_ray_count_option(options, arguments.count);
    options.value("--rounds", "N", "Take the best of this many (default: 3)", [&](auto text) {
        arguments.rounds = static_cast<int>(parse_whole(text, 1, 1000));
    });
    add_camera_options(options, arguments.camera);
    add_common_options(options, arguments, "Write the table to this file");
}

std::vector<std::string> chosen_work(const std::vector<std::string>& asked) {
    if (asked.empty()) return {"image", "clicks", "random", "occluded"};
    return std::count(asked.begin(), asked.end(), "all") > 0 ? oracle::benchmark_rows() : asked;
}

ReportRow timing_row(const std::string& work, const oracle::Timing& timing) {
    const auto hundredths = [](double value) { return std::round(100 * value) / 100; };
    const double millions = 1e-6 * static_cast<double>(timing.count);
    ReportRow row = {{"work", work},
                     {"count", timing.count},
                     {"raypick_m_per_s", hundredths(millions / timing.raypick_seconds)}};
    if (oracle::has_embree()) {
        row.insert(row.end(), {{"embree_m_per_s", hundredths(millions / timing.embree_seconds)},
                               {"ratio", hundredths(timing.ratio())},
                               {"embree_mode", timing.embree_mode}});
    }
    return row;
}

int run_bench(const BenchArguments& arguments) {
    check_table_output(arguments);
    Output output(arguments.output);
    const io::Model model = load_models(arguments);
    oracle::Benchmark benchmark(
        without_points_and_lines(model.scene, arguments.threads),
        make_camera(arguments.camera, model.scene),
        {.threads = arguments.threads, .rounds = arguments.rounds, .rays = arguments.count});

    const std::vector<std::string> work = chosen_work(arguments.work);
    std::vector<ReportRow> rows;
    std::size_t wrong = 0;
    {
        Progress progress("timing");
        for (const std::string& name : work) {
            progress.set(static_cast<double>(rows.size()) / static_cast<double>(work.size()));
            const oracle::Timing timing = benchmark.run(name);
            wrong += timing.comparison.raypick_errors;
            rows.push_back(timing_row(name, timing));
        }
    }

    write_report(output, choose_format(arguments, output), rows);
    print_note(fmt::format("millions a second on {}, best of {}: raypick ({}) {}",
                           counted(base::thread_count(arguments.threads), "thread"),
                           arguments.rounds, instruction_set(),
                           oracle::has_embree()
                               ? "beside Embree " + oracle::embree_version() +
                                     " in its fastest mode, at its widest instruction set"
                               : "alone, as this build has no Embree"));
    if (wrong == 0) return 0;
    print_error("raypick is wrong on " + counted(wrong, "ray") + ": run `raypick verify`");
    return 1;
}

}  // namespace

Command bench_command() {
    return make_command({.name = "bench",
                         .summary = "Time raypick beside Embree on your own model",
                         .examples = "  raypick bench model.glb --threads 1\n"
                                     "  raypick bench model.glb --work image --work lidar"},
                        add_bench_options, run_bench);
}

}  // namespace raypick::cli
