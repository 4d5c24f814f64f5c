/// \file
/// Objects: meshes, points and lines placed in the world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "raypick/aabb.hpp"
#include "raypick/mesh.hpp"
#include "raypick/points_and_lines.hpp"
#include "raypick/ray.hpp"

namespace raypick {

namespace detail {
struct SceneState;
}

/// The most ids that one scene gives out, those of removed objects included.
inline constexpr std::size_t max_objects = std::size_t{1} << 28;

/// What an object is made of. It never changes.
enum class ObjectKind {
    triangles,  ///< A `Mesh`.
    lines,      ///< `Lines`.
    points,     ///< `Points`.
};

/// A set of objects, each a mesh, points or lines with a transform. Edit it, `commit`, then query
/// it.
///
/// A copy takes constant time and is a snapshot: later edits to either never show in the other.
///
/// Transforms are affine, and may mirror, shear or flatten. A flattened object is hit where it
/// still has area. A last row that rounding has left within 2^-20 of (0, 0, 0, 1) is made exact.
///
/// Threads: any number may query or copy a scene that nobody is editing. To query while another
/// thread edits, query a copy.
/// Errors: calls throw `Error` for an id that names no object or one of the wrong kind, and for a
/// transform that is not finite, not affine, or that reaches beyond `max_coordinate`. A call that
/// throws, for any reason, leaves the scene as it was.
class RAYPICK_API Scene {
public:
    /// An empty scene, which is committed.
    Scene();

    /// A copy shares the state. Moving copies too, so that no scene is ever left without a state.
    Scene(const Scene&) = default;
    /// Assigning shares it likewise.
    Scene& operator=(const Scene&) = default;
    ~Scene() = default;

    /// Adds a visible object on all layers.
    ObjectId add(const Mesh& mesh, const glm::dmat4& world_from_object = glm::dmat4(1));
    /// Adds one object for each transform, and returns their ids, which are consecutive.
    std::vector<ObjectId> add(const Mesh& mesh, std::span<const glm::dmat4> world_from_objects);

    /// Adds an object of points.
    ObjectId add(const Points& points, const glm::dmat4& world_from_object = glm::dmat4(1));
    /// Adds one for each transform.
    std::vector<ObjectId> add(const Points& points, std::span<const glm::dmat4> world_from_objects);
    /// Adds an object of lines.
    ObjectId add(const Lines& lines, const glm::dmat4& world_from_object = glm::dmat4(1));
    /// Adds one for each transform.
    std::vector<ObjectId> add(const Lines& lines, std::span<const glm::dmat4> world_from_objects);

    /// The other objects keep their ids.
    void remove(ObjectId object);
    /// Removes many objects in one edit.
    void remove(std::span<const ObjectId> objects);

    /// Moves an object.
    void set_transform(ObjectId object, const glm::dmat4& world_from_object);
    /// The spans must have one length. An object that is listed twice gets its last transform.
    void set_transform(std::span<const ObjectId> objects,
                       std::span<const glm::dmat4> world_from_objects);

    /// No query sees a hidden object.
    void set_visible(ObjectId object, bool visible);
    /// Shows or hides many objects in one edit.
    void set_visible(std::span<const ObjectId> objects, bool visible);

    /// A query sees the object if `Query::mask` shares a bit with `mask`.
    void set_mask(ObjectId object, std::uint32_t mask);
    /// Gives many objects one mask, in one edit.
    void set_mask(std::span<const ObjectId> objects, std::uint32_t mask);

    /// Gives the object another mesh, such as `Mesh::deformed` returns.
    void set_mesh(ObjectId object, const Mesh& mesh);
    /// Gives an object of points other ones, such as `Points::with_size` returns.
    void set_points(ObjectId object, const Points& points);
    /// Gives an object of lines other ones.
    void set_lines(ObjectId object, const Lines& lines);

    /// Makes the edits ready for queries, on at most `threads` threads (0 is all). On average it
    /// costs in proportion to what changed, and to the size of any meshes that are new. A query on
    /// a scene with uncommitted edits throws: it never answers from stale bounds.
    void commit(unsigned threads = 0);
    /// False while there are edits that `commit` has not seen.
    [[nodiscard]] bool is_committed() const;

    // The calls below see every edit, committed or not.

    /// The number of objects, hidden ones included.
    [[nodiscard]] std::size_t object_count() const;
    /// The number of ids given out: every id, of removed objects too, is below this.
    [[nodiscard]] std::size_t id_count() const;
    /// The objects, in order of id.
    [[nodiscard]] std::vector<ObjectId> objects() const;
    /// False for a removed object, and for an id that was never given out.
    [[nodiscard]] bool contains(ObjectId object) const;

    /// What the object is made of.
    [[nodiscard]] ObjectKind kind(ObjectId object) const;
    /// The object's mesh. For points and lines, it is one with no triangles.
    [[nodiscard]] Mesh mesh(ObjectId object) const;
    /// The points of an object of that kind.
    [[nodiscard]] Points points(ObjectId object) const;
    /// The lines of an object of that kind.
    [[nodiscard]] Lines lines(ObjectId object) const;
    /// From the object's space to the world.
    [[nodiscard]] glm::dmat4 transform(ObjectId object) const;
    /// False for a hidden object.
    [[nodiscard]] bool is_visible(ObjectId object) const;
    /// The layers that the object is on, as bits.
    [[nodiscard]] std::uint32_t mask(ObjectId object) const;

    /// The box around the 8 transformed corners of the object's own bounds. Empty if those are.
    [[nodiscard]] Aabb world_bounds(ObjectId object) const;
    /// The union of the visible objects' world bounds. It visits every object.
    [[nodiscard]] Aabb bounds() const;

private:
    friend detail::Access;

    std::shared_ptr<detail::SceneState> state_;
};

}  // namespace raypick
