// a * b + c in WebAssembly's vectors, rounded once.
//
// Relaxed SIMD's multiply-add may round once or twice, as the engine chooses, so whoever loads a
// module that has it must probe the engine first. Without it, the ordinary cases of
// base/exact/fma.hpp are worked out here in every lane at once, and the rare ones are left to that.
#pragma once

#include <wasm_simd128.h>

#include "base/exact/fma.hpp"

namespace raypick::simd::wasm {

[[gnu::always_inline]] inline v128_t widen_low(v128_t floats) {
    return wasm_f64x2_promote_low_f32x4(floats);
}
[[gnu::always_inline]] inline v128_t widen_high(v128_t floats) {
    return widen_low(wasm_i64x2_shuffle(floats, floats, 1, 1));
}
[[gnu::always_inline]] inline v128_t narrow4(v128_t low, v128_t high) {
    return wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high),
                              0, 2);
}

struct EightFloats {
    v128_t lo, hi;
};

#if defined(__wasm_relaxed_simd__)

[[gnu::always_inline]] inline EightFloats fma_of_floats(v128_t a_lo, v128_t a_hi, v128_t b_lo,
                                                        v128_t b_hi, v128_t c_lo, v128_t c_hi) {
    return {wasm_f32x4_relaxed_madd(a_lo, b_lo, c_lo), wasm_f32x4_relaxed_madd(a_hi, b_hi, c_hi)};
}
[[gnu::always_inline]] inline v128_t fma_of_doubles(v128_t a, v128_t b, v128_t c) {
    return wasm_f64x2_relaxed_madd(a, b, c);
}

#else

// Two doubles, with the operators of the compiler's vectors.
using Doubles = double __attribute__((vector_size(16)));

// A rounded result, and exactly what the rounding took from it.
struct PartsOfDoubles {
    Doubles high, low;
};

[[gnu::always_inline]] inline PartsOfDoubles two_sum(Doubles a, Doubles b) {
    const Doubles sum = a + b;
    const Doubles b_share = sum - a;
    return {sum, (a - (sum - b_share)) + (b - b_share)};
}

// Veltkamp's split gives two halves of 26 bits, whose products are exact.
[[gnu::always_inline]] inline PartsOfDoubles halves_of(Doubles a) {
    const Doubles scaled = a * (0x1p27 + 1);
    const Doubles high = scaled - (scaled - a);
    return {high, a - high};
}

[[gnu::always_inline]] inline Doubles sum_rounded_to_odd(Doubles a, Doubles b) {
    const auto [sum, lost] = two_sum(a, b);
    const v128_t is_inexact =
        wasm_u64x2_shr(wasm_f64x2_gt(wasm_f64x2_abs(v128_t(lost)), wasm_f64x2_splat(0)), 63);
    const v128_t overshot = wasm_u64x2_shr(v128_t(sum) ^ v128_t(lost), 63) & is_inexact;
    return Doubles(wasm_i64x2_sub(v128_t(sum), overshot) | is_inexact);
}

[[gnu::always_inline]] inline v128_t fma_rounded_once(v128_t a, v128_t b, v128_t c) {
    const Doubles low = Doubles(widen_low(a)) * Doubles(widen_low(b));
    const Doubles high = Doubles(widen_high(a)) * Doubles(widen_high(b));
    return narrow4(v128_t(sum_rounded_to_odd(low, Doubles(widen_low(c)))),
                   v128_t(sum_rounded_to_odd(high, Doubles(widen_high(c)))));
}

struct RoundedTwice {
    v128_t result;
    v128_t doubts;  // A lane is negative where the result may be wrong.
};

// The product of two floats is exact as a double. So rounding the sum to a double and then to a
// float errs only if the double lies halfway between floats. For a normal float, such a double ends
// in a one and 28 zeros. Denormals have ties elsewhere, so all of them are in doubt. A
// result of zero is right, as a sum of at most 2^-150 fits in a double.
[[gnu::always_inline]] inline RoundedTwice fma_rounded_twice(v128_t a, v128_t b, v128_t c) {
    const auto low = v128_t(Doubles(widen_low(a)) * Doubles(widen_low(b)) + Doubles(widen_low(c)));
    const auto high =
        v128_t(Doubles(widen_high(a)) * Doubles(widen_high(b)) + Doubles(widen_high(c)));
    const v128_t result = narrow4(low, high);
    // Each of these tests sets a lane's sign. They have no constants, which V8 builds at each use.
    // Only the lowest integer is its own absolute value and negative.
    const v128_t is_tie =
        wasm_i32x4_abs(wasm_i32x4_shl(wasm_i32x4_shuffle(low, high, 0, 2, 4, 6), 3));
    const auto less_one = [](v128_t x) { return wasm_i32x4_add(x, wasm_i32x4_splat(-1)); };
    // Twice the size, less one, is below 2^24 from the least denormal to the least normal.
    const v128_t is_tiny = less_one(wasm_u32x4_shr(less_one(wasm_i32x4_shl(result, 1)), 24));
    return {result, is_tie | is_tiny};
}

// Inlining this would make a module too large. A call costs its caller all its vector registers, so
// one call does eight lanes. They are passed apart, as a struct would go through memory.
[[gnu::noinline]] inline EightFloats fma_of_floats(v128_t a_lo, v128_t a_hi, v128_t b_lo,
                                                   v128_t b_hi, v128_t c_lo, v128_t c_hi) {
    const RoundedTwice lo = fma_rounded_twice(a_lo, b_lo, c_lo);
    const RoundedTwice hi = fma_rounded_twice(a_hi, b_hi, c_hi);
    if (wasm_i32x4_bitmask(lo.doubts | hi.doubts) == 0) [[likely]]
        return {lo.result, hi.result};
    return {fma_rounded_once(a_lo, b_lo, c_lo), fma_rounded_once(a_hi, b_hi, c_hi)};
}

[[gnu::noinline]] inline v128_t fma_of_doubles(v128_t a_bits, v128_t b_bits, v128_t c_bits) {
    const auto a = Doubles(a_bits), b = Doubles(b_bits), c = Doubles(c_bits);
    const auto size_of = [](Doubles x) { return Doubles(wasm_f64x2_abs(v128_t(x))); };
    const Doubles product = a * b;
    // Within these limits no step overflows, and the product's low part is no denormal.
    const auto is_ordinary =
        v128_t((size_of(product) > 0x1p-900) &
               (size_of(product) + size_of(a) + size_of(b) + size_of(c) < 0x1p990));
    const auto has_zero = v128_t((a == 0.0) | (b == 0.0));
    if (!wasm_i64x2_all_true(is_ordinary | has_zero)) [[unlikely]] {
        return wasm_f64x2_make(base::software_fma(a[0], b[0], c[0]),
                               base::software_fma(a[1], b[1], c[1]));
    }
    const auto [a_high, a_low] = halves_of(a);
    const auto [b_high, b_low] = halves_of(b);
    const Doubles lost =
        ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
    const PartsOfDoubles sum = two_sum(c, product);
    const Doubles result = sum.high + sum_rounded_to_odd(sum.low, lost);
    return wasm_v128_bitselect(v128_t(sum.high), v128_t(result), has_zero);
}

#endif

}  // namespace raypick::simd::wasm
