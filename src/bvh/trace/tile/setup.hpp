// Starting a tile's beam and packets.
#pragma once

#include <cmath>

#include "bvh/rays/grid_rays.hpp"
#include "bvh/trace/tile/tile.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A ray may be this far from where its beam says, as a share of the sizes that make it up. Making
// it rounds up to four times, its x and y twice, and moving it into an object four more.
inline constexpr double beam_error = 12 * double{roundoff};

// Moves the middle of a beam to (x, y).
template <Shared shared>
RAYPICK_INLINE void centre_beam(Tile& tile, float x, float y) {
    Beam& beam = tile.beam;
    Double3& middle = shared == Shared::origin ? beam.forward : beam.origin;
    const double across = (std::fabs(x) + beam.half_x) * largest_of(beam.right) +
                          (std::fabs(y) + beam.half_y) * largest_of(beam.down);
    // Parallel rays' origins are doubles, and round like them.
    beam.slack += beam_error * across +
                  (shared == Shared::origin ? beam_error : 0x1p-50) * largest_of(middle);
    for (int axis = 0; axis < 3; ++axis) middle[axis] += x * beam.right[axis] + y * beam.down[axis];
}

// Starts a camera's beam, with x and y in pixels from the middle of the image.
template <Shared shared>
RAYPICK_INLINE void begin_beam(Beam& beam, const RayGrid& grid) {
    beam.origin = grid.origin.at_centre;
    beam.forward = in_double(grid.direction.at_centre);
    beam.right = shared == Shared::origin ? in_double(grid.direction.per_x) : grid.origin.per_x;
    beam.down = shared == Shared::origin ? in_double(grid.direction.per_y) : grid.origin.per_y;
    beam.slack = 0;
}

template <Shared shared>
RAYPICK_INLINE void begin_tile_packet(Tile& tile, unsigned p, Rays8 rays, mask8 wanted) {
    const Job& job = *tile.context.job;
    if (shared == Shared::origin && p == 0) fill_origins(tile.origins[0], tile.beam.origin);
    if (job.plane_count != 0) [[unlikely]]
        cut_by_planes(job, origins_of<shared>(tile, p), rays);
    begin_packet(tile.packets[p].packet, rays, wanted);
}

template <Shared shared>
RAYPICK_INLINE void begin_camera_packet(Tile& tile, unsigned p, const RayGrid& grid,
                                        const GridPoints& at, mask8 wanted) {
    f32x8& scale = tile.packets[p].scale;
    scale = splat(0.0f);
    begin_tile_packet<shared>(tile, p,
                              shared == Shared::origin ? diverging_rays(grid, at, scale)
                                                       : parallel_rays(grid, at, tile.origins[p]),
                              wanted);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
