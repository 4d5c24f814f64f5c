/// \file
/// Models read from users' files. Link raypick::io.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "raypick/config.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick::io {

/// The numbers that a mesh's triangles, or its vertices, have in a file. Cheap to copy.
class RAYPICK_API Numbering {
public:
    /// Item `i` has the number `i`.
    Numbering() = default;
    /// Item `i` has the number `first + i`.
    explicit Numbering(std::uint32_t first) : first_(first) {}
    /// Item `i` has the number `numbers[i]`. Numbers that only count up by one need no table.
    explicit Numbering(std::vector<std::uint32_t> numbers);

    /// Throws `Error` if there is a table and `item` is beyond it.
    [[nodiscard]] std::uint32_t operator[](std::uint32_t item) const;

    /// Empty if the numbers count up from `(*this)[0]`.
    [[nodiscard]] std::span<const std::uint32_t> table() const;

private:
    std::uint32_t first_ = 0;
    std::shared_ptr<const std::vector<std::uint32_t>> table_;
};

/// The index of the material of a triangle that has none.
inline constexpr std::uint32_t no_material = 0xffffffff;

/// Consecutive triangles with one material. A run ends where the next begins, or with the mesh.
struct MaterialRun {
    std::uint32_t first_triangle = 0;      ///< Where the run begins.
    std::uint32_t material = no_material;  ///< An index into a list of names, or `no_material`.

    /// Compares every field.
    bool operator==(const MaterialRun&) const = default;
};

/// The materials of an object's triangles, or of its points or segments. Cheap to copy.
class RAYPICK_API Materials {
public:
    /// No triangle has a material.
    Materials() = default;
    /// Keeps the names that the runs use. Equal names are one material, and an empty one is none,
    /// as it is for the triangles before the first run. Throws `Error` if a run does not begin
    /// after the one before, or has a material that is not in the list.
    Materials(std::vector<std::string> names, std::span<const MaterialRun> runs);
    /// The same, with a list that many objects share.
    Materials(std::shared_ptr<const std::vector<std::string>> names,
              std::span<const MaterialRun> runs);

    /// The distinct names, in the order of their first triangles. Valid while any copy lives.
    [[nodiscard]] std::span<const std::string_view> names() const;
    /// The runs, whose materials are indices into `names`. The first begins at 0, and neighbours
    /// differ. There are none if there are no names.
    [[nodiscard]] std::span<const MaterialRun> runs() const;
    /// The index into `names` of a triangle's material, or `no_material`. `no_triangle` and
    /// `cap_triangle` have one only if all the triangles have the same.
    [[nodiscard]] std::uint32_t index(std::uint32_t triangle) const;
    /// The name that `index` leads to, or an empty one.
    [[nodiscard]] std::string_view operator[](std::uint32_t triangle) const;
    /// Materials in which every triangle has this one of `names`, or none for `no_material`. Throws
    /// `Error` for any other index.
    [[nodiscard]] Materials only(std::uint32_t material) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

/// Where an object came from.
struct ObjectSource {
    std::string name = {};     ///< UTF-8. Names may repeat.
    Numbering faces = {};      ///< For each triangle, the polygon that it was cut from.
    Numbering vertices = {};   ///< For each vertex of the mesh, the vertex in the file.
    Materials materials = {};  ///< For each triangle, the name of its material in the file.
};

/// A scene, and what ties it to its files. docs/formats.md says what an object, a face and a vertex
/// are in each format. All numbers count from 0, in OBJ too.
struct RAYPICK_API Model {
    /// The objects, in the order of the file.
    Scene scene = {};
    /// The file's node tree, or one root for each object. Only a pack brings entities.
    Hierarchy hierarchy = {};
    /// By object id. It may stop short: the objects beyond have no name, and their mesh's numbers.
    std::vector<ObjectSource> sources = {};
    /// One line for each kind of thing that a file holds and the model does not, such as points,
    /// and for each liberty taken in reading it.
    std::vector<std::string> notes = {};

    /// Empty for an object with no name, and for `no_object`.
    [[nodiscard]] std::string_view name(ObjectId object) const;
    /// The number in the file of the polygon that a triangle, such as `Hit::triangle`, is part of.
    /// For a point or a segment, it is that of its element. `no_triangle` and `cap_triangle` are
    /// returned as they are.
    [[nodiscard]] std::uint32_t face(ObjectId object, std::uint32_t triangle) const;
    /// The number in the file of a vertex of the object's mesh or lines, or of one of its points.
    /// They differ only where parts share one list of vertices, or one vertex has several normals
    /// or texture coordinates. `no_triangle` and `cap_triangle` are returned as they are.
    [[nodiscard]] std::uint32_t vertex(ObjectId object, std::uint32_t mesh_vertex) const;
    /// The name in the file of the material of a triangle, point or segment. It is empty for one
    /// with none, and for a miss. A box or a cap has the object's material, if it has just one.
    [[nodiscard]] std::string_view material(ObjectId object, std::uint32_t triangle) const;
};

/// Whether the whole of `text` matches `pattern`, in which `*` stands for any characters and `?`
/// for one. Everything else, `[` and the backslash too, stands for itself in either case. Both are
/// UTF-8. The time is at most in proportion to the product of their lengths.
RAYPICK_API bool matches_wildcards(std::string_view pattern, std::string_view text);

/// Options of `find_all`. Each is a pattern for `matches_wildcards`.
struct FindOptions {
    std::optional<std::string> name = {};      ///< The object's name must match this.
    std::optional<std::string> material = {};  ///< One of its materials must match this.
};

/// The objects that match every pattern given, hidden ones included, in order of id.
RAYPICK_API std::vector<ObjectId> find_all(const Model& model, const FindOptions& options = {});

/// How a node's triangles, points or lines are divided into objects.
enum class Split {
    none,      ///< They are one object.
    material,  ///< Each material is an object, with the node's name.
};

/// Options of `load` and `load_bytes`.
struct LoadOptions {
    /// The most threads for decoding and building. 0 is all.
    unsigned threads = 0;
    /// Whether to keep normals and texture coordinates. Only `Surface::shading_normal` and
    /// `Surface::texcoord` use them; without them a model loads sooner and is smaller.
    bool attributes = true;
    /// Lets a model read files outside its own folder, as a glTF buffer's URI may ask.
    bool allow_outside_files = false;
    /// Leaves a model in its file's own units and axes. Otherwise Assimp scales some formats, such
    /// as COLLADA, to metres and turns them to Y up, and a note says how.
    bool keep_units_and_axes = false;
    /// The most memory, in MiB, that one compressed or instanced file may expand to. With 0 it is
    /// 256 MiB plus 4,096 times the file's size. A file that needs more is refused with
    /// `ErrorCode::limit_exceeded`, and a message that says how much.
    std::uint32_t memory_limit_mib = 0;
    /// Adds the files' points and lines as further objects, after those of every file's meshes.
    /// They come unasked if no file of the call has a face.
    bool points_and_lines = false;
    /// Lets rays and picks pass where the alpha of a glTF `MASK` material is below its cutoff.
    bool cutouts = false;
    /// `Split::material` gives each material objects of its own, which can be hidden or masked.
    Split split = Split::none;
};

/// Reads an OBJ, PLY, STL, OFF, glTF, GLB, 3MF, XYZ, LAS or pack file, or another format through
/// Assimp if this build has it. The scene is committed.
///
/// Errors: throws `Error` with the file, the line or offset, and the cause. It never returns part
/// of a file. A `CancelScope` can stop it, as it can `load_bytes`, `save` and `save_bytes`.
RAYPICK_API Model load(const std::filesystem::path& file, const LoadOptions& options = {});

/// Reads several files into one model. Each file's ids follow those of the file before.
RAYPICK_API Model load(std::span<const std::filesystem::path> files,
                       const LoadOptions& options = {});

/// Reads a file that is already in memory. `name`, such as "part.stl", gives the format and stands
/// in messages; a pack needs none. No other file is opened, so a glTF must embed its buffers.
RAYPICK_API Model load_bytes(std::string_view bytes, std::string_view name = {},
                             const LoadOptions& options = {});

/// Writes a pack: the whole model in one checksummed, portable file that opens quickly, in this and
/// every later release. The scene need not be committed.
///
/// Errors: throws `Error` if the name has the extension of another format that `load` reads, or if
/// the file cannot be written. Any old file then stays as it was.
RAYPICK_API void save(const Model& model, const std::filesystem::path& file);

/// The bytes that `save` writes, for `load_bytes`.
RAYPICK_API std::string save_bytes(const Model& model);

/// Whether this build reads Draco-compressed glTF.
RAYPICK_API bool has_draco();
/// Whether this build reads FBX, COLLADA, IFC and the other formats of Assimp.
RAYPICK_API bool has_assimp();

}  // namespace raypick::io
