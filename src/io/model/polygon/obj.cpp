// Wavefront OBJ.

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/bad_file.hpp"
#include "io/cancellable.hpp"
#include "io/encoding.hpp"
#include "io/model/corner_attributes.hpp"
#include "io/model/polygon/far_vertices.hpp"
#include "io/model/polygon/obj.hpp"
#include "io/model/polygon/polygons.hpp"
#include "io/model/polygon/readers.hpp"
#include "io/model/vertex_subset.hpp"
#include "io/printable.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {
namespace {

constexpr std::string_view zero_byte_fault =
    "the file has a zero byte: it is damaged, or not OBJ text";

class ObjParser {
public:
    ObjParser(const TextCursor& text, bool marks_asked, Draft& draft)
        : text_(text), marks_asked_(marks_asked), draft_(draft) {}

    ObjContents parse() {
        while (text_.find_word()) {
            const std::string_view keyword = text_.word();
            if (keyword == "v") {
                const glm::dvec3 point = text_.point();
                far_vertices_.add(contents_.positions.size(), point, text_);
                contents_.positions.push_back(point);
                skip_numbers("a weight or colour");
            } else if (keyword == "f" || keyword == "fo") {
                read_face();
            } else if (keyword == "vt") {
                const double u = text_.number("a texture coordinate");
                const double v = text_.at_line_end() ? 0 : text_.number("a texture coordinate");
                contents_.texcoords.emplace_back(u, v);
                skip_numbers("a texture coordinate");
            } else if (keyword == "vn") {
                glm::vec3& normal = contents_.normals.emplace_back();
                for (int axis = 0; axis < 3; ++axis) {
                    normal[axis] = static_cast<float>(text_.number("a normal"));
                }
                skip_numbers("the end of a normal");
            } else if (keyword == "o" || keyword == "g") {
                (keyword == "o" ? contents_.objects : contents_.groups)
                    .push_back({text_.name(), contents_.faces.sizes.size(),
                                contents_.faces.corners.size(), contents_.positions.size()});
            } else if (keyword == "usemtl") {
                read_material();
            } else if (keyword == "p" || keyword == "l") {
                pass_marks(keyword == "p" ? ObjectKind::points : ObjectKind::lines);
            } else {
                skip_statement(keyword);
            }
        }
        check_references();
        write_notes();
        contents_.material_names = share_names(std::move(material_names_));
        contents_.has_free_forms = free_forms_ > 0;
        return std::move(contents_);
    }

private:
    void skip_numbers(std::string_view what) {
        while (!text_.at_line_end()) text_.number(what);
    }

    void read_material() {
        const std::string name = TextCursor(text_).name();
        text_.skip_line();
        const auto [entry, is_new] = material_numbers_.try_emplace(name, material_names_.size());
        if (is_new) material_names_.push_back(name);
        // Blender writes this for faces with no material.
        material_ = name == "(null)" ? no_material : entry->second;
        start_run(contents_.face_materials, contents_.faces.sizes.size(), material_);
    }

    void pass_marks(ObjectKind kind) {
        ++points_and_lines_;
        if (marks_asked_ || contents_.faces.corners.empty()) {
            contents_.marks.push_back(
                {text_.offset(), kind, static_cast<std::uint32_t>(contents_.positions.size()),
                 static_cast<std::uint32_t>(contents_.objects.size() - 1),
                 static_cast<std::uint32_t>(contents_.groups.size() - 1), material_});
        }
        text_.skip_line();
    }

    void read_face() {
        std::vector<std::uint32_t>& corners = contents_.faces.corners;
        const std::size_t first = corners.size();
        while (!text_.at_line_end()) {
            cancel_.step();
            const std::int64_t vertex = text_.integer_part("a vertex number");
            corners.push_back(vertices_.resolve(vertex, contents_.positions.size(), text_));
            if (text_.accept('/')) {
                if (text_.accept('/')) {
                    read_attribute(normals_, contents_.normals.size(), contents_.corner_normals);
                } else {
                    read_attribute(texcoords_, contents_.texcoords.size(),
                                   contents_.corner_texcoords);
                    if (text_.accept('/')) {
                        read_attribute(normals_, contents_.normals.size(),
                                       contents_.corner_normals);
                    }
                }
            }
            if (!text_.at_word_end()) text_.fail_expecting("a vertex number");
        }
        if (corners.size() - first < 3) drop_corners(first);
        contents_.faces.sizes.push_back(static_cast<std::uint32_t>(corners.size() - first));
    }

    // A face of fewer than three corners keeps its number, and has no part in any mesh.
    void drop_corners(std::size_t first) {
        if (text_.remaining() == 0) text_.fail_expecting("a face's third vertex");
        ++short_faces_;
        for (auto* list :
             {&contents_.faces.corners, &contents_.corner_texcoords, &contents_.corner_normals}) {
            list->resize(std::min(list->size(), first));
        }
    }

    void read_attribute(ObjReferences& references, std::size_t list_size,
                        std::vector<std::uint32_t>& by_corner) {
        // Some exporters write nothing, or 0, where there is none.
        const std::int64_t number = text_.at_word_end() ? 0 : text_.integer_part("a vertex number");
        if (number == 0) return;
        by_corner.resize(contents_.faces.corners.size() - 1, no_index);
        by_corner.push_back(references.resolve(number, list_size, text_));
    }

    void skip_statement(std::string_view keyword) {
        // These statements of the specification add no geometry, so they are skipped with no note.
        constexpr auto harmless = std::to_array<std::string_view>(
            {"s",      "mtllib", "vp",    "cstype",     "deg",      "bmat", "step",
             "curv2",  "parm",   "trim",  "hole",       "scrv",     "sp",   "end",
             "con",    "mg",     "bevel", "c_interp",   "d_interp", "lod",  "maplib",
             "usemap", "ctech",  "stech", "shadow_obj", "trace_obj"});
        if (keyword == "curv" || keyword == "surf") {
            ++free_forms_;
        } else if (std::find(harmless.begin(), harmless.end(), keyword) == harmless.end()) {
            if (unknown_++ == 0) first_unknown_ = {keyword, text_.offset()};
            if (keyword.find('\0') != std::string_view::npos) {
                text_.fail(zero_byte_fault);
            }
            // These are likely a vertex or a face, and to drop one would renumber the rest.
            if (keyword == "V" || keyword == "F" ||
                (keyword.size() > 1 && (keyword[0] == 'v' || keyword[0] == 'f') &&
                 (keyword[1] < 'A' || keyword[1] > 'z'))) {
                text_.fail(fmt::format("{} is not an OBJ statement", excerpt(keyword)));
            }
        }
        text_.skip_line();
    }

    void check_references() {
        vertices_.check(contents_.positions.size(), text_);
        far_vertices_.check(contents_.faces.corners, text_);
        // Tools that strip out every `vt` or `vn` often leave the references to them.
        if (contents_.texcoords.empty()) contents_.corner_texcoords.clear();
        if (contents_.normals.empty()) contents_.corner_normals.clear();
        if (!contents_.texcoords.empty()) texcoords_.check(contents_.texcoords.size(), text_);
        if (!contents_.normals.empty()) normals_.check(contents_.normals.size(), text_);
    }

    void write_notes() {
        const auto [keyword, offset] = first_unknown_;
        if (unknown_ > 0 && contents_.positions.empty()) {
            text_.fail_at(offset, fmt::format("{} is not an OBJ statement", excerpt(keyword)));
        }
        draft_.note_marks(points_and_lines_, "point or line", "points or lines");
        draft_.note_skipped(short_faces_, "face with fewer than 3 vertices",
                            "faces with fewer than 3 vertices");
        draft_.note_skipped(free_forms_, "free-form curve or surface",
                            "free-form curves or surfaces");
        if (contents_.faces.sizes.empty() && points_and_lines_ + free_forms_ == 0) {
            draft_.note_marks(contents_.positions.size(), "point with no face",
                              "points with no faces");
        }
        if (unknown_ == 0) return;
        draft_.note_skipped(unknown_, "unknown statement", "unknown statements");
        draft_.notes.back() +=
            fmt::format(", starting with {} on line {}", excerpt(keyword), text_.line_at(offset));
    }

    TextCursor text_;
    base::CancelCheck cancel_;
    bool marks_asked_;
    Draft& draft_;
    ObjContents contents_;
    FarVertices far_vertices_;
    ObjReferences vertices_{"vertex", "vertices"};
    ObjReferences texcoords_{"texture coordinate", "texture coordinates"};
    ObjReferences normals_{"normal", "normals"};
    std::vector<std::string> material_names_;
    std::unordered_map<std::string, std::uint32_t> material_numbers_;
    std::uint32_t material_ = no_material;
    std::size_t points_and_lines_ = 0;
    std::size_t short_faces_ = 0;
    std::size_t free_forms_ = 0;
    std::size_t unknown_ = 0;
    std::pair<std::string_view, std::size_t> first_unknown_;
};

// The faces of one object, with the file's own numbers at their corners.
struct ObjObject {
    std::string name;
    Polygons faces = {};
    std::vector<std::uint32_t> face_numbers = {};
    std::vector<std::uint32_t> corner_texcoords = {};
    std::vector<std::uint32_t> corner_normals = {};
};

// Appends what `from` has of [begin, end) to `to`, starting at `place`.
void copy_range(const std::vector<std::uint32_t>& from, std::size_t begin, std::size_t end,
                std::vector<std::uint32_t>& to, std::size_t place) {
    end = std::min(end, from.size());
    if (begin >= end) return;
    to.resize(place, no_index);
    to.insert(to.end(), from.data() + begin, from.data() + end);
}

// Each `o` is an object. In a file with no `o`, each group that has a face is one object, however
// often it is resumed.
std::vector<ObjObject> split_objects(ObjContents& contents, const std::string& default_name) {
    const bool by_group = contents.by_group();
    std::vector<ObjSection>& sections = by_group ? contents.groups : contents.objects;
    sections.push_back({"", contents.faces.sizes.size(), contents.faces.corners.size(),
                        contents.positions.size()});

    std::vector<ObjObject> objects;
    base::CancelCheck cancel;
    std::unordered_map<std::string_view, std::size_t> group_objects;
    for (std::size_t i = 0; i + 1 < sections.size(); ++i) {
        cancel.step();
        ObjSection& from = sections[i];
        const ObjSection& to = sections[i + 1];
        if (from.first_corner == to.first_corner && (by_group || i == 0)) continue;
        std::size_t place = objects.size();
        if (by_group) place = group_objects.try_emplace(from.name, place).first->second;
        if (place == objects.size())
            objects.push_back({from.name.empty() ? default_name : from.name});

        from.mesh = static_cast<std::uint32_t>(place);
        ObjObject& object = objects[place];
        const std::size_t corner = object.faces.corners.size();
        const auto copy_corners = [&](const auto& all, auto& own) {
            copy_range(all, from.first_corner, to.first_corner, own, corner);
        };
        copy_corners(contents.faces.corners, object.faces.corners);
        copy_corners(contents.corner_texcoords, object.corner_texcoords);
        copy_corners(contents.corner_normals, object.corner_normals);
        for (std::size_t face = from.first_face; face < to.first_face; ++face) {
            cancel.step();
            object.faces.sizes.push_back(contents.faces.sizes[face]);
            object.face_numbers.push_back(static_cast<std::uint32_t>(face));
        }
    }
    if (objects.empty()) {
        objects.push_back({default_name});
        group_objects.emplace("", 0);
    }
    for_each_index(by_group ? sections.size() : 0, [&](std::size_t i) {
        const auto found = group_objects.find(sections[i].name);
        if (found != group_objects.end())
            sections[i].mesh = static_cast<std::uint32_t>(found->second);
    });
    return objects;
}

// Gives each object a mesh of its own vertices, in the file's order.
class ObjMesher {
public:
    explicit ObjMesher(const ObjContents& contents)
        : contents_(contents), subsets_(contents.positions.size()) {}

    // A file's only object keeps even unused vertices, so that its numbers are the file's.
    MeshDraft make_mesh(ObjObject object, bool only_object) {
        std::vector<std::uint32_t> numbers;
        if (only_object) {
            numbers.resize(contents_.positions.size());
            std::iota(numbers.begin(), numbers.end(), 0U);
        } else {
            numbers = subsets_.renumber(object.faces.corners);
        }
        MeshDraft mesh;
        if (!object.corner_texcoords.empty() || !object.corner_normals.empty()) {
            attach_attributes(object, numbers, mesh);
        }
        mesh.positions = gathered(contents_.positions, numbers);
        mesh.vertices = Numbering(std::move(numbers));
        object.faces.numbers = Numbering(std::move(object.face_numbers));
        triangulate(object.faces, mesh);
        mesh.materials = materials_by_face(contents_.material_names, contents_.face_materials,
                                           mesh.faces, mesh.triangles.size());
        return mesh;
    }

private:
    void attach_attributes(ObjObject& object, std::vector<std::uint32_t>& numbers,
                           MeshDraft& mesh) const {
        struct Vertex {
            std::uint32_t texcoord = no_index;
            std::uint32_t normal = no_index;
            bool operator==(const Vertex&) const = default;
        };
        const auto entry = [](const std::vector<std::uint32_t>& list, std::size_t i) {
            return i < list.size() ? list[i] : no_index;
        };
        const auto at_corner = [&](std::size_t i) {
            return Vertex{entry(object.corner_texcoords, i), entry(object.corner_normals, i)};
        };
        std::vector<Vertex> vertices(numbers.size());
        split_vertices(object.faces.corners, at_corner, vertices, numbers);
        const auto gather = [&]<class T>(const std::vector<T>& list, std::uint32_t Vertex::*field) {
            std::vector<T> values;
            values.reserve(vertices.size());
            for_each_index(vertices.size(), [&](std::size_t i) {
                const std::uint32_t index = vertices[i].*field;
                values.push_back(index == no_index ? T(0) : list[index]);
            });
            return values;
        };
        if (!object.corner_texcoords.empty()) {
            mesh.texcoords = gather(contents_.texcoords, &Vertex::texcoord);
        }
        if (!object.corner_normals.empty()) {
            mesh.normals = gather(contents_.normals, &Vertex::normal);
        }
    }

    const ObjContents& contents_;
    VertexSubsets subsets_;
};

}  // namespace

Draft read_obj(const InputFile& file) {
    Draft draft;
    std::string storage;
    const std::string_view padded = plain_text(file.bytes, storage);
    // An OBJ has no counts, so zeros that have room for a face could be what is left of one. They
    // may start in a comment or a name, where the parser lets them pass.
    constexpr std::size_t shortest_face = std::string_view("f 1 2 3").size();
    const std::string_view text = without_padding(padded, shortest_face - 1);
    const TextCursor cursor(text, {.comments = true, .continuations = true});
    ObjContents contents = ObjParser(cursor, file.options.points_and_lines, draft).parse();
    const std::size_t zeros_start = padded.find_last_not_of('\0') + 1;
    if (padded.size() - zeros_start >= (contents.faces.sizes.empty() ? 2 : shortest_face))
        TextCursor(padded).fail_at(zeros_start, zero_byte_fault);
    draft.note_padding(padded, text);
    if (!file.options.attributes) {
        contents.corner_texcoords.clear();
        contents.corner_normals.clear();
    }
    std::vector<ObjObject> objects = split_objects(contents, file.default_name());
    ObjMesher mesher(contents);
    for (ObjObject& object : objects) {
        base::check_cancelled();
        std::string name = std::move(object.name);
        draft.add_object(std::move(name), mesher.make_mesh(std::move(object), objects.size() == 1));
    }
    draft.read_marks(file, [&] { read_obj_marks(cursor, contents, file.default_name(), draft); });
    return draft;
}

}  // namespace raypick::io
