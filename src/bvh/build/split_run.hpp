// Splitting a run of primitives in two by the binned SAH: of a sample if that proves faithful, and
// otherwise of them all.
#pragma once

#include <algorithm>
#include <optional>

#include "base/buffer.hpp"
#include "bvh/build/partition.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A run of so many or more is judged by a sample. Objects differ far more than a mesh's
// triangles do, so it takes many more of those.
inline constexpr std::size_t least_sampled_triangles = 1 << 10;
inline constexpr std::size_t least_sampled_objects = 1 << 15;
inline constexpr std::size_t primitives_per_sample = 4;
inline constexpr std::size_t most_samples = 1024;

// A sample's boxes lie within the true ones, so no split costs much less than its sample says. One
// whose true areas are within this factor of its sample's is therefore nearly the best.
inline constexpr float sample_tolerance = 1.15f;

// Gives nothing if the sample has missed something large, as it does a wall among furniture.
RAYPICK_NOINLINE inline std::optional<Halves> split_by_sample(Primitive* primitives,
                                                              std::size_t count, f32x8 box,
                                                              unsigned threads) {
    Primitive sample[most_samples];
    // An odd step does not fall in with the rows of a grid.
    const std::size_t step = std::max(primitives_per_sample, count / most_samples + 1) | 1;
    const std::size_t size = count / step;
    for (std::size_t i = 0; i < size; ++i)
        store(sample[i].lo.data(), box_of(primitives[i * step + step / 2]));
    const f32x8 unit = unit_for(box);
    const auto is_faithful = [&](f32x8 whole, f32x8 sampled) RAYPICK_INLINE_LAMBDA {
        return half_area(whole, unit) <= sample_tolerance * half_area(sampled, unit);
    };
    if (!is_faithful(box, box_around(sample, size))) return std::nullopt;

    const BinScale scale = bin_scale_for(box_of_centres(sample, size), count);
    Bins bins;
    fill_bins(bins, scale, sample, size);
    const Split split = best_split(bins, scale.bins, size, box, 0);
    if (split.bin == 0) return std::nullopt;
    const Halves halves = partition_in_chunks(primitives, count, scale, split, threads);
    const bool holds = is_faithful(halves.left_box, split.left_box) &&
                       is_faithful(halves.right_box, split.right_box);
    return holds ? std::optional(halves) : std::nullopt;
}

// Does what `split_by_bins` does, a chunk at a time.
inline Halves split_in_chunks(Primitive* primitives, std::size_t count, f32x8 box,
                              unsigned leaf_shift, unsigned threads) {
    struct Share {
        f32x8 centres;
        Bins bins;
    };
    const std::size_t grain = std::clamp(count / (4 * threads), chunk_size, 256 * chunk_size);
    const base::Buffer<Share> shares((count + grain - 1) / grain);
    base::parallel_for(count, grain, threads, [&](std::size_t begin, std::size_t end) {
        shares[begin / grain].centres = box_of_centres(primitives + begin, end - begin);
    });
    for (std::size_t i = 1; i < shares.size(); ++i)
        shares[0].centres = min(shares[0].centres, shares[i].centres);
    const BinScale scale = bin_scale_for(shares[0].centres, count);
    base::parallel_for(count, grain, threads, [&](std::size_t begin, std::size_t end) {
        fill_bins(shares[begin / grain].bins, scale, primitives + begin, end - begin);
    });
    for (std::size_t i = 1; i < shares.size(); ++i) merge_bins(shares[0].bins, shares[i].bins);
    const Split split = best_split(shares[0].bins, scale.bins, count, box, leaf_shift);
    return split.bin == 0 ? split_in_half(primitives, count, leaf_shift)
                          : partition_in_chunks(primitives, count, scale, split, threads);
}

RAYPICK_NOINLINE inline Halves split_by_bins(Primitive* primitives, std::size_t count, f32x8 box,
                                             unsigned leaf_shift) {
    const BinScale scale = bin_scale_for(box_of_centres(primitives, count), count);
    Bins bins;
    fill_bins(bins, scale, primitives, count);
    const Split split = best_split(bins, scale.bins, count, box, leaf_shift);
    if (split.bin == 0) return split_in_half(primitives, count, leaf_shift);
    return {partition(primitives, count, scale, split), split.left_box, split.right_box};
}

// The result depends on the primitives and their order, and not on the number of threads.
RAYPICK_INLINE Halves split_run(Primitive* primitives, std::size_t count, f32x8 box,
                                unsigned leaf_shift, unsigned threads) {
    if (count >= (leaf_shift == 0 ? least_sampled_objects : least_sampled_triangles)) {
        if (const auto halves = split_by_sample(primitives, count, box, threads)) return *halves;
    }
    return count > 2 * chunk_size ? split_in_chunks(primitives, count, box, leaf_shift, threads)
                                  : split_by_bins(primitives, count, box, leaf_shift);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
