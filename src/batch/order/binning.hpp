// Binning puts scattered queries in an order in which neighbours lie together, so that any 256 in a
// row make a compact tile and any 8 a compact packet. It is only an order: no answer depends on it.
//
// Each block of rows is first sorted by coarse cell, within the cache. Each cell then gathers its
// rows from all the blocks, and sorts them along a Hilbert curve. Both steps run in parallel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/function_ref.hpp"
#include "bvh/job.hpp"
#include "bvh/rays/bin_grid.hpp"

namespace raypick::detail {

// The most rows that are sorted together. It bounds the scratch memory, at 4 bytes a ray
// and 12 a pixel.
inline constexpr std::size_t most_binned_rows = std::size_t{1} << 21;

using bvh::BinPoint;

// Writes the points of `count` rows, from `first` on and `step` apart.
using BinPointSource = base::FunctionRef<void(std::size_t first, std::size_t step,
                                              std::size_t count, BinPoint* points)>;

// This takes a run of up to a few thousand rows. `pixels[i]` is that of `rows[i]`, or it is null.
using TraceBinned = base::FunctionRef<void(const bvh::Rows& rows, const bvh::Pixel* pixels)>;

// Hands all of rows [first, first + count) to `trace`. If the rows have `pixels`, those are sorted
// with them, which costs less than fetching each from its row.
void trace_binned(std::size_t first, std::size_t count, unsigned threads, BinPointSource points_of,
                  const bvh::Pixel* pixels, TraceBinned trace);

// About how far apart the rows' points are, from a few of them.
float typical_spacing(std::size_t first, std::size_t count, BinPointSource points_of);

// True if rows that follow each other seem to lie near each other.
bool is_in_order(std::size_t first, std::size_t count, BinPointSource points_of);

}  // namespace raypick::detail
