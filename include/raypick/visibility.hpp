/// \file
/// What points can see: the sky, the sun, each other, and a camera.
///
/// Every ray here has `Query::from_surface`, and one that ends at a point has `Query::to_surface`
/// too, so points may lie on surfaces. But one where a floor meets a wall sees through both. A row,
/// for `Query::skips` and `Query::filter`, is a point. A point that is not finite sees nothing, and
/// nothing sees it.
#pragma once

#include <cstdint>
#include <span>

#include "raypick/config.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

class Camera;

/// Options of `visibility`.
struct DirectionOptions {
    /// Empty, or one for each point, of any length. A point then sees only the directions whose dot
    /// product with its normal is positive.
    std::span<const glm::vec3> normals = {};
    /// Nothing farther from a point than this hides anything from it.
    double max_distance = infinity;
};

/// Sets `visible[p * directions.size() + d]` to 1 if the ray from point `p` along direction `d`
/// escapes, and to 0 if `occluded` says that it does not. Directions need not have unit length,
/// and one that is zero or not finite is never seen. No array of rays is made.
///
/// Errors: throws `Error` if a span has the wrong length, `max_distance` is negative or NaN, or
/// there are over 2^30 directions, and leaves `visible` untouched.
RAYPICK_API void visibility(const Scene& scene, std::span<const glm::dvec3> points,
                            std::span<const glm::vec3> directions, std::span<std::uint8_t> visible,
                            const DirectionOptions& options = {}, const Query& query = {});

/// Options of `exposure`.
struct ExposureOptions {
    /// As in `DirectionOptions`.
    std::span<const glm::vec3> normals = {};
    /// One for each direction, or empty for 1 each.
    std::span<const double> weights = {};
    /// Multiply each weight by the cosine between its direction and the point's normal.
    bool cosine = false;
    /// As in `DirectionOptions`.
    double max_distance = infinity;
};

/// Sums, for each point, the weights of the directions that `visibility` says it sees: sun hours,
/// sky view or ambient occlusion. The sum is taken in double, in the order of the directions. Its
/// memory grows with the points plus the directions, and not with their product.
///
/// Errors: throws as `visibility` does, for a weight that is not finite, and for `cosine` without
/// normals.
RAYPICK_API void exposure(const Scene& scene, std::span<const glm::dvec3> points,
                          std::span<const glm::vec3> directions, std::span<double> sums,
                          const ExposureOptions& options = {}, const Query& query = {});

/// True if nothing lies between the two points: `Ray{a, b - a, 0, 1}` is not `occluded`. The
/// tolerance at `b` grows with the line's length, so let `b` be the end that is clear of the scene.
RAYPICK_API bool line_of_sight(const Scene& scene, const glm::dvec3& a, const glm::dvec3& b,
                               const Query& query = {});

/// Sets `clear[i]` to 1 or 0 for `a[i]` and `b[i]`. Either may instead be one point, for all rows.
/// It is quickest if that is `a`. Throws `Error` for any other length.
RAYPICK_API void line_of_sight(const Scene& scene, std::span<const glm::dvec3> a,
                               std::span<const glm::dvec3> b, std::span<std::uint8_t> clear,
                               const Query& query = {});

/// Sets `visible[i]` to 1 if `camera.project(points[i])` is in view and nothing lies between the
/// near plane and the point, and otherwise to 0. In a scene with `Points`, the disc that is drawn
/// at its pixel hides it too, if that is clearly nearer: docs/queries.md has the rule. Throws
/// `Error` if the spans differ in length.
RAYPICK_API void visible_points(const Scene& scene, const Camera& camera,
                                std::span<const glm::dvec3> points, std::span<std::uint8_t> visible,
                                const Query& query = {});

}  // namespace raypick
