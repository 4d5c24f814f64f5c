// Giving one thread's share of a batch to the kernels.
#pragma once

#include <cstddef>

#include "batch/planner.hpp"

namespace raypick::detail {

// `rays[i]` is the ray of `rows[i]`.
void trace_untiled(const Call& call, const bvh::Ray* rays, const bvh::Rows& rows);
void trace_untiled(const Call& call, const Clicks& clicks, const bvh::Rows& rows);
void trace_untiled(const Call& call, const bvh::Sweep& sweep, const bvh::Rows& rows);

// These try tiles unless the prospect is `none`, and then fans. They return true if tiles took at
// least half of the rows. Any 256 of the rows in a row should lie close together. `pixels[i]` is
// the pixel of `rows[i]`.
bool trace_sorted(const Call& call, const Clicks& clicks, const bvh::Rows& rows,
                  const bvh::Pixel* pixels, Prospect prospect);
bool trace_sorted(const Call& call, const CoherentRays& rays, const bvh::Rows& rows,
                  Prospect prospect);
// The rows' offsets must be a part of the pattern's own order.
bool trace_sorted(const Call& call, const bvh::Sweep& sweep, const bvh::Rows& rows,
                  Prospect prospect);

// Traces the tiles from `begin` to `end` of an image, which are counted along its rows.
void trace_image_tiles(const Call& call, const bvh::RayGrid& grid, std::size_t begin,
                       std::size_t end, Prospect prospect);

inline std::size_t tiles_along(int pixels) {
    return static_cast<std::size_t>((pixels + bvh::tile_side - 1) / bvh::tile_side);
}

}  // namespace raypick::detail
