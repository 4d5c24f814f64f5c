// The builder for points.
#pragma once

#include <span>

#include "bvh/trees/mark_tree.hpp"

namespace raypick::bvh {

// These leave out the points that are not finite. The tree holds floats as they are, and doubles
// less `offset`.
MarkTree build_point_tree(std::span<const Float3> points, unsigned threads);
MarkTree build_point_tree(std::span<const Double3> points, const Double3& offset, unsigned threads);

}  // namespace raypick::bvh
