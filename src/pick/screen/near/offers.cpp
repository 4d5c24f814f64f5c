#include "pick/screen/near/offers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace raypick::detail {
namespace {

// Clipping rounds a corner's weights by far less than this.
bool lies_on_side(const Corner& corner, std::size_t side) {
    return std::abs(side == 0   ? corner.v
                    : side == 1 ? 1 - corner.u - corner.v
                                : corner.u) <= 0x1p-40;
}

// A plane makes nothing of a facet that lies in it.
void for_each_section_offer(const Facet& facet, Feature feature, unsigned edges, Clipper& sections,
                            base::FunctionRef<void(const Offer&)> visit) {
    double size = 0;
    for (const Corner& corner : facet.corners) size = std::max(size, linear::length(corner.point));
    const auto planes_at = [&](const Corner& corner) {
        return sections.planes_through(corner.point, size);
    };
    const auto planes_along = [&](std::size_t side) {
        return planes_at(facet.corners[side]) & planes_at(facet.corners[(side + 1) % 3]);
    };
    const std::uint64_t cutting = ~(planes_along(0) & planes_along(1));

    const std::span<const Corner> kept = sections.clip(facet.polygon());
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const std::uint64_t planes = planes_at(kept[i]) & cutting;
        const std::array ends{kept[i], kept[(i + 1) % kept.size()]};
        if (feature == Feature::edge) {
            if (facet.corner_count == 3 && ends[0].point != ends[1].point &&
                (planes & planes_at(ends[1])) != 0)
                visit({ends, false, facet.triangle, first_section_offer + i});
            continue;
        }
        bool is_corner = std::popcount(planes) > 1;
        for (std::size_t side = 0; side < count_in(facet, Feature::edge) && !is_corner; ++side)
            is_corner = lies_on_side(kept[i], side) && (planes & ~planes_along(side)) != 0 &&
                        (edges >> side & 1) != 0;
        if (is_corner) visit({{ends.data(), 1}, false, facet.triangle, first_section_offer + i});
    }
}

}  // namespace

void for_each_offer(const Facet& facet, Feature feature, unsigned edges, std::size_t number,
                    Clipper& sections, base::FunctionRef<void(const Offer&)> visit) {
    if (number == first_section_offer)
        return for_each_section_offer(facet, feature, edges, sections, visit);
    std::array corners{facet.corners[number], facet.corners[(number + 1) % 3],
                       facet.corners[(number + 2) % 3]};
    std::size_t count = corners_around(feature);
    if (feature == Feature::midpoint) {
        const bool swapped = comes_before(corners[1].point, corners[0].point);
        corners[0] = between(corners[swapped ? 1 : 0], corners[swapped ? 0 : 1], 0.5);
        count = 1;
    }
    visit(
        {sections.clip({corners.data(), count}), feature == Feature::face, facet.triangle, number});
}

}  // namespace raypick::detail
