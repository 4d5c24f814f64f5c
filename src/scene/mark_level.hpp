// The top level over a scene's points and lines. No ray goes there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bvh/trees/top_tree.hpp"
#include "scene/object_table.hpp"

namespace raypick::detail {

struct MarkLevel {
    bvh::TopTree tree;
    bvh::World world;  // Only its own top level and its pages are set.
    // No object in the tree has larger points, or wider lines. Each is 0 if there have been none
    // since the tree was built.
    float largest_point = 0, widest_line = 0;
    std::size_t edits_to_spare = 0;  // After so many more, the tree is built again.

    [[nodiscard]] bool empty() const { return world.root == bvh::no_link; }
};

// `edits` are the objects of marks that have changed, and have been placed again.
MarkLevel committed_marks(const MarkLevel& before, const ObjectTable& objects,
                          std::span<const std::uint32_t> edits, bool indices_changed,
                          unsigned threads);

}  // namespace raypick::detail
