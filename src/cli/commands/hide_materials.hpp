// Leaving materials out of a model, with no change to any id or number.
#pragma once

#include "cli/commands/names.hpp"
#include "raypick/io/model.hpp"

namespace raypick::cli {

// An object of those materials alone is hidden. One that has others too is built again, with those
// parts made such that nothing can hit them. Unlike a filter, that slows no query.
void hide_materials(io::Model& model, const NameSet& materials, unsigned threads);

}  // namespace raypick::cli
