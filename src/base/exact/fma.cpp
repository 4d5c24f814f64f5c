#include "base/exact/fma.hpp"

#include <algorithm>

namespace raypick::base {
namespace {

// Gives the rounded result, and a low part that has the sign of what the rounding took. The product
// must be exact.
Parts fused_parts(double a, double b, double c) {
    const Parts product = two_product(a, b);
    const Parts sum = two_sum(c, product.high);
    return two_sum(sum.high, sum_rounded_to_odd(sum.low, product.low));
}

// Gives `parts` times 2^exponent. A denormal has fewer bits than `parts.high`, so the low part must
// break what looks like a tie.
double scaled_back(Parts parts, int exponent) {
    const double steps = std::ldexp(std::fabs(parts.high), exponent + 1074);
    if (steps >= 0x1p52) return std::ldexp(parts.high, exponent);
    double whole = (steps + 0x1p52) - 0x1p52;
    if (std::fabs(whole - steps) == 0.5 && parts.low != 0)
        whole = steps + ((parts.low < 0) == (parts.high < 0) ? 0.5 : -0.5);
    return std::copysign(whole * 0x1p-1074, parts.high);
}

// Scales the product into [1/4, 1), where its last bit is worth at least 2^-106. All three numbers
// are finite, and the factors are not zero.
double fma_of_extremes(double a, double b, double c) {
    int a_exponent = 0;
    int b_exponent = 0;
    int c_exponent = 0;
    const double a_scaled = std::frexp(a, &a_exponent);
    const double b_scaled = std::frexp(b, &b_exponent);
    const double c_fraction = std::frexp(c, &c_exponent);
    const int exponent = a_exponent + b_exponent;
    // Such a product is below a quarter of an ulp of c.
    if (c != 0 && c_exponent - exponent > 60) return c;
    // Far below the product's last bit, only the sign of c counts.
    const double c_scaled = std::ldexp(c_fraction, std::max(c_exponent - exponent, -120));
    return scaled_back(fused_parts(a_scaled, b_scaled, c_scaled), exponent);
}

}  // namespace

double software_fma(double a, double b, double c) {
    // Within these limits no step overflows, and the product's low part is no denormal.
    const double size = std::fabs(a * b);
    if (size > 0x1p-900 && size + std::fabs(a) + std::fabs(b) + std::fabs(c) < 0x1p990)
        return fused_parts(a, b, c).high;
    if (a == 0 || b == 0 || !std::isfinite(a) || !std::isfinite(b)) return a * b + c;
    return std::isfinite(c) ? fma_of_extremes(a, b, c) : c;
}

}  // namespace raypick::base
