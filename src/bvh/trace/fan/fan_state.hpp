// What a fan holds, and its rays in the space of one tree.
#pragma once

#include "base/cancel.hpp"
#include "bvh/steps.hpp"
#include "bvh/trace/ray_state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr unsigned fan_packets = fan_rays / packet_size;

struct Shortlist;

struct Fan {
    const Job* job;
    const Ray* rays;  // These are the caller's own, and the first has the origin.
    Rows rows;
    Rays8 packets[fan_packets];
    // These are each ray's interval, narrowed so that a t within it is surely reported within the
    // ray's own.
    float sure_t_min[fan_rays], sure_t_max[fan_rays];
    // For nearest hits, these are each ray's interval, widened by `t_slack`. The end shrinks to a
    // bound on the nearest sure hit.
    float t_near[fan_rays], t_far[fan_rays] = {};
    float least_t_min;  // It is widened by `t_slack`.
    float speed;        // No direction is longer.
    RaySet open;        // A ray drops out once it is blocked.

    Shortlist* shortlist = nullptr;  // Only nearest hits have one.
    const Branch* branches;
    bool some_have_left;
    Steps steps;
    bool may_stop;
    bool has_stopped = false;
    base::CancelCheck cancel_check;
};

RAYPICK_INLINE Ray ray_of(const Fan& fan, std::size_t i) {
    return {fan.rays->origin, fan.rays[i].direction, fan.rays[i].t_min, fan.rays[i].t_max};
}

// A place is a fan's origin in the space of one tree.
struct FanPlace {
    const std::byte* tree;
    const Instance* instance;  // It is null at the top level.
    // These two origins, for the low and the high planes, are moved so that every box grows.
    float low_origin[4], high_origin[4];
    float origin[4], stray[4];
};

// A view adds some of its rays.
struct FanView : FanPlace {
    float size[4];  // This bounds every direction.
    // Each ray has the reciprocal of its direction, and its t_max widened by `t_slack`.
    float inverses[fan_rays][4];
    Octant octants[fan_rays];
    float directions[3][fan_rays];
};

// A plane less the origin rounds once, and so do the origin's move, the reciprocal and the product,
// which `slab_error` allows for.
RAYPICK_INLINE void set_origin(FanPlace& place, f32x8 origin, const Stray<f32x8>& stray) {
    const f32x8 margin =
        fma(abs(origin), splat(slab_error), fma(largest_axis(origin), splat(drift), stray.margin));
    store_low(place.low_origin, origin + margin);
    store_low(place.high_origin, origin - margin);
    store_low(place.origin, origin);
    store_low(place.stray, stray.stray);
}

RAYPICK_INLINE void place_in_top_level(FanPlace& place, const Fan& fan, const TopLevel& level) {
    place.tree = level.tree;
    place.instance = nullptr;
    const f32x8 origin = narrow(axes_of(fan.rays->origin) - axes_of(level.centre));
    const f32x8 margin = top_margin(*fan.job->world, largest_axis(origin), splat(1.0f));
    set_origin(place, origin, {margin, margin});
}

RAYPICK_BULKY void place_in_object(FanPlace& place, const Fan& fan, const Instance& instance) {
    place.tree = instance.tree;
    place.instance = &instance;
    const f32x8 origin = narrow(moved_point(instance, fan.rays->origin));
    set_origin(place, origin, stray_of(instance, fan.rays->origin, origin));
}

RAYPICK_INLINE Vec3x8 moved_directions(const FloatInverse& inverse, const Vec3x8& directions) {
    float moved[3][packet_size];
    move_directions(inverse, directions, moved);
    return load3(moved);
}

RAYPICK_INLINE void store_slab_rays(const Vec3x8& d, f32x8 t_max, float (*inverses)[4],
                                    Octant* signs) {
    store(reinterpret_cast<std::uint32_t*>(signs), octants_of(d));
    float* at[packet_size];
    for (int i = 0; i < packet_size; ++i) at[i] = inverses[i];
    scatter_quads(at, {reciprocal(d.x), reciprocal(d.y), reciprocal(d.z), slack_above(t_max)});
}

// `move` takes a packet's directions into the tree's space.
template <class Move>
RAYPICK_INLINE void view_rays(FanView& view, Fan& fan, RaySet rays, const Move& move) {
    Vec3x8 size{splat(0.0f), splat(0.0f), splat(0.0f)};
    do {
        ++fan.steps[Step::fan_packet];
        const std::size_t first = lowest(rays) & ~(packet_size - 1U);
        rays &= ~(RaySet{all_lanes} << first);
        const Rays8& packet = fan.packets[first / packet_size];
        Vec3x8 d = move(packet.direction);
        size = max(abs(d), size);
        store(view.directions[0] + first, d.x);
        store(view.directions[1] + first, d.y);
        store(view.directions[2] + first, d.z);
        store_slab_rays(d, packet.t_max, view.inverses + first, view.octants + first);
    } while (rays != 0);
    store_low(view.size, max_of_each({size.x, size.y, size.z, size.z}));
}

inline void view_top_level(FanView& view, Fan& fan, const TopLevel& level) {
    place_in_top_level(view, fan, level);
    view_rays(view, fan, fan.open, [](const Vec3x8& d) RAYPICK_INLINE_LAMBDA { return d; });
}

RAYPICK_BULKY void view_object(FanView& view, Fan& fan, const Instance& instance, RaySet rays) {
    place_in_object(view, fan, instance);
    const FloatInverse inverse = float_inverse_of(instance);
    view_rays(view, fan, rays,
              [&](const Vec3x8& d) RAYPICK_INLINE_LAMBDA { return moved_directions(inverse, d); });
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
