// What a tile works out once for a leaf's eight triangles, with error bounds for its worst ray.
#pragma once

#include "bvh/trace/tile/state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// This is a function of x and y, for each of eight triangles.
struct LinearFunction {
    f32x8 at_middle, per_x, per_y;
};

RAYPICK_INLINE LinearFunction operator-(const LinearFunction& a, const LinearFunction& b) {
    return {a.at_middle - b.at_middle, a.per_x - b.per_x, a.per_y - b.per_y};
}

RAYPICK_INLINE f32x8 value_of(const LinearFunction& f, f32x8 x, f32x8 y) {
    return fma(f.per_x, x, fma(f.per_y, y, f.at_middle));
}

// Gives the function's greatest value over a rectangle, as a function of the rectangle's middle.
RAYPICK_INLINE LinearFunction widened(const LinearFunction& f, f32x8 half_x, f32x8 half_y) {
    return {fma(abs(f.per_x), half_x, fma(abs(f.per_y), half_y, f.at_middle)), f.per_x, f.per_y};
}

// This is a leaf on the beam's plane, with its signs chosen so that a hit has det > 0. Where a ray
// hits a triangle, U, V and W are not negative, and c <= depth * det. The error bounds are
// included, and NaN culls nothing.
struct LeafCull {
    LinearFunction u, v, w;
    LinearFunction det;      // It is constant for parallel rays.
    LinearFunction minus_c;  // It is constant for diverging rays.
    unsigned lanes;
};

// These are the terms of `intersect` that depend only on the triangles, with the signs of
// `LeafCull`.
struct LeafTerms {
    float n[3][leaf_size];
    // For diverging rays these are A, B and c of moller_trumbore.hpp. For parallel ones they are
    // e1, e2, det and the direction.
    float a[3][leaf_size], b[3][leaf_size];
    float c_or_det[leaf_size];
    float direction[3][leaf_size];
    // These bounds hold for the tile's worst ray, and so for all: a ray that clears them would get
    // the float formula from `intersect` too. The one that varies from ray to ray, det or c, must
    // exceed `least`; if the other is not precise, `edge_error` is infinite.
    float edge_error[leaf_size];
    float least[leaf_size];
    // Only contacts need these `PlaneTerms`. For diverging rays, det's error is the bracket's.
    float c_error[leaf_size], det_error[leaf_size], normal_sum[leaf_size];
    // A ray's point at t is no contact where |c - t det| is more than the first, plus the second
    // for each unit of t or, for diverging rays, of depth.
    float contact_height[leaf_size], height_per_step[leaf_size];
};

// The reach is grown, so every bound that follows from it holds for the caller's rays too, and for
// every origin of the tile.
template <Shared shared>
RAYPICK_INLINE TriangleTerms leaf_terms(const Tile& tile, const Leaf& leaf) {
    const BeamView& view = tile.view;
    TriangleTerms terms = triangle_terms(splat3(view.origin), load3(leaf.vertices[0]),
                                         load3(leaf.vertices[1]), load3(leaf.vertices[2]));
    Vec3x8 s_size = abs(terms.s);
    if constexpr (shared == Shared::direction) s_size = s_size + splat3(view.size);
    terms.reach = grown_reach(s_size, terms.extent, splat3(view.stray),
                              splat(tile.context.instance->stray_share));
    return terms;
}

RAYPICK_INLINE void set_plane_terms(const Tile& tile, const Vec3x8& normal, f32x8 weighted_reach,
                                    const Vec3x8& direction_size, LeafTerms& terms) {
    if (!tile.context.job->contacts.any) [[likely]]
        return;
    const ContactScales scales = in_every_lane(tile.context.instance->contact);
    const f32x8 normal_sum = normal.x + normal.y + normal.z;
    const f32x8 of_c = weighted_reach * splat(c_error);
    const f32x8 of_det = weighted_size(normal, direction_size) * splat(det_error);
    store(terms.c_error, of_c);
    store(terms.det_error, of_det);
    store(terms.normal_sum, normal_sum);
    store(terms.contact_height, fma(normal_sum, widest_contact(scales, splat(0.0f)), of_c));
    store(terms.height_per_step,
          fma(normal_sum * scales.gain, splat(surely_beyond * contact_per_length * tile.beam.speed),
              of_det));
}

// Adds the error to the cull, and leaves to `intersect` the triangles that are not `easy`.
// `negated` has the sign bit of those that were negated, which are met from behind.
RAYPICK_INLINE void finish_leaf(const Tile& tile, const Leaf& leaf, f32x8 negated, f32x8 error,
                                mask8 side_is_known, mask8 easy, f32x8 worst_error, LeafCull& cull,
                                LeafTerms& terms) {
    cull.lanes = live_lanes(leaf);
    if (const Sides sides = tile.context.job->sides; !sides.front || !sides.back) {
        // A triangle is dropped only if it faces the wrong way for the whole beam.
        const unsigned unwanted =
            ~lanes_on_sides(sides, tile.context.instance->flipped, sign_bits(negated));
        const f32x8 swing = fma(abs(cull.det.per_x), splat(tile.beam.half_x),
                                abs(cull.det.per_y) * splat(tile.beam.half_y));
        cull.lanes &= ~(unwanted & lane_bits(cull.det.at_middle - swing > error));
        easy = and_not(easy, mask_of(unwanted));
    }
    store(terms.edge_error, select(easy, worst_error, splat(infinity)));
    const f32x8 margin = select(side_is_known, error, splat(not_a_number));
    cull.w = cull.det - cull.u - cull.v;
    cull.u.at_middle = cull.u.at_middle + margin;
    cull.v.at_middle = cull.v.at_middle + margin;
    cull.w.at_middle = cull.w.at_middle + margin;
    cull.det.at_middle = cull.det.at_middle + margin;
}

RAYPICK_INLINE LinearFunction along_beam(const BeamView& view, const Vec3x8& a) {
    return {dot(splat3(view.forward), a), dot(splat3(view.right), a), dot(splat3(view.down), a)};
}

// This is more than enough to cover the rounding of a guard of `intersect` that is rearranged here.
inline constexpr float guard_slack = 1.001f;

RAYPICK_INLINE LeafCull prepare_diverging(const Tile& tile, const Leaf& leaf, LeafTerms& out) {
    const BeamView& view = tile.view;
    TriangleTerms terms = leaf_terms<Shared::origin>(tile, leaf);
    const f32x8 c = dot(terms.s, terms.n);
    Vec3x8 n = flip_sign(terms.n, c);
    Vec3x8 a = flip_sign(terms.a, c);
    Vec3x8 b = flip_sign(terms.b, c);
    store3(out.n, n);
    store3(out.a, a);
    store3(out.b, b);
    store(out.c_or_det, abs(c));

    Vec3x8 normal = normal_size(terms);
    const f32x8 weighted_reach = weighted_size(normal, terms.reach);
    set_plane_terms(tile, normal, weighted_reach, splat3(view.size), out);
    Vec3x8 term_sizes = edge_term_sizes(terms.extent, terms.reach);
    Vec3x8 size = splat3(view.size);
    Vec3x8 longest = size * splat(tile.beam.largest_scale);
    const f32x8 longest_error = edge_error(term_sizes, longest);
    store(out.least, max(weighted_size(normal, longest) * splat(guard_slack / most_cancellation),
                         longest_error * splat(least_det_per_error)));

    // The error is the edge functions' own, as much again for the terms along `right` and `down`,
    // and the beam's slack.
    const f32x8 error =
        dot_plus(splat3(view.slack), term_sizes, splat(4.0f) * edge_error(term_sizes, size));
    // Beyond its error, c has det's sign for any hit. (A
    // triangle so thin that rounding e1 and e2 reverses its winding has U, V and W within the
    // error.)
    const f32x8 least_c = abs(c) - weighted_reach * splat(c_error);
    const f32x8 zero = splat(0.0f);
    LeafCull cull{along_beam(view, a), along_beam(view, b),    {},
                  along_beam(view, n), {-least_c, zero, zero}, 0};
    finish_leaf(tile, leaf, c, error, least_c > zero, c_is_precise(c, weighted_reach),
                longest_error, cull, out);
    return cull;
}

// Moving the origin by `right` changes U by -e2 . (d x right), V by e1 . (d x right), and c by
// -N . right.
RAYPICK_INLINE LeafCull prepare_parallel(const Tile& tile, const Leaf& leaf, LeafTerms& out) {
    const BeamView& view = tile.view;
    TriangleTerms terms = leaf_terms<Shared::direction>(tile, leaf);
    const f32x8 det = dot(splat3(view.forward), terms.n);
    Vec3x8 d = flip_sign(splat3(view.forward), det);
    Vec3x8 n = flip_sign(terms.n, det);
    store3(out.n, n);
    store3(out.a, terms.e1);
    store3(out.b, terms.e2);
    store3(out.direction, d);
    store(out.c_or_det, abs(det));

    Vec3x8 normal = normal_size(terms);
    terms.reach = terms.reach * splat(guard_slack);
    const f32x8 weighted_reach = weighted_size(normal, terms.reach);
    set_plane_terms(tile, normal, weighted_reach, grown_direction(d), out);
    const f32x8 farthest_error =
        edge_error(edge_term_sizes(terms.extent, terms.reach), grown_direction(d));
    store(out.least, weighted_reach * splat(guard_slack / (2 * most_cancellation)));
    const mask8 precise = det_is_precise(det, weighted_size(normal, abs(d))) &
                          (abs(det) > farthest_error * splat(least_det_per_error));

    // The error is the edge functions' own, as much again for the terms along `right` and `down`,
    // and the origins' slack against W's edge, which is up to twice the extent.
    Vec3x8 slack = splat3(view.slack);
    const f32x8 floor = splat(t_floor * (1 + tile.beam.half_x + tile.beam.half_y));
    const f32x8 error = dot_plus(terms.extent, cross_terms(abs(d), slack + slack, floor),
                                 splat(4.0f) * farthest_error);
    const f32x8 c_margin = dot_plus(normal, slack, fma(weighted_reach, splat(2 * c_error), floor));
    Vec3x8 by_x = cross(d, splat3(view.right));
    Vec3x8 by_y = cross(d, splat3(view.down));
    const f32x8 zero = splat(0.0f);
    LeafCull cull{
        {dot(d, terms.a), -dot(terms.e2, by_x), -dot(terms.e2, by_y)},
        {dot(d, terms.b), dot(terms.e1, by_x), dot(terms.e1, by_y)},
        {},
        {abs(det), zero, zero},
        {c_margin - dot(terms.s, n), dot(splat3(view.right), n), dot(splat3(view.down), n)},
        0};
    finish_leaf(tile, leaf, det, error, abs(det) > error, precise, farthest_error, cull, out);
    return cull;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
