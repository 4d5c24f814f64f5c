// Incoherent rays, many in flight at once.
//
// A lone ray spends most of its time waiting: for its next node to load, and to learn which way its
// branches went. Here each ray waits in the queue for its next kind of step, while its memory is
// fetched and the others take theirs. The steps of a queue are independent and choose the next one
// without a branch.
#pragma once

#include <memory>

#include "bvh/kernels/single.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

inline constexpr unsigned rays_in_flight = 32;

struct alignas(cache_line) Flight {
    RayState state;
    unsigned size;  // The next link is just above the stack's top.
    Stack stack;
};
// So that the flights spread over the cache's sets.
static_assert(sizeof(Flight) / cache_line % 4 != 0);

struct Queue {
    Flight* flights[rays_in_flight];
    unsigned count;
};

// The queues, by `Kind`. Nodes of both levels share the first.
struct Queues {
    Queue of_kind[5];

    RAYPICK_INLINE Queue& operator[](Kind kind) { return of_kind[static_cast<unsigned>(kind)]; }
};

// Pops the ray's next link from a stack of `size`, and queues the ray for it.
RAYPICK_INLINE void route(Queues& queues, Flight& flight, unsigned size) {
    flight.size = --size;
    const Link link = flight.stack.links[size];
    const unsigned top = link & 1;
    prefetch_link(flight.state.slabs[top].tree, link);
    Queue& queue = queues.of_kind[0x43200 >> (link & 7) * 4 & 7];
    queue.flights[queue.count++] = &flight;
}

// Drops what lies behind a new hit.
RAYPICK_INLINE unsigned cull_stack(Stack& stack, unsigned size, float t_max) {
    unsigned kept = 0;
    for (unsigned from = 0; from < size; from += 8) {
        const f32x8 entries = load(stack.entries + from);
        const unsigned present = size - from < 8 ? (1U << (size - from)) - 1 : 0xff;
        const unsigned near = lane_bits(entries <= splat(t_max)) & present;
        const u32x8 lanes = packed_lanes(near);
        store(stack.links + kept, permute(load(stack.links + from), lanes));
        store(stack.entries + kept, permute(entries, lanes));
        kept += count_of(near);
    }
    return kept;
}

// Empties a queue, to be filled again while its old contents are read: each step queues one ray, so
// the writing never passes the reading.
RAYPICK_INLINE unsigned take(Queue& queue) {
    const unsigned count = queue.count;
    queue.count = 0;
    return count;
}

template <bool any_hit>
RAYPICK_INLINE void step_nodes(Queues& queues) {
    Queue& queue = queues[Kind::mesh_node];
    for (unsigned i = 0, count = take(queue); i < count; ++i) {
        Flight& flight = *queue.flights[i];
        const Link link = flight.stack.links[flight.size];
        const SlabRay& slab = flight.state.slabs[link & 1];
        const Node& node = node_at(slab.tree, link);
        const Interval interval =
            slab_test(node, slab, slab.far_origin, splat(flight.state.box_t_min),
                      splat(flight.state.box_t_max));
        route(queues, flight,
              push_children<any_hit>(flight.stack, flight.size, node, slab.octant,
                                     is_open(interval), interval.entry));
    }
}

template <bool any_hit>
RAYPICK_INLINE void step_leaves(const Job& job, Queues& queues) {
    Queue& queue = queues[Kind::leaf];
    for (unsigned i = 0, count = take(queue); i < count; ++i) {
        Flight& flight = *queue.flights[i];
        unsigned size = flight.size;
        if (test_leaf(job, flight.state,
                      leaf_at(flight.state.slabs[0].tree, flight.stack.links[size]))) {
            size = any_hit ? 1 : cull_stack(flight.stack, size, flight.state.box_t_max);
        }
        route(queues, flight, size);
    }
}

RAYPICK_INLINE void step_objects(const Job& job, Queues& queues) {
    Queue& queue = queues[Kind::object];
    for (unsigned i = 0, count = take(queue); i < count; ++i) {
        Flight& flight = *queue.flights[i];
        const std::uint32_t object = object_of(flight.stack.links[flight.size]);
        const Instance& instance = instance_of(*job.world, object);
        enter_object(flight.state, instance, object);
        flight.stack.links[flight.size] = instance.root;
        route(queues, flight, flight.size + ((instance.mask & job.mask) != 0 ? 1 : 0));
    }
}

RAYPICK_INLINE void launch(const Job& job, Queues& queues, Flight& flight, const Ray& ray,
                           std::size_t row) {
    flight.stack.links[1] = begin_ray(job, flight.state, ray, row);
    route(queues, flight, 2);
}

template <bool any_hit>
void interleave(const Job& job, const Ray* rays, const Rows& rows, Flight* flights) {
    Queues queues;
    for (Queue& queue : queues.of_kind) queue.count = 0;
    unsigned launched = 0;
    for (; launched < rays_in_flight && launched < rows.count; ++launched) {
        Flight& flight = flights[launched];
        flight.state.slabs[0].tree = flight.state.slabs[1].tree = nullptr;
        flight.stack.links[0] = no_link;
        flight.stack.entries[0] = 0;
        launch(job, queues, flight, rays[launched], rows[launched]);
    }
    for (unsigned landed = 0; landed < rows.count;) {
        step_objects(job, queues);
        step_nodes<any_hit>(queues);
        step_leaves<any_hit>(job, queues);
        Queue& done = queues[Kind::none];
        const unsigned count = take(done);
        for (unsigned i = 0; i < count; ++i) {
            Flight& flight = *done.flights[i];
            store_answer(job, flight.state.row,
                         any_hit ? flight.state.best : answer_of(flight.state));
            if (launched == rows.count) continue;
            launch(job, queues, flight, rays[launched], rows[launched]);
            ++launched;
        }
        landed += count;
    }
}

inline void trace_interleaved(const Job& job, const Ray* rays, const Rows& rows) {
    // Too large for a small thread's stack, though little of it is ever touched.
    const std::unique_ptr<Flight[]> flights(new Flight[rays_in_flight]);
    if (job.any_hit) {
        interleave<true>(job, rays, rows, flights.get());
    } else {
        interleave<false>(job, rays, rows, flights.get());
    }
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
