// The named materials of a 3MF, and which triangles have them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/model/3mf/xml.hpp"
#include "io/model/budget.hpp"
#include "io/model/draft.hpp"

namespace raypick::io::three_mf {

// It is shown one model part's elements in order. Materials change no shape, so a reference that
// leads nowhere gives none, and is no fault.
class BaseMaterials {
public:
    explicit BaseMaterials(MemoryBudget& budget) : budget_(budget) {}

    // A group is <basematerials>, or <multiproperties>, whose first layer may be a base material.
    void start_group(const XmlElement& group);
    void add_property(const XmlElement& property);

    // The mesh must stay where it is until `finish`.
    void start_object(const XmlElement& object, MeshDraft& mesh);
    void add_triangle(const XmlElement& triangle, std::size_t number);
    // Gives the meshes their materials.
    void finish();

private:
    using Id = std::optional<std::uint32_t>;

    [[nodiscard]] std::uint32_t material_of(Id group, Id index) const;

    MemoryBudget& budget_;
    std::vector<std::string> names_;
    std::map<Id, std::vector<std::uint32_t>> groups_;  // Each property has an index into `names_`.
    Id open_group_;
    Id first_layer_;
    Id objects_group_;
    std::uint32_t objects_material_ = no_material;
    std::vector<std::pair<MeshDraft*, std::vector<MaterialRun>>> meshes_;
};

}  // namespace raypick::io::three_mf
