// A packet of rays against one triangle, and their hits so far. The packet and tile kernels share
// these.
#pragma once

#include <cstddef>

#include "bvh/intersect/alpha_test.hpp"
#include "bvh/intersect/triangle.hpp"
#include "bvh/job.hpp"
#include "bvh/rays/stray.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

struct Packet {
    float direction[3][packet_size];  // It is in world space.
    f32x8 t_min, t_end;
    f32x8 t;  // This is the best hit's t, or t_max until there is one.
    f32x8 u, v;
    u32x8 triangle, object;
};

// Lanes that are not `wanted` hit nothing.
RAYPICK_INLINE void begin_packet(Packet& packet, const Rays8& rays, mask8 wanted) {
    store3(packet.direction, rays.direction);
    const mask8 open = wanted & (rays.t_min <= rays.t_max);
    packet.t_min = select(open, rays.t_min, splat(largest_float));
    packet.t = select(open, min(rays.t_max, splat(largest_float)), splat(closed));
    packet.t_end = rays.t_end;
    packet.u = packet.v = splat(0.0f);
    packet.triangle = packet.object = splat(no_id);
}

// Does the same for eight rays from 0 to infinity.
RAYPICK_INLINE void begin_whole_packet(Packet& packet, const Vec3x8& direction) {
    store3(packet.direction, direction);
    packet.t_min = packet.u = packet.v = splat(0.0f);
    packet.t = splat(largest_float);
    packet.t_end = splat(infinity);
    packet.triangle = packet.object = splat(no_id);
}

// The context says which rows a hit is for, and which object it is on.
struct HitContext {
    const Job* job;
    const Rows* rows;
    const Instance* instance;
    std::uint32_t object;
    float t_cap;  // It is `closed` for any hit, so that a ray's first hit is its last.
};

inline HitContext hit_context(const Job& job, const Rows& rows) {
    return {&job, &rows, nullptr, no_id, job.any_hit ? closed : infinity};
}

RAYPICK_INLINE void enter_object(HitContext& context, const Instance& instance) {
    context.instance = &instance;
    context.object = instance.object;
}

// This is a packet in the current object. `from` is its first ray's place in the context's rows.
struct MovedPacket {
    const HitContext* context;
    Packet* packet;
    unsigned from;
    const Origins* world_origins;
    const float (*origins)[3][packet_size];
    const float (*directions)[3][packet_size];
    const Vec3x8* stray;
};

// This is a source for `intersect`.
struct PacketAgainstTriangle {
    const MovedPacket& rays;
    const Leaf& leaf;
    unsigned index;

    [[nodiscard]] RAYPICK_INLINE const Job& job() const { return *rays.context->job; }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 origin() const { return load3(*rays.origins); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 direction() const { return load3(*rays.directions); }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 vertex(int k) const {
        return splat_lane(leaf.vertices[k], index);
    }
    [[nodiscard]] RAYPICK_INLINE Vec3x8 stray() const { return *rays.stray; }
    [[nodiscard]] RAYPICK_INLINE f32x8 stray_share() const {
        return splat(rays.context->instance->stray_share);
    }
    [[nodiscard]] RAYPICK_INLINE ContactScales contact_scales() const {
        return in_every_lane(rays.context->instance->contact);
    }
    [[nodiscard]] RAYPICK_INLINE WorldRays world_rays() const {
        const Instance& instance = *rays.context->instance;
        return {relative_to(*rays.world_origins, instance.anchor), load3(rays.packet->direction),
                rays.packet->t_end};
    }
    [[nodiscard]] RAYPICK_INLINE Encounter encounter(unsigned lane) const {
        return {rays.context->instance,
                leaf.ids[index],
                (*rays.context->rows)[rays.from + lane],
                {in_lane(*rays.world_origins, lane), in_lane(rays.packet->direction, lane), 0,
                 read_lane<float>(rays.packet->t_end, lane)}};
    }
};

// Says whether a ray may pass through a triangle of the current object that it hits.
RAYPICK_INLINE bool may_pass(const HitContext& context) {
    return context.job->conditions != nullptr ||
           (context.job->has_cutouts && context.instance->cutouts != nullptr);
}

// `from` is the place of the packet's first ray in the context's rows.
RAYPICK_INLINE void log_packet(HitLog& log, const HitContext& context, unsigned from,
                               unsigned lanes, std::uint32_t triangle, f32x8 t, f32x8 u, f32x8 v) {
    const Rows& rows = *context.rows;
    const u32x8 offsets = rows.offsets != nullptr
                              ? load(rows.offsets + from)
                              : splat(from) + lanes_of(0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U);
    const u32x8 in_run = offsets + splat(log.in_run(rows.first));
    const std::size_t at = log.extend(count_of(lanes));
    const HitLog::Columns to = log.columns();
    const u32x8 order = to_the_front(lanes);
    store(to.t + at, permute(t, order));
    store(to.u + at, permute(u, order));
    store(to.v + at, permute(v, order));
    store(to.triangle + at, splat(triangle));
    store(to.object + at, splat(context.object));
    store(to.row + at, permute(in_run, order));
}

RAYPICK_NOINLINE inline mask8 lanes_that_stop(const HitContext& context, unsigned from, mask8 lanes,
                                              std::uint32_t triangle, f32x8 t, f32x8 u, f32x8 v) {
    if (lane_bits(lanes) == 0) return lanes;
    clamp_weights(u, v);
    if (const Cutouts* cutouts = context.instance->cutouts)
        lanes = lanes & are_opaque(*cutouts, triangle, u, v);
    if (context.job->conditions == nullptr) return lanes;
    if (context.job->conditions->only_logs() && from + packet_size <= context.rows->count) {
        log_packet(*context.job->conditions->log, context, from, lane_bits(lanes), triangle, t, u,
                   v);
        return mask_of(0);
    }

    float ts[packet_size], us[packet_size], vs[packet_size];
    store(ts, t);
    store(us, u);
    store(vs, v);
    const Conditions conditions = *context.job->conditions;
    const Rows rows = *context.rows;
    unsigned stopped = 0;
    for (unsigned rest = lane_bits(lanes); rest != 0; rest &= rest - 1) {
        const int i = lowest(rest);
        const Hit hit{ts[i], us[i], vs[i], triangle, context.object};
        if (conditions.stop_at(rows[from + i], hit)) stopped |= 1U << i;
    }
    return mask_of(stopped);
}

RAYPICK_INLINE void take_hits(Packet& packet, mask8 lanes, f32x8 t, f32x8 u, f32x8 v,
                              u32x8 triangle, u32x8 object) {
    packet.t = select(lanes, t, packet.t);
    packet.u = select(lanes, u, packet.u);
    packet.v = select(lanes, v, packet.v);
    packet.triangle = select(lanes, triangle, packet.triangle);
    packet.object = select(lanes, object, packet.object);
}

// Takes the hits that beat a packet's best. Every hit of a packet comes through here, except those
// of rays that a tile hands off. `from` is its first ray's place in the context's rows.
template <bool conditional>
RAYPICK_INLINE void accept(const HitContext& context, Packet& packet, unsigned from, mask8 lanes,
                           std::uint32_t triangle, f32x8 t, f32x8 u, f32x8 v) {
    if constexpr (conditional) lanes = lanes_that_stop(context, from, lanes, triangle, t, u, v);
    take_hits(packet, lanes, min(t, splat(context.t_cap)), u, v, splat(triangle),
              splat(context.object));
}

// Applies the tie rule of `beats` to eight hits that are no farther than the best.
RAYPICK_INLINE unsigned lanes_that_win(const Packet& packet, f32x8 t, std::uint32_t object,
                                       std::uint32_t triangle) {
    const mask8 object_loses = min(packet.object, splat(object)) == packet.object;
    const mask8 triangle_loses = min(packet.triangle, splat(triangle)) == packet.triangle;
    const mask8 triangle_wins = and_not(packet.object == splat(object), triangle_loses);
    return ~lane_bits(and_not(object_loses, triangle_wins) & (t == packet.t));
}

RAYPICK_INLINE void test_triangle(const MovedPacket& rays, const Leaf& leaf, unsigned index) {
    const HitContext& context = *rays.context;
    Packet& packet = *rays.packet;
    const unsigned from = rays.from;
    LaneHits hits;
    if (!intersect(PacketAgainstTriangle{rays, leaf, index}, lane_bits(packet.t_min <= packet.t),
                   packet.t_min, packet.t, hits))
        return;
    const std::uint32_t triangle = leaf.ids[index];
    const mask8 lanes =
        mask_of(hits.lanes & lanes_that_win(packet, hits.t, context.object, triangle) &
                lanes_on_sides(context.job->sides, context.instance->flipped, hits.from_behind));
    if (may_pass(context)) {
        accept<true>(context, packet, from, lanes, triangle, hits.t, hits.u, hits.v);
    } else {
        accept<false>(context, packet, from, lanes, triangle, hits.t, hits.u, hits.v);
    }
}

// Writes the answers of `lanes` to their rows.
RAYPICK_INLINE void store_packet(const Job& job, const Packet& packet,
                                 const std::size_t (&row)[packet_size], unsigned lanes) {
    const mask8 missed = packet.object == splat(no_id);
    if (job.hits == nullptr) {
        if (job.blocked == nullptr) return;
        const unsigned blocked = ~lane_bits(missed);
        for (; lanes != 0; lanes &= lanes - 1)
            job.blocked[row[lowest(lanes)]] = blocked >> lowest(lanes) & 1;
        return;
    }
    Quads fields{select(missed, splat(infinity), packet.t), packet.u, packet.v,
                 as_floats(packet.triangle)};
    clamp_weights(fields.b, fields.c);
    if (lanes != all_lanes) [[unlikely]] {
        for (; lanes != 0; lanes &= lanes - 1) {
            const int i = lowest(lanes);
            job.hits[row[i]] = {read_lane<float>(fields.a, i), read_lane<float>(fields.b, i),
                                read_lane<float>(fields.c, i),
                                read_lane<std::uint32_t>(fields.d, i),
                                read_lane<std::uint32_t>(packet.object, i)};
        }
        return;
    }
    static_assert(offsetof(Hit, t) == 0 && offsetof(Hit, object) == 16);
    Hit* const hits = job.hits;
    float* at[packet_size];
    for (int i = 0; i < packet_size; ++i) at[i] = &hits[row[i]].t;
    scatter_quads(at, fields);
    for (int i = 0; i < packet_size; ++i)
        reinterpret_cast<Hit*>(at[i])->object = read_lane<std::uint32_t>(packet.object, i);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
