#include "pick/camera/sight_ray.hpp"

#include "pick/camera/camera_state.hpp"
#include "scene/kernel_types.hpp"

namespace raypick::detail {

std::optional<Ray> ray_between(const glm::dvec3& a, const glm::dvec3& b, double start) {
    const glm::vec3 way = linear::in_float(linear::sub(b, a));
    if (!linear::is_finite(linear::in_double(way))) return {};
    return Ray{a, way, static_cast<float>(start), 1};
}

std::optional<Ray> sight_ray(const Camera& camera, const glm::dvec3& point) {
    const Projection& projection = projection_of(camera);
    if (const LensOptics* lens = lens_of(camera))
        return ray_between(projection.eye, point, lens->near / camera.depth(point));
    const Plane& near = projection.near_plane;
    const double beyond = value_at(near, linear::sub(point, projection.eye));
    if (!projection.parallel)
        return ray_between(projection.eye, point, near.w < 0 ? near.w / (near.w - beyond) : 0);
    // The rays keep the camera's own direction, so that they can share tiles.
    const glm::dvec3 direction = vector_of(grid_of(camera).direction.at_centre);
    const auto length = static_cast<float>(beyond / linear::dot(normal_of(near), direction));
    return Ray{linear::sub(point, linear::scaled(direction, length)), linear::in_float(direction),
               0, length};
}

glm::vec2 axis_pixel(const Camera& camera) {
    const Projection& projection = projection_of(camera);
    const glm::dvec3 on_axis = projection.parallel ? glm::dvec3{0, 0, 0} : projection.forward;
    return {static_cast<float>(value_at(projection.x, on_axis)),
            static_cast<float>(value_at(projection.y, on_axis))};
}

}  // namespace raypick::detail
