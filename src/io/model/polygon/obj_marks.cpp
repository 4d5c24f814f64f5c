// The points and lines of an OBJ.

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "base/cancel.hpp"
#include "io/model/elements.hpp"
#include "io/model/material_runs.hpp"
#include "io/model/polygon/obj.hpp"

namespace raypick::io {
namespace {

struct ObjElements {
    Elements elements;
    std::vector<MaterialRun> materials = {};
};

// The marks of one object or group.
struct ObjMarks {
    const ObjSection* section;
    ObjElements lines{{ObjectKind::lines}};
    ObjElements points{{ObjectKind::points}};
    Elements unused = {};
    std::vector<MarksDraft> made = {};
};

class ObjMarksReader {
public:
    ObjMarksReader(const TextCursor& text, ObjContents& contents)
        : text_(text),
          contents_(contents),
          sections_(contents.by_group() ? contents.groups : contents.objects),
          owner_of_section_(sections_.size(), no_index),
          positions_(std::move(contents.positions)),
          maker_(positions_) {}

    std::vector<ObjMarks> read() {
        for (const ObjMarkStatement& statement : contents_.marks) read_statement(statement);
        references_.check(count_of(positions_), text_);
        for (ObjMarks& owner : owners_) {
            for (ObjElements* list : {&owner.lines, &owner.points}) {
                if (maker_.add(std::move(list->elements), owner.made))
                    owner.made.back().materials = {contents_.material_names, list->materials};
            }
            cancel_.step();
        }
        // The vertices of free forms are control points, which are not drawn.
        if (contents_.faces.corners.empty() && !contents_.has_free_forms) add_unused_vertices();
        return std::move(owners_);
    }

private:
    // A group with no mesh may be resumed too, so it goes by its name.
    ObjMarks& owner_of(std::size_t index) {
        if (owner_of_section_[index] == no_index) {
            const ObjSection& section = sections_[index];
            const auto [entry, is_new] =
                owner_places_.try_emplace({section.mesh, section.name}, owners_.size());
            if (is_new) owners_.push_back({&section});
            owner_of_section_[index] = entry->second;
        }
        return owners_[owner_of_section_[index]];
    }

    void read_statement(const ObjMarkStatement& statement) {
        text_.seek(statement.offset);
        chain_.clear();
        while (!text_.at_line_end()) {
            cancel_.step();
            const std::int64_t vertex = text_.integer_part("a vertex number");
            chain_.push_back(references_.resolve(vertex, statement.vertices_before, text_));
            // The numbers of a texture coordinate and a normal may follow.
            while (text_.accept('/')) {
                if (!text_.at_word_end() && !TextCursor(text_).accept('/'))
                    text_.integer_part("a vertex number");
            }
            if (!text_.at_word_end()) text_.fail_expecting("a vertex number");
        }
        const bool is_line = statement.kind == ObjectKind::lines;
        if (chain_.size() < (is_line ? 2U : 1U))
            text_.fail_expecting(is_line && !chain_.empty() ? "a line's second vertex"
                                                            : "a vertex number");

        ObjMarks& owner = owner_of(contents_.by_group() ? statement.group : statement.object);
        ObjElements& list = is_line ? owner.lines : owner.points;
        start_run(list.materials, list.elements.numbers.size(), statement.material);
        list.elements.add(chain_, (is_line ? line_count_ : point_count_)++);
    }

    void add_unused_vertices() {
        for (std::size_t i = 0; i + 1 < sections_.size(); ++i, cancel_.step()) {
            const std::size_t begin = sections_[i].first_vertex;
            const std::size_t end = sections_[i + 1].first_vertex;
            if (begin < end) maker_.list_unused(begin, end, owner_of(i).unused);
        }
        for (ObjMarks& owner : owners_) maker_.add(std::move(owner.unused), owner.made);
    }

    TextCursor text_;
    base::CancelCheck cancel_;
    const ObjContents& contents_;
    const std::vector<ObjSection>& sections_;
    std::vector<ObjMarks> owners_;
    std::vector<std::size_t> owner_of_section_;
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> owner_places_;
    PositionList positions_;
    MarksMaker maker_;
    ObjReferences references_{"vertex", "vertices"};
    std::vector<std::uint32_t> chain_;
    std::size_t line_count_ = 0;
    std::size_t point_count_ = 0;
};

}  // namespace

void read_obj_marks(const TextCursor& text, ObjContents& contents, const std::string& default_name,
                    Draft& draft) {
    for (ObjMarks& owner : ObjMarksReader(text, contents).read()) {
        const ObjSection& section = *owner.section;
        if (section.mesh != no_index) {
            draft.meshes[section.mesh].marks = std::move(owner.made);
        } else if (!owner.made.empty()) {
            draft.lone_marks.push_back(
                {section.name.empty() ? default_name : section.name, std::move(owner.made)});
        }
    }
}

}  // namespace raypick::io
