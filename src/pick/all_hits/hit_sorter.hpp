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

inline bool are_in_order(std::span<const Hit> hits) {
    bool in_order = true;
    for (std::size_t i = 1; i < hits.size(); ++i) in_order &= hits[i - 1].t < hits[i].t;
    return in_order;
}

// A sorter keeps its memory from one run of rows to the next.
class HitSorter {
public:
    // Sorts and merges each row's hits, and keeps at most `max_hits` of them. It sets how many each
    // row has, and returns them all, valid until the next call. `ray_of` takes a row of the run.
    std::span<const Hit> sort(const Scene& scene, const bvh::HitLog& log, std::size_t max_hits,
                              base::FunctionRef<Ray(std::size_t)> ray_of,
                              std::span<std::size_t> counts) {
        group_by_row(log, counts.size());
        Hit* end = sorted_.data();
        for (std::size_t row = 0, start = 0; row < counts.size(); start = ends_[row++]) {
            std::span<Hit> hits(end, ends_[row] - start);
            copy_nearly_sorted(log.columns(), start, hits);
            if (!are_in_order(hits)) hits = hits.first(sort_without_repeats(hits));
            if (log.is_near_edge(row)) hits = hits.first(merge_hits(scene, ray_of(row), hits));
            counts[row] = std::min(hits.size(), max_hits);
            end += counts[row];
        }
        return {sorted_.data(), end};
    }

private:
    // This is a counting sort, which leaves the end of each row's entries in `ends_`.
    void group_by_row(const bvh::HitLog& log, std::size_t row_count) {
        const std::span<const std::uint32_t> rows(log.columns().row, log.size());
        ends_.assign(row_count, 0);
        for (const std::uint32_t row : rows) ++ends_[row];
        std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{0});
        if (by_row_.size() < rows.size() + most_ranked) {
            by_row_.resize(rows.size() + most_ranked);
            ts_by_row_.resize(by_row_.size());
            sorted_.resize(by_row_.size());
        }
        const float* ts = log.columns().t;
        for (std::size_t entry = 0; entry < rows.size(); ++entry) {
            const std::size_t place = ends_[rows[entry]]++;
            by_row_[place] = entry;
            ts_by_row_[place] = ts[entry];
        }
    }

    void copy_nearly_sorted(const bvh::HitLog::Columns log, std::size_t start,
                            std::span<Hit> to) const {
        const auto copy = [&](const auto& place_of) {
            for (std::size_t i = 0; i < to.size(); ++i) {
                const std::size_t entry = by_row_[start + i];
                to[place_of(i)] = {log.t[entry], log.u[entry], log.v[entry], log.triangle[entry],
                                   ObjectId{log.object[entry]}};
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
    std::vector<std::size_t> by_row_;
    std::vector<float> ts_by_row_;
    std::vector<Hit> sorted_;
};

}  // namespace raypick::detail
