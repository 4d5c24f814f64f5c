#include "pick/marks/depth_scale.hpp"

#include <algorithm>

#include "scene/kernel_types.hpp"

namespace raypick::detail {

DepthScale::DepthScale(const Camera& camera)
    : plane_(projection_of(camera).w), forward_(floats_of(normal_of(plane_))) {
    using namespace linear;
    const bvh::RayGrid& grid = grid_of(camera);
    if (const LensOptics* lens = lens_of(camera)) {
        is_radial_ = is_t_ = lens->is_radial();
        pixel_angle_ = 1 / lens->focal_px();
    } else if (grid.parallel) {
        const glm::dvec3 per_x = vector_of(grid.origin.per_x), per_y = vector_of(grid.origin.per_y);
        const glm::dvec3 across = cross(normalised(per_x), normalised(per_y));
        const glm::dvec3 gradient =
            scaled(across, 1 / dot(across, vector_of(grid.direction.at_centre)));
        plane_ = plane_from(gradient,
                            dot(gradient, sub(camera.eye(), vector_of(grid.origin.at_centre))));
        is_t_ = true;
        pixel_size_ = std::max(length(per_x), length(per_y));
    } else {
        pixel_angle_ = std::max(length(vector_of(grid.direction.per_x)),
                                length(vector_of(grid.direction.per_y)));
    }
}

}  // namespace raypick::detail
