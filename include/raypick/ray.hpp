// Rays, and what they hit.
#pragma once

#include <cstdint>
#include <limits>

#include "raypick/config.hpp"

namespace raypick {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// 0, 1, 2, ... in the order of `Scene::add`. An id is never reused.
enum class ObjectId : std::uint32_t {};

inline constexpr ObjectId no_object{0xffffffff};
inline constexpr std::uint32_t no_triangle = 0xffffffff;

/// The points `origin + t * direction` with `t_min <= t <= t_max`, in world space.
///
/// The direction need not have unit length, so `t` is a distance only when it has. A bad ray
/// (non-finite origin or direction, zero direction, NaN or negative `t_min`, NaN `t_max`) misses.
struct RAYPICK_API Ray {
    glm::dvec3 origin{0, 0, 0};
    glm::vec3 direction{0, 0, 0};
    float t_min = 0;
    float t_max = infinity;

    /// The point at `t`.
    [[nodiscard]] glm::dvec3 at(double t) const;

    /// The same ray in another space. The direction is not renormalised, so every `t` still names
    /// the same point. `matrix` must be affine.
    [[nodiscard]] Ray transformed(const glm::dmat4& matrix) const;

    bool operator==(const Ray&) const = default;
};

/// Where a ray met a triangle. Every miss equals `Hit{}`.
///
/// The point is `(1 - u - v) v0 + u v1 + v v2`, and is always in the triangle. `t` is within 2^-16
/// of exact, relatively. `surface` gives the point, the normals and the rest.
struct Hit {
    float t = infinity;
    float u = 0;
    float v = 0;
    std::uint32_t triangle = no_triangle;  ///< The caller's own number, within the object's mesh.
    ObjectId object = no_object;

    explicit operator bool() const { return object != no_object; }
    bool operator==(const Hit&) const = default;
};

}  // namespace raypick
