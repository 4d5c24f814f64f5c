// The scenes that rows run on: the library's own, and real models.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "settings.hpp"

namespace raypick::bench {

// The file that a scene is read from, or nothing if it is made by the program.
std::optional<std::filesystem::path> model_file(const std::string& scene, const Settings& settings);

// Holds one scene at a time, with Embree's trees of it, as they are slow to make and large.
class Stages {
public:
    explicit Stages(const Settings& settings) : settings_(settings) {}

    const scenes::Stage& stage(const std::string& name);
    oracle::Benchmark& benchmark(const std::string& name);
    void clear();

private:
    const Settings& settings_;
    std::string name_;
    std::optional<scenes::Stage> stage_;
    std::optional<oracle::Benchmark> benchmark_;
};

}  // namespace raypick::bench
