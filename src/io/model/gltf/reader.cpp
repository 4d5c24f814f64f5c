// Reads the default scene's nodes, and finds which mesh each shows in which pose.
#include "io/model/gltf/reader.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/linear.hpp"
#include "io/bad_file.hpp"
#include "io/cancellable.hpp"
#include "io/model/each_in_parallel.hpp"
#include "io/model/gltf/data.hpp"
#include "io/model/gltf/mesh.hpp"

namespace raypick::io {
namespace {

// The rotation is a quaternion (x, y, z, w), which need not have quite unit length.
glm::dmat4 compose_trs(const glm::dvec3& translation, const glm::dvec4& q,
                       const glm::dvec3& scale) {
    const double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    const auto twice = [&](double products) { return norm > 0 ? 2 * products / norm : 0; };
    const glm::dvec3 x{1 - twice(q.y * q.y + q.z * q.z), twice(q.x * q.y + q.z * q.w),
                       twice(q.x * q.z - q.y * q.w)};
    const glm::dvec3 y{twice(q.x * q.y - q.z * q.w), 1 - twice(q.x * q.x + q.z * q.z),
                       twice(q.y * q.z + q.x * q.w)};
    const glm::dvec3 z{twice(q.x * q.z + q.y * q.w), twice(q.y * q.z - q.x * q.w),
                       1 - twice(q.x * q.x + q.y * q.y)};
    return {glm::dvec4(linear::scaled(x, scale.x), 0), glm::dvec4(linear::scaled(y, scale.y), 0),
            glm::dvec4(linear::scaled(z, scale.z), 0), glm::dvec4(translation, 1)};
}

glm::dmat4 read_node_transform(const JsonValue& node) {
    if (!node["matrix"]) {
        const std::vector<double> t = node["translation"].numbers_or({0, 0, 0});
        const std::vector<double> r = node["rotation"].numbers_or({0, 0, 0, 1});
        const std::vector<double> s = node["scale"].numbers_or({1, 1, 1});
        return compose_trs({t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]});
    }
    const std::vector<double> numbers = node["matrix"].numbers(16);
    glm::dmat4 matrix(1);
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = numbers[i];
    if (!make_affine(matrix)) node["matrix"].fail("its last row is not 0, 0, 0, 1");
    return matrix;
}

class GltfSceneReader {
public:
    explicit GltfSceneReader(const InputFile& file)
        : file_(file),
          data_(file),
          json_(data_.root()["nodes"]),
          nodes_(json_.size()),
          meshes_(data_.root()["meshes"].size()),
          context_{data_, file.options.attributes,
                   file.options.attributes ? TextureTransforms(data_.root()["materials"])
                                           : TextureTransforms(),
                   GltfMaterials(data_.root()["materials"], file.options.cutouts)} {}

    Draft read() {
        draft_.notes = data_.notes();
        link_nodes();
        place_nodes();
        read_centre();
        const std::vector<std::uint32_t> roots = scene_roots();

        // The whole scene is charged before any of it is made, so a refusal is quick, and gives the
        // limit that would do.
        double cost = data_.decoding_cost();
        depth_first(roots, [&](std::uint32_t node) { cost += plan_node(node); });
        file_.budget.charge(cost);

        draft_.nodes.reserve(planned_nodes_);
        depth_first(roots, [&](std::uint32_t node) { add_node(node); });
        make_cutouts();
        read_meshes();
        draft_.read_marks(file_, [&] { read_marks(); });
        write_notes();
        return std::move(draft_);
    }

private:
    struct Node {
        std::uint32_t parent = no_index;
        std::vector<std::uint32_t> children;
        glm::dmat4 local = glm::dmat4(1);
        std::optional<glm::dmat4> world;  // This leaves out the file's centre.
        bool visible = true;              // These two take in the nodes above.
        bool selectable = true;
        std::uint32_t use = no_index;
        std::uint32_t draft = no_index;
    };

    struct MeshPlan {
        std::optional<double> cost;  // Only a mesh that the scene uses has one.
        std::optional<double> marks_cost;
        std::uint32_t default_use = no_index;
    };

    struct MeshUse {
        std::uint32_t mesh;
        GltfPose pose;
        bool has_marks = false;
    };

    // Visits parents before their children. It does not recurse, so any depth works.
    template <class Visit>
    void depth_first(const std::vector<std::uint32_t>& roots, const Visit& visit) const {
        std::vector<std::uint32_t> stack(roots.rbegin(), roots.rend());
        base::CancelCheck cancel;
        while (!stack.empty()) {
            cancel.step();
            const std::uint32_t node = stack.back();
            stack.pop_back();
            visit(node);
            stack.insert(stack.end(), nodes_[node].children.rbegin(), nodes_[node].children.rend());
        }
    }

    void link_nodes() {
        base::CancelCheck cancel;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            cancel.step();
            const JsonValue children = json_.item(i)["children"];
            for (std::size_t k = 0; k < children.size(); ++k) {
                cancel.step();
                const std::uint32_t child = children.item(k).index_in(json_);
                if (nodes_[child].parent != no_index) {
                    children.fail(fmt::format(
                        "node {} is already a child of node {}: the nodes share a child or form a "
                        "cycle, and must be a tree",
                        child, nodes_[child].parent));
                }
                nodes_[child].parent = i;
                nodes_[i].children.push_back(child);
            }
        }
    }

    [[nodiscard]] std::vector<std::uint32_t> parentless_nodes() const {
        std::vector<std::uint32_t> roots;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            if (nodes_[i].parent == no_index) roots.push_back(i);
        }
        return roots;
    }

    // Places the nodes outside the scene too, since a skin's joints may be among them.
    void place_nodes() {
        depth_first(parentless_nodes(), [&](std::uint32_t i) {
            Node& node = nodes_[i];
            node.local = read_node_transform(json_.item(i));
            node.world = node.parent == no_index
                             ? node.local
                             : linear::multiply(*nodes_[node.parent].world, node.local);
        });
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (!nodes_[i].world) json_.item(i).fail("it is in, or below, a cycle of nodes");
        }
    }

    void read_centre() {
        const JsonValue rtc = data_.root()["extensions"]["CESIUM_RTC"];
        if (!rtc) return;
        const std::vector<double> centre = rtc["center"].numbers(3);
        centre_ = {centre[0], centre[1], centre[2]};
        draft_.notes.push_back(
            fmt::format("moved the model to its CESIUM_RTC centre, {},{},{}, and did not turn it",
                        centre[0], centre[1], centre[2]));
    }

    // A lower level of detail has no parent, but only stands in for the node that names it.
    [[nodiscard]] std::vector<std::uint32_t> roots_without_scene() const {
        std::vector<bool> stands_in(nodes_.size());
        for_each_index(nodes_.size(), [&](std::size_t node) {
            const JsonValue ids = json_.item(node)["extensions"]["MSFT_lod"]["ids"];
            for (std::size_t i = 0; i < ids.size(); ++i) {
                if (const std::uint32_t id = ids.item(i).index_in(json_); id != node)
                    stands_in[id] = true;
            }
        });
        std::vector<std::uint32_t> roots = parentless_nodes();
        std::erase_if(roots, [&](std::uint32_t node) { return stands_in[node]; });
        return roots;
    }

    [[nodiscard]] std::vector<std::uint32_t> scene_roots() const {
        const JsonValue scenes = data_.root()["scenes"];
        const JsonValue chosen = data_.root()["scene"];
        if (!chosen && scenes.size() == 0) return roots_without_scene();
        const JsonValue list = scenes.item(chosen ? chosen.index_in(scenes) : 0)["nodes"];
        std::vector<std::uint32_t> roots;
        std::vector<bool> listed(nodes_.size());
        for (std::size_t i = 0; i < list.size(); ++i) {
            const std::uint32_t node = list.item(i).index_in(json_);
            if (nodes_[node].parent != no_index)
                list.fail(fmt::format("node {} is not a root", node));
            if (listed[node]) list.fail(fmt::format("node {} is listed twice", node));
            listed[node] = true;
            roots.push_back(node);
        }
        return roots;
    }

    [[nodiscard]] std::string_view name_of(const JsonValue& node) const {
        const std::string_view name = node["name"].text_or("");
        if (!name.empty() || !node["mesh"]) return name;
        return data_.follow(node["mesh"], "meshes")["name"].text_or("");
    }

    static JsonValue instance_attributes(const JsonValue& node) {
        return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    }

    // Chooses the node's mesh, and returns the cost of all that the node adds.
    double plan_node(std::uint32_t index) {
        const JsonValue json = json_.item(index);
        const std::size_t name_size = name_of(json).size();
        ++planned_nodes_;
        if (!json["mesh"]) return node_cost(name_size);

        std::uint64_t instances = 0;
        for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            if (const JsonValue accessor = instance_attributes(json)[name])
                instances = std::max(instances, data_.element_count(accessor));
        }
        planned_nodes_ += instances;
        double cost = static_cast<double>(instances + 1) * object_cost(name_size);
        if (json["skin"]) {
            const std::size_t joints = data_.follow(json["skin"], "skins")["joints"].size();
            cost += static_cast<double>(joints * sizeof(glm::dmat4));
        }

        const std::size_t known_uses = uses_.size();
        nodes_[index].use = use_mesh(json);
        if (uses_.size() == known_uses) return cost;
        const std::uint32_t mesh = uses_.back().mesh;
        std::optional<double>& mesh_cost = meshes_[mesh].cost;
        if (!mesh_cost)
            mesh_cost = gltf_mesh_cost(context_, mesh_json(mesh), ObjectKind::triangles);
        return cost + *mesh_cost;
    }

    // Nodes that show a mesh with the same weights, and no skin, share it.
    std::uint32_t use_mesh(const JsonValue& node) {
        const JsonValue meshes = data_.root()["meshes"];
        const std::uint32_t mesh = node["mesh"].index_in(meshes);
        // Reading the mesh's own weights for each of its nodes would take quadratic time.
        const bool is_default = !node["weights"] && !node["skin"];
        if (is_default && meshes_[mesh].default_use != no_index) return meshes_[mesh].default_use;

        const JsonValue list = node["weights"] ? node["weights"] : meshes.item(mesh)["weights"];
        data_.spend(static_cast<double>(list.size() * sizeof(double)), node);
        if (list.size() > 0) base::check_cancelled();
        std::vector<double> weights = list.numbers();
        auto use = static_cast<std::uint32_t>(uses_.size());
        if (!node["skin"]) use = shared_uses_.try_emplace({mesh, weights}, use).first->second;
        if (use == uses_.size()) uses_.push_back({mesh, {std::move(weights)}});
        if (is_default) meshes_[mesh].default_use = use;
        return use;
    }

    std::uint32_t add_draft_node(NodeDraft node) {
        cancel_.step();
        if (node.parent == no_index && centre_) {
            node.parent_from_node[3] =
                glm::dvec4(linear::add(linear::column(node.parent_from_node, 3), *centre_), 1);
        }
        draft_.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(draft_.nodes.size() - 1);
    }

    void add_node(std::uint32_t index) {
        Node& node = nodes_[index];
        const Node* parent = node.parent == no_index ? nullptr : &nodes_[node.parent];
        const JsonValue json = json_.item(index);
        const JsonValue extensions = json["extensions"];
        const bool enabled = extensions["KHR_node_visibility"]["visible"].boolean_or(true);
        node.visible = enabled && (parent == nullptr || parent->visible);
        node.selectable = extensions["KHR_node_selectability"]["selectable"].boolean_or(true) &&
                          (parent == nullptr || parent->selectable);
        const std::string name(name_of(json));
        const std::uint32_t mask = node.selectable ? all_layers : 0;
        node.draft = add_draft_node({.name = name,
                                     .parent = parent == nullptr ? no_index : parent->draft,
                                     .parent_from_node = node.local,
                                     .enabled = enabled,
                                     .mask = mask});
        if (!json["mesh"]) return;

        // In glTF only the joints place a skinned mesh. It is posed in its node's space, so that it
        // stays attached to that node. If the node's transform is singular, it gets a new root.
        std::uint32_t holder = node.draft;
        if (json["skin"]) {
            const std::optional<glm::dmat4> node_from_world = affine_inverse(*node.world);
            if (!node_from_world)
                holder = add_draft_node({.name = name, .enabled = node.visible, .mask = mask});
            uses_[node.use].pose.joints = read_joints(data_.follow(json["skin"], "skins"),
                                                      node_from_world.value_or(glm::dmat4(1)));
        }
        if (!add_instances(instance_attributes(json),
                           {.name = name, .mesh = node.use, .parent = holder, .mask = mask})) {
            draft_.nodes[holder].mesh = node.use;
        }
    }

    std::vector<glm::dmat4> read_joints(const JsonValue& skin,
                                        const glm::dmat4& object_from_world) {
        const JsonValue list = skin["joints"];
        if (list.size() == 0) skin.fail("it has no joints");
        std::optional<Accessor> binds;
        if (skin["inverseBindMatrices"])
            binds = data_.accessor(skin["inverseBindMatrices"], "MAT4");
        if (binds && binds->count < list.size()) {
            skin.fail(fmt::format("it has {} matrices for {} joints", binds->count, list.size()));
        }
        std::vector<glm::dmat4> joints;
        joints.reserve(list.size());
        for (std::size_t i = 0; i < list.size(); ++i) {
            cancel_.step();
            glm::dmat4 bind(1);
            for (int k = 0; binds && k < 16; ++k) bind[k / 4][k % 4] = binds->value(i, k);
            const glm::dmat4& world = *nodes_[list.item(i).index_in(json_)].world;
            joints.push_back(linear::multiply(linear::multiply(object_from_world, world), bind));
        }
        return joints;
    }

    // Adds a copy of `instance` for each transform. Returns false if the attributes give none.
    bool add_instances(const JsonValue& attributes, NodeDraft instance) {
        std::optional<std::size_t> count;
        const auto read = [&](std::string_view name,
                              std::string_view type) -> std::optional<Accessor> {
            if (!attributes[name]) return std::nullopt;
            Accessor accessor = data_.accessor(attributes[name], type);
            if (count && accessor.count != *count) attributes.fail("their counts differ");
            count = accessor.count;
            return accessor;
        };
        const auto translations = read("TRANSLATION", "VEC3");
        const auto rotations = read("ROTATION", "VEC4");
        const auto scales = read("SCALE", "VEC3");
        for (std::size_t i = 0; i < count.value_or(0); ++i) {
            instance.parent_from_node =
                compose_trs(translations ? translations->vector<glm::dvec3>(i) : glm::dvec3(0),
                            rotations ? rotations->vector<glm::dvec4>(i) : glm::dvec4(0, 0, 0, 1),
                            scales ? scales->vector<glm::dvec3>(i) : glm::dvec3(1));
            add_draft_node(instance);
        }
        return count.has_value();
    }

    [[nodiscard]] JsonValue mesh_json(std::size_t mesh) const {
        return data_.root()["meshes"].item(mesh);
    }

    void make_cutouts() {
        std::vector<JsonValue> used;
        for_each_index(meshes_.size(), [&](std::size_t i) {
            if (meshes_[i].cost) used.push_back(mesh_json(i));
        });
        context_.materials.make_cutouts(data_, used, file_, draft_.notes);
    }

    void read_meshes() {
        draft_.meshes.resize(uses_.size());
        std::atomic<std::size_t> marks{0}, without_positions{0}, without_texcoords{0};
        each_in_parallel(uses_.size(), file_.options.threads, [&](std::size_t i) {
            GltfMesh mesh = read_gltf_mesh(context_, mesh_json(uses_[i].mesh), uses_[i].pose);
            draft_.meshes[i] = std::move(mesh.draft);
            uses_[i].has_marks = mesh.marks > 0;
            marks += mesh.marks;
            without_positions += mesh.without_positions;
            without_texcoords += mesh.without_cutout_texcoords;
        });
        draft_.note_marks(marks, "primitive of points or lines", "primitives of points or lines");
        draft_.note_skipped(without_positions, "primitive with no positions",
                            "primitives with no positions");
        draft_.note_skipped(without_texcoords,
                            "cut-out, whose primitive lacks its texture coordinates",
                            "cut-outs, whose primitives lack their texture coordinates");
    }

    void read_marks() {
        double cost = 0;
        for (const MeshUse& use : uses_) {
            if (!use.has_marks) continue;
            std::optional<double>& own = meshes_[use.mesh].marks_cost;
            if (!own) {
                own = gltf_mesh_cost(context_, mesh_json(use.mesh), ObjectKind::lines) +
                      gltf_mesh_cost(context_, mesh_json(use.mesh), ObjectKind::points);
            }
            cost += *own;
        }
        file_.budget.charge(cost);
        each_in_parallel(uses_.size(), file_.options.threads, [&](std::size_t i) {
            if (!uses_[i].has_marks) return;
            for (const ObjectKind kind : {ObjectKind::lines, ObjectKind::points}) {
                MarksDraft marks =
                    read_gltf_marks(context_, mesh_json(uses_[i].mesh), uses_[i].pose, kind);
                if (marks.item_count() > 0) draft_.meshes[i].marks.push_back(std::move(marks));
            }
        });
    }

    void write_notes() {
        const auto is_unused = [](const MeshPlan& mesh) { return !mesh.cost; };
        draft_.note_skipped(std::ranges::count_if(meshes_, is_unused),
                            "mesh that the default scene does not use",
                            "meshes that the default scene does not use");
        const auto is_unselectable = [](const NodeDraft& node) {
            return node.mesh != no_index && node.mask == 0;
        };
        if (const auto count = std::ranges::count_if(draft_.nodes, is_unselectable); count > 0) {
            draft_.notes.push_back(
                fmt::format("gave the mask 0, which no query hits, to {} {} not selectable", count,
                            count == 1 ? "object that is" : "objects that are"));
        }
        if (const std::size_t count = context_.texture_transforms.ambiguous_count(); count > 0) {
            draft_.notes.push_back(
                fmt::format("the textures of {} {} have different transforms: texture coordinates "
                            "follow the first",
                            count, count == 1 ? "material" : "materials"));
        }
    }

    const InputFile& file_;
    GltfData data_;
    JsonValue json_;  // This is the array "nodes".
    std::vector<Node> nodes_;
    std::vector<MeshPlan> meshes_;
    GltfMeshContext context_;
    std::optional<glm::dvec3> centre_;
    std::size_t planned_nodes_ = 0;
    base::CancelCheck cancel_;
    std::vector<MeshUse> uses_;  // Each use is one mesh of the draft.
    std::map<std::pair<std::uint32_t, std::vector<double>>, std::uint32_t> shared_uses_;
    Draft draft_;
};

}  // namespace

Draft read_gltf(const InputFile& file) { return GltfSceneReader(file).read(); }

}  // namespace raypick::io
