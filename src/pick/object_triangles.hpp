// A scene's objects and their triangles, for queries that work on them in double.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "bvh/intersect/triangle_exact.hpp"
#include "bvh/layout.hpp"
#include "pick/clipper.hpp"
#include "raypick/query.hpp"
#include "raypick/scene.hpp"
#include "scene/kernel_types.hpp"
#include "scene/marks/marks.hpp"
#include "scene/walk.hpp"

namespace raypick::detail {

// The triangles that a query sees of one object: its mesh's stored ones or, for
// `Query::bounds_only`, a unit cube's, stretched over its world box. Points and lines count as
// triangles with fewer corners.
struct ObjectTriangles {
    ObjectId object = no_object;
    glm::dmat4 world_from_local = glm::dmat4(1);
    const std::byte* tree = nullptr;  // Null for a box.
    bvh::Link root = bvh::no_link;
    bool flipped = false;  // As `bvh::Instance` has it.
    const MarkSet* marks = nullptr;
};

ObjectTriangles triangles_of(const Scene& scene, ObjectId object, bool bounds_only);

// A facet is one of those triangles, in their own space.
struct Facet {
    std::array<Corner, 3> corners;
    std::uint32_t triangle;
    std::size_t corner_count = 3;  // A point or a segment repeats its last corner.

    [[nodiscard]] std::span<const Corner> polygon() const { return {corners.data(), corner_count}; }
};

inline Facet facet_from(const bvh::Triangle& t, std::uint32_t triangle) {
    return {{{{vector_of(t[0]), 0, 0}, {vector_of(t[1]), 1, 0}, {vector_of(t[2]), 0, 1}}},
            triangle};
}

inline Facet facet_from(const MarkSet& marks, std::uint32_t mark) {
    const auto [a, b] = marks.stored_ends(mark);
    const Corner last{b, marks.is_lines ? 1.0 : 0.0, 0};
    return {{{{a, 0, 0}, last, last}}, mark, marks.is_lines ? 2U : 1U};
}

// This is quicker for points, as their leaves have copies of them.
inline Facet facet_from(const MarkSet& marks, const bvh::PointLeaf& leaf, unsigned i) {
    if (marks.is_lines) return facet_from(marks, leaf.ids[i]);
    const Corner point{vector_of(bvh::point_in(leaf, i)), 0, 0};
    return {{point, point, point}, leaf.ids[i], 1};
}

inline bool is_live(const bvh::Leaf& leaf, int lane) {
    return (leaf.ids[lane] & bvh::dead_lane) == 0;
}

// A live lane's corners are finite, but may be in line.
inline bool has_area(const bvh::Triangle& t) {
    const glm::dvec3 first = vector_of(t[0]);
    return linear::spans_area(linear::sub(vector_of(t[1]), first),
                              linear::sub(vector_of(t[2]), first)) ||
           bvh::can_be_hit(bvh::in_double(t));
}

// Points and segments need no area.
inline bool has_extent(const Facet& facet) {
    const auto& [a, b, c] = facet.corners;
    return facet.corner_count < 3 ||
           has_area(bvh::Triangle{floats_of(a.point), floats_of(b.point), floats_of(c.point)});
}

// Rounds the weights so that the point stays in the triangle.
Hit hit_from(double t, const Corner& corner, std::uint32_t triangle, ObjectId object);

inline constexpr int cube_facets = 12;
Facet cube_facet(int index);

// Takes a local space to world axes that have their origin at `origin`.
inline glm::dmat4 seen_from(const glm::dvec3& origin, glm::dmat4 world_from_local) {
    world_from_local[3] = plane_from(linear::sub(linear::column(world_from_local, 3), origin), 1);
    return world_from_local;
}

// Takes the space of the top level's boxes to the world.
glm::dmat4 world_from_top(const bvh::World& world);

// Calls `visit(object)` for each object on the query's layers that `classify(box)` does not put
// outside, in any order. The boxes' margins are wider than a section's slack.
template <class Classify, class Visit>
void walk_objects(const bvh::World& world, const Query& query, const Classify& classify,
                  const Visit& visit) {
    walk(query.bounds_only ? world.bounds_tree : world.tree, world.root, classify,
         [&](bvh::Link link, bool /*inside*/) {
             const bvh::Instance& instance = bvh::instance_at(world, link);
             if ((instance.mask & query.mask) != 0) visit(ObjectId{instance.object});
             return true;
         });
}

// Walks as `walk` does, and calls `visit(facet, inside)` for each triangle that can be hit.
template <class Classify, class Visit>
bool walk_facets(const ObjectTriangles& triangles, const Classify& classify, const Visit& visit) {
    if (triangles.tree == nullptr) {
        for (int i = 0; i < cube_facets; ++i) {
            if (!visit(cube_facet(i), false)) return false;
        }
        return true;
    }
    return walk(triangles.tree, triangles.root, classify, [&](bvh::Link link, bool inside) {
        if (triangles.marks != nullptr) {
            const bvh::PointLeaf leaf = triangles.marks->tree.leaf(link);
            for (unsigned i = 0; i < leaf.count; ++i) {
                if (!visit(facet_from(*triangles.marks, leaf, i), inside)) return false;
            }
            return true;
        }
        const bvh::Leaf& leaf = bvh::leaf_at(triangles.tree, link);
        for (int lane = 0; lane < bvh::leaf_size; ++lane) {
            if (!is_live(leaf, lane)) continue;
            const bvh::Triangle triangle = triangle_in(leaf, lane);
            if (has_area(triangle) && !visit(facet_from(triangle, leaf.ids[lane]), inside))
                return false;
        }
        return true;
    });
}

}  // namespace raypick::detail
