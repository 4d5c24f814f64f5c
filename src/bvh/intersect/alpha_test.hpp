// The alpha test: whether a hit lies on an opaque texel. It goes by the hit's own u and v, so every
// kernel decides alike.
#pragma once

#include "bvh/cutouts.hpp"
#include "bvh/lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// The wrapping is exact up to 2^23 texels from the image. Anything else, NaN too, still gives some
// texel of it.
RAYPICK_INLINE u32x8 texel_along(const MaskedTriangle& triangle, int axis, f32x8 u, f32x8 v) {
    const Texels& texels = *triangle.texels;
    f32x8 place = floor(fma(u, splat(triangle.per_u[axis]),
                            fma(v, splat(triangle.per_v[axis]), splat(triangle.corner[axis]))));
    const f32x8 last = splat(texels.last[axis]);
    if (texels.period[axis] != 0) {
        const f32x8 period = splat(texels.period[axis]);
        place = place - floor(place / period) * period;
        // Only a mirrored image has a period that goes beyond its last texel.
        place = select(place > last, period - splat(1.0f) - place, place);
    }
    return truncate(min(max(place, splat(0.0f)), last));
}

// Gives those of `lanes` that are opaque. The weights must have been clamped.
RAYPICK_INLINE unsigned opaque_lanes(const Cutouts& cutouts, std::uint32_t triangle, unsigned lanes,
                                     f32x8 u, f32x8 v) {
    const std::uint32_t state = cutouts.states[triangle];
    if (state < first_masked) return state == wholly_opaque ? lanes : 0;
    const MaskedTriangle& masked = cutouts.masked[state - first_masked];
    const u32x8 x = texel_along(masked, 0, u, v);
    std::uint32_t columns[lane_count], rows[lane_count];
    store(columns, x >> splat(5U));
    store(rows, texel_along(masked, 1, u, v));
    const auto word = [&, texels = *masked.texels](int i) RAYPICK_INLINE_LAMBDA {
        return texels.bits[rows[i] * texels.words_per_row + columns[i]];
    };
    const u32x8 words =
        lanes_of(word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7));
    return lanes & sign_bits(as_floats(words << (splat(31U) ^ (x & splat(31U)))));
}

[[gnu::noinline]] inline bool is_opaque(const Cutouts& cutouts, std::uint32_t triangle, float u,
                                        float v) {
    return opaque_lanes(cutouts, triangle, 1, splat(u), splat(v)) != 0;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
