// What an object is made of, whatever its kind.
#pragma once

#include <variant>

#include "raypick/scene.hpp"

namespace raypick::io {

using Geometry = std::variant<Mesh, Lines, Points>;

inline ObjectId add_geometry(Scene& scene, const Geometry& geometry,
                             const glm::dmat4& world_from_object) {
    return std::visit([&](const auto& made) { return scene.add(made, world_from_object); },
                      geometry);
}

}  // namespace raypick::io
