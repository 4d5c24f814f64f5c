#include "base/trigonometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raypick::base {

glm::dvec2 cos_and_sin(double angle) {
    double cosine = 1;
    double sine = 1;
    for (int n = 30; n > 0; n -= 2) {  // pi^32 / 32! is below 2^-64.
        cosine = 1 - cosine * angle * angle / (n * (n - 1));
        sine = 1 - sine * angle * angle / (n * (n + 1));
    }
    return {cosine, sine * angle};
}

glm::dvec2 on_circle(double turns) {
    return cos_and_sin(2 * std::numbers::pi * (turns - std::round(turns)));
}

double angle_of(double x, double y) {
    const double longer = std::max(std::fabs(x), std::fabs(y));
    if (longer == 0) return 0;
    double tangent = std::min(std::fabs(x), std::fabs(y)) / longer;
    // Halving the angle twice leaves a tangent below 0.2, and 0.2^22 / 23 is below 2^-55.
    for (int i = 0; i < 2; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
    double series = 0;
    for (int n = 21; n > 0; n -= 2) series = 1.0 / n - series * (tangent * tangent);
    double angle = 4 * tangent * series;
    if (std::fabs(y) > std::fabs(x)) angle = std::numbers::pi / 2 - angle;
    if (x < 0) angle = std::numbers::pi - angle;
    return y < 0 ? -angle : angle;
}

}  // namespace raypick::base
