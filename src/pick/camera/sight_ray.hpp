// Rays that end at a given point.
#pragma once

#include <optional>

#include "raypick/camera.hpp"

namespace raypick::detail {

// The ray is at `b` at its `t_max`, which is 1. A way that overflows a float gives no ray.
std::optional<Ray> ray_between(const glm::dvec3& a, const glm::dvec3& b, double start = 0);

// The ray begins on the near plane, and is at the point at its `t_max`.
std::optional<Ray> sight_ray(const Camera& camera, const glm::dvec3& point);

// Gives the pixel that the view axis passes through.
glm::vec2 axis_pixel(const Camera& camera);

}  // namespace raypick::detail
