// Settling contacts in floats, eight pairs at a time. The few that are left go to contact.hpp.
//
// In the terms of moller_trumbore.hpp, the ray's point at t is (c - t det) / |N| from the
// triangle's plane. If that is large, there is no contact. If the ray is so steep that it can only
// cross the plane within the tolerance of that point, the lane is a contact or a miss, and either
// way the ray goes on.
#pragma once

#include "bvh/intersect/contact.hpp"
#include "bvh/lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// These are the caller's rays.
struct WorldRays {
    Vec3x8 from_anchor, direction;
    f32x8 t_end;  // This is the caller's own t_max.
};

// This is the `ContactScale` of each lane's object.
struct ContactScales {
    f32x8 radius, tolerance, gain, floor;
};

RAYPICK_INLINE ContactScales in_every_lane(const ContactScale& scale) {
    return {splat(scale.radius), splat(scale.tolerance), splat(scale.gain), splat(scale.floor)};
}

// These are c and det, with bounds that hold for the caller's ray and the world positions.
struct PlaneTerms {
    f32x8 c, c_error;
    // This one may leave out the direction's share of the stray, and `ContactScale::floor`.
    f32x8 near_c_error;
    f32x8 det, det_error;
    f32x8 normal_sum;  // This is |N.x| + |N.y| + |N.z|.
};

struct ContactLanes {
    unsigned possible = 0;
    unsigned certain = 0;  // These are contacts, unless they miss.
};

// `touches` measures to within a tenth, and the rest covers the roundings here.
inline constexpr float surely_within = 0.875f;
inline constexpr float surely_beyond = 1.125f;

// Gives an upper bound, also where the squares underflow.
RAYPICK_INLINE f32x8 length_of(const Vec3x8& a) { return sqrt(dot_plus(a, a, splat(0x1p-120f))); }

// Gives the greatest tolerance of rays of this length, along any stored axis.
RAYPICK_INLINE f32x8 widest_contact(const ContactScales& scales, f32x8 length) {
    return fma(length, splat(contact_per_length), scales.tolerance) * scales.gain *
           splat(surely_beyond);
}

// `source` is one of `intersect`. Only `lanes` are sure to be looked at.
template <class Source>
RAYPICK_INLINE ContactLanes find_contacts(const Source& source, unsigned lanes,
                                          const PlaneTerms& plane) {
    const Contacts& contacts = source.job().contacts;
    const ContactScales scales = source.contact_scales();
    ContactLanes found;
    if (contacts.at_origin) {
        const f32x8 width = widest_contact(scales, splat(0.0f));
        found.possible =
            lanes & ~lane_bits(abs(plane.c) > fma(plane.normal_sum, width, plane.c_error));
    }
    if (!contacts.to_surface && (found.possible == 0 || !contacts.from_surface)) return found;

    const WorldRays rays = source.world_rays();
    const f32x8 speed = length_of(rays.direction);
    const f32x8 least_det = abs(plane.det) - plane.det_error;
    // A triangle that is crossed near the origin reaches about as far from the anchor as that is.
    const f32x8 squared = dot(rays.from_anchor, rays.from_anchor);
    const f32x8 reach =
        select(squared > splat(0x1p-120f), min(sqrt(squared), scales.radius), splat(0.0f));
    const f32x8 near_t = reach * splat(surely_within * contact_per_reach) / speed;
    if (contacts.from_surface) {
        // On so short a way, the direction's error is better taken from det.
        const f32x8 error =
            fma(fma(near_t * speed, scales.gain * splat(most_stray_share), scales.floor),
                plane.normal_sum, plane.near_c_error);
        found.certain = lane_bits(abs(plane.c) + error < near_t * least_det);
    }
    if (contacts.to_surface) {
        const f32x8 height = abs(fms(rays.t_end, plane.det, plane.c));
        const f32x8 error = fma(rays.t_end, plane.det_error, plane.c_error);
        const f32x8 width = widest_contact(scales, rays.t_end * speed);
        // The end's reach is at least the origin's less the length, which has four times the
        // weight.
        const f32x8 end_t =
            max(rays.t_end * splat(surely_within * contact_per_length), near_t * splat(0.8f));
        const mask8 is_clear = height > fma(plane.normal_sum, width, error);
        found.possible |= lane_bits(and_not(rays.t_end < splat(infinity), is_clear));
        found.certain |= lane_bits(height + error < end_t * least_det);
    }
    return found;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
