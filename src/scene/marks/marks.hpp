// What Points and Lines hold. Together, the two are called marks.
#pragma once

#include <array>
#include <memory>

#include "base/buffer.hpp"
#include "base/linear.hpp"
#include "bvh/trees/mark_tree.hpp"
#include "raypick/points_and_lines.hpp"

namespace raypick::detail {

struct MarkSet {
    bool is_lines = false;
    base::Buffer<glm::vec3> float_positions;  // One of these two is empty.
    base::Buffer<glm::dvec3> double_positions;
    base::Buffer<glm::uvec2> segments;
    Aabb bounds;
    // A stored position is the given one less this, in double. It is zero for floats.
    glm::dvec3 offset{0, 0, 0};
    bvh::MarkTree tree;

    [[nodiscard]] std::size_t vertex_count() const {
        return float_positions.size() + double_positions.size();
    }
    [[nodiscard]] std::size_t mark_count() const {
        return is_lines ? segments.size() : vertex_count();
    }

    // These take the numbers on trust. A point is its own two ends.
    [[nodiscard]] glm::dvec3 position(std::size_t vertex) const {
        return double_positions.size() != 0 ? double_positions[vertex]
                                            : linear::in_double(float_positions[vertex]);
    }
    [[nodiscard]] glm::uvec2 ends(std::uint32_t mark) const {
        return is_lines ? segments[mark] : glm::uvec2{mark, mark};
    }
    [[nodiscard]] std::array<glm::dvec3, 2> stored_ends(std::uint32_t mark) const {
        return {linear::sub(position(ends(mark).x), offset),
                linear::sub(position(ends(mark).y), offset)};
    }

    // Gives the ends themselves at 0 and 1.
    [[nodiscard]] glm::dvec3 position_along(std::uint32_t mark, double along) const {
        const glm::dvec3 a = position(ends(mark).x), b = position(ends(mark).y);
        return along >= 1 ? b : linear::add(a, linear::scaled(linear::sub(b, a), along));
    }
};

struct Marks {
    std::shared_ptr<const MarkSet> set;
    float size_px;
};

}  // namespace raypick::detail
