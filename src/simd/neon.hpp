// The lane types on 64-bit ARM, as pairs of NEON registers. portable.hpp says what each operation
// means.
#pragma once

#include <arm_neon.h>

#include <cstdint>

#define RAYPICK_ISA neon
#define RAYPICK_ISA_NAME "neon"
#define RAYPICK_SIMD_BEGIN
#define RAYPICK_SIMD_END
#define RAYPICK_INLINE [[gnu::always_inline]] inline

namespace raypick::simd::neon {

struct f32x8 {
    float32x4_t lo, hi;
};
struct u32x8 {
    uint32x4_t lo, hi;
};
struct mask8 {
    uint32x4_t lo, hi;
};
struct f64x4 {
    float64x2_t lo, hi;
};

// These go through bytes, as the memory may hold any type.
RAYPICK_INLINE uint8x16_t load16(const void* p) {
    return vld1q_u8(static_cast<const std::uint8_t*>(p));
}
RAYPICK_INLINE void store16(void* p, uint8x16_t a) { vst1q_u8(static_cast<std::uint8_t*>(p), a); }

// clang-format off
RAYPICK_INLINE f32x8 splat(float x) { return {vdupq_n_f32(x), vdupq_n_f32(x)}; }
RAYPICK_INLINE u32x8 splat(std::uint32_t x) { return {vdupq_n_u32(x), vdupq_n_u32(x)}; }
RAYPICK_INLINE f64x4 splat(double x) { return {vdupq_n_f64(x), vdupq_n_f64(x)}; }
RAYPICK_INLINE f32x8 load_halves(const float* low, const float* high) { return {vreinterpretq_f32_u8(load16(low)), vreinterpretq_f32_u8(load16(high))}; }
RAYPICK_INLINE f32x8 load(const float* p) { return load_halves(p, p + 4); }
RAYPICK_INLINE u32x8 from_words(std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d) { return {vcombine_u32(vcreate_u32(a), vcreate_u32(b)), vcombine_u32(vcreate_u32(c), vcreate_u32(d))}; }
RAYPICK_INLINE u32x8 load(const std::uint32_t* p) { return {vreinterpretq_u32_u8(load16(p)), vreinterpretq_u32_u8(load16(p + 4))}; }
RAYPICK_INLINE f64x4 load(const double* p) { return {vreinterpretq_f64_u8(load16(p)), vreinterpretq_f64_u8(load16(p + 2))}; }
RAYPICK_INLINE f64x4 load_widened(const float* p) { const float32x4_t a = vreinterpretq_f32_u8(load16(p)); return {vcvt_f64_f32(vget_low_f32(a)), vcvt_high_f64_f32(a)}; }
RAYPICK_INLINE void store_low(float* p, f32x8 a) { store16(p, vreinterpretq_u8_f32(a.lo)); }
RAYPICK_INLINE void store_high(float* p, f32x8 a) { store16(p, vreinterpretq_u8_f32(a.hi)); }
RAYPICK_INLINE void store(float* p, f32x8 a) { store_low(p, a); store_high(p + 4, a); }
RAYPICK_INLINE void store(std::uint32_t* p, u32x8 a) { store16(p, vreinterpretq_u8_u32(a.lo)); store16(p + 4, vreinterpretq_u8_u32(a.hi)); }
RAYPICK_INLINE void store(double* p, f64x4 a) { store16(p, vreinterpretq_u8_f64(a.lo)); store16(p + 2, vreinterpretq_u8_f64(a.hi)); }
RAYPICK_INLINE float first(f32x8 a) { return vgetq_lane_f32(a.lo, 0); }
RAYPICK_INLINE std::uint32_t first(u32x8 a) { return vgetq_lane_u32(a.lo, 0); }
RAYPICK_INLINE double first(f64x4 a) { return vgetq_lane_f64(a.lo, 0); }

RAYPICK_INLINE u32x8 as_bits(f32x8 a) { return {vreinterpretq_u32_f32(a.lo), vreinterpretq_u32_f32(a.hi)}; }
RAYPICK_INLINE u32x8 as_bits(mask8 a) { return {a.lo, a.hi}; }
RAYPICK_INLINE f32x8 as_floats(u32x8 a) { return {vreinterpretq_f32_u32(a.lo), vreinterpretq_f32_u32(a.hi)}; }
RAYPICK_INLINE mask8 as_mask(u32x8 a) { return {a.lo, a.hi}; }
RAYPICK_INLINE u32x8 truncate(f32x8 a) { return {vcvtq_u32_f32(a.lo), vcvtq_u32_f32(a.hi)}; }
RAYPICK_INLINE f32x8 to_floats(u32x8 a) { return {vcvtq_f32_u32(a.lo), vcvtq_f32_u32(a.hi)}; }
RAYPICK_INLINE f32x8 narrow(f64x4 low) { return {vcvt_high_f32_f64(vcvt_f32_f64(low.lo), low.hi), vdupq_n_f32(0)}; }
RAYPICK_INLINE f32x8 narrow(f64x4 low, f64x4 high) { return {narrow(low).lo, narrow(high).lo}; }

RAYPICK_INLINE f32x8 operator+(f32x8 a, f32x8 b) { return {vaddq_f32(a.lo, b.lo), vaddq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 operator-(f32x8 a, f32x8 b) { return {vsubq_f32(a.lo, b.lo), vsubq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 operator*(f32x8 a, f32x8 b) { return {vmulq_f32(a.lo, b.lo), vmulq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 operator/(f32x8 a, f32x8 b) { return {vdivq_f32(a.lo, b.lo), vdivq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 operator-(f32x8 a) { return {vnegq_f32(a.lo), vnegq_f32(a.hi)}; }
RAYPICK_INLINE f32x8 fma(f32x8 a, f32x8 b, f32x8 c) { return {vfmaq_f32(c.lo, a.lo, b.lo), vfmaq_f32(c.hi, a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 fms(f32x8 a, f32x8 b, f32x8 c) { return fma(a, b, -c); }
RAYPICK_INLINE f32x8 abs(f32x8 a) { return {vabsq_f32(a.lo), vabsq_f32(a.hi)}; }
RAYPICK_INLINE f32x8 floor(f32x8 a) { return {vrndmq_f32(a.lo), vrndmq_f32(a.hi)}; }
RAYPICK_INLINE f32x8 sqrt(f32x8 a) { return {vsqrtq_f32(a.lo), vsqrtq_f32(a.hi)}; }
RAYPICK_INLINE mask8 operator<(f32x8 a, f32x8 b) { return {vcltq_f32(a.lo, b.lo), vcltq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE mask8 operator<=(f32x8 a, f32x8 b) { return {vcleq_f32(a.lo, b.lo), vcleq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE mask8 operator==(f32x8 a, f32x8 b) { return {vceqq_f32(a.lo, b.lo), vceqq_f32(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 select(mask8 m, f32x8 a, f32x8 b) { return {vbslq_f32(m.lo, a.lo, b.lo), vbslq_f32(m.hi, a.hi, b.hi)}; }
// NEON's own minimum and maximum return the NaN, or drop it whichever operand it is.
RAYPICK_INLINE f32x8 min(f32x8 a, f32x8 b) { return select(a < b, a, b); }
RAYPICK_INLINE f32x8 max(f32x8 a, f32x8 b) { return select(b < a, a, b); }

RAYPICK_INLINE u32x8 operator+(u32x8 a, u32x8 b) { return {vaddq_u32(a.lo, b.lo), vaddq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE u32x8 operator-(u32x8 a, u32x8 b) { return {vsubq_u32(a.lo, b.lo), vsubq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE u32x8 operator&(u32x8 a, u32x8 b) { return {vandq_u32(a.lo, b.lo), vandq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE u32x8 operator|(u32x8 a, u32x8 b) { return {vorrq_u32(a.lo, b.lo), vorrq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE u32x8 operator^(u32x8 a, u32x8 b) { return {veorq_u32(a.lo, b.lo), veorq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE u32x8 operator<<(u32x8 a, u32x8 n) { return {vshlq_u32(a.lo, vreinterpretq_s32_u32(n.lo)), vshlq_u32(a.hi, vreinterpretq_s32_u32(n.hi))}; }
RAYPICK_INLINE u32x8 operator>>(u32x8 a, u32x8 n) { return a << (splat(0U) - n); }
RAYPICK_INLINE u32x8 min(u32x8 a, u32x8 b) { return {vminq_u32(a.lo, b.lo), vminq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE mask8 operator==(u32x8 a, u32x8 b) { return {vceqq_u32(a.lo, b.lo), vceqq_u32(a.hi, b.hi)}; }

RAYPICK_INLINE mask8 operator&(mask8 a, mask8 b) { return as_mask(as_bits(a) & as_bits(b)); }
RAYPICK_INLINE mask8 operator|(mask8 a, mask8 b) { return as_mask(as_bits(a) | as_bits(b)); }
RAYPICK_INLINE mask8 and_not(mask8 a, mask8 b) { return {vbicq_u32(a.lo, b.lo), vbicq_u32(a.hi, b.hi)}; }
RAYPICK_INLINE unsigned lane_bits(mask8 a) { return vaddvq_u32(vorrq_u32(vandq_u32(a.lo, uint32x4_t{1, 2, 4, 8}), vandq_u32(a.hi, uint32x4_t{16, 32, 64, 128}))); }
RAYPICK_INLINE unsigned sign_bits(f32x8 a) { return lane_bits({vcltzq_s32(vreinterpretq_s32_f32(a.lo)), vcltzq_s32(vreinterpretq_s32_f32(a.hi))}); }

RAYPICK_INLINE float32x4_t pick_lanes(f32x8 a, uint32x4_t lanes) {
    const uint8x16x2_t table{{vreinterpretq_u8_f32(a.lo), vreinterpretq_u8_f32(a.hi)}};
    const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vandq_u32(lanes, vdupq_n_u32(7)), 0x04040404);
    return vreinterpretq_f32_u8(vqtbl2q_u8(table, vreinterpretq_u8_u32(bytes)));
}
template <int lanes> RAYPICK_INLINE f32x8 blend(f32x8 a, f32x8 b) { return select({vtstq_u32(vdupq_n_u32(lanes), uint32x4_t{1, 2, 4, 8}), vtstq_u32(vdupq_n_u32(lanes), uint32x4_t{16, 32, 64, 128})}, b, a); }
RAYPICK_INLINE f32x8 permute(f32x8 a, u32x8 lanes) { return {pick_lanes(a, lanes.lo), pick_lanes(a, lanes.hi)}; }
RAYPICK_INLINE f32x8 swap_halves(f32x8 a) { return {a.hi, a.lo}; }
RAYPICK_INLINE f32x8 load_twice(const float* p) { return load_halves(p, p); }
template <int lane> RAYPICK_INLINE f32x8 splat_in_halves(f32x8 a) { return {vdupq_laneq_f32(a.lo, lane), vdupq_laneq_f32(a.hi, lane)}; }
RAYPICK_INLINE f32x8 swap_pairs(f32x8 a) { return {vextq_f32(a.lo, a.lo, 2), vextq_f32(a.hi, a.hi, 2)}; }
RAYPICK_INLINE f32x8 swap_neighbours(f32x8 a) { return {vrev64q_f32(a.lo), vrev64q_f32(a.hi)}; }
RAYPICK_INLINE f32x8 zip_low(f32x8 a, f32x8 b) { return {vzip1q_f32(a.lo, b.lo), vzip1q_f32(a.hi, b.hi)}; }
RAYPICK_INLINE f32x8 zip_high(f32x8 a, f32x8 b) { return {vzip2q_f32(a.lo, b.lo), vzip2q_f32(a.hi, b.hi)}; }

RAYPICK_INLINE f64x4 operator+(f64x4 a, f64x4 b) { return {vaddq_f64(a.lo, b.lo), vaddq_f64(a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 operator-(f64x4 a, f64x4 b) { return {vsubq_f64(a.lo, b.lo), vsubq_f64(a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 operator*(f64x4 a, f64x4 b) { return {vmulq_f64(a.lo, b.lo), vmulq_f64(a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 operator/(f64x4 a, f64x4 b) { return {vdivq_f64(a.lo, b.lo), vdivq_f64(a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 fma(f64x4 a, f64x4 b, f64x4 c) { return {vfmaq_f64(c.lo, a.lo, b.lo), vfmaq_f64(c.hi, a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 fms(f64x4 a, f64x4 b, f64x4 c) { return fma(a, b, {vnegq_f64(c.lo), vnegq_f64(c.hi)}); }
RAYPICK_INLINE f64x4 max(f64x4 a, f64x4 b) { return {vbslq_f64(vcgtq_f64(a.lo, b.lo), a.lo, b.lo), vbslq_f64(vcgtq_f64(a.hi, b.hi), a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 abs(f64x4 a) { return {vabsq_f64(a.lo), vabsq_f64(a.hi)}; }
RAYPICK_INLINE f64x4 three_lanes(double a, double b, double c) { const double lanes[] = {a, b, c, 0}; return load(lanes); }
RAYPICK_INLINE f64x4 load_halves(const double* low, const double* high) { return {vreinterpretq_f64_u8(load16(low)), vreinterpretq_f64_u8(load16(high))}; }
RAYPICK_INLINE f64x4 zip_low(f64x4 a, f64x4 b) { return {vzip1q_f64(a.lo, b.lo), vzip1q_f64(a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 zip_high(f64x4 a, f64x4 b) { return {vzip2q_f64(a.lo, b.lo), vzip2q_f64(a.hi, b.hi)}; }
RAYPICK_INLINE f64x4 rotate_axes(f64x4 a) { return {vextq_f64(a.lo, a.hi, 1), vcopyq_laneq_f64(a.hi, 0, a.lo, 0)}; }
RAYPICK_INLINE unsigned wide_bits(uint64x2_t lo, uint64x2_t hi) { return vaddvq_u32(vandq_u32(vcombine_u32(vmovn_u64(lo), vmovn_u64(hi)), uint32x4_t{1, 2, 4, 8})); }
RAYPICK_INLINE unsigned less_bits(f64x4 a, f64x4 b) { return wide_bits(vcltq_f64(a.lo, b.lo), vcltq_f64(a.hi, b.hi)); }
RAYPICK_INLINE unsigned equal_bits(f64x4 a, f64x4 b) { return wide_bits(vceqq_f64(a.lo, b.lo), vceqq_f64(a.hi, b.hi)); }
// clang-format on

}  // namespace raypick::simd::neon
