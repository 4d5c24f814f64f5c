// The surfaces at picks.
#pragma once

#include <optional>
#include <span>

#include "raypick/camera.hpp"
#include "scene/surface/describe.hpp"

namespace raypick::detail {

// With no pixels, the hits are those of the whole image.
void describe_picks(const Scene& scene, const Camera& camera,
                    std::optional<std::span<const glm::vec2>> pixels, std::span<const Hit> hits,
                    const SurfaceColumns& columns, const Query& query);

}  // namespace raypick::detail
