// Reading the models that a command works on.
#pragma once

#include <filesystem>

#include "cli/arguments.hpp"
#include "raypick/io/model.hpp"

namespace raypick::cli {

// Whether to keep normals and texture coordinates, which slow loading.
enum class Attributes { drop, keep };

// Reads the models, prints their notes, and hides what the filters name.
//
// Only reading a model shows its side files, such as a glTF's buffers. So it is this call that
// throws `UsageError` if --output or `other_output` would replace one, and nothing may be written
// before it.
io::Model load_models(const CommonArguments& arguments, const FilterArguments& filters = {},
                      Attributes attributes = Attributes::drop,
                      const std::filesystem::path& other_output = {});

}  // namespace raypick::cli
