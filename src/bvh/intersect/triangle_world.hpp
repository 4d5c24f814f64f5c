// Settling a lane that is within rounding of an edge, on the caller's ray and the world positions.
//
// Those alone decide hit or miss, so two objects that share an edge agree about it, however each
// has rounded the ray. A hit takes t, u and v from the moved ray and the stored triangle if those
// meet too, from the same side. If they do not, that t could lie anywhere along a grazing ray, and
// the three come from the world. They also do for a ray exactly on an edge, so that all the
// triangles there have one t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bvh/intersect/triangle_double.hpp"
#include "bvh/job.hpp"
#include "bvh/rays/to_object.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// An encounter is one lane's ray and triangle, as the caller knows them.
struct Encounter {
    const Instance* instance;
    std::uint32_t triangle;
    std::size_t row;
    Ray ray;  // Its `t_min` is of no use here, and may not be the caller's.
};

// Moves the ray without rounding it to float, and gives what is then certain. That is nearly
// everything, and it saves fetching the caller's positions. The move rounds each term at most four
// times.
RAYPICK_INLINE std::optional<Meeting> meet_unrounded(const Encounter& encounter,
                                                     const Triangle& stored,
                                                     const AxisOrder& axes) {
    const Instance& instance = *encounter.instance;
    const Vec3x4 columns = columns_of(instance);
    const Vec3x4 from_anchor = splat3(encounter.ray.origin) - splat3(instance.anchor);
    const Vec3x4 direction = permuted(encounter.ray.direction.data(), {0, 1, 2});
    const auto in_order = [&](f64x4 lanes) RAYPICK_INLINE_LAMBDA {
        double values[4];
        store(values, lanes);
        return permuted(values, axes);
    };
    const f64x4 rounding = splat(0x1p-50);
    const Vec3x4 d = in_order(dot(columns, direction));
    const Vec3x4 d_error = in_order(dot(abs(columns), abs(direction)) * rounding);
    const Vec3x4 v = corner_lanes(stored, axes);
    const Vec3x4 p = v - in_order(dot(columns, from_anchor));
    const Vec3x4 p_error = abs(v) * splat(double{instance.vertex_error.share}) +
                           in_order(fma(dot(abs(columns), abs(from_anchor)), rounding,
                                        load_widened(instance.vertex_error.floor)));
    // The rounding of the shear itself is as much again as `d_error` adds.
    const Sheared by_p = shear_terms(p_error, abs(d) + d_error);
    const Sheared by_d = shear_terms(abs(p), d_error + d_error);
    return meeting_within(shear(p, d), {by_p.x + by_d.x, by_p.y + by_d.y}, d.z);
}

// This is what floats have found of each lane, as bits.
struct Doubts {
    unsigned doubtful;     // The caller's ray may be within rounding of an edge.
    unsigned stored_meet;  // The moved ray surely meets the stored triangle.
    unsigned aligned;      // An edge function is zero, so the ray is likely to be right on an edge.
    unsigned imprecise;    // Floats cannot keep t within its bound.
};

// Settles one lane of `hits`: drops it, or solves it in the world, or returns true if it is to be
// solved among the stored vertices.
RAYPICK_NOINLINE inline bool settle(const Job& job, const Encounter& encounter, const Pairs& pairs,
                                    const Doubts& doubts, unsigned lane, LaneHits& hits) {
    const unsigned bit = 1U << lane;
    const auto stored_side = [&]() RAYPICK_INLINE_LAMBDA {
        if ((doubts.stored_meet & bit) != 0) return (hits.from_behind & bit) != 0 ? -1 : 1;
        return meet(in_double(ray_in_lane(pairs, lane)), in_double(triangle_in_lane(pairs, lane)))
            .side;
    };
    int side = 0;
    if ((doubts.aligned & bit) == 0) {
        if (const auto sure = meet_unrounded(encounter, triangle_in_lane(pairs, lane),
                                             axes_along(in_lane(pairs.direction, lane)))) {
            side = sure->side;
            if (side == 0) hits.lanes &= ~bit;
            if (side == 0 || side == stored_side()) return side != 0;
        }
    }
    const Line line = line_of(encounter.ray);
    const DoubleTriangle world = job.world_triangle(encounter.instance->object, encounter.triangle);
    if (side == 0) {
        const Meeting exact = meet(line, world);
        side = encounter.instance->mirrored ? -exact.side : exact.side;
        if (side == 0) hits.lanes &= ~bit;
        if (side == 0 || (!exact.on_edge && side == stored_side())) return side != 0;
    }
    solve_precisely(line, world, lane, hits);
    hits.from_behind = (hits.from_behind & ~bit) | (side < 0 ? bit : 0);
    return false;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
