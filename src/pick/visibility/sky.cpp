#include "pick/visibility/sky.hpp"

#include <algorithm>

#include "base/linear.hpp"
#include "batch/order/median_split.hpp"

namespace raypick::detail {

std::vector<SkyPart> cut_sky(std::span<const glm::vec3> directions, double max_distance) {
    std::vector<PlacedRow<3>> rows;
    rows.reserve(directions.size());
    for (std::uint32_t row = 0; row < directions.size(); ++row) {
        const glm::dvec3 direction = linear::in_double(directions[row]);
        if (!linear::is_finite(direction) || linear::length(direction) == 0) continue;
        const glm::vec3 unit = linear::in_float(linear::normalised(direction));
        rows.push_back({{unit.x, unit.y, unit.z}, row});
    }
    split_at_medians<3>(rows, bvh::packet_size);

    std::vector<SkyPart> parts((rows.size() + bvh::dome_rays - 1) / bvh::dome_rays);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        SkyPart& part = parts[at / bvh::dome_rays];
        const unsigned i = part.dome.count++;
        const glm::vec3& direction = directions[rows[at].row];
        part.dome.directions[i] = {direction.x, direction.y, direction.z};
        part.dome.t_max[i] =
            static_cast<float>(max_distance / linear::length(linear::in_double(direction)));
        part.places[i] = rows[at].row;
        part.all[i / bvh::fan_rays] |= std::uint64_t{1} << i % bvh::fan_rays;
    }
    return parts;
}

}  // namespace raypick::detail
