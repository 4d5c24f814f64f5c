// Sets of rays for checking and timing. The same arguments give the same bits on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "raypick/aabb.hpp"
#include "raypick/ray.hpp"

namespace raypick {
class Camera;
}

namespace raypick::oracle {

// Rays from anywhere in `bounds`, in any direction, of unit length. A flat or empty box is first
// given some depth, so that rays cross what it holds.
std::vector<Ray> random_rays(const Aabb& bounds, std::size_t count, std::uint64_t seed = 1);

// Segments between two points anywhere in `bounds`, with `t` from 0 to 1.
std::vector<Ray> random_segments(const Aabb& bounds, std::size_t count, std::uint64_t seed = 1);

// Whole pixels anywhere in the camera's viewport, in no order.
std::vector<glm::vec2> random_pixels(const Camera& camera, std::size_t count,
                                     std::uint64_t seed = 1);

// The ray of each pixel, in the order of `pick_image`.
std::vector<Ray> image_rays(const Camera& camera);

// One turn of a scanner about the y axis. Each of `firings` sends a fan of `beams` rays, 45
// degrees high and level in the middle.
std::vector<Ray> lidar_sweep(const glm::dvec3& origin, std::size_t beams, std::size_t firings);

// A grid of `side` by `side` rays along `direction`, row by row. They start outside `bounds`, and
// cover the middle of its outline. Throws `Error` if `direction` is zero or not finite.
std::vector<Ray> parallel_rays(const Aabb& bounds, const glm::dvec3& direction, std::size_t side);

}  // namespace raypick::oracle
