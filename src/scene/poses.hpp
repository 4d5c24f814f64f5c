// Moving, showing and hiding objects in one edit, which fails or succeeds as a whole.
#pragma once

#include <span>

#include "raypick/scene.hpp"

namespace raypick::detail {

struct Pose {
    glm::dmat4 world_from_object;
    bool visible;
};

// `poses[i]` is for `objects[i]`. Throws as `Scene::set_transform` does.
void set_poses(Scene& scene, std::span<const ObjectId> objects, std::span<const Pose> poses);

}  // namespace raypick::detail
