// Finding what the names on the command line stand for.
//
// A name that something in the model has exactly stands for that alone. Any other is a pattern for
// `io::matches_wildcards`. One that matches nothing is a `UsageError`, which names `option`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "raypick/io/model.hpp"

namespace raypick::cli {

using NameSet = std::unordered_set<std::string_view>;

// Lists the objects so named, and all below the nodes so named. One may be listed twice.
std::vector<ObjectId> objects_named(const io::Model& model, std::span<const std::string> names,
                                    std::string_view option);

// The result lasts as long as the model.
NameSet materials_named(const io::Model& model, std::span<const std::string> names,
                        std::string_view option);

}  // namespace raypick::cli
