// What a Scene holds.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/access.hpp"
#include "bvh/layout.hpp"
#include "bvh/trees/top_tree.hpp"
#include "raypick/scene.hpp"
#include "scene/mark_level.hpp"
#include "scene/object_table.hpp"
#include "scene/sites/ray_trees.hpp"

namespace raypick::detail {

struct Patches;

// Winding numbers keep what they have worked out of a committed scene here, the latest first.
// pick/solid/patches.hpp says what that is.
struct KeptPatches {
    std::mutex mutex;
    std::vector<std::shared_ptr<const Patches>> recent;
};

struct SceneState {
    ObjectTable objects;
    std::size_t object_count = 0;

    // These are the id of the first object edited since the last commit, if any, and the index at
    // which the list of `Object::edited_before` starts.
    std::optional<std::uint32_t> first_edited_id;
    std::uint32_t last_edited = bvh::no_id;
    bool indices_changed = false;  // The top level's links are then of no use.

    // The rest is as of the last commit.
    bvh::TopTree tree;
    std::size_t objects_in_tree = 0;
    float worst_condition = 1;
    // These two are estimates, as of the last time that the top level was built: `Committed`'s, and
    // how many leaves the objects have in all.
    double object_size = 0;
    std::size_t leaf_count = 0;
    std::shared_ptr<RayTrees> ray_trees = std::make_shared<RayTrees>();
    bvh::World world{{}, &ray_trees->top_levels()};
    std::shared_ptr<KeptPatches> patches = std::make_shared<KeptPatches>();
    MarkLevel marks;
};

inline const SceneState& state_of(const Scene& scene) { return *Access::state(scene); }

[[noreturn]] void throw_not_committed(const SceneState& state);

inline const SceneState& committed_state(const Scene& scene) {
    const SceneState& state = state_of(scene);
    if (state.first_edited_id) throw_not_committed(state);
    return state;
}

// These two throw `Error` if there is no such object.
std::uint32_t index_in(const SceneState& state, ObjectId id);
inline const Object& object_in(const SceneState& state, ObjectId id) {
    return state.objects[index_in(state, id)];
}

inline ObjectKind kind_of(const Object& object) {
    if (!object.marks) return ObjectKind::triangles;
    return object.marks->set->is_lines ? ObjectKind::lines : ObjectKind::points;
}

inline Committed as_committed(const SceneState& state) {
    return {state.objects, state.objects_in_tree, state.world, state.object_size};
}

inline void count_rays(const SceneState& state, std::size_t rays) {
    state.ray_trees->count_rays(as_committed(state), rays);
}

// Brings the placements and the top level up to date. If it throws, the edits are still pending.
void commit_edits(SceneState& state, unsigned threads);

}  // namespace raypick::detail
