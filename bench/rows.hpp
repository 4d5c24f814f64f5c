// What the benchmark measures.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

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
    return {"bunny", "engine", "apartment", "flat", "instances"};
}

// The ratios to Embree that `raypick bench` gives too.
std::vector<Row> table_rows();

// The ratio and both rates, or raypick's rate alone if Embree's time is zero.
Result against_embree(std::size_t count, double raypick_seconds, double embree_seconds);

}  // namespace raypick::bench
