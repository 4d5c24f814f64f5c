// Turning edits into a top level, by the cheapest of three ways: moving single objects in the tree,
// refitting all of it, or building it again.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/mesh/waiting_trees.hpp"
#include "scene/scene_state.hpp"

namespace raypick::detail {
namespace {

constexpr std::size_t objects_per_task = 256;

// Moving one object in the tree costs about as much as refitting this many.
constexpr std::size_t refits_per_move = 128;

// Inserting one costs about as much as building this many.
constexpr std::size_t builds_per_insertion = 32;

bvh::ObjectBoxes boxes_of(const SceneState& state, std::size_t index, const bvh::Double3& centre) {
    const Object& object = state.objects[index];
    return belongs_in_tree(object)
               ? top_level_boxes(object.placement, state.objects.instance(index), centre)
               : bvh::ObjectBoxes{};
}

base::Buffer<bvh::ObjectBoxes> all_boxes(const SceneState& state, const bvh::Double3& centre,
                                         unsigned threads) {
    base::Buffer<bvh::ObjectBoxes> boxes(state.objects.size());
    base::parallel_for(boxes.size(), 4 * objects_per_task, threads,
                       [&](std::size_t begin, std::size_t end) {
                           for (std::size_t index = begin; index < end; ++index)
                               boxes[index] = boxes_of(state, index, centre);
                       });
    return boxes;
}

// These are the indices of the objects that have changed since the last commit, in that order.
using Edits = std::vector<std::uint32_t>;

Edits own_edited(SceneState& state) {
    Edits edits;
    base::CancelCheck cancel_check;
    for (std::uint32_t index = state.last_edited; index != bvh::no_id;
         index = state.objects[index].edited_before) {
        cancel_check.step();
        state.objects.own(index);
        edits.push_back(index);
    }
    std::reverse(edits.begin(), edits.end());
    return edits;
}

std::vector<const MeshState*> meshes_without_trees(const SceneState& state, const Edits& edits) {
    std::vector<const MeshState*> meshes;
    std::unordered_set<const MeshState*> listed;
    base::CancelCheck cancel_check;
    for (const std::uint32_t index : edits) {
        cancel_check.step();
        const MeshState& mesh = state_of(state.objects[index].mesh);
        if (!mesh.tree.is_known() && listed.insert(&mesh).second) meshes.push_back(&mesh);
    }
    return meshes;
}

void place_edited(SceneState& state, const Edits& edits, unsigned threads) {
    base::parallel_for(
        edits.size(), objects_per_task, threads, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                Object& object = state.objects.owned(edits[i]);
                bvh::Instance& instance = state.objects.owned_instance(edits[i]);
                object.placement = object.marks
                                       ? place(*object.marks->set, object.transform, instance)
                                       : place(object.mesh, object.transform, instance);
                // A site may still lead to an object that is hidden or gone.
                instance.mask = is_shown(object) ? object.mask : 0;
                instance.object = object.id;
            }
        });
}

// Puts the edited objects that belong in the tree into it: all, or only those that were not there.
bool insert_edited(const SceneState& state, const Edits& edits, bvh::TopTree& tree, bool only_new) {
    base::CancelCheck cancel_check;
    return std::all_of(edits.begin(), edits.end(), [&](std::uint32_t index) {
        cancel_check.step();
        const Object& object = state.objects[index];
        return !belongs_in_tree(object) || (only_new && object.old_point) ||
               tree.insert(index, boxes_of(state, index, state.world.centre));
    });
}

std::optional<bvh::TopTree> with_objects_moved(const SceneState& state, const Edits& edits) {
    bvh::TopTree tree = state.tree;
    base::CancelCheck cancel_check;
    for (const std::uint32_t index : edits) {
        cancel_check.step();
        const std::optional<bvh::Double3>& old_point = state.objects[index].old_point;
        if (old_point && !tree.remove(index, point_in_top_level(*old_point, state.world.centre)))
            return std::nullopt;
    }
    return insert_edited(state, edits, tree, false) ? std::optional(tree) : std::nullopt;
}

std::optional<bvh::TopTree> with_boxes_refitted(const SceneState& state, const Edits& edits,
                                                unsigned threads) {
    const auto boxes = all_boxes(state, state.world.centre, threads);
    bvh::TopTree tree = state.tree.refitted({boxes.data(), boxes.size()});
    return insert_edited(state, edits, tree, true) ? std::optional(tree) : std::nullopt;
}

double median_of(std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

struct Typical {
    bvh::Double3 place;
    double size;
    std::size_t leaves;
};

// Goes by a sample of the objects. Medians keep one far object from moving the centre, which would
// widen every ray's margin.
Typical typical_object(const SceneState& state, std::size_t objects_in_tree) {
    constexpr std::size_t most_samples = 512;
    std::array<std::vector<double>, 3> points;
    std::vector<double> areas;
    std::size_t leaves = 0;
    base::CancelCheck cancel_check;
    for (std::size_t index = 0, seen = 0; index < state.objects.size(); ++index) {
        cancel_check.step();
        const Object& object = state.objects[index];
        if (!belongs_in_tree(object) || seen++ % (objects_in_tree / most_samples + 1) != 0)
            continue;
        const bvh::Double3 point = inner_point(object.placement, state.objects.instance(index));
        for (int axis = 0; axis < 3; ++axis) points[axis].push_back(point[axis]);
        // A mesh has a tree for rays if its leaves are long or repeated. Rays then share them as
        // they would far fewer.
        const bvh::MeshTree& tree = built_tree(state_of(object.mesh));
        leaves += tree.ray_root == tree.root ? tree.leaf_count : tree.leaf_count / 4 + 1;
        areas.push_back(half_area(object.placement.tight));
    }
    if (areas.empty()) return {};
    return {{median_of(points[0]), median_of(points[1]), median_of(points[2])},
            std::sqrt(median_of(areas)),
            (leaves + areas.size() - 1) / areas.size()};
}

// All three are of the objects that belong in the tree.
std::tuple<std::size_t, float, bool> count_condition_and_cutouts(const SceneState& state) {
    std::size_t count = 0;
    float worst = 1;
    bool has_cutouts = false;
    base::CancelCheck cancel_check;
    for (std::size_t index = 0; index < state.objects.size(); ++index, cancel_check.step()) {
        if (!belongs_in_tree(state.objects[index])) continue;
        ++count;
        worst = std::max(worst, state.objects[index].placement.condition);
        has_cutouts |= state.objects.instance(index).cutouts != nullptr;
    }
    return {count, worst, has_cutouts};
}

// A mesh is new to the first commit of it that succeeds, so one that fails hands its meshes back.
class NewMeshes {
public:
    NewMeshes() = default;
    NewMeshes(const NewMeshes&) = delete;
    NewMeshes& operator=(const NewMeshes&) = delete;
    ~NewMeshes() {
        for (const MeshState* mesh : taken_) mesh->is_new = true;
    }

    // Gives the mesh's leaves if it is new, and otherwise 0.
    std::size_t take(const MeshState& mesh) {
        if (!mesh.is_new.load() || !mesh.is_new.exchange(false)) return 0;
        taken_.push_back(&mesh);
        return built_tree(mesh).leaf_count;
    }

    void keep() { taken_.clear(); }

private:
    std::vector<const MeshState*> taken_;
};

// If this throws, nothing has changed.
void commit_meshes(SceneState& state, const Edits& edits, unsigned threads) {
    bvh::World world = state.world;
    std::size_t objects_in_tree = state.objects_in_tree;
    std::size_t added = 0;
    NewMeshes new_meshes;
    std::size_t new_leaves = 0;
    float worst_condition = state.worst_condition;
    base::CancelCheck cancel_check;
    for (const std::uint32_t index : edits) {
        cancel_check.step();
        const Object& object = state.objects[index];
        if (object.old_point) --objects_in_tree;
        if (!belongs_in_tree(object)) continue;
        ++objects_in_tree;
        if (!object.old_point) ++added;
        new_leaves += new_meshes.take(state_of(object.mesh));
        worst_condition = std::max(worst_condition, object.placement.condition);
        world.has_cutouts |= state.objects.instance(index).cutouts != nullptr;
    }

    std::optional<bvh::TopTree> tree;
    if (!state.indices_changed) {
        if (edits.size() * refits_per_move <= objects_in_tree)
            tree = with_objects_moved(state, edits);
        if (!tree && objects_in_tree >= refits_per_move &&
            added * builds_per_insertion <= objects_in_tree) {
            tree = with_boxes_refitted(state, edits, threads);
        }
    }
    double object_size = state.object_size;
    std::size_t leaf_count = state.leaf_count;
    const bool rebuilds = !tree || tree->has_decayed();
    if (rebuilds) {
        std::tie(objects_in_tree, worst_condition, world.has_cutouts) =
            count_condition_and_cutouts(state);
        const Typical typical = typical_object(state, objects_in_tree);
        world.centre = typical.place;
        object_size = typical.size;
        leaf_count = typical.leaves * objects_in_tree;
        const auto boxes = all_boxes(state, world.centre, threads);
        tree = bvh::TopTree({boxes.data(), boxes.size()}, threads);
    }

    world.tree = tree->tight_nodes();
    world.bounds_tree = tree->bounds_nodes();
    world.root = tree->root();
    world.box = tree->box();
    world.margin_per_distance = margin_per_distance(worst_condition);
    auto ray_trees = std::make_shared<RayTrees>(
        *state.ray_trees, Committed{state.objects, objects_in_tree, world, object_size},
        Changes{edits, state.indices_changed, rebuilds, added + new_leaves}, threads);
    for (const std::uint32_t index : ray_trees->returned()) state.objects.own(index);
    world.top_levels = &ray_trees->top_levels();
    state.patches = std::make_shared<KeptPatches>();

    // Nothing fails from here on.
    new_meshes.keep();
    for (const std::uint32_t index : ray_trees->returned())
        state.objects.owned_instance(index).has_left = false;
    if (ray_trees->edited_have_left()) {
        for (const std::uint32_t index : edits) state.objects.owned_instance(index).has_left = true;
    }
    state.ray_trees = std::move(ray_trees);
    state.object_size = object_size;
    state.leaf_count = leaf_count;
    state.world = world;
    state.tree = std::move(*tree);
    state.objects_in_tree = objects_in_tree;
    state.worst_condition = worst_condition;
}

}  // namespace

void commit_edits(SceneState& state, unsigned threads) {
    Edits edits = own_edited(state);
    build_waiting_trees(meshes_without_trees(state, edits), threads);
    place_edited(state, edits, threads);
    Edits mark_edits;
    std::erase_if(edits, [&](std::uint32_t index) {
        if (state.objects[index].marks) mark_edits.push_back(index);
        return state.objects[index].marks != nullptr;
    });
    MarkLevel marks =
        committed_marks(state.marks, state.objects, mark_edits, state.indices_changed, threads);
    if (!edits.empty() || state.indices_changed) commit_meshes(state, edits, threads);

    state.marks = std::move(marks);
    for (const Edits* some : {&edits, &mark_edits}) {
        for (const std::uint32_t index : *some) state.objects.owned(index).edited = false;
    }
    state.first_edited_id.reset();
    state.last_edited = bvh::no_id;
    state.indices_changed = false;
}

}  // namespace raypick::detail
