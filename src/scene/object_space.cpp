#include "scene/object_space.hpp"

#include <limits>

#include "bvh/kernel_table.hpp"
#include "scene/kernel_types.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/scene_state.hpp"

namespace raypick::detail {

const bvh::World& committed_world(const Scene& scene) { return committed_state(scene).world; }

ObjectSpace object_space(const Scene& scene, ObjectId object) {
    const SceneState& state = committed_state(scene);
    const std::uint32_t index = index_in(state, object);
    const Object& found = state.objects[index];
    const bvh::Instance& instance = state.objects.instance(index);
    const auto& flattened = found.placement.flattened;
    const Mesh& mesh = flattened ? *flattened : found.mesh;
    glm::dmat4 world_from_stored = flattened ? glm::dmat4(1) : found.transform;
    world_from_stored[3] = {instance.anchor[0], instance.anchor[1], instance.anchor[2], 1};
    return {&found, &instance, &mesh, state_of(mesh).offset, world_from_stored};
}

bvh::Triangle stored_triangle(const ObjectSpace& space, std::uint32_t triangle) {
    return stored_corners(state_of(*space.mesh), triangle);
}

bool is_cut_out(const bvh::Instance& instance, const Hit& hit) {
    return instance.cutouts != nullptr &&
           !bvh::kernels().is_opaque(*instance.cutouts, hit.triangle, hit.u, hit.v);
}

bvh::ObjectRay move_ray(const ObjectSpace& space, const Ray& ray) {
    return bvh::kernels().move_ray(*space.instance, *for_kernels(&ray));
}

bvh::DoubleTriangle world_triangle(const Object& object, std::uint32_t triangle) {
    const MeshState& mesh = state_of(object.mesh);
    if (triangle >= mesh.triangles->size()) {
        constexpr double nan = std::numeric_limits<double>::quiet_NaN();
        return {{{nan, nan, nan}, {nan, nan, nan}, {nan, nan, nan}}};
    }
    const glm::uvec3& corners = (*mesh.triangles)[triangle];
    const auto corner = [&](std::uint32_t vertex) {
        return world_position(object.transform, position_of(mesh, vertex));
    };
    return {corner(corners.x), corner(corners.y), corner(corners.z)};
}

bool is_good_ray(const Ray& ray) { return bvh::kernels().is_good(*for_kernels(&ray)); }

Ray cut_by_planes(const Ray& ray, std::span<const glm::dvec4> planes) {
    if (planes.empty()) return ray;
    bvh::Job job;
    job.planes = for_kernels(planes.data());
    job.plane_count = planes.size();
    return from_kernels(bvh::kernels().cut_ray(job, *for_kernels(&ray)));
}

}  // namespace raypick::detail
