// The directions of a study, cut into domes of neighbours.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bvh/trace/dome_task.hpp"
#include "raypick/config.hpp"

namespace raypick::detail {

struct SkyPart {
    bvh::DomeDirections dome;
    std::array<std::uint32_t, bvh::dome_rays> places;  // These are among the caller's directions.
    bvh::DomeSet all;
};

// Leaves out the directions that are zero or not finite. Their count must have been checked.
std::vector<SkyPart> cut_sky(std::span<const glm::vec3> directions, double max_distance);

}  // namespace raypick::detail
