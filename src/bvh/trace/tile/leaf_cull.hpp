// Listing the pairs of a tile's packet and a leaf's triangle that may hit.
#pragma once

#include "bvh/trace/pair_list.hpp"
#include "bvh/trace/tile/leaf_terms.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// In these, `most(f)` bounds a function over some rays. A negative result rules a triangle out. If
// one of the functions is NaN, then the others are too, or are infinite.
template <class Most>
RAYPICK_INLINE f32x8 room_within_edges(const LeafCull& cull, const Most& most) {
    return min(min(most(cull.u), most(cull.v)), most(cull.w));
}

template <Shared shared, class Most>
RAYPICK_INLINE f32x8 room_before(const LeafCull& cull, f32x8 depth, const Most& most) {
    return shared == Shared::origin ? fma(most(cull.det), depth, cull.minus_c.at_middle)
                                    : fma(cull.det.at_middle, depth, most(cull.minus_c));
}

// Gives the triangles that the rays may hit before `depth`.
template <Shared shared, class Most>
RAYPICK_INLINE unsigned lanes_within(const LeafCull& cull, f32x8 depth, const Most& most) {
    const f32x8 room = min(room_before<shared>(cull, depth, most), room_within_edges(cull, most));
    return cull.lanes & ~lane_bits(room < splat(0.0f));
}

RAYPICK_INLINE f32x8 most_in_packet(const LinearFunction& f, const PacketBounds& bounds,
                                    std::size_t p) {
    return value_of(widened(f, splat(bounds.half_x[p]), splat(bounds.half_y[p])),
                    splat(bounds.x[p]), splat(bounds.y[p]));
}

// Does what `lanes_within` does for a packet, by its rays instead of its rectangle.
template <Shared shared>
RAYPICK_INLINE unsigned lanes_at_rays(const Tile& tile, const LeafCull& cull, std::size_t p) {
    const f32x8 zero = splat(0.0f);
    mask8 missed = mask_of(all_lanes);
    for (unsigned i = 0; i < packet_size; ++i) {
        const f32x8 x = splat(read_lane<float>(tile.packets[p].x, i));
        const f32x8 y = splat(read_lane<float>(tile.packets[p].y, i));
        const auto at_ray = [&](const LinearFunction& f)
                                RAYPICK_INLINE_LAMBDA { return value_of(f, x, y); };
        missed = missed & (room_within_edges(cull, at_ray) < zero);
    }
    const auto most = [&](const LinearFunction& f)
                          RAYPICK_INLINE_LAMBDA { return most_in_packet(f, *tile.bounds, p); };
    const f32x8 room = room_before<shared>(cull, splat(tile.most_depth[p]), most);
    return cull.lanes & ~lane_bits(missed | (room < zero));
}

// Pairs each packet with its `lanes_of(p)`, and returns the number of pairs.
template <class LanesOf>
RAYPICK_INLINE unsigned list_packets(PairList& list, std::uint64_t packets,
                                     const LanesOf& lanes_of) {
    unsigned count = 0;
    while (packets != 0) {
        const std::size_t p = take_lowest(packets);
        count = list_lanes(list, count, p, lanes_of(p));
    }
    return count;
}

// Returns the number of pairs.
template <Shared shared>
RAYPICK_INLINE unsigned list_pairs(Tile& tile, LeafCull cull, PacketSet packets, PairList& list) {
    const auto most_in_beam = [&](const LinearFunction& f) RAYPICK_INLINE_LAMBDA {
        return widened(f, splat(tile.beam.half_x), splat(tile.beam.half_y)).at_middle;
    };
    cull.lanes = lanes_within<shared>(cull, greatest_of_packets(tile.most_depth), most_in_beam);
    if (cull.lanes == 0) return 0;

    const PacketBounds& bounds = *tile.bounds;
    const auto cull_packets = [&](const auto& most_in) RAYPICK_INLINE_LAMBDA {
        tile.steps[Step::tile_cull] += count_of(packets);
        return list_packets(list, packets, [&](std::size_t p) RAYPICK_INLINE_LAMBDA {
            const auto most = [&](const LinearFunction& f)
                                  RAYPICK_INLINE_LAMBDA { return most_in(f, p); };
            return lanes_within<shared>(cull, splat(tile.most_depth[p]), most);
        });
    };
    if (bounds.are_of_one_size) {
        const auto widen = [&](LinearFunction& f) RAYPICK_INLINE_LAMBDA {
            f = widened(f, splat(bounds.half_x[0]), splat(bounds.half_y[0]));
        };
        widen(cull.u);
        widen(cull.v);
        widen(cull.w);
        widen(shared == Shared::origin ? cull.det : cull.minus_c);
        return cull_packets([&](const LinearFunction& f, std::size_t p) RAYPICK_INLINE_LAMBDA {
            return value_of(f, splat(bounds.x[p]), splat(bounds.y[p]));
        });
    }
    if (count_of(packets) > count_of(cull.lanes)) {
        return cull_packets([&](const LinearFunction& f, std::size_t p)
                                RAYPICK_INLINE_LAMBDA { return most_in_packet(f, bounds, p); });
    }
    // The triangles are smaller than the packets, so most of those in a rectangle lie between its
    // rays.
    tile.steps[Step::tile_cull] += 4 * count_of(packets);
    return list_packets(list, packets, [&](std::size_t p) RAYPICK_INLINE_LAMBDA {
        return lanes_at_rays<shared>(tile, cull, p);
    });
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
