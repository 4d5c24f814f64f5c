/// \file
/// What every public header needs: the export macro, and glm with the layout the library was built
/// for.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <type_traits>

/// Marks what a shared library exports. On Windows the C++ libraries are always static.
#if defined(_WIN32)
#define RAYPICK_API
#else
#define RAYPICK_API __attribute__((visibility("default")))
#endif

static_assert(glm::defaultp == glm::packed_highp && sizeof(glm::vec3) == 12 &&
                  sizeof(glm::dvec3) == 24 && sizeof(glm::uvec3) == 12 &&
                  alignof(glm::dmat4) == alignof(double),
              "raypick needs glm's packed, high-precision types: do not define "
              "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES");
// These two would link, and then pass a vector where the library does not look for it.
static_assert(std::is_trivially_copy_constructible_v<glm::vec2>,
              "raypick needs glm's types to be trivial to copy: do not define GLM_FORCE_CTOR_INIT");
static_assert(GLM_CONFIG_SWIZZLE != GLM_SWIZZLE_OPERATOR,
              "raypick needs glm's vectors without swizzle members: do not define "
              "GLM_FORCE_SWIZZLE together with GLM_FORCE_INTRINSICS or an instruction set");
static_assert(std::is_same_v<glm::length_t, int>,
              "raypick needs glm's lengths to be int: do not define GLM_FORCE_SIZE_T_LENGTH");

namespace raypick::detail {

/// The library's own way into the classes below. Not for users.
struct Access;

}  // namespace raypick::detail
