// Giving a part of a file its own vertices, out of a list that other parts share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "io/cancellable.hpp"
#include "io/model/draft.hpp"

namespace raypick::io {

// After the first call, each takes time in proportion to its part, and not to the whole list.
class VertexSubsets {
public:
    explicit VertexSubsets(std::size_t vertex_count) : vertex_count_(vertex_count) {}

    // Returns the vertices that `corners` use, in order, and turns the corners into indices into
    // that list.
    std::vector<std::uint32_t> renumber(std::span<std::uint32_t> corners) {
        places_.resize(vertex_count_, no_index);
        std::vector<std::uint32_t> used;
        for_each_index(corners.size(), [&](std::size_t i) {
            if (std::exchange(places_[corners[i]], 0) == no_index) used.push_back(corners[i]);
        });
        sort_cancellably(used, std::less());
        for (std::uint32_t i = 0; i < used.size(); ++i) places_[used[i]] = i;
        for_each_index(corners.size(), [&](std::size_t i) { corners[i] = places_[corners[i]]; });
        for (const std::uint32_t vertex : used) places_[vertex] = no_index;
        return used;
    }

private:
    std::size_t vertex_count_;
    std::vector<std::uint32_t> places_;  // Every item is `no_index` between calls.
};

// Views triangles or segments as one list of corners.
template <class Element>
std::span<std::uint32_t> flat_corners(std::vector<Element>& elements) {
    static_assert(sizeof(Element) == Element::length() * sizeof(std::uint32_t));
    return {reinterpret_cast<std::uint32_t*>(elements.data()), elements.size() * Element::length()};
}

// An attribute that the whole list lacks stays empty.
template <class T>
std::vector<T> gathered(const std::vector<T>& list, std::span<const std::uint32_t> indices) {
    std::vector<T> chosen;
    if (list.empty()) return chosen;
    chosen.reserve(indices.size());
    for_each_index(indices.size(), [&](std::size_t i) { chosen.push_back(list[indices[i]]); });
    return chosen;
}

inline PositionList gathered(const PositionList& positions,
                             std::span<const std::uint32_t> indices) {
    return std::visit([&](const auto& list) { return PositionList(gathered(list, indices)); },
                      positions);
}

}  // namespace raypick::io
