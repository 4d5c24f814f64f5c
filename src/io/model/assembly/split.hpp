// Dividing meshes and marks by material.
#pragma once

#include <vector>

#include "io/model/draft.hpp"

namespace raypick::io {

// These append a part for each material, and one for the items with none, in the order of their
// first items. Faces and vertices keep their numbers in the file.
void split_by_material(MeshDraft mesh, std::vector<MeshDraft>& parts);
void split_by_material(MarksDraft marks, std::vector<MarksDraft>& parts);

}  // namespace raypick::io
