// Summing the solid angles of many triangles: near ones by the formula of Van Oosterom and Strackee
// (1983), and far clusters by their multipole expansions (Barill, Dickson, Schmidt, Levin and
// Jacobson, "Fast winding numbers for soups and clouds", 2018).
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "bvh/solid/column.hpp"
#include "bvh/solid/tasks.hpp"
#include "bvh/topology.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Gives atan2(y, x) / (2 pi), within a few roundings of itself. The C library's would differ from
// one system to the next.
RAYPICK_INLINE f32x8 turns_of(f32x8 y, f32x8 x) {
    const f32x8 low = min(abs(x), abs(y));
    const f32x8 high = max(abs(x), abs(y));
    // Beyond a sixteenth of a turn, the angle is measured from the diagonal. Then |s| < 0.42, where
    // the series for atan(s) / s is within 4 * 10^-8 after eight terms.
    const mask8 steep = low > high * splat(0.4142f);
    const f32x8 s = select(steep, low - high, low) / select(steep, low + high, high);
    const f32x8 square = -(s * s);
    f32x8 series = splat(1.0f / 15);
    for (int odd = 13; odd > 0; odd -= 2)
        series = fma(series, square, splat(1.0f / static_cast<float>(odd)));
    f32x8 turns = fma(s * series, splat(std::numbers::inv_pi_v<float> / 2),
                      select(steep, splat(0.125f), splat(0.0f)));
    turns = select(abs(y) > abs(x), splat(0.25f) - turns, turns);
    return flip_sign(select(x < splat(0.0f), splat(0.5f) - turns, turns), y);
}

RAYPICK_INLINE Vec3x8 in_frame(const LocalFrame& frame, const Double3& point) {
    float local[4];
    store_low(local, narrow((axes_of(point) - axes_of(frame.origin)) * splat(frame.scale)));
    return splat3(local);
}

// Evaluates a polynomial in the axes from `axis` on, whose terms start at `start`.
template <int axis, int degree, int start>
RAYPICK_INLINE f32x8 horner(const MultipoleNode& node, const f32x8 (&at)[3]) {
    if constexpr (axis == 3 || degree == 0) {
        return load(node.terms[start]);
    } else {
        // The terms that have this axis as a factor come first, and are those of one degree less.
        constexpr int with_factor = axis == 2   ? degree
                                    : axis == 1 ? degree * (degree + 1) / 2
                                                : degree * (degree + 1) * (degree + 2) / 6;
        return fma(horner<axis, degree - 1, start>(node, at), at[axis],
                   horner<axis + 1, degree, start + with_factor>(node, at));
    }
}

// These are the slots to open. A cluster that may be straight above the point is never far, as its
// crossings have to be counted.
struct NearSlots {
    unsigned all, overhead;
};

// Adds the far clusters and their errors, and returns the others.
RAYPICK_INLINE NearSlots add_far_clusters(const SolidAngleSum& task, const MultipoleNode& node,
                                          f32x8& sum, f32x8& errors) {
    const Vec3x8 x = in_frame(node.frame, task.point) - load3(node.centre);
    const f32x8 radius = load(node.radius);
    const f32x8 across = fma(x.x, x.x, x.y * x.y);
    const f32x8 squared = fma(x.z, x.z, across);
    const f32x8 distance = sqrt(squared);
    const f32x8 inverse = splat(1.0f) / squared;
    const f32x8 gap = distance - radius;
    const f32x8 error = load(node.error) * inverse * inverse * inverse / (gap * gap);
    const mask8 overhead = (across < radius * radius) & (x.z < radius);
    const mask8 near = (gap < splat(0.0f)) | (error > splat(task.tolerance)) | overhead;
    const f32x8 at[3] = {x.x * inverse, x.y * inverse, x.z * inverse};
    const f32x8 value = horner<0, multipole_degree, 0>(node, at) * (distance * inverse);
    // What is not finite here is an unused slot at the point itself, or is too far away to matter.
    const mask8 far = and_not(abs(value) + error < splat(infinity), near);
    sum = sum + select(far, value, splat(0.0f));
    errors = errors + select(far, error, splat(0.0f));
    return {lane_bits(near), lane_bits(overhead)};
}

// The corners less the point are within `shift`, which moves the two arguments of the arctangent by
// at most 4 `shift` times `pairs`, and their own rounding adds as much. A triangle is settled here
// if that turns their angle by less than 2^-12, and cannot carry it across its cut.
template <bool overhead>
RAYPICK_INLINE double sum_of_leaf(const SolidAngleSum& task, std::size_t index, f32x8& sum) {
    const MultipoleLeaf& leaf = task.leaves[index];
    const Vec3x8 point = in_frame(leaf.frame, task.point);
    const f32x8 shift = fma(largest_of(point), splat(1.1f * roundoff), splat(1.1f * roundoff));
    const Vec3x8 a = load3(leaf.vertices[0]) - point;
    const Vec3x8 b = load3(leaf.vertices[1]) - point;
    const Vec3x8 c = load3(leaf.vertices[2]) - point;
    const f32x8 to_a = sqrt(dot(a, a));
    const f32x8 to_b = sqrt(dot(b, b));
    const f32x8 to_c = sqrt(dot(c, c));
    const f32x8 volume = dot(a, cross(b - a, c - a));
    const f32x8 base =
        fma(fma(to_a, to_b, dot(a, b)), to_c, fma(dot(b, c), to_a, dot(c, a) * to_b));
    const f32x8 pairs = fma(to_a + to_b, to_c, to_a * to_b);
    const f32x8 error = shift * pairs * splat(8.0f);
    const mask8 sharp = (max(abs(volume), abs(base)) > error * splat(0x1p12f)) &
                        ((base > splat(0.0f)) | (abs(volume) > error * splat(4.0f))) &
                        (pairs < splat(0x1p60f));

    unsigned settled = leaf.lanes & lane_bits(sharp);
    double rest = 0;
    if constexpr (overhead) {
        const Passages found = find_passages(a, b, c, shift);
        settled &= found.beside | found.through;
        const unsigned crossed = settled & found.above;
        rest = static_cast<double>(count_of(crossed & ~found.anticlockwise)) -
               count_of(crossed & found.anticlockwise);
    }
    sum = sum + select(mask_of(settled), turns_of(volume, base), splat(0.0f));
    for (unsigned lanes = leaf.lanes & ~settled; lanes != 0; lanes &= lanes - 1)
        rest += task.settle(index, lowest(lanes));
    return rest;
}

// Stores the links in these lanes side by side, without a branch, and returns their number. There
// must be room for eight.
RAYPICK_INLINE unsigned store_lanes(Link* to, u32x8 links, unsigned lanes) {
    store(to, permute(links, to_the_front(lanes)));
    return count_of(lanes);
}

RAYPICK_INLINE float sum_of_lanes(f32x8 a) {
    a = a + swap_halves(a);
    a = a + swap_pairs(a);
    return first(a + swap_neighbours(a));
}

// Nodes are taken a few at a time, and then their leaves, so that the processor can overlap them.
// The order of the additions is fixed by the tree and the task.
inline BoundedSum sum_solid_angles(const SolidAngleSum& task) {
    constexpr std::size_t round = 8;
    Link stack[(max_depth + 2) * round * node_width];
    std::size_t size = 0;
    stack[size++] = topology_link(0, Kind::mesh_node);
    BoundedSum total;
    while (size != 0) {
        // Floats take only one round's terms, so that their rounding does not add up.
        f32x8 sum = splat(0.0f);
        f32x8 errors = splat(0.0f);
        const MultipoleNode* nodes[round];
        NearSlots near[round];
        const std::size_t count = std::min(size, round);
        for (std::size_t i = 0; i < count; ++i) {
            nodes[i] = &task.nodes[index_of(stack[--size])];
            near[i] = add_far_clusters(task, *nodes[i], sum, errors);
        }
        Link beside[(round + 1) * node_width], overhead[(round + 1) * node_width];
        std::size_t beside_count = 0, overhead_count = 0;
        // In this order the stack stays sorted by depth, so it has one round's children at each.
        for (std::size_t i = count; i-- > 0;) {
            const u32x8 links = load(nodes[i]->children);
            const unsigned are_leaves =
                lane_bits((links & splat(not_node_bits)) == splat(0U)) ^ all_lanes;
            size += store_lanes(stack + size, links, near[i].all & ~are_leaves);
            beside_count += store_lanes(beside + beside_count, links,
                                        near[i].all & ~near[i].overhead & are_leaves);
            overhead_count +=
                store_lanes(overhead + overhead_count, links, near[i].overhead & are_leaves);
        }
        for (std::size_t i = 0; i < beside_count; ++i)
            total.value += sum_of_leaf<false>(task, index_of(beside[i]), sum);
        for (std::size_t i = 0; i < overhead_count; ++i)
            total.value += sum_of_leaf<true>(task, index_of(overhead[i]), sum);
        total.value += sum_of_lanes(sum);
        total.error += sum_of_lanes(errors);
    }
    return total;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
