#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <fstream>

#include "raypick/error.hpp"
#include "raypick/oracle/embree.hpp"
#include "raypick/system.hpp"
#include "rows/rows.hpp"

namespace raypick::bench {
namespace {

bool lists(const std::vector<std::string>& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    }
    return "an unnamed processor";
}

std::vector<Row> chosen_rows(const Settings& settings) {
    std::vector<Row> chosen;
    std::vector<std::string> known;
    const auto offer = [&](const std::string& group, const std::vector<Row>& rows) {
        known.push_back(group);
        for (const Row& row : rows) {
            known.push_back(row.name);
            if (lists(settings.rows, group) || lists(settings.rows, row.name))
                chosen.push_back(row);
        }
    };
    offer("table", table_rows());
    offer("further", scaling_rows());
    offer("further", edit_rows());
    offer("further", query_rows());
    offer("further", exactness_rows());
    offer("sensors", sensor_rows());
    offer("drawn", point_rows());
    offer("drawn", drawn_rows());
    offer("planning", planner_rows());
    offer("growth", growth_rows());
    for (const std::string& name : settings.rows) {
        if (!lists(known, name))
            throw Error(ErrorCode::invalid_argument, "there is no row " + name);
    }
    return chosen;
}

// In the order that the rows first name them.
std::vector<std::string> chosen_scenes(const std::vector<Row>& rows, const Settings& settings) {
    std::vector<std::string> names;
    for (const Row& row : rows) {
        for (const std::string& scene : row.scenes) {
            if (!lists(names, scene)) names.push_back(scene);
        }
    }
    for (const std::string& scene : settings.scenes) {
        if (lists(names, scene)) continue;
        throw Error(ErrorCode::invalid_argument, "none of the rows has a scene " + scene);
    }
    std::erase_if(names, [&](const std::string& scene) {
        if (!settings.scenes.empty() && !lists(settings.scenes, scene)) return true;
        const auto file = model_file(scene, settings);
        if (!file || std::filesystem::exists(*file)) return false;
        std::fprintf(stderr, "Skipping %s: there is no %s (see --models).\n", scene.c_str(),
                     file->c_str());
        return true;
    });
    return names;
}

// A row does its own rounds, as it alternates two sides, so Google Benchmark runs it once.
void register_row(const Row& row, const Context& context, bool& failed) {
    const auto run = [&row, context, &failed](benchmark::State& state) {
        while (state.KeepRunning()) {
            try {
                const Result result = row.run(context);
                state.SetIterationTime(result.seconds);
                state.SetLabel(result.label);
                for (const auto& [name, value] : result.figures) state.counters[name] = value;
            } catch (const std::exception& error) {
                state.SkipWithError(error.what());
                std::fprintf(stderr, "FAILED %s/%s: %s\n", row.name.c_str(), context.scene.c_str(),
                             error.what());
                failed = true;
            }
        }
    };
    benchmark::RegisterBenchmark((row.name + "/" + context.scene).c_str(), run)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
}

// One short line for each result.
class LineReporter : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override {
        PrintBasicContext(&GetErrorStream(), context);
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            std::printf("%-26s %9.3f ms", run.run_name.function_name.c_str(),
                        run.GetAdjustedRealTime());
            for (const auto& [name, counter] : run.counters) {
                const bool is_rate = name.ends_with("rate");
                const double value = counter.value / (is_rate ? 1e6 : 1);
                std::printf("  %s %5.*g%s", name.c_str(), value < 999 ? 3 : 9, value,
                            is_rate ? " M/s" : "");
            }
            std::printf("  %s\n", run.report_label.c_str());
            std::fflush(stdout);
        }
    }
};

int run_benchmark(const Settings& settings) {
    const std::vector<Row> rows = chosen_rows(settings);
    Stages stages(settings);
    bool failed = false;
    for (const std::string& scene : chosen_scenes(rows, settings)) {
        for (const Row& row : rows) {
            if (lists(row.scenes, scene)) register_row(row, {settings, stages, scene}, failed);
        }
    }
    benchmark::AddCustomContext("raypick", std::string(version()));
    benchmark::AddCustomContext("raypick_isa", std::string(instruction_set()));
    benchmark::AddCustomContext("processor", processor_name());
    benchmark::AddCustomContext("compiler", RAYPICK_COMPILER);
    if (settings.options.embree) benchmark::AddCustomContext("embree", oracle::embree_version());
    LineReporter reporter;
    const std::size_t count = benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
    return failed || count == 0 ? 1 : 0;
}

}  // namespace
}  // namespace raypick::bench

int main(int argc, char** argv) {
    using namespace raypick::bench;
    benchmark::Initialize(&argc, argv, print_usage);
    try {
        return run_benchmark(parse_settings({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "raypick_bench: %s\n", error.what());
        return 2;
    }
}
