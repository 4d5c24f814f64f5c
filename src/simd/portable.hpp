// The lane types in plain C++, for any CPU. This file defines what each operation means: the other
// instruction sets give the same bits.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/exact/fma.hpp"

#define RAYPICK_ISA portable
#define RAYPICK_ISA_NAME "portable"
#define RAYPICK_SIMD_BEGIN
#define RAYPICK_SIMD_END
#define RAYPICK_INLINE inline

namespace raypick::simd::portable {

struct f32x8 {
    float v[8];
};
struct u32x8 {
    std::uint32_t v[8];
};
struct mask8 {
    std::uint32_t v[8];
};  // Each lane is all ones or all zeros.
struct f64x4 {
    double v[4];
};

// Returns the vector whose lane `i` is the expression.
#define RAYPICK_LANES(Type, ...)                                                                   \
    Type result;                                                                                   \
    for (unsigned i = 0; i < sizeof result.v / sizeof *result.v; ++i) result.v[i] = (__VA_ARGS__); \
    return result
// Returns the integer whose bit `i` is the condition.
#define RAYPICK_BITS(count, ...)                                                  \
    unsigned result = 0;                                                          \
    for (unsigned i = 0; i < (count); ++i) result |= (__VA_ARGS__) ? 1U << i : 0; \
    return result

// clang-format off
// Memory needs no alignment, and may hold any type.
inline f32x8 splat(float x) { RAYPICK_LANES(f32x8, x); }
inline u32x8 splat(std::uint32_t x) { RAYPICK_LANES(u32x8, x); }
inline f64x4 splat(double x) { RAYPICK_LANES(f64x4, x); }
inline f32x8 load(const float* p) { f32x8 a; std::memcpy(a.v, p, 32); return a; }
inline u32x8 from_words(std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d) { const std::uint64_t words[] = {a, b, c, d}; return std::bit_cast<u32x8>(words); }
inline u32x8 load(const std::uint32_t* p) { u32x8 a; std::memcpy(a.v, p, 32); return a; }
inline f64x4 load(const double* p) { f64x4 a; std::memcpy(a.v, p, 32); return a; }
inline f64x4 load_widened(const float* p) { float a[4]; std::memcpy(a, p, 16); RAYPICK_LANES(f64x4, a[i]); }
inline f32x8 load_halves(const float* low, const float* high) { f32x8 a; std::memcpy(a.v, low, 16); std::memcpy(a.v + 4, high, 16); return a; }
inline void store(float* p, f32x8 a) { std::memcpy(p, a.v, 32); }
inline void store(std::uint32_t* p, u32x8 a) { std::memcpy(p, a.v, 32); }
inline void store(double* p, f64x4 a) { std::memcpy(p, a.v, 32); }
inline void store_low(float* p, f32x8 a) { std::memcpy(p, a.v, 16); }
inline void store_high(float* p, f32x8 a) { std::memcpy(p, a.v + 4, 16); }
inline float first(f32x8 a) { return a.v[0]; }
inline std::uint32_t first(u32x8 a) { return a.v[0]; }
inline double first(f64x4 a) { return a.v[0]; }

inline u32x8 as_bits(f32x8 a) { return std::bit_cast<u32x8>(a); }
inline u32x8 as_bits(mask8 a) { return std::bit_cast<u32x8>(a); }
inline f32x8 as_floats(u32x8 a) { return std::bit_cast<f32x8>(a); }
inline mask8 as_mask(u32x8 a) { return std::bit_cast<mask8>(a); }
// These two need lanes in [0, 2^31).
inline u32x8 truncate(f32x8 a) { RAYPICK_LANES(u32x8, static_cast<std::uint32_t>(a.v[i])); }
inline f32x8 to_floats(u32x8 a) { RAYPICK_LANES(f32x8, static_cast<float>(a.v[i])); }
inline f32x8 narrow(f64x4 low, f64x4 high) { RAYPICK_LANES(f32x8, static_cast<float>(i < 4 ? low.v[i] : high.v[i - 4])); }
inline f32x8 narrow(f64x4 low) { return narrow(low, splat(0.0)); }

inline f32x8 operator+(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, a.v[i] + b.v[i]); }
inline f32x8 operator-(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, a.v[i] - b.v[i]); }
inline f32x8 operator*(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, a.v[i] * b.v[i]); }
inline f32x8 operator/(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, a.v[i] / b.v[i]); }
inline f32x8 operator-(f32x8 a) { RAYPICK_LANES(f32x8, -a.v[i]); }
// These give a * b + c and a * b - c, rounded once. Without FMA in hardware they are right, but
// slow.
[[gnu::noinline]] inline f32x8 fma(f32x8 a, f32x8 b, f32x8 c) { RAYPICK_LANES(f32x8, base::exact_fma(a.v[i], b.v[i], c.v[i])); }
inline f32x8 fms(f32x8 a, f32x8 b, f32x8 c) { return fma(a, b, -c); }
// These are ternaries, so they give `b` if either is NaN or both are zeros. The slab test depends
// on it.
inline f32x8 min(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
inline f32x8 max(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }
inline f32x8 abs(f32x8 a) { RAYPICK_LANES(f32x8, std::fabs(a.v[i])); }
inline f32x8 floor(f32x8 a) { RAYPICK_LANES(f32x8, std::floor(a.v[i])); }
inline f32x8 sqrt(f32x8 a) { RAYPICK_LANES(f32x8, std::sqrt(a.v[i])); }
inline mask8 operator<(f32x8 a, f32x8 b) { RAYPICK_LANES(mask8, a.v[i] < b.v[i] ? ~0U : 0); }
inline mask8 operator<=(f32x8 a, f32x8 b) { RAYPICK_LANES(mask8, a.v[i] <= b.v[i] ? ~0U : 0); }
inline mask8 operator==(f32x8 a, f32x8 b) { RAYPICK_LANES(mask8, a.v[i] == b.v[i] ? ~0U : 0); }

inline u32x8 operator+(u32x8 a, u32x8 b) { RAYPICK_LANES(u32x8, a.v[i] + b.v[i]); }
inline u32x8 operator-(u32x8 a, u32x8 b) { RAYPICK_LANES(u32x8, a.v[i] - b.v[i]); }
inline u32x8 operator&(u32x8 a, u32x8 b) { RAYPICK_LANES(u32x8, a.v[i] & b.v[i]); }
inline u32x8 operator|(u32x8 a, u32x8 b) { RAYPICK_LANES(u32x8, a.v[i] | b.v[i]); }
inline u32x8 operator^(u32x8 a, u32x8 b) { RAYPICK_LANES(u32x8, a.v[i] ^ b.v[i]); }
// The counts must be below 32.
inline u32x8 operator<<(u32x8 a, u32x8 n) { RAYPICK_LANES(u32x8, a.v[i] << n.v[i]); }
inline u32x8 operator>>(u32x8 a, u32x8 n) { RAYPICK_LANES(u32x8, a.v[i] >> n.v[i]); }
inline u32x8 min(u32x8 a, u32x8 b) { RAYPICK_LANES(u32x8, a.v[i] < b.v[i] ? a.v[i] : b.v[i]); }
inline mask8 operator==(u32x8 a, u32x8 b) { RAYPICK_LANES(mask8, a.v[i] == b.v[i] ? ~0U : 0); }

inline mask8 operator&(mask8 a, mask8 b) { RAYPICK_LANES(mask8, a.v[i] & b.v[i]); }
inline mask8 operator|(mask8 a, mask8 b) { RAYPICK_LANES(mask8, a.v[i] | b.v[i]); }
inline mask8 and_not(mask8 a, mask8 b) { RAYPICK_LANES(mask8, a.v[i] & ~b.v[i]); }
inline unsigned lane_bits(mask8 a) { RAYPICK_BITS(8, a.v[i] != 0); }
inline unsigned sign_bits(f32x8 a) { RAYPICK_BITS(8, std::signbit(a.v[i])); }
inline f32x8 select(mask8 m, f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, m.v[i] != 0 ? a.v[i] : b.v[i]); }

// Takes `b` in these lanes, and `a` in the others.
template <int lanes> f32x8 blend(f32x8 a, f32x8 b) { RAYPICK_LANES(f32x8, (lanes >> i & 1) != 0 ? b.v[i] : a.v[i]); }
// Only the low 3 bits of each of `lanes` count.
inline f32x8 permute(f32x8 a, u32x8 lanes) { RAYPICK_LANES(f32x8, a.v[lanes.v[i] & 7]); }
inline f32x8 swap_halves(f32x8 a) { RAYPICK_LANES(f32x8, a.v[i ^ 4]); }
inline f32x8 load_twice(const float* p) { return load_halves(p, p); }
template <int lane> inline f32x8 splat_in_halves(f32x8 a) { RAYPICK_LANES(f32x8, a.v[(i & 4) + lane]); }
inline f32x8 swap_pairs(f32x8 a) { RAYPICK_LANES(f32x8, a.v[i ^ 2]); }
inline f32x8 swap_neighbours(f32x8 a) { RAYPICK_LANES(f32x8, a.v[i ^ 1]); }
// These give a0 b0 a1 b1, and a2 b2 a3 b3, in each half.
inline f32x8 zip_low(f32x8 a, f32x8 b) { return {a.v[0], b.v[0], a.v[1], b.v[1], a.v[4], b.v[4], a.v[5], b.v[5]}; }
inline f32x8 zip_high(f32x8 a, f32x8 b) { return {a.v[2], b.v[2], a.v[3], b.v[3], a.v[6], b.v[6], a.v[7], b.v[7]}; }

inline f64x4 operator+(f64x4 a, f64x4 b) { RAYPICK_LANES(f64x4, a.v[i] + b.v[i]); }
inline f64x4 operator-(f64x4 a, f64x4 b) { RAYPICK_LANES(f64x4, a.v[i] - b.v[i]); }
inline f64x4 operator*(f64x4 a, f64x4 b) { RAYPICK_LANES(f64x4, a.v[i] * b.v[i]); }
inline f64x4 operator/(f64x4 a, f64x4 b) { RAYPICK_LANES(f64x4, a.v[i] / b.v[i]); }
[[gnu::noinline]] inline f64x4 fma(f64x4 a, f64x4 b, f64x4 c) { RAYPICK_LANES(f64x4, base::exact_fma(a.v[i], b.v[i], c.v[i])); }
inline f64x4 fms(f64x4 a, f64x4 b, f64x4 c) { return fma(a, b, {-c.v[0], -c.v[1], -c.v[2], -c.v[3]}); }
inline f64x4 max(f64x4 a, f64x4 b) { RAYPICK_LANES(f64x4, a.v[i] > b.v[i] ? a.v[i] : b.v[i]); }
inline f64x4 abs(f64x4 a) { RAYPICK_LANES(f64x4, std::fabs(a.v[i])); }
inline f64x4 three_lanes(double a, double b, double c) { return {a, b, c, 0}; }
inline f64x4 load_halves(const double* low, const double* high) { f64x4 a; std::memcpy(a.v, low, 16); std::memcpy(a.v + 2, high, 16); return a; }
inline f64x4 zip_low(f64x4 a, f64x4 b) { return {a.v[0], b.v[0], a.v[2], b.v[2]}; }
inline f64x4 zip_high(f64x4 a, f64x4 b) { return {a.v[1], b.v[1], a.v[3], b.v[3]}; }
// (x, y, z, w) becomes (y, z, x, w).
inline f64x4 rotate_axes(f64x4 a) { return {a.v[1], a.v[2], a.v[0], a.v[3]}; }
inline unsigned less_bits(f64x4 a, f64x4 b) { RAYPICK_BITS(4, a.v[i] < b.v[i]); }
inline unsigned equal_bits(f64x4 a, f64x4 b) { RAYPICK_BITS(4, a.v[i] == b.v[i]); }
// clang-format on

#undef RAYPICK_LANES
#undef RAYPICK_BITS

}  // namespace raypick::simd::portable
