#include "scene/surface/hit_triangles.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/linear.hpp"
#include "base/system/compiler.hpp"
#include "bvh/intersect/triangle_exact.hpp"
#include "bvh/rays/ray_block.hpp"
#include "raypick/error.hpp"
#include "scene/mesh/flattened.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

glm::dvec3 blend(const std::array<glm::dvec3, 3>& values, const glm::dvec3& weights) {
    using namespace linear;
    return add(add(scaled(values[0], weights.x), scaled(values[1], weights.y)),
               scaled(values[2], weights.z));
}

// A normal goes through the cofactors, which are the inverse transpose times the determinant, and
// exist for every matrix.
glm::dvec3 transform_normal(const glm::dmat4& m, const glm::dvec3& normal) {
    return blend(linear::cofactors(linear::columns3(m)), normal);
}

// A triangle may have area only once its world positions are rounded, or only as it is stored, in
// floats. Rays hit the first kind, and searches on screen find the second.
glm::dvec3 normal_of_sliver(const Scene& scene, const Hit& hit) {
    const ObjectSpace space = object_space(scene, hit.object);
    const bvh::Double3 in_world = bvh::exact_normal(world_triangle(*space.object, hit.triangle));
    if (in_world != bvh::Double3{}) return vector_of(in_world);
    const bvh::Double3 stored =
        bvh::exact_normal(bvh::in_double(stored_triangle(space, hit.triangle)));
    return transform_normal(space.world_from_stored, vector_of(stored));
}

double outward_sign(const glm::dmat4& m) { return linear::determinant3(m) < 0 ? -1 : 1; }

glm::dvec3 face_normal(const Scene& scene, const Hit& hit, const HitTriangle& triangle) {
    using namespace linear;
    const glm::dmat4& m = triangle.object->transform;
    const glm::dvec3 normal =
        normalised(scaled(cross(vector_of(triangle.e1), vector_of(triangle.e2)), outward_sign(m)));
    if (dot(normal, normal) != 0 || leaves_no_area(m)) return normal;
    return normalised(scaled(normal_of_sliver(scene, hit), outward_sign(m)));
}

}  // namespace

glm::vec3 shading_normal_at(const HitTriangle& triangle, const Hit& hit,
                            const glm::dvec3& weights) {
    using namespace linear;
    const MeshState& mesh = state_of(triangle.object->mesh);
    const auto& normals = *mesh.normals;
    if (normals.size() == 0) return in_float(triangle.normal);
    const glm::uvec3& at = (*mesh.triangles)[hit.triangle];
    const glm::dmat4& m = triangle.object->transform;
    const glm::dvec3 mixed = blend(
        {in_double(normals[at.x]), in_double(normals[at.y]), in_double(normals[at.z])}, weights);
    const glm::dvec3 shading = normalised(scaled(transform_normal(m, mixed), outward_sign(m)));
    return in_float(dot(shading, shading) > 0 ? shading : triangle.normal);
}

glm::vec2 texcoord_at(const HitTriangle& triangle, const Hit& hit, const glm::dvec3& weights) {
    const MeshState& mesh = state_of(triangle.object->mesh);
    const auto& uv = *mesh.texcoords;
    if (uv.size() == 0) return {0, 0};
    const glm::uvec3& at = (*mesh.triangles)[hit.triangle];
    const auto corner = [&](std::uint32_t vertex) {
        return glm::dvec3{uv[vertex].x, uv[vertex].y, 0};
    };
    const glm::vec3 mixed =
        linear::in_float(blend({corner(at.x), corner(at.y), corner(at.z)}, weights));
    return {mixed.x, mixed.y};
}

const HitTriangle HitTriangles::stand_in{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 0}, nullptr, {0, 0, 0}};

HitTriangles::HitTriangles(const Scene& scene, bool with_normals, std::span<HitTriangle> pool,
                           std::span<Slot> slots)
    : scene_(scene), with_normals_(with_normals), pool_(pool), slots_(slots) {
    forget();
}

// An empty slot has the key of a miss.
void HitTriangles::forget() {
    std::fill(slots_.begin(), slots_.end(), Slot{~std::uint64_t{0}, &stand_in});
    used_ = 0;
}

void HitTriangles::prepare_for(std::span<const Hit> hits) {
    // If many of the last hits had new triangles, they are scattered, and each would wait for
    // memory twice.
    if (4 * (used_ - used_before_) > hits.size()) prefetch(hits);
    if (used_ + hits.size() > pool_.size()) forget();
    used_before_ = used_;
}

void HitTriangles::prefetch(std::span<const Hit> hits) const {
    std::array<std::pair<const MeshState*, const glm::uvec3*>, bvh::block_rays> found;
    std::size_t count = 0;
    for (const Hit& hit : hits) {
        if (!hit) continue;
        const Object& object =
            hit.object == last_id_ ? *last_object_ : object_in(state_of(scene_), hit.object);
        if (object.marks) continue;
        const MeshState& mesh = state_of(object.mesh);
        if (hit.triangle >= mesh.triangles->size()) continue;
        found[count] = {&mesh, &(*mesh.triangles)[hit.triangle]};
        base::prefetch(found[count++].second);
    }
    for (const auto& [mesh, corners] : std::span(found.data(), count)) {
        for (const std::uint32_t vertex : {corners->x, corners->y, corners->z}) {
            if (mesh->double_positions.size() != 0) {
                base::prefetch(&mesh->double_positions[vertex]);
            } else {
                base::prefetch(&mesh->float_positions[vertex]);
            }
        }
    }
}

const HitTriangle* HitTriangles::add(const Hit& hit) {
    using namespace linear;
    if (!hit) return &stand_in;
    if (hit.object != last_id_) {
        last_object_ = &object_in(state_of(scene_), hit.object);
        last_id_ = hit.object;
    }
    if (hit.triangle == no_triangle || hit.triangle == cap_triangle || last_object_->marks) {
        has_met_others_ = true;
        return &stand_in;
    }
    const MeshState& mesh = state_of(last_object_->mesh);
    if (hit.triangle >= mesh.triangles->size()) {
        throw Error(ErrorCode::out_of_range,
                    "object " + std::to_string(static_cast<std::uint32_t>(hit.object)) +
                        " has no triangle " + std::to_string(hit.triangle));
    }
    const glm::dmat4& m = last_object_->transform;
    const auto [a, b, c] = corners_of(mesh, hit.triangle);
    HitTriangle& added = pool_[used_++];
    added.corner = doubles_of(transform_point(m, a));
    added.e1 = doubles_of(transform_vector(m, sub(b, a)));
    added.e2 = doubles_of(transform_vector(m, sub(c, a)));
    added.spare = 0;
    added.object = last_object_;
    if (with_normals_) added.normal = face_normal(scene_, hit, added);
    return &added;
}

}  // namespace raypick::detail
