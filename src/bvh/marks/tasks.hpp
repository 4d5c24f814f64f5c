// What the kernels for points and lines take and give. Together, those two are called marks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "bvh/layout.hpp"

namespace raypick::bvh {

inline constexpr unsigned points_per_leaf = 64;

// This is ax + by + cz + d.
using AffineFunction = std::array<double, 4>;

// A cut keeps a point p where `plane` of p, plus `slack` of |p|, is not negative.
struct MarkCut {
    AffineFunction plane, slack;
};

// This is a camera, as functions of one tree's own space. A point's pixel is (x, y) over its depth
// or, if the rays are parallel, (x, y) itself.
struct MarkView {
    AffineFunction x{}, y{}, depth{};
    bool parallel = false;
    // Within the tree's box, rounding moves x or y, and the depth, by less than these.
    double pixel_error = 0, depth_error = 0;
    const MarkCut* cuts = nullptr;
    std::size_t cut_count = 0;
};

// Each child of a node appears between `low` and `high`, measured from some pixel, and is no
// nearer than its `depth`. The depth is infinite if nothing of the child is kept.
struct BoxesOnScreen {
    float low[2][node_width], high[2][node_width];
    float depth[node_width];
};

// A leaf has all its x, then its y and its z, in one of the two precisions. A whole vector can be
// read from any of its numbers on. The ids rise.
struct PointLeaf {
    const float* floats;
    const double* doubles;
    const std::uint32_t* ids;
    unsigned count;
};

// The last vector is filled up. There, and for a point that is not kept, x is NaN.
struct PointsOnScreen {
    alignas(32) float x[points_per_leaf], y[points_per_leaf], depth[points_per_leaf];
};

// A canvas is a z-buffer for a square of pixels. Each starts with no object, and the greatest depth
// that is wanted there. The smallest (depth, object, index) wins it.
struct Canvas {
    static constexpr int side = 128;
    static constexpr int stride = side + packet_size;  // A vector may start at any pixel.

    int left, top, width, height;
    float depth[side][stride];
    std::uint32_t object[side][stride], index[side][stride];
    float along[side][stride];  // Only strokes set it.
};

// This covers rounding a pixel of the largest image to float, and its distance from another.
inline constexpr float pixel_margin = 0x1p-6f;

}  // namespace raypick::bvh
