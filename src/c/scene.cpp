// Editing a scene, and reading it back.
#include "c/handles.hpp"

namespace raypick::c {
namespace {

template <class Geometry>
raypick_status add(raypick_scene* scene, const Geometry* geometry, const char* name,
                   const double* world_from_object, raypick_object_id* object) {
    return guarded([&] {
        raypick_object_id unwanted = 0;
        raypick_object_id& id = object ? required(object, "object") : unwanted;
        const glm::dmat4 transform =
            world_from_object ? span_of<glm::dmat4>(world_from_object, 1, "world_from_object")[0]
                              : glm::dmat4(1);
        id = static_cast<raypick_object_id>(
            value_of(scene, "scene").add(value_of(geometry, name), transform));
    });
}

template <class Change>
raypick_status edit(raypick_scene* scene, const Change& change) {
    return guarded([&] { change(value_of(scene, "scene")); });
}

// Writes what `get` says of the scene to `result`, as a `T`.
template <class T, class C, class Get>
raypick_status report(const raypick_scene* scene, C* result, const Get& get) {
    return guarded([&] {
        const Scene& source = value_of(scene, "scene");
        span_of<T>(result, 1, "the place for the result")[0] = static_cast<T>(get(source));
    });
}

}  // namespace
}  // namespace raypick::c

using namespace raypick;
using namespace raypick::c;

raypick_status raypick_scene_create(raypick_scene** scene) {
    return create(scene, [] { return Scene(); });
}

raypick_status raypick_scene_copy(const raypick_scene* scene, raypick_scene** copy) {
    return create(copy, [&] { return value_of(scene, "scene"); });
}

void raypick_scene_destroy(raypick_scene* scene) { destroy(scene); }

raypick_status raypick_scene_add(raypick_scene* scene, const raypick_mesh* mesh,
                                 const double* world_from_object, raypick_object_id* object) {
    return add(scene, mesh, "mesh", world_from_object, object);
}

raypick_status raypick_scene_add_points(raypick_scene* scene, const raypick_points* points,
                                        const double* world_from_object,
                                        raypick_object_id* object) {
    return add(scene, points, "points", world_from_object, object);
}

raypick_status raypick_scene_add_lines(raypick_scene* scene, const raypick_lines* lines,
                                       const double* world_from_object, raypick_object_id* object) {
    return add(scene, lines, "lines", world_from_object, object);
}

raypick_status raypick_scene_add_instances(raypick_scene* scene, const raypick_mesh* mesh,
                                           const double* world_from_objects, size_t count,
                                           raypick_object_id* first) {
    return edit(scene, [&](Scene& it) {
        raypick_object_id unwanted = 0;
        raypick_object_id& id = first ? required(first, "first") : unwanted;
        const auto next = static_cast<raypick_object_id>(it.id_count());
        it.add(value_of(mesh, "mesh"),
               span_of<glm::dmat4>(world_from_objects, count, "world_from_objects"));
        id = next;
    });
}

raypick_status raypick_scene_remove(raypick_scene* scene, raypick_object_id object) {
    return edit(scene, [&](Scene& it) { it.remove(ObjectId{object}); });
}

raypick_status raypick_scene_set_transform(raypick_scene* scene, raypick_object_id object,
                                           const double* world_from_object) {
    return edit(scene, [&](Scene& it) {
        it.set_transform(ObjectId{object},
                         span_of<glm::dmat4>(world_from_object, 1, "world_from_object")[0]);
    });
}

raypick_status raypick_scene_set_transforms(raypick_scene* scene, const raypick_object_id* objects,
                                            size_t count, const double* world_from_objects) {
    return edit(scene, [&](Scene& it) {
        it.set_transform(span_of<ObjectId>(objects, count, "objects"),
                         span_of<glm::dmat4>(world_from_objects, count, "world_from_objects"));
    });
}

raypick_status raypick_scene_set_visible(raypick_scene* scene, raypick_object_id object,
                                         bool visible) {
    return edit(scene, [&](Scene& it) { it.set_visible(ObjectId{object}, visible); });
}

raypick_status raypick_scene_set_mask(raypick_scene* scene, raypick_object_id object,
                                      uint32_t mask) {
    return edit(scene, [&](Scene& it) { it.set_mask(ObjectId{object}, mask); });
}

raypick_status raypick_scene_set_mesh(raypick_scene* scene, raypick_object_id object,
                                      const raypick_mesh* mesh) {
    return edit(scene, [&](Scene& it) { it.set_mesh(ObjectId{object}, value_of(mesh, "mesh")); });
}

raypick_status raypick_scene_set_points(raypick_scene* scene, raypick_object_id object,
                                        const raypick_points* points) {
    return edit(scene,
                [&](Scene& it) { it.set_points(ObjectId{object}, value_of(points, "points")); });
}

raypick_status raypick_scene_set_lines(raypick_scene* scene, raypick_object_id object,
                                       const raypick_lines* lines) {
    return edit(scene,
                [&](Scene& it) { it.set_lines(ObjectId{object}, value_of(lines, "lines")); });
}

raypick_status raypick_scene_commit(raypick_scene* scene) {
    return raypick_scene_commit_with_threads(scene, 0);
}

raypick_status raypick_scene_commit_with_threads(raypick_scene* scene, uint32_t threads) {
    return edit(scene, [&](Scene& it) { it.commit(threads); });
}

raypick_status raypick_scene_is_committed(const raypick_scene* scene, bool* committed) {
    return report<bool>(scene, committed, [](const Scene& it) { return it.is_committed(); });
}

raypick_status raypick_scene_object_count(const raypick_scene* scene, size_t* count) {
    return report<size_t>(scene, count, [](const Scene& it) { return it.object_count(); });
}

raypick_status raypick_scene_id_count(const raypick_scene* scene, size_t* count) {
    return report<size_t>(scene, count, [](const Scene& it) { return it.id_count(); });
}

raypick_status raypick_scene_contains(const raypick_scene* scene, raypick_object_id object,
                                      bool* contained) {
    return report<bool>(scene, contained,
                        [&](const Scene& it) { return it.contains(ObjectId{object}); });
}

raypick_status raypick_scene_kind(const raypick_scene* scene, raypick_object_id object,
                                  raypick_object_kind* kind) {
    return report<raypick_object_kind>(scene, kind,
                                       [&](const Scene& it) { return it.kind(ObjectId{object}); });
}

raypick_status raypick_scene_transform(const raypick_scene* scene, raypick_object_id object,
                                       double* world_from_object) {
    return report<glm::dmat4>(scene, world_from_object,
                              [&](const Scene& it) { return it.transform(ObjectId{object}); });
}

raypick_status raypick_scene_is_visible(const raypick_scene* scene, raypick_object_id object,
                                        bool* visible) {
    return report<bool>(scene, visible,
                        [&](const Scene& it) { return it.is_visible(ObjectId{object}); });
}

raypick_status raypick_scene_mask(const raypick_scene* scene, raypick_object_id object,
                                  uint32_t* mask) {
    return report<uint32_t>(scene, mask,
                            [&](const Scene& it) { return it.mask(ObjectId{object}); });
}

raypick_status raypick_scene_world_bounds(const raypick_scene* scene, raypick_object_id object,
                                          raypick_aabb* bounds) {
    return report<Aabb>(scene, bounds,
                        [&](const Scene& it) { return it.world_bounds(ObjectId{object}); });
}

raypick_status raypick_scene_bounds(const raypick_scene* scene, raypick_aabb* bounds) {
    return report<Aabb>(scene, bounds, [](const Scene& it) { return it.bounds(); });
}
