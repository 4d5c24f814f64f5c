// The top-down SAH BVH builder, which takes boxes and gives a topology. It serves both levels.
//
// Every split depends only on its primitives, so the tree is the same however the work is shared
// out.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "base/buffer.hpp"
#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/build/collapse.hpp"
#include "bvh/build/reinsertion.hpp"
#include "bvh/build/split_run.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct Build {
    BinaryTree tree;
    ChildBoxes* boxes;  // They have the indices of their nodes.
    Primitive* primitives;
    unsigned leaf_shift;
    f32x8 unit;
    // A leaf is split only to save this much area, as each half takes as much memory as the whole.
    float least_gain;
};

// A run is the primitives that are to become one subtree.
struct PrimitiveRun {
    f32x8 box;
    std::uint32_t begin, count;
    int depth;
    Child* child;  // The subtree is attached here.
};

// Says whether only halving, from here on, would still reach the leaves within the depth limit.
RAYPICK_INLINE bool must_halve(const Build& build, const PrimitiveRun& run) {
    return run.depth + static_cast<int>(highest((run.count - 1) >> build.leaf_shift | 1)) + 1 >=
           max_depth;
}

RAYPICK_INLINE Halves halves_of(const Build& build, const PrimitiveRun& run, unsigned threads) {
    Primitive* primitives = build.primitives + run.begin;
    // Four objects nearly always end up in one node, however they are split.
    return run.count <= (build.tree.level == Level::top ? 4 : 2) || must_halve(build, run)
               ? split_in_half(primitives, run.count, build.leaf_shift)
               : split_run(primitives, run.count, run.box, build.leaf_shift, threads);
}

// Attaches the node at `index` for a run that has been split, and gives the runs below it.
RAYPICK_INLINE std::array<PrimitiveRun, 2> begin_node(const Build& build, const PrimitiveRun& run,
                                                      float area, const Halves& halves,
                                                      std::uint32_t index) {
    *run.child = {index, 0};
    if (area >= least_movable_area) build.boxes[index] = {halves.left_box, halves.right_box};
    BinaryNode& node = build.tree.nodes[index];
    const auto on_left = static_cast<std::uint32_t>(halves.on_left);
    return {
        {{halves.left_box, run.begin, on_left, run.depth + 1, &node.left},
         {halves.right_box, run.begin + on_left, run.count - on_left, run.depth + 1, &node.right}}};
}

RAYPICK_INLINE void make_leaf(const Build& build, const PrimitiveRun& run) {
    for (std::uint32_t i = run.begin; i < run.begin + run.count; ++i)
        build.tree.ids[i] = build.primitives[i].id;
    *run.child = {run.begin, run.count};
}

// A run of n primitives has at most n - 1 nodes, so it can take their places from its own `begin`
// on.
inline void build_subtree(const Build& build, const PrimitiveRun& run, std::uint32_t& next_node) {
    const bool fits = run.count <= 1U << build.leaf_shift;
    const float area = half_area(run.box, build.unit);
    if (fits && (run.count == 1 || area <= build.least_gain || run.depth >= max_depth))
        return make_leaf(build, run);
    if (run.count > chunk_size) base::check_cancelled();
    const Halves halves = halves_of(build, run, 1);
    if (fits &&
        !(area - half_area(halves.left_box, build.unit) - half_area(halves.right_box, build.unit) >
          build.least_gain))
        return make_leaf(build, run);
    const std::uint32_t index = next_node++;
    for (const PrimitiveRun& half : begin_node(build, run, area, halves, index))
        build_subtree(build, half, next_node);
    set_costs(build.tree, build.tree.nodes[index], area);
}

// Splits large runs, a level at a time, until there are enough small ones to give each thread its
// own. Each large run gets its share of the threads.
inline void build_in_parallel(const Build& build, const PrimitiveRun& whole, unsigned threads) {
    const std::size_t most_small =
        std::max<std::size_t>(whole.count / (8 * threads), chunk_size / 2);
    std::vector<PrimitiveRun> large{whole}, small;
    std::vector<std::pair<std::uint32_t, float>> upper;  // Parents come first.
    while (!large.empty()) {
        std::uint64_t total = 0;
        for (const PrimitiveRun& run : large) total += run.count;
        std::vector<Halves> halves(large.size());
        base::parallel_for(large.size(), 1, threads, [&](std::size_t i, std::size_t /*end*/) {
            const auto share = (std::uint64_t{threads} * large[i].count + total - 1) / total;
            halves[i] = halves_of(build, large[i], static_cast<unsigned>(share));
        });
        const std::vector<PrimitiveRun> split = std::exchange(large, {});
        for (std::size_t i = 0; i < split.size(); ++i) {
            // The node takes the last place of the left run, which no node below needs.
            const auto index = static_cast<std::uint32_t>(split[i].begin + halves[i].on_left - 1);
            upper.emplace_back(index, half_area(split[i].box, build.unit));
            for (const PrimitiveRun& half :
                 begin_node(build, split[i], upper.back().second, halves[i], index))
                (half.count > most_small ? large : small).push_back(half);
        }
    }
    base::parallel_by_size(
        small.size(), [&](std::size_t i) { return small[i].count; }, threads,
        [&](std::size_t i) {
            std::uint32_t next_node = small[i].begin;
            build_subtree(build, small[i], next_node);
        });
    for (std::size_t i = upper.size(); i-- > 0;)
        set_costs(build.tree, build.tree.nodes[upper[i].first], upper[i].second);
}

inline f32x8 box_around_all(const Primitive* primitives, std::size_t count, unsigned threads) {
    if (count <= chunk_size) return box_around(primitives, count);
    std::vector<f32x8> boxes(chunks_in(count));
    base::parallel_for(count, chunk_size, threads, [&](std::size_t begin, std::size_t end) {
        boxes[begin / chunk_size] = box_around(primitives + begin, end - begin);
    });
    for (const f32x8& box : boxes) boxes[0] = min(boxes[0], box);
    return boxes[0];
}

// The boxes must be finite. `primitives` is used as scratch.
inline Topology build_topology(Primitive* primitives, std::size_t count, Level level,
                               unsigned threads) {
    if (count == 0) return {};
    const base::Buffer<BinaryNode> nodes(
        count, level == Level::top ? base::Filling::dense : base::Filling::sparse);
    const base::Buffer<ChildBoxes> boxes(count, base::Filling::sparse);
    const base::Buffer<std::uint32_t> ids(count + leaf_size);
    const unsigned workers = count > chunk_size ? base::thread_count(threads) : 1;
    Child root{};
    const PrimitiveRun whole{box_around_all(primitives, count, workers), 0,
                             static_cast<std::uint32_t>(count), 0, &root};
    const unsigned leaf_shift = level == Level::top ? 0 : std::countr_zero(unsigned{leaf_size});
    const f32x8 unit = unit_for(whole.box);
    // A leaf is split only for four leaves' share of the whole area, which keeps the memory that
    // such splits cost to a few percent.
    const float least_gain =
        half_area(whole.box, unit) * (4 * leaf_size) / static_cast<float>(count);
    const Build build{
        {level, nodes.data(), ids.data()}, boxes.data(), primitives, leaf_shift, unit, least_gain};
    if (workers > 1) {
        build_in_parallel(build, whole, workers);
    } else {
        std::uint32_t next_node = 0;
        build_subtree(build, whole, next_node);
    }
    root = improve_upper_levels(build.tree, boxes.data(), root, whole.box, unit, count);
    return collapse(build.tree, root, workers);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
