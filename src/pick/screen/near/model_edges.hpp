// The edges of a model, as against those that only cut its faces into triangles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "scene/object_table.hpp"

namespace raypick::detail {

// The angle is kept as the chord that it spans on a unit circle, which needs no trigonometry later.
double chord_of(double angle);

// Says whether the side from corner `side` of a triangle is open, or its faces bend by more than
// the angle in the world. It goes by no face's winding, and faces that coincide count as one.
bool is_model_edge(const Object& object, std::uint32_t triangle, std::size_t side,
                   double crease_chord);

}  // namespace raypick::detail
