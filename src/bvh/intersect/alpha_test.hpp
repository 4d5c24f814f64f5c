// The alpha test: whether a hit lies on an opaque texel. It goes by the hit's own u and v, so every
// kernel decides alike.
#pragma once

#include "bvh/cutouts.hpp"
#include "bvh/lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// The wrapping is exact up to 2^23 texels from the image. Anything else, NaN too, still gives some
// texel of it.
RAYPICK_INLINE u32x8 texel_along(const Texels& texels, const MaskedTriangle& triangle, int axis,
                                 f32x8 u, f32x8 v) {
    f32x8 place = fma(u, splat(triangle.per_u[axis]),
                      fma(v, splat(triangle.per_v[axis]), splat(triangle.corner[axis])));
    const f32x8 last = splat(texels.last[axis]);
    if (triangle.masking == Masking::wrapping && texels.period[axis] != 0) {
        const f32x8 period = splat(texels.period[axis]);
        place = floor(place);
        place = place - floor(place / period) * period;
        // Only a mirrored image has a period that goes beyond its last texel.
        place = select(place > last, period - splat(1.0f) - place, place);
    }
    return truncate(min(max(place, splat(0.0f)), last));
}

// The weights must have been clamped.
RAYPICK_INLINE mask8 are_opaque(const Cutouts& cutouts, std::uint32_t triangle, f32x8 u, f32x8 v) {
    if (triangle - cutouts.first >= cutouts.count) return mask_of(all_lanes);
    const MaskedTriangle& masked = cutouts.triangles[triangle - cutouts.first];
    if (masked.masking <= Masking::clear)
        return mask_of(masked.masking == Masking::opaque ? all_lanes : 0);
    const Texels& texels = cutouts.masks[masked.mask];
    const u32x8 x = texel_along(texels, masked, 0, u, v);
    std::uint32_t at[lane_count];
    store(at, texel_along(texels, masked, 1, u, v) << splat(texels.row_shift) | x >> splat(5U));
    const std::uint32_t* bits = texels.bits;
    const u32x8 words = lanes_of(bits[at[0]], bits[at[1]], bits[at[2]], bits[at[3]], bits[at[4]],
                                 bits[at[5]], bits[at[6]], bits[at[7]]);
    return (words >> (x & splat(31U)) & splat(1U)) == splat(1U);
}

RAYPICK_INLINE void prefetch_masking(const Cutouts& cutouts, const Leaf& leaf) {
    for (const std::uint32_t triangle : leaf.ids)
        prefetch(cutouts.triangles + std::min(triangle - cutouts.first, cutouts.count));
}

RAYPICK_NOINLINE inline bool is_opaque(const Cutouts& cutouts, std::uint32_t triangle, float u,
                                       float v) {
    return lane_bits(are_opaque(cutouts, triangle, splat(u), splat(v))) != 0;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
