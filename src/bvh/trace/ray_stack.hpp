// One ray at a node, and the stack of nodes that it has yet to finish.
#pragma once

#include "bvh/intersect/slab.hpp"
#include "bvh/trace/child_order.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// These are the children that a ray enters, and the t at which it does.
struct Entered {
    f32x8 entries;
    // The slots are known sooner than `queue`. They include unused ones if every axis is NaN.
    unsigned slots;
    SlotQueue queue;
};

template <bool any_hit>
RAYPICK_INLINE Entered test_children(const Node& node, const SlabLanes& ray) {
    const SlotQueue order = any_hit ? used_slots(node) : nearest_first(node, ray.order_index);
    const Intervals interval = slab_test(node, ray);
    const unsigned slots = lane_bits(is_open(interval));
    return {interval.entry, slots, order & (any_hit ? slots : in_every_byte(slots))};
}

// A frame is a node that has children still to visit. A stack has one for each depth, and one more
// as its bottom.
struct alignas(cache_line) Frame {
    f32x8 entries;
    const Link* links;
    SlotQueue queue;
};

// The bottom frame leads to `no_link`, where a ray ends. Its queue has a second bit, so that
// popping the first does not move the top below the stack.
RAYPICK_INLINE Frame* empty_stack(Frame* frames) {
    static constexpr Link end[] = {no_link};
    frames->links = end;
    frames->queue = 0x0101;
    return frames;
}

// A push is `write_above` and then `raised`. A branch on whether the queue is empty would often be
// mispredicted, so there is none. An any-hit ray never culls its stack, and needs no entry
// distances.
template <bool any_hit>
RAYPICK_INLINE void write_above(Frame* top, const Node& node, f32x8 entries, SlotQueue queue) {
    if constexpr (!any_hit) top[1].entries = entries;
    top[1].links = node.children;
    top[1].queue = queue;
}
RAYPICK_INLINE Frame* raised(Frame* top) { return top + (top[1].queue != 0 ? 1 : 0); }

RAYPICK_INLINE Link top_link(const Frame* top) { return top->links[next_slot(top->queue)]; }

RAYPICK_INLINE Link pop_link(Frame*& top) {
    const Link link = top_link(top);
    top->queue = without_next(top->queue);
    top -= top->queue == 0 ? 1 : 0;
    return link;
}

// Pushes the children in a queue of `used_slots` on a stack of bare links, the first on top. A
// whole node's worth is written.
RAYPICK_INLINE void push_links(Link*& top, const Node& node, SlotQueue slots) {
    Link* const at = top;
    store(at, permute(load(node.children), to_the_front<true>(static_cast<unsigned>(slots))));
    top = at + count_of(slots);
}

// Drops what lies behind the best hit, and returns the new top.
RAYPICK_INLINE Frame* cull_stack(Frame* bottom, const Frame* top, f32x8 t_max) {
    Frame* kept = bottom;
    for (const Frame* frame = bottom + 1; frame <= top; ++frame) {
        kept[1] = {frame->entries, frame->links,
                   frame->queue & in_every_byte(lane_bits(frame->entries <= t_max))};
        kept = raised(kept);
    }
    return kept;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
