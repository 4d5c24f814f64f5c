/// \file
/// The point of a scene that is nearest to a given one.
#pragma once

#include <cstdint>
#include <span>

#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

/// A point on a triangle: `(1 - u - v) v0 + u v1 + v v2`. Every miss equals `NearestPoint{}`.
struct NearestPoint {
    glm::dvec3 point{0, 0, 0};             ///< In world space.
    double distance = infinity;            ///< From the given point, in world units.
    float u = 0;                           ///< The weight of the triangle's second vertex.
    float v = 0;                           ///< The weight of its third.
    std::uint32_t triangle = no_triangle;  ///< The caller's own number, within the object's mesh.
    ObjectId object = no_object;           ///< The object that has the triangle.

    /// False for a miss.
    explicit operator bool() const { return object != no_object; }
    /// Compares every field.
    bool operator==(const NearestPoint&) const = default;
};

/// Options of `nearest_point`.
struct NearestOptions {
    /// Anything farther than this is a miss. A tight limit makes the search much quicker.
    double max_distance = infinity;
};

/// Finds the nearest point on the triangles, points and lines: the smallest
/// `(distance, object, triangle)`, with distance measured in world space under any transform.
/// A point that is not finite, or is beyond `max_coordinate`, is a miss.
///
/// Cut-outs play no part. Of `Query`, `cull` has no meaning here and `bounds_only` throws `Error`.
/// Section planes cut the triangles, and the filter sees a triangle's nearest point as a hit whose
/// `t` is the distance. Also throws if `max_distance` is negative or NaN, or the scene has
/// uncommitted edits.
RAYPICK_API NearestPoint nearest_point(const Scene& scene, const glm::dvec3& point,
                                       const NearestOptions& options = {}, const Query& query = {});

/// `nearest[i]` answers `points[i]`. Throws `Error` if the spans differ in length.
RAYPICK_API void nearest_point(const Scene& scene, std::span<const glm::dvec3> points,
                               std::span<NearestPoint> nearest, const NearestOptions& options = {},
                               const Query& query = {});

}  // namespace raypick
