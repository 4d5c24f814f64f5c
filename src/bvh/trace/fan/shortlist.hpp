// A fan's nearest hits. At a leaf, a ray is cut short at what it surely hits, and the triangles
// that may be nearer are only listed. Nearer hits rule most of those out, so about one for each ray
// is left for the full test, which then has all its lanes in use.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/trace/fan/fan_leaf.hpp"
#include "bvh/trace/gathered_pairs.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// These are the triangles of one leaf that one ray may hit.
struct Listed {
    float least_t[leaf_size];
    const Instance* instance;
    const Leaf* leaf;
    std::uint32_t ray, lanes;
};

struct Shortlist {
    static constexpr unsigned capacity = 3 * fan_rays;

    Listed listed[capacity];
    unsigned count = 0;
    RayState states[fan_rays];
};

RAYPICK_INLINE void start_shortlist(Fan& fan, unsigned count) {
    Shortlist& list = *fan.shortlist;
    list.count = 0;
    for (unsigned from = 0; from < count; from += packet_size) {
        store(fan.t_near + from, slack_below(fan.packets[from / packet_size].t_min));
        store(fan.t_far + from, slack_above(fan.packets[from / packet_size].t_max));
    }
    for (unsigned i = 0; i < count; ++i) {
        const Rays8& packet = fan.packets[i / packet_size];
        RayState& state = list.states[i];
        state.t_min = read_lane<float>(packet.t_min, i % packet_size);
        state.t_max = read_lane<float>(packet.t_max, i % packet_size);
        state.best = {};
        state.instance = nullptr;
        state.ray = fan.rays + i;
        state.row = fan.rows[i];
    }
}

// Gives the full test to what the rays still get to, and empties the list.
RAYPICK_NOINLINE inline void test_shortlist(Fan& fan) {
    Shortlist& list = *fan.shortlist;
    unsigned kept = 0;
    for (unsigned at = 0; at < list.count; ++at) {
        const Listed& listed = list.listed[at];
        const unsigned lanes =
            listed.lanes & ~lane_bits(load(listed.least_t) > splat(fan.t_far[listed.ray]));
        fan.steps[Step::fan_listed] += count_of(listed.lanes);
        prefetch_lines<lines_per_link>(listed.leaf);
        Listed& to = list.listed[kept];
        to.instance = listed.instance;
        to.leaf = listed.leaf;
        to.ray = listed.ray;
        to.lanes = lanes;
        kept += lanes != 0 ? 1 : 0;
    }
    list.count = 0;

    GatheredPairs pairs;
    pairs.of_job = fan.job;
    unsigned count = 0;
    RaySet gathered = 0;
    const auto test = [&] {
        for (unsigned i = count; i < lane_count; ++i) {
            pairs.states[i] = pairs.states[0];
            pairs.in_leaves[i] = pairs.in_leaves[0];
        }
        fan.cancel_check.step();
        test_gathered(pairs, count, list.states);
        fan.steps[Step::fan_pair] += count;
        count = 0;
        gathered = 0;
    };
    for (unsigned at = 0; at < kept; ++at) {
        const Listed& listed = list.listed[at];
        RayState& state = list.states[listed.ray];
        if (state.instance != listed.instance) {
            // A state is in one object at a time.
            if ((gathered >> listed.ray & 1) != 0) test();
            move_into<true>(state, *listed.instance, *state.ray);
        }
        for (unsigned lanes = listed.lanes; lanes != 0; lanes &= lanes - 1) {
            gathered |= RaySet{1} << listed.ray;
            pairs.states[count] = &state;
            pairs.in_leaves[count] = reinterpret_cast<const float*>(listed.leaf) + lowest(lanes);
            if (++count == lane_count) test();
        }
    }
    if (count != 0) test();
}

// A crowd of triangles is tested early. Its hits may shorten rays that had no sure one.
RAYPICK_NOINLINE inline void make_room(Fan& fan) {
    test_shortlist(fan);
    for (RaySet rays = fan.open; rays != 0;) {
        const std::size_t i = take_lowest(rays);
        fan.t_far[i] =
            first(min(slack_above(splat(fan.shortlist->states[i].t_max)), splat(fan.t_far[i])));
    }
}

// A hit's exact t is at least `least_c / (det + det_error)`, and a sure one's at most
// `most_c / (det - det_error)`. One slack on each covers the division and the error of the t that
// is reported, and `t_far` is widened by another. Near a plane `least_c` becomes 0, and a quotient
// that is 0, negative or NaN rules nothing out.
template <bool is_near_a_plane>
RAYPICK_INLINE void list_rays(Fan& fan, const FanView& view, const FanLeaf& leaf,
                              const FanTerms& terms, RaySet rays) {
    Shortlist& list = *fan.shortlist;
    unsigned count = list.count;
    const f32x8 least_c = slack_below(terms.least_c);
    const mask8 live = mask_of(leaf.lanes);
    do {
        const std::size_t i = take_lowest(rays);
        const Verdict verdict = judge<is_near_a_plane>(fan, view, terms, i);
        const f32x8 most_t = select(
            verdict.hit & live, terms.most_c / (verdict.det - terms.det_error), splat(infinity));
        fan.t_far[i] =
            first(min(slack_above(slack_above(min_of_lanes(most_t))), splat(fan.t_far[i])));
        Listed& listed = list.listed[count];
        store(listed.least_t, least_c / (verdict.det + terms.det_error));
        listed.instance = &leaf.instance;
        listed.leaf = &leaf.source;
        listed.ray = static_cast<std::uint32_t>(i);
        listed.lanes = leaf.lanes & ~verdict.missed;
        count += listed.lanes != 0 ? 1 : 0;
    } while (rays != 0);
    list.count = count;
}

RAYPICK_NOINLINE inline void list_leaf(Fan& fan, const FanView& view, Link link, RaySet rays) {
    if (fan.shortlist->count > Shortlist::capacity - fan_rays) make_room(fan);
    ++fan.steps[Step::fan_leaf];
    fan.steps[Step::fan_ray_leaf] += count_of(rays);
    const FanLeaf leaf = fan_leaf_at(fan, view, link);
    const FanTerms terms = fan_terms(fan, view, leaf);
    terms.near_plane != 0 ? list_rays<true>(fan, view, leaf, terms, rays)
                          : list_rays<false>(fan, view, leaf, terms, rays);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
