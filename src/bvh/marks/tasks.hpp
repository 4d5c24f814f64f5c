// What the kernels for points and lines take and give. Together, those two are called marks.
#pragma once

#include <algorithm>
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

// The last vector is filled up. There, and for a point that is not kept, x is infinite.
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
    bool has_strokes;
    // This is how far along its segment a pixel is. It is not set until the canvas has strokes.
    float along[side][stride];
};

// Gives how far from its exact place a mark can cover a pixel whose coordinates are at most
// `pixel`. Rounding the place and the box to float, and the test itself, cost under 6 u of these
// sizes. The margin must be tight, as a whole cloud may lie within a pixel.
inline float reach_of(float radius, float pixel) {
    return radius + 8 * roundoff * (2 * radius + pixel + 2);
}

inline float reach_on(const Canvas& canvas, float radius) {
    return reach_of(radius, static_cast<float>(std::max(canvas.left, canvas.top) + Canvas::side));
}

// This is the best that anything in a box could do at a pixel.
struct LeastFragment {
    float depth;
    std::uint32_t object, index;
};

}  // namespace raypick::bvh
