// Transforms that have the same bits on every machine.
#pragma once

#include "oracle/random.hpp"
#include "raypick/config.hpp"

namespace raypick::scenes {

using oracle::on_circle;
using oracle::Random;

// Where a map projection puts a building site.
inline constexpr glm::dvec3 survey_origin{500000, 5400000, 0};

[[nodiscard]] glm::dmat4 translation(const glm::dvec3& offset);
[[nodiscard]] glm::dmat4 scaling(const glm::dvec3& factors);
[[nodiscard]] glm::dmat4 scaling(double factor);
[[nodiscard]] glm::dmat4 rotation(const glm::dvec3& axis, double turns);

[[nodiscard]] glm::dmat4 random_rotation(Random& random);

// Leaves the origin in place, and sizes within a few times what they were. It is the identity, a
// swap of axes, or a rotation that may also scale, mirror, shear or flatten.
[[nodiscard]] glm::dmat4 random_distortion(Random& random);

}  // namespace raypick::scenes
