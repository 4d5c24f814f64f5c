#include "io/model/3mf/texcoords.hpp"

#include <utility>

#include "io/bad_file.hpp"
#include "io/model/corner_attributes.hpp"

namespace raypick::io::three_mf {

void Texcoords::start_group(const XmlElement& group) { open_group_ = &groups_[group.index("id")]; }

void Texcoords::add_coordinates(const XmlElement& coordinates) {
    open_group_->push_back({coordinates.number("u"), coordinates.number("v")});
}

void Texcoords::start_object(const XmlElement& object) {
    objects_group_.reset();
    if (groups_.empty() || !object.find("pid")) return;
    objects_group_ = object.index("pid");
    objects_index_ = object.find("pindex") ? object.index("pindex") : 0;
}

void Texcoords::add_triangle(const XmlElement& triangle, std::size_t number) {
    if (groups_.empty()) return;
    // A triangle with no p1 has its object's property, and one with only p1 has that throughout.
    const bool has_own = triangle.find("p1").has_value();
    const std::optional<std::uint32_t> id =
        has_own && triangle.find("pid") ? triangle.index("pid") : objects_group_;
    const auto group = id ? groups_.find(*id) : groups_.end();
    if (group == groups_.end()) return;

    const std::uint32_t first = has_own ? triangle.index("p1") : objects_index_;
    corners_.resize(3 * number, glm::vec2(0));
    for (const char* name : {"p1", "p2", "p3"}) {
        const std::uint32_t index = has_own && triangle.find(name) ? triangle.index(name) : first;
        if (index >= group->second.size()) {
            bad_file("texture coordinate {} is out of range: group {} has {}", index, *id,
                     group->second.size());
        }
        corners_.push_back(group->second[index]);
    }
}

void Texcoords::apply_to(MeshDraft& mesh, MemoryBudget& budget) {
    if (corners_.empty()) return;
    std::vector<glm::vec2> corners = std::exchange(corners_, {});
    corners.resize(3 * mesh.triangles.size(), glm::vec2(0));
    const std::size_t count = mesh.vertex_count();
    budget.charge(geometry_cost(0, count, sizeof(glm::vec2)));
    split_by_texcoords(
        flat_corners(mesh.triangles), [&](std::size_t i) { return corners[i]; }, mesh);
    budget.charge(
        geometry_cost(0, mesh.vertex_count() - count, sizeof(glm::dvec3) + sizeof(glm::vec2)));
}

}  // namespace raypick::io::three_mf
