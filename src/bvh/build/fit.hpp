// Fitting, which fills a topology with triangles and boxes. A refit is this alone.
#pragma once

#include "bvh/lanes.hpp"
#include "bvh/topology.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// A triangle with a non-finite vertex gets a point at the origin: it stays in the tree, where a
// deformation can bring it back.
inline void box_triangles(const MeshView& mesh, std::size_t begin, std::size_t end,
                          Primitive* primitives) {
    const f32x8 zero = splat(0.0f);
    const f32x8 signs = lanes_of(1.f, 1.f, 1.f, 1.f, -1.f, -1.f, -1.f, -1.f);
    for (std::size_t i = begin; i < end; ++i) {
        f32x8 corner[3];
        for (int k = 0; k < 3; ++k) {
            const float* vertex = mesh.vertices + 3 * std::size_t{mesh.corners[3 * i + k]};
            corner[k] = flip_sign(load_halves(vertex, vertex), signs);
        }
        const bool finite = (lane_bits((corner[0] + corner[1] + corner[2]) * zero == zero) &
                             axis_lanes) == axis_lanes;
        const f32x8 box = finite ? min(min(corner[0], corner[1]), corner[2]) : zero;
        store(primitives[i].lo.data(),
              select(mask_of(0x77), box, as_floats(splat(static_cast<std::uint32_t>(i)))));
    }
}

// Gives the box around eight boxes.
RAYPICK_INLINE Box box_around(const Vec3x8& low, const Vec3x8& high) {
    float lo[4], hi[4];
    store_low(lo, min_of_each({low.x, low.y, low.z, low.z}));
    store_low(hi, max_of_each({high.x, high.y, high.z, high.z}));
    return {{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}};
}

// Gives the box around the `live` ones, grown by `box_error` and a box's share of `drift`. The
// floor covers underflow.
RAYPICK_INLINE Box padded_box_around(const Vec3x8& low, const Vec3x8& high, mask8 live) {
    const f32x8 strayed = fma(largest_of(max(-low, high)), splat(drift), splat(0x1p-126f));
    const auto above = [&](f32x8 x) RAYPICK_INLINE_LAMBDA {
        return select(live, x + fma(abs(x), splat(box_error), strayed), splat(-infinity));
    };
    return box_around({-above(-low.x), -above(-low.y), -above(-low.z)},
                      {above(high.x), above(high.y), above(high.z)});
}

RAYPICK_INLINE mask8 same_point(const Vec3x8& a, const Vec3x8& b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

RAYPICK_INLINE Box fill_leaf(const MeshView& mesh, const std::uint32_t* ids, Leaf& leaf) {
    const mask8 unused = load(ids) == splat(no_id);
    std::uint32_t triangles[leaf_size];
    store(triangles, select(unused, splat(ids[0]), load(ids)));
    Vec3x8 v[3];
    for (int k = 0; k < 3; ++k) {
        const float* at[leaf_size];
        for (int i = 0; i < leaf_size; ++i)
            at[i] =
                mesh.vertices + 3 * std::size_t{mesh.corners[3 * std::size_t{triangles[i]} + k]};
        const Quads axes = gather_quads(at);
        v[k] = {axes.a, axes.b, axes.c};
        store3(leaf.vertices[k], v[k]);
    }
    // Triangles with two equal corners are common, and would always need the exact test to miss.
    // But a sliver whose corners only rounding has joined must still be hit.
    const f32x8 zero = splat(0.0f);
    const mask8 finite = dot(v[0] + v[1] + v[2], Vec3x8{zero, zero, zero}) == zero;
    mask8 live = and_not(finite, unused);
    for (unsigned rest = lane_bits(
             live & (same_point(v[0], v[1]) | same_point(v[1], v[2]) | same_point(v[2], v[0])));
         rest != 0; rest &= rest - 1) {
        const auto [a, b, c] = mesh.source_corners(ids[lowest(rest)]);
        if (a == b || b == c || c == a) live = and_not(live, mask_of(1U << lowest(rest)));
    }
    store(leaf.ids, select(live, load(ids), load(ids) | splat(dead_lane)));

    const Vec3x8 low{min(min(v[0].x, v[1].x), v[2].x), min(min(v[0].y, v[1].y), v[2].y),
                     min(min(v[0].z, v[1].z), v[2].z)};
    return padded_box_around(low, max(max(v[0], v[1]), v[2]), live);
}

inline void fill_leaves(const MeshView& mesh, const std::array<std::uint32_t, leaf_size>* ids,
                        std::size_t count, Leaf* leaves, Box* boxes) {
    constexpr std::size_t ahead = 4;
    for (std::size_t i = 0; i < count; ++i) {
        if (i + ahead < count) {
            for (const std::uint32_t id : ids[i + ahead])
                prefetch(mesh.corners + 3 * std::size_t{id == no_id ? 0 : id});
        }
        boxes[i] = fill_leaf(mesh, ids[i].data(), leaves[i]);
    }
}

// Sorts the children by their centres along each octant's diagonal. An octant has two lanes, one
// for each half of its order.
inline void order_children(Node& node, unsigned count) {
    const f32x8 signs[3] = {lanes_of(1.f, 1.f, -1.f, -1.f, 1.f, 1.f, -1.f, -1.f),
                            lanes_of(1.f, 1.f, 1.f, 1.f, -1.f, -1.f, -1.f, -1.f), splat(1.0f)};
    f32x8 along[node_width];
    for (unsigned i = 0; i < node_width; ++i) {
        f32x8 sum = splat(0.0f);
        for (int axis = 0; axis < 3; ++axis)
            sum = fma(signs[axis], splat(node.planes[axis][0][i] + node.planes[axis][1][i]), sum);
        along[i] = min(sum, splat(infinity));  // An empty box has NaN for its centre.
    }
    u32x8 halves = splat(0U);
    for (unsigned i = 0; i < count; ++i) {
        u32x8 rank = splat(0U);  // A mask is -1, so subtracting it counts.
        for (unsigned j = 0; j < i; ++j) rank = rank - as_bits(along[j] <= along[i]);
        for (unsigned j = i + 1; j < node_width; ++j) rank = rank - as_bits(along[j] < along[i]);
        const mask8 here = (rank & splat(4U)) == lanes_of(0U, 4U, 0U, 4U, 0U, 4U, 0U, 4U);
        halves = halves | (splat(1U << i) & as_bits(here)) << ((rank & splat(3U)) << splat(3U));
    }
    std::uint32_t words[lane_count];
    store(words, halves);
    for (std::size_t i = 0; i < 4; ++i)
        node.order[i] = words[2 * i] | std::uint64_t{words[2 * i + 1]} << 32;
}

// Fills a node from its `count` children, and returns the box around them.
inline Box fill_node(Node& node, const Link* links, const Box* boxes, unsigned count) {
    // Each box is read as two overlapping quads: its low corner with the float after it, and its
    // high corner with the float before it.
    static constexpr Box empty;
    const float* low_at[node_width];
    const float* high_at[node_width];
    for (unsigned i = 0; i < node_width; ++i) {
        low_at[i] = reinterpret_cast<const float*>(i < count ? boxes + i : &empty);
        high_at[i] = low_at[i] + 2;
        node.children[i] = i < count ? links[i] : no_link;
    }
    const Quads lows = gather_quads(low_at);
    const Quads highs = gather_quads(high_at);
    store(node.planes[0][0], lows.a);
    store(node.planes[1][0], lows.b);
    store(node.planes[2][0], lows.c);
    store(node.planes[0][1], highs.b);
    store(node.planes[1][1], highs.c);
    store(node.planes[2][1], highs.d);
    order_children(node, count);
    return box_around({lows.a, lows.b, lows.c}, {highs.b, highs.c, highs.d});
}

// Gives the box around a hull that a matrix with these columns has transformed. Each bound is
// within 3 u of the sizes of its terms.
inline Box transformed_bounds(const Hull& hull, const std::array<Float3, 3>& columns) {
    f32x8 low[3], high[3];
    for (int row = 0; row < 3; ++row) {
        low[row] = splat(infinity);
        high[row] = splat(-infinity);
        for (int group = 0; group < hull.used_groups; ++group) {
            f32x8 least = splat(0.0f);
            f32x8 most = splat(0.0f);
            for (int axis = 0; axis < 3; ++axis) {
                const float weight = columns[axis][row];
                least =
                    fma(load(hull.planes[group][axis][weight < 0 ? 1 : 0]), splat(weight), least);
                most = fma(load(hull.planes[group][axis][weight < 0 ? 0 : 1]), splat(weight), most);
            }
            low[row] = min(least, low[row]);
            high[row] = max(most, high[row]);
        }
    }
    return box_around({low[0], low[1], low[2]}, {high[0], high[1], high[2]});
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
