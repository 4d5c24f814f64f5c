// The pool of rays that the interleaved kernel advances together.
//
// A single ray spends most of its time waiting: for its next node to load, and to learn which way
// its branches went. Here each ray takes one step in a round, first all those at a node and then
// all those at a leaf. The steps of a round are independent and choose the next one without a
// branch, and each ray's memory is fetched while the others step.
#pragma once

#include <cstddef>

#include "base/cancel.hpp"
#include "bvh/steps.hpp"
#include "bvh/trace/prefetch.hpp"
#include "bvh/trace/ray_stack.hpp"
#include "bvh/trace/ray_state.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// More rays would no longer fit in the first-level cache.
inline constexpr unsigned pool_size = 32;

// A ray that wants the nearest hit keeps frames, which a hit can cull. One that wants any keeps
// bare links, which are quicker to push and pop. Each stack is an odd number of cache lines, so
// that they spread over the cache's sets.
union Stack {
    Frame frames[2 * max_depth + 1];
    Link links[2 * max_depth * (node_width - 1) + 2 * node_width];
};
static_assert(sizeof(Stack) / cache_line % 2 == 1);

union StackTop {
    Frame* frame;
    Link* after_links;
};

// These are a pool's rays by the `Kind` of their next link. Objects include branches.
struct Whereabouts {
    RaySet at_nodes, at_leaves, at_world_leaves, at_objects, at_end;
};

// A pool is too large for a small thread's stack, though little of it is ever touched.
struct RayPool {
    RayState states[pool_size];
    Link next[pool_size];
    const void* target[pool_size];  // The next link leads here, if to a node or a leaf.
    StackTop top[pool_size];
    unsigned tag[pool_size];  // Whoever adds a ray may keep a number here.
    base::CancelCheck cancel_check;
    Steps steps;
    RaySet active = 0;
    const bool any_hit;
    bool two_levels = false;  // It is false while every ray has started inside an object.
    bool some_have_left = false;
    std::uint64_t hit_count = 0;
    bool looks_at_t = false;
    RayState unwanted;  // The lanes that `add_rays` leaves out are written here.
    Stack stacks[pool_size];

    explicit RayPool(const Job& job) : any_hit(job.any_hit) {
        for (Link& link : next) link = no_link;
    }

    [[nodiscard]] RAYPICK_INLINE Whereabouts whereabouts() const {
        RaySet bits[kind_shift] = {};
        for (unsigned i = 0; i < pool_size; i += lane_count) {
            for (unsigned bit = 0; bit < kind_shift; ++bit)
                bits[bit] |= RaySet{sign_bits(as_floats(load(next + i) << splat(31 - bit)))} << i;
        }
        const auto [one, two, four] = bits;
        return {active & ~(two | four), two & ~one, four & one & ~two, one & two,
                active & four & ~(one | two)};
    }

    RAYPICK_INLINE void clear_stack(std::size_t i) {
        if (any_hit) {
            stacks[i].links[0] = no_link;
            top[i].after_links = stacks[i].links + 1;
        } else {
            top[i].frame = empty_stack(stacks[i].frames);
        }
    }

    [[nodiscard]] RAYPICK_INLINE bool has_room_for(unsigned count) const {
        return count_of(active) + count <= pool_size;
    }

    [[nodiscard]] RAYPICK_INLINE const Leaf& leaf(std::size_t i) const {
        return *static_cast<const Leaf*>(target[i]);
    }

    // Gives a ray's slab terms for the level of its next link.
    template <bool either_level>
    [[nodiscard]] RAYPICK_INLINE const SlabRay& slab(std::size_t i) const {
        return states[i].slabs[either_level ? level_of(next[i]) : 0];
    }
};

template <bool two_levels>
RAYPICK_INLINE void send_to(RayPool& pool, std::size_t i, Link link) {
    pool.next[i] = link;
    pool.target[i] = address_at(pool.slab<two_levels>(i).tree, offset_of(link));
    prefetch_lines<lines_per_link>(pool.target[i]);
}

// Sends a ray to the next link of its stack, whose top this is.
template <bool any_hit, bool two_levels>
RAYPICK_INLINE void send_on(RayPool& pool, std::size_t i, StackTop top) {
    send_to<two_levels>(pool, i, any_hit ? *--top.after_links : pop_link(top.frame));
    pool.top[i] = top;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
