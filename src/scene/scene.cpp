#include "raypick/scene.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/checks.hpp"
#include "base/linear.hpp"
#include "base/rounding.hpp"
#include "scene/mesh/bounds.hpp"
#include "scene/poses.hpp"
#include "scene/scene_state.hpp"

namespace raypick {
namespace {

using detail::Object;
using detail::SceneState;

void check_transform(const glm::dmat4& matrix, const Aabb& box, ObjectId id) {
    const auto object = [id] { return "object " + std::to_string(static_cast<std::uint32_t>(id)); };
    if (!linear::is_affine(matrix)) base::reject_not_affine(matrix, "the transform of " + object());
    double largest = 0;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row)
            largest = std::max(largest, std::fabs(matrix[column][row]));
    }
    if (largest > max_coordinate) {
        throw Error(ErrorCode::limit_exceeded,
                    "the transform of " + object() + " has an element of size " +
                        base::to_text(largest) + ", beyond the limit of " +
                        base::to_text(max_coordinate));
    }
    const double reach =
        std::max({1.0, -box.min.x, -box.min.y, -box.min.z, box.max.x, box.max.y, box.max.z});
    if (4 * largest * reach > max_coordinate)
        detail::check_coordinates(box.transformed(matrix), object());
}

// A scene's own state, for the length of one edit.
class Editing {
public:
    explicit Editing(std::shared_ptr<SceneState>& state) {
        if (!detail::is_sole_owner(state)) state = std::make_shared<SceneState>(*state);
        state_ = state.get();
    }
    // Pages may have moved, even if the edit failed and the scene is still committed.
    ~Editing() {
        state_->world.pages = state_->marks.world.pages = state_->objects.instance_pages();
    }
    Editing(const Editing&) = delete;
    Editing& operator=(const Editing&) = delete;

    SceneState& operator*() const { return *state_; }
    SceneState* operator->() const { return state_; }

private:
    SceneState* state_;
};

// The object's page must be owned.
void list_as_edited(SceneState& state, std::uint32_t index) {
    Object& object = state.objects.owned(index);
    object.edited = true;
    object.edited_before = std::exchange(state.last_edited, index);
    if (!state.first_edited_id) state.first_edited_id = object.id;
}

// Calls `change(object, i)` for each of `ids`. All that can fail comes before the first change.
template <class Change>
void edit_objects(std::shared_ptr<SceneState>& shared, std::span<const ObjectId> ids,
                  const Change& change) {
    const base::StandardRounding rounding;
    std::vector<std::uint32_t> indices(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) indices[i] = detail::index_in(*shared, ids[i]);
    const Editing state(shared);
    for (const std::uint32_t index : indices) state->objects.own(index);

    for (std::size_t i = 0; i < ids.size(); ++i) {
        Object& object = state->objects.owned(indices[i]);
        if (!object.edited) {
            list_as_edited(*state, indices[i]);
            object.old_point.reset();
            if (is_shown(object))
                object.old_point =
                    inner_point(object.placement, state->objects.instance(indices[i]));
        }
        change(object, i);
    }
}

void mark_removed(std::shared_ptr<SceneState>& state, std::span<const ObjectId> ids) {
    const Mesh nothing;
    static const Points no_points{Positions{}};
    edit_objects(state, ids, [&](Object& object, std::size_t /*i*/) {
        state->object_count -= object.exists ? 1 : 0;  // An id may be listed twice.
        object.exists = false;
        object.mesh = nothing;
        if (object.marks) object.marks = detail::Access::state(no_points);
    });
}

void drop_removed(std::shared_ptr<SceneState>& shared) {
    const Editing state(shared);
    state->objects = state->objects.compacted();
    state->indices_changed = true;
    state->last_edited = bvh::no_id;
    for (std::uint32_t index = 0; index < state->objects.size(); ++index) {
        if (state->objects[index].edited) list_as_edited(*state, index);
    }
}

Object made_of(const Mesh& mesh) { return {.mesh = mesh, .transform = glm::dmat4(1)}; }

template <class PointsOrLines>
Object made_of(const PointsOrLines& marks) {
    return {.mesh = {}, .marks = detail::Access::state(marks), .transform = glm::dmat4(1)};
}

// Returns the first new id.
std::uint32_t add_objects(std::shared_ptr<SceneState>& shared, const Object& model,
                          std::span<const glm::dmat4> transforms) {
    const base::StandardRounding rounding;
    const std::size_t first = shared->objects.id_count();
    if (transforms.size() > max_objects - first) {
        throw Error(ErrorCode::limit_exceeded,
                    "a scene of " + std::to_string(first + transforms.size()) +
                        " objects is over the limit of " + std::to_string(max_objects));
    }
    for (std::size_t i = 0; i < transforms.size(); ++i)
        check_transform(transforms[i], own_bounds(model), static_cast<ObjectId>(first + i));
    const Editing state(shared);
    state->objects.make_room(transforms.size());

    for (const glm::dmat4& transform : transforms) {
        state->objects.append({.mesh = model.mesh,
                               .marks = model.marks,
                               .transform = linear::made_affine(transform),
                               .id = static_cast<std::uint32_t>(state->objects.id_count())});
        list_as_edited(*state, static_cast<std::uint32_t>(state->objects.size() - 1));
    }
    state->object_count += transforms.size();
    return static_cast<std::uint32_t>(first);
}

std::vector<ObjectId> add_listed(std::shared_ptr<SceneState>& state, const Object& model,
                                 std::span<const glm::dmat4> transforms) {
    std::vector<ObjectId> ids;
    ids.reserve(std::min(transforms.size(), max_objects));
    for (std::uint32_t id = add_objects(state, model, transforms); id < state->objects.id_count();
         ++id)
        ids.push_back(ObjectId{id});
    return ids;
}

const Object& object_of_kind(const SceneState& state, ObjectId id, ObjectKind kind) {
    const Object& object = detail::object_in(state, id);
    if (kind_of(object) == kind) return object;
    const auto name = [](ObjectKind of) -> std::string {
        return of == ObjectKind::triangles ? "triangles"
               : of == ObjectKind::lines   ? "lines"
                                           : "points";
    };
    base::reject("object " + std::to_string(object.id) + " is made of " + name(kind_of(object)) +
                 ", and not of " + name(kind));
}

void replace_geometry(std::shared_ptr<SceneState>& state, ObjectId id, const Object& model) {
    const base::StandardRounding rounding;
    check_transform(object_of_kind(*state, id, kind_of(model)).transform, own_bounds(model), id);
    edit_objects(state, {&id, 1}, [&](Object& edited, std::size_t /*i*/) {
        edited.mesh = model.mesh;
        edited.marks = model.marks;
    });
}

}  // namespace

void detail::throw_not_committed(const SceneState& state) {
    throw Error(ErrorCode::not_committed, "the scene has uncommitted edits, the first to object " +
                                              std::to_string(state.first_edited_id.value_or(0)) +
                                              ": call commit() before a query");
}

std::uint32_t detail::index_in(const SceneState& state, ObjectId id) {
    const auto number = static_cast<std::uint32_t>(id);
    if (const auto index = state.objects.find(number)) return *index;
    throw Error(ErrorCode::out_of_range,
                "the scene has no object " + std::to_string(number) +
                    (number < state.objects.id_count() ? ": it was removed" : ""));
}

void detail::set_poses(Scene& scene, std::span<const ObjectId> objects,
                       std::span<const Pose> poses) {
    const base::StandardRounding rounding;
    std::shared_ptr<SceneState>& state = Access::state(scene);
    for (std::size_t i = 0; i < objects.size(); ++i)
        check_transform(poses[i].world_from_object, own_bounds(object_in(*state, objects[i])),
                        objects[i]);
    edit_objects(state, objects, [&](Object& object, std::size_t i) {
        object.transform = linear::made_affine(poses[i].world_from_object);
        object.visible = poses[i].visible;
    });
}

Scene::Scene() : state_(std::make_shared<SceneState>()) {}

ObjectId Scene::add(const Mesh& mesh, const glm::dmat4& world_from_object) {
    return ObjectId{add_objects(state_, made_of(mesh), {&world_from_object, 1})};
}

std::vector<ObjectId> Scene::add(const Mesh& mesh, std::span<const glm::dmat4> world_from_objects) {
    return add_listed(state_, made_of(mesh), world_from_objects);
}

ObjectId Scene::add(const Points& points, const glm::dmat4& world_from_object) {
    return ObjectId{add_objects(state_, made_of(points), {&world_from_object, 1})};
}

std::vector<ObjectId> Scene::add(const Points& points,
                                 std::span<const glm::dmat4> world_from_objects) {
    return add_listed(state_, made_of(points), world_from_objects);
}

ObjectId Scene::add(const Lines& lines, const glm::dmat4& world_from_object) {
    return ObjectId{add_objects(state_, made_of(lines), {&world_from_object, 1})};
}

std::vector<ObjectId> Scene::add(const Lines& lines,
                                 std::span<const glm::dmat4> world_from_objects) {
    return add_listed(state_, made_of(lines), world_from_objects);
}

void Scene::remove(ObjectId object) { remove({&object, 1}); }

void Scene::remove(std::span<const ObjectId> objects) {
    // Dropping the removed objects costs a copy of the table and a new top level. Waiting until
    // they are a quarter of the table spreads that over their removals.
    constexpr std::size_t most_tolerated = 32;
    const std::size_t removed = state_->objects.size() - state_->object_count + objects.size();
    if (objects.empty() || removed <= std::max(most_tolerated, state_->objects.size() / 4))
        return mark_removed(state_, objects);

    // Either step can fail, so both work on a copy.
    std::shared_ptr<SceneState> copy = state_;
    mark_removed(copy, objects);
    drop_removed(copy);
    state_ = std::move(copy);
}

void Scene::set_transform(ObjectId object, const glm::dmat4& world_from_object) {
    set_transform({&object, 1}, {&world_from_object, 1});
}

void Scene::set_transform(std::span<const ObjectId> objects,
                          std::span<const glm::dmat4> world_from_objects) {
    const base::StandardRounding rounding;
    base::check_same_size(world_from_objects.size(), "transforms", objects.size(), "objects");
    for (std::size_t i = 0; i < objects.size(); ++i)
        check_transform(world_from_objects[i], own_bounds(detail::object_in(*state_, objects[i])),
                        objects[i]);
    edit_objects(state_, objects, [&](Object& object, std::size_t i) {
        object.transform = linear::made_affine(world_from_objects[i]);
    });
}

void Scene::set_visible(ObjectId object, bool visible) { set_visible({&object, 1}, visible); }

void Scene::set_visible(std::span<const ObjectId> objects, bool visible) {
    edit_objects(state_, objects,
                 [&](Object& object, std::size_t /*i*/) { object.visible = visible; });
}

void Scene::set_mask(ObjectId object, std::uint32_t mask) { set_mask({&object, 1}, mask); }

void Scene::set_mask(std::span<const ObjectId> objects, std::uint32_t mask) {
    edit_objects(state_, objects, [&](Object& object, std::size_t /*i*/) { object.mask = mask; });
}

void Scene::set_mesh(ObjectId object, const Mesh& mesh) {
    replace_geometry(state_, object, made_of(mesh));
}

void Scene::set_points(ObjectId object, const Points& points) {
    replace_geometry(state_, object, made_of(points));
}

void Scene::set_lines(ObjectId object, const Lines& lines) {
    replace_geometry(state_, object, made_of(lines));
}

void Scene::commit(unsigned threads) {
    if (is_committed()) return;
    const base::StandardRounding rounding;
    const Editing state(state_);
    detail::commit_edits(*state, threads);
}

bool Scene::is_committed() const { return !state_->first_edited_id; }
std::size_t Scene::object_count() const { return state_->object_count; }
std::size_t Scene::id_count() const { return state_->objects.id_count(); }

std::vector<ObjectId> Scene::objects() const {
    std::vector<ObjectId> ids;
    ids.reserve(object_count());
    for (std::size_t index = 0; index < state_->objects.size(); ++index) {
        const Object& object = state_->objects[index];
        if (object.exists) ids.push_back(ObjectId{object.id});
    }
    return ids;
}

bool Scene::contains(ObjectId object) const {
    return state_->objects.find(static_cast<std::uint32_t>(object)).has_value();
}

ObjectKind Scene::kind(ObjectId object) const {
    return kind_of(detail::object_in(*state_, object));
}

Mesh Scene::mesh(ObjectId object) const { return detail::object_in(*state_, object).mesh; }

Points Scene::points(ObjectId object) const {
    return detail::Access::with_state<Points>(
        object_of_kind(*state_, object, ObjectKind::points).marks);
}

Lines Scene::lines(ObjectId object) const {
    return detail::Access::with_state<Lines>(
        object_of_kind(*state_, object, ObjectKind::lines).marks);
}
glm::dmat4 Scene::transform(ObjectId object) const {
    return detail::object_in(*state_, object).transform;
}
bool Scene::is_visible(ObjectId object) const { return detail::object_in(*state_, object).visible; }
std::uint32_t Scene::mask(ObjectId object) const { return detail::object_in(*state_, object).mask; }

Aabb Scene::world_bounds(ObjectId object) const {
    const Object& found = detail::object_in(*state_, object);
    return found.edited ? own_bounds(found).transformed(found.transform) : found.placement.bounds;
}

Aabb Scene::bounds() const {
    Aabb box;
    for (const ObjectId id : objects()) {
        if (is_visible(id)) box.expand(world_bounds(id));
    }
    return box;
}

}  // namespace raypick
