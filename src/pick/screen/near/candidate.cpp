#include "pick/screen/near/candidate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace raypick::detail {

std::optional<Candidate> CandidateFinder::find(const Offer& offer, const glm::dvec2& cursor,
                                               float limit_px) {
    cursor_ = cursor;
    corners_.clear();
    pixels_.clear();
    for (const Corner& corner : view_.frustum().clip(offer.corners)) {
        if (!(view_.w_of(corner.point) > 0)) continue;  // The eye itself has no pixel.
        corners_.push_back(corner);
        pixels_.push_back(view_.pixel_of(corner.point));
    }

    std::optional<Candidate> best;
    const auto consider = [&](const Corner& corner) {
        const glm::dvec2 pixel = view_.pixel_of(corner.point);
        const float distance = screen_distance(pixel, cursor_);
        if (!(distance <= limit_px) || (best && distance > best->distance_px)) return;
        const Candidate candidate{distance,     view_.hit_at(corner, offer.triangle),
                                  offer.number, corner,
                                  pixel,        view_.from_eye(corner.point)};
        if (!best || candidate.rank() < best->rank()) best = candidate;
    };
    const std::size_t count = corners_.size();
    const std::size_t edges = count == 2 ? 1 : count;
    for (std::size_t i = 0; i < edges; ++i) consider(nearest_on_edge(i, (i + 1) % count));
    if (offer.is_face) {
        for (std::size_t i = 2; i < count; ++i) {
            if (const auto corner = under_cursor(0, i - 1, i)) consider(*corner);
        }
    }
    return best;
}

// The point that appears `s` of the way from `a` to `b` on screen.
Corner CandidateFinder::between_on_screen(const Corner& a, const Corner& b, double s) const {
    const double towards_b = s * view_.w_of(a.point);
    return between(a, b, towards_b / (towards_b + (1 - s) * view_.w_of(b.point)));
}

Corner CandidateFinder::nearest_on_edge(std::size_t a, std::size_t b) const {
    if (a == b) return corners_[a];
    if (comes_before(corners_[b].point, corners_[a].point)) std::swap(a, b);
    const double dx = pixels_[b].x - pixels_[a].x;
    const double dy = pixels_[b].y - pixels_[a].y;
    const double length2 = dx * dx + dy * dy;
    if (length2 < 0x1p-48) {  // Seen end-on, it is shorter than a step of distance.
        const auto depth = [&](std::size_t i) {
            return linear::dot(view_.from_eye(corners_[i].point), projection_.forward);
        };
        return corners_[depth(a) <= depth(b) ? a : b];
    }
    const double along = (cursor_.x - pixels_[a].x) * dx + (cursor_.y - pixels_[a].y) * dy;
    return between_on_screen(corners_[a], corners_[b], std::clamp(along / length2, 0.0, 1.0));
}

// The cursor can be within a triangle that its ray, which is rounded, has missed.
std::optional<Corner> CandidateFinder::under_cursor(std::size_t a, std::size_t b,
                                                    std::size_t c) const {
    const double at_a = signed_area(cursor_, pixels_[b], pixels_[c]);
    const double at_b = signed_area(cursor_, pixels_[c], pixels_[a]);
    const double at_c = signed_area(cursor_, pixels_[a], pixels_[b]);
    if (!(at_a * at_b > 0 && at_a * at_c > 0)) return {};
    const Corner foot = between_on_screen(corners_[a], corners_[b], at_b / (at_a + at_b));
    return between_on_screen(foot, corners_[c], at_c / (at_a + at_b + at_c));
}

}  // namespace raypick::detail
