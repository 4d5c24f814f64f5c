// The models that a command works on.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "raypick/io/model.hpp"

namespace raypick::cli {

// Whether to keep normals and texture coordinates, which slow loading.
enum class Attributes { drop, keep };

// Reads the models, prints their notes, and hides what --hide names.
io::Model load_models(const Arguments& arguments, Attributes attributes = Attributes::drop);

// By object id. They last as long as the model.
std::vector<std::string_view> object_names(const io::Model& model);

// With instances counted.
std::size_t count_triangles(const Scene& scene);

}  // namespace raypick::cli
