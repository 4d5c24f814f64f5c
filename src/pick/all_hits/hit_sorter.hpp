// Putting the hits in a log in order, row by row.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "base/system/compiler.hpp"
#include "bvh/hit_log.hpp"
#include "pick/all_hits/merge_hits.hpp"

namespace raypick::detail {

// Rows of up to this many hits are put in order without branches, and short rows more cheaply.
inline constexpr std::size_t most_ranked = 32;
inline constexpr std::size_t few_ranked = 8;

// The place of each of the first `count` values of t, in nearly their order: the number of those
// before it. Compilers turn this into vector code. It reads all the lanes.
template <std::size_t lanes>
std::array<std::int32_t, lanes> ranks_of(const float* ts, std::size_t count) {
    // No t is negative, so they order as their bits do. The index in the low bits breaks ties.
    constexpr auto high_bits = -static_cast<std::int32_t>(lanes);
    std::array<std::int32_t, lanes> keys;
    std::memcpy(keys.data(), ts, sizeof keys);
    RAYPICK_UNROLL(1)
    for (std::int32_t i = 0; i < -high_bits; ++i) keys[i] = (keys[i] & high_bits) | i;
    std::array<std::int32_t, lanes> ranks{};
    for (std::size_t j = 0; j < count; ++j) {
        const std::int32_t key = keys[j];
        RAYPICK_UNROLL(1)
        for (std::size_t i = 0; i < lanes; ++i) ranks[i] += key < keys[i] ? 1 : 0;
    }
    return ranks;
}

// A sorter keeps its memory from one run of rows to the next.
class HitSorter {
public:
    // Sorts and merges each row's hits, and keeps at most `max_hits` of them. It sets how many each
    // row has, and returns them all, valid until the next call. `ray_of` takes a row of the run.
    std::span<const Hit> sort(const Scene& scene, const bvh::HitLog& log, std::size_t max_hits,
                              base::FunctionRef<Ray(std::size_t)> ray_of,
                              std::span<std::size_t> counts) {
        group_by_row(log);
        Hit* end = sorted_.data();
        for (std::size_t row = 0; row < counts.size(); ++row) {
            std::span<Hit> hits(end, log.counts_by_row()[row]);
            copy_nearly_sorted(ends_[row] - hits.size(), hits);
            if (!are_apart(hits)) hits = hits.first(sort_and_merge(scene, ray_of(row), hits));
            counts[row] = std::min(hits.size(), max_hits);
            end += counts[row];
        }
        return {sorted_.data(), end};
    }

private:
    using Entry = bvh::HitLog::Entry;

    // This is a counting sort, which leaves the end of each row's entries in `ends_`.
    void group_by_row(const bvh::HitLog& log) {
        const std::span<const std::size_t> counts = log.counts_by_row();
        ends_.resize(counts.size());
        std::exclusive_scan(counts.begin(), counts.end(), ends_.begin(), std::size_t{0});
        if (by_row_.size() < log.entries().size() + most_ranked) {
            by_row_.resize(log.entries().size() + most_ranked);
            ts_by_row_.resize(by_row_.size());
            sorted_.resize(by_row_.size());
        }
        for (const Entry& entry : log.entries()) {
            const std::size_t place = ends_[entry.row]++;
            by_row_[place] = &entry;
            ts_by_row_[place] = entry.t;
        }
    }

    void copy_nearly_sorted(std::size_t start, std::span<Hit> to) const {
        const auto copy = [&](const auto& place_of) {
            for (std::size_t i = 0; i < to.size(); ++i) {
                const Entry& entry = *by_row_[start + i];
                to[place_of(i)] = {entry.t, entry.u, entry.v, entry.triangle,
                                   ObjectId{entry.object}};
            }
        };
        if (to.size() < 2 || to.size() > most_ranked) return copy([](std::size_t i) { return i; });
        if (to.size() <= few_ranked) {
            const auto ranks = ranks_of<few_ranked>(&ts_by_row_[start], to.size());
            return copy([&](std::size_t i) { return ranks[i]; });
        }
        const auto ranks = ranks_of<most_ranked>(&ts_by_row_[start], to.size());
        copy([&](std::size_t i) { return ranks[i]; });
    }

    std::vector<std::size_t> ends_;
    std::vector<const Entry*> by_row_;
    std::vector<float> ts_by_row_;
    std::vector<Hit> sorted_;
};

}  // namespace raypick::detail
