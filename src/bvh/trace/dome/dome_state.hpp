// What a dome holds: four fans, and their directions in the spaces where they are most used.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "bvh/trace/dome/angle_table.hpp"
#include "bvh/trace/fan/fan.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr unsigned lone_per_round = 32;

// No more than this many go on alone from one link, and the stack is worked off once it is this
// high.
inline constexpr unsigned most_lone_at_link = 8;
inline constexpr std::size_t most_lone_waiting = 256;

// Each entry is a ray and a link that it has yet to visit. At most two trees have some waiting,
// with one node's children on top, and each depth of one tree holds the children of one round.
struct LoneStack {
    static constexpr std::size_t capacity =
        2 * (most_lone_waiting + node_width * most_lone_at_link) +
        (max_depth + 2) * lone_per_round * node_width;

    std::uint32_t rays[capacity];
    Link links[capacity];
    std::size_t size = 0;
};

// This is the part of a `QuickRay` that depends on its direction alone.
struct Shear {
    float x, y, per_z;
    ShearAxes axes;
};

// A direction that is too short or too long for the quick test gets NaN, which settles nothing.
RAYPICK_INLINE void store_shears(const Vec3x8& d, Shear* shears) {
    const f32x8 z = for_longest_axis(d, d);
    const f32x8 usable =
        select(blur_of(splat(0.0f), abs(z)) == splat(0.0f), z, splat(not_a_number));
    float* at[packet_size];
    for (int i = 0; i < packet_size; ++i) at[i] = &shears[i].x;
    scatter_quads(at,
                  {for_longest_axis(d, {d.y, d.z, d.x}) / usable,
                   for_longest_axis(d, {d.z, d.x, d.y}) / usable, splat(1.0f) / usable,
                   for_longest_axis(d, {shear_axes_for(0), shear_axes_for(1), shear_axes_for(2)})});
}

// This is all of an instance that its directions depend on.
using Inverse3x3 = std::array<Double3, 3>;

inline Inverse3x3 inverse_3x3_of(const Instance& instance) {
    return {instance.inverse[0], instance.inverse[1], instance.inverse[2]};
}

// These are a dome's directions in the world, or in the objects that have one inverse. Only the
// first view has the origin, and its `size` bounds them all.
struct DomeSpace {
    Inverse3x3 inverse_3x3;
    FanView views[dome_fans];
    // These are as in a `FanView`, for all the rays.
    float inverses[dome_rays][4];
    Octant octants[dome_rays];
    Shear shears[dome_rays];
    float squared_reach;  // No ray goes farther.
    AngleTable table;
};

struct Dome {
    LoneStack lone;
    unsigned count;
    Ray rays[dome_rays];  // Only the first of each fan has the origin, unless there are sections.
    Fan fans[dome_fans];
    DomeSet others;  // These are too long or too short for a fan.

    // The world's space comes first.
    std::vector<std::unique_ptr<DomeSpace>> spaces;
    // This is the inverse that most rays without a space have had lately, by a majority vote.
    Inverse3x3 candidate{};
    unsigned votes = 0;
};

RAYPICK_INLINE u32x8 open_rays(const Dome& dome) {
    return from_words(dome.fans[0].open, dome.fans[1].open, dome.fans[2].open, dome.fans[3].open);
}

// Calls `take(i, rays)` for each fan that has some of the set.
template <class Take>
RAYPICK_INLINE void for_each_fan(u32x8 rays, const Take& take) {
    DomeSet set;
    store_set(set, rays);
    unsigned halves = ~lane_bits(rays == splat(0U));
    for (halves = (halves | halves >> 1) & 0x55; halves != 0; halves &= halves - 1)
        take(lowest(halves) / 2, set[lowest(halves) / 2]);
}

// A space costs about what moving so many rays does, and only a few stay in the cache.
inline constexpr unsigned votes_for_space = 2048;
inline constexpr std::size_t most_spaces = 4;

// `move` takes a packet's directions into the space.
template <class Move>
RAYPICK_NOINLINE DomeSpace& add_space(Dome& dome, const Inverse3x3& inverse_3x3, const Move& move) {
    // make_unique would zero the tables.
    DomeSpace& space = *dome.spaces.emplace_back(new DomeSpace);
    space.inverse_3x3 = inverse_3x3;
    Vec3x8 size{splat(0.0f), splat(0.0f), splat(0.0f)};
    f32x8 squared_reach = splat(0.0f);
    for (unsigned from = 0; from < dome.count; from += packet_size) {
        std::size_t row[packet_size];
        rows_from({0, nullptr, dome.count}, from, row);
        const Rays8 rays = load_rays(dome.rays, row);
        const Vec3x8 zero{splat(0.0f), splat(0.0f), splat(0.0f)};
        const Vec3x8 d =
            move(select(is_moderate(largest_of(rays.direction)), rays.direction, zero));
        size = max(abs(d), size);
        const Vec3x8 way = d * slack_above(min(rays.t_max, splat(largest_float)));
        const f32x8 squared = dot(way, way);
        squared_reach = max(select(squared == squared, squared, splat(infinity)), squared_reach);
        store_slab_rays(d, min(rays.t_max, splat(largest_float)), space.inverses + from,
                        space.octants + from);
        store_shears(d, space.shears + from);
        auto& directions = space.views[from / fan_rays].directions;
        store(directions[0] + from % fan_rays, d.x);
        store(directions[1] + from % fan_rays, d.y);
        store(directions[2] + from % fan_rays, d.z);
    }
    store_low(space.views[0].size, max_of_each({size.x, size.y, size.z, size.z}));
    // The factor covers the rounding of both squares, and the floor their underflow.
    space.squared_reach = first(max_of_lanes(squared_reach)) * (1 + 16 * roundoff) + 0x1p-120f;
    fill_table(space.table, dome.count, [&](unsigned i, int axis) {
        return space.views[i / fan_rays].directions[axis][i % fan_rays];
    });
    return space;
}

// Gives null if these rays are to enter the instance one by one.
inline DomeSpace* space_for(Dome& dome, const Instance& instance, unsigned rays) {
    const Inverse3x3 inverse_3x3 = inverse_3x3_of(instance);
    for (const auto& space : dome.spaces) {
        if (space->inverse_3x3 == inverse_3x3) return space.get();
    }
    if (inverse_3x3 != dome.candidate && dome.votes >= rays) {
        dome.votes -= rays;
        return nullptr;
    }
    dome.votes = inverse_3x3 == dome.candidate ? dome.votes + rays : rays;
    dome.candidate = inverse_3x3;
    if (dome.votes < votes_for_space || dome.spaces.size() == most_spaces) return nullptr;
    dome.votes = 0;
    const FloatInverse inverse = float_inverse_of(instance);
    return &add_space(dome, inverse_3x3, [&](const Vec3x8& d) RAYPICK_INLINE_LAMBDA {
        return moved_directions(inverse, d);
    });
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
