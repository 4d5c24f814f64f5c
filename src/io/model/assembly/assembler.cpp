#include "io/model/assembly/assembler.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <variant>

#include "base/cancel.hpp"
#include "base/linear.hpp"
#include "io/bad_file.hpp"
#include "io/model/assembly/split.hpp"
#include "io/model/each_in_parallel.hpp"
#include "io/model/geometry.hpp"
#include "io/model/pack/pack.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

Positions view_of(const PositionList& positions) {
    return std::visit(
        []<class T>(const std::vector<T>& list) { return Positions(Strided<T>(list)); }, positions);
}

std::vector<Mesh> build_meshes(std::vector<MeshDraft>& drafts, unsigned threads) {
    std::vector<Mesh> meshes(drafts.size());
    each_in_parallel(meshes.size(), threads, [&](std::size_t i) {
        MeshDraft& mesh = drafts[i];
        const MeshArrays arrays{.positions = view_of(mesh.positions),
                                .indices = std::span<const glm::uvec3>(mesh.triangles),
                                .normals = mesh.normals,
                                .texcoords = mesh.texcoords,
                                .threads = threads,
                                .cutouts = mesh.cutouts,
                                .cutout_texcoords = mesh.cutout_texcoords};
        meshes[i] =
            with_place([&] { return fmt::format("mesh {}", i); }, [&] { return Mesh(arrays); });
        // The mesh has its own copy, so a file is never in memory twice over.
        mesh = {.faces = mesh.faces, .vertices = mesh.vertices, .materials = mesh.materials};
    });
    return meshes;
}

std::vector<Geometry> build_marks(std::vector<MarksDraft>& drafts, unsigned threads) {
    std::vector<Geometry> built(drafts.size(), Mesh());
    each_in_parallel(built.size(), threads, [&](std::size_t i) {
        MarksDraft& marks = drafts[i];
        if (marks.kind == ObjectKind::points) {
            built[i] = Points(view_of(marks.positions), {.threads = threads});
        } else {
            built[i] = Lines(view_of(marks.positions), marks.segments, {.threads = threads});
        }
        marks = {.faces = marks.faces, .vertices = marks.vertices, .materials = marks.materials};
    });
    return built;
}

// A reader charges a node for one object. Its other parts and its marks cost the same again, but
// only instancing makes them more than the file holds, so a mesh's first node is left out.
double cost_of_repeated_parts(const Draft& draft, std::span<const std::size_t> first_part,
                              std::span<const std::size_t> first_marks) {
    double cost = 0;
    std::vector<bool> shown(first_part.size());
    for (const NodeDraft& node : draft.nodes) {
        if (node.mesh == no_index) continue;
        const std::size_t more = first_part[node.mesh + 1] - first_part[node.mesh] - 1 +
                                 first_marks[node.mesh + 1] - first_marks[node.mesh];
        if (shown[node.mesh]) cost += static_cast<double>(more) * object_cost(node.name.size());
        shown[node.mesh] = true;
    }
    return cost;
}

}  // namespace

void Assembler::add_draft(Draft draft, const InputFile& file, const std::string& name) {
    for (const std::string& note : draft.notes) {
        if (note.ends_with(how_to_get_marks)) marks_notes_.push_back(model_.notes.size());
        model_.notes.push_back(fmt::format("{}: {}", name, note));
    }
    has_faces_ = has_faces_ || std::ranges::any_of(draft.meshes, [](const MeshDraft& mesh) {
                     return !mesh.triangles.empty();
                 });
    WaitingMarks& waiting = waiting_.emplace_back(WaitingMarks{name, draft.marks_fault});
    take_marks(draft, waiting);
    const PartRanges first = split_meshes(draft);
    file.budget.charge(cost_of_repeated_parts(draft, first, waiting.first));

    const std::size_t first_object = model_.scene.id_count();
    add_nodes(draft, first, waiting);
    for (LoneMarks& lone : draft.lone_marks) {
        waiting.uses.push_back({no_object, first.size() - 1 + waiting.lone_names.size()});
        waiting.lone_names.push_back(std::move(lone.name));
    }
    file.budget.charge(flattened_copies_cost(model_.scene, first_object));
}

void Assembler::add_pack(const InputFile& file, const std::string& name) {
    const auto first_object = static_cast<std::uint32_t>(model_.scene.id_count());
    read_pack(file, model_);
    bool is_mixed = false;
    for (std::uint32_t id = first_object; id < model_.scene.id_count(); ++id) {
        is_mixed = is_mixed || model_.sources[id].materials.runs().size() > 1;
        has_faces_ = has_faces_ || (model_.scene.contains(ObjectId{id}) &&
                                    model_.scene.mesh(ObjectId{id}).triangle_count() > 0);
    }
    if (is_mixed && options_.split == Split::material) {
        model_.notes.push_back(fmt::format(
            "{}: a pack keeps its objects, so they are not split: split the model as it is packed",
            name));
    }
}

Model Assembler::finish() {
    if (options_.points_and_lines || !has_faces_) {
        for (WaitingMarks& waiting : waiting_) {
            with_place([&]() -> const std::string& { return waiting.file_name; },
                       [&] { add_marks(waiting); });
        }
        for (; !marks_notes_.empty(); marks_notes_.pop_back())
            model_.notes.erase(model_.notes.begin() +
                               static_cast<std::ptrdiff_t>(marks_notes_.back()));
    }
    model_.scene.commit(options_.threads);
    return std::move(model_);
}

void Assembler::take_marks(Draft& draft, WaitingMarks& waiting) const {
    const auto take = [&](std::vector<MarksDraft>& list) {
        for (MarksDraft& marks : list) {
            if (options_.split == Split::material) {
                split_by_material(std::move(marks), waiting.marks);
            } else {
                waiting.marks.push_back(std::move(marks));
            }
        }
        waiting.first.push_back(waiting.marks.size());
    };
    for (MeshDraft& mesh : draft.meshes) take(mesh.marks);
    for (LoneMarks& lone : draft.lone_marks) take(lone.marks);
}

// Replaces the draft's meshes by their parts. Its nodes keep the indices of the whole ones.
Assembler::PartRanges Assembler::split_meshes(Draft& draft) const {
    PartRanges first{0};
    if (options_.split == Split::none) {
        while (first.size() <= draft.meshes.size()) first.push_back(first.size());
        return first;
    }
    for (MeshDraft& mesh : std::exchange(draft.meshes, {})) {
        split_by_material(std::move(mesh), draft.meshes);
        first.push_back(draft.meshes.size());
    }
    return first;
}

void Assembler::add_nodes(Draft& draft, const PartRanges& first, WaitingMarks& waiting) {
    const std::vector<Mesh> meshes = build_meshes(draft.meshes, options_.threads);

    struct Placed {
        NodeId id = no_node;
        glm::dmat4 world_from_node = glm::dmat4(1);
        bool active = true;
    };
    std::vector<Placed> placed;
    placed.reserve(draft.nodes.size());
    base::CancelCheck cancel;

    const auto place = [&](const NodeDraft& node) {
        const bool is_root = node.parent == no_index;
        const Placed parent = is_root ? Placed{} : placed[node.parent];
        placed.push_back({model_.hierarchy.add_node(node.name, parent.id, node.parent_from_node),
                          is_root ? node.parent_from_node
                                  : linear::multiply(parent.world_from_node, node.parent_from_node),
                          parent.active && node.enabled});
        const Placed& self = placed.back();
        if (!node.enabled) model_.hierarchy.set_enabled(self.id, false);
        if (node.mesh == no_index) return;

        ObjectId object = no_object;
        for (std::size_t i = first[node.mesh]; i < first[node.mesh + 1]; ++i, cancel.step()) {
            object = model_.scene.add(meshes[i], self.world_from_node);
            if (!self.active) model_.scene.set_visible(object, false);
            if (node.mask != all_layers) model_.scene.set_mask(object, node.mask);
            model_.hierarchy.attach(object, self.id);
            const MeshDraft& mesh = draft.meshes[i];
            model_.sources.push_back({node.name, mesh.faces, mesh.vertices, mesh.materials});
        }
        if (waiting.first[node.mesh] < waiting.first[node.mesh + 1])
            waiting.uses.push_back({object, node.mesh});
    };
    for (const NodeDraft& node : draft.nodes) {
        cancel.step();
        with_place([&] { return fmt::format("the node {}", excerpt(node.name)); },
                   [&] { place(node); });
    }
}

void Assembler::add_marks(WaitingMarks& waiting) {
    if (waiting.fault) std::rethrow_exception(waiting.fault);
    const std::vector<Geometry> built = build_marks(waiting.marks, options_.threads);
    Scene& scene = model_.scene;
    auto lone_name = waiting.lone_names.begin();
    base::CancelCheck cancel;
    for (const auto& [beside, list] : waiting.uses) {
        const bool is_lone = beside == no_object;
        const NodeId node =
            is_lone ? model_.hierarchy.add_node(*lone_name++) : model_.hierarchy.node_of(beside);
        for (std::size_t i = waiting.first[list]; i < waiting.first[list + 1]; ++i, cancel.step()) {
            const ObjectId object =
                add_geometry(scene, built[i], is_lone ? glm::dmat4(1) : scene.transform(beside));
            if (!is_lone) {
                scene.set_visible(object, scene.is_visible(beside));
                scene.set_mask(object, scene.mask(beside));
            }
            model_.hierarchy.attach(object, node);
            const MarksDraft& marks = waiting.marks[i];
            model_.sources.push_back(
                {model_.hierarchy.name(node), marks.faces, marks.vertices, marks.materials});
        }
    }
}

}  // namespace raypick::io
