#include "pick/screen/near/offers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/cancel.hpp"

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

void for_each_cap_offer(std::span<const Plane> planes, const bvh::World& world, Feature feature,
                        base::FunctionRef<void(const Offer&)> visit) {
    using namespace linear;
    const auto local = [&](std::size_t i) {
        return unit_plane(relative_to(planes[i], vector_of(world.centre)));
    };
    const double reach = 2 * (length(vector_of(world.box.lo)) + length(vector_of(world.box.hi)));
    for (std::size_t i = 0; i < planes.size(); ++i) {
        base::check_cancelled();
        for (std::size_t j = 0; j < i; ++j) {
            const Plane a = local(i), b = local(j);
            const glm::dvec3 way = cross(normal_of(a), normal_of(b));
            if (!(dot(way, way) > 0x1p-60)) continue;
            const glm::dvec3 foot =
                scaled(cross(sub(scaled(normal_of(a), b.w), scaled(normal_of(b), a.w)), way),
                       1 / dot(way, way));
            const glm::dvec3 along = normalised(way);
            std::array<double, 2> ends{-reach, reach};
            for (std::size_t k = 0; k < planes.size(); ++k) {
                if (k == i || k == j) continue;
                const double height = value_at(local(k), foot),
                             climb = dot(normal_of(local(k)), along);
                if (climb > 0x1p-40) ends[0] = std::max(ends[0], -height / climb);
                if (climb < -0x1p-40) ends[1] = std::min(ends[1], -height / climb);
                if (std::abs(climb) <= 0x1p-40 && height < -0x1p-40 * reach) ends[1] = -2 * reach;
            }
            if (!(ends[0] <= ends[1])) continue;
            const std::array corners{Corner{add(foot, scaled(along, ends[0])), 0, 0},
                                     Corner{add(foot, scaled(along, ends[1])), 0, 0}};
            if (feature == Feature::edge)
                visit({corners, false, cap_triangle, first_section_offer});
            for (std::size_t end = 0; end < 2 && feature == Feature::vertex; ++end) {
                if (std::abs(ends[end]) < reach)
                    visit({{&corners[end], 1}, false, cap_triangle, first_section_offer});
            }
        }
    }
}

}  // namespace raypick::detail
