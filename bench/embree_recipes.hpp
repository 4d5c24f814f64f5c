// What users of Embree write by hand for the queries and edits that it lacks. All use one thread.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "oracle/embree/tree.hpp"
#include "raypick/lists.hpp"

namespace raypick::bench {

// Collects hits in a filter callback that rejects them all, then sorts them. The tree must be built
// for filters.
Lists<Hit> embree_all_hits(const oracle::embree::Tree& tree, std::span<const Ray> rays,
                           bool as_packets);

// The distance from each point to the scene, by point queries whose radius starts at `first_radius`
// and doubles until it finds a triangle. The scene must have one.
void embree_distances(const oracle::embree::Tree& tree, std::span<const glm::dvec3> points,
                      float first_radius, std::span<float> distances);

// Gives instance `i` the transform `transforms[i]`.
void embree_move(const oracle::embree::Tree& tree,
                 std::span<const std::array<float, 12>> transforms);
void embree_commit(const oracle::embree::Tree& tree);

}  // namespace raypick::bench
