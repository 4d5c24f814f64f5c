// Copying Assimp's scene to a draft.
#pragma once

#include "io/model/assimp/import.hpp"
#include "io/model/draft.hpp"

struct aiScene;

namespace raypick::io {

// The draft has a node for each of the scene's, depth first.
Imported convert_scene(const aiScene& scene, const InputFile& file);

}  // namespace raypick::io
