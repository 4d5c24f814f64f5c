// What a facet offers to a cursor: its face, or its edges, vertices or midpoints, and the edges and
// corners that sections make of it.
#pragma once

#include <cstddef>
#include <span>

#include "base/function_ref.hpp"
#include "pick/screen/near/candidate.hpp"

namespace raypick::detail {

// This is for a facet all of whose sides count as edges. Bit k is the side from corner k on.
inline constexpr unsigned all_sides = 0b111;

// Gives a bit for each offer that a facet makes, by its number, given the sides that are edges.
inline unsigned offers_of(const Facet& facet, Feature feature, unsigned edges) {
    const unsigned ends = feature == Feature::vertex ? edges << 1 | edges >> 2 : 0;
    return (edges | ends) & ((1U << count_in(facet, feature)) - 1);
}

// Visits the offer with this number or, for `first_section_offer`, all that the sections make. The
// sections must have entered the facet's space.
void for_each_offer(const Facet& facet, Feature feature, unsigned edges, std::size_t number,
                    Clipper& sections, base::FunctionRef<void(const Offer&)> visit);

// Visits the edges, or the corners, of what the planes keep, within the world's box. Those are
// where caps can meet. They are in the top level's space.
void for_each_cap_offer(std::span<const Plane> planes, const bvh::World& world, Feature feature,
                        base::FunctionRef<void(const Offer&)> visit);

}  // namespace raypick::detail
