// What every public header needs: the export macro, and glm with the layout the library was built
// for.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#define RAYPICK_API __attribute__((visibility("default")))

static_assert(glm::defaultp == glm::packed_highp && sizeof(glm::vec3) == 12 &&
                  sizeof(glm::dvec3) == 24 && sizeof(glm::uvec3) == 12 &&
                  alignof(glm::dmat4) == alignof(double),
              "raypick needs glm's packed, high-precision types: do not define "
              "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES or a GLM_PRECISION_* macro");

namespace raypick::detail {

/// The library's own way into the classes below. Not for users.
struct Access;

}  // namespace raypick::detail
