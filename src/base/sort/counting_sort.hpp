// A stable counting sort, on several threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "base/parallel.hpp"

namespace raypick::detail {

// Calls `put(i, place)` for each i below `count`, with its place in the order of `bin_of(i)`, which
// is below `bins`. Gives the place at which each bin starts, and then `count`.
template <class BinOf, class Put>
std::vector<std::size_t> counting_sort(std::size_t count, std::size_t bins, unsigned threads,
                                       const BinOf& bin_of, const Put& put) {
    // Each run has its own count for each bin, and adding those up is serial.
    const std::size_t grain = std::max<std::size_t>(1 << 16, 32 * bins);
    std::vector<std::size_t> places((count + grain - 1) / grain * bins);
    base::parallel_for(count, grain, threads, [&](std::size_t begin, std::size_t end) {
        std::size_t* const own = &places[begin / grain * bins];
        for (std::size_t i = begin; i < end; ++i) ++own[bin_of(i)];
    });
    std::vector<std::size_t> starts(bins + 1);
    for (std::size_t bin = 0; bin < bins; ++bin) {
        starts[bin + 1] = starts[bin];
        for (std::size_t i = bin; i < places.size(); i += bins)
            starts[bin + 1] += std::exchange(places[i], starts[bin + 1]);
    }
    base::parallel_for(count, grain, threads, [&](std::size_t begin, std::size_t end) {
        std::size_t* const own = &places[begin / grain * bins];
        for (std::size_t i = begin; i < end; ++i) put(i, own[bin_of(i)]++);
    });
    return starts;
}

}  // namespace raypick::detail
