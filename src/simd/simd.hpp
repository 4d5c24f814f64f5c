// The lane types of the instruction set that this file is being compiled for, and the operations
// that are written once on top of them.
//
// Code that uses them goes between RAYPICK_SIMD_BEGIN and RAYPICK_SIMD_END, after its includes, in
// a namespace named RAYPICK_ISA, so that each instruction set has its own copy under its own name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/system/compiler.hpp"

#if defined(RAYPICK_TARGET_AVX2)
#include "simd/avx2.hpp"
#elif defined(RAYPICK_TARGET_NEON)
#include "simd/neon.hpp"
#elif defined(RAYPICK_TARGET_WASM)
#include "simd/wasm.hpp"
#else
#include "simd/portable.hpp"
#endif

#define RAYPICK_INLINE_LAMBDA __attribute__((always_inline))

// A bulky function is inlined for a last few percent, except where the size of a download counts.
#ifdef __wasm__
#define RAYPICK_BULKY [[gnu::noinline]] inline
#else
#define RAYPICK_BULKY RAYPICK_INLINE
#endif

RAYPICK_SIMD_BEGIN
namespace raypick::simd::RAYPICK_ISA {

inline constexpr int lane_count = 8;
inline constexpr unsigned all_lanes = (1U << lane_count) - 1;

// These work on sets of lanes, or of anything else, held as bits. `lowest` and `highest` need a set
// that is not empty.
RAYPICK_INLINE unsigned lowest(unsigned bits) { return __builtin_ctz(bits); }
RAYPICK_INLINE unsigned lowest(std::uint64_t bits) { return __builtin_ctzll(bits); }
RAYPICK_INLINE unsigned highest(std::uint64_t bits) { return 63 ^ __builtin_clzll(bits); }
RAYPICK_INLINE unsigned count_of(unsigned bits) { return __builtin_popcount(bits); }
RAYPICK_INLINE unsigned count_of(std::uint64_t bits) { return __builtin_popcountll(bits); }
RAYPICK_INLINE std::uint64_t reverse_bytes(std::uint64_t bits) { return __builtin_bswap64(bits); }

// Hides from the compiler that a number is small. GCC would otherwise work on it as a byte, and
// widen each result again.
RAYPICK_INLINE std::size_t as_wide(std::size_t number) {
    asm("" : "+r"(number));
    return number;
}

using base::prefetch;

// In WebAssembly, `prefetch` does nothing.
#if defined(__wasm__)
inline constexpr bool has_prefetch = false;
#else
inline constexpr bool has_prefetch = true;
#endif

template <class T>
RAYPICK_INLINE auto lanes_of(T a, T b, T c, T d, T e, T f, T g, T h) {
    const T values[8] = {a, b, c, d, e, f, g, h};
    return load(values);
}

template <class T, class Lanes>
RAYPICK_INLINE T read_lane(const Lanes& lanes, unsigned i) {
    T value;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&lanes) + sizeof value * i,
                sizeof value);
    return value;
}

// Read as a float, the number goes from memory straight into every lane.
RAYPICK_INLINE u32x8 splat_from(const std::uint32_t* p) {
    return as_bits(splat(read_lane<float>(*p, 0)));
}

template <class T, class Lanes>
RAYPICK_INLINE void write_lane(Lanes& lanes, unsigned i, T value) {
    std::memcpy(reinterpret_cast<std::byte*>(&lanes) + sizeof value * i, &value, sizeof value);
}

RAYPICK_INLINE mask8 operator>(f32x8 a, f32x8 b) { return b < a; }
RAYPICK_INLINE mask8 operator>=(f32x8 a, f32x8 b) { return b <= a; }

RAYPICK_INLINE mask8 mask_of(unsigned bits) {
    const u32x8 each = lanes_of(1U, 2U, 4U, 8U, 16U, 32U, 64U, 128U);
    return (splat(bits) & each) == each;
}

RAYPICK_INLINE u32x8 select(mask8 m, u32x8 a, u32x8 b) {
    return as_bits(select(m, as_floats(a), as_floats(b)));
}
RAYPICK_INLINE u32x8 permute(u32x8 a, u32x8 lanes) { return as_bits(permute(as_floats(a), lanes)); }

// Negates `a` where `sign` has its sign bit set.
RAYPICK_INLINE f32x8 flip_sign(f32x8 a, f32x8 sign) {
    return as_floats(as_bits(a) ^ (as_bits(sign) & splat(0x80000000U)));
}

// These give the least or the greatest lane, in every lane. No lane may be NaN.
RAYPICK_INLINE f32x8 min_of_lanes(f32x8 a) {
    a = min(a, swap_halves(a));
    a = min(a, swap_pairs(a));
    return min(a, swap_neighbours(a));
}
RAYPICK_INLINE f32x8 max_of_lanes(f32x8 a) {
    a = max(a, swap_halves(a));
    a = max(a, swap_pairs(a));
    return max(a, swap_neighbours(a));
}

// Quads are four vectors, or eight records of four floats. Records i and i + 4 are the halves of
// vector i.
struct Quads {
    f32x8 a, b, c, d;
};

// Gives each of four floats in every lane. One load and four shuffles spare the load ports, which
// limit the steps of single rays.
RAYPICK_INLINE Quads splat4(const float* p) {
    const f32x8 four = load_twice(p);
    return {splat_in_halves<0>(four), splat_in_halves<1>(four), splat_in_halves<2>(four),
            splat_in_halves<3>(four)};
}

// Converts either of those forms to the other.
RAYPICK_INLINE Quads transpose(const Quads& q) {
    const f32x8 ac_low = zip_low(q.a, q.c);
    const f32x8 ac_high = zip_high(q.a, q.c);
    const f32x8 bd_low = zip_low(q.b, q.d);
    const f32x8 bd_high = zip_high(q.b, q.d);
    return {zip_low(ac_low, bd_low), zip_high(ac_low, bd_low), zip_low(ac_high, bd_high),
            zip_high(ac_high, bd_high)};
}

// Gives the least lane of each of four vectors, in each half. No lane may be NaN.
RAYPICK_INLINE f32x8 min_of_each(const Quads& vectors) {
    const Quads transposed = transpose(vectors);
    const f32x8 halves = min(min(transposed.a, transposed.b), min(transposed.c, transposed.d));
    return min(halves, swap_halves(halves));
}
RAYPICK_INLINE f32x8 max_of_each(const Quads& vectors) {
    const Quads transposed = transpose(vectors);
    const f32x8 halves = max(max(transposed.a, transposed.b), max(transposed.c, transposed.d));
    return max(halves, swap_halves(halves));
}

// Reads four floats at each address, and gives the firsts, the seconds, the thirds and the fourths.
RAYPICK_INLINE Quads gather_quads(const float* const (&at)[8]) {
    return transpose({load_halves(at[0], at[4]), load_halves(at[1], at[5]),
                      load_halves(at[2], at[6]), load_halves(at[3], at[7])});
}

// Reads four bytes of any type at each address, `offset` floats on.
RAYPICK_INLINE f32x8 gather(const float* const (&at)[8], int offset) {
    f32x8 lanes[8];
    for (int i = 0; i < 8; ++i) {
        float value = 0;
        std::memcpy(&value, at[i] + offset, sizeof value);
        lanes[i] = splat(value);
    }
    return blend<0xf0>(
        blend<0xcc>(blend<0xaa>(lanes[0], lanes[1]), blend<0xaa>(lanes[2], lanes[3])),
        blend<0xcc>(blend<0xaa>(lanes[4], lanes[5]), blend<0xaa>(lanes[6], lanes[7])));
}

RAYPICK_INLINE void scatter_quads(float* const (&at)[8], const Quads& fields) {
    const Quads records = transpose(fields);
    store_low(at[0], records.a);
    store_low(at[1], records.b);
    store_low(at[2], records.c);
    store_low(at[3], records.d);
    store_high(at[4], records.a);
    store_high(at[5], records.b);
    store_high(at[6], records.c);
    store_high(at[7], records.d);
}

// Each lane holds a point or a direction.
template <class T>
struct Vec3 {
    T x, y, z;
};
using Vec3x8 = Vec3<f32x8>;
using Vec3x4 = Vec3<f64x4>;

// Reads four doubles at each address, and gives the firsts, the seconds and the thirds.
RAYPICK_INLINE Vec3<f64x4> gather_axes(const double* a, const double* b, const double* c,
                                       const double* d) {
    const f64x4 ac = load_halves(a, c);
    const f64x4 bd = load_halves(b, d);
    return {zip_low(ac, bd), zip_high(ac, bd),
            zip_low(load_halves(a + 2, c + 2), load_halves(b + 2, d + 2))};
}

RAYPICK_INLINE Vec3x8 splat3(const float* p) { return {splat(p[0]), splat(p[1]), splat(p[2])}; }
RAYPICK_INLINE Vec3x8 load3(const float (&p)[3][8]) { return {load(p[0]), load(p[1]), load(p[2])}; }
RAYPICK_INLINE Vec3x8 splat_lane(const float (&p)[3][8], unsigned i) {
    return {splat(p[0][i]), splat(p[1][i]), splat(p[2][i])};
}
RAYPICK_INLINE void store3(float (&p)[3][8], const Vec3x8& a) {
    store(p[0], a.x);
    store(p[1], a.y);
    store(p[2], a.z);
}
RAYPICK_INLINE Vec3x8 flip_sign(const Vec3x8& a, f32x8 sign) {
    return {flip_sign(a.x, sign), flip_sign(a.y, sign), flip_sign(a.z, sign)};
}
RAYPICK_INLINE Vec3x8 select(mask8 m, const Vec3x8& a, const Vec3x8& b) {
    return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}
RAYPICK_INLINE Vec3x8 min(const Vec3x8& a, const Vec3x8& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
RAYPICK_INLINE Vec3x8 max(const Vec3x8& a, const Vec3x8& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
RAYPICK_INLINE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
RAYPICK_INLINE Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
RAYPICK_INLINE Vec3<T> operator*(const Vec3<T>& a, T s) {
    return {a.x * s, a.y * s, a.z * s};
}
template <class T>
RAYPICK_INLINE Vec3<T> fma(const Vec3<T>& a, T s, const Vec3<T>& b) {
    return {fma(a.x, s, b.x), fma(a.y, s, b.y), fma(a.z, s, b.z)};
}
template <class T>
RAYPICK_INLINE Vec3<T> abs(const Vec3<T>& a) {
    return {abs(a.x), abs(a.y), abs(a.z)};
}

RAYPICK_INLINE Vec3x8 operator-(const Vec3x8& a) { return {-a.x, -a.y, -a.z}; }
RAYPICK_INLINE f32x8 largest_of(const Vec3x8& a) { return max(max(abs(a.x), abs(a.y)), abs(a.z)); }

// Each term rounds at most three times.
template <class T>
RAYPICK_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
    return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x));
}
template <class T>
RAYPICK_INLINE T dot_plus(const Vec3<T>& a, const Vec3<T>& b, T start) {
    return fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, start)));
}

// Each term rounds at most twice.
template <class T>
RAYPICK_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {fms(a.y, b.z, a.z * b.y), fms(a.z, b.x, a.x * b.z), fms(a.x, b.y, a.y * b.x)};
}

// Gives the cross product with every term added. Applied to sizes, it bounds the terms of `cross`.
template <class T>
RAYPICK_INLINE Vec3<T> cross_terms(const Vec3<T>& a, const Vec3<T>& b, T start) {
    return {fma(a.y, b.z, fma(a.z, b.y, start)), fma(a.z, b.x, fma(a.x, b.z, start)),
            fma(a.x, b.y, fma(a.y, b.x, start))};
}

// Gives a * b - c * d within two roundings of the result itself, however much cancels (Kahan's
// method; the bound is in Jeannerod, Louvet and Muller, Math. Comp. 82, 2013).
template <class T>
RAYPICK_INLINE T difference_of_products(T a, T b, T c, T d) {
    const T rounded = c * d;
    return fms(a, b, rounded) - fms(c, d, rounded);
}

template <class T>
RAYPICK_INLINE Vec3<T> precise_cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
            difference_of_products(a.x, b.y, a.y, b.x)};
}

}  // namespace raypick::simd::RAYPICK_ISA
RAYPICK_SIMD_END
