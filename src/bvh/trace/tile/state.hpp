// What a tile holds.
#pragma once

#include <memory>
#include <utility>

#include "base/cancel.hpp"
#include "bvh/trace/interleaved/add_rays.hpp"
#include "bvh/trace/packet_hits.hpp"
#include "bvh/trace/tile/beam.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr unsigned tile_packets = tile_rays / packet_size;

// A set has one bit for each of a tile's packets.
using PacketSet = std::uint32_t;

// These take one value for each packet, and give the extreme in every lane.
static_assert(tile_packets == 4 * lane_count);
RAYPICK_INLINE f32x8 least_of_packets(const float* p) {
    return min_of_lanes(min(min(load(p), load(p + lane_count)),
                            min(load(p + 2 * lane_count), load(p + 3 * lane_count))));
}
RAYPICK_INLINE f32x8 greatest_of_packets(const float* p) {
    return max_of_lanes(max(max(load(p), load(p + lane_count)),
                            max(load(p + 2 * lane_count), load(p + 3 * lane_count))));
}

// These are the rectangles around each packet's x and y. That of an unused packet is empty.
struct alignas(32) PacketBounds {
    float x_low[tile_packets], x_high[tile_packets], y_low[tile_packets], y_high[tile_packets];
    // These are the same rectangles, by their middles and half sides.
    float x[tile_packets], y[tile_packets], half_x[tile_packets], half_y[tile_packets];
    bool are_of_one_size = false;
};

struct TilePacket {
    Packet packet;
    f32x8 x, y;   // These are from the tile's middle.
    f32x8 scale;  // A ray's depth is t times this or, for parallel rays, t plus this.
    // These are the directions in the current object or, if those are shared, the origins.
    float moved[3][packet_size];
};

struct Tile {
    Beam beam;
    const PacketBounds* bounds;
    // Each packet's greatest depth is widened by `t_slack`.
    alignas(32) float most_depth[tile_packets];
    TilePacket packets[tile_packets];
    // If the origin is shared, only the first is filled.
    Origins origins[tile_packets];
    HitContext context;
    base::CancelCheck cancel_check;
    Steps steps;  // The pool keeps its own.
    Budget budget;
    Meter meter;
    bool is_over_budget = false;
    float spacing;  // Neighbouring rays are about this far apart in x and y.

    // These hold the rays that are handed off. The pool is made when it is first needed.
    std::unique_ptr<RayPool> pool;
    Ray pool_rays[tile_rays];
    PacketSet in_pool_rays;

    const TopLevel* level;

    // The rest describes the current object.
    BeamView view;
    FloatInverse inverse;
    PacketSet moved_packets;
    float common[3][packet_size];  // This is the shared origin or direction, in every lane.
};

RAYPICK_INLINE std::uint64_t cost_of(const Tile& tile) {
    return tile.steps.cost<Step::tile_packet, Step::fan_ray>() +
           (tile.pool ? tile.pool->steps.cost<Step::ray, Step::packet>() : 0);
}

RAYPICK_NOINLINE inline void check_budget(Tile& tile) {
    const std::uint64_t rays = tile.steps[Step::tile_packet] * packet_size;
    Budget& budget = tile.budget;
    if (cost_of(tile) > budget.to_finish * rays && budget.review)
        budget.to_finish = std::exchange(budget.review, {})(static_cast<std::size_t>(rays));
    tile.is_over_budget = cost_of(tile) > budget.to_finish * rays;
}

// Adds a tile, which is `count` of `all` the rows or tiles, to a kernel's progress, and says
// whether the kernel is to stop.
RAYPICK_INLINE bool stops_after(Tile& tile, std::size_t count, std::size_t all,
                                Progress& progress) {
    if (!tile.is_over_budget && (progress.finished += count) < all) {
        progress.last_cost =
            tile.meter.excess_after(cost_of(tile), tile.context.rows->count, tile.budget);
        if (progress.last_cost == 0) return false;
    }
    progress.steps = tile.steps;
    if (tile.pool) progress.steps += tile.pool->steps;
    return true;
}

template <Shared shared>
RAYPICK_INLINE const Origins& origins_of(const Tile& tile, unsigned p) {
    return tile.origins[shared == Shared::origin ? 0 : p];
}

template <Shared shared>
RAYPICK_INLINE f32x8 depth_at(const TilePacket& packet, f32x8 t) {
    if constexpr (shared == Shared::origin) return t * packet.scale;
    return select(t < splat(0.0f), t, t + packet.scale);
}

// Shortens the packets' greatest depths after they have taken hits. Four at a time costs little
// more than one.
template <Shared shared>
RAYPICK_INLINE void update_most_depths(Tile& tile, PacketSet packets) {
    while (packets != 0) {
        const unsigned p = lowest(packets) & ~3U;
        packets &= ~(15U << p);
        const TilePacket* four = tile.packets + p;
        const f32x8 depths = max_of_each({depth_at<shared>(four[0], four[0].packet.t),
                                          depth_at<shared>(four[1], four[1].packet.t),
                                          depth_at<shared>(four[2], four[2].packet.t),
                                          depth_at<shared>(four[3], four[3].packet.t)});
        store_low(tile.most_depth + p, slack_above(depths));
    }
}

// Brings some packets into the current object's space, if they are not there yet.
template <Shared shared>
RAYPICK_INLINE void move_packets(Tile& tile, PacketSet packets) {
    for (PacketSet rest = packets & ~tile.moved_packets; rest != 0; rest &= rest - 1) {
        TilePacket& packet = tile.packets[lowest(rest)];
        if constexpr (shared == Shared::origin) {
            move_directions(tile.inverse, load3(packet.packet.direction), packet.moved);
        } else {
            move_origins(*tile.context.instance, tile.origins[lowest(rest)], packet.moved);
        }
    }
    tile.moved_packets |= packets;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
