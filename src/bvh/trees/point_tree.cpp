// Points are sorted along a Morton curve, and a run of them is split at the highest bit in which
// its keys differ (Lauterbach and others, "Fast BVH construction on GPUs", 2009). A run whose keys
// are all equal gets new ones from its own box, so far outliers and dense spots cost one more sort.
#include "bvh/trees/point_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "base/cancel.hpp"
#include "base/parallel.hpp"

namespace raypick::bvh {
namespace {

// An entry has a key above a point's id.
using PointEntry = std::uint64_t;

constexpr unsigned bits_per_axis = 10;
constexpr std::size_t points_per_task = 1 << 16;

// So many points are likely to fill one node of leaves. Splitting them further, higher up, would
// leave nodes with few children.
constexpr std::size_t points_per_low_node = 5 * points_per_leaf;

// From this depth on, runs are halved by count, which ends within `max_depth`.
constexpr int deepest_spatial_split = max_depth - 12;

std::uint32_t key_in(PointEntry entry) { return static_cast<std::uint32_t>(entry >> 32); }
std::uint32_t id_in(PointEntry entry) { return static_cast<std::uint32_t>(entry); }

std::uint32_t with_bits_spread(std::uint32_t x) {
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

struct PointBounds {
    static constexpr double endless = std::numeric_limits<double>::infinity();
    Double3 low{endless, endless, endless}, high{-endless, -endless, -endless};

    void take(const Double3& least, const Double3& most) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], least[axis]);
            high[axis] = std::max(high[axis], most[axis]);
        }
    }
};

// This is one stable pass of a radix sort. It returns where each digit's entries end.
constexpr std::size_t digit_count = 1 << bits_per_axis;
using DigitCounts = std::array<std::uint32_t, digit_count>;

DigitCounts sort_by_digit(std::span<const PointEntry> from, PointEntry* to, unsigned digit,
                          unsigned threads) {
    const auto digit_of = [&](PointEntry entry) {
        return (key_in(entry) >> digit * bits_per_axis) % digit_count;
    };
    const std::size_t grain = std::max(4 * points_per_task, from.size() / 256);
    std::vector<DigitCounts> places((from.size() + grain - 1) / grain);
    base::parallel_for(from.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
        DigitCounts& counts = places[begin / grain];
        for (std::size_t i = begin; i < end; ++i) ++counts[digit_of(from[i])];
    });
    std::uint32_t place = 0;
    for (std::size_t value = 0; value < digit_count; ++value) {
        for (DigitCounts& counts : places) place += std::exchange(counts[value], place);
    }
    base::parallel_for(from.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
        DigitCounts& next = places[begin / grain];
        for (std::size_t i = begin; i < end; ++i) to[next[digit_of(from[i])]++] = from[i];
    });
    return places.back();
}

// The highest digit goes first, so that the other two are sorted within the cache.
void sort_entries(std::span<PointEntry> entries, unsigned threads) {
    constexpr std::size_t few = 256;
    if (entries.size() <= few) return std::sort(entries.begin(), entries.end());
    const base::Buffer<PointEntry> spare(entries.size());
    const DigitCounts ends = sort_by_digit(entries, spare.data(), 2, threads);
    const std::size_t grain = entries.size() > points_per_task ? 4 : digit_count;
    base::parallel_for(digit_count, grain, threads, [&](std::size_t first, std::size_t last) {
        for (std::size_t value = first; value < last; ++value) {
            const std::size_t begin = value == 0 ? 0 : ends[value - 1];
            const std::span<PointEntry> run(spare.data() + begin, ends[value] - begin);
            const std::span<PointEntry> home = entries.subspan(begin, run.size());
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

template <class Number>
class PointBuilder {
public:
    PointBuilder(std::span<const std::array<Number, 3>> points, const Double3& offset,
                 unsigned threads)
        : points_(points), offset_(offset), threads_(threads), entries_(points.size()) {}

    MarkTree build(base::Buffer<Number> MarkTree::*coordinates) {
        std::size_t count = 0;
        base::parallel_for(
            points_.size(), points_per_task, 1, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) {
                    entries_[count] = i;
                    count += points_[i][0] * 0 + points_[i][1] * 0 + points_[i][2] * 0 == 0 ? 1 : 0;
                }
            });
        if (count == 0) return {};
        add_node({entries_.data(), count}, 1);
        tree_.leaf_starts.push_back(static_cast<std::uint32_t>(count));
        tree_.leaf_starts.shrink_to_fit();

        tree_.ids = with_spare_vector<std::uint32_t>(count);
        base::parallel_for(
            count, points_per_task, threads_, [&](std::size_t begin, std::size_t end) {
                std::transform(&entries_[begin], entries_.data() + end, &tree_.ids[begin], id_in);
            });
        entries_ = {};

        tree_.*coordinates = with_spare_vector<Number>(3 * count);
        const base::Buffer<Box> boxes(tree_.leaf_starts.size() - 1);
        base::parallel_for(boxes.size(), 1 << 10, threads_,
                           [&](std::size_t begin, std::size_t end) {
                               for (std::size_t leaf = begin; leaf < end; ++leaf)
                                   boxes[leaf] = fill_leaf(leaf, (tree_.*coordinates).data());
                           });
        fit_mark_nodes(tree_, nodes_, boxes);
        return std::move(tree_);
    }

private:
    using Run = std::span<PointEntry>;

    template <class T>
    static base::Buffer<T> with_spare_vector(std::size_t count) {
        base::Buffer<T> buffer(count + packet_size);
        std::fill_n(buffer.data() + count, packet_size, T{0});
        return buffer;
    }

    [[nodiscard]] Double3 stored(std::uint32_t id) const {
        const auto& [x, y, z] = points_[id];
        return {x - offset_[0], y - offset_[1], z - offset_[2]};
    }

    // Gives a run new keys, and sorts it. Returns false if all its points are in one place.
    bool sort_afresh(Run run) {
        std::vector<PointBounds> parts((run.size() + points_per_task - 1) / points_per_task);
        base::parallel_for(run.size(), points_per_task, threads_,
                           [&](std::size_t begin, std::size_t end) {
                               PointBounds part;
                               for (std::size_t i = begin; i < end; ++i)
                                   part.take(stored(id_in(run[i])), stored(id_in(run[i])));
                               parts[begin / points_per_task] = part;
                           });
        PointBounds bounds;
        for (const PointBounds& part : parts) bounds.take(part.low, part.high);
        const Double3 &low = bounds.low, &high = bounds.high;
        const double scale =
            (digit_count - 0.5) / std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
        if (!std::isfinite(scale)) return false;

        base::parallel_for(
            run.size(), points_per_task, threads_, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) {
                    const Double3 point = stored(id_in(run[i]));
                    PointEntry key = 0;
                    for (int axis = 0; axis < 3; ++axis)
                        key |= with_bits_spread(
                                   static_cast<std::uint32_t>((point[axis] - low[axis]) * scale))
                               << axis;
                    run[i] = key << 32 | id_in(run[i]);
                }
            });
        sort_entries(run, threads_);
        return true;
    }

    // Gives the length of the first of a run's two parts.
    std::size_t split(Run run, int depth) {
        const auto differing = [&] { return key_in(run.front() ^ run.back()); };
        if (depth >= deepest_spatial_split) return run.size() / 2;
        if (differing() == 0 && !sort_afresh(run)) {
            // Keys that count up spare the parts from being measured again.
            for (std::size_t i = 0; i < run.size(); ++i)
                run[i] = PointEntry{i} << 32 | id_in(run[i]);
        }
        const std::uint32_t bit = std::bit_floor(differing());
        return static_cast<std::size_t>(
            std::partition_point(run.begin(), run.end(),
                                 [&](PointEntry entry) { return (key_in(entry) & bit) == 0; }) -
            run.begin());
    }

    Link add_node(Run whole, int depth) {
        cancel_check_.step();
        const std::size_t enough =
            whole.size() > points_per_low_node ? points_per_low_node : points_per_leaf;
        std::array<Run, node_width> runs{whole};
        auto end = runs.begin() + 1;
        for (; end != runs.end(); ++end) {
            const auto longest = std::max_element(runs.begin(), end,
                                                  [](Run a, Run b) { return a.size() < b.size(); });
            if (longest->size() <= enough) break;
            const std::size_t length = split(*longest, depth);
            std::copy_backward(longest + 1, end, end + 1);
            longest[1] = longest->subspan(length);
            longest[0] = longest->first(length);
        }
        const std::size_t node = nodes_.size();
        nodes_.emplace_back().fill(no_link);
        for (std::size_t slot = 0; slot < node_width && !runs[slot].empty(); ++slot) {
            const Link link = runs[slot].size() > points_per_leaf ? add_node(runs[slot], depth + 1)
                                                                  : add_leaf(runs[slot]);
            nodes_[node][slot] = link;
        }
        return topology_link(node, Kind::mesh_node);
    }

    Link add_leaf(Run run) {
        tree_.leaf_starts.push_back(static_cast<std::uint32_t>(run.data() - entries_.data()));
        return topology_link(tree_.leaf_starts.size() - 1, Kind::leaf);
    }

    // A point's place is the number of lesser ids, which is quicker to count than to sort by.
    Box fill_leaf(std::size_t leaf, Number* coordinates) {
        const std::size_t start = tree_.leaf_starts[leaf];
        const std::size_t count = tree_.leaf_starts[leaf + 1] - start;
        std::array<std::int32_t, points_per_leaf> ids;
        ids.fill(std::numeric_limits<std::int32_t>::max());
        std::array<Double3, points_per_leaf> points;
        for (std::size_t i = 0; i < count; ++i) {
            ids[i] = static_cast<std::int32_t>(tree_.ids[start + i]);
            points[i] = stored(tree_.ids[start + i]);
        }
        PointBounds bounds;
        for (std::size_t i = 0; i < count; ++i) {
            std::int32_t place = 0;
            for (std::size_t j = 0; j < (count + 7) / 8 * 8; ++j) place += ids[j] < ids[i] ? 1 : 0;
            tree_.ids[start + place] = static_cast<std::uint32_t>(ids[i]);
            for (std::size_t axis = 0; axis < 3; ++axis)
                coordinates[3 * start + axis * count + place] =
                    static_cast<Number>(points[i][axis]);
            bounds.take(points[i], points[i]);
        }
        return box_holding(bounds.low, bounds.high);
    }

    std::span<const std::array<Number, 3>> points_;
    Double3 offset_;
    unsigned threads_;
    base::Buffer<PointEntry> entries_;
    std::vector<std::array<Link, node_width>> nodes_;
    MarkTree tree_;
    base::CancelCheck cancel_check_;
};

}  // namespace

MarkTree build_point_tree(std::span<const Float3> points, unsigned threads) {
    return PointBuilder<float>(points, {}, threads).build(&MarkTree::floats);
}

MarkTree build_point_tree(std::span<const Double3> points, const Double3& offset,
                          unsigned threads) {
    return PointBuilder<double>(points, offset, threads).build(&MarkTree::doubles);
}

}  // namespace raypick::bvh
