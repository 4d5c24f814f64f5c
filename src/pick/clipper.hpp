// Cutting boxes and convex polygons by planes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <algorithm>
#include <cmath>
#include "base/plane.hpp"
#include "bvh/marks/tasks.hpp"
#include "raypick/aabb.hpp"

namespace raypick::detail {

// A point of a triangle, with the weights of its second and third vertices.
struct Corner {
    glm::dvec3 point;
    double u;
    double v;
};

// Gives exactly `a` at 0, and exactly `b` at 1.
inline Corner between(const Corner& a, const Corner& b, double s) {
    if (s >= 1) return b;
    return {linear::add(a.point, linear::scaled(linear::sub(b.point, a.point), s)),
            a.u + (b.u - a.u) * s, a.v + (b.v - a.v) * s};
}

// An order of points. Taking an edge's ends in it gives the same bits in every triangle that has
// the edge, so that the tie goes to the lowest triangle and not to the rounding.
inline bool comes_before(const glm::dvec3& a, const glm::dvec3& b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

// The least and the greatest that `value_at` gives in the box, with its rounding.
double lowest_in(const Plane& plane, const bvh::Box& box);
double highest_in(const Plane& plane, const bvh::Box& box);

// A bound of rounding errors is the value of a plane's sizes at a point's, or at a box's largest.
inline Plane sizes_of(const Plane& p) {
    return {std::abs(p.x), std::abs(p.y), std::abs(p.z), std::abs(p.w)};
}
inline glm::dvec3 largest_sizes_in(const bvh::Box& box) {
    return {std::max(-box.lo[0], box.hi[0]), std::max(-box.lo[1], box.hi[1]),
            std::max(-box.lo[2], box.hi[2])};
}

inline bvh::AffineFunction for_kernels(const Plane& p) { return {p.x, p.y, p.z, p.w}; }

// Keeps what is on the inside of all of some planes, or in them.
class Clipper {
public:
    // A section keeps a face that lies in its plane, even if rounding the vertices to float has
    // moved it a little to the wrong side.
    enum class Kind { view, section };

    Clipper(Kind kind, std::span<const Plane> planes) : kind_(kind) { reset(planes); }

    void reset(std::span<const Plane> planes);

    // Says which space the boxes and points below are in. `from_local` takes it to the planes'.
    void enter(const glm::dmat4& from_local);

    [[nodiscard]] bool has_planes() const { return !cuts_.empty(); }

    // These give `outside` only if one plane alone cuts everything away.
    [[nodiscard]] Containment classify(const bvh::Box& box) const;
    [[nodiscard]] Containment classify(std::span<const Corner> polygon) const;

    // What is left of a convex polygon, a segment or a point. Valid until the next call.
    std::span<const Corner> clip(std::span<const Corner> polygon);

    // Gives a bit for each plane that a point lies in. `size` bounds the coordinates that it has
    // been worked out from. Planes from the 65th on share the bits of earlier ones.
    [[nodiscard]] std::uint64_t planes_through(const glm::dvec3& point, double size) const;

    // Says whether a plane cuts the polygon, or passes through a corner of it.
    [[nodiscard]] bool touches(std::span<const Corner> polygon) const;

    // Appends the planes that may cut the box, for the kernels of marks.
    void append_cuts(const bvh::Box& box, std::vector<bvh::MarkCut>& cuts) const;

private:
    struct Cut {
        Plane given;
        Plane local;
        // Of a point's absolute coordinates, this gives how far outside still counts as inside.
        Plane slack;

        [[nodiscard]] double height_of(const glm::dvec3& point) const;
    };

    Kind kind_;
    std::vector<Cut> cuts_;
    std::array<std::vector<Corner>, 2> buffers_;
};

}  // namespace raypick::detail
