// The hits that no ray kernel finds: those on section caps, points and lines.
#pragma once

#include <cstddef>
#include <span>

#include "batch/call.hpp"
#include "raypick/camera.hpp"
#include "raypick/lists.hpp"

namespace raypick::detail {

// These merge them into the rows' lists, each of which keeps its nearest `max_hits`.
void add_other_hits(const Call& call, std::span<const Ray> rays, std::size_t max_hits,
                    Lists<Hit>& lists);
void add_other_hits(const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
                    std::size_t max_hits, Lists<Hit>& lists);

}  // namespace raypick::detail
