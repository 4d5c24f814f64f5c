// Trigonometry from arithmetic and square roots alone, so that it has the same bits with any C
// library. Each result is within a few times 2^-52 of exact.
#pragma once

#include "raypick/config.hpp"

namespace raypick::base {

// The angle must be within pi of zero.
glm::dvec2 cos_and_sin(double angle);

// Gives the cosine and sine of any number of full turns.
glm::dvec2 on_circle(double turns);

// This is `atan2(y, x)` for finite values, but that it ignores the signs of zeros.
double angle_of(double x, double y);

}  // namespace raypick::base
