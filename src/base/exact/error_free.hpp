// Sums and products of doubles, together with what rounding took from them.
#pragma once

namespace raypick::base {

// The two parts add up to a number exactly.
struct Parts {
    double high, low;
};

// This is Knuth's two-sum. It is exact unless a step overflows.
inline Parts two_sum(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
}

// Veltkamp's split gives halves of 26 bits, whose products are exact.
inline Parts halves_of(double a) {
    const double spread = a * (0x1p27 + 1);
    const double high = spread - (spread - a);
    return {high, a - high};
}

// This is Dekker's product, which needs no fused multiply-add. It is exact unless a step overflows,
// or the product is within 2^53 of the denormals.
inline Parts two_product(double a, double b) {
    const double high = a * b;
    const auto [a_high, a_low] = halves_of(a);
    const auto [b_high, b_low] = halves_of(b);
    return {high, a_low * b_low - (high - a_high * b_high - a_low * b_high - a_high * b_low)};
}

}  // namespace raypick::base
