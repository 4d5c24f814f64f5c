// What the parts of the OBJ reader share.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/model/draft.hpp"
#include "io/model/material_runs.hpp"
#include "io/model/polygon/polygons.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {

// The references of faces to one of the file's lists. A face may come before what it uses, so a
// reference beyond the list's end can be judged only when the file has been read.
class ObjReferences {
public:
    ObjReferences(std::string_view one, std::string_view many) : one_(one), many_(many) {}

    // Turns the file's number, which counts from 1 or back from the list's end, into an index.
    std::uint32_t resolve(std::int64_t number, std::size_t list_size, const TextCursor& text) {
        const auto size = static_cast<std::int64_t>(list_size);
        if (number > 0 && number <= size) return static_cast<std::uint32_t>(number - 1);
        if (number < 0 && -number <= size) return static_cast<std::uint32_t>(size + number);
        if (number == 0) text.fail(fmt::format("there is no {} 0: OBJ counts from 1", one_));
        if (number < 0) {
            text.fail(fmt::format("{} {} is out of range: {} {} come before it", one_, number, size,
                                  many_));
        }
        if (forward_.empty() || number > forward_.back().number) {
            forward_.push_back({number, text.offset()});
        }
        return static_cast<std::uint32_t>(number - 1);
    }

    void check(std::size_t list_size, const TextCursor& text) const {
        for (const auto& [number, offset] : forward_) {
            if (std::cmp_less_equal(number, list_size)) continue;
            text.fail_at(offset, fmt::format("{} {} is out of range: the file has {} {}", one_,
                                             number, list_size, list_size == 1 ? one_ : many_));
        }
    }

private:
    struct Forward {
        std::int64_t number;
        std::size_t offset;
    };

    std::string_view one_;
    std::string_view many_;
    std::vector<Forward> forward_;  // Each is greater than the one before.
};

// A run of faces, from an `o` or a `g` to the next.
struct ObjSection {
    std::string name = {};
    std::size_t first_face = 0;
    std::size_t first_corner = 0;
    std::size_t first_vertex = 0;
    std::uint32_t mesh = no_index;  // This is the draft's mesh of the same object or group.
};

// A `p` or an `l`. It is parsed only if it is wanted, so that other loads are never refused for it.
struct ObjMarkStatement {
    std::size_t offset;  // This is just after the keyword.
    ObjectKind kind;
    std::uint32_t vertices_before;
    std::uint32_t object;  // These two are indices of sections.
    std::uint32_t group;
    std::uint32_t material;
};

struct ObjContents {
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec2> texcoords;
    std::vector<glm::vec3> normals;
    Polygons faces;
    // These have an index for each corner at least up to the last that has one, and `no_index` for
    // gaps.
    std::vector<std::uint32_t> corner_texcoords;
    std::vector<std::uint32_t> corner_normals;
    // The first section of each holds the faces before any `o`, or any `g`. Once the meshes are
    // made, the list that they go by has one more section, which starts at the file's end.
    std::vector<ObjSection> objects{1};
    std::vector<ObjSection> groups{1};
    MaterialNames material_names;
    std::vector<MaterialRun> face_materials;
    std::vector<ObjMarkStatement> marks;
    bool has_free_forms = false;

    // Each `o` is an object. In a file with no `o`, the groups are.
    [[nodiscard]] bool by_group() const { return objects.size() == 1; }
};

// Adds the points and lines to the draft, whose meshes the sections name. It takes the positions.
void read_obj_marks(const TextCursor& text, ObjContents& contents, const std::string& default_name,
                    Draft& draft);

}  // namespace raypick::io
