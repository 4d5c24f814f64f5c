// The objects that win a pick anywhere within its radius.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command_line.hpp"
#include "raypick/io/model.hpp"
#include "raypick/query.hpp"

namespace raypick::cli {

struct TargetArguments {
    std::vector<std::string> names;
    std::uint32_t mask = 0;

    [[nodiscard]] bool any() const { return !names.empty() || mask != 0; }
};

void add_target_options(Options& options, TargetArguments& targets);

inline constexpr std::uint32_t target_layer = 2;

// Named targets need a layer of their own, and a pack may use all 32. So this puts what `query`
// sees on one layer, and the targets among that on `target_layer` too. It returns the query for the
// new layers, and with no targets changes nothing.
Query set_target_layers(const TargetArguments& targets, io::Model& model, Query query);

}  // namespace raypick::cli
