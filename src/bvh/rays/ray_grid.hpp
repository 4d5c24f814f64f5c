// A camera as the kernels see it.
#pragma once

#include "bvh/geometry.hpp"

namespace raypick::bvh {

// This value varies over the image as at_centre + x * per_x + y * per_y, where x and y are in
// pixels from the middle of the image: pixel ((width - 1) / 2, (height - 1) / 2).
template <class T>
struct Affine {
    T at_centre{};
    T per_x{};
    T per_y{};
};

struct LensMap;

// A grid gives the ray of every pixel. The rays either share their origin or are parallel.
//
// Shared origin: only `origin.at_centre` counts. The ray has the direction D = `direction`,
// normalised. `near_clip` and `far_clip` give 1 / s for the point origin + s D on each clip plane,
// as that is affine for any plane. Infinity puts the plane at the origin; zero or less, at
// infinity.
//
// Parallel: only `direction.at_centre` counts, and has unit length. `near_clip` and `far_clip` give
// t itself. A negative t_min becomes 0.
//
// With a lens, the origin is shared, and D = z at_centre + x per_x + y per_y for the direction
// (x, y, z) that the lens gives. Only the clips' `at_centre` counts. Unless the lens is
// perspective, that is the inverse of a distance.
struct RayGrid {
    bool parallel = false;
    int width = 0;
    int height = 0;
    Affine<Double3> origin;
    Affine<Float3> direction;
    Affine<float> near_clip;
    Affine<float> far_clip;
    const LensMap* lens = nullptr;
};

// Says whether any ray from a shared origin starts after 0, or ends.
inline bool has_clip_planes(const RayGrid& grid) {
    const auto is_always = [](const Affine<float>& clip, float value) {
        return clip.at_centre == value && clip.per_x == 0 && clip.per_y == 0;
    };
    return !is_always(grid.near_clip, infinity) || !is_always(grid.far_clip, 0);
}

}  // namespace raypick::bvh
