#include "pick/screen/near/model_edges.hpp"

#include <algorithm>
#include <cmath>

#include "base/trigonometry.hpp"
#include "scene/mesh/mesh_state.hpp"

namespace raypick::detail {
namespace {

// An edge that has more faces than this is no part of a plain surface.
constexpr int most_faces_at_edge = 64;

// A wing is the way that a face leaves one of its edges: a unit vector that is square to the edge.
struct Wing {
    glm::dvec3 direction;
    double noise;  // Rounding the corners to float could have turned it by this much.
};

Wing wing_at(const Object& object, const MeshState& mesh, std::uint32_t side) {
    using namespace linear;
    const auto corners = corners_of(mesh, side / 3);
    const auto edge_to = [&](std::size_t corner) {
        return transform_vector(object.transform,
                                sub(corners[(side + corner) % 3], corners[side % 3]));
    };
    const glm::dvec3 edge = edge_to(1), other = edge_to(2);
    const glm::dvec3 along = normalised(edge);
    const glm::dvec3 out = sub(other, scaled(along, dot(along, other)));

    // Doubles may have been floats about the mesh's offset, and floats are rounded where they are.
    const glm::dvec3 origin = mesh.double_positions.size() != 0 ? mesh.offset : glm::dvec3{0, 0, 0};
    const glm::dvec3 normal = normalised(cross(edge, other));
    double wobble = 0;
    for (int axis = 0; axis < 3; ++axis) {
        double size = 0;
        for (const glm::dvec3& corner : corners)
            size = std::max(size, std::abs(corner[axis] - origin[axis]));
        wobble += std::abs(dot(normal, column(object.transform, axis))) * size;
    }
    return {normalised(out), 0x1p-40 + 2 * bvh::roundoff * wobble *
                                           (1 + length(other) / length(edge)) / length(out)};
}

}  // namespace

double chord_of(double angle) { return 2 * base::cos_and_sin(angle / 2).y; }

bool is_model_edge(const Object& object, std::uint32_t triangle, std::size_t side,
                   double crease_chord) {
    using namespace linear;
    const MeshState& mesh = state_of(object.mesh);
    const EdgeRings& next = edge_rings_of(mesh);
    const std::uint32_t own_side = 3 * triangle + static_cast<std::uint32_t>(side);
    const Wing own = wing_at(object, mesh, own_side);
    bool goes_on = false;
    int faces = 1;
    for (std::uint32_t at = next[own_side]; at != own_side; at = next[at]) {
        if (++faces > most_faces_at_edge) return true;
        const Wing other = wing_at(object, mesh, at);
        // However coarse the positions, a bend of a tenth of a radian more than asked is real.
        const double noise = std::min(own.noise + other.noise, 0.1);
        if (length(sub(own.direction, other.direction)) <= noise) continue;
        if (!(length(add(own.direction, other.direction)) <= crease_chord + noise)) return true;
        goes_on = true;
    }
    return !goes_on;
}

}  // namespace raypick::detail
