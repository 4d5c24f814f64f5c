// Every entity along a ray or under a pixel.
#pragma once

#include <span>
#include <vector>

#include "raypick/camera.hpp"
#include "raypick/entity.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/lists.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

/// Finds every entity that has the query's tags, once each, at its nearest hit, nearest first.
///
/// Nothing blocks, whatever `EntityQuery::look_through` says. Objects below a disabled node are not
/// there. Throws `Error` if the scene has uncommitted edits.
RAYPICK_API std::vector<EntityHit> raycast_all_entities(const Scene& scene,
                                                        const Hierarchy& hierarchy, const Ray& ray,
                                                        const EntityQuery& query = {});

/// Row `i` of the result answers `rays[i]`.
RAYPICK_API Lists<EntityHit> raycast_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                                  std::span<const Ray> rays,
                                                  const EntityQuery& query = {});

/// `raycast_all_entities` of `camera.ray(pixel)`. A pixel outside the viewport has none.
RAYPICK_API std::vector<EntityHit> pick_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                                     const Camera& camera, glm::vec2 pixel,
                                                     const EntityQuery& query = {});

/// Row `i` of the result answers `pixels[i]`.
RAYPICK_API Lists<EntityHit> pick_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                               const Camera& camera,
                                               std::span<const glm::vec2> pixels,
                                               const EntityQuery& query = {});

}  // namespace raypick
