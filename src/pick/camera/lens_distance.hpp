// Lower bounds of how far from a pixel things appear through a lens, if they are in view.
//
// A ball is seen within a cone. A radial lens takes a cone into a sector of a ring, and a panorama
// into a rectangle. The bounds decide no answer, so they may use the C library's trigonometry.
#pragma once

#include "bvh/geometry.hpp"
#include "pick/camera/lens_optics.hpp"

namespace raypick::detail {

class LensDistance {
public:
    explicit LensDistance(const LensOptics& lens);

    void measure_from(const glm::dvec2& pixel);

    // The ball is in the lens's frame. One that is out of view may give infinity.
    [[nodiscard]] double to_ball(const glm::dvec3& centre, double radius) const;
    [[nodiscard]] double to_box(const bvh::Box& box, const glm::dmat4& eye_from_local) const;

private:
    [[nodiscard]] double to_rectangle(const glm::dvec3& axis, double sine) const;
    [[nodiscard]] double to_sector(const glm::dvec3& axis, double sine) const;

    const LensOptics& lens_;
    double least_scale_;   // A length of the distorted plane is at least this many pixels.
    double view_radius_;   // No point of the undistorted plane that is in view lies farther out.
    bvh::Double2 from_{};  // This is on the distorted plane.
};

}  // namespace raypick::detail
