// How the two-level BVH lies in memory.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "bvh/cutouts.hpp"
#include "bvh/geometry.hpp"

namespace raypick::bvh {

// A node has at most this many children, a leaf triangles, and a packet rays.
inline constexpr int node_width = 8;
inline constexpr int leaf_size = 8;
inline constexpr int packet_size = 8;

// No way from a root to a leaf passes more nodes, at either level. The builder and every edit
// enforce it.
inline constexpr int max_depth = 48;

// A link says what a node's slot leads to. It has a kind in the low 3 bits, and above them the
// index of an instance or a branch, or a place in the tree's memory, counted in cache lines.
using Link = std::uint32_t;
inline constexpr unsigned kind_shift = 3;
inline constexpr Link kind_bits = (1U << kind_shift) - 1;

// `is_node` and `level_of` go by this numbering, and so do saved topologies.
enum class Kind : std::uint32_t { mesh_node, top_node, leaf, object, none, world_leaf, branch = 7 };

inline constexpr Link no_link = static_cast<Link>(Kind::none);
using base::cache_line;
// A link reaches this far, unless the address space ends first.
inline constexpr std::size_t max_tree_bytes = base::clamped_size(std::uint64_t{cache_line} << 29);

constexpr Kind kind_of(Link link) { return static_cast<Kind>(link & kind_bits); }
inline constexpr Link not_node_bits = 6;
constexpr bool is_node(Link link) { return (link & not_node_bits) == 0; }
// Objects and branches have these bits alike.
inline constexpr Link object_bits = 3;
// Gives 1 for a link of the top level, and 0 for one within a mesh.
constexpr unsigned level_of(Link link) { return link & 1; }
constexpr std::uint32_t instance_index(Link link) { return link >> kind_shift; }
constexpr std::size_t offset_of(Link link) {
    return std::size_t{link & ~kind_bits} * (cache_line >> kind_shift);
}
constexpr Link object_link(std::uint32_t index) {
    return index << kind_shift | static_cast<Link>(Kind::object);
}
constexpr Link link_at(std::size_t offset, Kind kind) {
    return static_cast<Link>(offset / (cache_line >> kind_shift)) | static_cast<Link>(kind);
}

// The slab test takes one fused multiply-add for each plane, so its errors go by the sizes of the
// plane and the origin, and not of their difference. Each box is padded for the plane's share when
// it is made, and each ray for the origin's.
//
// The reciprocal rounds by up to 4 u, if it is a denormal, and three more roundings follow.
inline constexpr float slab_error = 8 * roundoff;

// No `Instance::stray_share` is greater: 4.1 u for the moved direction, and 1.2 u for the vertex.
inline constexpr float most_stray_share = 5.3f * roundoff;

// A mesh's boxes cover both.
inline constexpr float box_error = slab_error + most_stray_share;

// Where its reciprocal would overflow, a component of the direction is raised to this share of the
// largest. When it reaches a point p, the ray has then strayed by at most this times |p| +
// |origin|, in the maximum norm. `drift` has room for rounding.
inline constexpr float least_slope = 0x1p-46f;
inline constexpr float drift = 2 * least_slope;

struct alignas(cache_line) Node {
    // The indices are [axis][0 for low, 1 for high][slot]. The boxes' share of those errors has
    // been added, by `padded_box_around` or `top_level_boxes`. Unused slots come last, with the
    // empty box and `no_link`.
    float planes[3][2][node_width];
    Link children[node_width];
    // An order lists the slots in use from the nearest to the farthest, so that traversal never
    // sorts. Each slot takes a byte, with its own bit set. An octant has bit i set if its
    // directions fall along axis i. The four that rise along z have an order each, and the opposite
    // octants read it backwards.
    std::uint64_t order[4];
};
static_assert(sizeof(Node) == 256);

// The low two bits say which of a node's orders an octant takes, and bit 2 says to read it
// backwards.
constexpr unsigned order_index_of(unsigned octant) { return octant ^ (octant >> 2) * 3; }

// This bit is set in a leaf's id if the triangle is not finite, or two of the caller's own corners
// are equal. An unused lane has `no_id`.
inline constexpr std::uint32_t dead_lane = 0x80000000;

struct alignas(cache_line) Leaf {
    float vertices[3][3][leaf_size];  // The indices are [corner][axis][lane].
    std::uint32_t ids[leaf_size];
};
static_assert(sizeof(Leaf) == 320);

// A world leaf is a copy of a mesh's leaf at the top level, so that a ray enters the object only
// for a triangle that it may hit. Like a box, it decides nothing that rounding could change.
struct alignas(cache_line) WorldLeaf {
    float vertices[3][3][leaf_size];
    const Leaf* source;
    std::uint32_t instance;  // This is an index.
    std::uint32_t live_lanes;
    float margin;  // It is the object's share of how far a ray can stray, as its boxes have it.
};
static_assert(sizeof(WorldLeaf) == sizeof(Leaf));

// A branch is a part of one object's tree.
struct Branch {
    std::uint32_t instance;
    Link link;
};

inline const Node& node_at(const std::byte* tree, Link link) {
    return *reinterpret_cast<const Node*>(tree + offset_of(link));
}
inline const Leaf& leaf_at(const std::byte* tree, Link link) {
    return *reinterpret_cast<const Leaf*>(tree + offset_of(link));
}

inline const WorldLeaf& world_leaf_at(const std::byte* tree, Link link) {
    return *reinterpret_cast<const WorldLeaf*>(tree + offset_of(link));
}

inline Triangle triangle_in(const Leaf& leaf, int lane) {
    const auto vertex = [&](int i) -> Float3 {
        return {leaf.vertices[i][0][lane], leaf.vertices[i][1][lane], leaf.vertices[i][2][lane]};
    };
    return {vertex(0), vertex(1), vertex(2)};
}

inline Box child_box(const Node& node, int slot) {
    const auto& p = node.planes;
    return {{p[0][0][slot], p[1][0][slot], p[2][0][slot]},
            {p[0][1][slot], p[1][1][slot], p[2][1][slot]}};
}

// A stored vertex v is within `floor` + `share` |v| of its world position's image, along each axis.
struct VertexError {
    float floor[3]{};
    float share = 0;
};

// These let floats settle most contacts. intersect/contact.hpp has the rule. The four are read as
// one.
struct ContactScale {
    float radius = 0;     // No corner is farther from the anchor, in the world.
    float tolerance = 0;  // No triangle has a greater one for a ray's origin, in the world.
    float gain = 0;       // A unit of the world is at most this along any stored axis.
    float floor = 0;      // Doubles move a vertex, or an origin near it, by at most this along any.
};

// An instance is what a kernel needs of an object. A world point p lies at inverse * (p - anchor)
// among the mesh's stored vertices. Most rays read only the first two cache lines.
struct alignas(cache_line) Instance {
    std::array<Double3, 3> inverse{};  // These are its columns.
    Double3 anchor{};
    const std::byte* tree = nullptr;
    // This is `root` again, or the root of a quicker tree for rays and for searches on screen. That
    // may leave out duplicate triangles, which lose every tie, or have several boxes for a leaf.
    // The first suits no conditions, and the second no filter.
    Link ray_root = no_link;
    std::uint32_t mask = 0;
    // This is the object's id. Its index is less, once removed objects have been dropped.
    std::uint32_t object = no_id;
    bool flipped = false;          // The stored triangles wind the other way than the caller's.
    bool mirrored = false;         // They wind the other way than their world positions.
    bool is_only_shifted = false;  // `inverse` is the identity.
    // The object has been edited since it was merged, so its world leaves and branches are stale.
    bool has_left = false;
    // These two bound how far a moved ray strays. rays/stray.hpp has the formula.
    float stray_share = 0;
    float stray_distance = 0;

    alignas(cache_line) Link root = no_link;
    // This is about how wide the leaves that rays meet are, among the stored vertices.
    float leaf_extent = 0;
    bool ray_root_lacks_copies = false;
    VertexError vertex_error;
    ContactScale contact;
    const Cutouts* cutouts = nullptr;  // It is null unless some texel that the mesh shows is clear.
};
static_assert(offsetof(Instance, root) == 2 * cache_line && sizeof(Instance) == 3 * cache_line);

inline constexpr std::uint32_t objects_per_page = 128;

// A top level is a tree over some of the objects. Its boxes are relative to its centre.
struct TopLevel {
    const std::byte* tree = nullptr;
    Link root = no_link;
    Double3 centre{};
    Box box = {};
    const Branch* branches = nullptr;
};

inline constexpr std::size_t most_top_levels = 32;

// A ray finds every object by traversing all the top levels of any one of these lists. None of them
// is empty of objects. scene/sites/ray_trees.hpp says how they come about.
struct TopLevels {
    // These may have world leaves and branches, and lead to a triangle more than once.
    std::span<const TopLevel> merged;
    std::span<const TopLevel> unmerged;   // These have only objects, some perhaps twice.
    std::span<const TopLevel> each_once;  // These have each object once, as a filter needs.
    bool some_have_left = false;          // Unless this is set, `Instance::has_left` means nothing.
};

// A world is a committed scene, as the kernels see it. As a top level, it has every object that can
// be hit.
struct World : TopLevel {
    // Rays go by these. A batch on another thread may put quicker ones in their place.
    const std::atomic<const TopLevels*>* top_levels = nullptr;
    // A ray must grow a top level's boxes by this times its origin's distance from the centre, in
    // the maximum norm.
    float margin_per_distance = 0;
    bool has_cutouts = false;  // Some instance has.
    const Instance* const* pages = nullptr;
    // This tree has the same links again, with boxes that hold each object's `Scene::world_bounds`.
    // Those of `tree` hold only its triangles.
    const std::byte* bounds_tree = nullptr;
};

inline const Instance& instance_in(const World& world, std::uint32_t index) {
    return world.pages[index / objects_per_page][index % objects_per_page];
}
inline const Instance& instance_at(const World& world, Link link) {
    return instance_in(world, instance_index(link));
}

}  // namespace raypick::bvh
