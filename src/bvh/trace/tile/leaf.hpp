// A tile at a leaf. The terms that depend on the triangles are worked out once, in leaf_terms.hpp.
// Each packet is then culled against all eight, in leaf_cull.hpp, and only the pairs of a packet
// and a triangle that are left get the Möller-Trumbore test.
#pragma once

#include "bvh/trace/tile/leaf_cull.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

template <Shared shared>
RAYPICK_INLINE MovedPacket moved_packet(Tile& tile, unsigned p, const Vec3x8& stray) {
    TilePacket& packet = tile.packets[p];
    return {&tile.context,
            &packet.packet,
            packet_size * p,
            &origins_of<shared>(tile, p),
            shared == Shared::origin ? &tile.common : &packet.moved,
            shared == Shared::origin ? &packet.moved : &tile.common,
            &stray};
}

template <Shared shared>
RAYPICK_NOINLINE void test_hard_pair(Tile& tile, const Leaf& leaf, unsigned p, unsigned index) {
    const Vec3x8 stray = splat3(tile.view.stray);
    test_triangle(moved_packet<shared>(tile, p, stray), leaf, index);
}

template <Shared shared>
RAYPICK_INLINE mask8 far_from_plane(const Contacts& contacts, const TilePacket& rays,
                                    const LeafTerms& terms, unsigned index, f32x8 c, f32x8 det) {
    mask8 lanes = mask_of(all_lanes);
    if (!contacts.any) return lanes;
    const f32x8 height = splat(terms.contact_height[index]);
    if (contacts.at_origin) lanes = lanes & (abs(c) > height);
    if (!contacts.to_surface) return lanes;
    const f32x8 t_end = rays.packet.t_end;
    const f32x8 steps = shared == Shared::origin ? t_end * rays.scale : t_end;
    return lanes &
           ((abs(fms(t_end, det, c)) > fma(steps, splat(terms.height_per_step[index]), height)) |
            (t_end == splat(infinity)));
}

template <Shared shared>
RAYPICK_INLINE ContactLanes contacts_of_pair(Tile& tile, const Leaf& leaf, const LeafTerms& terms,
                                             unsigned p, unsigned index, unsigned lanes, f32x8 c,
                                             f32x8 det) {
    const Vec3x8 stray = splat3(tile.view.stray);
    const MovedPacket rays = moved_packet<shared>(tile, p, stray);
    f32x8 error = splat(terms.det_error[index]);
    if constexpr (shared == Shared::origin)
        error = fma(error, tile.packets[p].scale, splat(0x1p-126f));
    return find_contacts(PacketAgainstTriangle{rays, leaf, index}, lanes,
                         {c, splat(terms.c_error[index]), splat(terms.c_error[index]), det, error,
                          splat(terms.normal_sum[index])});
}

// Each of these has a loop of its own. `options` also serves for cut-outs.
enum class Extras { none, cutouts, options };

// Does the rest of `intersect` for each listed pair: for diverging rays, three dot products. Lanes
// in doubt, ties and possible contacts send their pair to the full test in `intersect`. Returns the
// packets that were tested.
template <Shared shared, Extras extras>
RAYPICK_INLINE PacketSet test_pairs(Tile& tile, const Leaf& leaf, const LeafTerms& terms,
                                    const PairList& list) {
    const HitContext context = tile.context;
    constexpr bool has_options = extras == Extras::options;
    const bool any_hit = context.job->any_hit;
    const u32x8 object = splat(context.object);
    PacketSet tested = 0;
    for (std::size_t i = 0, count = list.count; i < count; ++i) {
        const std::size_t pair = as_wide(list.pairs[i]);
        const std::size_t p = pair / leaf_size;
        const std::size_t index = pair % leaf_size;
        tested |= 1U << p;
        Packet& packet = tile.packets[p].packet;
        Vec3x8 moved = load3(tile.packets[p].moved);
        f32x8 det, u, v, c;
        if constexpr (shared == Shared::origin) {
            det = dot(moved, splat_lane(terms.n, index));
            u = dot(moved, splat_lane(terms.a, index));
            v = dot(moved, splat_lane(terms.b, index));
            c = splat(terms.c_or_det[index]);
        } else {
            Vec3x8 s = splat_lane(leaf.vertices[0], index) - moved;
            Vec3x8 d = splat_lane(terms.direction, index);
            det = splat(terms.c_or_det[index]);
            u = dot(d, cross(s, splat_lane(terms.b, index)));
            v = dot(d, cross(splat_lane(terms.a, index), s));
            c = dot(s, splat_lane(terms.n, index));
        }
        const f32x8 least = min(u, v);  // It counts twice, as in `agreement`.
        const f32x8 inside_by = min(least + least, det - u - v);
        const f32x8 t = c / det;
        const f32x8 error = splat(terms.edge_error[index]);
        const mask8 precise = (shared == Shared::origin ? det : abs(c)) > splat(terms.least[index]);
        mask8 hit = and_not((inside_by > error) & precise, t == packet.t);
        unsigned passed = lane_bits(inside_by < -error);
        if constexpr (has_options) {
            const Contacts& contacts = context.job->contacts;
            const mask8 far =
                far_from_plane<shared>(contacts, tile.packets[p], terms, index, c, det);
            const unsigned near = ~(lane_bits(far) | passed) & all_lanes;
            hit = hit & far;
            if (near != 0 && (contacts.from_surface || contacts.to_surface))
                passed |=
                    contacts_of_pair<shared>(tile, leaf, terms, p, index, near, c, det).certain;
        }
        if ((lane_bits(hit) | passed) != all_lanes) [[unlikely]] {
            test_hard_pair<shared>(tile, leaf, p, index);
            continue;
        }
        if constexpr (shared == Shared::direction) hit = hit & (c > splat(0.0f));
        hit = hit & (t < packet.t) & (t >= packet.t_min);
        const unsigned from = packet_size * p;
        if constexpr (extras == Extras::cutouts) {
            if (lane_bits(hit) == 0) continue;
            u = u / det;
            v = v / det;
            clamp_weights(u, v);
            hit = hit & are_opaque(*context.instance->cutouts, leaf.ids[index], u, v);
            accept<false>(context, packet, from, hit, leaf.ids[index], t, u, v);
        } else if (has_options && may_pass(context)) {
            accept<true>(tile.context, packet, from, hit, leaf.ids[index], t, u / det, v / det);
        } else if (!has_options && any_hit) {
            packet.t = select(hit, splat(closed), packet.t);
            packet.object = select(hit, object, packet.object);
        } else if (has_options) {
            accept<false>(context, packet, from, hit, leaf.ids[index], t, u / det, v / det);
        } else {
            take_hits(packet, hit, t, u / det, v / det, splat_from(leaf.ids + index), object);
        }
    }
    return tested;
}

template <Shared shared>
RAYPICK_NOINLINE PacketSet test_pairs_with_cutouts(Tile& tile, const Leaf& leaf,
                                                   const LeafTerms& terms, const PairList& list) {
    return test_pairs<shared, Extras::cutouts>(tile, leaf, terms, list);
}

template <Shared shared>
RAYPICK_NOINLINE void visit_leaf(Tile& tile, const Leaf& leaf, PacketSet packets) {
    const Job& job = *tile.context.job;
    if (job.has_cutouts && tile.context.instance->cutouts != nullptr) [[unlikely]]
        prefetch_masking(*tile.context.instance->cutouts, leaf);
    LeafTerms terms;
    PairList list;
    list.count = list_pairs<shared>(tile,
                                    shared == Shared::origin ? prepare_diverging(tile, leaf, terms)
                                                             : prepare_parallel(tile, leaf, terms),
                                    packets, list);
    ++tile.steps[Step::tile_leaf];
    tile.steps[Step::tile_triangle] += list.count;
    if (list.count == 0) return;
    move_packets<shared>(tile, packets);
    PacketSet tested = 0;
    if (job.conditions != nullptr || job.contacts.any) {
        tested = test_pairs<shared, Extras::options>(tile, leaf, terms, list);
    } else if (may_pass(tile.context)) [[unlikely]] {
        tested = test_pairs_with_cutouts<shared>(tile, leaf, terms, list);
    } else {
        tested = test_pairs<shared, Extras::none>(tile, leaf, terms, list);
    }
    update_most_depths<shared>(tile, tested);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
