// Geomview's OFF.

#include <algorithm>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/system/compiler.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/model/polygon/far_vertices.hpp"
#include "io/model/polygon/polygons.hpp"
#include "io/model/polygon/readers.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {
namespace {

// By the specification, a line break only ends a face's colour. But most files have one item a
// line, often with values that the keyword does not announce, and a few have no breaks to go by.
enum class OffLayout { item_per_line, breaks_end_faces, no_breaks };

struct OffHeader {
    bool texcoords = false;
    bool colours = false;
    bool normals = false;
    bool homogeneous = false;
    std::uint32_t vertices = 0;
    std::uint32_t faces = 0;
    std::uint32_t edges = 0;
};

// The keyword is [ST][C][N][4][n]OFF. It may be missing, or run into the first count.
OffHeader read_off_header(TextCursor& text, OffLayout layout) {
    OffHeader header;
    text.find_word();
    const bool has_keyword = lower_case(TextCursor(text).word()).find("off") != std::string::npos;
    if (has_keyword) {
        header.texcoords = text.accept('S') && text.accept('T');
        header.colours = text.accept('C');
        header.normals = text.accept('N');
        if (text.accept('C')) header.colours = true;
        header.homogeneous = text.accept('4');
        const bool has_dimension = text.accept('n');
        for (const char* letter : {"Oo", "Ff", "Ff"}) {
            if (!text.accept(letter[0]) && !text.accept(letter[1])) text.fail_expecting("'OFF'");
        }
        text.find_word();
        if (TextCursor(text).word() == "BINARY") {
            throw Error(ErrorCode::unsupported, "binary OFF is not supported: save it as text");
        }
        if (has_dimension && text.count("the dimension") != 3) {
            text.fail("the points are not in 3 dimensions");
        }
        text.find_word();
    }
    header.vertices = text.count(has_keyword ? "the number of vertices" : "'OFF'");
    text.find_word();
    header.faces = text.count("the number of faces");
    if (layout != OffLayout::item_per_line) text.find_word();
    if (!text.at_line_end()) header.edges = text.count("the number of edges");
    return header;
}

class OffParser {
public:
    OffParser(std::string_view text, OffLayout layout)
        : text_(text, {.comments = true}), layout_(layout) {}

    void parse(bool attributes) {
        header_ = read_off_header(text_, layout_);
        read_vertices(attributes);
        read_faces();
        skip_edges();
        far_vertices_.check(polygons.corners, text_);
    }

    MeshDraft mesh;
    Polygons polygons;
    ShortPolygons short_polygons;

private:
    [[nodiscard]] bool by_lines() const { return layout_ == OffLayout::item_per_line; }

    void find_record(std::uint32_t done, std::uint32_t count, std::string_view what) {
        if (!text_.find_value()) fail_truncated(done, count, what);
    }

    // This stays out of line so that `find_record` is small enough to inline.
    [[noreturn]] RAYPICK_NOINLINE void fail_truncated(std::uint32_t done, std::uint32_t count,
                                                      std::string_view what) const {
        text_.fail(
            fmt::format("the file is truncated: it ends after {} of {} {}", done, count, what));
    }

    double next_number(std::string_view what) {
        if (!by_lines()) text_.find_word();
        return text_.number(what);
    }

    // A vertex is its position, then its normal, colour and texture coordinates if it has them.
    void read_vertices(bool attributes) {
        auto& positions = mesh.positions.emplace<std::vector<glm::dvec3>>();
        positions.reserve(std::min<std::size_t>(header_.vertices, text_.remaining() / 6));
        std::vector<double> rest;
        const std::size_t needed = (header_.normals ? 3 : 0) + (header_.texcoords ? 2 : 0) +
                                   (header_.colours && !by_lines() ? 4 : 0);
        for (std::uint32_t i = 0; i < header_.vertices; ++i) {
            find_record(i, header_.vertices, "vertices");
            glm::dvec3 p{0, 0, 0};
            for (int axis = 0; axis < 3; ++axis) p[axis] = next_number("a coordinate");
            far_vertices_.add(i, p, text_);
            const double w = header_.homogeneous ? next_number("a fourth coordinate") : 1;
            positions.emplace_back(p.x / w, p.y / w, p.z / w);
            rest.clear();
            while (rest.size() < needed || (by_lines() && !text_.at_line_end())) {
                if (!text_.at_line_end()) text_.find_value();
                rest.push_back(next_number("a normal, colour or texture coordinate"));
            }
            if (attributes && header_.normals) mesh.normals.emplace_back(rest[0], rest[1], rest[2]);
            if (attributes && header_.texcoords) {
                mesh.texcoords.emplace_back(rest[rest.size() - 2], rest.back());
            }
        }
    }

    void read_faces() {
        for (std::uint32_t i = 0; i < header_.faces; ++i) {
            find_record(i, header_.faces, "faces");
            const std::uint32_t size = text_.count("the number of a face's vertices");
            // Without lines to go by, a stray 0 or 1 of a damaged file could pass for a face.
            if (size < 3 && !by_lines()) text_.fail(fmt::format("a face has {} vertices", size));
            for (std::uint32_t corner = 0; corner < size; ++corner) {
                find_record(i, header_.faces, "faces");
                const std::uint32_t vertex = text_.count("a vertex number");
                if (vertex >= header_.vertices) {
                    text_.fail(fmt::format("vertex {} is out of range: the file has {} vertices",
                                           vertex, header_.vertices));
                }
                polygons.corners.push_back(vertex);
            }
            if (size < 3) short_polygons.add(std::span(polygons.corners).last(size), i);
            polygons.sizes.push_back(size);
            if (layout_ != OffLayout::no_breaks) skip_colour();
        }
    }

    void skip_colour() {
        constexpr int longest_colour = 4;
        for (int values = 0; !text_.at_line_end(); ++values) {
            if (values >= longest_colour && !by_lines())
                text_.fail("a face's colour has more than 4 values");
            text_.find_value();
            text_.number("a colour");
        }
    }

    // A few programs list the edges. Anything more means that the counts are wrong.
    void skip_edges() {
        for (std::uint32_t i = 0; text_.find_word(); ++i) {
            const std::size_t offset = text_.offset();
            int words = 0;
            while (words <= 3 && !text_.word().empty()) ++words;
            if (i >= header_.edges || words > 3 || !by_lines()) fail_with_more(offset);
        }
    }

    [[noreturn]] void fail_with_more(std::size_t offset) const {
        text_.fail_at(offset, fmt::format("there is more after the {} faces that the header gives",
                                          header_.faces));
    }

    TextCursor text_;
    OffLayout layout_;
    OffHeader header_;
    FarVertices far_vertices_;
};

}  // namespace

// The file is read in the first layout that accounts for all of it. If none does, the fault is that
// of the layout in which the most faces made sense.
Draft read_off(const InputFile& file) {
    std::string storage;
    const std::string_view padded = plain_text(file.bytes, storage);
    const std::string_view text = without_padding(padded);
    std::exception_ptr fault;
    std::size_t most_faces = 0;
    for (const OffLayout layout :
         {OffLayout::item_per_line, OffLayout::breaks_end_faces, OffLayout::no_breaks}) {
        OffParser parser(text, layout);
        try {
            parser.parse(file.options.attributes);
        } catch (const Error& error) {
            if (error.code() != ErrorCode::bad_file) throw;
            if (!fault || parser.polygons.sizes.size() > most_faces)
                fault = std::current_exception();
            most_faces = std::max(most_faces, parser.polygons.sizes.size());
            continue;
        }
        Draft draft = draft_of_polygons(file, parser.polygons, std::move(parser.mesh),
                                        std::move(parser.short_polygons));
        if (fault)
            draft.notes.emplace_back(
                "went by the header's counts, as the lines are not one for each item");
        draft.note_padding(padded, text);
        return draft;
    }
    std::rethrow_exception(fault);
}

}  // namespace raypick::io
