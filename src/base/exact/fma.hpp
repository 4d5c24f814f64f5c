// a * b + c, rounded once. The C library's `fma` is never used, as Emscripten's and MinGW's are
// wrong.
//
// The method is that of Boldo and Melquiond, "Emulation of a FMA and correctly-rounded sums: proved
// algorithms using rounding to odd", 2008. It needs the standard rounding mode. A NaN result may
// have any sign and payload.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "base/exact/error_free.hpp"

namespace raypick::base {

// Gives a + b if that is a double, and otherwise its neighbour whose last bit is set. That bit
// records that something was lost, so a later rounding to two or more fewer bits meets no false
// tie.
inline double sum_rounded_to_odd(double a, double b) {
    const auto [sum, lost] = two_sum(a, b);
    // `lost` is NaN if the sum is not finite.
    const std::uint64_t is_inexact = std::fabs(lost) > 0 ? 1 : 0;
    const auto bits = std::bit_cast<std::uint64_t>(sum);
    const std::uint64_t overshot = (bits ^ std::bit_cast<std::uint64_t>(lost)) >> 63 & is_inexact;
    return std::bit_cast<double>((bits - overshot) | is_inexact);
}

inline float software_fma(float a, float b, float c) {
    const double product = double{a} * b;  // It is exact.
    const double sum = product + c;
    // Rounding twice errs only if the first lands halfway between floats. A double that does so
    // ends in at least 28 zeros.
    if ((std::bit_cast<std::uint64_t>(sum) & 0xfffffff) != 0) return static_cast<float>(sum);
    return static_cast<float>(sum_rounded_to_odd(product, c));
}

double software_fma(double a, double b, double c);

// These take the CPU's own instruction where every CPU of the target has one.
#if defined(__aarch64__) || defined(__FMA__)
inline float exact_fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double exact_fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
#else
inline float exact_fma(float a, float b, float c) { return software_fma(a, b, c); }
inline double exact_fma(double a, double b, double c) { return software_fma(a, b, c); }
#endif

}  // namespace raypick::base
