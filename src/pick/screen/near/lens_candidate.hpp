// The point that a vertex, an edge or a triangle offers to a cursor through a lens.
//
// An edge appears curved. It is halved until its pieces are about a pixel long, and so as good as
// straight, and the halves that cannot come near enough are dropped.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "pick/camera/lens_distance.hpp"
#include "pick/screen/near/candidate.hpp"

namespace raypick::detail {

// It stands in for both `CursorDistance` and `CandidateFinder`. Shapes are in the space that the
// view has entered. Each thread needs its own.
class LensCandidates {
public:
    LensCandidates(View& view, const LensOptics& lens);

    void set_cursor(const glm::dvec2& cursor);

    [[nodiscard]] std::array<float, bvh::node_width> to_children(const bvh::Node& node) const;
    [[nodiscard]] std::array<float, 3> to_features(const Facet& facet, Feature feature) const;

    std::optional<Candidate> find(const Offer& offer, float limit_px);

private:
    // This is a point of an edge, and how it is seen.
    struct Sample {
        Corner corner;
        glm::dvec3 direction;  // It is in the lens's frame, and of unit length or zero.
        double length;
        glm::dvec2 pixel;
        unsigned outside;  // There is a bit for each reason that it is not in view.
    };

    [[nodiscard]] Sample sample_at(const Corner& corner) const;
    [[nodiscard]] float least_distance(const Sample& a, const Sample& b) const;
    void search(const Sample& a, const Sample& b, int halvings);
    void consider(const Sample& sample);

    View& view_;
    const LensOptics& lens_;
    LensDistance distance_;
    double focal_px_;
    glm::dvec2 cursor_{0, 0};

    std::uint32_t triangle_ = 0;
    std::size_t offer_ = 0;
    float limit_px_ = 0;
    std::optional<Candidate> best_;
};

}  // namespace raypick::detail
