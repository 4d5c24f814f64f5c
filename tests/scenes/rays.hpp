// Rays aimed where ray casters go wrong. Ordinary sets are in "oracle/rays.hpp".
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "raypick/scene.hpp"

namespace raypick::scenes {

// From `origin` at the three vertices and three edge midpoints of each of the object's triangles,
// which they reach at about t = 1.
[[nodiscard]] std::vector<Ray> rays_at_vertices_and_edges(const Scene& scene, ObjectId object,
                                                          const glm::dvec3& origin);

// A mixture: at vertices and edges from near and far, from points on triangles, along axes with
// either zero, with short and long directions, with narrow intervals, and a few bad rays.
[[nodiscard]] std::vector<Ray> awkward_rays(const Scene& scene, std::size_t count,
                                            std::uint64_t seed = 1);

// Straight down on `terrain(n)`, row by row, half a unit apart and moved by `shift`. With no shift,
// every ray passes through a vertex or an edge.
[[nodiscard]] std::vector<Ray> rays_down_on_terrain(int n, const glm::dvec2& shift = {0, 0});

}  // namespace raypick::scenes
