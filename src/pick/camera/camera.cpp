#include "raypick/camera.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/checks.hpp"
#include "base/rounding.hpp"
#include "bvh/kernel_table.hpp"
#include "pick/camera/camera_state.hpp"
#include "pick/camera/in_viewport.hpp"
#include "pick/camera/sight_ray.hpp"
#include "scene/kernel_types.hpp"

namespace raypick {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// A pixel's line, relative to the eye.
struct SightLine {
    glm::dvec3 start;
    glm::dvec3 step;  // The line moves this much for each unit of depth.
};

SightLine sight_line(const detail::CameraState& camera, const glm::dvec2& pixel) {
    if (const auto& lens = camera.optics.lens)
        return {{0, 0, 0}, lens->step_at(pixel).value_or(glm::dvec3(not_a_number))};
    const double x = pixel.x - (camera.grid.width - 1) / 2.0;
    const double y = pixel.y - (camera.grid.height - 1) / 2.0;
    const auto at_pixel = [&](const bvh::Affine<glm::dvec3>& field) {
        return linear::add(field.at_centre, linear::add(linear::scaled(field.per_x, x),
                                                        linear::scaled(field.per_y, y)));
    };
    return {at_pixel(camera.lines.start), at_pixel(camera.lines.step)};
}

glm::dvec3 point_at_depth(const detail::CameraState& camera, const SightLine& line, double depth) {
    return linear::add(camera.optics.projection.eye,
                       linear::add(line.start, linear::scaled(line.step, depth)));
}

const detail::NdcDepth& ndc_depth_of(const detail::Optics& optics) {
    if (!optics.ndc_depth) {
        base::reject(optics.projection.parallel
                         ? "the camera has no NDC depth, as its far plane is infinite"
                         : "the camera has no NDC depth, as its near plane is 0");
    }
    return *optics.ndc_depth;
}

// The point of a pixel's line that divides the NDC depth from near to far as `before : after`.
glm::dvec3 point_dividing_depth(const detail::CameraState& camera, const glm::dvec2& pixel,
                                double before, double after) {
    const detail::NdcDepth& ndc = ndc_depth_of(camera.optics);
    const detail::Plane plane = detail::combine(after, ndc.from_near, -before, ndc.to_far);
    const SightLine line = sight_line(camera, pixel);
    const double depth =
        -detail::value_at(plane, line.start) / linear::dot(detail::normal_of(plane), line.step);
    return point_at_depth(camera, line, depth);
}

glm::dvec2 exact_pixel_from_ndc(const detail::CameraState& camera, double x, double y) {
    const double down = camera.optics.y_down ? y : -y;
    return {(x + 1) * camera.grid.width / 2 - 0.5, (down + 1) * camera.grid.height / 2 - 0.5};
}

}  // namespace

glm::dmat3 intrinsic_matrix(double fx, double fy, double cx, double cy) {
    return {fx, 0, 0, 0, fy, 0, cx, cy, 1};
}

Camera::Camera(const Perspective& description) : state_(reduce(description)) {}

std::shared_ptr<const detail::CameraState> Camera::reduce(const CameraDescription& description) {
    return std::make_shared<const detail::CameraState>(detail::make_camera_state(description));
}

Ray Camera::ray(glm::vec2 pixel) const {
    const base::StandardRounding rounding;
    bvh::Ray made;
    bvh::kernels().make_rays(state_->grid, detail::for_kernels(&pixel), {0, nullptr, 1}, false,
                             &made);
    return detail::from_kernels(made);
}

Ray Camera::near_plane_ray(glm::vec2 pixel) const {
    const base::StandardRounding rounding;
    const Ray whole = ray(pixel);
    return {whole.at(whole.t_min), whole.direction, 0, whole.t_max - whole.t_min};
}

Ray Camera::ray_from_ndc(const glm::dvec2& ndc) const { return ray(pixel_from_ndc(ndc)); }

Ray Camera::forward_ray(double range) const {
    const base::StandardRounding rounding;
    base::check_not_negative(range, "the range");
    const detail::Projection& projection = state_->optics.projection;
    Ray ahead = ray(detail::axis_pixel(*this));
    // The range is from the eye, but a parallel ray may start on a near plane that is behind it.
    if (projection.parallel && ahead.t_min == 0) {
        const detail::Plane& near = projection.near_plane;
        range += near.w / linear::dot(detail::normal_of(near), linear::in_double(ahead.direction));
    }
    ahead.t_max = std::min(ahead.t_max, static_cast<float>(range));
    return ahead;
}

glm::vec2 Camera::pixel_from_ndc(const glm::dvec2& ndc) const {
    const base::StandardRounding rounding;
    const glm::dvec2 pixel = exact_pixel_from_ndc(*state_, ndc.x, ndc.y);
    return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

glm::dvec2 Camera::ndc_from_pixel(const glm::dvec2& pixel) const {
    const base::StandardRounding rounding;
    const double down = 2 * (pixel.y + 0.5) / height();
    return {2 * (pixel.x + 0.5) / width() - 1, state_->optics.y_down ? down - 1 : 1 - down};
}

ImagePoint Camera::project(const glm::dvec3& point) const {
    const base::StandardRounding rounding;
    const detail::Projection& projection = state_->optics.projection;
    const glm::dvec3 offset = linear::sub(point, projection.eye);
    if (const auto& lens = state_->optics.lens) {
        const double away = depth(point);
        const glm::dvec2 pixel = lens->pixel_of(offset).value_or(glm::dvec2(not_a_number));
        return {pixel, away,
                detail::in_viewport(pixel.x, pixel.y, width(), height()) && away >= lens->near &&
                    away <= lens->far};
    }
    const double along = linear::dot(projection.forward, offset);
    const double w = detail::value_at(projection.w, offset);
    if (!(w > 0)) return {glm::dvec2(not_a_number), along, false};

    const double x = detail::value_at(projection.x, offset) / w;
    const double y = detail::value_at(projection.y, offset) / w;
    const bool in_view = detail::in_viewport(x, y, width(), height()) &&
                         detail::value_at(projection.near_plane, offset) >= 0 &&
                         detail::value_at(projection.far_plane, offset) >= 0;
    return {{x, y}, along, in_view};
}

glm::dvec3 Camera::unproject(const glm::dvec2& pixel, double depth) const {
    const base::StandardRounding rounding;
    return point_at_depth(*state_, sight_line(*state_, pixel), depth);
}

double Camera::depth(const glm::dvec3& point) const {
    const base::StandardRounding rounding;
    const glm::dvec3 offset = linear::sub(point, eye());
    const auto& lens = state_->optics.lens;
    return lens && lens->is_radial() ? linear::length(offset) : linear::dot(forward(), offset);
}

glm::dvec3 Camera::point_on_pick_line(const glm::dvec2& pixel, double lambda) const {
    const base::StandardRounding rounding;
    detail::need_no_lens(*this, "point_on_pick_line");
    if (detail::is_at_infinity(state_->optics.projection.far_plane)) {
        base::reject("the pick line has no end, as the camera's far plane is infinite");
    }
    return point_dividing_depth(*state_, pixel, lambda, 1 - lambda);
}

glm::dvec3 Camera::point_from_ndc(const glm::dvec3& ndc) const {
    const base::StandardRounding rounding;
    detail::need_no_lens(*this, "point_from_ndc");
    const auto [near, far] = detail::ends_of(state_->optics.depth_range);
    return point_dividing_depth(*state_, exact_pixel_from_ndc(*state_, ndc.x, ndc.y), ndc.z - near,
                                far - ndc.z);
}

glm::dmat4 Camera::view_projection(DepthRange depth_range, bool y_down) const {
    const base::StandardRounding rounding;
    const detail::Projection& projection = state_->optics.projection;
    detail::need_no_lens(*this, "view_projection");
    const detail::NdcDepth& ndc = ndc_depth_of(state_->optics);
    const auto [near, far] = detail::ends_of(depth_range);
    const auto ndc_row = [&](const detail::Plane& pixel_row, double size, double sign) {
        return detail::combine(sign * 2 / size, pixel_row, sign * (1 - size) / size, projection.w);
    };
    const std::array rows{ndc_row(projection.x, width(), 1),
                          ndc_row(projection.y, height(), y_down ? 1 : -1),
                          detail::combine(far, ndc.from_near, near, ndc.to_far), projection.w};

    glm::dmat4 matrix(0);
    for (int row = 0; row < 4; ++row) {
        const detail::Plane in_world = detail::relative_to(rows[row], linear::scaled(eye(), -1));
        for (int col = 0; col < 4; ++col) matrix[col][row] = in_world[col];
    }
    return matrix;
}

int Camera::width() const { return state_->grid.width; }
int Camera::height() const { return state_->grid.height; }
bool Camera::is_orthographic() const { return state_->grid.parallel; }
bool Camera::has_lens() const { return state_->grid.lens != nullptr; }
glm::dvec3 Camera::eye() const { return state_->optics.projection.eye; }
glm::dvec3 Camera::forward() const { return state_->optics.projection.forward; }
double Camera::aspect() const { return state_->optics.aspect; }
bool Camera::has_aspect_mismatch() const { return state_->optics.aspect_mismatch; }

bool Camera::lens_ends_in_image() const {
    const auto* photo = std::get_if<OpenCv>(&state_->description);
    if (photo == nullptr || photo->lens.model != LensModel::pinhole || !has_lens()) return false;
    for (const int x : {0, width() - 1}) {
        for (const int y : {0, height() - 1}) {
            if (std::isnan(ray({x, y}).direction.x)) return true;
        }
    }
    return false;
}

const CameraDescription& Camera::description() const { return state_->description; }

}  // namespace raypick
