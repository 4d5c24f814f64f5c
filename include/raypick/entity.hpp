// Picks that answer with an entity.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "raypick/camera.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

/// Which entities a pick may answer with.
struct EntityQuery {
    /// The entity must have every one of these.
    std::vector<std::string> tags = {};

    /// By default, an entity that lacks a tag, or an object that no entity owns, blocks the pick,
    /// as it blocks the view: the result is nothing. With this, the pick goes on behind it.
    bool look_through = false;

    /// What can be hit at all.
    Query query = {};
};

/// The result of an entity pick, in world space. No result equals `EntityHit{}`.
struct EntityHit {
    EntityId entity = no_entity;  ///< The first owner found going up from the object.
    ObjectId object = no_object;
    glm::dvec3 point{0, 0, 0};
    double distance = infinity;  ///< From the ray's origin, in world units.
    glm::vec3 normal{0, 0, 0};   ///< The unit face normal, as `Surface` has it.

    explicit operator bool() const { return entity != no_entity; }
    bool operator==(const EntityHit&) const = default;
};

// In all of these, objects below a disabled node neither answer nor block, even if the scene still
// shows them. They throw `Error` if the scene has uncommitted edits or the spans differ in length.

/// The entity along a ray.
RAYPICK_API EntityHit raycast_entity(const Scene& scene, const Hierarchy& hierarchy, const Ray& ray,
                                     const EntityQuery& query = {});
RAYPICK_API void raycast_entity(const Scene& scene, const Hierarchy& hierarchy,
                                std::span<const Ray> rays, std::span<EntityHit> hits,
                                const EntityQuery& query = {});

/// The entity at a pixel.
RAYPICK_API EntityHit pick_entity(const Scene& scene, const Hierarchy& hierarchy,
                                  const Camera& camera, glm::vec2 pixel,
                                  const EntityQuery& query = {});
RAYPICK_API void pick_entity(const Scene& scene, const Hierarchy& hierarchy, const Camera& camera,
                             std::span<const glm::vec2> pixels, std::span<EntityHit> hits,
                             const EntityQuery& query = {});

/// The entity along `camera.forward_ray(range)`: what a player is looking at, within reach.
RAYPICK_API EntityHit pick_entity_ahead(const Scene& scene, const Hierarchy& hierarchy,
                                        const Camera& camera, double range,
                                        const EntityQuery& query = {});
RAYPICK_API void pick_entity_ahead(const Scene& scene, const Hierarchy& hierarchy,
                                   std::span<const Camera> cameras, double range,
                                   std::span<EntityHit> hits, const EntityQuery& query = {});

}  // namespace raypick
