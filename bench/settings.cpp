#include "settings.hpp"

#include <charconv>
#include <cstdio>
#include <sstream>
#include <string_view>

#include "raypick/error.hpp"

namespace raypick::bench {
namespace {

std::vector<std::string> split_at_commas(const std::string& text) {
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, ',');) words.push_back(word);
    return words;
}

int positive_number(const std::string& name, const std::string& text) {
    int value = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end || value < 1) {
        throw Error(ErrorCode::invalid_argument, name + " needs a count, not \"" + text + "\"");
    }
    return value;
}

}  // namespace

void print_usage() {
    std::puts(R"(Times raypick beside Embree. A result is named ROW/SCENE.

  --models=FOLDER   holds bunny.obj, 2CylinderEngine.glb, dream-apartment.glb and bunny00.off
  --rows=A,B        rows, or the groups "table" (the default), "sensors", "drawn", "further",
                    "planning" and "growth"
  --scenes=A,B      only these scenes
  --alone           time raypick alone, and build nothing of Embree's
  --rounds=N        runs of each side, of which the best counts (3)
  --small           tiny scenes and batches, to check the program; the times mean nothing

Google Benchmark's flags work too, such as --benchmark_list_tests and --benchmark_out=FILE.json.)");
}

Settings parse_settings(std::span<char* const> arguments) {
    Settings settings;
    for (const std::string argument : arguments) {
        const std::size_t equals = argument.find('=');
        const std::string name = argument.substr(0, equals);
        const std::string value = equals == std::string::npos ? "" : argument.substr(equals + 1);
        if (name == "--models" && !value.empty()) {
            settings.models = value;
        } else if (name == "--rows" && !value.empty()) {
            settings.rows = split_at_commas(value);
        } else if (name == "--scenes" && !value.empty()) {
            settings.scenes = split_at_commas(value);
        } else if (name == "--rounds") {
            settings.options.rounds = positive_number(name, value);
        } else if (argument == "--alone") {
            settings.options.embree = false;
        } else if (argument == "--avx512") {
            continue;  // Embree always gets its widest instruction set.
        } else if (argument == "--small") {
            settings.size = scenes::Size::small;
            settings.options.rays = 2000;
        } else {
            throw Error(ErrorCode::invalid_argument, "cannot use " + argument + "; see --help");
        }
    }
    return settings;
}

}  // namespace raypick::bench
