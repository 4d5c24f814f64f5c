// The depths by which points and lines hide each other.
#pragma once

#include "pick/camera/camera_state.hpp"

namespace raypick::detail {

// A depth is `Camera::depth` or, if the rays are parallel, their own t. So none in view is
// negative.
class DepthScale {
public:
    explicit DepthScale(const Camera& camera);

    // These two take `point - eye`. The plane means nothing if depth is the distance from the eye.
    [[nodiscard]] const Plane& plane() const { return plane_; }
    [[nodiscard]] double depth_of(const glm::dvec3& from_eye) const {
        return is_radial_ ? linear::length(from_eye) : value_at(plane_, from_eye);
    }

    // This is for one of the camera's own rays.
    [[nodiscard]] float depth_per_t(const bvh::Float3& direction) const {
        if (is_t_) return 1;
        return forward_[0] * direction[0] + forward_[1] * direction[1] + forward_[2] * direction[2];
    }

    // Gives about how wide a pixel is in the world.
    [[nodiscard]] double pixel_size(double depth) const {
        return pixel_size_ + pixel_angle_ * depth;
    }

private:
    Plane plane_;
    bvh::Float3 forward_;
    bool is_radial_ = false, is_t_ = false;
    double pixel_size_ = 0, pixel_angle_ = 0;
};

}  // namespace raypick::detail
