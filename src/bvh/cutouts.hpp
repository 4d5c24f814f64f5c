// A mesh's cut-outs, as the kernels see them.
#pragma once

#include <cstdint>

namespace raypick::bvh {

// This is an alpha mask. Each array has the value along its rows, and then along its columns.
struct Texels {
    // A bit is set for each opaque texel. A row takes 2^`row_shift` words.
    const std::uint32_t* bits;
    std::uint32_t row_shift;
    float last[2];    // This is the number of the last texel.
    float period[2];  // The texels repeat after so many. It is 0 if they are clamped.
};

// A triangle that is `on_image` lies within one tile of its mask, and has been moved onto the
// first.
enum class Masking : std::uint32_t { opaque, clear, on_image, wrapping };

// The point at the weights u and v lies at `corner + u per_u + v per_v`, counted in texels.
struct alignas(32) MaskedTriangle {
    float corner[2], per_u[2], per_v[2];
    std::uint32_t mask;
    Masking masking;
};

// There is a record for each of `count` triangles, from number `first` on. The others are opaque.
struct Cutouts {
    const MaskedTriangle* triangles;
    const Texels* masks;
    std::uint32_t first, count;
};

}  // namespace raypick::bvh
