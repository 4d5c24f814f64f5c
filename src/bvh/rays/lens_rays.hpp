// The directions of pixels through a lens, in floats. Each lane's result depends on its own pixel
// alone, so no table is needed for a pixel to have the same ray in every call.
#pragma once

#include <array>
#include <cstddef>
#include <numbers>

#include "bvh/job.hpp"
#include "bvh/lanes.hpp"
#include "bvh/rays/lens.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Each stage is one long chain of operations, so it takes up to this many packets in turn.
inline constexpr unsigned lens_packets = tile_rays / packet_size;

// These are pixel coordinates, counted from the middle of the image, or points of a lens's plane.
struct GridPoints {
    f32x8 x, y;
};

RAYPICK_INLINE f32x8 value_at(float at_centre, float per_x, float per_y, const GridPoints& at) {
    return fma(at.x, splat(per_x), fma(at.y, splat(per_y), splat(at_centre)));
}
RAYPICK_INLINE f32x8 value_at(const Affine<float>& value, const GridPoints& at) {
    return value_at(value.at_centre, value.per_x, value.per_y, at);
}

template <std::size_t count>
RAYPICK_INLINE f32x8 polynomial_at(const std::array<float, count>& coefficients, f32x8 s) {
    f32x8 sum = splat(coefficients[count - 1]);
    for (std::size_t i = count - 1; i > 0; --i) sum = fma(sum, s, splat(coefficients[i - 1]));
    return sum;
}

struct CosineAndSinc {
    f32x8 cosine, sinc;
};

// This takes the square of an angle within pi. The series are of half the angle, and the first term
// that they leave out is below 2^-27.
RAYPICK_INLINE CosineAndSinc cosine_and_sinc(f32x8 squared_angle) {
    static constexpr std::array of_cosine{
        1.0f, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320, -1.0f / 3628800, 1.0f / 479001600};
    static constexpr std::array of_sinc{
        1.0f,          -1.0f / 6,           1.0f / 120,          -1.0f / 5040,
        1.0f / 362880, -1.0f / 39916800.0f, 1.0f / 6227020800.0f};
    const f32x8 s = squared_angle * splat(0.25f);
    const f32x8 sinc = polynomial_at(of_sinc, s);
    return {fma(squared_angle * splat(-0.5f), sinc * sinc, splat(1.0f)),
            sinc * polynomial_at(of_cosine, s)};
}

RAYPICK_INLINE Vec3x8 equirectangular_direction(const GridPoints& turns) {
    const auto angle_of = [](f32x8 value) RAYPICK_INLINE_LAMBDA {
        const f32x8 rounder = splat(0x1.8p23f);
        return (value - ((value + rounder) - rounder)) * splat(2 * std::numbers::pi_v<float>);
    };
    const f32x8 longitude = angle_of(turns.x);
    const f32x8 latitude = angle_of(turns.y);
    const CosineAndSinc round = cosine_and_sinc(longitude * longitude);
    const CosineAndSinc down = cosine_and_sinc(latitude * latitude);
    return {down.cosine * (round.sinc * longitude), down.sinc * latitude,
            down.cosine * round.cosine};
}

// This is one packet on its way through Newton's method. Points out of reach are NaN.
struct Undistorting {
    GridPoints target, point;
    mask8 open;
};

RAYPICK_INLINE void begin_undistorting(Undistorting& packet, const FloatLens& lens,
                                       const GridPoints& target) {
    const f32x8 s = fma(target.x, target.x, target.y * target.y);
    const f32x8 shift =
        fma(target.x, splat(lens.reach_shift[0]), target.y * splat(lens.reach_shift[1]));
    const mask8 reached = s <= fma(sqrt(s), splat(lens.reach), shift);
    const f32x8 scale =
        select(reached, polynomial_at(lens.guess, min(s * splat(lens.guess_scale), splat(1.0f))),
               splat(not_a_number));
    packet.target = target;
    packet.point = {target.x * scale, target.y * scale};
    packet.open = reached;
}

// A step of this size leaves an error of 2^-27 times the map's curvature.
inline constexpr float last_step = 0x1p-13f;
// A smaller D has cancelled so far that floats would be out by over a few parts in a million.
inline constexpr float least_denominator = 0x1p-4f;

// Takes a step in the open lanes, and closes those that have arrived. distortion.hpp has the map.
template <bool has_denominator>
RAYPICK_INLINE void newton_step(Undistorting& packet, const FloatLens& lens) {
    const f32x8 x = packet.point.x;
    const f32x8 y = packet.point.y;
    const f32x8 s = fma(x, x, y * y);
    const auto twice_slope = [&](const std::array<float, 4>& k) RAYPICK_INLINE_LAMBDA {
        return polynomial_at(std::array{2 * k[0], 4 * k[1], 6 * k[2], 8 * k[3]}, s);
    };
    f32x8 excess = s * polynomial_at(lens.excess, s);
    f32x8 slope = twice_slope(lens.excess);
    mask8 is_sure = s < splat(lens.squared_end * (1 - 0x1p-10f));
    if constexpr (has_denominator) {
        const f32x8 below = fma(s, polynomial_at(lens.denominator, s), splat(1.0f));
        const f32x8 inverse = splat(1.0f) / below;
        excess = excess * inverse;
        slope = (slope - excess * twice_slope(lens.denominator)) * inverse;
        is_sure = is_sure & (below > splat(least_denominator));
    }
    const f32x8 twice_px = splat(2 * lens.tangential[0]);
    const f32x8 twice_py = splat(2 * lens.tangential[1]);
    excess = fma(x, twice_px, fma(y, twice_py, excess));
    const f32x8 off_x = fma(x, excess, fma(s, splat(lens.tangential[0]), x - packet.target.x));
    const f32x8 off_y = fma(y, excess, fma(s, splat(lens.tangential[1]), y - packet.target.y));
    const f32x8 gain = excess + splat(1.0f);
    const f32x8 along_x = fma(slope, x, twice_px);
    const f32x8 xx = fma(x, along_x + twice_px, gain);
    const f32x8 yy = fma(y, fma(slope, y, twice_py + twice_py), gain);
    const f32x8 xy = fma(y, along_x, x * twice_py);
    const f32x8 inverse = splat(1.0f) / fms(xx, yy, xy * xy);
    const f32x8 step_x = fms(yy, off_x, xy * off_y) * inverse;
    const f32x8 step_y = fms(xx, off_y, xy * off_x) * inverse;
    packet.point = {select(packet.open, x - step_x, x), select(packet.open, y - step_y, y)};
    packet.open = and_not(packet.open, is_sure & (abs(step_x) + abs(step_y) < splat(last_step)));
}

// Doubles settle the lanes that floats have not: those at the lens's end, and any that wander.
RAYPICK_NOINLINE inline void finish_in_double(Undistorting& packet, const Distortion& distortion) {
    for (unsigned lanes = lane_bits(packet.open); lanes != 0; lanes &= lanes - 1) {
        const unsigned i = lowest(lanes);
        const Double2 point =
            distortion
                .undo({read_lane<float>(packet.target.x, i), read_lane<float>(packet.target.y, i)})
                .value_or(Double2{not_a_number, not_a_number});
        write_lane(packet.point.x, i, static_cast<float>(point[0]));
        write_lane(packet.point.y, i, static_cast<float>(point[1]));
    }
}

template <bool has_denominator>
void undistort(const LensMap& lens, Undistorting* packets, unsigned count) {
    constexpr int most_steps = 12;
    const FloatLens floats = lens.floats;  // The stores below cannot alias a copy.
    unsigned open = ~0U >> (lens_packets - count);
    for (int step = 0; step < most_steps && open != 0; ++step) {
        for (unsigned rest = open; rest != 0; rest &= rest - 1) {
            Undistorting& packet = packets[lowest(rest)];
            newton_step<has_denominator>(packet, floats);
            open ^= unsigned{lane_bits(packet.open) == 0} << lowest(rest);
        }
    }
    for (; open != 0; open &= open - 1) finish_in_double(packets[lowest(open)], lens.distortion);
}

// Does what `direction_through` does, for 1 to `lens_packets` packets. A pixel that the lens cannot
// reach gets an x and a y of NaN.
RAYPICK_NOINLINE inline void lens_directions(const LensMap& lens, const GridPoints* pixels,
                                             unsigned count, Vec3x8* directions) {
    const auto on_plane = [&](unsigned p) RAYPICK_INLINE_LAMBDA -> GridPoints {
        return {value_at(lens.floats.plane_x, pixels[p]), value_at(lens.floats.plane_y, pixels[p])};
    };
    if (lens.mapping == Mapping::equirectangular) {
        for (unsigned p = 0; p < count; ++p) directions[p] = equirectangular_direction(on_plane(p));
        return;
    }
    Undistorting packets[lens_packets];
    for (unsigned p = 0; p < count; ++p) begin_undistorting(packets[p], lens.floats, on_plane(p));
    lens.floats.has_denominator ? undistort<true>(lens, packets, count)
                                : undistort<false>(lens, packets, count);
    for (unsigned p = 0; p < count; ++p) {
        const f32x8 x = packets[p].point.x;
        const f32x8 y = packets[p].point.y;
        if (lens.mapping == Mapping::perspective) {
            directions[p] = {x, y, splat(1.0f)};
        } else {
            const CosineAndSinc angle = cosine_and_sinc(fma(x, x, y * y));
            directions[p] = {x * angle.sinc, y * angle.sinc, angle.cosine};
        }
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
