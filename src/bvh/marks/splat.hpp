// Drawing projected points as discs: at one pixel, or on a canvas.
//
// A disc covers a pixel where dx^2 <= r^2 - dy^2, in floats.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "bvh/job.hpp"
#include "bvh/lanes.hpp"
#include "bvh/marks/tasks.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

RAYPICK_INLINE f32x8 squared_gap(f32x8 a, f32x8 b) { return (a - b) * (a - b); }

// Gives the points, as bits, whose discs cover the pixel and are no deeper than `most_depth`.
inline std::uint64_t find_covering(const PointsOnScreen& points, unsigned count, float radius,
                                   Pixel pixel, float most_depth) {
    std::uint64_t found = 0;
    for (unsigned from = 0; from < count; from += lane_count) {
        const f32x8 room =
            splat(radius * radius) - squared_gap(load(points.y + from), splat(pixel.y));
        const mask8 covers = squared_gap(load(points.x + from), splat(pixel.x)) <= room;
        found |= std::uint64_t{lane_bits(covers & (load(points.depth + from) <= splat(most_depth)))}
                 << from;
    }
    return found;
}

// These are some columns and rows of a canvas, with both ends.
struct PixelRange {
    int left, top, right, bottom;

    [[nodiscard]] RAYPICK_INLINE int vectors() const {
        return ((right - left) / lane_count + 1) * (bottom - top + 1);
    }
};

// `corners` has the least x and y, and then the greatest, in the canvas's own pixels.
RAYPICK_INLINE PixelRange pixels_within(const Canvas& canvas, f32x8 corners) {
    const auto width = static_cast<float>(canvas.width), height = static_cast<float>(canvas.height);
    const f32x8 signs = lanes_of(-1.f, -1.f, 1.f, 1.f, 1.f, 1.f, 1.f, 1.f);
    const f32x8 ends = lanes_of(0.f, 0.f, width - 1, height - 1, 0.f, 0.f, 0.f, 0.f);
    const f32x8 whole = max(min(floor(corners * signs), ends), splat(-2.0f * Canvas::side));
    float sides[lane_count];
    store(sides, whole * signs);
    return {static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2]),
            static_cast<int>(sides[3])};
}

RAYPICK_INLINE f32x8 columns_from(int x) {
    return splat(static_cast<float>(x)) + lanes_of(0.f, 1.f, 2.f, 3.f, 4.f, 5.f, 6.f, 7.f);
}

// Gives the lanes that lose a tie in depth.
RAYPICK_INLINE mask8 loses_tie(u32x8 object, u32x8 index, u32x8 old_object, u32x8 old_index) {
    const mask8 index_wins = and_not(old_object == object, min(old_index, index) == old_index);
    return and_not(min(old_object, object) == old_object, index_wins);
}

// Says whether anything in a slot's box could win a pixel. The boxes are measured from the canvas's
// middle.
inline bool may_show(const Canvas& canvas, const BoxesOnScreen& boxes, int slot, float radius,
                     const LeastFragment& least) {
    const float reach = reach_on(canvas, radius);
    const float middle_x = static_cast<float>(canvas.width - 1) / 2,
                middle_y = static_cast<float>(canvas.height - 1) / 2;
    const float left = boxes.low[0][slot] + middle_x, right = boxes.high[0][slot] + middle_x;
    const float top = boxes.low[1][slot] + middle_y, bottom = boxes.high[1][slot] + middle_y;
    // The pixel in its middle settles most boxes of a surface.
    const auto within = [](float place, int count) {
        return static_cast<int>(std::min(std::max(0.0f, place), static_cast<float>(count - 1)));
    };
    if (radius >= 1 && least.depth < canvas.depth[within((top + bottom + 1) / 2, canvas.height)]
                                                 [within((left + right + 1) / 2, canvas.width)])
        return true;
    const PixelRange range = pixels_within(
        canvas,
        lanes_of(left - reach, top - reach, right + reach, bottom + reach, 0.f, 0.f, 0.f, 0.f));
    const auto squared_gap_to = [](float low, float high, f32x8 at) RAYPICK_INLINE_LAMBDA {
        const f32x8 gap = max(max(splat(low) - at, at - splat(high)), splat(0.0f));
        return gap * gap;
    };
    const f32x8 depth = splat(least.depth);
    for (int y = range.top; y <= range.bottom; ++y) {
        const f32x8 room =
            splat(reach * reach) - squared_gap_to(top, bottom, splat(static_cast<float>(y)));
        for (int x = range.left; x <= range.right; x += lane_count) {
            const f32x8 columns = columns_from(x);
            const f32x8 old_depth = load(&canvas.depth[y][x]);
            const mask8 open = (depth <= old_depth) &
                               (squared_gap_to(left, right, columns) <= room) &
                               (columns < splat(static_cast<float>(canvas.width)));
            const mask8 loses = loses_tie(splat(least.object), splat(least.index),
                                          load(&canvas.object[y][x]), load(&canvas.index[y][x]));
            if (lane_bits(and_not(open, loses & (depth == old_depth))) != 0) return true;
        }
    }
    return false;
}

// `index_of()` gives each lane's point. Most vectors win no pixel, and never ask.
template <class IndexOf>
RAYPICK_INLINE void take_pixels(Canvas& canvas, int x, int y, mask8 covered, f32x8 depth,
                                std::uint32_t object, const IndexOf& index_of) {
    const f32x8 old_depth = load(&canvas.depth[y][x]);
    mask8 wins = covered & (depth <= old_depth);
    if (lane_bits(wins) == 0) return;
    const u32x8 index = index_of();
    const u32x8 old_object = load(&canvas.object[y][x]);
    const u32x8 old_index = load(&canvas.index[y][x]);
    wins = and_not(wins,
                   loses_tie(splat(object), index, old_object, old_index) & (depth == old_depth));
    store(&canvas.depth[y][x], select(wins, depth, old_depth));
    store(&canvas.object[y][x], select(wins, splat(object), old_object));
    store(&canvas.index[y][x], select(wins, index, old_index));
    if (canvas.has_strokes)
        store(&canvas.along[y][x], select(wins, splat(0.0f), load(&canvas.along[y][x])));
}

// This is a leaf whose discs mostly cover the same few pixels. A key is a depth, less the least,
// above the point's place in the leaf. So a pixel's winner is one integer minimum.
struct Cluster {
    static constexpr unsigned place_bits = 6;
    static_assert(points_per_leaf <= 1U << place_bits);

    const PointsOnScreen& points;
    const PointLeaf& leaf;
    float squared_radius;
    std::uint32_t object;
    std::uint32_t least_depth;
    std::uint32_t* keys;
};

// The rows' winners stay in registers until all the points have been tried.
template <int rows>
RAYPICK_INLINE void splat_block(Canvas& canvas, const Cluster& cluster, int x, int y) {
    const unsigned count = cluster.leaf.count;
    alignas(32) float room[rows][points_per_leaf];
    u32x8 best[rows];
    RAYPICK_UNROLL(8)
    for (int row = 0; row < rows; ++row) {
        best[row] = splat(~0U);
        const f32x8 line = splat(static_cast<float>(canvas.top + y + row));
        for (unsigned from = 0; from < count; from += lane_count) {
            store(room[row] + from,
                  splat(cluster.squared_radius) - squared_gap(load(cluster.points.y + from), line));
        }
    }
    const f32x8 columns = columns_from(canvas.left + x);
    for (unsigned i = 0; i < count; ++i) {
        const f32x8 across = squared_gap(splat(cluster.points.x[i]), columns);
        const u32x8 key = splat(cluster.keys[i]);
        RAYPICK_UNROLL(8)
        for (int row = 0; row < rows; ++row)
            best[row] = min(best[row], key | as_bits(splat(room[row][i]) < across));
    }
    u32x8 winners[rows];
    RAYPICK_UNROLL(8)
    for (int row = 0; row < rows; ++row) winners[row] = best[row];
    for (int row = 0; row < rows; ++row) {
        const u32x8 key = winners[row];
        const mask8 covered = and_not(mask_of(all_lanes), key == splat(~0U));
        const f32x8 depth =
            as_floats((key >> splat(Cluster::place_bits)) + splat(cluster.least_depth));
        take_pixels(canvas, x, y + row, covered, depth, cluster.object,
                    [&]() RAYPICK_INLINE_LAMBDA {
                        std::uint32_t at[lane_count];
                        store(at, key & splat(points_per_leaf - 1) & as_bits(covered));
                        const std::uint32_t* ids = cluster.leaf.ids;
                        return lanes_of(ids[at[0]], ids[at[1]], ids[at[2]], ids[at[3]], ids[at[4]],
                                        ids[at[5]], ids[at[6]], ids[at[7]]);
                    });
    }
}

RAYPICK_INLINE void splat_cluster(Canvas& canvas, const Cluster& cluster, const PixelRange& range) {
    for (unsigned from = 0; from < cluster.leaf.count; from += lane_count) {
        const u32x8 depth = as_bits(load(cluster.points.depth + from)) - splat(cluster.least_depth);
        store(cluster.keys + from, depth << splat(Cluster::place_bits) |
                                       (splat(from) + lanes_of(0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U)));
    }
    for (int x = range.left; x <= range.right; x += lane_count) {
        for (int y = range.top; y <= range.bottom; y += 6) {
            switch (range.bottom - y) {
                case 0:
                    splat_block<1>(canvas, cluster, x, y);
                    break;
                case 1:
                    splat_block<2>(canvas, cluster, x, y);
                    break;
                case 2:
                    splat_block<3>(canvas, cluster, x, y);
                    break;
                case 3:
                    splat_block<4>(canvas, cluster, x, y);
                    break;
                case 4:
                    splat_block<5>(canvas, cluster, x, y);
                    break;
                default:
                    splat_block<6>(canvas, cluster, x, y);
            }
        }
    }
}

// Draws a leaf's discs on the canvas.
inline void splat_points(Canvas& canvas, const PointsOnScreen& points, const PointLeaf& leaf,
                         float radius, std::uint32_t object) {
    const float reach = reach_on(canvas, radius);
    const auto left = static_cast<float>(canvas.left), top = static_cast<float>(canvas.top);
    const f32x8 least_x = splat(left - reach), least_y = splat(top - reach);
    const f32x8 most_x = splat(left + static_cast<float>(canvas.width - 1) + reach);
    const f32x8 most_y = splat(top + static_cast<float>(canvas.height - 1) + reach);
    const f32x8 none = splat(infinity);
    Quads bounds{none, none, none, none};  // The last two are negated.
    f32x8 nearest = none, farthest = splat(0.0f);
    std::uint64_t wanted = 0;
    for (unsigned from = 0; from < leaf.count; from += lane_count) {
        const f32x8 x = load(points.x + from), y = load(points.y + from);
        const mask8 near = (x >= least_x) & (x <= most_x) & (y >= least_y) & (y <= most_y);
        wanted |= std::uint64_t{lane_bits(near)} << from;
        bounds = {min(bounds.a, select(near, x, none)), min(bounds.b, select(near, y, none)),
                  min(bounds.c, select(near, -x, none)), min(bounds.d, select(near, -y, none))};
        nearest = min(nearest, select(near, load(points.depth + from), none));
        farthest = max(farthest, select(near, load(points.depth + from), splat(0.0f)));
    }
    if (wanted == 0) return;

    const f32x8 shift =
        lanes_of(-left - reach, -top - reach, reach - left, reach - top, 0.f, 0.f, 0.f, 0.f);
    const PixelRange range = pixels_within(
        canvas,
        fma(min_of_each(bounds), lanes_of(1.f, 1.f, -1.f, -1.f, 0.f, 0.f, 0.f, 0.f), shift));
    if (range.right < range.left || range.bottom < range.top) return;
    const std::uint32_t least_depth = first(as_bits(min_of_lanes(nearest)));
    const std::uint32_t depths = first(as_bits(max_of_lanes(farthest))) - least_depth;

    // A vector of one disc costs about as much as twelve points do in a vector of a cluster.
    const int side = static_cast<int>(2 * radius);
    const int alone =
        12 * static_cast<int>(count_of(wanted)) * PixelRange{0, 0, side, side}.vectors();
    if (range.vectors() * static_cast<int>(leaf.count + 16) < alone &&
        depths < ~0U >> Cluster::place_bits) {
        alignas(32) std::uint32_t keys[points_per_leaf];
        return splat_cluster(canvas, {points, leaf, radius * radius, object, least_depth, keys},
                             range);
    }
    for (; wanted != 0; wanted &= wanted - 1) {
        const unsigned i = lowest(wanted);
        const f32x8 x = splat(points.x[i]), y = splat(points.y[i]);
        const PixelRange disc = pixels_within(canvas, blend<0b1010>(x, y) + shift);
        for (int column = disc.left; column <= disc.right; column += lane_count) {
            const f32x8 across = squared_gap(x, columns_from(canvas.left + column));
            for (int row = disc.top; row <= disc.bottom; ++row) {
                const f32x8 room = splat(radius * radius) -
                                   squared_gap(y, splat(static_cast<float>(canvas.top + row)));
                take_pixels(canvas, column, row, across <= room, splat(points.depth[i]), object,
                            [&]() RAYPICK_INLINE_LAMBDA { return splat(leaf.ids[i]); });
            }
        }
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
