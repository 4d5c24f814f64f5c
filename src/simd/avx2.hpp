// The lane types on AVX2 with FMA. portable.hpp says what each operation means.
#pragma once

#include <immintrin.h>

// Older clang-cl declares only the intrinsics that its command line turns on. The order matters.
// clang-format off
#if defined(_MSC_VER) && defined(__clang__)
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#endif
// clang-format on

#include <cstdint>

#define RAYPICK_ISA avx2
#define RAYPICK_ISA_NAME "avx2"

// Only code between these two may use AVX2. Headers are included before them, so every inline
// function that other files share stays plain x86-64, whichever copy the linker keeps.
// _Pragma takes one literal, which must not be split.
// clang-format off
#if defined(__clang__)
#define RAYPICK_SIMD_BEGIN _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,bmi,bmi2,popcnt\"))), apply_to = function)")
#define RAYPICK_SIMD_END _Pragma("clang attribute pop")
#else
#define RAYPICK_SIMD_BEGIN _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,bmi,bmi2,popcnt\")")
#define RAYPICK_SIMD_END _Pragma("GCC pop_options")
#endif
// clang-format on

#define RAYPICK_INLINE [[gnu::always_inline]] inline

RAYPICK_SIMD_BEGIN
namespace raypick::simd::avx2 {

// The alignment is spelled out, as GCC tells code without AVX (an allocator, say) that it is 16.
struct alignas(32) f32x8 {
    __m256 v;
};
struct alignas(32) u32x8 {
    __m256i v;
};
struct alignas(32) mask8 {
    __m256 v;
};
struct alignas(32) f64x4 {
    __m256d v;
};

// clang-format off
RAYPICK_INLINE f32x8 splat(float x) { return {_mm256_set1_ps(x)}; }
RAYPICK_INLINE u32x8 splat(std::uint32_t x) { return {_mm256_set1_epi32(static_cast<int>(x))}; }
RAYPICK_INLINE f64x4 splat(double x) { return {_mm256_set1_pd(x)}; }
RAYPICK_INLINE f32x8 load(const float* p) { return {_mm256_loadu_ps(p)}; }
RAYPICK_INLINE u32x8 from_words(std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d) { return {_mm256_setr_epi64x(static_cast<long long>(a), static_cast<long long>(b), static_cast<long long>(c), static_cast<long long>(d))}; }
RAYPICK_INLINE u32x8 load(const std::uint32_t* p) { return {_mm256_loadu_si256(reinterpret_cast<const __m256i*>(p))}; }
RAYPICK_INLINE f64x4 load(const double* p) { return {_mm256_loadu_pd(p)}; }
RAYPICK_INLINE f64x4 load_widened(const float* p) { return {_mm256_cvtps_pd(_mm_loadu_ps(p))}; }
RAYPICK_INLINE f32x8 load_halves(const float* low, const float* high) { return {_mm256_loadu2_m128(high, low)}; }
RAYPICK_INLINE void store(float* p, f32x8 a) { _mm256_storeu_ps(p, a.v); }
RAYPICK_INLINE void store(std::uint32_t* p, u32x8 a) { _mm256_storeu_si256(reinterpret_cast<__m256i*>(p), a.v); }
RAYPICK_INLINE void store(double* p, f64x4 a) { _mm256_storeu_pd(p, a.v); }
RAYPICK_INLINE void store_low(float* p, f32x8 a) { _mm_storeu_ps(p, _mm256_castps256_ps128(a.v)); }
RAYPICK_INLINE void store_high(float* p, f32x8 a) { _mm_storeu_ps(p, _mm256_extractf128_ps(a.v, 1)); }
RAYPICK_INLINE float first(f32x8 a) { return _mm256_cvtss_f32(a.v); }
RAYPICK_INLINE std::uint32_t first(u32x8 a) { return static_cast<std::uint32_t>(_mm256_cvtsi256_si32(a.v)); }
RAYPICK_INLINE double first(f64x4 a) { return _mm256_cvtsd_f64(a.v); }

RAYPICK_INLINE u32x8 as_bits(f32x8 a) { return {_mm256_castps_si256(a.v)}; }
RAYPICK_INLINE u32x8 as_bits(mask8 a) { return {_mm256_castps_si256(a.v)}; }
RAYPICK_INLINE f32x8 as_floats(u32x8 a) { return {_mm256_castsi256_ps(a.v)}; }
RAYPICK_INLINE mask8 as_mask(u32x8 a) { return {_mm256_castsi256_ps(a.v)}; }
RAYPICK_INLINE u32x8 truncate(f32x8 a) { return {_mm256_cvttps_epi32(a.v)}; }
RAYPICK_INLINE f32x8 to_floats(u32x8 a) { return {_mm256_cvtepi32_ps(a.v)}; }
RAYPICK_INLINE f32x8 narrow(f64x4 low, f64x4 high) { return {_mm256_set_m128(_mm256_cvtpd_ps(high.v), _mm256_cvtpd_ps(low.v))}; }
RAYPICK_INLINE f32x8 narrow(f64x4 low) { return {_mm256_zextps128_ps256(_mm256_cvtpd_ps(low.v))}; }

RAYPICK_INLINE f32x8 operator+(f32x8 a, f32x8 b) { return {_mm256_add_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 operator-(f32x8 a, f32x8 b) { return {_mm256_sub_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 operator*(f32x8 a, f32x8 b) { return {_mm256_mul_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 operator/(f32x8 a, f32x8 b) { return {_mm256_div_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 operator-(f32x8 a) { return {_mm256_xor_ps(a.v, _mm256_set1_ps(-0.0f))}; }
RAYPICK_INLINE f32x8 fma(f32x8 a, f32x8 b, f32x8 c) { return {_mm256_fmadd_ps(a.v, b.v, c.v)}; }
RAYPICK_INLINE f32x8 fms(f32x8 a, f32x8 b, f32x8 c) { return {_mm256_fmsub_ps(a.v, b.v, c.v)}; }
RAYPICK_INLINE f32x8 min(f32x8 a, f32x8 b) { return {_mm256_min_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 max(f32x8 a, f32x8 b) { return {_mm256_max_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 abs(f32x8 a) { return {_mm256_andnot_ps(_mm256_set1_ps(-0.0f), a.v)}; }
RAYPICK_INLINE f32x8 floor(f32x8 a) { return {_mm256_floor_ps(a.v)}; }
RAYPICK_INLINE f32x8 sqrt(f32x8 a) { return {_mm256_sqrt_ps(a.v)}; }
RAYPICK_INLINE mask8 operator<(f32x8 a, f32x8 b) { return {_mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ)}; }
RAYPICK_INLINE mask8 operator<=(f32x8 a, f32x8 b) { return {_mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ)}; }
RAYPICK_INLINE mask8 operator==(f32x8 a, f32x8 b) { return {_mm256_cmp_ps(a.v, b.v, _CMP_EQ_OQ)}; }

RAYPICK_INLINE u32x8 operator+(u32x8 a, u32x8 b) { return {_mm256_add_epi32(a.v, b.v)}; }
RAYPICK_INLINE u32x8 operator-(u32x8 a, u32x8 b) { return {_mm256_sub_epi32(a.v, b.v)}; }
RAYPICK_INLINE u32x8 operator&(u32x8 a, u32x8 b) { return {_mm256_and_si256(a.v, b.v)}; }
RAYPICK_INLINE u32x8 operator|(u32x8 a, u32x8 b) { return {_mm256_or_si256(a.v, b.v)}; }
RAYPICK_INLINE u32x8 operator^(u32x8 a, u32x8 b) { return {_mm256_xor_si256(a.v, b.v)}; }
RAYPICK_INLINE u32x8 operator<<(u32x8 a, u32x8 n) { return {_mm256_sllv_epi32(a.v, n.v)}; }
RAYPICK_INLINE u32x8 operator>>(u32x8 a, u32x8 n) { return {_mm256_srlv_epi32(a.v, n.v)}; }
RAYPICK_INLINE u32x8 min(u32x8 a, u32x8 b) { return {_mm256_min_epu32(a.v, b.v)}; }
RAYPICK_INLINE mask8 operator==(u32x8 a, u32x8 b) { return as_mask({_mm256_cmpeq_epi32(a.v, b.v)}); }

RAYPICK_INLINE mask8 operator&(mask8 a, mask8 b) { return {_mm256_and_ps(a.v, b.v)}; }
RAYPICK_INLINE mask8 operator|(mask8 a, mask8 b) { return {_mm256_or_ps(a.v, b.v)}; }
RAYPICK_INLINE mask8 and_not(mask8 a, mask8 b) { return {_mm256_andnot_ps(b.v, a.v)}; }
RAYPICK_INLINE unsigned lane_bits(mask8 a) { return static_cast<unsigned>(_mm256_movemask_ps(a.v)); }
RAYPICK_INLINE unsigned sign_bits(f32x8 a) { return static_cast<unsigned>(_mm256_movemask_ps(a.v)); }
RAYPICK_INLINE f32x8 select(mask8 m, f32x8 a, f32x8 b) { return {_mm256_blendv_ps(b.v, a.v, m.v)}; }

template <int lanes> RAYPICK_INLINE f32x8 blend(f32x8 a, f32x8 b) { return {_mm256_blend_ps(a.v, b.v, lanes)}; }
// The empty statement keeps the compiler from making a load of each lane again.
RAYPICK_INLINE f32x8 load_twice(const float* p) { __m256 v = _mm256_broadcast_ps(reinterpret_cast<const __m128*>(p)); asm("" : "+x"(v)); return {v}; }
template <int lane> RAYPICK_INLINE f32x8 splat_in_halves(f32x8 a) { return {_mm256_permute_ps(a.v, 0x55 * lane)}; }
RAYPICK_INLINE f32x8 permute(f32x8 a, u32x8 lanes) { return {_mm256_permutevar8x32_ps(a.v, lanes.v)}; }
RAYPICK_INLINE f32x8 swap_halves(f32x8 a) { return {_mm256_permute2f128_ps(a.v, a.v, 1)}; }
RAYPICK_INLINE f32x8 swap_pairs(f32x8 a) { return {_mm256_shuffle_ps(a.v, a.v, 0x4e)}; }
RAYPICK_INLINE f32x8 swap_neighbours(f32x8 a) { return {_mm256_shuffle_ps(a.v, a.v, 0xb1)}; }
RAYPICK_INLINE f32x8 zip_low(f32x8 a, f32x8 b) { return {_mm256_unpacklo_ps(a.v, b.v)}; }
RAYPICK_INLINE f32x8 zip_high(f32x8 a, f32x8 b) { return {_mm256_unpackhi_ps(a.v, b.v)}; }

RAYPICK_INLINE f64x4 operator+(f64x4 a, f64x4 b) { return {_mm256_add_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 operator-(f64x4 a, f64x4 b) { return {_mm256_sub_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 operator*(f64x4 a, f64x4 b) { return {_mm256_mul_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 operator/(f64x4 a, f64x4 b) { return {_mm256_div_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 fma(f64x4 a, f64x4 b, f64x4 c) { return {_mm256_fmadd_pd(a.v, b.v, c.v)}; }
RAYPICK_INLINE f64x4 fms(f64x4 a, f64x4 b, f64x4 c) { return {_mm256_fmsub_pd(a.v, b.v, c.v)}; }
RAYPICK_INLINE f64x4 max(f64x4 a, f64x4 b) { return {_mm256_max_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 abs(f64x4 a) { return {_mm256_andnot_pd(_mm256_set1_pd(-0.0), a.v)}; }
RAYPICK_INLINE f64x4 three_lanes(double a, double b, double c) { return {_mm256_setr_pd(a, b, c, 0)}; }
RAYPICK_INLINE f64x4 load_halves(const double* low, const double* high) { return {_mm256_loadu2_m128d(high, low)}; }
RAYPICK_INLINE f64x4 zip_low(f64x4 a, f64x4 b) { return {_mm256_unpacklo_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 zip_high(f64x4 a, f64x4 b) { return {_mm256_unpackhi_pd(a.v, b.v)}; }
RAYPICK_INLINE f64x4 rotate_axes(f64x4 a) { return {_mm256_permute4x64_pd(a.v, 0xc9)}; }
RAYPICK_INLINE unsigned less_bits(f64x4 a, f64x4 b) { return static_cast<unsigned>(_mm256_movemask_pd(_mm256_cmp_pd(a.v, b.v, _CMP_LT_OQ))); }
RAYPICK_INLINE unsigned equal_bits(f64x4 a, f64x4 b) { return static_cast<unsigned>(_mm256_movemask_pd(_mm256_cmp_pd(a.v, b.v, _CMP_EQ_OQ))); }
// clang-format on

}  // namespace raypick::simd::avx2
RAYPICK_SIMD_END
