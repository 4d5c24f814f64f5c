#include "io/model/assimp/dxf.hpp"

#include <fast_float/fast_float.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/cancel.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/model/assimp/import.hpp"

namespace raypick::io {
namespace {

// Assimp reads the faces of 3DFACE and of a polyface POLYLINE. These have faces too.
constexpr std::array<std::string_view, 13> unread_dxf_entities = {
    "3DSOLID",      "BODY",   "EXTRUDEDSURFACE", "LOFTEDSURFACE", "MESH",         "NURBSURFACE",
    "PLANESURFACE", "REGION", "REVOLVEDSURFACE", "SOLID",         "SWEPTSURFACE", "SURFACE",
    "TRACE"};

// A DXF is pairs of lines: a group code, then its value. The code 0 starts an entity.
class DxfSurvey {
public:
    explicit DxfSurvey(std::string& text) : text_(text) {}

    void run(Draft& omissions) {
        base::CancelCheck cancel;
        while (at_ < text_.size() && entity_ != "EOF") {
            cancel.step();
            const auto code = static_cast<int>(std::clamp(number(line()), -1.0, 2000.0));
            const std::string_view value = line();
            code == 0 ? start_entity(value) : read_group(code, value);
        }
        // Some writers leave out EOF, but they close each section.
        if (entity_ != "EOF" && !section_.empty()) {
            bad_file("the file is truncated: it ends inside a section");
        }
        add_notes(omissions);
    }

private:
    struct Insert {
        std::string_view block = {};
        bool is_nested = false;
        bool is_moved = false;
        bool is_scaled = false;
        bool is_turned_or_repeated = false;
    };

    std::string_view line() {
        const std::string_view rest = std::string_view(text_).substr(at_);
        const auto is_break = [](char c) { return c == '\n' || c == '\r'; };
        const std::string_view result(rest.begin(),
                                      std::find_if(rest.begin(), rest.end(), is_break));
        at_ += result.size() + (rest.substr(result.size()).starts_with("\r\n") ? 2 : 1);
        at_ = std::min(at_, text_.size());
        return trimmed(result);
    }

    static double number(std::string_view word) {
        double value = -1;
        fast_float::from_chars(word.data(), word.data() + word.size(), value);
        return value == value ? value : -1;
    }

    void start_entity(std::string_view name) {
        entity_ = name;
        if (name == "ENDSEC") section_ = {};
        if (section_ != "ENTITIES" && section_ != "BLOCKS") return;
        if (name == "INSERT") inserts_.push_back({.is_nested = section_ == "BLOCKS"});
        if (name == "3DFACE" && section_ == "BLOCKS") blocks_with_faces_.insert(block_);
        const auto& unread = unread_dxf_entities;
        if (std::find(unread.begin(), unread.end(), name) != unread.end()) ++skipped_[name];
    }

    void read_group(int code, std::string_view value) {
        if (entity_ == "SECTION" && code == 2 && section_.empty()) section_ = value;
        if (section_ != "ENTITIES" && section_ != "BLOCKS") return;
        if (entity_ == "BLOCK" && code == 2) block_ = value;
        if (entity_ == "INSERT" && !inserts_.empty()) read_insert(code, value, inserts_.back());
        if (entity_ == "POLYLINE" && code == 70) {
            const auto flags = static_cast<int>(std::clamp(number(value), 0.0, 65535.0));
            if ((flags & 16) != 0) ++skipped_["POLYLINE grid"];
            if ((flags & 64) != 0 && section_ == "BLOCKS") blocks_with_faces_.insert(block_);
        }
        // A minus sign hides the edge from a polyface's corner, but Assimp drops the corner.
        if (entity_ == "VERTEX" && code >= 71 && code <= 74 && value.starts_with('-')) {
            text_[value.data() - text_.data()] = '0';
        }
    }

    static void read_insert(int code, std::string_view value, Insert& insert) {
        if (code == 2) insert.block = value;
        if (code == 10 || code == 20 || code == 30) insert.is_moved |= number(value) != 0;
        if (code >= 41 && code <= 43) insert.is_scaled |= number(value) != 1;
        if (code == 50 || code == 210 || code == 220) {
            insert.is_turned_or_repeated |= number(value) != 0;
        }
        if (code == 230) insert.is_turned_or_repeated |= number(value) < 0;
        if (code == 70 || code == 71) insert.is_turned_or_repeated |= number(value) > 1;
    }

    void add_notes(Draft& omissions) const {
        std::vector<std::string> kinds;
        for (const auto& [name, count] : skipped_)
            kinds.push_back(fmt::format("{} {}", count, name));
        if (!kinds.empty()) {
            omissions.notes.push_back(fmt::format("skipped entities that Assimp does not read: {}",
                                                  fmt::join(kinds, ", ")));
        }
        std::size_t nested = 0;
        std::size_t misplaced = 0;
        for (const Insert& insert : inserts_) {
            if (insert.is_nested) ++nested;
            if (insert.is_nested || !blocks_with_faces_.contains(insert.block)) continue;
            // Assimp scales a block after it moves it.
            if (insert.is_turned_or_repeated || (insert.is_scaled && insert.is_moved)) ++misplaced;
        }
        omissions.note_skipped(nested, "INSERT inside a block, and the rest of that block",
                               "INSERTs inside blocks, and the rest of those blocks");
        if (misplaced == 0) return;
        omissions.notes.push_back(
            fmt::format("Assimp misplaced {} INSERT{} with a turn, a scale or an array: explode "
                        "blocks before exporting",
                        misplaced, misplaced == 1 ? "" : "s"));
    }

    std::string& text_;
    std::size_t at_ = 0;
    std::string_view section_;
    std::string_view entity_;
    std::string_view block_;
    std::map<std::string_view, std::size_t> skipped_;
    std::set<std::string_view> blocks_with_faces_;
    std::vector<Insert> inserts_;
};

}  // namespace

std::string prepare_dxf(std::string_view bytes, Draft& omissions) {
    if (bytes.starts_with("AutoCAD Binary DXF")) {
        throw Error(ErrorCode::unsupported, "Assimp does not read binary DXF: save it as text");
    }
    std::string prepared(bytes);
    DxfSurvey(prepared).run(omissions);
    return prepared;
}

Draft read_dxf(const InputFile& file) {
    Draft omissions;
    const std::string prepared = prepare_dxf(file.bytes, omissions);
    const auto import = [&] { return import_with_assimp(file, prepared, "model.dxf").draft; };
    if (omissions.notes.empty()) return import();
    // If nothing is left to read, what was skipped is the cause.
    Draft draft = with_place([&] { return omissions.notes.front(); }, import);
    for (std::string& note : omissions.notes) draft.notes.push_back(std::move(note));
    return draft;
}

}  // namespace raypick::io
