// Handing a tile's rays to the interleaved kernel.
//
// Where the geometry is finer than the rays are apart, they have nothing left to share. They then
// go on in a `RayPool` while the tile walks on, and their hits join the tile's as they finish.
#pragma once

#include "bvh/trace/interleaved/rounds.hpp"
#include "bvh/trace/tile/footprint.hpp"
#include "bvh/trace/tile/state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

template <Shared shared>
RAYPICK_NOINLINE void advance_pool(Tile& tile) {
    const Job& job = *tile.context.job;
    RaySet with_hits = 0;
    for (RaySet finished = advance(job, *tile.pool); finished != 0;) {
        const std::size_t entry = take_lowest(finished);
        with_hits |= RaySet{tile.pool->states[entry].best.object != no_id} << entry;
    }
    PacketSet changed = 0;
    while (with_hits != 0) {
        const std::size_t entry = take_lowest(with_hits);
        const Hit& hit = tile.pool->states[entry].best;
        const unsigned ray = tile.pool->tag[entry];
        Packet& packet = tile.packets[ray / packet_size].packet;
        const unsigned i = ray % packet_size;
        changed |= 1U << ray / packet_size;
        if (job.any_hit) {
            write_lane(packet.t, i, closed);
            write_lane(packet.object, i, hit.object);
        } else if (beats(hit, {read_lane<float>(packet.t, i), 0, 0,
                               read_lane<std::uint32_t>(packet.triangle, i),
                               read_lane<std::uint32_t>(packet.object, i)})) {
            write_lane(packet.t, i, hit.t);
            write_lane(packet.u, i, hit.u);
            write_lane(packet.v, i, hit.v);
            write_lane(packet.triangle, i, hit.triangle);
            write_lane(packet.object, i, hit.object);
        }
    }
    update_most_depths<shared>(tile, changed);
}

// Writes a packet out as the caller's own rays.
template <Shared shared>
RAYPICK_INLINE void write_pool_rays(Tile& tile, unsigned p) {
    const Packet& packet = tile.packets[p].packet;
    Ray* rays = tile.pool_rays + std::size_t{packet_size} * p;
    float* directions[packet_size];
    for (unsigned i = 0; i < packet_size; ++i) {
        rays[i].origin = shared == Shared::origin ? tile.beam.origin : in_lane(tile.origins[p], i);
        rays[i].t_max = read_lane<float>(packet.t_end, i);
        directions[i] = rays[i].direction.data();
    }
    const Vec3x8 d = load3(packet.direction);
    scatter_quads(directions, {d.x, d.y, d.z, packet.t_min});
    tile.in_pool_rays |= 1U << p;
}

// Adds the rays in a footprint to the pool. They start from `link`, which is at the top level or in
// the current object.
template <Shared shared>
RAYPICK_NOINLINE void hand_off(Tile& tile, Link link, const Footprint& footprint,
                               PacketSet packets) {
    const Job& job = *tile.context.job;
    const bool needs_rows = job.conditions != nullptr;
    const bool top_level = level_of(link) == 1;
    const Start start = top_level ? Start{tile.level->tree, link, nullptr}
                                  : Start{tile.view.tree, link, tile.context.instance};
    if (!tile.pool) tile.pool = std::make_unique<RayPool>(job);
    for (; packets != 0; packets &= packets - 1) {
        const unsigned p = lowest(packets);
        const TilePacket& packet = tile.packets[p];
        const f32x8 x = packet.x;
        const f32x8 y = packet.y;
        const unsigned lanes =
            lane_bits((footprint.x_low <= x) & (x <= footprint.x_high) & (footprint.y_low <= y) &
                      (y <= footprint.y_high) &
                      (footprint.depth <= slack_above(depth_at<shared>(packet, packet.packet.t))) &
                      (packet.packet.t_min <= packet.packet.t));
        if (lanes == 0) continue;
        while (!tile.pool->has_room_for(count_of(lanes))) advance_pool<shared>(tile);

        if ((tile.in_pool_rays >> p & 1) == 0) write_pool_rays<shared>(tile, p);
        NewRays eight;
        eight.rays =
            uncut_rays(load3(packet.packet.direction), packet.packet.t_min, packet.packet.t);
        const auto identify = [&](std::size_t entry, unsigned lane) RAYPICK_INLINE_LAMBDA {
            const unsigned ray = tile.pool->tag[entry] = packet_size * p + lane;
            RayState& state = tile.pool->states[entry];
            state.row = needs_rows ? (*tile.context.rows)[ray] : 0;
            state.ray = &tile.pool_rays[ray];
        };
        if (top_level) {
            eight.origin = relative_to(origins_of<shared>(tile, p), tile.level->centre);
            add_rays<false>(*job.world, *tile.pool, start, eight, lanes, identify);
            continue;
        }
        move_packets<shared>(tile, 1U << p);
        eight.origin = load3(shared == Shared::origin ? tile.common : packet.moved);
        eight.rays.direction = load3(shared == Shared::origin ? packet.moved : tile.common);
        eight.stray = {splat3(tile.view.stray), splat3(tile.view.stray_margin)};
        add_rays<true>(*job.world, *tile.pool, start, eight, lanes, identify);
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
