/// \file
/// Solids that need not be perfect: winding numbers, and signed distance.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

/// The most open edges that the objects of one winding query may have in all, each by itself.
inline constexpr std::size_t max_open_edges = std::size_t{1} << 25;

/// Finds the generalised winding number: the solid angle of all the triangles, seen from `point`,
/// over 4 pi. It is 1 inside a closed surface that faces outwards and 0 outside, however that is
/// split into objects, and changes smoothly across a hole. A mirrored object's inside stays its
/// inside.
///
/// It is within 10^-3 of exact, and a value within half that of a whole number is always rounded to
/// it. On a triangle, it is the value just above, in z. A point that is not finite, or is beyond
/// `max_coordinate`, gets 0.
///
/// The first call after a commit takes time in proportion to the objects and their open edges.
///
/// `Query` acts as for `enclosing_object`: the mask and the filter choose whole objects, and a
/// point that a section plane cuts away gets 0. The filter is asked about every open object for
/// every point, so prefer a mask. Throws `Error` for `bounds_only`, for uncommitted edits, and
/// beyond `max_open_edges`.
RAYPICK_API double winding_number(const Scene& scene, const glm::dvec3& point,
                                  const Query& query = {});

/// `numbers[i]` answers `points[i]`. Throws `Error` if the spans differ in length.
RAYPICK_API void winding_number(const Scene& scene, std::span<const glm::dvec3> points,
                                std::span<double> numbers, const Query& query = {});

/// How to tell inside from outside. By either rule, the surface itself is inside.
enum class InsideRule {
    /// The rule of `enclosing_object`. Each object must be closed by itself, and may wind any way.
    even_odd,
    /// The size of `winding_number` is a half or more. The surface may have holes, overlap itself
    /// and be split into objects, but must wind one way.
    winding,
};

/// Says whether the point is inside, by the rule.
RAYPICK_API bool inside(const Scene& scene, const glm::dvec3& point, InsideRule rule,
                        const Query& query = {});

/// Sets `is_inside[i]` to 1 if `points[i]` is inside by the rule, and to 0 if it is not.
RAYPICK_API void inside(const Scene& scene, std::span<const glm::dvec3> points,
                        std::span<std::uint8_t> is_inside, InsideRule rule,
                        const Query& query = {});

/// Options of `signed_distance`.
struct SignedDistanceOptions {
    /// This decides the sign.
    InsideRule rule = InsideRule::winding;
    /// Anything farther is an infinity with the right sign. A tight limit makes the search much
    /// quicker.
    double max_distance = infinity;
};

/// Gives the distance to the nearest triangle, as `nearest_point` finds it, negative where the rule
/// says inside. Both get the query, and it throws `Error` where either would. Points, lines and
/// caps play no part.
RAYPICK_API double signed_distance(const Scene& scene, const glm::dvec3& point,
                                   const SignedDistanceOptions& options = {},
                                   const Query& query = {});

/// `distances[i]` answers `points[i]`. Throws `Error` if the spans differ in length.
RAYPICK_API void signed_distance(const Scene& scene, std::span<const glm::dvec3> points,
                                 std::span<double> distances,
                                 const SignedDistanceOptions& options = {},
                                 const Query& query = {});

}  // namespace raypick
