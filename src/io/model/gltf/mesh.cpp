#include "io/model/gltf/mesh.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "io/bad_file.hpp"
#include "io/cancellable.hpp"
#include "io/model/gltf/primitive.hpp"
#include "io/model/material_runs.hpp"
#include "io/model/vertex_subset.hpp"

namespace raypick::io {
namespace {

// Returns the vertices to keep, and turns the corners into indices into that list. A shared array
// may be of any size, so nothing here is in proportion to one.
template <class Element>
std::vector<std::uint32_t> choose_vertices(std::vector<Element>& elements, std::size_t count) {
    std::vector<std::uint32_t> kept;
    if (keeps_all_vertices(count, elements.size())) {
        kept.resize(count);
        std::iota(kept.begin(), kept.end(), 0U);
        return kept;
    }
    const std::span<std::uint32_t> corners = flat_corners(elements);
    kept.assign(corners.begin(), corners.end());
    sort_cancellably(kept, std::less());
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    for_each_index(corners.size(), [&](std::size_t i) {
        corners[i] =
            static_cast<std::uint32_t>(std::ranges::lower_bound(kept, corners[i]) - kept.begin());
    });
    return kept;
}

// Sets `list`, from `first` on, to the kept elements.
template <class Vector>
void gather_elements(const Accessor& accessor, std::span<const std::uint32_t> kept,
                     std::size_t first, std::vector<Vector>& list) {
    list.resize(first + kept.size(), Vector(0));
    for_each_index(kept.size(),
                   [&](std::size_t i) { list[first + i] = accessor.vector<Vector>(kept[i]); });
}

void gather_texcoords(const Accessor& accessor, std::span<const std::uint32_t> kept,
                      std::size_t first, const std::optional<TextureTransform>& transform,
                      std::vector<glm::vec2>& list) {
    if (!transform) return gather_elements(accessor, kept, first, list);
    list.resize(first, glm::vec2(0));
    for_each_index(kept.size(), [&](std::size_t i) {
        list.push_back((*transform)(accessor.vector<glm::dvec2>(kept[i])));
    });
}

// It is given primitives of one kind.
class GltfMeshJoiner {
public:
    GltfMeshJoiner(const GltfMeshContext& context, const GltfPose& pose)
        : data_(context.data), context_(context), pose_(pose) {
        if (pose.moves_vertices()) mesh_.positions.emplace<std::vector<glm::dvec3>>();
    }

    // Returns false if the primitive lacks the texture coordinates of its cut-out.
    bool add_triangles(const JsonValue& json) {
        GltfPrimitive primitive(data_, json);
        std::vector<glm::uvec3> triangles = primitive.triangles();
        const std::vector<std::uint32_t> kept =
            choose_vertices(triangles, primitive.positions().count);
        const std::size_t first = add_vertices(primitive, kept, context_.attributes);
        const bool has_texcoords = add_cutout(primitive, kept, first, triangles.size());
        append(json, std::move(triangles), first, mesh_.triangles);
        return has_texcoords;
    }

    void add_lines(const JsonValue& json) {
        GltfPrimitive primitive(data_, json);
        std::vector<glm::uvec2> segments = primitive.segments();
        const std::vector<std::uint32_t> kept =
            choose_vertices(segments, primitive.positions().count);
        append(json, std::move(segments), add_vertices(primitive, kept, false), segments_);
    }

    void add_points(const JsonValue& json) {
        GltfPrimitive primitive(data_, json);
        const std::vector<std::uint32_t> points = primitive.points();
        if (!points.empty())
            start_run(runs_, add_vertices(primitive, points, false),
                      context_.materials.index_of(json));
    }

    MeshDraft finish() {
        if (!mesh_.normals.empty()) mesh_.normals.resize(mesh_.vertex_count(), glm::vec3(0));
        if (!mesh_.texcoords.empty()) mesh_.texcoords.resize(mesh_.vertex_count(), glm::vec2(0));
        if (!mesh_.cutouts.empty())
            mesh_.cutout_texcoords.resize(mesh_.vertex_count(), glm::vec2(0));
        if (mesh_.cutout_texcoords == mesh_.texcoords) mesh_.cutout_texcoords = {};
        mesh_.vertices = Numbering(std::move(numbers_));
        mesh_.materials = {context_.materials.names(), runs_};
        return std::move(mesh_);
    }

    MarksDraft finish_marks(ObjectKind kind) {
        MeshDraft mesh = finish();
        return {kind,          std::move(mesh.positions), std::move(segments_), {}, mesh.vertices,
                mesh.materials};
    }

private:
    // Returns the place of the first of them in the mesh.
    std::size_t add_vertices(GltfPrimitive& primitive, std::span<const std::uint32_t> kept,
                             bool attributes) {
        const std::size_t first = mesh_.vertex_count();
        number_vertices(primitive, kept);
        std::visit([&](auto& list) { gather_elements(primitive.positions(), kept, first, list); },
                   mesh_.positions);
        const auto normals = attributes ? primitive.attribute("NORMAL", "VEC3") : std::nullopt;
        const auto texcoords =
            attributes ? primitive.attribute("TEXCOORD_0", "VEC2") : std::nullopt;
        if (normals) gather_elements(*normals, kept, first, mesh_.normals);
        if (texcoords)
            gather_texcoords(*texcoords, kept, first,
                             context_.texture_transforms.of(primitive.json()), mesh_.texcoords);

        if (auto* posed = std::get_if<std::vector<glm::dvec3>>(&mesh_.positions)) {
            apply_pose(
                data_, primitive, pose_,
                {kept, std::span(*posed).subspan(first),
                 normals ? std::span(mesh_.normals).subspan(first) : std::span<glm::vec3>()});
        }
        return first;
    }

    bool add_cutout(GltfPrimitive& primitive, std::span<const std::uint32_t> kept,
                    std::size_t first, std::size_t triangle_count) {
        const GltfCutout* cutout = context_.materials.cutout_of(primitive.json());
        if (cutout == nullptr || triangle_count == 0) return true;
        if (cutout->texcoord_set) {
            const auto texcoords =
                primitive.attribute(fmt::format("TEXCOORD_{}", *cutout->texcoord_set), "VEC2");
            if (!texcoords) return false;
            gather_texcoords(*texcoords, kept, first, cutout->transform, mesh_.cutout_texcoords);
        }
        mesh_.cutouts.push_back({cutout->mask, static_cast<std::uint32_t>(mesh_.triangles.size()),
                                 static_cast<std::uint32_t>(triangle_count)});
        return true;
    }

    template <class Element>
    void append(const JsonValue& primitive, std::vector<Element> elements, std::size_t first_vertex,
                std::vector<Element>& list) {
        if (elements.empty()) return;
        start_run(runs_, list.size(), context_.materials.index_of(primitive));
        if (first_vertex == 0) {
            list = std::move(elements);
            return;
        }
        for_each_index(elements.size(), [&](std::size_t i) {
            list.push_back(elements[i] + static_cast<std::uint32_t>(first_vertex));
        });
    }

    // Numbers run on through the primitives, but those that share positions share their numbers.
    void number_vertices(const GltfPrimitive& primitive, std::span<const std::uint32_t> kept) {
        const auto [entry, is_new] = first_numbers_.try_emplace(
            primitive.json()["attributes"]["POSITION"].whole(), next_number_);
        if (is_new) next_number_ += primitive.positions().count;
        if (next_number_ >= no_index || numbers_.size() + kept.size() >= no_index) {
            primitive.json().fail("the mesh has more vertices than 32 bits can index");
        }
        const std::size_t first = numbers_.size();
        numbers_.resize(first + kept.size());
        for (std::size_t i = 0; i < kept.size(); ++i) {
            numbers_[first + i] = static_cast<std::uint32_t>(entry->second + kept[i]);
        }
    }

    GltfData& data_;
    const GltfMeshContext& context_;
    const GltfPose& pose_;
    MeshDraft mesh_;
    std::vector<glm::uvec2> segments_;
    std::vector<MaterialRun> runs_;
    std::vector<std::uint32_t> numbers_;
    std::map<std::uint64_t, std::uint64_t> first_numbers_;  // The key is the accessor's index.
    std::uint64_t next_number_ = 0;
};

}  // namespace

double gltf_mesh_cost(const GltfMeshContext& context, const JsonValue& mesh, ObjectKind kind) {
    // Setting these up takes no memory, but about as long as filling this many bytes.
    constexpr double cost_of_primitive = 512;
    constexpr double cost_of_attribute_or_target = 16;
    // This is a triangle's place in its mask, and the state that says so.
    constexpr double cost_of_cutout_triangle = 48;
    const bool is_mesh = kind == ObjectKind::triangles;
    const bool keeps_attributes = is_mesh && context.attributes;
    double cost = 0;
    PrimitiveSize total;
    // If one primitive has an attribute, the vertices of all have room for it.
    bool posed = false, normals = false, texcoords = false, cutouts = false, draco = false;
    const JsonValue primitives = mesh["primitives"].required();
    for_each_index(primitives.size(), [&](std::size_t i) {
        const JsonValue primitive = primitives.item(i);
        if (is_mesh) cost += cost_of_primitive;
        if (kind_of_primitive(primitive) != kind) return;
        const JsonValue attributes = primitive["attributes"];
        const std::size_t targets =
            primitive["targets"].is_array() ? primitive["targets"].size() : 0;
        cost +=
            cost_of_attribute_or_target * static_cast<double>(attributes.keys().size() + targets);
        const PrimitiveSize size = size_of_primitive(context.data, primitive);
        // The sums stop at a size that no budget allows, so that they cannot overflow.
        constexpr std::uint64_t most = std::uint64_t{1} << 60;
        total = {std::min(total.items + size.items, most),
                 std::min(total.vertices + size.vertices, most)};
        posed = posed || targets > 0 || attributes["JOINTS_0"];
        normals = normals || (keeps_attributes && attributes["NORMAL"]);
        texcoords = texcoords || (keeps_attributes && attributes["TEXCOORD_0"]);
        cutouts = cutouts || (is_mesh && context.materials.wants_cutout(primitive));
        draco = draco || needs_draco(context.data, primitive);
    });
    const std::size_t vertex_size =
        (posed ? sizeof(glm::dvec3) : sizeof(glm::vec3)) + (normals ? sizeof(glm::vec3) : 0) +
        (texcoords ? sizeof(glm::vec2) : 0) + (cutouts ? sizeof(glm::vec2) : 0);
    if (!is_mesh && total.items == 0) return cost;
    if (cutouts) cost += cost_of_cutout_triangle * static_cast<double>(total.items);
    return cost + mesh_cost(total.items, total.vertices, draco ? draco_vertex_size : vertex_size);
}

GltfMesh read_gltf_mesh(const GltfMeshContext& context, const JsonValue& mesh,
                        const GltfPose& pose) {
    GltfMeshJoiner joiner(context, pose);
    GltfMesh result;
    const JsonValue primitives = mesh["primitives"];
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        base::check_cancelled();
        const std::optional<ObjectKind> kind = kind_of_primitive(primitives.item(i));
        if (kind != ObjectKind::triangles) {
            ++(kind ? result.marks : result.without_positions);
        } else if (!joiner.add_triangles(primitives.item(i))) {
            ++result.without_cutout_texcoords;
        }
    }
    result.draft = joiner.finish();
    return result;
}

MarksDraft read_gltf_marks(const GltfMeshContext& context, const JsonValue& mesh,
                           const GltfPose& pose, ObjectKind kind) {
    GltfMeshJoiner joiner(context, pose);
    const JsonValue primitives = mesh["primitives"];
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        base::check_cancelled();
        if (kind_of_primitive(primitives.item(i)) != kind) continue;
        if (kind == ObjectKind::lines) {
            joiner.add_lines(primitives.item(i));
        } else {
            joiner.add_points(primitives.item(i));
        }
    }
    return joiner.finish_marks(kind);
}

}  // namespace raypick::io
