#include "pick/screen/near/lens_candidate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace raypick::detail {
namespace {

// A piece that leaves the view, or crosses a panorama's seam, is halved this often in all.
constexpr int most_halvings = 44;

}  // namespace

LensCandidates::LensCandidates(View& view, const LensOptics& lens)
    : view_(view), lens_(lens), distance_(lens), focal_px_(lens.focal_px()) {}

void LensCandidates::set_cursor(const glm::dvec2& cursor) {
    cursor_ = cursor;
    distance_.measure_from(cursor);
}

std::array<float, bvh::node_width> LensCandidates::to_children(const bvh::Node& node) const {
    std::array<float, bvh::node_width> bounds{};
    for (int slot = 0; slot < bvh::node_width; ++slot) {
        bounds[slot] =
            rounded_distance(distance_.to_box(bvh::child_box(node, slot), view_.eye_from_local()));
    }
    return bounds;
}

std::array<float, 3> LensCandidates::to_features(const Facet& facet, Feature feature) const {
    std::array<float, 3> bounds{};
    for (std::size_t first = 0; first < count_in(facet, feature); ++first) {
        Aabb around;
        for (std::size_t i = first; i < first + corners_around(feature); ++i)
            around.expand(facet.corners[i % 3].point);
        const bvh::Box box = bvh::box_holding(doubles_of(around.min), doubles_of(around.max));
        bounds[first] = rounded_distance(distance_.to_box(box, view_.eye_from_local()));
    }
    return bounds;
}

// A face is searched for only if the cursor's ray misses it, so its nearest point is on an edge.
std::optional<Candidate> LensCandidates::find(const Offer& offer, float limit_px) {
    triangle_ = offer.triangle;
    offer_ = offer.number;
    limit_px_ = limit_px;
    best_.reset();

    const std::span<const Corner> kept = view_.frustum().clip(offer.corners);
    if (kept.size() == 1) consider(sample_at(kept[0]));
    for (std::size_t i = 0; i < (kept.size() < 3 ? kept.size() / 2 : kept.size()); ++i) {
        Sample a = sample_at(kept[i]);
        Sample b = sample_at(kept[(i + 1) % kept.size()]);
        if (comes_before(b.corner.point, a.corner.point)) std::swap(a, b);
        consider(a);
        consider(b);
        if (least_distance(a, b) <= limit_px_) search(a, b, 0);
    }
    return best_;
}

LensCandidates::Sample LensCandidates::sample_at(const Corner& corner) const {
    const glm::dvec3 from_eye = view_.from_eye(corner.point);
    const glm::dvec3 local = lens_.in_frame(from_eye);
    const glm::dvec2 pixel = lens_.pixel_of(from_eye).value_or(glm::dvec2(infinity));
    return {corner, linear::normalised(local), linear::length(local), pixel,
            lens_.outside_bits(pixel, linear::length(from_eye))};
}

float LensCandidates::least_distance(const Sample& a, const Sample& b) const {
    using namespace linear;
    return rounded_distance(distance_.to_ball(normalised(add(a.direction, b.direction)),
                                              length(sub(a.direction, b.direction)) / 2));
}

// The two ends have been considered already.
void LensCandidates::search(const Sample& a, const Sample& b, int halvings) {
    // An edge that ends at the eye is seen as a point.
    if (!(a.length > 0 && b.length > 0) || halvings == most_halvings) return;
    const auto at_share_of_angle = [&](double share) {
        const double towards_b = share * a.length;
        return sample_at(
            between(a.corner, b.corner, towards_b / (towards_b + (1 - share) * b.length)));
    };
    if (linear::length(linear::sub(a.direction, b.direction)) * focal_px_ <= 1) {
        if ((a.outside & b.outside) != 0) return;
        const glm::dvec2 chord{b.pixel.x - a.pixel.x, b.pixel.y - a.pixel.y};
        const double squared_length = chord.x * chord.x + chord.y * chord.y;
        if ((a.outside | b.outside) == 0 && squared_length <= 4) {
            const double along =
                (cursor_.x - a.pixel.x) * chord.x + (cursor_.y - a.pixel.y) * chord.y;
            if (along > 0 && along < squared_length)
                consider(at_share_of_angle(along / squared_length));
            return;
        }
    }
    const Sample middle = at_share_of_angle(0.5);
    consider(middle);
    const float to_first = least_distance(a, middle);
    const float to_second = least_distance(middle, b);
    if (to_first <= to_second && to_first <= limit_px_) search(a, middle, halvings + 1);
    if (to_second <= limit_px_) search(middle, b, halvings + 1);
    if (to_first > to_second && to_first <= limit_px_) search(a, middle, halvings + 1);
}

void LensCandidates::consider(const Sample& sample) {
    if (sample.outside != 0) return;
    const float distance = screen_distance(sample.pixel, cursor_);
    if (!(distance <= limit_px_)) return;
    const Candidate candidate{distance,     view_.hit_at(sample.corner, triangle_),
                              offer_,       sample.corner,
                              sample.pixel, view_.from_eye(sample.corner.point)};
    if (best_ && !(candidate.rank() < best_->rank())) return;
    best_ = candidate;
    limit_px_ = distance;
}

}  // namespace raypick::detail
