// Tiles: up to 32 packets that walk the trees together, as one beam.
//
// Boxes are tested against the beam and the packets' rectangles, never against rays. At a leaf,
// what depends on the triangles is worked out once; each packet is then culled against eight
// triangles in one go, and only the pairs that are left meet their rays.
#pragma once

#include "bvh/kernels/beam.hpp"
#include "bvh/kernels/packet_steps.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr unsigned tile_packets = tile_rays / 8;

// A set of a tile's packets.
using PacketSet = std::uint32_t;

// The rectangle around each packet's x and y. An unused packet has NaN.
struct alignas(32) PacketBounds {
    float x_low[tile_packets], x_high[tile_packets], y_low[tile_packets], y_high[tile_packets];
};

struct TilePacket {
    Packet packet;
    f32x8 scale;  // Or start: see Beam.
    float moved[3]
               [8];  // The directions in the current object or, if those are shared, the origins.
};

struct Tile {
    Beam beam;
    const PacketBounds* bounds;
    alignas(32) float most_depth[tile_packets];  // With t's slack.
    TilePacket packets[tile_packets];
    Origins origins[tile_packets];  // Only if the direction is shared.
    HitContext context;
    unsigned steps;  // Nodes, leaves and objects visited: what the tile cost.

    // The current object.
    const Instance* instance;
    BeamView view;
    Turn turn;
    PacketSet moved;
    float shared[3][8];  // The origin or the direction, in every lane.
};

template <Shared shared>
RAYPICK_INLINE f32x8 depth_at(const TilePacket& packet, f32x8 t) {
    if constexpr (shared == Shared::origin) return t * packet.scale;
    return select(t < splat(0.0f), t, t + packet.scale);
}

template <Shared shared>
RAYPICK_INLINE void update_most_depth(Tile& tile, unsigned p) {
    const TilePacket& packet = tile.packets[p];
    tile.most_depth[p] =
        first(slack_above(max_of_lanes(depth_at<shared>(packet, packet.packet.t))));
}

// The packets that may meet one of a node's boxes.
RAYPICK_INLINE PacketSet packets_in_shadow(const Tile& tile, const Shadows& shadows,
                                           unsigned slot) {
    const PacketBounds& bounds = *tile.bounds;
    PacketSet packets = 0;
    for (unsigned p = 0; p < tile_packets; p += 8) {
        packets |= lane_bits((splat(shadows.x_low[slot]) <= load(bounds.x_high + p)) &
                             (splat(shadows.x_high[slot]) >= load(bounds.x_low + p)) &
                             (splat(shadows.y_low[slot]) <= load(bounds.y_high + p)) &
                             (splat(shadows.y_high[slot]) >= load(bounds.y_low + p)) &
                             (splat(shadows.depth[slot]) <= load(tile.most_depth + p)))
                   << p;
    }
    return packets;
}

// A function of x and y, for each of eight triangles.
struct Linear {
    f32x8 at_middle, per_x, per_y;
};

RAYPICK_INLINE Linear operator-(const Linear& a, const Linear& b) {
    return {a.at_middle - b.at_middle, a.per_x - b.per_x, a.per_y - b.per_y};
}

// A leaf on the beam's plane. Where a ray hits a triangle, U, V and W are not negative and, if the
// origin is shared, c <= depth * det. The error bounds are included; NaN culls nothing.
struct LeafCull {
    Linear u, v, w, det;
    f32x8 c;
    unsigned lanes;
};

RAYPICK_INLINE void finish_cull(LeafCull& cull, f32x8 error, mask8 side_is_known) {
    const f32x8 margin = select(side_is_known, error, splat(not_a_number));
    cull.w = cull.det - cull.u - cull.v;
    cull.u.at_middle = cull.u.at_middle + margin;
    cull.v.at_middle = cull.v.at_middle + margin;
    cull.w.at_middle = cull.w.at_middle + margin;
    cull.det.at_middle = cull.det.at_middle + margin;
}

// A leaf's terms for rays that share their origin, with signs turned so that a hit has det > 0.
struct SharedTerms {
    float n[3][8], a[3][8], b[3][8];
    float c[8];
    // Bounds for the tile's longest direction, so for all. A ray that clears both would get the
    // float formula from `intersect` too.
    float edge_error[8];
    float least_det[8];
};

RAYPICK_INLINE Linear along_beam(const BeamView& view, const Vec3x8& a) {
    return {dot(splat3(view.forward), a), dot(splat3(view.right), a), dot(splat3(view.down), a)};
}

RAYPICK_INLINE TriangleTerms leaf_terms(const BeamView& view, const Leaf& leaf) {
    return triangle_terms(splat3(view.origin), load3(leaf.vertices[0]), load3(leaf.vertices[1]),
                          load3(leaf.vertices[2]));
}

RAYPICK_INLINE LeafCull prepare_diverging(const Tile& tile, const Leaf& leaf, SharedTerms& shared) {
    const BeamView& view = tile.view;
    const TriangleTerms terms = leaf_terms(view, leaf);
    const f32x8 c = dot(terms.s, terms.n);
    const Vec3x8 n = flip_sign(terms.n, c);
    const Vec3x8 a = flip_sign(terms.a, c);
    const Vec3x8 b = flip_sign(terms.b, c);
    store3(shared.n, n);
    store3(shared.a, a);
    store3(shared.b, b);
    store(shared.c, abs(c));

    const Vec3x8 normal = normal_size(terms);
    const f32x8 weighted_reach = weighted_size(normal, terms.reach);
    const mask8 precise = c_is_precise(c, weighted_reach);
    const Vec3x8 term_sizes = edge_term_sizes(terms);
    const Vec3x8 longest = splat3(view.size) * splat(tile.beam.largest_scale);
    store(shared.edge_error, edge_error(term_sizes, longest));
    store(shared.least_det,
          select(precise, weighted_size(normal, longest) * splat(1.001f / most_cancellation),
                 splat(infinity)));

    // c is within 3 u of its weighted reach, so beyond 4 u its sign is det's for any hit. (A
    // triangle so thin that rounding e1 and e2 turns it over has U, V and W within the error.)
    const mask8 side_is_known = abs(c) > weighted_reach * splat(4 * roundoff);
    // The edge error, as much again for the terms along `right` and `down`, and the beam's slack.
    const f32x8 error = dot_plus(splat3(view.slack), term_sizes,
                                 splat(4.0f) * edge_error(term_sizes, splat3(view.size)));
    LeafCull cull;
    cull.u = along_beam(view, a);
    cull.v = along_beam(view, b);
    cull.det = along_beam(view, n);
    finish_cull(cull, error, side_is_known);
    cull.c = select(precise, abs(c) * splat(1 - t_slack), splat(not_a_number));
    const unsigned sides =
        lanes_on_sides(tile.context.job->sides, tile.context.flipped, sign_bits(c));
    cull.lanes = live_lanes(leaf) & (sides | ~lane_bits(side_is_known));
    return cull;
}

// Moving the origin by `right` changes U by -e2 . (d x right), and V by e1 . (d x right).
RAYPICK_INLINE LeafCull prepare_parallel(const Tile& tile, const Leaf& leaf) {
    const BeamView& view = tile.view;
    const TriangleTerms terms = leaf_terms(view, leaf);
    const Vec3x8 d = splat3(view.forward);
    const f32x8 det = dot(d, terms.n);
    const Vec3x8 by_x = flip_sign(cross(d, splat3(view.right)), det);
    const Vec3x8 by_y = flip_sign(cross(d, splat3(view.down)), det);

    // An origin may be off by the slack, and the terms along `right` and `down` round like the
    // rest. W's edge is up to twice the extent.
    const Vec3x8 stray =
        splat3(view.slack) * splat(2.0f) + splat3(view.size) * splat(32 * roundoff);
    const f32x8 floor = splat(t_floor * (1 + tile.beam.half_x + tile.beam.half_y));
    const f32x8 error = dot_plus(terms.extent, cross_terms(abs(d), stray, floor),
                                 splat(2.0f) * edge_error(edge_term_sizes(terms), abs(d)));
    LeafCull cull;
    cull.u = {flip_sign(dot(d, terms.a), det), -dot(terms.e2, by_x), -dot(terms.e2, by_y)};
    cull.v = {flip_sign(dot(d, terms.b), det), dot(terms.e1, by_x), dot(terms.e1, by_y)};
    cull.det = {abs(det), splat(0.0f), splat(0.0f)};
    finish_cull(cull, error, abs(det) > error);
    cull.c = splat(not_a_number);
    cull.lanes = live_lanes(leaf);
    return cull;
}

// A packet's rectangle.
struct Patch {
    f32x8 x, y, half_x, half_y;
};

RAYPICK_INLINE f32x8 greatest(const Linear& f, const Patch& patch) {
    return fma(
        abs(f.per_x), patch.half_x,
        fma(abs(f.per_y), patch.half_y, fma(f.per_x, patch.x, fma(f.per_y, patch.y, f.at_middle))));
}

// Pairs of a packet and a triangle, each as 8 * packet + triangle.
struct PairList {
    std::uint8_t pairs[tile_rays + 8];
    unsigned count;
};

template <Shared shared>
RAYPICK_INLINE void list_pairs(const Tile& tile, const LeafCull& cull, PacketSet packets,
                               PairList& list) {
    const PacketBounds& bounds = *tile.bounds;
    unsigned count = 0;
    for (; packets != 0; packets &= packets - 1) {
        const auto p = static_cast<unsigned>(lowest(packets));
        const f32x8 half = splat(0.5f);
        const f32x8 x = (splat(bounds.x_low[p]) + splat(bounds.x_high[p])) * half;
        const f32x8 y = (splat(bounds.y_low[p]) + splat(bounds.y_high[p])) * half;
        const Patch patch{x, y, splat(bounds.x_high[p]) - x, splat(bounds.y_high[p]) - y};
        // If one is NaN, so is the error, and so are the others.
        mask8 culled = min(min(greatest(cull.u, patch), greatest(cull.v, patch)),
                           greatest(cull.w, patch)) < splat(0.0f);
        if constexpr (shared == Shared::origin) {
            culled = culled | (cull.c > greatest(cull.det, patch) * splat(tile.most_depth[p]));
        }
        const unsigned lanes = cull.lanes & ~lane_bits(culled);
        const std::uint64_t pairs =
            std::bit_cast<std::uint64_t>(simd::lanes_in_set[lanes]) + p * 0x0808080808080808U;
        std::memcpy(list.pairs + count, &pairs, 8);
        count += count_of(lanes);
    }
    list.count = count;
}

template <Shared shared>
RAYPICK_INLINE void test_pair_in_full(Tile& tile, const Leaf& leaf, unsigned p, unsigned index) {
    TilePacket& packet = tile.packets[p];
    const auto* origins = shared == Shared::origin ? &tile.shared : &packet.moved;
    const auto* directions = shared == Shared::origin ? &packet.moved : &tile.shared;
    test_triangle(tile.context, packet.packet, 8 * p, {origins, directions, &leaf, index});
}

[[gnu::noinline]] inline void test_hard_pair(Tile& tile, const Leaf& leaf, unsigned p,
                                             unsigned index) {
    test_pair_in_full<Shared::origin>(tile, leaf, p, index);
}

// `intersect`, with the triangle's share done: three dot products. Doubts and ties go the long way.
template <bool filtered>
RAYPICK_INLINE void test_diverging_pairs(Tile& tile, const Leaf& leaf, const SharedTerms& terms,
                                         const PairList& list) {
    for (unsigned i = 0; i < list.count; ++i) {
        const unsigned p = list.pairs[i] / 8;
        const unsigned index = list.pairs[i] % 8;
        Packet& packet = tile.packets[p].packet;
        const Vec3x8 d = load3(tile.packets[p].moved);
        const f32x8 det = dot(d, splat_lane(terms.n, index));
        const f32x8 u = dot(d, splat_lane(terms.a, index));
        const f32x8 v = dot(d, splat_lane(terms.b, index));
        const f32x8 least = min(min(u, v), det - u - v);
        const f32x8 t = splat(terms.c[index]) / det;
        const f32x8 error = splat(terms.edge_error[index]);
        const f32x8 least_det = splat(terms.least_det[index]);
        const mask8 hit = and_not((least > error) & (det > least_det), t == packet.t);
        // Where c is not precise its sign may be wrong, and then so is "outside".
        const mask8 outside = (least < -error) & (least_det < splat(infinity));
        if (lane_bits(hit | outside) != 0xff) [[unlikely]] {
            test_hard_pair(tile, leaf, p, index);
        } else {
            accept<filtered>(tile.context, packet, 8 * p,
                             hit & (t < packet.t) & (t >= packet.t_min), leaf.ids[index], t,
                             u / det, v / det);
        }
        update_most_depth<Shared::origin>(tile, p);
    }
}

template <Shared shared>
[[gnu::noinline]] void visit_leaf(Tile& tile, const Leaf& leaf, PacketSet packets) {
    for (PacketSet rest = packets & ~tile.moved; rest != 0; rest &= rest - 1) {
        TilePacket& packet = tile.packets[lowest(rest)];
        if constexpr (shared == Shared::origin) {
            move_directions(tile.turn, load3(packet.packet.direction), packet.moved);
        } else {
            move_origins(*tile.instance, tile.origins[lowest(rest)], packet.moved);
        }
    }
    tile.moved |= packets;

    PairList list;
    if constexpr (shared == Shared::origin) {
        SharedTerms terms;
        list_pairs<shared>(tile, prepare_diverging(tile, leaf, terms), packets, list);
        if (tile.context.job->filter) {
            test_diverging_pairs<true>(tile, leaf, terms, list);
        } else {
            test_diverging_pairs<false>(tile, leaf, terms, list);
        }
    } else {
        list_pairs<shared>(tile, prepare_parallel(tile, leaf), packets, list);
        for (unsigned i = 0; i < list.count; ++i) {
            test_pair_in_full<shared>(tile, leaf, list.pairs[i] / 8, list.pairs[i] % 8);
            update_most_depth<shared>(tile, list.pairs[i] / 8);
        }
    }
}

template <Shared shared>
void visit_node(Tile& tile, const BeamView& view, const Node& node);

template <Shared shared>
[[gnu::noinline]] void visit_object(Tile& tile, std::uint32_t object, PacketSet packets) {
    const Instance& instance = instance_of(*tile.context.job->world, object);
    if ((instance.mask & tile.context.job->mask) == 0) return;
    tile.context.object = object;
    tile.context.flipped = instance.flipped;
    tile.instance = &instance;
    tile.turn = turn_of(instance);
    tile.moved = 0;
    view_object<shared>(tile.view, tile.beam, instance);
    store3(tile.shared, splat3(shared == Shared::origin ? tile.view.origin : tile.view.forward));
    if (is_node(instance.root)) {
        visit_node<shared>(tile, tile.view, node_at(instance.tree, instance.root));
    } else {
        visit_leaf<shared>(tile, leaf_at(instance.tree, instance.root), packets);
    }
}

// The depth of the trees bounds the recursion.
template <Shared shared>
void visit_node(Tile& tile, const BeamView& view, const Node& node) {
    const float* depths = tile.most_depth;
    const f32x8 most_depth = max_of_lanes(
        max(max(load(depths), load(depths + 8)), max(load(depths + 16), load(depths + 24))));
    Shadows shadows;
    const mask8 entered = cast_shadows<shared>(node, tile.beam, view, most_depth, shadows);
    const std::uint32_t order = node.order[view.octant];
    for (unsigned rest = in_slot_order(node, view.octant, entered); rest != 0;) {
        const unsigned slot = nearest_slot(order, rest);
        rest = without_nearest(rest);
        const PacketSet packets = packets_in_shadow(tile, shadows, slot);
        if (packets == 0) continue;
        ++tile.steps;
        const Link link = node.children[slot];
        prefetch_link(view.tree, node.children[nearest_slot(order, rest | 1)]);
        if (is_node(link)) {
            visit_node<shared>(tile, view, node_at(view.tree, link));
        } else if (kind_of(link) == Kind::leaf) {
            visit_leaf<shared>(tile, leaf_at(view.tree, link), packets);
        } else {
            visit_object<shared>(tile, object_of(link), packets);
        }
    }
}

// Traces a tile whose beam, bounds and first `count` packets are set.
template <Shared shared>
void trace_tile(Tile& tile, unsigned count) {
    f32x8 least_depth = splat(infinity);
    f32x8 largest_scale = splat(0.0f);
    for (unsigned p = 0; p < count; ++p) {
        const TilePacket& packet = tile.packets[p];
        least_depth = min(depth_at<shared>(packet, packet.packet.t_min), least_depth);
        largest_scale = max(packet.scale, largest_scale);
        update_most_depth<shared>(tile, p);
    }
    for (unsigned p = count; p < tile_packets; ++p) tile.most_depth[p] = closed;
    tile.beam.least_depth = first(slack_below(min_of_lanes(least_depth)));
    tile.beam.largest_scale = first(max_of_lanes(largest_scale));
    tile.steps = 0;

    const World& world = *tile.context.job->world;
    if (is_node(world.root)) {
        BeamView view;
        view_top_level<shared>(view, tile.beam, world);
        visit_node<shared>(tile, view, node_at(world.tree, world.root));
    } else if (world.root != no_link) {
        visit_object<shared>(tile, object_of(world.root), ~PacketSet{0} >> (tile_packets - count));
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
