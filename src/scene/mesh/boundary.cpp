#include "scene/mesh/boundary.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "base/cancel.hpp"
#include "scene/mesh/bounds.hpp"
#include "scene/mesh/mesh_state.hpp"

namespace raypick::detail {
namespace {

// Adding zero makes -0 into +0. Each multiplication spreads the bits upwards, so the top ones are
// used.
std::uint64_t hash_of(const glm::dvec3& position) {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        hash ^= std::bit_cast<std::uint64_t>(position[axis] + 0);
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

// Fills a large array a piece at a time, so that it can be cancelled.
template <class T>
std::vector<T> filled(std::size_t count, const T& value) {
    std::vector<T> values;
    values.reserve(count);
    while (values.size() < count) {
        base::check_cancelled();
        values.resize(std::min(count, values.size() + (1 << 20)), value);
    }
    return values;
}

// This is an edge in the list of its lower vertex.
struct HalfEdge {
    std::uint32_t higher;
    std::uint32_t use : 30;
    std::uint32_t rises : 1;
    std::uint32_t has_area : 1;
};

// Calls `visit(lower, uses)` for each edge, after a counting sort by the lower vertex.
template <class Visit>
void for_each_edge(std::span<const EdgeUse> uses, std::size_t vertex_count, const Visit& visit) {
    base::CancelCheck cancel_check;
    std::vector<std::uint32_t> ends = filled(vertex_count + 1, std::uint32_t{0});
    for (const auto& [edge, with_area] : uses) {
        cancel_check.step();
        if (edge.from != edge.to) ++ends[std::min(edge.from, edge.to) + std::size_t{1}];
    }
    for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) ends[vertex + 1] += ends[vertex];
    const base::Buffer<HalfEdge> lists(ends.back());
    for (std::uint32_t use = 0; use < uses.size(); ++use, cancel_check.step()) {
        const auto& [edge, with_area] = uses[use];
        const auto [lower, higher] = std::minmax(edge.from, edge.to);
        if (lower != higher)
            lists[ends[lower]++] = {higher, use & 0x3fffffff, edge.from == lower, with_area};
    }
    for (std::uint32_t vertex = 0, begin = 0; vertex < vertex_count;
         ++vertex, cancel_check.step()) {
        std::sort(lists.data() + begin, lists.data() + ends[vertex],
                  [](const HalfEdge& a, const HalfEdge& b) { return a.higher < b.higher; });
        for (std::uint32_t end = begin; begin < ends[vertex]; begin = end) {
            while (end < ends[vertex] && lists[end].higher == lists[begin].higher) ++end;
            visit(vertex, std::span<const HalfEdge>(&lists[begin], end - begin));
        }
    }
}

// Gives every side of every triangle, in order. One that counts for nothing has two equal ends.
std::vector<EdgeUse> sides_of(const MeshState& mesh, bool needs_area) {
    const std::vector<std::uint32_t> joined =
        join_by_position(mesh.vertex_count, [&](std::size_t i) { return position_of(mesh, i); });
    std::vector<EdgeUse> uses;
    uses.reserve(3 * mesh.triangles->size());
    base::CancelCheck cancel_check;
    for (std::size_t i = 0; i < mesh.triangles->size(); ++i, cancel_check.step()) {
        const glm::uvec3& corners = (*mesh.triangles)[i];
        const bool with_area = has_area(corners_of(mesh, i));
        const bool counts = bvh::is_finite(stored_corners(mesh, i)) && (with_area || !needs_area);
        for (int k = 0; k < 3; ++k)
            uses.push_back(
                {counts ? Edge{joined[corners[k]], joined[corners[(k + 1) % 3]]} : Edge{0, 0},
                 with_area});
    }
    return uses;
}

}  // namespace

// The table has open addressing, and is at most half full.
std::vector<std::uint32_t> join_by_position(
    std::size_t count, base::FunctionRef<glm::dvec3(std::size_t)> position_of) {
    const auto bits = static_cast<unsigned>(std::bit_width(2 * count + 1));
    std::vector<std::uint32_t> table = filled(std::size_t{1} << bits, bvh::no_id);
    std::vector<std::uint32_t> joined;
    joined.reserve(count);
    base::CancelCheck cancel_check;
    for (std::uint32_t i = 0; i < count; ++i, cancel_check.step()) {
        const glm::dvec3 position = position_of(i);
        if (!linear::is_finite(position)) {
            joined.push_back(i);
            continue;
        }
        std::size_t place = hash_of(position) >> (64 - bits);
        while (table[place] != bvh::no_id && position_of(table[place]) != position)
            place = (place + 1) % table.size();
        if (table[place] == bvh::no_id) table[place] = i;
        joined.push_back(table[place]);
    }
    return joined;
}

Boundary boundary_of(std::span<const EdgeUse> uses, std::size_t vertex_count) {
    Boundary boundary;
    for_each_edge(uses, vertex_count, [&](std::uint32_t lower, std::span<const HalfEdge> halves) {
        std::ptrdiff_t net = 0;
        bool odd_with_area = false;
        for (const HalfEdge& half : halves) {
            net += half.rises != 0 ? 1 : -1;
            odd_with_area ^= half.has_area != 0;
        }
        if (net % 2 != 0 && odd_with_area) ++boundary.open_edge_count;
        boundary.edges.insert(
            boundary.edges.end(), static_cast<std::size_t>(std::abs(net)),
            net > 0 ? Edge{lower, halves[0].higher} : Edge{halves[0].higher, lower});
    });
    return boundary;
}

const Boundary& boundary_of(const MeshState& mesh) {
    return mesh.boundary.get([&] { return boundary_of(sides_of(mesh, false), mesh.vertex_count); });
}

const EdgeRings& edge_rings_of(const MeshState& mesh) {
    return mesh.edge_rings.get([&] {
        EdgeRings next = filled(3 * mesh.triangles->size(), std::uint32_t{0});
        std::iota(next.begin(), next.end(), 0);
        for_each_edge(sides_of(mesh, true), mesh.vertex_count,
                      [&](std::uint32_t /*lower*/, std::span<const HalfEdge> halves) {
                          for (std::size_t i = 0; i < halves.size(); ++i)
                              next[halves[i].use] = halves[(i + 1) % halves.size()].use;
                      });
        return next;
    });
}

}  // namespace raypick::detail
