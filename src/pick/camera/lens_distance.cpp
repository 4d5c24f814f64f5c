#include "pick/camera/lens_distance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "scene/kernel_types.hpp"

namespace raypick::detail {
namespace {

constexpr double half_turn = std::numbers::pi;

// This is far more than the rounding of any angle here, or of a point's own direction.
constexpr double angle_margin = 0x1p-30;

double least_scale_of(const bvh::LensMap& map) {
    const auto [x, y] = std::pair(map.pixel_x, map.pixel_y);
    const double sum = std::hypot(x.per_x + y.per_y, y.per_x - x.per_y);
    const double difference = std::hypot(x.per_x - y.per_y, y.per_x + x.per_y);
    return std::abs(sum - difference) / 2;
}

// A point at radius r goes at least R(r) - 3 |p| r^2 out, which grows up to the lens's end.
double view_radius_of(const LensOptics& lens) {
    const bvh::Distortion& distortion = lens.map.distortion;
    double low = 0;
    double high = distortion.end;
    for (int i = 0; i < 24; ++i) {
        const double r = (low + high) / 2;
        const double least = distortion.radius_after(r) - 3 * distortion.tangential_size() * r * r;
        (least > lens.map.corner_radius ? high : low) = r;
    }
    return high;
}

// Gives how far apart two angles are, the short way round, beyond `half_width`.
double gap_between(double a, double b, double half_width) {
    return std::max(0.0, std::abs(std::remainder(a - b, 2 * half_turn)) - half_width);
}

// A cone's axis is `aside` from a pole, as a sine. This gives how far round that pole it reaches.
double half_width_of(double sine, double aside) {
    return sine < aside ? std::asin(sine / aside) + angle_margin : half_turn;
}

}  // namespace

LensDistance::LensDistance(const LensOptics& lens)
    : lens_(lens), least_scale_(least_scale_of(lens.map)), view_radius_(view_radius_of(lens)) {}

void LensDistance::measure_from(const glm::dvec2& pixel) {
    const bvh::Double2 at{pixel.x - lens_.middle.x, pixel.y - lens_.middle.y};
    from_ = {value_at(lens_.map.plane_x, at), value_at(lens_.map.plane_y, at)};
}

double LensDistance::to_ball(const glm::dvec3& centre, double radius) const {
    const double distance = linear::length(centre);
    const double sine = radius / distance + angle_margin;
    if (!(sine < 1)) return 0;
    const glm::dvec3 axis = linear::scaled(centre, 1 / distance);
    return lens_.map.mapping == bvh::Mapping::equirectangular ? to_rectangle(axis, sine)
                                                              : to_sector(axis, sine);
}

double LensDistance::to_box(const bvh::Box& box, const glm::dmat4& eye_from_local) const {
    using namespace linear;
    if (bvh::is_empty(box)) return std::numeric_limits<double>::infinity();
    const glm::dvec3 centre = scaled(add(vector_of(box.lo), vector_of(box.hi)), 0.5);
    const glm::dvec3 half = sub(vector_of(box.hi), centre);
    Basis arms;
    double terms = length(lens_.in_frame(column(eye_from_local, 3)));
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 axis = lens_.in_frame(column(eye_from_local, i));
        arms[i] = scaled(axis, half[i]);
        terms += length(axis) * std::abs(centre[i]);
    }
    const auto& [a, b, c] = arms;
    const double squared_radius =
        dot(a, a) + dot(b, b) + dot(c, c) +
        2 * (std::abs(dot(a, b)) + std::abs(dot(b, c)) + std::abs(dot(c, a)));
    return to_ball(lens_.in_frame(transform_point(eye_from_local, centre)),
                   std::sqrt(squared_radius) + 0x1p-40 * terms);
}

double LensDistance::to_rectangle(const glm::dvec3& axis, double sine) const {
    const double level = std::sqrt(axis.x * axis.x + axis.z * axis.z);
    const double across = gap_between(std::atan2(axis.x, axis.z), 2 * half_turn * from_[0],
                                      half_width_of(sine, level));
    const double down =
        gap_between(std::atan2(axis.y, level), 2 * half_turn * from_[1], std::asin(sine));
    return std::hypot(across * lens_.width / 2, down * lens_.height) / half_turn;
}

double LensDistance::to_sector(const glm::dvec3& axis, double sine) const {
    const bvh::Distortion& distortion = lens_.map.distortion;
    const double aside = std::sqrt(axis.x * axis.x + axis.y * axis.y);
    const double angle = std::atan2(aside, axis.z);
    const double spread = std::asin(sine);
    const auto radius_at = [&](double off_axis) -> double {
        if (lens_.is_radial()) return off_axis;
        return off_axis < half_turn / 2 ? std::tan(off_axis) : infinity;
    };
    const double inner = radius_at(std::max(0.0, angle - spread));
    if (inner > view_radius_) return std::numeric_limits<double>::infinity();
    const double outer = std::min(radius_at(angle + spread), view_radius_);
    const double half_width = half_width_of(sine, aside);

    // The tangential shift is taken at the middle of the sector. Its slope is at most 6 |p| r.
    const double r = (inner + outer) / 2;
    const double x = aside > 0 ? axis.x / aside * r : r;
    const double y = aside > 0 ? axis.y / aside * r : 0;
    const auto [px, py] = distortion.tangential;
    const double from_x = from_[0] - (2 * (px * x + py * y) * x + r * r * px);
    const double from_y = from_[1] - (2 * (px * x + py * y) * y + r * r * py);
    const double shift_error =
        6 * distortion.tangential_size() * outer * (outer - r + r * std::min(half_width, 2.0));

    const double gap = gap_between(std::atan2(from_y, from_x), std::atan2(y, x), half_width);
    const double from_radius = std::sqrt(from_x * from_x + from_y * from_y);
    const double along = from_radius * std::cos(gap);
    const double beyond = std::max(
        {distortion.radius_after(inner) - along, 0.0, along - distortion.radius_after(outer)});
    return std::max(0.0, std::hypot(beyond, from_radius * std::sin(gap)) - shift_error) *
           least_scale_;
}

}  // namespace raypick::detail
