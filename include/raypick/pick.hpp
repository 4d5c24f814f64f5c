/// \file
/// What a camera's pixels hit.
#pragma once

#include <span>

#include "raypick/camera.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"

namespace raypick {

/// Finds what is drawn at a pixel: the nearest of the faces, discs and strokes that cover it. Where
/// that is no point or line, it is `raycast(scene, camera.ray(pixel))`, bit for bit. So `t` is the
/// distance from the ray's origin: for a point or a line, to where the ray reaches its depth. One
/// that lies on a face, and whose centre nothing hides, is drawn over that face.
///
/// Pixel (0, 0) is the centre of the top-left pixel, and y grows down. A pixel outside the viewport
/// is a miss. In a scene of triangles alone, the call allocates nothing.
RAYPICK_API Hit pick(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                     const Query& query = {});

/// Picks many pixels, in any order. `hits[i]` answers `pixels[i]`.
/// Throws `Error` if the spans differ in length, and leaves `hits` untouched.
RAYPICK_API void pick(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
                      std::span<Hit> hits, const Query& query = {});

/// Picks every pixel. Element `y * width + x` answers pixel (x, y), and that is also its row for
/// `Query::skips` and `Query::filter`. Throws `Error` if the span has another length.
RAYPICK_API void pick_image(const Scene& scene, const Camera& camera,
                            std::span<Hit> rows_from_the_top, const Query& query = {});

}  // namespace raypick
