#include "bvh/rays/lens.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/trigonometry.hpp"

namespace raypick::bvh {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

// A perspective lens ends 0.06 degrees short of a right angle, so that floats can hold s^4.
constexpr double greatest_tangent = 1024;

double radius_of(const Double2& a) { return std::sqrt(a[0] * a[0] + a[1] * a[1]); }

Affine<float> in_floats(const Affine<double>& value) {
    return {static_cast<float>(value.at_centre), static_cast<float>(value.per_x),
            static_cast<float>(value.per_y)};
}

// Interpolates the radial part's inverse at Chebyshev's nodes, up to a distorted radius.
void fit_guess(FloatLens& floats, Distortion radial, double radius) {
    constexpr int count = std::tuple_size_v<decltype(floats.guess)>;
    radial.tangential = {};
    std::array<double, count> nodes{};
    std::array<double, count> differences{};
    for (int i = 0; i < count; ++i) {
        nodes[i] = (1 - base::cos_and_sin(std::numbers::pi * (i + 0.5) / count).x) / 2;
        const double distorted = radius * std::sqrt(nodes[i]);
        differences[i] = radial.undo({distorted, 0}).value_or(Double2{distorted})[0] / distorted;
    }
    for (int order = 1; order < count; ++order) {
        for (int i = count - 1; i >= order; --i)
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
    }
    std::array<double, count> powers{};
    for (int i = count - 1; i >= 0; --i) {
        for (int k = count - 1; k > 0; --k) powers[k] = powers[k - 1] - nodes[i] * powers[k];
        powers[0] = differences[i] - nodes[i] * powers[0];
    }
    for (int i = 0; i < count; ++i) floats.guess[i] = static_cast<float>(powers[i]);
    floats.guess_scale = static_cast<float>(1 / (radius * radius));
}

FloatLens in_floats(const LensMap& lens) {
    const Distortion& distortion = lens.distortion;
    FloatLens floats{};
    floats.plane_x = in_floats(lens.plane_x);
    floats.plane_y = in_floats(lens.plane_y);
    if (lens.mapping == Mapping::equirectangular) return floats;

    for (std::size_t i = 0; i < floats.excess.size(); ++i) {
        floats.excess[i] = static_cast<float>(distortion.numerator[i] - distortion.denominator[i]);
        floats.denominator[i] = static_cast<float>(distortion.denominator[i]);
        floats.has_denominator |= distortion.denominator[i] != 0;
    }
    const double squared_end = distortion.end * distortion.end;
    floats.squared_end = static_cast<float>(squared_end);

    // With t = |p| end^2, the end's point in a direction w goes R + 3 end^2 p . w along w, and up
    // to t across it. That lengthens it by t^2 / 2 (R - 3 t), and turns it by t / (R - 3 t), which
    // changes the second term by 3 t times as much. R is over 3 t, by the end's definition.
    const double radial = distortion.radius_after(distortion.end);
    const double t = distortion.tangential_size() * squared_end;
    const double reach = radial + std::min(3.5 * t * t / std::fabs(radial - 3 * t), 6 * t);
    floats.reach = static_cast<float>(std::min(reach * (1 + 0x1p-20), 0x1p60));
    for (std::size_t i = 0; i < 2; ++i) {
        floats.tangential[i] = static_cast<float>(distortion.tangential[i]);
        floats.reach_shift[i] = static_cast<float>(3 * squared_end * distortion.tangential[i]);
    }

    fit_guess(floats, distortion, std::min(lens.corner_radius, radial));
    return floats;
}

std::optional<Double2> on_plane(const LensMap& lens, const Double3& direction) {
    const auto [x, y, z] = direction;
    if (!std::isfinite(x + y + z) || direction == Double3{}) return {};
    if (lens.mapping == Mapping::equirectangular) {
        const double longitude = base::angle_of(z, x) / full_turn;
        return Double2{longitude < 0.5 ? longitude : -0.5,
                       base::angle_of(radius_of({x, z}), y) / full_turn};
    }
    Double2 point{x / z, y / z};
    if (lens.mapping == Mapping::equidistant) {
        const double aside = radius_of({x, y});
        const double angle = base::angle_of(z, aside);
        point = aside > 0 ? Double2{x / aside * angle, y / aside * angle} : Double2{angle, 0};
    } else if (!(z > 0)) {
        return {};
    }
    if (!(radius_of(point) <= lens.distortion.end)) return {};
    return lens.distortion.apply(point);
}

}  // namespace

LensMap make_lens_map(Mapping mapping, const Distortion& distortion, const Affine<double>& pixel_x,
                      const Affine<double>& pixel_y, int width, int height) {
    const double determinant = pixel_x.per_x * pixel_y.per_y - pixel_x.per_y * pixel_y.per_x;
    const auto undoing = [&](double per_x, double per_y) -> Affine<double> {
        return {-(per_x * pixel_x.at_centre + per_y * pixel_y.at_centre) / determinant,
                per_x / determinant, per_y / determinant};
    };
    LensMap lens{mapping,
                 distortion,
                 undoing(pixel_y.per_y, -pixel_x.per_y),
                 undoing(-pixel_y.per_x, pixel_x.per_x),
                 pixel_x,
                 pixel_y,
                 0,
                 {}};
    lens.distortion.end =
        end_of(distortion, mapping == Mapping::perspective ? greatest_tangent : std::numbers::pi);
    for (const double x : {-width / 2.0, width / 2.0}) {
        for (const double y : {-height / 2.0, height / 2.0}) {
            const Double2 corner{value_at(lens.plane_x, {x, y}), value_at(lens.plane_y, {x, y})};
            lens.corner_radius = std::max(lens.corner_radius, radius_of(corner));
        }
    }
    lens.floats = in_floats(lens);
    return lens;
}

std::optional<Double3> direction_through(const LensMap& lens, const Double2& pixel) {
    const Double2 target{value_at(lens.plane_x, pixel), value_at(lens.plane_y, pixel)};
    if (lens.mapping == Mapping::equirectangular) {
        const glm::dvec2 longitude = base::on_circle(target[0]);
        const glm::dvec2 latitude = base::on_circle(target[1]);
        return Double3{latitude.x * longitude.y, latitude.y, latitude.x * longitude.x};
    }
    const std::optional<Double2> point = lens.distortion.undo(target);
    if (!point) return {};
    const auto [x, y] = *point;
    const double angle = radius_of(*point);
    if (lens.mapping == Mapping::perspective || angle == 0) return Double3{x, y, 1};
    const glm::dvec2 turned = base::cos_and_sin(angle);
    return Double3{x / angle * turned.y, y / angle * turned.y, turned.x};
}

std::optional<Double2> pixel_through(const LensMap& lens, const Double3& direction) {
    const std::optional<Double2> point = on_plane(lens, direction);
    if (!point) return {};
    return Double2{value_at(lens.pixel_x, *point), value_at(lens.pixel_y, *point)};
}

}  // namespace raypick::bvh
