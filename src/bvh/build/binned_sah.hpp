// The binned surface area heuristic (SAH), which splits a run of boxes in two (Wald, "On fast
// construction of SAH-based bounding volume hierarchies", 2007).
#pragma once

#include <algorithm>
#include <bit>

#include "bvh/lanes.hpp"
#include "bvh/topology.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A box here is one vector, laid out as a `Primitive` is.
RAYPICK_INLINE f32x8 box_of(const Primitive& primitive) { return load(primitive.lo.data()); }

// Gives twice the centre, as a box around that point.
RAYPICK_INLINE f32x8 centre_of(f32x8 box) { return box - swap_halves(box); }

// Gives the sides in the first three lanes of each half, and zero in the fourth.
RAYPICK_INLINE f32x8 sides_of(f32x8 box) {
    const f32x8 corners = select(mask_of(0x77), box, splat(0.0f));
    return -(corners + swap_halves(corners));
}

// Gives a factor that brings a box's sides to at most 1, so that areas neither overflow nor vanish.
RAYPICK_INLINE f32x8 unit_for(f32x8 box) {
    return splat(1.0f) / max(max_of_lanes(sides_of(box)), splat(0x1p-120f));
}

RAYPICK_INLINE float half_area(f32x8 box, f32x8 unit) {
    float side[lane_count];
    store(side, sides_of(box) * unit);
    return side[0] * side[1] + side[1] * side[2] + side[2] * side[0];
}

// Gives `half_area` of eight boxes at once.
RAYPICK_INLINE f32x8 half_areas(const f32x8* boxes, f32x8 unit) {
    f32x8 sides[4];
    for (int i = 0; i < 4; ++i) {
        const auto* a = reinterpret_cast<const float*>(boxes + i);
        const auto* b = reinterpret_cast<const float*>(boxes + i + 4);
        const mask8 axes = mask_of(0x77);
        sides[i] =
            as_floats(as_bits(load_halves(a, b) + load_halves(a + 4, b + 4)) & as_bits(axes));
    }
    const Quads negated = transpose({sides[0], sides[1], sides[2], sides[3]});
    const f32x8 x = negated.a * unit;
    const f32x8 y = negated.b * unit;
    return fma(x + y, negated.c * unit, x * y);
}

// Gives the box around `part(box)` of each primitive.
template <class Part>
RAYPICK_INLINE f32x8 box_around(const Primitive* primitives, std::size_t count, const Part& part) {
    f32x8 even = splat(infinity);
    f32x8 odd = splat(infinity);
    for (std::size_t i = 0; 2 * i < count; ++i) {
        even = min(even, part(box_of(primitives[i])));
        odd = min(odd, part(box_of(primitives[count - 1 - i])));
    }
    return min(even, odd);
}

RAYPICK_INLINE f32x8 box_around(const Primitive* primitives, std::size_t count) {
    return box_around(primitives, count, [](f32x8 box) RAYPICK_INLINE_LAMBDA { return box; });
}

RAYPICK_INLINE f32x8 box_of_centres(const Primitive* primitives, std::size_t count) {
    return box_around(primitives, count,
                      [](f32x8 box) RAYPICK_INLINE_LAMBDA { return centre_of(box); });
}

inline constexpr unsigned most_bins = 32;

// A scale takes a centre to its bin along each axis. An axis with no room to split has only bin 0.
struct BinScale {
    f32x8 start, per_unit;
    unsigned bins;

    [[nodiscard]] RAYPICK_INLINE f32x8 place(f32x8 centre) const {
        return (centre - start) * per_unit;
    }
};

RAYPICK_INLINE BinScale bin_scale_for(f32x8 centres, std::size_t count) {
    const unsigned bins = count > 128 ? most_bins : count > 8 ? 16 : 8;
    const f32x8 sides = sides_of(centres);
    const mask8 roomy = (sides > splat(0x1p-100f)) & mask_of(axis_lanes);
    return {centres, select(roomy, splat(static_cast<float>(bins) * 0.9999f) / sides, splat(0.0f)),
            bins};
}

// A bin's box has its count in the fourth lane, so that a primitive costs one store for each axis.
// The lane's bits count down from those of infinity, which any minimum with infinity keeps.
struct Bins {
    f32x8 boxes[3][most_bins];

    [[nodiscard]] RAYPICK_INLINE std::uint32_t count(unsigned axis, unsigned bin) const {
        return std::bit_cast<std::uint32_t>(infinity) -
               read_lane<std::uint32_t>(boxes[axis][bin], 3);
    }
};

RAYPICK_INLINE void add_to_bin(f32x8& bin, f32x8 box, std::uint32_t count) {
    bin = as_floats(as_bits(min(blend<fourth_lane>(box, splat(infinity)), bin)) -
                    lanes_of(0U, 0U, 0U, count, 0U, 0U, 0U, 0U));
}

RAYPICK_INLINE void fill_bins(Bins& bins, const BinScale& scale, const Primitive* primitives,
                              std::size_t count) {
    for (auto& boxes : bins.boxes) {
        for (unsigned from = 0; from < scale.bins; from += lane_count) {
            for (unsigned i = 0; i < lane_count; ++i) boxes[from + i] = splat(infinity);
        }
    }
    const auto add = [&](const Primitive& primitive) RAYPICK_INLINE_LAMBDA {
        const f32x8 box = box_of(primitive);
        std::uint32_t bin[lane_count];
        store(bin, truncate(scale.place(centre_of(box))));
        for (int axis = 0; axis < 3; ++axis) add_to_bin(bins.boxes[axis][bin[axis]], box, 1);
    };
    // Neighbouring primitives mostly share their bins, so each would wait for the store of the one
    // before. Two distant ones are added at a time instead.
    const std::size_t half = count / 2;
    for (std::size_t i = 0; i < half; ++i) {
        add(primitives[i]);
        add(primitives[half + i]);
    }
    if (count % 2 != 0) add(primitives[count - 1]);
}

inline void merge_bins(Bins& bins, const Bins& more) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        for (unsigned i = 0; i < most_bins; ++i)
            add_to_bin(bins.boxes[axis][i], more.boxes[axis][i], more.count(axis, i));
    }
}

// The bins before `bin` go left. `bin` is 0 if the centres cannot be told apart.
struct Split {
    unsigned axis = 0;
    unsigned bin = 0;
    f32x8 left_box, right_box;
};

// Estimates what a ray that enters a subtree spends there. A leaf takes one step however full it
// is, and a tree spares a ray most of its leaves, so the count of leaves is raised to the power
// 3/4: that gives fewer steps than the SAH's usual 1. `leaf_shift` is the base 2 logarithm of a
// leaf's size.
RAYPICK_INLINE f32x8 weight_of(u32x8 primitives, unsigned leaf_shift) {
    const f32x8 root =
        sqrt(to_floats((primitives + splat((1U << leaf_shift) - 1)) >> splat(leaf_shift)));
    return root * sqrt(root);
}

// Finds the split with the least SAH cost: the sum of each side's area times its weight.
RAYPICK_INLINE Split best_split(const Bins& bins, unsigned bin_count, std::size_t count, f32x8 box,
                                unsigned leaf_shift) {
    const f32x8 unit = unit_for(box);
    // These are the boxes on either side of the end of each bin.
    f32x8 left[3][most_bins], right[3][most_bins];
    std::uint32_t counts[3][most_bins];
    for (int axis = 0; axis < 3; ++axis) {
        f32x8 before = splat(infinity);
        f32x8 after = splat(infinity);
        std::uint32_t sum = 0;
        for (unsigned i = 0, j = bin_count - 1; i < bin_count; ++i, --j) {
            left[axis][i] = before = min(before, bins.boxes[axis][i]);
            counts[axis][i] = sum += bins.count(axis, i);
            right[axis][j] = after;
            after = min(after, bins.boxes[axis][j]);
        }
    }
    // An empty side costs infinity times zero, and NaN is never the least.

    f32x8 best_cost = splat(infinity);
    u32x8 best = splat(0U);
    for (unsigned axis = 0; axis < 3; ++axis) {
        for (unsigned from = 0; from < bin_count; from += lane_count) {
            const u32x8 on_left = load(counts[axis] + from);
            const u32x8 on_right = splat(static_cast<std::uint32_t>(count)) - on_left;
            const f32x8 cost =
                fma(half_areas(left[axis] + from, unit), weight_of(on_left, leaf_shift),
                    half_areas(right[axis] + from, unit) * weight_of(on_right, leaf_shift));
            best = select(cost < best_cost, splat(axis * most_bins + from), best);
            best_cost = min(cost, best_cost);
        }
    }
    const f32x8 least = min_of_lanes(best_cost);
    if (first(least) == infinity) return {0, 0, box, box};
    const auto winner = static_cast<unsigned>(lowest(lane_bits(best_cost == least)));
    const unsigned place = first(permute(best, splat(winner))) + winner;
    const unsigned axis = place / most_bins;
    const unsigned last = place % most_bins;
    return {axis, last + 1, left[axis][last], right[axis][last]};
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
