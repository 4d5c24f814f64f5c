#include "pick/screen/near/describe_candidate.hpp"

#include "pick/screen/near/sight.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {

NearHit describe_candidate(const Scene& scene, const Camera& camera, const Candidate& candidate) {
    NearHit near{candidate.hit, pixel_in_viewport(camera, candidate.pixel), candidate.distance_px,
                 linear::add(projection_of(camera).eye, candidate.from_eye)};
    if (candidate.hit.triangle >= cap_triangle) return near;

    const Object& object = object_in(state_of(scene), candidate.hit.object);
    if (object.marks) {
        near.point = world_position_of_mark(object, candidate.hit.triangle, candidate.corner.u);
        return near;
    }
    const Mesh& mesh = object.mesh;
    const glm::uvec3 vertices = mesh.triangles()[candidate.hit.triangle];
    const auto share = [&](std::uint32_t vertex, double weight) {
        return linear::scaled(mesh.position(vertex), weight);
    };
    const Corner& corner = candidate.corner;
    const glm::dvec3 point =
        linear::add(share(vertices.x, 1 - corner.u - corner.v),
                    linear::add(share(vertices.y, corner.u), share(vertices.z, corner.v)));
    near.point = linear::transform_point(object.transform, point);
    return near;
}

}  // namespace raypick::detail
