// Reporting each hit once, and an edge or a vertex once, however many triangles share it.
#pragma once

#include <cstddef>
#include <span>

#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick::detail {

// Sorts a row's hits, moves one of each to the front, and returns their count. It is quickest if
// they are nearly in order.
std::size_t sort_without_repeats(std::span<Hit> hits);

// The hits must be in order. Moves those that merging leaves to the front, and returns their count.
std::size_t merge_hits(const Scene& scene, const Ray& ray, std::span<Hit> hits);

}  // namespace raypick::detail
