// Points and lines that are given by the numbers of their vertices.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/model/draft.hpp"
#include "io/model/vertex_subset.hpp"

namespace raypick::io {

struct Elements {
    ObjectKind kind = ObjectKind::points;
    std::vector<std::uint32_t> corners = {};  // A point has one, and a segment two.
    std::vector<std::uint32_t> numbers = {};  // Each item has that of its element in the file.

    // Adds a point for each vertex, or a segment from each to the next.
    void add(std::span<const std::uint32_t> vertices, std::size_t number);
};

// Makes marks out of one list of positions, which it borrows.
class MarksMaker {
public:
    explicit MarksMaker(const PositionList& positions)
        : positions_(positions), subsets_(count_of(positions)), used_(count_of(positions)) {}

    // Appends the elements, if there are any, with just the vertices that they use. Returns whether
    // there were.
    bool add(Elements elements, std::vector<MarksDraft>& marks);

    // Adds a point for each vertex in the range that no element has used so far. Its number is the
    // vertex's.
    void list_unused(std::size_t begin, std::size_t end, Elements& points) const;

private:
    const PositionList& positions_;
    VertexSubsets subsets_;
    std::vector<bool> used_;
};

}  // namespace raypick::io
