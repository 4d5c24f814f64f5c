// The surface at a hit that is not on a triangle: on a box, a section's cap, a point or a line.
#pragma once

#include <span>

#include "raypick/surface.hpp"
#include "scene/object_table.hpp"

namespace raypick::detail {

// Leaves out the distance and the depth. A cap that lies in none of the planes gets no normal.
// Throws `Error` if the object has no such point or segment.
Surface other_surface(const Object& object, const Ray& ray, const Hit& hit,
                      std::span<const glm::dvec4> section_planes);

}  // namespace raypick::detail
