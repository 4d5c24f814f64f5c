// What a reader makes of a file: plain arrays, before any tree is built.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <optional>
#include "base/function_ref.hpp"
#include "io/model/budget.hpp"
#include "raypick/io/model.hpp"
#include "raypick/query.hpp"

namespace raypick::io {

inline constexpr std::uint32_t no_index = 0xffffffff;

using PositionList = std::variant<std::vector<glm::vec3>, std::vector<glm::dvec3>>;

inline std::size_t count_of(const PositionList& positions) {
    return std::visit([](const auto& list) { return list.size(); }, positions);
}

// Marks are points or lines. Their items, the points or the segments, stand where triangles do.
struct MarksDraft {
    ObjectKind kind = ObjectKind::points;
    PositionList positions = {};
    std::vector<glm::uvec2> segments = {};
    Numbering faces = {};
    Numbering vertices = {};
    Materials materials = {};

    [[nodiscard]] std::size_t item_count() const {
        return kind == ObjectKind::points ? count_of(positions) : segments.size();
    }
};

struct MeshDraft {
    PositionList positions = {};
    std::vector<glm::uvec3> triangles = {};
    // These two are empty, or have an item for each vertex: zero where the file gives none.
    std::vector<glm::vec3> normals = {};
    std::vector<glm::vec2> texcoords = {};
    Numbering faces = {};
    Numbering vertices = {};
    Materials materials = {};
    std::vector<Cutout> cutouts = {};
    std::vector<glm::vec2> cutout_texcoords = {};
    // Each of these is one more object in every node that shows the mesh.
    std::vector<MarksDraft> marks = {};

    [[nodiscard]] std::size_t vertex_count() const { return count_of(positions); }
};

// These are marks that go with no mesh. They get a root node after all the others.
struct LoneMarks {
    std::string name = {};
    std::vector<MarksDraft> marks = {};
};

// A node with a mesh becomes an object.
struct NodeDraft {
    std::string name = {};
    std::uint32_t mesh = no_index;
    std::uint32_t parent = no_index;  // A parent comes before its children.
    glm::dmat4 parent_from_node = glm::dmat4(1);
    bool enabled = true;
    std::uint32_t mask = all_layers;  // This is the object's own: children do not inherit it.
};

// Sets the last row to 0, 0, 0, 1 if it is off only by the rounding of a matrix inverted in floats.
// Returns false if it is off by more.
bool make_affine(glm::dmat4& matrix);

// Returns nothing for a singular matrix.
std::optional<glm::dmat4> affine_inverse(const glm::dmat4& m);

// The notes that end so are dropped if the marks are added after all.
inline constexpr std::string_view how_to_get_marks =
    "; load points and lines with points_and_lines (--points-and-lines)";

struct InputFile;

struct Draft {
    std::vector<MeshDraft> meshes;
    std::vector<NodeDraft> nodes;
    std::vector<std::string> notes;
    std::vector<LoneMarks> lone_marks;
    std::exception_ptr marks_fault;

    void add_object(std::string name, MeshDraft mesh);
    // Notes "skipped 2 lines", unless `count` is 0.
    void note_skipped(std::size_t count, std::string_view one, std::string_view many);
    // This is the same for marks, and says how to get them. A reader always makes these notes.
    void note_marks(std::size_t count, std::string_view one, std::string_view many);
    // Calls `read` if the load may want the file's marks, which depends on the meshes being there.
    // A fault in marks that nobody asked for is kept, since a later file's faces would leave them
    // out.
    void read_marks(const InputFile& file, base::FunctionRef<void()> read);
    // Notes the zero bytes that `without_padding` took off the end of a text.
    void note_padding(std::string_view text, std::string_view unpadded);
};

// What a reader is given. Its errors name the place and the cause, and `load` adds the file.
struct InputFile {
    std::string_view bytes;
    std::filesystem::path name;  // Gives the format, and names objects that the file does not.
    bool on_disk = false;        // Only a model on disk has files beside it.
    LoadOptions options = {};
    std::vector<std::filesystem::path>* side_files = nullptr;  // `find_side_file` adds to this.
    bool follows_faces = false;  // An earlier file of the same call has a face.
    mutable MemoryBudget budget{bytes.size(), options.memory_limit_mib};

    [[nodiscard]] std::string default_name() const;
};

}  // namespace raypick::io
