// The trees of small meshes, which wait for a commit so that it can build many at once.
#pragma once

#include <cstddef>
#include <span>

#include "scene/mesh/mesh_state.hpp"

namespace raypick::detail {

// Says whether a mesh that this thread is making leaves its tree to a commit.
bool tree_may_wait(std::size_t triangle_count, unsigned threads);

// Every commit calls this, with those of its meshes that have no tree yet.
void build_waiting_trees(std::span<const MeshState* const> meshes, unsigned threads);

}  // namespace raypick::detail
