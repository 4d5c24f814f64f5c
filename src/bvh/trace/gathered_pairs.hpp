// Eight unrelated pairs of a ray and a triangle, as a source for `intersect`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "bvh/trace/ray_state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct GatheredPairs {
    static constexpr int ids_offset = offsetof(Leaf, ids) / sizeof(float);

    Pairs pairs;
    const Job* of_job;
    RayState* states[lane_count];
    const float* in_leaves[lane_count];  // Each points at its triangle's first coordinate.

    [[nodiscard]] RAYPICK_INLINE Quads fields_at(std::size_t offset) const {
        const float* at[lane_count];
        for (int i = 0; i < lane_count; ++i) at[i] = field_of(*states[i], offset);
        return gather_quads(at);
    }

    // Fills `pairs`, and returns the rays' intervals.
    RAYPICK_INLINE Intervals gather_rays_and_vertices() {
        const auto gather_vertex = [&](int k) RAYPICK_INLINE_LAMBDA {
            store3(pairs.vertices[k], {gather(in_leaves, leaf_size * 3 * k),
                                       gather(in_leaves, leaf_size * (3 * k + 1)),
                                       gather(in_leaves, leaf_size * (3 * k + 2))});
        };
        gather_vertex(0);
        gather_vertex(1);
        gather_vertex(2);
        const auto [ox, oy, oz, t_min] = fields_at(offsetof(RayState, origin));
        const auto [dx, dy, dz, t_max] = fields_at(offsetof(RayState, direction));
        store3(pairs.origin, {ox, oy, oz});
        store3(pairs.direction, {dx, dy, dz});
        return {t_min, t_max};
    }

    [[nodiscard]] RAYPICK_INLINE u32x8 triangles() const {
        return as_bits(gather(in_leaves, ids_offset));
    }

    [[nodiscard]] RAYPICK_INLINE const Job& job() const { return *of_job; }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 origin() const { return load3(pairs.origin); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 direction() const { return load3(pairs.direction); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 vertex(int k) const { return load3(pairs.vertices[k]); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 stray() const {
        const Quads fields = fields_at(offsetof(RayState, stray));
        return {fields.a, fields.b, fields.c};
    }
    // Gathering each object's own would cost more than the doubt that it saves.
    [[nodiscard]] RAYPICK_INLINE static f32x8 stray_share() { return splat(most_stray_share); }

    [[nodiscard]] RAYPICK_INLINE ContactScales contact_scales() const {
        const float* at[lane_count];
        for (int i = 0; i < lane_count; ++i) at[i] = &states[i]->instance->contact.radius;
        const Quads scales = gather_quads(at);
        return {scales.a, scales.b, scales.c, scales.d};
    }

    [[nodiscard]] RAYPICK_INLINE WorldRays world_rays() const {
        f64x4 from_anchor[lane_count];
        const float* directions[lane_count];
        for (int i = 0; i < lane_count; ++i) {
            const Instance& instance = *states[i]->instance;
            from_anchor[i] = axes_of(states[i]->ray->origin) - axes_of(instance.anchor);
            directions[i] = states[i]->ray->direction.data();
        }
        const Quads from = transpose(
            {narrow(from_anchor[0], from_anchor[4]), narrow(from_anchor[1], from_anchor[5]),
             narrow(from_anchor[2], from_anchor[6]), narrow(from_anchor[3], from_anchor[7])});
        const Quads d = gather_quads(directions);
        const f32x8 t_end =
            gather(directions, (offsetof(Ray, t_max) - offsetof(Ray, direction)) / sizeof(float));
        return {{from.a, from.b, from.c}, {d.a, d.b, d.c}, t_end};
    }

    [[nodiscard]] RAYPICK_INLINE Encounter encounter(unsigned lane) const {
        std::uint32_t triangle = 0;
        std::memcpy(&triangle, in_leaves[lane] + ids_offset, sizeof triangle);
        return encounter_of(*states[lane], triangle);
    }
};

// Tests the first `count` of the pairs, whose other lanes must repeat one of those. Returns
// the rays that took a hit, by their places in `states`.
RAYPICK_BULKY RaySet test_gathered(GatheredPairs& pairs, unsigned count, const RayState* states) {
    const Intervals range = pairs.gather_rays_and_vertices();
    LaneHits hits;
    intersect(pairs, count < lane_count ? (1U << count) - 1 : all_lanes, range.entry, range.exit,
              hits);
    const HitList list(hits, pairs.triangles());
    RaySet hit = 0;
    for (unsigned lanes = hits.lanes; lanes != 0; lanes &= lanes - 1) {
        const unsigned i = lowest(lanes);
        if (accept(pairs.job(), *pairs.states[i], list, i))
            hit |= RaySet{1} << (pairs.states[i] - states);
    }
    return hit;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
