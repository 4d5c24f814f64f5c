// The tile kernel: up to 32 packets traverse the BVH together as one beam, a kind of frustum
// traversal (Reshetov, Soupikov and Hurley, "Multi-level ray tracing algorithm", 2005). Boxes are
// tested against the beam and the packets' rectangles, never against rays.
//
// image.hpp, clicks.hpp, ray_arrays.hpp and sensor.hpp each fill a `Tile` (state.hpp, setup.hpp)
// and call `trace_tile`. That tests nodes in footprint.hpp and leaves in leaf.hpp, and hands rays
// to the interleaved kernel in handoff.hpp.
#pragma once

#include <cmath>

#include "bvh/trace/tile/handoff.hpp"
#include "bvh/trace/tile/leaf.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Rays are handed off at a box whose footprint's width plus height is less than the first of these,
// and at a mesh whose leaves are narrower than the second. Both are in units of the rays' spacing.
inline constexpr float least_shared_box = 5;
inline constexpr float least_shared_leaf = 3;

RAYPICK_INLINE PacketSet packets_in(const Tile& tile, const Footprint& footprint) {
    const PacketBounds& bounds = *tile.bounds;
    PacketSet packets = 0;
    for (unsigned p = 0; p < tile_packets; p += lane_count) {
        packets |= lane_bits((footprint.x_low <= load(bounds.x_high + p)) &
                             (footprint.x_high >= load(bounds.x_low + p)) &
                             (footprint.y_low <= load(bounds.y_high + p)) &
                             (footprint.y_high >= load(bounds.y_low + p)) &
                             (footprint.depth <= load(tile.most_depth + p)))
                   << p;
    }
    return packets;
}

template <Shared shared>
RAYPICK_INLINE mask8 test_node(const Tile& tile, const BeamView& view, const Node& node,
                               Footprints& footprints) {
    return find_footprints<shared>(node, tile.beam, view, greatest_of_packets(tile.most_depth),
                                   footprints);
}

template <Shared shared>
void visit_node(Tile& tile, const BeamView& view, const Node& node);

template <Shared shared>
void visit_object(Tile& tile, Link object, PacketSet packets);

template <Shared shared>
RAYPICK_INLINE void visit_children(Tile& tile, const BeamView& view, const Node& node,
                                   const Footprints& footprints, mask8 entered) {
    tile.cancel_check.step();
    if (++tile.steps[Step::tile_node] % 16 == 0 && !tile.is_over_budget) check_budget(tile);
    if (tile.is_over_budget) return;
    tile.steps[Step::tile_box] += count_of(lane_bits(entered));
    const f32x8 size = (load(footprints.x_high) - load(footprints.x_low)) +
                       (load(footprints.y_high) - load(footprints.y_low));
    // A footprint that the beam's edge has cut may belong to a large box.
    const mask8 whole =
        (max(-load(footprints.x_low), load(footprints.x_high)) < splat(tile.beam.half_x)) |
        (max(-load(footprints.y_low), load(footprints.y_high)) < splat(tile.beam.half_y));
    const unsigned small = lane_bits(whole & (size < splat(least_shared_box * tile.spacing)));
    for (SlotQueue rest = nearest_first(node, view.order_index) & in_every_byte(lane_bits(entered));
         rest != 0 && !tile.is_over_budget;) {
        const unsigned slot = next_slot(rest);
        rest = without_next(rest);
        const PacketSet packets = packets_in(tile, footprint_in(footprints, slot));
        if (packets == 0) continue;
        const Link link = node.children[slot];
        prefetch_link(view.tree, node.children[next_slot(rest)]);
        if (kind_of(link) == Kind::leaf) {
            visit_leaf<shared>(tile, leaf_at(view.tree, link), packets);
        } else if ((small >> slot & 1) != 0) {
            hand_off<shared>(tile, link, footprint_in(footprints, slot), packets);
        } else if (is_node(link)) {
            visit_node<shared>(tile, view, node_at(view.tree, link));
        } else {
            visit_object<shared>(tile, link, packets);
        }
    }
}

// The depth of the trees bounds the recursion.
template <Shared shared>
void visit_node(Tile& tile, const BeamView& view, const Node& node) {
    Footprints footprints;
    const mask8 entered = test_node<shared>(tile, view, node, footprints);
    visit_children<shared>(tile, view, node, footprints, entered);
}

// Gives the footprint around those in `entered`.
RAYPICK_INLINE Footprint footprint_around(const Footprints& all, mask8 entered) {
    const f32x8 far = splat(infinity);
    return {min_of_lanes(select(entered, load(all.x_low), far)),
            max_of_lanes(select(entered, load(all.x_high), -far)),
            min_of_lanes(select(entered, load(all.y_low), far)),
            max_of_lanes(select(entered, load(all.y_high), -far)),
            min_of_lanes(select(entered, load(all.depth), far))};
}

template <Shared shared>
RAYPICK_NOINLINE void visit_object(Tile& tile, Link object, PacketSet packets) {
    const Instance& instance = instance_at(*tile.context.job->world, object);
    if ((instance.mask & tile.context.job->mask) == 0) return;
    ++tile.steps[Step::tile_object];
    enter_object(tile.context, instance);
    tile.inverse = float_inverse_of(instance);
    tile.moved_packets = 0;
    BeamView& view = tile.view;
    view_object<shared>(view, tile.beam, instance);
    store3(tile.common, splat3(shared == Shared::origin ? view.origin : view.forward));
    const Link link = root_for(*tile.context.job, instance);
    if (!is_node(link)) return visit_leaf<shared>(tile, leaf_at(instance.tree, link), packets);

    const Node& root = node_at(instance.tree, link);
    Footprints footprints;
    const mask8 entered = test_node<shared>(tile, view, root, footprints);
    if (lane_bits(entered) == 0) return;
    const Footprint footprint = footprint_around(footprints, entered);
    const float step = first(sqrt(dot(splat3(view.right), splat3(view.right)))) * tile.spacing;
    if (instance.leaf_extent <
        least_shared_leaf * step * (shared == Shared::origin ? first(footprint.depth) : 1)) {
        hand_off<shared>(tile, link, footprint, packets);
    } else {
        visit_children<shared>(tile, view, root, footprints, entered);
    }
}

// Traces a tile whose beam, bounds and first `count` packets are set. If it goes over its budget,
// the packets' hits are of no use.
template <Shared shared>
void trace_tile(Tile& tile, unsigned count) {
    f32x8 least_depth = splat(infinity);
    f32x8 most_depth = splat(closed);
    f32x8 largest_scale = splat(0.0f);
    for (unsigned p = 0; p < count; ++p) {
        const TilePacket& packet = tile.packets[p];
        least_depth = min(depth_at<shared>(packet, packet.packet.t_min), least_depth);
        most_depth = max(depth_at<shared>(packet, packet.packet.t), most_depth);
        largest_scale = max(packet.scale, largest_scale);
    }
    // `update_most_depths` reads whole groups of four packets.
    for (unsigned p = count; p % 4 != 0; ++p) {
        tile.packets[p].packet.t = splat(closed);
        tile.packets[p].scale = splat(1.0f);
    }
    const PacketSet packets = ~PacketSet{0} >> (tile_packets - count);
    most_depth = slack_above(max_of_lanes(most_depth));
    for (unsigned p = 0; p < tile_packets; p += lane_count)
        store(tile.most_depth + p, select(mask_of(packets >> p), most_depth, splat(closed)));
    Beam& beam = tile.beam;
    beam.least_depth = first(slack_below(min_of_lanes(least_depth)));
    beam.largest_scale = first(max_of_lanes(largest_scale));
    if (tile.context.job->contacts.any) beam.speed = speed_of<shared>(beam);
    tile.in_pool_rays = 0;
    tile.steps[Step::tile_packet] += count;
    const float per_ray = 1 / static_cast<float>(packet_size * count);
    tile.spacing = std::max(2 * std::sqrt(beam.half_x * beam.half_y * per_ray),
                            2 * (beam.half_x + beam.half_y) * per_ray);

    const Job& job = *tile.context.job;
    for (const TopLevel& level : unmerged_for(job)) {
        if (!is_node(level.root)) {
            visit_object<shared>(tile, level.root, packets);
            continue;
        }
        tile.level = &level;
        BeamView view;
        view_top_level<shared>(view, beam, *job.world, level);
        visit_node<shared>(tile, view, node_at(level.tree, level.root));
    }
    while (tile.pool && tile.pool->active != 0) advance_pool<shared>(tile);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
