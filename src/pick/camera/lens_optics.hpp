// What a camera with a lens has beside its projection.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/linear.hpp"
#include "bvh/rays/lens.hpp"
#include "pick/camera/in_viewport.hpp"
#include "raypick/camera.hpp"

namespace raypick::detail {

struct LensOptics {
    bvh::LensMap map;
    // The rows of the first take `point - eye` to the lens's frame, and the columns of the second
    // take it back. Along the view axis, they keep lengths.
    linear::Basis from_world, to_world;
    glm::dvec2 middle;  // This is the pixel that the map counts from.
    int width, height;
    double near, far;

    // If so, depth and the clips go by the distance from the eye.
    [[nodiscard]] bool is_radial() const { return map.mapping != bvh::Mapping::perspective; }

    // Gives the pixels for each radian, on the view axis.
    [[nodiscard]] double focal_px() const;

    [[nodiscard]] glm::dvec3 in_frame(const glm::dvec3& from_eye) const {
        return {linear::dot(from_world[0], from_eye), linear::dot(from_world[1], from_eye),
                linear::dot(from_world[2], from_eye)};
    }

    // These give nothing beyond the lens's end. A step is the way to go for each unit of depth.
    [[nodiscard]] std::optional<glm::dvec2> pixel_of(const glm::dvec3& from_eye) const;
    [[nodiscard]] std::optional<glm::dvec3> step_at(const glm::dvec2& pixel) const;

    // Gives a bit for each reason that a point is not in view, but for clips that are flat.
    [[nodiscard]] unsigned outside_bits(const glm::dvec2& pixel, double distance) const {
        return (in_viewport(pixel.x, pixel.y, width, height) ? 0U : 1U) |
               (is_radial() && distance < near ? 2U : 0U) |
               (is_radial() && distance > far ? 4U : 0U);
    }
};

// Gives null for a lens that bends nothing. Throws `Error` for one that is not valid.
std::shared_ptr<const LensOptics> lens_optics(const OpenCv& camera, const linear::Basis& axes);
std::shared_ptr<const LensOptics> lens_optics(const Panorama& camera, const linear::Basis& axes);

// Gives null if the camera has no lens.
const LensOptics* lens_of(const Camera& camera);

// Throws `Error` with `ErrorCode::unsupported`, naming `what`, if the camera has a lens.
void need_no_lens(const Camera& camera, std::string_view what);

}  // namespace raypick::detail
