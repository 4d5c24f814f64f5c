// Plain packets: eight rays against one box or one triangle at a time. They serve coherent rays
// that share neither an origin nor a direction.
#pragma once

#include "bvh/kernels/packet_steps.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Eight rays at one level, ready to meet boxes.
struct SlabPacket {
    float near_origin[3][8];
    float far_origin[3][8];
    float inverse[3][8];
    mask8 negative[3];
    const std::byte* tree;
    unsigned octant;  // The first ray's.
};

inline void aim_packet(SlabPacket& slab, const std::byte* tree, const float (&origin)[3][8],
                       const float (&direction)[3][8], f32x8 margin) {
    slab.tree = tree;
    slab.octant = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const f32x8 d = load(direction[axis]);
        store(slab.near_origin[axis], load(origin[axis]) + flip_sign(margin, d));
        store(slab.far_origin[axis], load(origin[axis]) - flip_sign(margin, d));
        store(slab.inverse[axis], reciprocal(d));
        slab.negative[axis] = mask_of(sign_bits(d));
        slab.octant |= (sign_bits(d) & 1) << axis;
    }
}

RAYPICK_INLINE Interval slab_test(const Node& node, unsigned slot, const SlabPacket& rays,
                                  Interval interval) {
    for (int axis = 0; axis < 3; ++axis) {
        const f32x8 low = splat(node.planes[axis][0][slot]);
        const f32x8 high = splat(node.planes[axis][1][slot]);
        const f32x8 to_near = select(rays.negative[axis], high, low) - load(rays.near_origin[axis]);
        const f32x8 to_far = select(rays.negative[axis], low, high) - load(rays.far_origin[axis]);
        clip(interval, to_near * load(rays.inverse[axis]), to_far * load(rays.inverse[axis]));
    }
    return interval;
}

struct PacketWalk {
    Packet packet;
    Origins origins;
    f32x8 box_t_min;
    float moved_origin[3][8];
    float moved_direction[3][8];
    HitContext context;
    unsigned from;
};

inline void walk_packet(PacketWalk& walk, const SlabPacket& slab, Link link);

inline void walk_packet_object(PacketWalk& walk, std::uint32_t object) {
    const Instance& instance = instance_of(*walk.context.job->world, object);
    if ((instance.mask & walk.context.job->mask) == 0) return;
    walk.context.object = object;
    walk.context.flipped = instance.flipped;
    move_origins(instance, walk.origins, walk.moved_origin);
    move_directions(turn_of(instance), load3(walk.packet.direction), walk.moved_direction);
    SlabPacket slab;
    aim_packet(slab, instance.tree, walk.moved_origin, walk.moved_direction, splat(0.0f));
    walk_packet(walk, slab, root_for(*walk.context.job, instance));
}

inline void walk_packet_leaf(PacketWalk& walk, const Leaf& leaf) {
    for (unsigned lanes = live_lanes(leaf); lanes != 0; lanes &= lanes - 1) {
        const auto index = static_cast<unsigned>(lowest(lanes));
        const PacketAgainstTriangle pair{&walk.moved_origin, &walk.moved_direction, &leaf, index};
        if (lanes_that_may_cross(pair) != 0)
            test_triangle(walk.context, walk.packet, walk.from, pair);
    }
}

inline void walk_packet(PacketWalk& walk, const SlabPacket& slab, Link link) {
    if (kind_of(link) == Kind::leaf) return walk_packet_leaf(walk, leaf_at(slab.tree, link));
    if (kind_of(link) == Kind::object) return walk_packet_object(walk, object_of(link));
    const Node& node = node_at(slab.tree, link);
    const std::uint32_t order = node.order[slab.octant];
    for (unsigned rest = used_slots(order); rest != 0; rest = without_nearest(rest)) {
        const unsigned slot = nearest_slot(order, rest);
        const Interval range{walk.box_t_min, slack_above(walk.packet.t)};
        if (lane_bits(is_open(slab_test(node, slot, slab, range))) != 0)
            walk_packet(walk, slab, node.children[slot]);
    }
}

inline void trace_packets(const Job& job, const Ray* rays, const Rows& rows) {
    const World& world = *job.world;
    PacketWalk walk;
    walk.context = hit_context(job, rows);
    for (walk.from = 0; walk.from < rows.count; walk.from += 8) {
        Rays8 eight;
        const mask8 good = load_next_rays(job, rays, walk.from, rows.count, walk.origins, eight);
        begin_packet(walk.packet, eight, good);
        walk.box_t_min = slack_below(walk.packet.t_min);

        float origin[3][8];
        store3(origin, relative_to(walk.origins, world.centre));
        SlabPacket slab;
        aim_packet(slab, world.tree, origin, walk.packet.direction,
                   top_margin(world, largest_of(load3(origin)), largest_of(eight.direction)));
        if (world.root != no_link) walk_packet(walk, slab, world.root);

        std::size_t row[8];
        rows_from(rows, walk.from, row);
        store_packet(job, walk.packet, row, lanes_from(rows, walk.from));
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
