#include "io/model/3mf/base_materials.hpp"

#include <string_view>

#include "io/model/material_runs.hpp"

namespace raypick::io::three_mf {
namespace {

// Reads an attribute that is an index, or a list that starts with one.
std::optional<std::uint32_t> first_index(const XmlElement& element, std::string_view attribute) {
    std::string_view text = element.find(attribute).value_or("");
    const std::optional<double> number =
        text.empty() ? std::nullopt : parse_number(take_word(text));
    if (!number || !(*number >= 0 && *number < no_index)) return std::nullopt;
    return static_cast<std::uint32_t>(*number);
}

}  // namespace

void BaseMaterials::start_group(const XmlElement& group) {
    budget_.charge(node_cost(0));
    open_group_ = first_index(group, "id");
    first_layer_ = first_index(group, "pids");
}

void BaseMaterials::add_property(const XmlElement& property) {
    if (property.name() == "multi") {
        const std::uint32_t material = material_of(first_layer_, first_index(property, "pindices"));
        groups_[open_group_].push_back(material);
    } else if (property.name() == "base") {
        groups_[open_group_].push_back(static_cast<std::uint32_t>(names_.size()));
        names_.emplace_back(property.find("name").value_or(""));
        budget_.charge(node_cost(names_.back().size()));
    }
}

void BaseMaterials::start_object(const XmlElement& object, MeshDraft& mesh) {
    if (names_.empty()) return;
    meshes_.emplace_back(&mesh, std::vector<MaterialRun>());
    objects_group_ = first_index(object, "pid");
    objects_material_ = material_of(objects_group_, first_index(object, "pindex").value_or(0));
}

// Base materials make no gradients, so the first corner's stands for the triangle.
void BaseMaterials::add_triangle(const XmlElement& triangle, std::size_t number) {
    if (meshes_.empty()) return;
    std::uint32_t material = objects_material_;
    if (const Id index = first_index(triangle, "p1")) {
        const Id group = first_index(triangle, "pid");
        material = material_of(group ? group : objects_group_, index);
    }
    start_run(meshes_.back().second, number, material);
}

void BaseMaterials::finish() {
    const MaterialNames names = share_names(std::move(names_));
    for (const auto& [mesh, runs] : meshes_) mesh->materials = {names, runs};
}

std::uint32_t BaseMaterials::material_of(Id group, Id index) const {
    const auto found = group ? groups_.find(group) : groups_.end();
    if (found == groups_.end() || !index || *index >= found->second.size()) return no_material;
    return found->second[*index];
}

}  // namespace raypick::io::three_mf
