#include "pick/screen/near/cursor_distance.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace raypick::detail {
namespace {

// A candidate's pixel and a bound each come from under 30 roundings of terms whose sizes
// `Functions::error` sums, so this leaves a factor of 8 to spare.
constexpr double error_per_size = 0x1p-44;

// This is a corner's homogeneous pixel, and its pixel if w is positive.
struct Projected {
    double x, y, w;
    glm::dvec2 pixel;
    double error;
};

double squared_length(const glm::dvec2& v) { return v.x * v.x + v.y * v.y; }

glm::dvec2 nearest_on_segment(const glm::dvec2& a, const glm::dvec2& b) {
    const glm::dvec2 edge{b.x - a.x, b.y - a.y};
    const double along = -(a.x * edge.x + a.y * edge.y) / squared_length(edge);
    const double s = along > 0 ? std::min(along, 1.0) : 0;
    return {a.x + s * edge.x, a.y + s * edge.y};
}

// Gives the bound along `towards`, or zero if a corner is not clearly on that side of the cursor.
float least_along(const glm::dvec2& towards, std::span<const Projected> corners) {
    const double length = std::sqrt(squared_length(towards));
    if (!(length > 0)) return 0;
    double least = infinity;
    for (const Projected& corner : corners) {
        const double along = corner.x * towards.x + corner.y * towards.y - corner.error * length;
        if (!(along > 0)) return 0;
        if (corner.w > 0) least = std::min(least, along / (corner.w * length));
    }
    return rounded_distance(least);
}

// This takes no division. The limit has room for rounding a distance.
bool lie_to_one_side(std::span<const Projected> corners, float limit_px) {
    const double limit = (limit_px + 0x1p-19) * (1 + 0x1p-22);
    unsigned sides = 0xf;
    for (const Projected& corner : corners) {
        const double reach = limit * corner.w + corner.error;
        sides &= (corner.x > reach ? 1U : 0U) | (corner.x < -reach ? 2U : 0U) |
                 (corner.y > reach ? 4U : 0U) | (corner.y < -reach ? 8U : 0U);
    }
    return sides != 0;
}

}  // namespace

CursorDistance::CursorDistance(const Projection& projection, const glm::dvec2& cursor) {
    from_eye_.x = combine(1, projection.x, -cursor.x, projection.w);
    from_eye_.y = combine(1, projection.y, -cursor.y, projection.w);
    from_eye_.w = projection.w;
    // An error in w counts as many times as a pixel in the viewport, or its distance, is large.
    from_eye_.error = combine(
        error_per_size, combine(1, sizes_of(projection.x), 1, sizes_of(projection.y)),
        2 * error_per_size * (projection.width + projection.height), sizes_of(projection.w));
}

void CursorDistance::enter(const glm::dmat4& eye_from_local) {
    const glm::dmat4 sizes{sizes_of(eye_from_local[0]), sizes_of(eye_from_local[1]),
                           sizes_of(eye_from_local[2]), sizes_of(eye_from_local[3])};
    local_ = {pulled_back(from_eye_.x, eye_from_local), pulled_back(from_eye_.y, eye_from_local),
              pulled_back(from_eye_.w, eye_from_local), pulled_back(from_eye_.error, sizes)};
}

// It tries three choices of e: along each axis of the screen, which suits long boxes, and towards
// the box's centre, which suits small ones. It divides by the box's greatest w.
std::array<float, bvh::node_width> CursorDistance::to_children(const bvh::Node& node) const {
    std::array<float, bvh::node_width> bounds{};
    for (int slot = 0; slot < bvh::node_width; ++slot) {
        const bvh::Box box = bvh::child_box(node, slot);
        const glm::dvec3 centre =
            linear::scaled(linear::add(vector_of(box.lo), vector_of(box.hi)), 0.5);
        const glm::dvec3 half = linear::sub(vector_of(box.hi), centre);
        const auto swing = [&](const Plane& p) {
            return linear::dot(linear::sizes_of(normal_of(p)), half);
        };
        const double error = value_at(local_.error, linear::add(linear::sizes_of(centre), half));

        const glm::dvec2 middle{value_at(local_.x, centre), value_at(local_.y, centre)};
        const glm::dvec2 by_axes{std::max(0.0, std::abs(middle.x) - swing(local_.x)),
                                 std::max(0.0, std::abs(middle.y) - swing(local_.y))};
        const double length = std::sqrt(squared_length(middle));
        const double by_centre =
            length - swing(combine(middle.x, local_.x, middle.y, local_.y)) / length;
        const double least = std::max(std::sqrt(squared_length(by_axes)), by_centre) - error;
        const double most_w = value_at(local_.w, centre) + swing(local_.w);
        bounds[slot] = most_w > 0 ? rounded_distance(std::max(0.0, least) / most_w) : infinity;
    }
    return bounds;
}

float CursorDistance::to_nearest(const bvh::PointLeaf& leaf, const bvh::Box& box) const {
    const double least_w = lowest_in(local_.w, box);
    if (!(least_w > 0)) return 0;
    double least = infinity;
    for (unsigned i = 0; i < leaf.count; ++i) {
        const glm::dvec3 point = vector_of(bvh::point_in(leaf, i));
        const double w = value_at(local_.w, point);
        least =
            std::min(least, squared_length({value_at(local_.x, point), value_at(local_.y, point)}) /
                                (w * w));
    }
    return rounded_distance(
        std::max(0.0, std::sqrt(least) - value_at(local_.error, largest_sizes_in(box)) / least_w));
}

std::array<float, 3> CursorDistance::to_features(const Facet& facet, Feature feature,
                                                 float limit_px) const {
    std::array<Projected, 4> corners{};  // The first is repeated at the end.
    for (std::size_t i = 0; i < facet.corner_count; ++i) {
        const glm::dvec3 point = facet.corners[i].point;
        const double x = value_at(local_.x, point);
        const double y = value_at(local_.y, point);
        const double w = value_at(local_.w, point);
        corners[i] = {x, y, w, {0, 0}, value_at(local_.error, linear::sizes_of(point))};
    }
    const std::span<Projected> used(corners.data(), facet.corner_count);
    if (lie_to_one_side(used, limit_px)) return {infinity, infinity, infinity};
    for (Projected& corner : used) corner.pixel = {corner.x / corner.w, corner.y / corner.w};
    corners[facet.corner_count] = corners[0];

    std::array<glm::dvec2, 3> nearest{};
    for (std::size_t i = 0; i < facet.corner_count; ++i) {
        nearest[i] = feature == Feature::vertex
                         ? corners[i].pixel
                         : nearest_on_segment(corners[i].pixel, corners[i + 1].pixel);
        if (feature == Feature::face && squared_length(nearest[i]) < squared_length(nearest[0]))
            nearest[0] = nearest[i];
    }
    std::array<float, 3> bounds{};
    for (std::size_t i = 0; i < count_in(facet, feature); ++i)
        bounds[i] = least_along(nearest[i], {&corners[i], corners_around(feature)});
    return bounds;
}

}  // namespace raypick::detail
