// Finding where rays are, and which cell holds each.
#pragma once

#include "bvh/kernels/rays.hpp"
#include "bvh/spots.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// The slopes on the face that `axes_along` would choose.
RAYPICK_INLINE Quads diverging_spots(const Vec3x8& d) {
    const mask8 along_z = abs(d.z) >= max(abs(d.x), abs(d.y));
    const mask8 along_x = abs(d.x) > abs(d.y);
    const auto choose = [&](f32x8 for_x, f32x8 for_y, f32x8 for_z) __attribute__((always_inline)) {
        return select(along_z, for_z, select(along_x, for_x, for_y));
    };
    const f32x8 scale = splat(1.0f) / choose(d.x, d.y, d.z);
    const u32x8 face =
        truncate(choose(splat(0.0f), splat(2.0f), splat(4.0f))) + (as_bits(scale) >> splat(31U));
    return {choose(d.y, d.z, d.x) * scale, choose(d.z, d.x, d.y) * scale, as_floats(face), scale};
}

// The spots of `count` rays, `step` apart, that share something with `model`.
inline void find_spots(const Ray& model, Shared shared, const Ray* rays, std::size_t step,
                       std::size_t count, Spot* spots) {
    const Axes axes = axes_along(model.direction);
    for (std::size_t from = 0; from < count; from += 8) {
        std::size_t row[8];
        float* places[8];
        for (std::size_t i = 0; i < 8; ++i) {
            const std::size_t index = from + i < count ? from + i : count - 1;
            row[i] = index * step;
            places[i] = &spots[index].x;
        }
        if (shared == Shared::origin) {
            scatter_quads(places, diverging_spots(load_rays(rays, row).direction));
        } else {
            Origins origins;
            load_origins(rays, row, origins);
            const ParallelSpots at = parallel_spots(origins, model, axes);
            scatter_quads(places, {at.x, at.y, splat(0.0f), at.start});
        }
    }
}

RAYPICK_INLINE u32x8 steps_along(const Ruler& ruler, f32x8 position, u32x8 face) {
    const f32x8 steps =
        (position - permute(load(ruler.start), face)) * permute(load(ruler.scale), face);
    return truncate(min(max(steps, splat(0.0f)), permute(load(ruler.last), face)));
}

// Each spot's cell, above its step along y and its step along x within the cell. Both arrays must
// have room for a multiple of 8.
inline void find_cells(const CellGrid& grid, const Spot* spots, std::size_t count,
                       std::uint32_t* keys) {
    const u32x8 bits = splat(step_bits);
    const u32x8 within = splat((1U << step_bits) - 1);
    for (std::size_t from = 0; from < count; from += 8) {
        const float* at[8];
        for (std::size_t i = 0; i < 8; ++i) at[i] = &spots[from + i].x;
        const Quads fields = gather_quads(at);
        const u32x8 face = as_bits(fields.c);
        const u32x8 x = steps_along(grid.x, fields.a, face);
        const u32x8 y = steps_along(grid.y, fields.b, face);
        const u32x8 cell = permute(load(grid.first_cell), face) + (x >> bits) +
                           truncate(to_floats(y >> bits) * permute(load(grid.columns), face));
        store(keys + from, (cell << bits | (y & within)) << bits | (x & within));
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
