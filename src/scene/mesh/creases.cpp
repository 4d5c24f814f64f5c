#include "scene/mesh/creases.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/cancel.hpp"
#include "base/linear.hpp"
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

Wing wing_at(const MeshState& mesh, const glm::dmat4& transform, std::uint32_t side) {
    using namespace linear;
    const auto corners = corners_of(mesh, side / 3);
    const auto edge_to = [&](std::size_t corner) {
        return transform_vector(transform, sub(corners[(side + corner) % 3], corners[side % 3]));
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
        wobble += std::abs(dot(normal, column(transform, axis))) * size;
    }
    return {normalised(out), 0x1p-40 + 2 * bvh::roundoff * wobble *
                                           (1 + length(other) / length(edge)) / length(out)};
}

float bend_at(const MeshState& mesh, const glm::dmat4& transform, std::uint32_t side) {
    using namespace linear;
    const EdgeRings& next = edge_rings_of(mesh);
    if (next[side] == side) return bvh::infinity;
    const Wing own = wing_at(mesh, transform, side);
    std::optional<double> bend;
    int faces = 1;
    for (std::uint32_t at = next[side]; at != side; at = next[at]) {
        if (++faces > most_faces_at_edge) return bvh::infinity;
        const Wing other = wing_at(mesh, transform, at);
        // However coarse the positions, a tenth of a radian is no noise.
        const double noise = std::min(0.1, own.noise + other.noise);
        if (length(sub(own.direction, other.direction)) > noise)
            bend = std::max(bend.value_or(0), length(add(own.direction, other.direction)) - noise);
    }
    return bend ? static_cast<float>(*bend) : bvh::infinity;
}

Bends find_bends(const MeshState& mesh) {
    const EdgeRings& next = edge_rings_of(mesh);
    Bends bends;
    bends.reserve(next.size());
    base::CancelCheck cancel_check;
    for (std::uint32_t side = 0; side < next.size(); ++side, cancel_check.step()) {
        const bool is_known = next[side] < side && next[next[side]] == side;
        bends.push_back(is_known ? bends[next[side]] : bend_at(mesh, glm::dmat4(1), side));
    }
    return bends;
}

// A rotation that was made in floats passes.
bool keeps_angles(const glm::dmat4& transform) {
    const linear::Basis axes = linear::columns3(transform);
    const double scale = linear::dot(axes[0], axes[0]);
    for (std::size_t i = 0; i < 3; ++i) {
        const double skew = std::abs(linear::dot(axes[i], axes[i]) - scale) +
                            std::abs(linear::dot(axes[i], axes[(i + 1) % 3]));
        if (!(skew < 0x1p-20 * scale)) return false;
    }
    return true;
}

}  // namespace

double chord_of(double angle) { return 2 * base::cos_and_sin(angle / 2).y; }

ModelEdges::ModelEdges(const MeshState& mesh, const glm::dmat4& transform, double least_chord)
    : mesh_(&mesh),
      transform_(&transform),
      bends_(&mesh.bends.get([&] { return find_bends(mesh); })),
      least_chord_(least_chord),
      keeps_angles_(keeps_angles(transform)) {}

unsigned ModelEdges::sides_of(std::uint32_t triangle) const {
    unsigned sides = 0;
    for (std::uint32_t k = 0; k < 3; ++k) {
        // What is flat stays flat under any transform.
        float bend = (*bends_)[3 * triangle + k];
        if (!keeps_angles_ && bend > 0) bend = bend_at(*mesh_, *transform_, 3 * triangle + k);
        sides |= bend > least_chord_ ? 1U << k : 0;
    }
    return sides;
}

}  // namespace raypick::detail
