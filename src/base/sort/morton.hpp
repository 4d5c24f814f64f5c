// Sorting points along a Morton curve, on which neighbours mostly lie together.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "base/function_ref.hpp"

namespace raypick::base {

// An entry has a key above a point's id. The key has 10 bits of each axis.
using MortonEntry = std::uint64_t;

inline std::uint32_t key_in(MortonEntry entry) { return static_cast<std::uint32_t>(entry >> 32); }
inline std::uint32_t id_in(MortonEntry entry) { return static_cast<std::uint32_t>(entry); }

struct PointBounds {
    using Point = std::array<double, 3>;
    static constexpr double endless = std::numeric_limits<double>::infinity();
    Point low{endless, endless, endless}, high{-endless, -endless, -endless};

    void take(const Point& least, const Point& most) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], least[axis]);
            high[axis] = std::max(high[axis], most[axis]);
        }
    }
};

// This writes the point of each of a few entries.
using FetchPoints = FunctionRef<void(std::span<const MortonEntry> entries, PointBounds::Point* to)>;

// Gives the entries new keys from their own box, and sorts them. Their ids must rise, and their
// points be finite. If the box has no size, or one that overflows, this only returns false.
bool sort_along_morton_curve(std::span<MortonEntry> entries, unsigned threads, FetchPoints fetch);

}  // namespace raypick::base
