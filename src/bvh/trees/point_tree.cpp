// Points are sorted along a Morton curve, and a run of them is split at the highest bit in which
// its keys differ (Lauterbach and others, "Fast BVH construction on GPUs", 2009). A run whose keys
// are all equal gets new ones from its own box, so far outliers and dense spots cost one more sort.
#include "bvh/trees/point_tree.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "base/sort/morton.hpp"

namespace raypick::bvh {
namespace {

using base::id_in;
using base::key_in;
using base::MortonEntry;

constexpr std::size_t points_per_task = 1 << 16;

// So many points are likely to fill one node of leaves. Splitting them further, higher up, would
// leave nodes with few children.
constexpr std::size_t points_per_low_node = 5 * points_per_leaf;

// From this depth on, runs are halved by count, which ends within `max_depth`.
constexpr int deepest_spatial_split = max_depth - 12;

template <class Number>
class PointBuilder {
public:
    PointBuilder(std::span<const std::array<Number, 3>> points, const Double3& offset,
                 unsigned threads)
        : points_(points), offset_(offset), threads_(threads), entries_(points.size()) {}

    MarkTree build(base::Buffer<Number> MarkTree::*coordinates) {
        // One thread takes the runs in order, and can be cancelled between them. Only a finite
        // number times zero is zero.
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
    using Run = std::span<MortonEntry>;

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

    // Gives the length of the first of a run's two parts.
    std::size_t split(Run run, int depth) {
        const auto differing = [&] { return key_in(run.front() ^ run.back()); };
        const auto fetch = [&](std::span<const MortonEntry> entries, Double3* to) {
            for (const MortonEntry entry : entries) *to++ = stored(id_in(entry));
        };
        if (depth >= deepest_spatial_split) return run.size() / 2;
        if (differing() == 0 && !base::sort_along_morton_curve(run, threads_, fetch)) {
            // Keys that count up spare the parts from being measured again.
            for (std::size_t i = 0; i < run.size(); ++i)
                run[i] = MortonEntry{i} << 32 | id_in(run[i]);
        }
        const std::uint32_t bit = std::bit_floor(differing());
        return static_cast<std::size_t>(
            std::partition_point(run.begin(), run.end(),
                                 [&](MortonEntry entry) { return (key_in(entry) & bit) == 0; }) -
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
        base::PointBounds bounds;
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
    base::Buffer<MortonEntry> entries_;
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
