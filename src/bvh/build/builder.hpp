// The top-down SAH BVH builder, which takes boxes and gives a topology. It serves both levels.
//
// Every split keeps the primitives' order and depends only on them, so the tree is the same however
// the work is shared out.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "base/buffer.hpp"
#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/build/binned_sah.hpp"
#include "bvh/build/collapse.hpp"
#include "bvh/build/reinsertion.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct Build {
    BinaryTree tree;
    ChildBoxes* boxes;         // They have the indices of their nodes.
    Primitive* primitives[2];  // Each split copies its run from one to the other.
    unsigned leaf_shift;
    f32x8 unit;
    // A leaf is split only to save this much area, as each half takes as much memory as the whole.
    float least_gain;
};

// A run is the primitives that are to become one subtree.
struct PrimitiveRun {
    Extent extent;
    std::uint32_t begin, count;
    int side;
    int depth;
    Child* child;  // The subtree is attached here.
};

// Says whether only halving, from here on, would still reach the leaves within the depth limit.
RAYPICK_INLINE bool must_halve(const Build& build, const PrimitiveRun& run) {
    return run.depth + static_cast<int>(highest((run.count - 1) >> build.leaf_shift | 1)) + 1 >=
           max_depth;
}

RAYPICK_INLINE void begin_halves(const PrimitiveRun& run, std::size_t on_left, int side,
                                 BinaryNode& node, PrimitiveRun& left, PrimitiveRun& right) {
    const auto count = static_cast<std::uint32_t>(on_left);
    left = {no_extent(), run.begin, count, side, run.depth + 1, &node.left};
    right = {no_extent(), run.begin + count, run.count - count, side, run.depth + 1, &node.right};
}

inline void halve_run(const Build& build, const PrimitiveRun& run, BinaryNode& node,
                      PrimitiveRun& left, PrimitiveRun& right) {
    Primitive* primitives = build.primitives[run.side] + run.begin;
    begin_halves(run, split_in_half(primitives, run.count, run.extent, build.leaf_shift), run.side,
                 node, left, right);
    left.extent = measure(primitives, left.count);
    right.extent = measure(primitives + left.count, right.count);
}

RAYPICK_NOINLINE inline void split_run(const Build& build, const PrimitiveRun& run,
                                       BinaryNode& node, PrimitiveRun& left, PrimitiveRun& right) {
    // Four objects nearly always end up in one node, however they are split.
    if (run.count <= (build.tree.level == Level::top ? 4 : 2) || must_halve(build, run))
        return halve_run(build, run, node, left, right);
    const Primitive* primitives = build.primitives[run.side] + run.begin;
    const BinScale scale = bin_scale_for(run.extent, run.count);
    Bins bins;
    fill_bins(bins, scale, primitives, run.count);
    const Split split = best_split(bins, scale.bins, run.count, run.extent.box, build.leaf_shift);
    if (split.bin == 0) return halve_run(build, run, node, left, right);
    begin_halves(run, count_left(bins, split), 1 - run.side, node, left, right);
    left.extent.box = split.left_box;
    right.extent.box = split.right_box;
    Primitive* copy = build.primitives[left.side];
    partition(primitives, run.count, scale, split, copy, left.begin, right.begin,
              left.extent.centres, right.extent.centres);
}

// Returns false if the run is best left as a leaf.
RAYPICK_INLINE bool try_to_split(const Build& build, const PrimitiveRun& run, BinaryNode& node,
                                 PrimitiveRun& left, PrimitiveRun& right) {
    const bool fits = run.count <= 1U << build.leaf_shift;
    const float area = fits ? half_area(run.extent.box, build.unit) : 0;
    if (fits && (run.count == 1 || area <= build.least_gain || run.depth >= max_depth))
        return false;
    split_run(build, run, node, left, right);
    return !fits ||
           area - half_area(left.extent.box, build.unit) - half_area(right.extent.box, build.unit) >
               build.least_gain;
}

// Attaches the node at `index` for a run that has been split, and returns its area.
RAYPICK_INLINE float begin_node(const Build& build, const PrimitiveRun& run, std::uint32_t index,
                                const PrimitiveRun& left, const PrimitiveRun& right) {
    *run.child = {index, 0};
    const float area = half_area(run.extent.box, build.unit);
    if (area >= least_movable_area) build.boxes[index] = {left.extent.box, right.extent.box};
    return area;
}

// A thread takes about this many primitives at a time. One pass over the most takes some
// milliseconds, and cannot be cancelled.
inline constexpr std::size_t least_share = 1 << 13;
inline constexpr std::size_t most_share = 1 << 21;

// A run of n primitives has at most n - 1 nodes, so it can take their places from its own `begin`
// on.
inline void build_subtree(const Build& build, const PrimitiveRun& run, std::uint32_t& next_node) {
    BinaryNode& node = build.tree.nodes[next_node];
    PrimitiveRun left, right;
    if (!try_to_split(build, run, node, left, right)) {
        for (std::uint32_t i = run.begin; i < run.begin + run.count; ++i)
            build.tree.ids[i] = build.primitives[run.side][i].id;
        *run.child = {run.begin, run.count};
        return;
    }
    if (run.count > least_share) base::check_cancelled();
    const float area = begin_node(build, run, next_node++, left, right);
    build_subtree(build, left, next_node);
    build_subtree(build, right, next_node);
    set_costs(build.tree, node, area);
}

// A share is one thread's part of a run that several threads split together.
struct Share {
    Bins bins;
    Extent left, right;
    std::size_t to_left, to_right;
};

// Does what `split_run` does, on several threads.
inline void split_run_together(const Build& build, const PrimitiveRun& run, unsigned threads,
                               BinaryNode& node, PrimitiveRun& left, PrimitiveRun& right) {
    if (must_halve(build, run)) return halve_run(build, run, node, left, right);
    const Primitive* primitives = build.primitives[run.side] + run.begin;
    const BinScale scale = bin_scale_for(run.extent, run.count);
    const std::size_t grain =
        std::clamp<std::size_t>(run.count / (4 * threads) + 1, least_share / 2, most_share);
    const base::Buffer<Share> shares((run.count + grain - 1) / grain);
    base::parallel_for(run.count, grain, threads, [&](std::size_t begin, std::size_t end) {
        fill_bins(shares[begin / grain].bins, scale, primitives + begin, end - begin);
    });
    Bins bins = shares[0].bins;
    for (std::size_t i = 1; i < shares.size(); ++i) merge_bins(bins, shares[i].bins);
    const Split split = best_split(bins, scale.bins, run.count, run.extent.box, build.leaf_shift);
    if (split.bin == 0) return halve_run(build, run, node, left, right);

    begin_halves(run, count_left(bins, split), 1 - run.side, node, left, right);
    for (std::size_t i = 0, before = 0; i < shares.size();
         before += count_left(shares[i++].bins, split)) {
        shares[i].to_left = left.begin + before;
        shares[i].to_right = right.begin + i * grain - before;
    }
    Primitive* copy = build.primitives[left.side];
    base::parallel_for(run.count, grain, threads, [&](std::size_t begin, std::size_t end) {
        Share& share = shares[begin / grain];
        share.left.box = split.left_box;
        share.right.box = split.right_box;
        partition(primitives + begin, end - begin, scale, split, copy, share.to_left,
                  share.to_right, share.left.centres, share.right.centres);
    });
    for (std::size_t i = 0; i < shares.size(); ++i) {
        left.extent = merged(left.extent, shares[i].left);
        right.extent = merged(right.extent, shares[i].right);
    }
}

// Splits large runs together until there are enough small ones to give each thread its own.
inline void build_in_parallel(const Build& build, const PrimitiveRun& whole, unsigned threads) {
    const std::size_t small =
        std::clamp<std::size_t>(whole.count / (8 * threads), least_share, most_share);
    std::vector<PrimitiveRun> runs{whole};
    std::vector<std::pair<BinaryNode*, float>> upper;  // Parents come first.
    for (std::size_t i = 0; i < runs.size(); ++i) {
        while (runs[i].count > small) {
            const PrimitiveRun run = runs[i];
            BinaryNode halves;
            PrimitiveRun right;
            split_run_together(build, run, threads, halves, runs[i], right);
            // The node takes the last place of the left run, which no node below needs.
            const float area = begin_node(build, run, right.begin - 1, runs[i], right);
            BinaryNode& node = build.tree.nodes[right.begin - 1];
            runs[i].child = &node.left;
            right.child = &node.right;
            runs.push_back(right);
            upper.emplace_back(&node, area);
        }
    }
    base::parallel_for(runs.size(), 1, threads, [&](std::size_t i, std::size_t /*end*/) {
        std::uint32_t next_node = runs[i].begin;
        build_subtree(build, runs[i], next_node);
    });
    for (std::size_t i = upper.size(); i-- > 0;)
        set_costs(build.tree, *upper[i].first, upper[i].second);
}

// The boxes must be finite. `primitives` is used as scratch.
inline Topology build_topology(Primitive* primitives, std::size_t count, Level level,
                               unsigned threads) {
    if (count == 0) return {};
    const base::Buffer<Primitive> copy(count);
    const base::Buffer<BinaryNode> nodes(
        count, level == Level::top ? base::Filling::dense : base::Filling::sparse);
    const base::Buffer<ChildBoxes> boxes(count, base::Filling::sparse);
    const base::Buffer<std::uint32_t> ids(count + leaf_size);
    Child root{};
    const PrimitiveRun whole{
        measure(primitives, count), 0, static_cast<std::uint32_t>(count), 0, 0, &root};
    const unsigned leaf_shift = level == Level::top ? 0 : std::countr_zero(unsigned{leaf_size});
    const f32x8 unit = unit_for(whole.extent.box);
    // A leaf is split only for four leaves' share of the whole area, which keeps the memory that
    // such splits cost to a few percent.
    const float least_gain =
        half_area(whole.extent.box, unit) * (4 * leaf_size) / static_cast<float>(count);
    const Build build{{level, nodes.data(), ids.data()},
                      boxes.data(),
                      {primitives, copy.data()},
                      leaf_shift,
                      unit,
                      least_gain};
    const unsigned workers = count > least_share ? base::thread_count(threads) : 1;
    if (workers > 1 || count > most_share) {
        build_in_parallel(build, whole, workers);
    } else {
        std::uint32_t next_node = 0;
        build_subtree(build, whole, next_node);
    }
    root = improve_upper_levels(build.tree, boxes.data(), root, whole.extent.box, unit, count);
    return collapse(build.tree, root, count);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
