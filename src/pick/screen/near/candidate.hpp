// The point that a vertex, an edge or a triangle offers to a cursor.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "pick/screen/view.hpp"

namespace raypick::detail {

// This says what each triangle, segment or point offers.
enum class Feature { face, edge, vertex, midpoint };

// A facet's offers are numbered by the corner that is the vertex, or starts the edge. Those that
// sections make come from this number on.
inline constexpr std::size_t first_section_offer = 3;

// An offer is a point, a segment or a polygon of a facet, which the sections have been applied to.
struct Offer {
    std::span<const Corner> corners;
    bool is_face;
    std::uint32_t triangle;
    std::size_t number;
};

// A point that the cursor may take.
struct Candidate {
    float distance_px;
    Hit hit;
    std::size_t offer;
    Corner corner;
    glm::dvec2 pixel;
    glm::dvec3 from_eye;

    [[nodiscard]] auto rank() const {
        return std::tuple(distance_px, hit.t, hit.object, hit.triangle, offer);
    }
};

// Rounds a distance to steps of 2^-20 pixels. Points that are in line with the eye, such as a box's
// corners in a front view, then tie whatever the rounding of their pixels, and the nearer one wins.
inline float rounded_distance(double pixels) {
    constexpr double rounder = 0x1p32;
    return static_cast<float>((pixels + rounder) - rounder);
}

inline float screen_distance(const glm::dvec2& a, const glm::dvec2& b) {
    return rounded_distance(std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)));
}

// Says how many of a feature a facet has.
inline std::size_t count_in(const Facet& facet, Feature feature) {
    if (feature == Feature::vertex) return facet.corner_count;
    return feature == Feature::face ? 1 : facet.corner_count == 3 ? 3 : facet.corner_count - 1;
}

// Says how many corners lie around each.
inline std::size_t corners_around(Feature feature) {
    return feature == Feature::face ? 3 : feature == Feature::vertex ? 1 : 2;
}

// These formulas alone decide an answer. Each thread needs its own finder.
class CandidateFinder {
public:
    CandidateFinder(View& view, const Projection& projection)
        : view_(view), projection_(projection) {}

    // Gives the offer's point that is nearest on screen, within the view, unless that is farther
    // than `limit_px`. The offer is in the space that the view has entered.
    std::optional<Candidate> find(const Offer& offer, const glm::dvec2& cursor, float limit_px);

private:
    [[nodiscard]] Corner between_on_screen(const Corner& a, const Corner& b, double s) const;
    [[nodiscard]] Corner nearest_on_edge(std::size_t a, std::size_t b) const;
    [[nodiscard]] std::optional<Corner> under_cursor(std::size_t a, std::size_t b,
                                                     std::size_t c) const;

    View& view_;
    const Projection& projection_;
    glm::dvec2 cursor_{0, 0};
    std::vector<Corner> corners_;
    std::vector<glm::dvec2> pixels_;
};

}  // namespace raypick::detail
