// Many lone rays in flight at once.
//
// A lone ray spends most of its time waiting: for its next node to load, and to learn which way its
// branches went. Here the rays take turns, all those at a node together, then all those at a leaf.
// The steps of a round are independent and choose the next one without a branch, and each ray's
// memory is fetched while the others take theirs.
#pragma once

#include <cstddef>

#include "bvh/kernels/ray_steps.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr unsigned rays_in_flight = 32;

// One bit for each flight.
using FlightSet = std::uint32_t;

struct alignas(cache_line) Flight {
    RayState state;
    unsigned size;  // Of the stack, whose bottom is `no_link`.
    unsigned tag;   // For whoever launched it.
    Stack stack;
};
// So that the flights spread over the cache's sets.
static_assert(sizeof(Flight) / cache_line % 4 != 0);

// Too large for a small thread's stack, though little of it is ever touched.
struct Flights {
    Flight all[rays_in_flight];
    RayState unwanted;  // Where lanes that are not launched are written.
    alignas(32) Link next[rays_in_flight];
    FlightSet flying = 0;
    bool at_top_level = false;  // False while every ray has started inside an object.

    Flights() {
        for (Link& link : next) link = no_link;
    }

    // Those whose next link has this kind, in these bits.
    [[nodiscard]] RAYPICK_INLINE FlightSet at(Kind kind, std::uint32_t bits = 7) const {
        FlightSet set = 0;
        for (unsigned i = 0; i < rays_in_flight; i += 8) {
            set |=
                lane_bits((load(next + i) & splat(bits)) == splat(static_cast<std::uint32_t>(kind)))
                << i;
        }
        return set;
    }

    [[nodiscard]] RAYPICK_INLINE bool has_room_for(unsigned count) const {
        return count_of(flying) + count <= rays_in_flight;
    }
};

// Eight rays' states are read and written four floats at a time.
static_assert(offsetof(RayState, slabs) == 0 &&
              offsetof(RayState, best) == offsetof(RayState, box_t_min) + 12);

RAYPICK_INLINE float* field_of(RayState& state, std::size_t offset) {
    return reinterpret_cast<float*>(reinterpret_cast<std::byte*>(&state) + offset);
}

// Takes a flight's next link from the top of a stack of `size`.
template <bool two_levels>
RAYPICK_INLINE void pop_link(Flight& flight, unsigned size, Link& next) {
    flight.size = --size;
    const Link link = flight.stack.links[size];
    next = link;
    prefetch_link(flight.state.slabs[two_levels ? link & 1 : 0].tree, link);
}

// One step is a long chain of dependent operations. Cut into two loops, several rays' chains fit in
// the processor at once.
template <bool any_hit, bool two_levels>
[[gnu::noinline]] void step_nodes(Flights& flights, FlightSet at_nodes) {
    struct Visit {
        f32x8 entries;
        const Node* node;
        Flight* flight;
        Link* next;
        std::uint32_t order;
        unsigned entered;
    };
    Visit visits[rays_in_flight];
    Visit* end = visits;
    for (FlightSet rest = at_nodes; rest != 0; rest &= rest - 1) {
        Flight& flight = flights.all[lowest(rest)];
        Link& next = flights.next[lowest(rest)];
        const SlabRay& slab = flight.state.slabs[two_levels ? next & 1 : 0];
        const Node& node = node_at(slab.tree, next);
        const Interval interval =
            slab_test(node, slab, two_levels ? slab.far_origin : slab.near_origin,
                      splat(flight.state.box_t_min), splat(flight.state.box_t_max));
        const std::uint32_t order = node.order[slab.octant];
        *end++ = {interval.entry, &node, &flight,
                  &next,          order, children_to_push<any_hit>(order, is_open(interval))};
    }
    for (const Visit* visit = visits; visit != end; ++visit) {
        Flight& flight = *visit->flight;
        Link& next = *visit->next;
        pop_link<two_levels>(flight,
                             push_children<any_hit>(flight.stack, flight.size, *visit->node,
                                                    visit->order, visit->entered, visit->entries),
                             next);
    }
}

// Drops what lies behind the best hit.
RAYPICK_INLINE unsigned cull_stack(Stack& stack, unsigned size, f32x8 t_max) {
    unsigned kept = 0;
    unsigned from = 0;
    do {
        const f32x8 entries = load(stack.entries + from);
        const unsigned present = (1U << (size - from < 8 ? size - from : 8)) - 1;
        const unsigned near = lane_bits(entries <= t_max) & present;
        const u32x8 lanes = packed_lanes(near);
        store(stack.links + kept, permute(load(stack.links + from), lanes));
        store(stack.entries + kept, permute(entries, lanes));
        kept += count_of(near);
        from += 8;
    } while (from < size);
    return kept;
}

// Tests up to eight listed pairs of a flight and a triangle, one in each lane. Returns the flights
// that took a hit.
[[gnu::noinline]] inline FlightSet test_candidates(const Job& job, Flights& flights,
                                                   const std::uint8_t* listed, unsigned count) {
    Pairs pairs;
    RayState* states[8];
    std::uint32_t triangles[8];
    const float* corners[8];
    for (unsigned i = 0; i < 8; ++i) {
        const unsigned pair = listed[i < count ? i : 0];
        states[i] = &flights.all[pair / 8].state;
        const Leaf& leaf = leaf_at(states[i]->slabs[0].tree, flights.next[pair / 8]);
        corners[i] = reinterpret_cast<const float*>(leaf.vertices) + pair % 8;
        triangles[i] = leaf.ids[pair % 8];
    }
    for (int k = 0; k < 9; ++k) store(pairs.vertices[k / 3][k % 3], gather(corners, 8 * k));
    const auto fields_at = [&](std::size_t offset) __attribute__((always_inline)) {
        const float* at[8];
        for (int i = 0; i < 8; ++i) at[i] = field_of(*states[i], offset);
        return gather_quads(at);
    };
    const Quads origin = fields_at(offsetof(SlabRay, near_origin));
    const Quads direction = fields_at(offsetof(SlabRay, direction));
    const Quads range = fields_at(offsetof(RayState, box_t_min));
    store3(pairs.origin, {origin.a, origin.b, origin.c});
    store3(pairs.direction, {direction.a, direction.b, direction.c});

    Crossings crossings;
    intersect(SeparatePairs{&pairs}, count < 8 ? (1U << count) - 1 : 0xff, range.c, range.d,
              crossings);
    const CrossingList list(crossings);
    FlightSet hit = 0;
    for (unsigned lanes = crossings.lanes; lanes != 0; lanes &= lanes - 1) {
        const unsigned i = lowest(lanes);
        RayState& state = *states[i];
        if (accept(job, state, {list.t[i], list.u[i], list.v[i], triangles[i], state.object},
                   crossings.from_behind >> i)) {
            hit |= 1U << listed[i] / 8;
        }
    }
    return hit;
}

// Few of a leaf's triangles get past the quick test. Those of all the flights are gathered, to
// fill the lanes of the full one.
template <bool any_hit, bool two_levels>
[[gnu::noinline]] void step_leaves(const Job& job, Flights& flights, FlightSet at_leaves) {
    PairList list;
    unsigned count = 0;
    for (FlightSet rest = at_leaves; rest != 0; rest &= rest - 1) {
        const RayState& state = flights.all[lowest(rest)].state;
        const Leaf& leaf = leaf_at(state.slabs[0].tree, flights.next[lowest(rest)]);
        count = list_lanes(list, count, lowest(rest),
                           lanes_that_may_cross(pair_with(state, leaf)) & live_lanes(leaf));
    }
    FlightSet hit = 0;
    for (unsigned from = 0; from < count; from += 8)
        hit |= test_candidates(job, flights, list.pairs + from, count - from);
    for (; hit != 0; hit &= hit - 1) {
        Flight& flight = flights.all[lowest(hit)];
        flight.size =
            any_hit ? 1 : cull_stack(flight.stack, flight.size, splat(flight.state.box_t_max));
    }
    for (FlightSet rest = at_leaves; rest != 0; rest &= rest - 1) {
        Flight& flight = flights.all[lowest(rest)];
        pop_link<two_levels>(flight, flight.size, flights.next[lowest(rest)]);
    }
}

[[gnu::noinline]] inline void step_objects(const Job& job, Flights& flights, FlightSet at_objects) {
    for (FlightSet rest = at_objects; rest != 0; rest &= rest - 1) {
        Flight& flight = flights.all[lowest(rest)];
        Link& next = flights.next[lowest(rest)];
        const Instance& instance = instance_of(*job.world, object_of(next));
        enter_object(flight.state, instance, object_of(next), flight.state.slabs[1].direction);
        flight.stack.links[flight.size] = root_for(job, instance);
        pop_link<true>(flight, flight.size + ((instance.mask & job.mask) != 0 ? 1 : 0), next);
    }
}

// Each loop costs something to start and to leave, so the rarer steps wait for company.
RAYPICK_INLINE bool worth_a_loop(FlightSet waiting, FlightSet at_nodes) {
    return 3 * count_of(waiting) > 2 * count_of(at_nodes);
}

template <bool any_hit, bool two_levels>
RAYPICK_INLINE void take_round(const Job& job, Flights& flights) {
    const FlightSet at_nodes = flights.at(Kind::mesh_node, 6);
    const FlightSet at_leaves = flights.at(Kind::leaf);
    step_nodes<any_hit, two_levels>(flights, at_nodes);
    if (worth_a_loop(at_leaves, at_nodes))
        step_leaves<any_hit, two_levels>(job, flights, at_leaves);
    if constexpr (two_levels) {
        const FlightSet at_objects = flights.at(Kind::object);
        if (worth_a_loop(at_objects, at_nodes)) step_objects(job, flights, at_objects);
    }
}

// Moves every ray on, and returns those that have finished. Their flights are free again.
[[gnu::noinline]] inline FlightSet advance(const Job& job, Flights& flights) {
    if (flights.at_top_level) {
        job.any_hit ? take_round<true, true>(job, flights) : take_round<false, true>(job, flights);
    } else {
        job.any_hit ? take_round<true, false>(job, flights)
                    : take_round<false, false>(job, flights);
    }
    const FlightSet landed = flights.at(Kind::none) & flights.flying;
    flights.flying &= ~landed;
    return landed;
}

// Where some rays start: anywhere in the top level, or in one object.
struct Start {
    const std::byte* tree;
    Link link;
    std::uint32_t object;  // `no_id` at the top level.
    bool flipped;
};

// Eight rays in the space of that tree.
struct Launch {
    Vec3x8 origin;
    f32x8 margin;
    Rays8 rays;
};

// Gives a free flight to each of `lanes`, and calls `identify(flight, lane)`, which must set its
// row and, at the top level, its origin.
template <class Identify>
RAYPICK_INLINE void launch(Flights& flights, const Start& start, const Launch& eight,
                           unsigned lanes, const Identify& identify) {
    const bool top = start.object == no_id;
    flights.at_top_level |= top;
    RayState* states[8];
    for (RayState*& state : states) state = &flights.unwanted;
    for (; lanes != 0; lanes &= lanes - 1) {
        const int i = lowest(~flights.flying);
        flights.flying |= FlightSet{1} << i;
        flights.next[i] = start.link;
        Flight& flight = flights.all[i];
        flight.size = 1;
        flight.stack.links[0] = no_link;
        flight.stack.entries[0] = 0;
        flight.state.slabs[0].tree = flight.state.slabs[1].tree = start.tree;
        flight.state.best.object = no_id;
        flight.state.object = start.object;
        flight.state.flipped = start.flipped;
        identify(flight, lowest(lanes));
        states[lowest(lanes)] = &flight.state;
    }
    const auto scatter = [&](std::size_t offset, const Quads& fields)
        __attribute__((always_inline)) {
        float* at[8];
        for (int i = 0; i < 8; ++i) at[i] = field_of(*states[i], offset);
        scatter_quads(at, fields);
    };
    const std::size_t slab = top ? sizeof(SlabRay) : 0;
    const auto& [d, t_min, t_max] = eight.rays;
    const Vec3x8 forward{flip_sign(eight.margin, d.x), flip_sign(eight.margin, d.y),
                         flip_sign(eight.margin, d.z)};
    const Vec3x8 near = eight.origin + forward;
    const Vec3x8 far = eight.origin - forward;
    const u32x8 octant = as_bits(d.x) >> splat(31U) | (as_bits(d.y) >> splat(30U) & splat(2U)) |
                         (as_bits(d.z) >> splat(29U) & splat(4U));
    scatter(slab + offsetof(SlabRay, near_origin), {near.x, near.y, near.z, near.z});
    scatter(slab + offsetof(SlabRay, far_origin), {far.x, far.y, far.z, far.z});
    scatter(slab + offsetof(SlabRay, inverse),
            {reciprocal(d.x), reciprocal(d.y), reciprocal(d.z), d.z});
    scatter(slab + offsetof(SlabRay, direction), {d.x, d.y, d.z, d.z});
    scatter(slab + offsetof(SlabRay, near_plane),
            {as_floats(first_planes(splat(0U), d.x)), as_floats(first_planes(splat(1U), d.y)),
             as_floats(first_planes(splat(2U), d.z)), as_floats(octant)});
    scatter(offsetof(RayState, box_t_min),
            {slack_below(t_min), slack_above(t_max), t_min, min(t_max, splat(largest_float))});
}

// Rays from these origins, as the top level needs them.
RAYPICK_INLINE Launch launch_at_top(const World& world, const Origins& origins, const Rays8& rays) {
    const Vec3x8 origin = relative_to(origins, world.centre);
    return {origin, top_margin(world, largest_of(origin), largest_of(rays.direction)), rays};
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
