// A mesh's cut-outs, as the kernels see them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace raypick::bvh {

// This is an alpha mask. Each array has the value along its rows, and then along its columns.
struct Texels {
    // A bit is set for each opaque texel. Each row starts at a whole word.
    const std::uint32_t* bits;
    std::size_t words_per_row;
    float last[2];    // This is the number of the last texel.
    float period[2];  // The texels repeat after so many. It is 0 if they are clamped.
};

// The point at the weights u and v lies at `corner + u per_u + v per_v`, counted in texels.
struct MaskedTriangle {
    float corner[2], per_u[2], per_v[2];
    const Texels* texels;
};

// Each triangle has a state: one of these two, or `first_masked` plus its place in `masked`.
inline constexpr std::uint32_t wholly_opaque = 0;
inline constexpr std::uint32_t wholly_clear = 1;
inline constexpr std::uint32_t first_masked = 2;

struct Cutouts {
    const std::uint32_t* states;
    const MaskedTriangle* masked;
};

}  // namespace raypick::bvh
