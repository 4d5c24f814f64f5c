// What the benchmark measures.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "oracle/benchmark/timer.hpp"
#include "oracle/embree/tree.hpp"
#include "oracle/workload.hpp"
#include "stages.hpp"

namespace raypick::bench {

struct Result {
    double seconds = 0;  // Of raypick.
    std::map<std::string, double> figures = {};
    std::string label = {};
};

// What a row is run with.
struct Context {
    const Settings& settings;
    Stages& stages;
    std::string scene;

    [[nodiscard]] const scenes::Stage& stage() const { return stages.stage(scene); }
    [[nodiscard]] int rounds() const { return settings.options.rounds; }
    // `full`, or a hundredth of it in a small run.
    [[nodiscard]] std::size_t count(std::size_t full) const {
        return settings.size == scenes::Size::full ? full : full / 100;
    }
};

struct Row {
    std::string name;
    std::vector<std::string> scenes;
    // Throws if an answer is wrong.
    std::function<Result(const Context&)> run;
};

inline std::vector<std::string> table_scenes() {
    return {"bunny", "engine", "apartment", "building", "flat", "instances"};
}

// The ratios to Embree that `raypick bench` gives too.
std::vector<Row> table_rows();

// How raypick's own speed and memory go with threads, batch size, masks and awkward geometry.
std::vector<Row> scaling_rows();
// Moving, copying and deforming.
std::vector<Row> edit_rows();
// All hits and nearest points, against Embree.
std::vector<Row> query_rows();
// Lost rays, and the cost of contacts.
std::vector<Row> exactness_rows();
// Scans and exposures against Embree, and lenses against a pinhole.
std::vector<Row> sensor_rows();
// Hovers and images of large point clouds, against projecting every point.
std::vector<Row> point_rows();
// Snaps to model edges, and the cost of section caps and of cut-outs.
std::vector<Row> drawn_rows();
// Steps for each ray, the planner beside forced kernels, and scenes of parts and of far sites.
std::vector<Row> planner_rows();
// How cost goes with objects, nodes, names, corners and history, and how soon a call can be
// cancelled.
std::vector<Row> growth_rows();

// Adds the row NAME_VARIANT for each variant.
void add_variants(std::vector<Row>& rows, const std::string& name,
                  const std::vector<std::string>& variants, const std::vector<std::string>& scenes,
                  Result (*run)(const Context& context, const std::string& variant));

// The scene in each layout, or in none if raypick runs alone.
std::vector<oracle::embree::Tree> embree_trees(const Context& context, bool filters);

// Embree goes wrong near a few edges. More than that would mean that the sides did different work.
template <class Agrees>
void require_agreement(std::size_t count, const Agrees& agrees) {
    std::size_t differences = 0;
    for (std::size_t row = 0; row < count; ++row) differences += agrees(row) ? 0 : 1;
    if (differences > count / 100) {
        throw std::runtime_error("Embree differs on " + std::to_string(differences) + " of " +
                                 std::to_string(count) + " queries");
    }
}

// The ratio and both rates, or raypick's rate alone if Embree did not run.
Result against_embree(const oracle::Timing& timing);

// How many times as long `changed` takes as `plain`.
Result slowdown(const Context& context, const oracle::Contender& changed,
                const oracle::Contender& plain);

// One of the table's rows on a stage.
oracle::Workload workload(const Context& context, const scenes::Stage& stage,
                          const std::string& row);

// Times raypick doing the work.
oracle::Contender doing(const Scene& scene, oracle::Workload work,
                        const Query& query = {.threads = 1});

}  // namespace raypick::bench
