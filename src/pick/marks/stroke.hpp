// A straight piece of a segment, on screen.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "raypick/config.hpp"

namespace raypick::detail {

struct StrokePoint {
    glm::dvec2 pixel;
    double depth;
    double along;  // This is the weight of the segment's second vertex.
};

// It covers the pixels within `radius` of it. Each takes the depth of the nearest point on screen.
struct Stroke {
    StrokePoint a, b;
    double radius;
    bool is_perspective;

    [[nodiscard]] std::optional<StrokePoint> cover(const glm::dvec2& pixel) const {
        const double dx = b.pixel.x - a.pixel.x, dy = b.pixel.y - a.pixel.y;
        const double x = pixel.x - a.pixel.x, y = pixel.y - a.pixel.y;
        const double squared_length = dx * dx + dy * dy;
        // Of a stroke that is seen end-on, the nearer end counts.
        double s = squared_length < 0x1p-48
                       ? (a.depth <= b.depth ? 0 : 1)
                       : std::clamp((x * dx + y * dy) / squared_length, 0.0, 1.0);
        if (!((x - s * dx) * (x - s * dx) + (y - s * dy) * (y - s * dy) <= radius * radius))
            return {};
        if (is_perspective) s = s * a.depth / (s * a.depth + (1 - s) * b.depth);
        return StrokePoint{pixel,
                           std::clamp(a.depth + s * (b.depth - a.depth), std::min(a.depth, b.depth),
                                      std::max(a.depth, b.depth)),
                           a.along + s * (b.along - a.along)};
    }

    // Gives a range of x that holds all that it covers in a row. `reach` is a little over
    // the radius.
    [[nodiscard]] std::pair<double, double> span_in(double row, double reach) const {
        const double dx = b.pixel.x - a.pixel.x, dy = b.pixel.y - a.pixel.y;
        const auto x_at = [&](double y, double if_level) {
            return a.pixel.x +
                   dx * (dy != 0 ? std::clamp((y - a.pixel.y) / dy, 0.0, 1.0) : if_level);
        };
        const double one = x_at(row - reach, 0), other = x_at(row + reach, 1);
        return {std::min(one, other) - reach, std::max(one, other) + reach};
    }
};

}  // namespace raypick::detail
