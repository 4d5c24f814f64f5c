#include "pick/solid/multipole_tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/cancel.hpp"
#include "base/linear.hpp"
#include "bvh/kernel_table.hpp"
#include "pick/solid/multipole.hpp"
#include "raypick/aabb.hpp"
#include "scene/enclosure/vertical.hpp"
#include "scene/kernel_types.hpp"

namespace raypick::detail {
namespace {

// A cluster is taken to be at least this large in its parent's frame, so that rounding a point to
// float there cannot matter.
constexpr double least_radius = 0x1p-12;

Aabb box_around(const bvh::DoubleTriangle& triangle) {
    Aabb box;
    for (const bvh::Double3& corner : triangle) box.expand(vector_of(corner));
    return box;
}

// The box has some size, as a triangle's corners differ.
bvh::LocalFrame frame_around(const Aabb& box) {
    return {doubles_of(box.centre()), 1 / linear::length(linear::sub(box.max, box.min))};
}

glm::dvec3 in_frame(const bvh::LocalFrame& frame, const bvh::Double3& point) {
    return linear::scaled(linear::sub(vector_of(point), vector_of(frame.origin)), frame.scale);
}

bvh::Topology topology_over(const std::vector<bvh::DoubleTriangle>& triangles, unsigned threads) {
    base::CancelCheck cancel_check;
    Aabb whole;
    for (const bvh::DoubleTriangle& triangle : triangles) {
        cancel_check.step();
        whole.expand(box_around(triangle));
    }
    const bvh::LocalFrame frame = frame_around(whole);
    const base::Buffer<bvh::Primitive> primitives(triangles.size());
    for (std::uint32_t i = 0; i < triangles.size(); ++i, cancel_check.step()) {
        // A triangle is opened from the same distance in every direction, so it counts as a cube.
        const Aabb box = box_around(triangles[i]);
        const glm::dvec3 centre = in_frame(frame, doubles_of(box.centre()));
        const glm::dvec3 half(linear::length(box.half_extents()) * frame.scale);
        primitives[i] = bvh::make_primitive(
            {floats_of(linear::sub(centre, half)), floats_of(linear::add(centre, half))}, i);
    }
    bvh::Topology topology = bvh::kernels().build_topology(primitives.data(), triangles.size(),
                                                           bvh::Level::mesh, threads);
    // The order of a leaf's lanes is that of a sum, so it goes by the triangles' own.
    for (auto& ids : topology.leaves) std::sort(ids.begin(), ids.end());
    return topology;
}

}  // namespace

// The builder goes depth first, so the triangles of a cluster are a run of `order_`.
class MultipoleTree::Builder {
public:
    Builder(MultipoleTree& tree, const bvh::Topology& topology)
        : tree_(tree), topology_(topology) {}

    struct Cluster {
        bvh::Link link = bvh::no_link;
        std::size_t begin = 0, end = 0;
        Aabb box = {};
        bvh::LocalFrame frame = {};
        Fluxes fluxes = {};  // They are in that frame.
    };

    // The depth of the topology bounds the recursion.
    Cluster add_node(const std::array<bvh::Link, bvh::node_width>& links) {
        const std::size_t index = tree_.nodes_.size();
        tree_.nodes_.emplace_back();
        Cluster whole{bvh::topology_link(index, bvh::Kind::mesh_node), order_.size()};
        std::vector<Cluster> children;
        for (const bvh::Link link : links) {
            if (link == bvh::no_link) continue;
            children.push_back(bvh::is_node(link) ? add_node(topology_.nodes[bvh::index_of(link)])
                                                  : add_leaf(link));
            whole.box.expand(children.back().box);
        }
        whole.end = order_.size();
        whole.frame = tree_.nodes_[index].frame = frame_around(whole.box);
        for (std::size_t slot = 0; slot < children.size(); ++slot) {
            const Fluxes fluxes = fill_slot(tree_.nodes_[index], slot, children[slot]);
            for (int term = 0; term < bvh::multipole_terms; ++term)
                whole.fluxes[term] += fluxes[term];
        }
        return whole;
    }

private:
    Cluster add_leaf(bvh::Link link) {
        Cluster cluster{link, order_.size()};
        for (const std::uint32_t id : topology_.leaves[bvh::index_of(link)]) {
            if (id == bvh::no_id) continue;
            order_.push_back(id);
            cluster.box.expand(box_around(tree_.triangles_[id]));
        }
        cluster.end = order_.size();
        bvh::MultipoleLeaf& leaf = tree_.leaves_[bvh::index_of(link)];
        cluster.frame = leaf.frame = frame_around(cluster.box);
        leaf.lanes = (1U << (cluster.end - cluster.begin)) - 1;
        for (std::size_t lane = 0; lane < cluster.end - cluster.begin; ++lane) {
            const auto corners = corners_in(cluster.frame, cluster.begin + lane);
            add_triangle(cluster.fluxes, corners[0], corners[1], corners[2]);
            for (int k = 0; k < 9; ++k)
                leaf.vertices[k / 3][k % 3][lane] = static_cast<float>(corners[k / 3][k % 3]);
        }
        return cluster;
    }

    // Returns the child's fluxes in the node's frame.
    Fluxes fill_slot(bvh::MultipoleNode& node, std::size_t slot, const Cluster& child) {
        using namespace linear;
        const glm::dvec3 middle = in_frame(node.frame, child.frame.origin);
        const glm::dvec3 centre = in_double(in_float(middle));
        double squared_radius = 0;
        double spread = 0;
        for (std::size_t i = child.begin; i < child.end; ++i) {
            cancel_check_.step();
            const auto corners = corners_in(node.frame, i);
            // |y|^6 is convex, so its mean over each quarter of a triangle is at most that over the
            // quarter's corners.
            double sum = 0;
            for (int k = 0; k < 3; ++k) {
                const glm::dvec3 corner = sub(corners[k], centre);
                const glm::dvec3 midpoint =
                    sub(scaled(add(corners[k], corners[(k + 1) % 3]), 0.5), centre);
                const double to_corner = dot(corner, corner);
                const double to_midpoint = dot(midpoint, midpoint);
                squared_radius = std::max(squared_radius, to_corner);
                sum +=
                    to_corner * to_corner * to_corner + 3 * to_midpoint * to_midpoint * to_midpoint;
            }
            spread +=
                sum * length(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0]))) / 24;
        }
        const double radius = std::sqrt(squared_radius) + least_radius;
        const double scale = node.frame.scale / child.frame.scale;
        const Polynomial field = far_field_of(moved(child.fluxes, scale, sub(middle, centre)));

        for (int axis = 0; axis < 3; ++axis)
            node.centre[axis][slot] = static_cast<float>(centre[axis]);
        node.radius[slot] = static_cast<float>(radius);
        node.error[slot] = static_cast<float>(far_field_error(spread));
        for (int term = 0; term < bvh::multipole_terms; ++term)
            node.terms[term][slot] = static_cast<float>(field[term]);
        node.children[slot] = child.link;
        return moved(child.fluxes, scale, middle);
    }

    [[nodiscard]] std::array<glm::dvec3, 3> corners_in(const bvh::LocalFrame& frame,
                                                       std::size_t place) const {
        const auto& [a, b, c] = tree_.triangles_[order_[place]];
        return {in_frame(frame, a), in_frame(frame, b), in_frame(frame, c)};
    }

    MultipoleTree& tree_;
    const bvh::Topology& topology_;
    std::vector<std::uint32_t> order_;
    base::CancelCheck cancel_check_;
};

MultipoleTree::MultipoleTree(std::vector<bvh::DoubleTriangle> triangles, unsigned threads)
    : triangles_(std::move(triangles)) {
    bvh::Topology topology = topology_over(triangles_, threads);
    nodes_.reserve(topology.nodes.size() + 1);
    leaves_.resize(topology.leaves.size());
    // The kernel starts at a node, so a lone leaf gets one.
    if (topology.nodes.empty()) {
        topology.nodes.emplace_back().fill(bvh::no_link);
        topology.nodes[0][0] = topology.root;
    }
    Builder(*this, topology).add_node(topology.nodes[0]);
    in_leaves_ = std::move(topology.leaves);
}

bvh::BoundedSum MultipoleTree::curtains_at(const bvh::Double3& point, float tolerance) const {
    bool touches = false;
    const auto settle = [&](std::size_t leaf, unsigned lane) {
        const bvh::DoubleTriangle& triangle = triangles_[in_leaves_[leaf][lane]];
        touches = touches || passage_through(triangle, point).touches;
        return curtains_of(triangle, point);
    };
    bvh::BoundedSum sum =
        bvh::kernels().sum_solid_angles({nodes_.data(), leaves_.data(), point, tolerance, settle});
    // In the plane of a flat hole the sum is a half, and rounding must not put some of its points
    // outside.
    const double half = std::floor(sum.value) + 0.5;
    if (touches && std::fabs(sum.value - half) < 0x1p-17) sum.value = half;
    return sum;
}

}  // namespace raypick::detail
