// A fan at a leaf. The Möller-Trumbore terms that depend on the triangles and the origin are worked
// out once, with error bounds for the worst ray. Three dot products then say of nearly every ray
// whether it is blocked, and the few that are left get the full test.
#pragma once

#include "bvh/trace/fan/fan_state.hpp"
#include "bvh/trace/single.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// This is a leaf in the space of a view, and the object's own leaf of the same triangles.
struct FanLeaf {
    const float (&vertices)[3][3][leaf_size];
    unsigned lanes;
    float margin;  // It adds to the view's stray.
    float gain;    // `ContactScale` describes it.
    const Instance& instance;
    const Leaf& source;
};

// The signs are chosen so that c is not negative. Where that is beyond its error, a ray can hit
// only if U, V and W are positive.
struct FanTerms {
    Vec3x8 n, a, b;
    f32x8 edge_error;
    // A ray that crosses the triangle surely hits it if t_min (det + det_error) < least_c and
    // t_max (det - det_error) > most_c. These allow for contacts too.
    f32x8 least_c, most_c, det_error;
    unsigned near_plane;  // The origin may be on either side of these triangles, or touch them.
};

RAYPICK_BULKY FanTerms fan_terms(const Fan& fan, const FanView& view, const FanLeaf& leaf) {
    TriangleTerms terms = triangle_terms(splat3(view.origin), load3(leaf.vertices[0]),
                                         load3(leaf.vertices[1]), load3(leaf.vertices[2]));
    const f32x8 margin = splat(leaf.margin);
    Vec3x8 reach =
        grown_reach(abs(terms.s), terms.extent, splat3(view.stray) + Vec3x8{margin, margin, margin},
                    splat(leaf.instance.stray_share));
    Vec3x8 size = grown_direction(splat3(view.size));
    Vec3x8 normal = normal_size(terms);
    const f32x8 c = dot(terms.s, terms.n);
    f32x8 height = weighted_size(normal, reach) * splat(c_error);
    f32x8 of_det = weighted_size(normal, size) * splat(det_error);
    if (fan.job->contacts.any) [[unlikely]] {
        const f32x8 per_length =
            (normal.x + normal.y + normal.z) * splat(leaf.gain * surely_beyond);
        height = fma(per_length, splat(leaf.instance.contact.tolerance), height);
        of_det = fma(per_length, splat(contact_per_length * fan.speed), of_det);
    }
    const f32x8 least_c = abs(c) - height;
    return {flip_sign(terms.n, c),
            flip_sign(terms.a, c),
            flip_sign(terms.b, c),
            edge_error(edge_term_sizes(terms.extent, reach), size),
            least_c,
            abs(c) + height,
            of_det,
            leaf.lanes & ~lane_bits(least_c > splat(0.0f))};
}

// Gives those of `lanes` that every ray passes through, as the origin lies on them.
RAYPICK_NOINLINE inline unsigned lanes_touched(const Fan& fan, const FanLeaf& leaf,
                                               unsigned lanes) {
    unsigned touched = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        const DoubleTriangle triangle =
            fan.job->world_triangle(leaf.instance.object, leaf.source.ids[lowest(lanes)]);
        if (touches(leaf.instance, triangle, *fan.rays, 0)) touched |= 1U << lowest(lanes);
    }
    return touched;
}

RAYPICK_NOINLINE inline void test_fully(Fan& fan, const FanLeaf& leaf, RaySet rays,
                                        const std::uint8_t (&lanes)[fan_rays],
                                        unsigned near_plane) {
    unsigned passed = 0;
    if (fan.job->contacts.from_surface && near_plane != 0) {
        unsigned wanted = 0;
        for (RaySet rest = rays; rest != 0;) wanted |= lanes[take_lowest(rest)];
        passed = lanes_touched(fan, leaf, wanted & near_plane);
    }
    while (rays != 0) {
        const std::size_t i = take_lowest(rays);
        if ((lanes[i] & ~passed) == 0) continue;
        ++fan.steps[Step::fan_triangle];
        const Rays8& packet = fan.packets[i / packet_size];
        const Ray ray = ray_of(fan, i);
        RayState state;
        state.ray = &ray;
        state.row = fan.rows[static_cast<unsigned>(i)];
        state.t_min = read_lane<float>(packet.t_min, i % packet_size);
        state.t_max = read_lane<float>(packet.t_max, i % packet_size);
        move_into(state, leaf.instance, *state.ray);
        if (test_lanes(*fan.job, state, leaf.source, lanes[i] & ~passed))
            fan.open &= ~(RaySet{1} << i);
    }
}

// These are the lanes that one ray surely misses, and those that it surely hits.
struct Verdict {
    unsigned missed;
    mask8 hit;
    f32x8 det;
};

template <bool is_near_a_plane>
RAYPICK_INLINE Verdict judge(const Fan& fan, const FanView& view, const FanTerms& terms,
                             std::size_t i) {
    Vec3x8 d{splat(view.directions[0][i]), splat(view.directions[1][i]),
             splat(view.directions[2][i])};
    const f32x8 det = dot(d, terms.n);
    const f32x8 u = dot(d, terms.a);
    const f32x8 v = dot(d, terms.b);
    const f32x8 w = det - u - v;
    const f32x8 inside_by = min(min(u, v), w);
    unsigned missed = lane_bits(inside_by < -terms.edge_error);
    if constexpr (is_near_a_plane)
        missed &= ~terms.near_plane | lane_bits(max(max(u, v), w) > terms.edge_error);
    const mask8 hit = (inside_by > terms.edge_error) &
                      (splat(fan.sure_t_min[i]) * (det + terms.det_error) < terms.least_c) &
                      (splat(fan.sure_t_max[i]) * (det - terms.det_error) > terms.most_c);
    return {missed, hit, det};
}

// Drops the rays that are surely blocked, and gives the others that may be, with their `lanes`.
template <bool is_near_a_plane>
RAYPICK_INLINE RaySet sift(Fan& fan, const FanView& view, const FanTerms& terms, unsigned live,
                           RaySet rays, std::uint8_t (&lanes)[fan_rays]) {
    RaySet possible = 0;
    RaySet certain = 0;
    do {
        const std::size_t i = take_lowest(rays);
        const auto [missed, hit, det] = judge<is_near_a_plane>(fan, view, terms, i);
        lanes[i] = static_cast<std::uint8_t>(live & ~missed);
        possible |= RaySet{(live & ~missed) != 0} << i;
        certain |= RaySet{(live & lane_bits(hit)) != 0} << i;
    } while (rays != 0);
    if (!every_hit_counts(*fan.job)) return possible;
    fan.open &= ~certain;
    return possible & ~certain;
}

RAYPICK_INLINE void test_leaf(Fan& fan, const FanView& view, const FanLeaf& leaf,
                              const FanTerms& terms, RaySet rays) {
    fan.steps[Step::fan_ray_leaf] += count_of(rays);
    std::uint8_t lanes[fan_rays];
    rays = terms.near_plane != 0 ? sift<true>(fan, view, terms, leaf.lanes, rays, lanes)
                                 : sift<false>(fan, view, terms, leaf.lanes, rays, lanes);
    if (rays != 0) test_fully(fan, leaf, rays, lanes, terms.near_plane);
}

RAYPICK_INLINE FanLeaf fan_leaf_at(const Fan& fan, const FanPlace& place, Link link) {
    if (place.instance != nullptr) {
        const Leaf& leaf = leaf_at(place.tree, link);
        return {leaf.vertices, live_lanes(leaf), 0, place.instance->contact.gain, *place.instance,
                leaf};
    }
    const WorldLeaf& leaf = world_leaf_at(place.tree, link);
    const Instance& instance = instance_in(*fan.job->world, leaf.instance);
    const unsigned lanes = may_enter(*fan.job, instance, fan.some_have_left) ? leaf.live_lanes : 0;
    return {leaf.vertices, lanes, leaf.margin, 1, instance, *leaf.source};
}

RAYPICK_NOINLINE inline void block_at_leaf(Fan& fan, const FanView& view, Link link, RaySet rays) {
    ++fan.steps[Step::fan_leaf];
    const FanLeaf leaf = fan_leaf_at(fan, view, link);
    FanTerms terms = fan_terms(fan, view, leaf);
    test_leaf(fan, view, leaf, terms, rays);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
