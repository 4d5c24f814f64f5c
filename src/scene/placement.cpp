#include "scene/placement.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/linear.hpp"
#include "bvh/kernel_table.hpp"
#include "scene/kernel_types.hpp"
#include "scene/mesh/flattened.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/rounding_bounds.hpp"

namespace raypick::detail {
namespace {

// Beyond this an object gets a flattened copy of its mesh: its rays would stray far enough to slow
// the whole scene, through the margin. Scaling a mesh along its own axes, by any amount, has
// condition 1.
constexpr double worst_condition = 256;

// The rounded inverse must be a float with room to spare.
constexpr double largest_inverse = 0x1p60;

using Columns = std::array<bvh::Double3, 3>;

Columns inverse_of(const glm::dmat4& m) {
    const linear::Basis rows = linear::inverse(linear::columns3(m));
    Columns inverse{};
    // An element that is no normal float would lose more than its share of a direction.
    const auto kept = [](double x) { return std::fabs(x) < 0x1p-126 ? 0 * x : x; };
    for (int i = 0; i < 3; ++i) inverse[i] = {kept(rows[0][i]), kept(rows[1][i]), kept(rows[2][i])};
    return inverse;
}

// Gives infinity if the inverse is of no use.
double condition_of(const glm::dmat4& m, const Columns& inverse) {
    // A determinant that is mostly rounding gives an inverse that is all rounding, of any size.
    double terms = 0;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        terms += std::fabs(m[0][i]) * (std::fabs(m[1][j] * m[2][k]) + std::fabs(m[1][k] * m[2][j]));
    }
    if (!(std::fabs(linear::determinant3(m)) > 0x1p-22 * terms)) return bvh::infinity;

    bvh::Double3 gain{};
    for (int row = 0; row < 3; ++row) {
        gain[row] =
            std::fabs(inverse[0][row]) + std::fabs(inverse[1][row]) + std::fabs(inverse[2][row]);
        if (!(gain[row] < largest_inverse)) return bvh::infinity;
    }
    double condition = 1;
    for (int row = 0; row < 3; ++row) {
        condition =
            std::max(condition, std::fabs(m[0][row]) * gain[0] + std::fabs(m[1][row]) * gain[1] +
                                    std::fabs(m[2][row]) * gain[2]);
    }
    return condition;
}

bvh::Box tight_box(const MeshState& mesh, const glm::dmat4& matrix) {
    const bvh::Hull& hull = built_tree(mesh).hull;
    if (hull.used_groups == 0)
        return {{0, 0, 0}, {0, 0, 0}};  // There is nothing to hit, so any point will do.
    std::array<bvh::Float3, 3> columns{};
    for (int column = 0; column < 3; ++column) {
        for (int row = 0; row < 3; ++row)
            columns[column][row] = static_cast<float>(matrix[column][row]);
    }
    return bvh::kernels().transformed_bounds(hull, columns);
}

glm::dvec3 extent_of(const glm::dvec3& low, const glm::dvec3& high) {
    return {std::max({-low.x, high.x, 0.0}), std::max({-low.y, high.y, 0.0}),
            std::max({-low.z, high.z, 0.0})};
}

}  // namespace

bool needs_flattened_copy(const glm::dmat4& world_from_object) {
    return condition_of(world_from_object, inverse_of(world_from_object)) > worst_condition &&
           !leaves_no_area(world_from_object);
}

Placement place(const Mesh& mesh, const glm::dmat4& world_from_object, bvh::Instance& instance) {
    constexpr Columns identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Placement placement;
    placement.bounds = mesh.bounds().transformed(world_from_object);
    const MeshState* stored = &state_of(mesh);
    glm::dvec3 anchor = linear::transform_point(world_from_object, stored->offset);
    instance.inverse = inverse_of(world_from_object);
    instance.flipped = false;
    instance.mirrored = false;
    StoredFrame frame{world_from_object, {}, {}, stored->double_positions.size() != 0};
    const double condition = condition_of(world_from_object, instance.inverse);
    if (condition <= worst_condition) {
        placement.condition = static_cast<float>(condition);
        placement.tight = tight_box(*stored, world_from_object);
        instance.mirrored = linear::determinant3(world_from_object) < 0;
        frame.world_error = transform_error(world_from_object, linear::sizes_of(stored->offset));
    } else {
        const glm::dvec3 pivot = flattening_pivot(mesh, world_from_object);
        const Aabb& source = stored->stored_bounds;
        frame = {glm::dmat4(1),
                 {},
                 transform_error(world_from_object,
                                 linear::scaled(extent_of(source.min, source.max), 2)),
                 true};
        stored = &state_of(placement.flattened.emplace(flattened_copy(mesh, world_from_object)));
        anchor = linear::add(linear::transform_point(world_from_object, pivot), stored->offset);
        instance.inverse = identity;
        instance.flipped = linear::determinant3(world_from_object) < 0;
        placement.tight = tight_box(*stored, glm::dmat4(1));
    }
    instance.is_only_shifted = instance.inverse == identity;
    instance.anchor = {anchor.x, anchor.y, anchor.z};
    const bvh::MeshTree& tree = built_tree(*stored);
    instance.tree = tree.memory.data();
    instance.root = tree.root;
    instance.ray_root = tree.ray_root;
    instance.ray_root_lacks_copies = tree.ray_root_lacks_copies;
    instance.leaf_extent = tree.leaf_extent;
    instance.cutouts =
        stored->cutouts && stored->cutouts->has_holes ? &stored->cutouts->for_kernels : nullptr;
    frame.extent = extent_of(vector_of(tree.bounds.lo), vector_of(tree.bounds.hi));
    set_rounding_bounds(frame, instance);
    placement.world_error = static_cast<float>(2 * linear::length(frame.world_error));
    return placement;
}

Placement place(const MarkSet& marks, const glm::dmat4& world_from_object,
                bvh::Instance& instance) {
    Placement placement;
    placement.bounds = marks.bounds.transformed(world_from_object);
    instance.anchor = doubles_of(linear::transform_point(world_from_object, marks.offset));
    if (placement.bounds.empty()) return placement;
    glm::dmat4 about_anchor = world_from_object;
    about_anchor[3] = {0, 0, 0, 1};
    const Aabb stored{vector_of(marks.tree.box.lo), vector_of(marks.tree.box.hi)};
    const Aabb tight = stored.transformed(about_anchor);
    placement.tight = bvh::box_holding(doubles_of(tight.min), doubles_of(tight.max));
    const glm::dvec3 reach =
        linear::add(linear::sizes_of(marks.offset), extent_of(stored.min, stored.max));
    placement.world_error =
        static_cast<float>(16 * linear::length(transform_error(world_from_object, reach)));
    return placement;
}

// A hit's t may be that of the rounded ray in the mesh's space. Carried back to the world, its
// origin has moved by at most k u |origin - anchor|, and its direction by 4 k u |direction|, where
// k is the condition. With c the top level's centre, neither that distance nor the way to the hit
// is more than |origin - c| + |anchor - c| + |tight|. So the ray passes within 5 k u times that sum
// of the triangle. The ray answers for the first term, and the box for the others.
//
// The ray's share also covers rounding origin - c, and the margin itself.
float margin_per_distance(float condition) { return (5 * condition + 4) * bvh::roundoff; }

// The box's share also covers making `tight` (4 k u), rounding to float here, and the slab test's
// own errors. The floor covers a moved origin that underflows. Where t is the caller's own ray's,
// the margin need only cover the stored vertices' rounding, and the world positions'.
double top_level_margin(const Placement& placement, const bvh::Instance& instance,
                        const bvh::Double3& centre) {
    double reach = 0;
    for (int axis = 0; axis < 3; ++axis)
        reach = std::max(reach, std::fabs(instance.anchor[axis] - centre[axis]));
    const auto& [lo, hi] = placement.tight;
    reach += std::max({-lo[0], -lo[1], -lo[2], hi[0], hi[1], hi[2]});
    return (12 * bvh::roundoff * placement.condition + bvh::slab_error + bvh::drift) * reach +
           placement.world_error + 0x1p-80;
}

bvh::ObjectBoxes top_level_boxes(const Placement& placement, const bvh::Instance& instance,
                                 const bvh::Double3& centre) {
    bvh::Double3 anchor{}, low{}, high{};
    double bounds_reach = 0;
    for (int axis = 0; axis < 3; ++axis) {
        anchor[axis] = instance.anchor[axis] - centre[axis];
        low[axis] = placement.bounds.min[axis] - centre[axis];
        high[axis] = placement.bounds.max[axis] - centre[axis];
        bounds_reach = std::max({bounds_reach, -low[axis], high[axis]});
    }
    const auto& [lo, hi] = placement.tight;
    const double margin = top_level_margin(placement, instance, centre);
    const double bounds_margin = 4 * bvh::roundoff * bounds_reach + 0x1p-80;
    bvh::ObjectBoxes boxes;
    for (int axis = 0; axis < 3; ++axis) {
        boxes.tight.lo[axis] = static_cast<float>(anchor[axis] + lo[axis] - margin);
        boxes.tight.hi[axis] = static_cast<float>(anchor[axis] + hi[axis] + margin);
        boxes.bounds.lo[axis] =
            std::min(static_cast<float>(low[axis] - bounds_margin), boxes.tight.lo[axis]);
        boxes.bounds.hi[axis] =
            std::max(static_cast<float>(high[axis] + bounds_margin), boxes.tight.hi[axis]);
    }
    return boxes;
}

bvh::Double3 inner_point(const Placement& placement, const bvh::Instance& instance) {
    bvh::Double3 point{};
    for (int axis = 0; axis < 3; ++axis) {
        point[axis] = instance.anchor[axis] +
                      (double{placement.tight.lo[axis]} + placement.tight.hi[axis]) / 2;
    }
    return point;
}

bvh::Float3 point_in_top_level(const bvh::Double3& point, const bvh::Double3& centre) {
    return {static_cast<float>(point[0] - centre[0]), static_cast<float>(point[1] - centre[1]),
            static_cast<float>(point[2] - centre[2])};
}

}  // namespace raypick::detail
