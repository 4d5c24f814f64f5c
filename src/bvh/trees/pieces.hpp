// Trees over pieces, in which a leaf of long, slanted triangles has several small boxes in place of
// one large one. The leaves are split before the builder sees them, the most wasteful first (Karras
// and Aila, "Fast parallel construction of high-quality bounding volume hierarchies", 2013).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bvh/topology.hpp"

namespace raypick::bvh {

// A piece takes no more than about this much of its tree's nodes.
inline constexpr std::size_t bytes_per_piece = sizeof(Node) / 4;

// Adds up to `most` pieces by splitting, while each saves more than `least_saving` of area. Returns
// the area saved.
double split_pieces(std::vector<Piece>& pieces, std::size_t most, double least_saving,
                    unsigned threads);

// Gives the share of its area that a piece saves if it is halved, and its halves are, so many
// times.
double share_saved_by_splitting(const Piece& piece, int levels);

Topology topology_over(std::span<const Piece> pieces, unsigned threads);

// Writes the nodes from `nodes_at` bytes into the tree's memory. Returns the root's link and box.
Piece fit_over(std::span<const Piece> pieces, const Topology& topology, Kind kind_of_nodes,
               std::byte* tree, std::size_t nodes_at, unsigned threads);

}  // namespace raypick::bvh
