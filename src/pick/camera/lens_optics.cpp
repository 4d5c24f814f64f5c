#include "pick/camera/lens_optics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "base/checks.hpp"
#include "scene/kernel_types.hpp"

namespace raypick::detail {
namespace {

// Real coefficients are far smaller. Floats hold every term of a lens that keeps to this.
constexpr double greatest_coefficient = 1e9;

bvh::Distortion distortion_of(const Lens& lens) {
    const auto& k = lens.distortion;
    for (std::size_t i = 0; i < k.size(); ++i) {
        const auto name = [&] {
            return "distortion coefficient " + std::to_string(i) + " is " + base::to_text(k[i]);
        };
        if (!(std::abs(k[i]) <= greatest_coefficient))
            base::reject(name() + ": it must be finite and at most " +
                         base::to_text(greatest_coefficient));
        if (lens.model == LensModel::fisheye && i >= 4 && k[i] != 0)
            base::reject(name() + ", but a fisheye has only four");
    }
    if (lens.model == LensModel::fisheye) return {{k[0], k[1], k[2], k[3]}};
    if (lens.model != LensModel::pinhole)
        base::reject("there is no lens model " + std::to_string(static_cast<int>(lens.model)));
    return {{k[0], k[1], k[4], 0}, {k[5], k[6], k[7], 0}, {k[3], k[2]}};
}

template <class Description>
glm::dvec2 middle_of(const Description& camera) {
    return {(camera.width - 1) / 2.0, (camera.height - 1) / 2.0};
}

template <class Description>
std::shared_ptr<const LensOptics> with_map(const Description& camera, const linear::Basis& axes,
                                           const bvh::LensMap& map) {
    return std::make_shared<const LensOptics>(
        LensOptics{map, axes, linear::inverse(axes), middle_of(camera), camera.width, camera.height,
                   camera.near_plane, camera.far_plane});
}

}  // namespace

double LensOptics::focal_px() const {
    const double scale = std::max({std::abs(map.pixel_x.per_x), std::abs(map.pixel_x.per_y),
                                   std::abs(map.pixel_y.per_x), std::abs(map.pixel_y.per_y)});
    return map.mapping == bvh::Mapping::equirectangular ? scale / (2 * std::numbers::pi) : scale;
}

std::optional<glm::dvec2> LensOptics::pixel_of(const glm::dvec3& from_eye) const {
    const auto place = bvh::pixel_through(map, doubles_of(in_frame(from_eye)));
    if (!place) return {};
    const glm::dvec2 pixel{(*place)[0] + middle.x, (*place)[1] + middle.y};
    if (map.mapping != bvh::Mapping::equirectangular) return pixel;
    // A panorama sees everything, though its right and bottom edges are not in the viewport.
    return glm::dvec2{std::min(pixel.x, std::nextafter(width - 0.5, 0.0)),
                      std::min(pixel.y, std::nextafter(height - 0.5, 0.0))};
}

std::optional<glm::dvec3> LensOptics::step_at(const glm::dvec2& pixel) const {
    using namespace linear;
    const auto local = bvh::direction_through(map, {pixel.x - middle.x, pixel.y - middle.y});
    if (!local) return {};
    const auto [x, y, z] = *local;
    const glm::dvec3 step =
        add(add(scaled(to_world[0], x), scaled(to_world[1], y)), scaled(to_world[2], z));
    return is_radial() ? scaled(step, 1 / length(step)) : step;
}

std::shared_ptr<const LensOptics> lens_optics(const OpenCv& camera, const linear::Basis& axes) {
    const bvh::Distortion distortion = distortion_of(camera.lens);
    if (camera.lens == Lens{}) return nullptr;
    const glm::dmat3& k = camera.intrinsics;
    const glm::dvec2 middle = middle_of(camera);
    const bvh::Mapping mapping = camera.lens.model == LensModel::fisheye
                                     ? bvh::Mapping::equidistant
                                     : bvh::Mapping::perspective;
    return with_map(
        camera, axes,
        bvh::make_lens_map(mapping, distortion, {k[2][0] - middle.x, k[0][0], k[1][0]},
                           {k[2][1] - middle.y, k[0][1], k[1][1]}, camera.width, camera.height));
}

std::shared_ptr<const LensOptics> lens_optics(const Panorama& camera, const linear::Basis& axes) {
    return with_map(
        camera, axes,
        bvh::make_lens_map(bvh::Mapping::equirectangular, {}, {0, 1.0 * camera.width, 0},
                           {0, 0, 2.0 * camera.height}, camera.width, camera.height));
}

void need_no_lens(const Camera& camera, std::string_view what) {
    if (!camera.has_lens()) return;
    throw Error(
        ErrorCode::unsupported,
        std::string(what) + " cannot work through a distorting lens, a fisheye or a panorama");
}

}  // namespace raypick::detail
