#include "io/model/assimp/axes.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "base/linear.hpp"

namespace raypick::io {
namespace {

// These are the starts of the importers' names. Assimp 5.2 leaves FBX alone, so its root is the
// identity, but later versions turn it there.
constexpr std::array<std::string_view, 11> importers_that_set_the_root = {"ASE ",
                                                                          "Autodesk FBX",
                                                                          "Collada",
                                                                          "Discreet 3DS",
                                                                          "Doom 3",
                                                                          "Drawing Interchange",
                                                                          "Inter-Quake",
                                                                          "Quake II Mesh",
                                                                          "Quake III Mesh",
                                                                          "Quake Mesh",
                                                                          "Return To Castle Wolf"};
constexpr std::array<std::string_view, 5> importers_that_mirror = {"BlitzBasic", "Direct3D XFile",
                                                                   "LightWave", "MMD ", "Unreal"};

// Assimp scales IFC only by an SI prefix, and turns it with the float nearest a right angle, whose
// cosine is not quite 0. These are the very floats that it multiplies by.
glm::dmat4 ifc_conversion(const glm::dmat4& root) {
    const double length = linear::length(linear::column(root, 0));
    double power = 1;
    while (power < 1e18 && power * 3 < length) power *= 10;
    while (power > 1e-18 && power > length * 3) power /= 10;
    const auto scale = static_cast<float>(power);
    const float residue = -0x1.777a5cp-25F * scale;
    return {{scale, 0, 0, 0}, {0, residue, -scale, 0}, {0, scale, residue, 0}, {0, 0, 0, 1}};
}

// Says what a scale times a turn through right angles does, or nothing for the identity.
std::string describe_conversion(const glm::dmat4& conversion) {
    std::vector<std::string> steps;
    const auto scale = static_cast<float>(linear::length(linear::column(conversion, 0)));
    if (scale != 1) steps.push_back(fmt::format("scaled it by {:g}", scale));

    std::string point;
    for (int row = 0; row < 3; ++row) {
        int from = row;
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(conversion[axis][row]) > std::abs(conversion[from][row])) from = axis;
        }
        point += fmt::format("{}{}{}", row == 0 ? "" : ", ", conversion[from][row] < 0 ? "-" : "",
                             "xyz"[from]);
    }
    if (point != "x, y, z") {
        steps.push_back(fmt::format("turned it to Y up, from (x, y, z) to ({})", point));
    }
    return fmt::format("{}", fmt::join(steps, " and "));
}

}  // namespace

Conversion conversion_of(std::string_view importer) {
    if (importer.starts_with("Industry Foundation Classes")) return Conversion::before_root;
    for (const std::string_view start : importers_that_set_the_root) {
        if (importer.starts_with(start)) return Conversion::root;
    }
    for (const std::string_view start : importers_that_mirror) {
        if (importer.starts_with(start)) return Conversion::mirror;
    }
    return Conversion::none;
}

void settle_units_and_axes(Conversion conversion, bool keep, Draft& draft) {
    glm::dmat4& root = draft.nodes.front().parent_from_node;
    if (keep) {
        if (conversion == Conversion::root) root = glm::dmat4(1);
        if (conversion == Conversion::before_root) root = without_ifc_conversion(root);
        return;
    }
    std::string how;
    if (conversion == Conversion::root) how = describe_conversion(root);
    if (conversion == Conversion::before_root) how = describe_conversion(ifc_conversion(root));
    if (conversion == Conversion::mirror) {
        how = "mirrored it to right-handed axes, from (x, y, z) to (x, y, -z)";
    }
    if (how.empty()) return;
    draft.notes.push_back(fmt::format(
        "Assimp {}; keep_units_and_axes (--keep-units-and-axes) keeps the file's own", how));
}

glm::dmat4 without_ifc_conversion(const glm::dmat4& root) {
    const glm::dmat4 conversion = ifc_conversion(root);
    // A site at the origin is the usual case, and the product would miss the identity by rounding.
    const std::optional<glm::dmat4> inverse = affine_inverse(conversion);
    return root == conversion || !inverse ? glm::dmat4(1) : linear::multiply(*inverse, root);
}

}  // namespace raypick::io
