// Stanford PLY: ASCII, and binary in either byte order.

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/system/compiler.hpp"
#include "io/bad_file.hpp"
#include "io/byte_cursor.hpp"
#include "io/cancellable.hpp"
#include "io/encoding.hpp"
#include "io/model/corner_attributes.hpp"
#include "io/model/polygon/ply_header.hpp"
#include "io/model/polygon/polygons.hpp"
#include "io/model/polygon/readers.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {
namespace {

// Both sources give every value as a double, which holds any index or coordinate exactly.
class AsciiPlyValues {
public:
    explicit AsciiPlyValues(const TextCursor& text) : text_(text) {}

    double next(NumberType /*type*/) {
        if (text_.at_line_end() && values_in_record_ > 0) record_is_split_ = true;
        ++values_in_record_;
        text_.find_value();
        return text_.number("a number");
    }

    // Exporters write properties that they do not declare. MeshLab's follow a face's corners, and
    // vary in number. On other lines they must be as many as on the element's first, as that is
    // all that tells them from damage.
    void end_record(bool is_first, bool is_face) {
        std::size_t extras = 0;
        for (; !text_.at_line_end(); ++extras) {
            text_.find_value();
            text_.number("a number");
        }
        if (is_first) first_record_ = {extras, text_.offset()};
        if (!is_face && extras < first_record_.extras) fail_with_extras(first_record_.offset);
        if ((!is_face && extras > first_record_.extras) || (extras > 0 && record_is_split_))
            fail_with_extras(text_.offset());
        if (extras > 0) ++long_lines_;
        values_in_record_ = 0;
        record_is_split_ = false;
    }
    [[nodiscard]] std::size_t long_lines() const { return long_lines_; }
    [[nodiscard]] std::size_t remaining() const { return text_.remaining(); }
    bool finished() { return !text_.find_word(); }
    [[noreturn]] void fail(std::string_view cause) const { text_.fail(cause); }

private:
    struct Record {
        std::size_t extras = 0;
        std::size_t offset = 0;
    };

    [[noreturn]] void fail_with_extras(std::size_t offset) const {
        text_.fail_at(offset, "the line has more values than the header gives");
    }

    TextCursor text_;
    std::size_t values_in_record_ = 0;
    bool record_is_split_ = false;
    Record first_record_;
    std::size_t long_lines_ = 0;
};

class BinaryPlyValues {
public:
    BinaryPlyValues(const ByteCursor& bytes, bool big_endian)
        : bytes_(bytes), big_endian_(big_endian) {}

    RAYPICK_FLATTEN double next(NumberType type) {
        return with_type(type, [&]<class T>(T /*zero*/) {
            return static_cast<double>(bytes_.read<T>(big_endian_));
        });
    }
    void end_record(bool /*is_first*/, bool /*is_face*/) {}
    [[nodiscard]] std::size_t long_lines() const { return 0; }
    [[nodiscard]] std::size_t remaining() const { return bytes_.rest().size(); }
    [[nodiscard]] bool finished() const {
        using namespace std::string_view_literals;
        return bytes_.rest().find_first_not_of("\0\r\n "sv) == std::string_view::npos;
    }
    [[noreturn]] void fail(std::string_view cause) const {
        bad_file("offset {}: {}", bytes_.offset(), cause);
    }

private:
    ByteCursor bytes_;
    bool big_endian_;
};

template <class Values>
class PlyBodyReader {
public:
    PlyBodyReader(const Values& values, const InputFile& file) : values_(values), file_(file) {}

    Draft read(const PlyHeader& header) {
        const auto is_vertex = [](const PlyElement& element) { return element.name == "vertex"; };
        const auto vertices =
            std::find_if(header.elements.begin(), header.elements.end(), is_vertex);
        if (vertices == header.elements.end()) bad_file("the header has no 'vertex' element");
        vertex_count_ = vertices->count;

        std::size_t edges = 0;
        for (const PlyElement& element : header.elements) {
            if (&element == &*vertices) {
                read_vertices(element);
            } else if (is_vertex(element)) {
                bad_file("the header has two 'vertex' elements");
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element);
            } else {
                if (element.name == "edge") {
                    edges += element.count;
                    edge_elements_.emplace_back(&element, values_);
                }
                read_records(element, {}, [] {});
            }
        }
        if (!values_.finished()) values_.fail("there is more after the elements of the header");
        if (!corner_texcoords_.empty()) attach_corner_texcoords();
        const std::size_t long_lines = values_.long_lines();
        Draft draft =
            draft_of_polygons(file_, polygons_, std::move(mesh_), std::move(short_polygons_),
                              [&](Elements& lines) { read_edges(lines); });
        draft.note_marks(edges, "edge", "edges");
        draft.note_skipped(long_lines, "line's values beyond those in the header",
                           "lines' values beyond those in the header");
        draft.note_skipped(
            odd_texcoord_lists_,
            "face's list of texture coordinates, which has not two for each corner",
            "faces' lists of texture coordinates, which have not two for each corner");
        return draft;
    }

private:
    // These are the places of a face's lists among its properties.
    struct FaceLists {
        std::optional<std::size_t> indices = {};
        std::optional<std::size_t> texcoords = {};
    };

    // Calls `use` after each record, with its plain values in `row_`, and the lists in `list_` and
    // `texcoord_list_`.
    template <class Use>
    void read_records(const PlyElement& element, const FaceLists& lists, const Use& use) {
        if (element.properties.empty() || element.count == 0) return;
        row_.resize(element.properties.size());
        for_each_index(element.count, [&](std::size_t record) {
            for (std::size_t i = 0; i < row_.size(); ++i) {
                const PlyProperty& property = element.properties[i];
                if (!property.count_type) {
                    row_[i] = values_.next(property.type);
                } else if (i == lists.indices) {
                    read_list(*property.count_type, property.type, list_);
                } else {
                    read_list(*property.count_type, property.type,
                              i == lists.texcoords ? texcoord_list_ : other_list_);
                }
            }
            values_.end_record(record == 0, lists.indices.has_value());
            use();
        });
    }

    void read_list(NumberType count_type, NumberType type, std::vector<double>& list) {
        const double length = values_.next(count_type);
        if (!is_whole_below(length, no_index)) {
            values_.fail(fmt::format("a list cannot have {} values", length));
        }
        list.clear();
        for_each_index(static_cast<std::uint32_t>(length),
                       [&](std::size_t /*i*/) { list.push_back(values_.next(type)); });
    }

    static bool is_whole_below(double value, std::uint32_t limit) {
        return value >= 0 && value < limit && value == static_cast<std::uint32_t>(value);
    }

    // Every value takes at least a byte, so the file's size bounds what a count may reserve.
    [[nodiscard]] std::size_t plausible_count(const PlyElement& element) const {
        return std::min<std::size_t>(element.count, values_.remaining() / 3);
    }

    void read_vertices(const PlyElement& element) {
        const auto x = element.find({"x"}), y = element.find({"y"}), z = element.find({"z"});
        if (element.count == 0) return;
        if (!x || !y || !z) bad_file("the 'vertex' element lacks one of x, y and z");
        const auto nx = element.find({"nx"}), ny = element.find({"ny"}), nz = element.find({"nz"});
        const auto u = element.find({"s", "u", "texture_u", "texture_s"});
        const auto v = element.find({"t", "v", "texture_v", "texture_t"});
        const bool normals = file_.options.attributes && nx && ny && nz;
        const bool texcoords = file_.options.attributes && u && v;

        // Text is kept as doubles, since it often has more digits than the type that it declares.
        const auto is_float = [&](std::size_t i) {
            return element.properties[i].type == NumberType::f32;
        };
        if (std::is_same_v<Values, AsciiPlyValues> || !is_float(*x) || !is_float(*y) ||
            !is_float(*z)) {
            mesh_.positions.emplace<std::vector<glm::dvec3>>();
        }
        std::visit(
            [&](auto& positions) {
                positions.reserve(plausible_count(element));
                read_records(element, {}, [&] {
                    positions.emplace_back(row_[*x], row_[*y], row_[*z]);
                    if (normals) mesh_.normals.emplace_back(row_[*nx], row_[*ny], row_[*nz]);
                    if (texcoords) mesh_.texcoords.emplace_back(row_[*u], row_[*v]);
                });
            },
            mesh_.positions);
    }

    void read_faces(const PlyElement& element) {
        if (element.count == 0) return;
        const auto indices = element.find({"vertex_indices", "vertex_index"}, true);
        if (!indices) bad_file("the '{}' element has no list 'vertex_indices'", element.name);
        if (element.name == "tristrips")
            return read_records(element, {indices}, [&] { add_strips(); });
        if (polygons_.sizes.empty()) {
            polygons_.sizes.reserve(plausible_count(element));
            polygons_.corners.reserve(3 * plausible_count(element));
        }
        const auto texcoords =
            file_.options.attributes ? element.find({"texcoord", "texcoords"}, true) : std::nullopt;
        read_records(element, {indices, texcoords}, [&] {
            if (texcoords && !texcoord_list_.empty() && list_.size() >= 3) add_corner_texcoords();
            for (const double vertex : list_) add_corner(vertex);
            // A point or a line keeps its number, and has no part in the mesh.
            if (list_.size() < 3) {
                short_polygons_.add(std::span(polygons_.corners).last(list_.size()),
                                    polygons_.sizes.size());
                polygons_.corners.resize(polygons_.corners.size() - list_.size());
                list_.clear();
            }
            polygons_.sizes.push_back(static_cast<std::uint32_t>(list_.size()));
        });
    }

    // Edges are read a second time, and only then checked, so that a load without them is never
    // refused for them. Most have two properties, and a few a list that is a chain of vertices.
    void read_edges(Elements& lines) {
        std::size_t number = 0;
        std::vector<std::uint32_t> chain;
        for (const auto& [element, start] : edge_elements_) {
            const auto from = element->find({"vertex1", "vertex_1", "v1"});
            const auto to = element->find({"vertex2", "vertex_2", "v2"});
            const auto list = element->find({"vertex_indices", "vertex_index"}, true);
            if (element->count > 0 && !list && !(from && to))
                bad_file("the 'edge' element lacks one of vertex1 and vertex2");
            values_ = start;
            read_records(*element, {list}, [&] {
                if (from && to) list_ = {row_[*from], row_[*to]};
                chain.clear();
                for (const double vertex : list_) chain.push_back(checked_vertex(vertex));
                lines.add(chain, number++);
            });
        }
    }

    // MeshLab gives each face a list of u and v for each of its corners.
    void add_corner_texcoords() {
        if (texcoord_list_.size() != 2 * list_.size()) {
            ++odd_texcoord_lists_;
            return;
        }
        corner_texcoords_.resize(polygons_.corners.size());
        for (std::size_t i = 0; i < texcoord_list_.size(); i += 2)
            corner_texcoords_.emplace_back(glm::vec2(texcoord_list_[i], texcoord_list_[i + 1]));
    }

    // A corner whose face has no list takes its vertex's texture coordinates.
    void attach_corner_texcoords() {
        mesh_.texcoords.resize(mesh_.vertex_count(), glm::vec2(0));
        const std::vector<glm::vec2> of_vertices = mesh_.texcoords;
        corner_texcoords_.resize(polygons_.corners.size());
        const auto at_corner = [&](std::size_t i) {
            return corner_texcoords_[i].value_or(of_vertices[polygons_.corners[i]]);
        };
        split_by_texcoords(polygons_.corners, at_corner, mesh_);
    }

    // -1 starts a new strip.
    void add_strips() {
        std::size_t length = 0;
        for_each_index(list_.size(), [&](std::size_t i) {
            length = list_[i] == -1 ? 0 : length + 1;
            if (length < 3) return;
            const bool flipped = length % 2 == 0;
            add_corner(list_[flipped ? i - 1 : i - 2]);
            add_corner(list_[flipped ? i - 2 : i - 1]);
            add_corner(list_[i]);
            polygons_.sizes.push_back(3);
        });
    }

    void add_corner(double vertex) { polygons_.corners.push_back(checked_vertex(vertex)); }

    [[nodiscard]] std::uint32_t checked_vertex(double vertex) const {
        if (!is_whole_below(vertex, vertex_count_)) {
            values_.fail(fmt::format("vertex {} is out of range: the file has {} vertices", vertex,
                                     vertex_count_));
        }
        return static_cast<std::uint32_t>(vertex);
    }

    Values values_;
    const InputFile& file_;
    std::uint32_t vertex_count_ = 0;
    std::vector<double> row_;
    std::vector<double> list_;
    std::vector<double> texcoord_list_;
    std::vector<double> other_list_;
    // This has an item for each corner up to the last whose face has texture coordinates.
    std::vector<std::optional<glm::vec2>> corner_texcoords_;
    std::size_t odd_texcoord_lists_ = 0;
    MeshDraft mesh_;
    Polygons polygons_;
    ShortPolygons short_polygons_;
    std::vector<std::pair<const PlyElement*, Values>> edge_elements_;  // Each has its start.
};

}  // namespace

Draft read_ply(const InputFile& file) {
    std::string storage;
    const std::string_view bytes = plain_text(file.bytes, storage);
    TextCursor text(bytes);
    const PlyHeader header = read_ply_header(text);
    if (header.encoding == PlyEncoding::ascii) {
        const std::string_view unpadded = without_padding(bytes);
        text.stop_at(unpadded.size());
        Draft draft = PlyBodyReader(AsciiPlyValues(text), file).read(header);
        draft.note_padding(bytes, unpadded);
        return draft;
    }
    const BinaryPlyValues values(ByteCursor(bytes, text.offset()),
                                 header.encoding == PlyEncoding::big_endian);
    return PlyBodyReader(values, file).read(header);
}

}  // namespace raypick::io
