/// \file
/// Rays, and what they hit.
#pragma once

#include <cstdint>
#include <limits>

#include "raypick/config.hpp"

namespace raypick {

/// The `t` of a miss, and the limit that is none.
inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// 0, 1, 2, ... in the order of `Scene::add`. An id is never reused.
enum class ObjectId : std::uint32_t {};

/// The object of a miss.
inline constexpr ObjectId no_object{0xffffffff};
/// The triangle of a miss, and of a hit on a box.
inline constexpr std::uint32_t no_triangle = 0xffffffff;
/// The triangle of a hit on a cut face, with `Query::cap_sections`.
inline constexpr std::uint32_t cap_triangle = 0xfffffffe;

/// The points `origin + t * direction` with `t_min <= t <= t_max`, in world space.
///
/// The direction need not have unit length, so `t` is a distance only when it has. A bad ray
/// (non-finite origin or direction, zero direction, NaN or negative `t_min`, NaN `t_max`) misses.
struct RAYPICK_API Ray {
    glm::dvec3 origin{0, 0, 0};    ///< In double, so that it keeps its detail far from the origin.
    glm::vec3 direction{0, 0, 0};  ///< Of any length but zero.
    float t_min = 0;               ///< The least `t` that can hit.
    float t_max = infinity;        ///< The greatest.

    /// The point at `t`.
    [[nodiscard]] glm::dvec3 at(double t) const;

    /// The same ray in another space. The direction is not renormalised, so every `t` still names
    /// the same point. `matrix` must be affine.
    [[nodiscard]] Ray transformed(const glm::dmat4& matrix) const;

    /// Compares every field.
    bool operator==(const Ray&) const = default;
};

/// Where a ray met a triangle. Every miss equals `Hit{}`.
///
/// The point is `(1 - u - v) v0 + u v1 + v v2`, and is always in the triangle. `t` is within 2^-16
/// of exact, relatively. `surface` gives the point, the normals and the rest. A pick may also hit
/// `Points` or `Lines`, and `triangle` is then the point's or the segment's number.
struct Hit {
    float t = infinity;                    ///< The ray's parameter.
    float u = 0;                           ///< The weight of the triangle's second vertex.
    float v = 0;                           ///< The weight of its third.
    std::uint32_t triangle = no_triangle;  ///< The caller's own number, within the object's mesh.
    ObjectId object = no_object;           ///< The object that has the triangle.

    /// False for a miss.
    explicit operator bool() const { return object != no_object; }
    /// Compares every field.
    bool operator==(const Hit&) const = default;
};

}  // namespace raypick
