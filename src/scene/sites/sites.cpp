#include "scene/sites/sites.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "bvh/trees/pieces.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/sites/site_centres.hpp"

namespace raypick::detail {
namespace {

// A mesh with no leaf of this share of its area is like a scan: a ray spends far more within it
// than on entering it.
constexpr double least_largest_leaf = 1.0 / 64;

// A mesh's triangles earn memory for only so many of its objects, so that instances stay cheap.
constexpr std::size_t most_counted_uses = 2;

// An opened mesh goes by its own nodes, so one with a tree for rays is best left closed.
bool is_worth_opening(const bvh::MeshTree& tree) {
    return tree.largest_leaf > least_largest_leaf * half_area(tree.bounds) &&
           tree.ray_root == tree.root;
}

// A world leaf can vouch for a hit only if the ray neither overflows nor underflows in the object.
bool has_moderate_scale(const bvh::Instance& instance) {
    for (int row = 0; row < 3; ++row) {
        const auto& [x, y, z] = instance.inverse;
        const double gain = std::fabs(x[row]) + std::fabs(y[row]) + std::fabs(z[row]);
        if (gain < 0x1p-20 || gain > 0x1p20) return false;
    }
    return true;
}

bvh::Member member_of(const ObjectTable& objects, std::uint32_t index, const bvh::Double3& centre) {
    const Object& object = objects[index];
    const bvh::Instance& instance = objects.instance(index);
    bvh::Member member{index, top_level_boxes(object.placement, instance, centre).tight};
    const bvh::MeshTree& tree = built_tree(state_of(object.mesh));
    if (object.placement.flattened || !is_worth_opening(tree) || !has_moderate_scale(instance))
        return member;
    member.tree = &tree;
    for (int axis = 0; axis < 3; ++axis) {
        for (int row = 0; row < 3; ++row)
            member.columns[axis][row] = static_cast<float>(object.transform[axis][row]);
        member.anchor[axis] = static_cast<float>(instance.anchor[axis] - centre[axis]);
    }
    member.margin = static_cast<float>(top_level_margin(object.placement, instance, centre));
    return member;
}

}  // namespace

Survey survey_meshes(const ObjectTable& objects) {
    std::unordered_map<const MeshState*, std::size_t> uses;
    std::uint64_t allowed = 0;
    std::uint64_t taken = 0;
    Survey survey;
    base::CancelCheck cancel_check;
    for (std::size_t index = 0; index < objects.size(); ++index, cancel_check.step()) {
        const MeshState& mesh = state_of(objects[index].mesh);
        if (!belongs_in_tree(objects[index]) || !is_worth_opening(built_tree(mesh))) continue;
        const std::size_t use = ++uses[&mesh];
        if (use == 1) taken += built_tree(mesh).memory.size();
        if (use > most_counted_uses) continue;
        survey.leaves += built_tree(mesh).leaf_count;
        allowed += std::uint64_t{bvh::most_bytes_per_triangle} * mesh.triangles->size();
    }
    survey.spare_bytes = base::clamped_size(allowed - std::min(taken, allowed));
    return survey;
}

std::shared_ptr<const Sites> make_sites(const ObjectTable& objects,
                                        std::vector<bvh::Double3> centres, std::size_t spare_bytes,
                                        unsigned threads) {
    // Even closed, each object takes some room in a merged tree.
    const bool may_merge = spare_bytes > objects.size() * bvh::bytes_per_piece;
    if (centres.size() == 1 && !may_merge) return nullptr;
    std::vector<std::vector<std::uint32_t>> indices(centres.size());
    std::vector<std::size_t> leaves(centres.size());
    std::size_t all_leaves = 1;
    base::CancelCheck cancel_check;
    for (std::uint32_t index = 0; index < objects.size(); ++index, cancel_check.step()) {
        const Object& object = objects[index];
        if (!belongs_in_tree(object)) continue;
        const std::size_t site =
            nearest_centre(centres, inner_point(object.placement, objects.instance(index)));
        indices[site].push_back(index);
        const bvh::MeshTree& tree = built_tree(state_of(object.mesh));
        if (!is_worth_opening(tree)) continue;
        leaves[site] += tree.leaf_count;
        all_leaves += tree.leaf_count;
    }

    std::vector<Site> sites(centres.size());
    for (std::size_t i = 0; i < sites.size(); ++i) {
        if (sites.size() > 1) sites[i].objects = tree_of(objects, indices[i], centres[i], threads);
        // Rays enter an only object together, which costs less than any way into a merged tree.
        if (!may_merge || indices[i].size() < 2) continue;
        std::vector<bvh::Member> members(indices[i].size());
        base::parallel_for(members.size(), 256, threads, [&](std::size_t begin, std::size_t end) {
            for (std::size_t j = begin; j < end; ++j)
                members[j] = member_of(objects, indices[i][j], centres[i]);
        });
        const double share = static_cast<double>(leaves[i]) / static_cast<double>(all_leaves);
        sites[i].merged = bvh::merge(
            members, static_cast<std::size_t>(share * static_cast<double>(spare_bytes)), threads);
    }
    if (sites.size() == 1 && !sites[0].merged) return nullptr;
    return std::make_shared<Sites>(Sites{std::move(centres), std::move(sites)});
}

bvh::TopTree tree_of(const ObjectTable& objects, std::span<const std::uint32_t> indices,
                     const bvh::Double3& centre, unsigned threads) {
    std::vector<bvh::ObjectBoxes> boxes;
    boxes.reserve(indices.size());
    base::CancelCheck cancel_check;
    for (const std::uint32_t index : indices) {
        cancel_check.step();
        boxes.push_back(top_level_boxes(objects[index].placement, objects.instance(index), centre));
    }
    return {indices, boxes, threads};
}

}  // namespace raypick::detail
