#include "io/model/assimp/fbx.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/cancel.hpp"
#include "base/linear.hpp"
#include "io/bad_file.hpp"
#include "io/model/assimp/import.hpp"

namespace raypick::io {
namespace {

bool is_binary_fbx(std::string_view bytes) { return bytes.starts_with("Kaydara FBX Binary"); }

// A binary string is an S, its length in 32 bits, and its characters.
std::string fbx_string(std::string_view text, bool binary) {
    if (!binary) return fmt::format("\"{}\"", text);
    return fmt::format("S{}{}{}", static_cast<char>(text.size()), std::string(3, '\0'), text);
}

// Assimp drops a property whose type it does not know, and these two have types named after
// themselves. The new type is padded to the old one's length, since a binary file holds offsets.
// Assimp compares types as C strings, so there the padding is NULs.
void retype_property(std::string& bytes, std::string_view name, std::string_view type) {
    const bool binary = is_binary_fbx(bytes);
    const std::string word = fbx_string(name, binary);
    const std::size_t padding = name.size() - type.size();
    const std::string new_word =
        binary ? fbx_string(std::string(type) + std::string(padding, '\0'), true)
               : fbx_string(type, false) + std::string(padding, ' ');
    for (std::size_t at = 0; (at = bytes.find(word, at)) != std::string::npos;) {
        at += word.size();
        if (!binary) at = std::min(bytes.find_first_not_of(", \t", at), bytes.size());
        if (bytes.compare(at, word.size(), word) == 0) bytes.replace(at, word.size(), new_word);
    }
}

// Changes the word's last letter, so that Assimp takes it for one that it does not know.
void disguise(std::string& bytes, std::string_view word) {
    const std::size_t last_letter = word.find_last_not_of("\":");
    for (std::size_t at = 0; (at = bytes.find(word, at)) != std::string::npos; ++at) {
        bytes[at + last_letter] = '_';
    }
}

// A geometry's class follows its name, which in binary ends with the word, and in text starts so.
std::size_t count_geometries(std::string_view bytes, std::string_view class_name) {
    const bool binary = is_binary_fbx(bytes);
    const std::string word = fbx_string(class_name, binary);
    const std::string_view mark = binary ? "\x01Geometry" : "\"Geometry::";
    std::size_t count = 0;
    for (std::size_t at = 0; (at = bytes.find(mark, at)) != std::string_view::npos;) {
        at += mark.size();
        if (!binary) at = bytes.find_first_not_of("\", \t", bytes.find('"', at)) - 1;
        if (at < bytes.size() && bytes.substr(at).starts_with(word)) ++count;
    }
    return count;
}

bool changes_size(const glm::dmat4& transform) {
    // The margin is far above the rounding of a product of a dozen floats.
    const linear::Basis axes = linear::columns3(transform);
    return std::any_of(axes.begin(), axes.end(), [](const glm::dvec3& axis) {
        return std::abs(linear::length(axis) - 1) > 1e-4;
    });
}

// Assimp gives a node with pivots as a chain: a node for each factor of its transform, then the
// node itself, then the inverses of its geometric factors, under which its children hang. This
// makes one node of each chain, so that names and ids are those of the file's own nodes.
class FbxTree {
public:
    explicit FbxTree(Imported& imported) : imported_(imported) {}

    void fold() {
        std::vector<NodeDraft> chains = std::exchange(imported_.draft.nodes, {});
        std::vector<Chain> after(chains.size());
        base::CancelCheck cancel;
        for (std::size_t i = 0; i < chains.size(); ++i) {
            cancel.step();
            NodeDraft& node = chains[i];
            Chain chain = i == 0 ? Chain{} : after[node.parent];
            const FbxProperties& properties = imported_.fbx_nodes[i];
            if (i == 0 || properties.is_in_file) {
                chain.local = linear::multiply(chain.local, node.parent_from_node);
                after[i] = {.parent = add(std::move(node), chain, properties)};
                continue;
            }
            const std::string_view factor = factor_of(node);
            if (!factor.starts_with("Geometric")) {
                chain.local = linear::multiply(chain.local, node.parent_from_node);
            } else if (!factor.ends_with("Inverse")) {
                chain.geometric = linear::multiply(chain.geometric, node.parent_from_node);
            }
            after[i] = chain;
        }
        if (misplaced_ == 0) return;
        imported_.draft.notes.push_back(
            fmt::format("{} object{} may be misplaced: Assimp applies a parent's scale where the "
                        "file says not to inherit it",
                        misplaced_, misplaced_ == 1 ? "" : "s"));
    }

private:
    struct Chain {
        std::uint32_t parent = no_index;
        glm::dmat4 local = glm::dmat4(1);
        glm::dmat4 geometric = glm::dmat4(1);  // It moves the node's mesh, and not its children.
    };

    // A place to hang a child: a node of the draft, and the transform from the child's FBX parent.
    struct Hook {
        std::uint32_t node = no_index;
        glm::dmat4 node_from_parent = glm::dmat4(1);
    };

    struct Folded {
        Hook any_child = {};
        Hook shown_child = {};  // Its node is active.
        bool visible = true;
        bool scales = false;
        bool misplaced = false;
    };

    // Such a node's name is the file's node's, then "_$AssimpFbx$_", then the factor's.
    static std::string_view factor_of(const NodeDraft& node) {
        return std::string_view(node.name).substr(node.name.rfind('_') + 1);
    }

    // A node's transform is its object's, so it includes the geometric factors, and its children
    // start with their inverse. Where there is none, or a hidden node would hide a child that the
    // file shows, the child hangs from a higher node instead.
    std::uint32_t add(NodeDraft node, const Chain& chain, const FbxProperties& properties) {
        const Folded parent = chain.parent == no_index ? Folded{} : folded_[chain.parent];
        const auto index = static_cast<std::uint32_t>(folded_.size());
        const auto through = [&](const Hook& hook) {
            return Hook{hook.node, linear::multiply(hook.node_from_parent, chain.local)};
        };
        // Visibility passes down to the children, while Show hides only the node's own mesh.
        const bool hidden_by_parent = properties.inherits_visibility && !parent.visible;
        Folded self{
            .visible = properties.visibility != 0 && !hidden_by_parent,
            .scales = changes_size(chain.local),
            .misplaced = parent.misplaced || (properties.inherit_type == 2 && parent.scales)};
        const Hook hook = through(self.visible ? parent.shown_child : parent.any_child);
        // A node is left enabled if the one above it hides it, so that enabling that shows both.
        const bool passes_over_parent = hidden_by_parent && hook.node != chain.parent;
        node.enabled = properties.visibility != 0 && !passes_over_parent &&
                       (properties.show || node.mesh == no_index);
        node.parent = hook.node;
        node.parent_from_node = hook.node_from_parent;

        self.any_child = {index};
        if (node.mesh != no_index && chain.geometric != glm::dmat4(1)) {
            node.parent_from_node = linear::multiply(node.parent_from_node, chain.geometric);
            const std::optional<glm::dmat4> inverse = affine_inverse(chain.geometric);
            self.any_child = inverse && linear::is_affine(*inverse) ? Hook{index, *inverse} : hook;
        }
        self.shown_child =
            self.visible && node.enabled ? self.any_child : through(parent.shown_child);

        if (self.misplaced && node.mesh != no_index) ++misplaced_;
        folded_.push_back(self);
        imported_.draft.nodes.push_back(std::move(node));
        return index;
    }

    Imported& imported_;
    std::vector<Folded> folded_;
    std::size_t misplaced_ = 0;
};

}  // namespace

std::string prepare_fbx(std::string_view bytes, Draft& omissions) {
    std::size_t surfaces = 0;
    for (const char* class_name : {"Nurbs", "NurbsSurface", "Patch"}) {
        surfaces += count_geometries(bytes, class_name);
    }
    omissions.note_skipped(surfaces, "NURBS surface or patch", "NURBS surfaces or patches");
    std::string prepared(bytes);
    retype_property(prepared, "Visibility", "Number");
    retype_property(prepared, "Visibility Inheritance", "bool");
    // Assimp crashes on a node's property of either type, and on an animation curve with no keys.
    const bool binary = is_binary_fbx(bytes);
    disguise(prepared, fbx_string("KTime", binary));
    disguise(prepared, fbx_string("ColorAndAlpha", binary));
    disguise(prepared, binary ? "\016AnimationStack" : "AnimationStack:");
    return prepared;
}

Draft read_fbx(const InputFile& file) {
    Draft omissions;
    Imported imported = import_with_assimp(file, prepare_fbx(file.bytes, omissions), "model.fbx");
    FbxTree(imported).fold();
    for (std::string& note : omissions.notes) imported.draft.notes.push_back(std::move(note));
    return std::move(imported.draft);
}

}  // namespace raypick::io
