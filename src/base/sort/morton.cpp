#include "base/sort/morton.hpp"

#include <cmath>
#include <vector>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "base/sort/counting_sort.hpp"

namespace raypick::base {
namespace {

constexpr unsigned bits_per_axis = 10;
constexpr std::size_t digit_count = 1 << bits_per_axis;

// Puts two zeros after each of `bits_per_axis` bits.
std::uint32_t with_bits_spread(std::uint32_t x) {
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

// This is one stable pass of a radix sort. It gives where each digit's entries start.
std::vector<std::size_t> sort_by_digit(std::span<const MortonEntry> from, MortonEntry* to,
                                       unsigned digit, unsigned threads) {
    return detail::counting_sort(
        from.size(), digit_count, threads,
        [=](std::size_t i) { return (key_in(from[i]) >> digit * bits_per_axis) % digit_count; },
        [=](std::size_t i, std::size_t place) { to[place] = from[i]; });
}

void sort_by_key(std::span<MortonEntry> entries, unsigned threads) {
    constexpr std::size_t few = 256;
    if (entries.size() <= few) return std::sort(entries.begin(), entries.end());
    const Buffer<MortonEntry> spare(entries.size());
    if (entries.size() <= few * digit_count) {
        sort_by_digit(entries, spare.data(), 0, threads);
        sort_by_digit({spare.data(), spare.size()}, entries.data(), 1, threads);
        sort_by_digit(entries, spare.data(), 2, threads);
        std::copy_n(spare.data(), spare.size(), entries.begin());
        return;
    }
    // With more, the highest digit goes first, so that the other two are sorted within the cache.
    const std::vector<std::size_t> starts = sort_by_digit(entries, spare.data(), 2, threads);
    parallel_for(digit_count, 4, threads, [&](std::size_t first, std::size_t last) {
        for (std::size_t value = first; value < last; ++value) {
            const std::span<MortonEntry> run(spare.data() + starts[value],
                                             spare.data() + starts[value + 1]);
            const std::span<MortonEntry> home = entries.subspan(starts[value], run.size());
            if (run.size() <= few) {
                std::sort(run.begin(), run.end());
            } else {
                sort_by_digit(run, home.data(), 0, 1);
                sort_by_digit(home, run.data(), 1, 1);
            }
            std::copy(run.begin(), run.end(), home.begin());
        }
    });
}

// Calls `take(entry, point)` for each entry. Fetching a block at a time spares a call for each.
template <class Take>
void for_each_point(std::span<MortonEntry> entries, FetchPoints fetch, const Take& take) {
    std::array<PointBounds::Point, 64> points;
    while (!entries.empty()) {
        const std::size_t count = std::min(entries.size(), points.size());
        fetch(entries.first(count), points.data());
        for (std::size_t i = 0; i < count; ++i) take(entries[i], points[i]);
        entries = entries.subspan(count);
    }
}

}  // namespace

bool sort_along_morton_curve(std::span<MortonEntry> entries, unsigned threads, FetchPoints fetch) {
    using Point = PointBounds::Point;
    constexpr std::size_t grain = 1 << 16;
    std::vector<PointBounds> parts((entries.size() + grain - 1) / grain);
    parallel_for(entries.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
        PointBounds part;
        for_each_point(entries.subspan(begin, end - begin), fetch,
                       [&](MortonEntry /*entry*/, const Point& point) { part.take(point, point); });
        parts[begin / grain] = part;
    });
    PointBounds bounds;
    for (const PointBounds& part : parts) bounds.take(part.low, part.high);
    const Point &low = bounds.low, &high = bounds.high;
    const double scale =
        (digit_count - 0.5) / std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
    if (!std::isnormal(scale)) return false;

    const auto give_key = [low, scale](MortonEntry& entry, const Point& point) {
        MortonEntry key = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const auto cell = static_cast<std::uint32_t>((point[axis] - low[axis]) * scale);
            key |= with_bits_spread(cell) << axis;
        }
        entry = key << 32 | id_in(entry);
    };
    parallel_for(entries.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
        for_each_point(entries.subspan(begin, end - begin), fetch, give_key);
    });
    sort_by_key(entries, threads);
    return true;
}

}  // namespace raypick::base
