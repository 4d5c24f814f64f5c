// What one ray holds while it traverses, and its steps into an object and through a leaf. The
// single and interleaved kernels share these.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "bvh/intersect/alpha_test.hpp"
#include "bvh/intersect/slab.hpp"
#include "bvh/intersect/triangle.hpp"
#include "bvh/intersect/triangle_quick.hpp"
#include "bvh/job.hpp"
#include "bvh/rays/stray.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// These are the offsets of the quick triangle test's x, y and z among a vertex's rows of a leaf, in
// bytes. They take the room of one float.
using ShearAxes = std::array<std::uint8_t, 4>;

RAYPICK_INLINE f32x8 shear_axes_for(unsigned z) {
    static constexpr ShearAxes orders[] = {{32, 64, 0}, {64, 0, 32}, {0, 32, 64}};
    return splat(std::bit_cast<float>(orders[z]));
}

// A quick ray is one ray in the space of one tree, in the quick triangle test's own axes. Here and
// in `RayState`, each four floats are read and written at once, so the order matters.
struct QuickRay {
    float origin[3];
    float blur;
    float shear_x, shear_y;
    float per_z;  // This is the reciprocal of the direction's z.
    ShearAxes axes;
};

struct RayState {
    // `level_of` a link chooses the current object's or the top level's.
    SlabRay slabs[2];
    QuickRay quick[2];
    float origin[3];  // These three vectors are in the current object.
    float t_min;
    float direction[3];
    float t_max;  // It shrinks to the best hit's t.
    float stray[4];
    Hit best;
    const Instance* instance;
    const Ray* ray;  // This is the caller's own.
    std::size_t row;
    const Branch* branches;  // These are the current top level's.
};

// A set has one bit for each of some rays. It is as wide as an address, as its bits become indices.
using RaySet = std::uint64_t;

RAYPICK_INLINE std::size_t take_lowest(RaySet& set) {
    const auto i = std::size_t{lowest(set)};
    set &= set - 1;
    return i;
}

RAYPICK_INLINE Encounter encounter_of(const RayState& state, std::uint32_t triangle) {
    return {state.instance, triangle, state.row, *state.ray};
}

RAYPICK_INLINE float* field_of(RayState& state, std::size_t offset) {
    return reinterpret_cast<float*>(reinterpret_cast<std::byte*>(&state) + offset);
}

RAYPICK_INLINE void set_quick_ray(QuickRay& quick, f32x8 origin, f32x8 direction,
                                  f32x8 stray_size) {
    const f32x8 size = largest_axis(direction);
    // This finds the longest axis. With NaN none is, and any will do.
    const unsigned z = lowest(lane_bits(abs(direction) == size) | 4);
    static constexpr std::uint32_t cycle[] = {1, 2, 0, 1, 2, 0, 0, 0, 0, 0};
    const u32x8 axes = load(cycle + z);
    const f32x8 shear =
        blend<0b0100>(permute(direction, axes), splat(1.0f)) / permute(direction, splat(z));
    auto* fields = reinterpret_cast<float*>(&quick);
    store_low(fields, blend<fourth_lane>(permute(origin, axes), blur_of(stray_size, size)));
    store_low(fields + 4, blend<fourth_lane>(shear, shear_axes_for(z)));
}

RAYPICK_INLINE Intervals widened_range(const RayState& state) {
    return {slack_below(splat(state.t_min)), slack_above(splat(state.t_max))};
}

// `range` is already widened by `t_slack`, here and in `enter_object`.
RAYPICK_INLINE void enter_top_level(RayState& state, const World& world, const TopLevel& level,
                                    const Ray& ray, const Intervals& range) {
    const f32x8 origin = narrow(axes_of(ray.origin) - axes_of(level.centre));
    const f32x8 direction = load_halves(ray.direction.data(), ray.direction.data());
    const f32x8 margin = top_margin(world, largest_axis(origin), largest_axis(direction));
    set_slab_ray(state.slabs[1], level.tree, origin, direction, margin, range);
    if (level.branches != nullptr) set_quick_ray(state.quick[1], origin, direction, margin);
    state.branches = level.branches;
}

struct MovedRay {
    f32x8 origin, direction;
    Stray<f32x8> stray;
};

// With `may_skip`, an identity is not applied. That changes at most the signs of zeros, which no
// answer shows, but it takes a branch.
template <bool may_skip>
RAYPICK_INLINE MovedRay moved_ray(const Instance& instance, const Ray& ray) {
    if (may_skip && instance.is_only_shifted) {
        const f32x8 origin = narrow(axes_of(ray.origin) - axes_of(instance.anchor));
        return {origin, load_twice(ray.direction.data()),
                stray_from(instance, abs(origin), abs(origin) + splat(instance.stray_distance))};
    }
    const f32x8 origin = narrow(moved_point(instance, ray.origin));
    return {origin, moved_direction(instance, ray.direction.data()),
            stray_of(instance, ray.origin, origin)};
}

// Sets what the full triangle test needs, and no more.
template <bool may_skip = false>
RAYPICK_INLINE MovedRay move_into(RayState& state, const Instance& instance, const Ray& ray) {
    auto [origin, direction, stray] = moved_ray<may_skip>(instance, ray);
    store_low(field_of(state, offsetof(RayState, origin)),
              blend<fourth_lane>(origin, splat(state.t_min)));
    store_low(field_of(state, offsetof(RayState, direction)),
              blend<fourth_lane>(direction, splat(state.t_max)));
    store_low(state.stray, stray.stray);
    state.instance = &instance;
    return {origin, direction, stray};
}

template <bool may_skip = false>
RAYPICK_INLINE void enter_object(RayState& state, const Instance& instance, const Ray& ray,
                                 const Intervals& range) {
    auto [origin, direction, stray] = move_into<may_skip>(state, instance, ray);
    set_slab_ray(state.slabs[0], instance.tree, origin, direction, stray.margin, range);
    set_quick_ray(state.quick[0], origin, direction, largest_axis(stray.stray));
}

// The quick test leaves the `possible` triangles of a leaf, and the ray hits the `certain` ones.
struct Candidates {
    unsigned possible, certain;
};

// Looking at t as well spares some full tests, but takes longer.
template <unsigned level, bool with_t>
RAYPICK_INLINE Candidates quick_test(const float (&vertices)[3][3][leaf_size], unsigned lanes,
                                     const RayState& state, f32x8 blur) {
    const QuickRay& ray = state.quick[level];
    const auto row = [&](int k, int axis) RAYPICK_INLINE_LAMBDA {
        const auto* vertex = reinterpret_cast<const std::byte*>(vertices[k]);
        return load(reinterpret_cast<const float*>(vertex + ray.axes[axis]));
    };
    Vec3x8 p[3];
    for (int k = 0; k < 3; ++k) p[k] = splat3(ray.origin) - Vec3x8{row(k, 0), row(k, 1), row(k, 2)};
    Sighting seen = look_along(p, splat(ray.shear_x), splat(ray.shear_y), blur);
    if constexpr (!with_t) return {lanes & ~lane_bits(surely_misses(seen)), 0};
    auto [within_by, error] =
        find_crossing(seen, p, splat(ray.per_z), splat(state.t_min), splat(state.t_max));
    return {lanes & ~lane_bits(surely_misses(seen) | (within_by < -error)),
            lanes & lane_bits(surely_crosses(seen) & (within_by > error))};
}

template <bool with_t = true>
RAYPICK_INLINE Candidates candidates_in(const Leaf& leaf, const RayState& state) {
    return quick_test<0, with_t>(leaf.vertices, live_lanes(leaf), state,
                                 splat(state.quick[0].blur));
}

RAYPICK_INLINE Candidates candidates_in(const WorldLeaf& leaf, const RayState& state) {
    return quick_test<1, true>(leaf.vertices, leaf.live_lanes, state,
                               splat(state.quick[1].blur) + blur_of(splat(leaf.margin)));
}

// Gives the instance and the link within it to which an object or a branch leads, or no instance if
// the ray passes it by.
struct Entry {
    const Instance* instance;
    Link link;
};

RAYPICK_INLINE Entry entry_at(const Job& job, const Branch* branches, Link link,
                              bool some_have_left) {
    if (kind_of(link) == Kind::object) {
        const Instance& instance = instance_at(*job.world, link);
        return {(instance.mask & job.mask) != 0 ? &instance : nullptr, root_for(job, instance)};
    }
    const Branch& branch = branches[instance_index(link)];
    const Instance& instance = instance_in(*job.world, branch.instance);
    return {may_enter(job, instance, some_have_left) ? &instance : nullptr, branch.link};
}

// This is `LaneHits` in a form to read lane by lane.
struct HitList {
    float rows[lane_count][4];  // Each is a `Hit` without its object.
    float t_with_slack[lane_count];
    unsigned from_behind;

    RAYPICK_INLINE HitList(LaneHits hits, u32x8 triangles) : from_behind(hits.from_behind) {
        store(t_with_slack, slack_above(hits.t));
        clamp_weights(hits.u, hits.v);
        scatter_quads({rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]},
                      {hits.t, hits.u, hits.v, as_floats(triangles)});
    }

    // The copy is one store, so that a later load of the whole need not wait for several.
    RAYPICK_INLINE void copy(unsigned lane, std::uint32_t object, Hit& to) const {
        static_assert(offsetof(Hit, object) == sizeof rows[0]);
        std::memcpy(static_cast<void*>(&to), rows[lane], sizeof rows[0]);
        to.object = object;
    }
};

// This is the tie rule: the smallest (t, object, triangle) wins.
RAYPICK_INLINE bool beats(const Hit& hit, const Hit& best) {
    if (hit.t != best.t) return hit.t < best.t;
    return hit.object != best.object ? hit.object < best.object : hit.triangle < best.triangle;
}

// Takes a hit that is in the ray's interval, if it beats the best and the job allows it. Returns
// true if it did.
RAYPICK_INLINE bool accept(const Job& job, RayState& state, const HitList& list, unsigned lane) {
    Hit hit;
    list.copy(lane, state.instance->object, hit);
    if (!beats(hit, state.best) ||
        (lanes_on_sides(job.sides, state.instance->flipped, list.from_behind) >> lane & 1) == 0 ||
        (job.has_cutouts && state.instance->cutouts != nullptr &&
         !is_opaque(*state.instance->cutouts, hit.triangle, hit.u, hit.v)) ||
        (job.conditions != nullptr && !job.conditions->stop_at(state.row, Hit(hit)))) {
        return false;
    }
    list.copy(lane, state.instance->object, state.best);
    state.t_max = hit.t;
    state.slabs[0].t_max = state.slabs[1].t_max = list.t_with_slack[lane];
    return true;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
