#include "io/model/assimp/ifc.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/cancel.hpp"
#include "base/linear.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/model/archive/zip.hpp"
#include "io/model/assimp/axes.hpp"
#include "io/model/assimp/import.hpp"
#include "io/model/assimp/step.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

// Assimp follows a null pointer for a type that IFC2X3 lacks. Some writers use these shapes of IFC4
// under the older schema's name.
constexpr std::array<std::string_view, 7> ifc4_shapes = {
    "ifcadvancedbrep",         "ifccartesianpointlist2d",
    "ifccartesianpointlist3d", "ifcextrudedareasolidtapered",
    "ifcindexedpolycurve",     "ifcpolygonalfaceset",
    "ifctriangulatedfaceset"};

// Assimp skips these shapes of IFC2X3, or builds only their outside.
constexpr std::array<std::string_view, 19> unbuilt_ifc_shapes = {"ifcblock",
                                                                 "ifccenterlineprofiledef",
                                                                 "ifccirclehollowprofiledef",
                                                                 "ifccompositeprofiledef",
                                                                 "ifccranerailashapeprofiledef",
                                                                 "ifccranerailfshapeprofiledef",
                                                                 "ifccsgsolid",
                                                                 "ifccshapeprofiledef",
                                                                 "ifcderivedprofiledef",
                                                                 "ifcellipseprofiledef",
                                                                 "ifcfacetedbrepwithvoids",
                                                                 "ifclshapeprofiledef",
                                                                 "ifcrectanglehollowprofiledef",
                                                                 "ifcsectionedspine",
                                                                 "ifcsurfacecurvesweptareasolid",
                                                                 "ifctrapeziumprofiledef",
                                                                 "ifctshapeprofiledef",
                                                                 "ifcushapeprofiledef",
                                                                 "ifczshapeprofiledef"};

constexpr std::size_t most_ifc_types_in_a_note = 12;

[[noreturn]] void refuse_ifc(std::string_view what) {
    throw Error(ErrorCode::unsupported,
                fmt::format("{}, and Assimp reads only IFC2X3: export it as that, or convert it "
                            "with IfcOpenShell's 'IfcConvert model.ifc model.glb'",
                            what));
}

void check_ifc_schema(const StepFile& step) {
    const std::string schema = lower_case(step.schema());
    if (schema.empty()) bad_file("the header names no FILE_SCHEMA");
    if (!schema.starts_with("ifc")) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("this is STEP with the schema {}, not IFC: export a mesh, such as "
                                "glTF or STL, from a CAD program such as FreeCAD",
                                excerpt(step.schema())));
    }
    if (!schema.starts_with("ifc2")) refuse_ifc(fmt::format("this is {}", excerpt(step.schema())));
    if (step.records().empty()) bad_file("the file is truncated: it has no data");
}

// Assimp would look for a zipped file on the disk, and in the current folder.
std::string unzip_ifc(const InputFile& file) {
    ZipArchive archive(file.bytes, file.options.memory_limit_mib);
    const std::vector<std::size_t> found = archive.find_by_extension(".ifc");
    if (found.empty() && !archive.find_by_extension(".ifcxml").empty())
        refuse_ifc("this is ifcXML");
    if (found.size() != 1) bad_file("the archive has {} .ifc files, not one", found.size());
    return with_place([&] { return printable(archive.entries()[found[0]].name); },
                      [&] { return archive.unpack(found[0]); });
}

using IfcCounts = std::map<std::string_view, std::size_t>;

void note_ifc_counts(std::string_view what, const IfcCounts& counts, Draft& draft) {
    std::vector<std::string> items;
    for (const auto& [type, count] : counts) {
        if (items.size() == most_ifc_types_in_a_note) {
            items.emplace_back("and more");
            break;
        }
        items.push_back(fmt::format("{} {}", count, printable(type.substr(0, 64))));
    }
    if (!items.empty()) draft.notes.push_back(fmt::format("{}: {}", what, fmt::join(items, ", ")));
}

// Refuses the shapes that would crash Assimp, and counts those that it gets wrong.
IfcCounts survey_ifc_shapes(const StepFile& step) {
    IfcCounts types;
    base::CancelCheck cancel;
    for (const StepRecord& record : step.records()) {
        cancel.step();
        ++types[record.type];
    }
    std::erase_if(types, [](const auto& entry) {
        const std::string type = lower_case(entry.first);
        if (std::find(ifc4_shapes.begin(), ifc4_shapes.end(), type) != ifc4_shapes.end()) {
            refuse_ifc(fmt::format("{} belongs to IFC4", entry.first));
        }
        return std::find(unbuilt_ifc_shapes.begin(), unbuilt_ifc_shapes.end(), type) ==
               unbuilt_ifc_shapes.end();
    });
    return types;
}

// A product's node is named TYPE_NAME_GLOBALID, but a shape that it shares with others is in a
// child node with a fixed name.
void name_mapped_items(Draft& draft) {
    for (NodeDraft& node : draft.nodes) {
        if (node.name == "IfcMappedItem" && node.parent != no_index) {
            node.name = draft.nodes[node.parent].name;
        }
    }
}

// Counts the products that have a shape in the file and no object in the draft.
IfcCounts count_missing_products(const StepFile& step, const Draft& draft) {
    // An id may hold underscores, so it is matched as the end of a name: the start, once reversed.
    std::set<std::string> names;
    for (const NodeDraft& node : draft.nodes) {
        if (node.mesh != no_index) names.emplace(node.name.rbegin(), node.name.rend());
    }
    IfcCounts missing;
    base::CancelCheck cancel;
    for (const StepRecord& record : step.records()) {
        cancel.step();
        // Every product's first attribute is its id, and the seventh its shape.
        const std::string_view id = record.argument(0);
        if (id.size() < 2 || !id.starts_with('\'')) continue;
        const StepRecord* shape = step.find(record.argument(6));
        if (shape == nullptr || lower_case(shape->type) != "ifcproductdefinitionshape") continue;
        if (lower_case(record.type) == "ifcopeningelement") continue;
        const std::string end = std::string(id.rbegin() + 1, id.rend() - 1) + '_';
        const auto name = names.lower_bound(end);
        if (name == names.end() || !name->starts_with(end)) ++missing[record.type];
    }
    return missing;
}

// Assimp makes a node's transform relative to its parent's, except where no element of that is more
// than 0.01 from the identity's. A site that is turned by half a degree would then turn its
// buildings twice.
void mend_nearly_unmoved_parents(const glm::dmat4& root, Draft& draft) {
    const auto is_nearly_identity = [](const glm::dmat4& transform) {
        double most = 0;
        for (int i = 0; i < 16; ++i) {
            most = std::max(most, std::abs(transform[i / 4][i % 4] - (i / 4 == i % 4 ? 1 : 0)));
        }
        // What is under the lower bound is the rounding of floats.
        return most > 1e-6 && most <= 0.01;
    };
    std::vector<glm::dmat4> in_file{root};
    for (std::size_t i = 1; i < draft.nodes.size(); ++i) {
        glm::dmat4& local = draft.nodes[i].parent_from_node;
        const glm::dmat4 parent = in_file[draft.nodes[i].parent];
        if (const auto inverse = is_nearly_identity(parent) ? affine_inverse(parent) : std::nullopt)
            local = linear::multiply(*inverse, local);
        in_file.push_back(linear::multiply(parent, local));
    }
}

}  // namespace

Draft read_ifc(const InputFile& file) {
    const StepFile step(starts_like_zip(file.bytes) ? std::string_view(unzip_ifc(file))
                                                    : file.bytes);
    check_ifc_schema(step);
    const IfcCounts unbuilt = survey_ifc_shapes(step);
    step.check_references();

    Draft draft = import_with_assimp(file, step.text(), "model.ifc").draft;
    name_mapped_items(draft);
    const glm::dmat4 root = draft.nodes.front().parent_from_node;
    mend_nearly_unmoved_parents(
        file.options.keep_units_and_axes ? root : without_ifc_conversion(root), draft);
    note_ifc_counts("skipped products for which Assimp makes no shape",
                    count_missing_products(step, draft), draft);
    note_ifc_counts("Assimp skips these shapes, or fills their hollows", unbuilt, draft);
    return draft;
}

}  // namespace raypick::io
