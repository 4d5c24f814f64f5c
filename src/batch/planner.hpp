// The planner says which kernel each part of a batch should try, from how wide its rays are.
// trial.hpp then keeps to that kernel only while it proves quicker than the interleaved one.
//
// Its choices decide speed alone, as every kernel gives the same bits for any rays. trace.cpp cuts
// a batch into parts, asks here, and runs the answer.
#pragma once

#include <cstddef>

#include "batch/call.hpp"
#include "batch/order/tileable.hpp"

namespace raypick::detail {

// Fewer rays than these do not repay setting up a tile, or a fan.
inline constexpr std::size_t least_tile = 16;
inline constexpr std::size_t least_fan = 12;

// This is the prospect that rays gain by traversing together. It is `certain` only if a test has
// forced the kernel.
enum class Prospect { none, doubtful, likely, certain };

// These are for tiles of the `count` rows from `first`, or of a whole image.
Prospect tile_prospect(const Call& call, const Clicks& clicks, std::size_t first,
                       std::size_t count);
Prospect tile_prospect(const Call& call, const CoherentRays& rays, std::size_t first,
                       std::size_t count);
Prospect tile_prospect(const Call& call, const bvh::RayGrid& image);
// This is for a sweep of `count` rays that are `spacing` radians apart.
Prospect tile_prospect(const Call& call, const bvh::Sweep& sweep, std::size_t count, float spacing);

struct Choice {
    Traversal traversal;
    Prospect prospect = Prospect::certain;
};

// Chooses among the single, packet, fan and interleaved kernels for rays that are not tiled.
Choice choose_untiled(const Call& call, const bvh::Ray* rays, std::size_t count);

// Says whether a kernel may stop part of the way, and leave its rays to another. It may not if the
// caller would then see a hit twice.
inline bool may_start_again(const bvh::Job& job) {
    return job.conditions == nullptr || (!job.conditions->filter && job.conditions->log == nullptr);
}

}  // namespace raypick::detail
