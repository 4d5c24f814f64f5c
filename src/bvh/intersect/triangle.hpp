// The whole triangle test: Möller-Trumbore, then contacts, then the lanes that are left in doubt.
#pragma once

#include <cmath>

#include "bvh/intersect/contact_lanes.hpp"
#include "bvh/intersect/moller_trumbore.hpp"
#include "bvh/intersect/triangle_world.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A `Source` has eight pairs of a ray and a triangle:
//
//     job()                              the job
//     origin(), direction(), vertex(k)   the moved rays and the stored vertices
//     stray(), stray_share()             how far those may be from the caller's
//     world_rays(), contact_scales()     what contact_lanes.hpp needs
//     encounter(lane)                    one lane's `Encounter`

// Settles the doubtful lanes, and solves again the imprecise ones that still need it.
template <class Source>
RAYPICK_NOINLINE void resolve_lanes(const Source& source, const Doubts& doubts, LaneHits& hits) {
    Pairs pairs;
    store3(pairs.origin, source.origin());
    store3(pairs.direction, source.direction());
    for (int k = 0; k < 3; ++k) store3(pairs.vertices[k], source.vertex(k));
    // A ray that overflowed on its way into the mesh's space misses. x * 0 is NaN for such rays
    // alone.
    const f32x8 zero = splat(0.0f);
    const Vec3x8 zeros{zero, zero, zero};
    hits.lanes &= lane_bits(dot(source.origin(), zeros) == dot(source.direction(), zeros));
    unsigned imprecise = doubts.imprecise;
    for (unsigned rest = doubts.doubtful & hits.lanes; rest != 0; rest &= rest - 1) {
        const unsigned i = lowest(rest);
        const Encounter encounter = source.encounter(i);
        if (!settle(source.job(), encounter, pairs, doubts, i, hits)) imprecise &= ~(1U << i);
        if (const Conditions* conditions = source.job().conditions;
            conditions != nullptr && conditions->log != nullptr)
            conditions->log->note_near_edge(encounter.row);
    }
    if ((imprecise & hits.lanes) != 0) solve_precisely(pairs, imprecise & hits.lanes, hits);
}

// A t of -0 is behind the origin.
RAYPICK_INLINE unsigned lanes_in_range(f32x8 t, f32x8 t_min, f32x8 t_max) {
    return lane_bits((t_min <= t) & (t <= t_max)) & ~sign_bits(t);
}

// Gives those of `lanes` that are not contacts.
template <class Source>
RAYPICK_INLINE unsigned without_contacts(const Source& source, unsigned lanes,
                                         const Estimate& found, const Vec3x8& reach,
                                         const Vec3x8& direction_size) {
    Vec3x8 normal = normal_size(found.terms);
    // Rounding the origin and the vertex adds 2.2 u of the origin's size, and 1.2 u R, to c's own
    // 3 u R.
    Vec3x8 near_reach = fma(abs(source.origin()), splat(0.5f), found.terms.reach);
    const ContactLanes contacts = find_contacts(
        source, lanes,
        {found.c, weighted_size(normal, reach) * splat(c_error),
         weighted_size(normal, near_reach) * splat(c_error), found.det,
         weighted_size(normal, direction_size) * splat(det_error), normal.x + normal.y + normal.z});
    lanes &= ~contacts.certain;
    for (unsigned rest = lanes & contacts.possible; rest != 0; rest &= rest - 1) {
        const auto [instance, triangle, row, ray] = source.encounter(lowest(rest));
        if (is_contact(source.job(), *instance, triangle, ray, row)) lanes &= ~(1U << lowest(rest));
    }
    return lanes;
}

template <bool with_contacts, class Source>
RAYPICK_INLINE bool intersect_lanes(const Source& source, unsigned lanes, f32x8 t_min, f32x8 t_max,
                                    LaneHits& hits) {
    Vec3x8 d = source.direction();
    Estimate found =
        estimate(source.origin(), d, source.vertex(0), source.vertex(1), source.vertex(2));
    Vec3x8 reach =
        grown_reach(abs(found.terms.s), found.terms.extent, source.stray(), source.stray_share());
    Vec3x8 direction_size = grown_direction(d);
    const f32x8 error = edge_error(edge_term_sizes(found.terms.extent, reach), direction_size);
    lanes &= ~lane_bits(found.inside_by < -error);
    if (with_contacts && lanes != 0)
        lanes = without_contacts(source, lanes, found, reach, direction_size);

    const unsigned inside = lane_bits(found.inside_by > error);
    const unsigned settled = inside & precise_lanes(found, error);
    hits = hits_from(found, lanes);
    if ((lanes & ~settled) != 0) [[unlikely]] {
        const f32x8 own_error = stored_error(found, d);
        LaneHits resolved = hits;
        resolve_lanes(source,
                      {~inside, lane_bits(found.inside_by > own_error),
                       lane_bits(found.inside_by == splat(0.0f)), ~precise_lanes(found, own_error)},
                      resolved);
        hits = resolved;
    }
    hits.lanes &= lanes_in_range(hits.t, t_min, t_max);
    return hits.lanes != 0;
}

template <class Source>
RAYPICK_NOINLINE bool intersect_with_contacts(const Source& source, unsigned lanes, f32x8 t_min,
                                              f32x8 t_max, LaneHits& hits) {
    return intersect_lanes<true>(source, lanes, t_min, t_max, hits);
}

// Finds which of `lanes` hit with t_min <= t <= t_max, and returns false if none does.
template <class Source>
RAYPICK_INLINE bool intersect(const Source& source, unsigned lanes, f32x8 t_min, f32x8 t_max,
                              LaneHits& hits) {
    if (source.job().contacts.any) [[unlikely]] {
        LaneHits apart;  // With this, `hits` can stay in registers on the other path.
        const bool found = intersect_with_contacts(source, lanes, t_min, t_max, apart);
        hits = apart;
        return found;
    }
    return intersect_lanes<false>(source, lanes, t_min, t_max, hits);
}

// A crossing behind the origin has a negative t, never -0.
RAYPICK_INLINE Hit first_hit(LaneHits hits) {
    clamp_weights(hits.u, hits.v);
    const float t = first(hits.t);
    return {std::signbit(t) ? std::fmin(t, -0x1p-149f) : t, first(hits.u), first(hits.v)};
}

// These two give t, u and v as `intersect` does, wherever a line is known to meet a triangle.
inline Hit solve_stored(const ObjectRay& ray, const Triangle& triangle) {
    Pairs pairs;
    store3(pairs.origin, splat3(ray.origin.data()));
    store3(pairs.direction, splat3(ray.direction.data()));
    for (int k = 0; k < 3; ++k) store3(pairs.vertices[k], splat3(triangle[k].data()));
    const Vec3x8 d = load3(pairs.direction);
    const Estimate found = estimate(load3(pairs.origin), d, load3(pairs.vertices[0]),
                                    load3(pairs.vertices[1]), load3(pairs.vertices[2]));
    LaneHits hits = hits_from(found, 1);
    if (precise_lanes(found, stored_error(found, d)) == 0) solve_precisely(pairs, 1, hits);
    return first_hit(hits);
}

inline Hit solve_in_world(const Line& line, const DoubleTriangle& triangle) {
    LaneHits hits{};
    solve_precisely(line, triangle, 0, hits);
    return first_hit(hits);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
