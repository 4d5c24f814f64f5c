// What Assimp does to a file's units and axes.
#pragma once

#include <string_view>

#include "io/model/draft.hpp"

namespace raypick::io {

enum class Conversion {
    none,
    root,         // The root's whole transform is Assimp's scale and turn.
    before_root,  // A scale to metres and a turn to Y up are multiplied into a rigid transform.
    mirror        // The z of every vertex and transform is negated, and faces are reversed.
};

// `importer` is the name by which Assimp describes the importer.
Conversion conversion_of(std::string_view importer);

// Notes the conversion, or with `keep`, undoes it. A mirror must have been undone already.
void settle_units_and_axes(Conversion conversion, bool keep, Draft& draft);

// Returns the root's transform in the file, for one that has had `Conversion::before_root`.
glm::dmat4 without_ifc_conversion(const glm::dmat4& root);

}  // namespace raypick::io
