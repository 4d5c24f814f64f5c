// The lane types in WebAssembly, as pairs of its 128-bit vectors. portable.hpp says what each
// operation means.
//
// An engine refuses a whole module for one instruction that it lacks, so a module has one of two
// forms: with relaxed SIMD, for engines whose multiply-add has been found to be fused, or without.
#pragma once

#include <wasm_simd128.h>

#include <cstdint>

#include "simd/wasm_fma.hpp"

#define RAYPICK_ISA wasm
#if defined(__wasm_relaxed_simd__)
#define RAYPICK_ISA_NAME "wasm_fused"
#else
#define RAYPICK_ISA_NAME "wasm_emulated"
#endif
#define RAYPICK_SIMD_BEGIN
#define RAYPICK_SIMD_END
#define RAYPICK_INLINE [[gnu::always_inline]] inline

namespace raypick::simd::wasm {

struct f32x8 {
    v128_t lo, hi;
};
struct u32x8 {
    v128_t lo, hi;
};
struct mask8 {
    v128_t lo, hi;
};
struct f64x4 {
    v128_t lo, hi;
};

// WebAssembly shifts all lanes by one count. The compiler uses that where it sees equal counts.
using Words = std::uint32_t __attribute__((vector_size(16)));

// Each lane of a mask is all ones or all zeros, so the relaxed form has only one possible result.
RAYPICK_INLINE v128_t select4(v128_t m, v128_t a, v128_t b) {
#if defined(__wasm_relaxed_simd__)
    return wasm_i32x4_relaxed_laneselect(a, b, m);
#else
    return wasm_v128_bitselect(a, b, m);
#endif
}

// A swizzle gives zero for a byte that lies in the other half.
RAYPICK_INLINE v128_t pick_lanes(f32x8 a, v128_t lanes) {
    const v128_t first_bytes = wasm_i32x4_shl(wasm_v128_and(lanes, wasm_i32x4_splat(7)), 2);
    const v128_t bytes = wasm_v128_or(wasm_i8x16_shuffle(first_bytes, first_bytes, 0, 0, 0, 0, 4, 4,
                                                         4, 4, 8, 8, 8, 8, 12, 12, 12, 12),
                                      wasm_i32x4_splat(0x03020100));
    return wasm_v128_or(wasm_i8x16_swizzle(a.lo, bytes),
                        wasm_i8x16_swizzle(a.hi, wasm_v128_xor(bytes, wasm_i8x16_splat(16))));
}

template <int lanes>
RAYPICK_INLINE v128_t blend4(v128_t a, v128_t b) {
    return wasm_i32x4_shuffle(a, b, (lanes & 1) * 4, 1 + (lanes & 2) * 2, 2 + (lanes & 4),
                              3 + (lanes & 8) / 2);
}

#define RAYPICK_EACH(operation, a) \
    { operation((a).lo), operation((a).hi) }
#define RAYPICK_PAIRS(operation, a, b) \
    { operation((a).lo, (b).lo), operation((a).hi, (b).hi) }
#define RAYPICK_SHUFFLE(shape, a, b, ...)                       \
    {                                                           \
        wasm_##shape##_shuffle((a).lo, (b).lo, __VA_ARGS__),    \
            wasm_##shape##_shuffle((a).hi, (b).hi, __VA_ARGS__) \
    }

// clang-format off
RAYPICK_INLINE f32x8 splat(float x) { return {wasm_f32x4_splat(x), wasm_f32x4_splat(x)}; }
RAYPICK_INLINE u32x8 splat(std::uint32_t x) { return {wasm_u32x4_splat(x), wasm_u32x4_splat(x)}; }
RAYPICK_INLINE f64x4 splat(double x) { return {wasm_f64x2_splat(x), wasm_f64x2_splat(x)}; }
RAYPICK_INLINE f32x8 load_halves(const float* low, const float* high) { return {wasm_v128_load(low), wasm_v128_load(high)}; }
RAYPICK_INLINE f32x8 load(const float* p) { return load_halves(p, p + 4); }
RAYPICK_INLINE u32x8 from_words(std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d) { return {wasm_u64x2_make(a, b), wasm_u64x2_make(c, d)}; }
RAYPICK_INLINE u32x8 load(const std::uint32_t* p) { return {wasm_v128_load(p), wasm_v128_load(p + 4)}; }
RAYPICK_INLINE f64x4 load(const double* p) { return {wasm_v128_load(p), wasm_v128_load(p + 2)}; }
RAYPICK_INLINE f64x4 load_widened(const float* p) { const v128_t a = wasm_v128_load(p); return {widen_low(a), widen_high(a)}; }
RAYPICK_INLINE void store_low(float* p, f32x8 a) { wasm_v128_store(p, a.lo); }
RAYPICK_INLINE void store_high(float* p, f32x8 a) { wasm_v128_store(p, a.hi); }
RAYPICK_INLINE void store(float* p, f32x8 a) { store_low(p, a); store_high(p + 4, a); }
RAYPICK_INLINE void store(std::uint32_t* p, u32x8 a) { wasm_v128_store(p, a.lo); wasm_v128_store(p + 4, a.hi); }
RAYPICK_INLINE void store(double* p, f64x4 a) { wasm_v128_store(p, a.lo); wasm_v128_store(p + 2, a.hi); }
RAYPICK_INLINE float first(f32x8 a) { return wasm_f32x4_extract_lane(a.lo, 0); }
RAYPICK_INLINE std::uint32_t first(u32x8 a) { return wasm_u32x4_extract_lane(a.lo, 0); }
RAYPICK_INLINE double first(f64x4 a) { return wasm_f64x2_extract_lane(a.lo, 0); }

RAYPICK_INLINE u32x8 as_bits(f32x8 a) { return {a.lo, a.hi}; }
RAYPICK_INLINE u32x8 as_bits(mask8 a) { return {a.lo, a.hi}; }
RAYPICK_INLINE f32x8 as_floats(u32x8 a) { return {a.lo, a.hi}; }
RAYPICK_INLINE mask8 as_mask(u32x8 a) { return {a.lo, a.hi}; }
RAYPICK_INLINE u32x8 truncate(f32x8 a) { return RAYPICK_EACH(wasm_i32x4_trunc_sat_f32x4, a); }
RAYPICK_INLINE f32x8 to_floats(u32x8 a) { return RAYPICK_EACH(wasm_f32x4_convert_i32x4, a); }
RAYPICK_INLINE f32x8 narrow(f64x4 low) { return {narrow4(low.lo, low.hi), wasm_f32x4_splat(0)}; }
RAYPICK_INLINE f32x8 narrow(f64x4 low, f64x4 high) { return {narrow4(low.lo, low.hi), narrow4(high.lo, high.hi)}; }

RAYPICK_INLINE f32x8 operator+(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_add, a, b); }
RAYPICK_INLINE f32x8 operator-(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_sub, a, b); }
RAYPICK_INLINE f32x8 operator*(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_mul, a, b); }
RAYPICK_INLINE f32x8 operator/(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_div, a, b); }
RAYPICK_INLINE f32x8 operator-(f32x8 a) { return RAYPICK_EACH(wasm_f32x4_neg, a); }
RAYPICK_INLINE f32x8 fma(f32x8 a, f32x8 b, f32x8 c) { const auto [lo, hi] = fma_of_floats(a.lo, a.hi, b.lo, b.hi, c.lo, c.hi); return {lo, hi}; }
RAYPICK_INLINE f32x8 fms(f32x8 a, f32x8 b, f32x8 c) { return fma(a, b, -c); }
// The "pseudo" minimum and maximum are the ternaries, with their operands the other way round.
RAYPICK_INLINE f32x8 min(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_pmin, b, a); }
RAYPICK_INLINE f32x8 max(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_pmax, b, a); }
RAYPICK_INLINE f32x8 abs(f32x8 a) { return RAYPICK_EACH(wasm_f32x4_abs, a); }
RAYPICK_INLINE f32x8 floor(f32x8 a) { return RAYPICK_EACH(wasm_f32x4_floor, a); }
RAYPICK_INLINE f32x8 sqrt(f32x8 a) { return RAYPICK_EACH(wasm_f32x4_sqrt, a); }
RAYPICK_INLINE mask8 operator<(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_lt, a, b); }
RAYPICK_INLINE mask8 operator<=(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_le, a, b); }
RAYPICK_INLINE mask8 operator==(f32x8 a, f32x8 b) { return RAYPICK_PAIRS(wasm_f32x4_eq, a, b); }

RAYPICK_INLINE u32x8 operator+(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_i32x4_add, a, b); }
RAYPICK_INLINE u32x8 operator-(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_i32x4_sub, a, b); }
RAYPICK_INLINE u32x8 operator&(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_v128_and, a, b); }
RAYPICK_INLINE u32x8 operator|(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_v128_or, a, b); }
RAYPICK_INLINE u32x8 operator^(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_v128_xor, a, b); }
RAYPICK_INLINE u32x8 operator<<(u32x8 a, u32x8 n) { return {v128_t(Words(a.lo) << Words(n.lo)), v128_t(Words(a.hi) << Words(n.hi))}; }
RAYPICK_INLINE u32x8 operator>>(u32x8 a, u32x8 n) { return {v128_t(Words(a.lo) >> Words(n.lo)), v128_t(Words(a.hi) >> Words(n.hi))}; }
RAYPICK_INLINE u32x8 min(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_u32x4_min, a, b); }
RAYPICK_INLINE mask8 operator==(u32x8 a, u32x8 b) { return RAYPICK_PAIRS(wasm_i32x4_eq, a, b); }

RAYPICK_INLINE mask8 operator&(mask8 a, mask8 b) { return RAYPICK_PAIRS(wasm_v128_and, a, b); }
RAYPICK_INLINE mask8 operator|(mask8 a, mask8 b) { return RAYPICK_PAIRS(wasm_v128_or, a, b); }
RAYPICK_INLINE mask8 and_not(mask8 a, mask8 b) { return RAYPICK_PAIRS(wasm_v128_andnot, a, b); }
RAYPICK_INLINE unsigned lane_bits(mask8 a) { return wasm_i32x4_bitmask(a.lo) | wasm_i32x4_bitmask(a.hi) << 4; }
RAYPICK_INLINE unsigned sign_bits(f32x8 a) { return lane_bits({a.lo, a.hi}); }
RAYPICK_INLINE f32x8 select(mask8 m, f32x8 a, f32x8 b) { return {select4(m.lo, a.lo, b.lo), select4(m.hi, a.hi, b.hi)}; }

template <int lanes> RAYPICK_INLINE f32x8 blend(f32x8 a, f32x8 b) { return {blend4<lanes % 16>(a.lo, b.lo), blend4<lanes / 16>(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 permute(f32x8 a, u32x8 lanes) { return {pick_lanes(a, lanes.lo), pick_lanes(a, lanes.hi)}; }
RAYPICK_INLINE f32x8 swap_halves(f32x8 a) { return {a.hi, a.lo}; }
RAYPICK_INLINE f32x8 load_twice(const float* p) { return load_halves(p, p); }
template <int lane> RAYPICK_INLINE f32x8 splat_in_halves(f32x8 a) { return RAYPICK_SHUFFLE(i32x4, a, a, lane, lane, lane, lane); }
RAYPICK_INLINE f32x8 swap_pairs(f32x8 a) { return RAYPICK_SHUFFLE(i32x4, a, a, 2, 3, 0, 1); }
RAYPICK_INLINE f32x8 swap_neighbours(f32x8 a) { return RAYPICK_SHUFFLE(i32x4, a, a, 1, 0, 3, 2); }
RAYPICK_INLINE f32x8 zip_low(f32x8 a, f32x8 b) { return RAYPICK_SHUFFLE(i32x4, a, b, 0, 4, 1, 5); }
RAYPICK_INLINE f32x8 zip_high(f32x8 a, f32x8 b) { return RAYPICK_SHUFFLE(i32x4, a, b, 2, 6, 3, 7); }

RAYPICK_INLINE f64x4 operator+(f64x4 a, f64x4 b) { return RAYPICK_PAIRS(wasm_f64x2_add, a, b); }
RAYPICK_INLINE f64x4 operator-(f64x4 a, f64x4 b) { return RAYPICK_PAIRS(wasm_f64x2_sub, a, b); }
RAYPICK_INLINE f64x4 operator*(f64x4 a, f64x4 b) { return RAYPICK_PAIRS(wasm_f64x2_mul, a, b); }
RAYPICK_INLINE f64x4 operator/(f64x4 a, f64x4 b) { return RAYPICK_PAIRS(wasm_f64x2_div, a, b); }
RAYPICK_INLINE f64x4 fma(f64x4 a, f64x4 b, f64x4 c) { return {fma_of_doubles(a.lo, b.lo, c.lo), fma_of_doubles(a.hi, b.hi, c.hi)}; }
RAYPICK_INLINE f64x4 fms(f64x4 a, f64x4 b, f64x4 c) { return fma(a, b, RAYPICK_EACH(wasm_f64x2_neg, c)); }
RAYPICK_INLINE f64x4 max(f64x4 a, f64x4 b) { return RAYPICK_PAIRS(wasm_f64x2_pmax, b, a); }
RAYPICK_INLINE f64x4 abs(f64x4 a) { return RAYPICK_EACH(wasm_f64x2_abs, a); }
RAYPICK_INLINE f64x4 three_lanes(double a, double b, double c) { return {wasm_f64x2_make(a, b), wasm_f64x2_make(c, 0)}; }
RAYPICK_INLINE f64x4 load_halves(const double* low, const double* high) { return {wasm_v128_load(low), wasm_v128_load(high)}; }
RAYPICK_INLINE f64x4 zip_low(f64x4 a, f64x4 b) { return RAYPICK_SHUFFLE(i64x2, a, b, 0, 2); }
RAYPICK_INLINE f64x4 zip_high(f64x4 a, f64x4 b) { return RAYPICK_SHUFFLE(i64x2, a, b, 1, 3); }
RAYPICK_INLINE f64x4 rotate_axes(f64x4 a) { return {wasm_i64x2_shuffle(a.lo, a.hi, 1, 2), wasm_i64x2_shuffle(a.lo, a.hi, 0, 3)}; }
RAYPICK_INLINE unsigned wide_bits(f64x4 m) { return wasm_i64x2_bitmask(m.lo) | wasm_i64x2_bitmask(m.hi) << 2; }
RAYPICK_INLINE unsigned less_bits(f64x4 a, f64x4 b) { return wide_bits(RAYPICK_PAIRS(wasm_f64x2_lt, a, b)); }
RAYPICK_INLINE unsigned equal_bits(f64x4 a, f64x4 b) { return wide_bits(RAYPICK_PAIRS(wasm_f64x2_eq, a, b)); }
// clang-format on

#undef RAYPICK_EACH
#undef RAYPICK_PAIRS
#undef RAYPICK_SHUFFLE

}  // namespace raypick::simd::wasm
