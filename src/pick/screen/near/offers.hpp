// What a facet offers to a cursor: its face, or its edges, vertices or midpoints, and the edges and
// corners that sections make of it.
#pragma once

#include <cstddef>
#include <optional>

#include "base/function_ref.hpp"
#include "pick/screen/near/candidate.hpp"
#include "scene/object_table.hpp"

namespace raypick::detail {

struct OfferRules {
    Feature feature = Feature::face;
    std::optional<double> crease_chord = {};  // With this, only model edges count.
    bool section_edges = false;
};

// Visits the offer with this number or, for `first_section_offer`, all that the sections make. The
// sections must have entered the facet's space.
void for_each_offer(const Object& object, const Facet& facet, std::size_t number,
                    const OfferRules& rules, Clipper& sections,
                    base::FunctionRef<void(const Offer&)> visit);

}  // namespace raypick::detail
