// Moving a run's primitives to the two sides of a split, in place.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/build/binned_sah.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// The first `on_left` primitives of a run are on the left, and the rest on the right.
struct Halves {
    std::size_t on_left;
    f32x8 left_box, right_box;
};

RAYPICK_INLINE Halves measure_halves(const Primitive* primitives, std::size_t count,
                                     std::size_t on_left) {
    return {on_left, box_around(primitives, on_left),
            box_around(primitives + on_left, count - on_left)};
}

// Returns the count on the left. This is Lomuto's scheme with every swap made, as a branch would be
// mispredicted half of the time. The test rounds as `BinScale::place` does.
RAYPICK_INLINE std::size_t partition(Primitive* primitives, std::size_t count,
                                     const BinScale& scale, const Split& split) {
    const std::size_t axis = split.axis;
    const float start = read_lane<float>(scale.start, split.axis);
    const float per_unit = read_lane<float>(scale.per_unit, split.axis);
    const auto edge = static_cast<float>(split.bin);
    Primitive* left = primitives;
    for (Primitive* at = primitives; at != primitives + count; ++at) {
        const float place = (at->lo[axis] - at->negated_hi[axis] - start) * per_unit;
        const f32x8 box = box_of(*at);
        store(at->lo.data(), box_of(*left));
        store(left->lo.data(), box);
        left += as_wide(place < edge ? 1 : 0);
    }
    return static_cast<std::size_t>(left - primitives);
}

// A thread takes this many primitives at a time. It is the same for any number of threads, as it
// decides the order in which they end up.
inline constexpr std::size_t chunk_size = 1 << 12;

inline std::size_t chunks_in(std::size_t count) { return (count + chunk_size - 1) / chunk_size; }

// Swaps what partitioned chunks have left on the wrong side of `middle`.
inline void join_chunks(Primitive* primitives, std::size_t count, const std::vector<Halves>& chunks,
                        std::size_t middle, unsigned threads) {
    struct Swap {
        std::size_t early, late, count;
    };
    std::vector<Swap> swaps;
    std::size_t late_chunk = middle / chunk_size;
    std::size_t late = middle;
    for (std::size_t begin = 0; begin < middle; begin += chunk_size) {
        const std::size_t end = std::min({begin + chunk_size, middle, count});
        for (std::size_t early = begin + chunks[begin / chunk_size].on_left; early < end;) {
            const std::size_t late_end = late_chunk * chunk_size + chunks[late_chunk].on_left;
            if (late >= late_end) {
                late = ++late_chunk * chunk_size;
                continue;
            }
            swaps.push_back({early, late, std::min(end - early, late_end - late)});
            early += swaps.back().count;
            late += swaps.back().count;
        }
    }
    base::parallel_for(swaps.size(), 2, threads, [&](std::size_t begin, std::size_t end) {
        for (const auto [early, later, size] : std::span(swaps).subspan(begin, end - begin)) {
            for (std::size_t i = 0; i < size; ++i) {
                const f32x8 box = box_of(primitives[early + i]);
                store(primitives[early + i].lo.data(), box_of(primitives[later + i]));
                store(primitives[later + i].lo.data(), box);
            }
        }
    });
}

// Partitions a large run, and measures its halves while each chunk is in the cache.
inline Halves partition_in_chunks(Primitive* primitives, std::size_t count, const BinScale& scale,
                                  const Split& split, unsigned threads) {
    if (count <= 2 * chunk_size)
        return measure_halves(primitives, count, partition(primitives, count, scale, split));
    std::vector<Halves> chunks(chunks_in(count));
    base::parallel_for(count, chunk_size, threads, [&](std::size_t begin, std::size_t end) {
        const std::size_t on_left = partition(primitives + begin, end - begin, scale, split);
        chunks[begin / chunk_size] = measure_halves(primitives + begin, end - begin, on_left);
    });
    Halves whole{0, splat(infinity), splat(infinity)};
    for (const Halves& chunk : chunks) {
        whole = {whole.on_left + chunk.on_left, min(whole.left_box, chunk.left_box),
                 min(whole.right_box, chunk.right_box)};
    }
    join_chunks(primitives, count, chunks, whole.on_left, threads);
    return whole;
}

// Splits in half along the longest axis, in whole leaves. It serves where the centres coincide, and
// where the tree would grow too deep.
inline Halves split_in_half(Primitive* primitives, std::size_t count, unsigned leaf_shift) {
    float sides[lane_count];
    store(sides, sides_of(box_of_centres(primitives, count)));
    const auto axis = static_cast<std::size_t>(std::max_element(sides, sides + 3) - sides);
    const std::size_t leaves = ((count - 1) >> leaf_shift) + 1;
    const std::size_t on_left = leaves > 1 ? leaves / 2 << leaf_shift : count / 2;
    // Copies of a triangle come out by their ids, so that the first leaf has those that win ties. A
    // full sort gives one order with any standard library, as `nth_element` would not.
    base::CancelCheck cancel_check;
    const auto before = [&](const Primitive& a, const Primitive& b) {
        cancel_check.step();
        return std::pair(a.lo[axis] - a.negated_hi[axis], a.id) <
               std::pair(b.lo[axis] - b.negated_hi[axis], b.id);
    };
    if (!std::is_sorted(primitives, primitives + count, before))
        std::sort(primitives, primitives + count, before);
    return measure_halves(primitives, count, on_left);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
