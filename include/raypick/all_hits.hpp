/// \file
/// Every hit along a ray or under a pixel.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "raypick/lists.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

class Camera;

/// Options of `raycast_all` and `pick_all`.
struct AllHitsOptions {
    /// Keep only this many of each row's hits, the nearest, after merging.
    std::size_t max_hits = std::numeric_limits<std::size_t>::max();
};

/// Finds every hit, in order of `(t, object, triangle)`, so the first is `raycast`'s.
///
/// Hits of one object that lie exactly on an edge or a vertex merge, into the smallest, when that
/// edge or vertex has the same positions, whether or not the triangles share its index. Nothing
/// else merges: coincident faces are all reported. A graze counts once, so the parity of the count
/// is not an inside test; `inside` is.
///
/// All of `Query` applies, before merging. With `bounds_only`, each box gives one hit.
/// Throws `Error` if the scene has uncommitted edits.
RAYPICK_API std::vector<Hit> raycast_all(const Scene& scene, const Ray& ray,
                                         const AllHitsOptions& options = {},
                                         const Query& query = {});

/// Row `i` of the result answers `rays[i]`, with the bits that a call for that ray alone gives.
RAYPICK_API Lists<Hit> raycast_all(const Scene& scene, std::span<const Ray> rays,
                                   const AllHitsOptions& options = {}, const Query& query = {});

/// `raycast_all` of `camera.ray(pixel)`, and in the same order, each point and line that covers the
/// pixel. A pixel outside the viewport has no hits.
RAYPICK_API std::vector<Hit> pick_all(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                                      const AllHitsOptions& options = {}, const Query& query = {});

/// Row `i` of the result answers `pixels[i]`.
RAYPICK_API Lists<Hit> pick_all(const Scene& scene, const Camera& camera,
                                std::span<const glm::vec2> pixels,
                                const AllHitsOptions& options = {}, const Query& query = {});

}  // namespace raypick
