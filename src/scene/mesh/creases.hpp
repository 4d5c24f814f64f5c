// How much a surface bends at each edge. That tells the edges of a model from those that only cut
// its faces into triangles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "raypick/mesh.hpp"

namespace raypick::detail {

// A bend is the chord that its angle spans on a unit circle, so it needs no trigonometry. It goes
// by no face's winding, and faces that coincide count as one. An open edge's is infinite.
double chord_of(double angle);

// A mesh finds the bend at each side of each triangle when that is first needed, and keeps it.
using Bends = std::vector<float>;

// These are the edges of one object that bend by more than a limit, in the world.
class ModelEdges {
public:
    ModelEdges(const MeshState& mesh, const glm::dmat4& transform, double least_chord);

    // Gives bit k for the side from the triangle's corner k to the next.
    [[nodiscard]] unsigned sides_of(std::uint32_t triangle) const;

private:
    const MeshState* mesh_;
    const glm::dmat4* transform_;
    const Bends* bends_;
    double least_chord_;
    bool keeps_angles_;
};

}  // namespace raypick::detail
