#include "cli/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "base/system/files.hpp"
#include "cli/console.hpp"
#include "cli/models.hpp"
#include "cli/values.hpp"
#include "cli/visible_model.hpp"
#include "io/camera/colmap.hpp"
#include "io/camera/lens_rules.hpp"
#include "io/default_up.hpp"
#include "io/printable.hpp"
#include "pick/camera/view_fit.hpp"
#include "raypick/error.hpp"
#include "raypick/io/camera_file.hpp"

namespace raypick::cli {
namespace {

constexpr double degree = std::numbers::pi / 180;

// The default view looks from above, the right and the front. The front is +Z, or -Y where Z is up.
glm::dvec3 three_quarter_direction(const glm::dvec3& up) {
    constexpr double azimuth = 35 * degree;
    constexpr double elevation = 31 * degree;
    const glm::dvec3 rough_front =
        std::abs(up.z) > 0.7 ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
    const glm::dvec3 right = glm::normalize(glm::cross(up, rough_front));
    const glm::dvec3 level = std::cos(azimuth) * glm::cross(right, up) + std::sin(azimuth) * right;
    return -(std::cos(elevation) * level + std::sin(elevation) * up);
}

// Fits the view to the vertices, as a model seen from a corner fills only half of its box.
void frame_model(const CameraArguments& arguments, const Scene& scene, Perspective& camera) {
    const double largest =
        std::max({std::abs(camera.up.x), std::abs(camera.up.y), std::abs(camera.up.z)});
    if (largest == 0) throw UsageError("--up: 0,0,0 is no direction");
    const glm::dvec3 world_up = glm::normalize(camera.up / largest);
    const glm::dvec3 forward = three_quarter_direction(world_up);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, world_up));
    const glm::dvec3 up = glm::cross(right, forward);
    const VisibleModel model(scene);
    const Sphere ball = model.bounds().bounding_sphere();
    if (ball.radius == 0) {
        camera.target = ball.centre;
        camera.eye = ball.centre - forward * std::max(1.0, glm::length(ball.centre));
        return;
    }

    constexpr double fill = 0.92;
    detail::ViewFit fit{{.right = right, .up = up, .forward = forward},
                        static_cast<double>(camera.width) / camera.height,
                        1 / fill,
                        arguments.ortho_height ? 0 : std::tan(camera.fov_y / 2)};
    model.visit_outline([&](const glm::dvec3& point) { fit.add(point - ball.centre); });
    double back =
        std::max(0.0, -fit.least_depth) + std::max(camera.near_plane, 0.0) + ball.radius / 16;
    if (!arguments.ortho_height) back = std::max(back, fit.need_when_centred());
    camera.target = ball.centre + fit.centring_shift();
    camera.eye = camera.target - back * forward;
}

double parse_fov(std::string_view text) {
    const double degrees = parse_number(text);
    if (degrees > 0 && degrees < 180) return degrees;
    throw UsageError(io::excerpt(text) + " is not between 0 and 180 degrees");
}

Camera colmap_camera(const CameraArguments& arguments) {
    const std::filesystem::path& folder = arguments.colmap_folder;
    const std::vector<io::ColmapImage> images = io::load_colmap(folder);
    for (const io::ColmapImage& image : images) {
        if (image.name != arguments.image) continue;
        if (image.camera.lens_ends_in_image()) print_warning(io::lens_folds_back);
        return image.camera;
    }
    throw Error(
        ErrorCode::out_of_range,
        fmt::format("{} has no image {}{}", base::text_of(folder), io::excerpt(arguments.image),
                    images.empty()
                        ? ", nor any other"
                        : fmt::format("; it has {}, such as {}", counted(images.size(), "image"),
                                      io::excerpt(images[0].name))));
}

}  // namespace

std::vector<Option> add_camera_options(Options& options, CameraArguments& camera) {
    options.heading("Camera (with no --eye, it frames the model)");
    const Option eye = options.value("--eye", "X,Y,Z", "Where the camera is",
                                     [&](auto text) { camera.eye = parse_list(text, 3); });
    Option target =
        options.value("--target", "X,Y,Z", "What it looks at (default: the model's centre)",
                      [&](auto text) { camera.target = parse_list(text, 3); });
    const Option up = options.value("--up", "X,Y,Z", "Which way is up (default: 0,1,0)",
                                    [&](auto text) { camera.up = parse_list(text, 3); });
    const Option fov = options.value("--fov", "DEGREES", "Vertical field of view (default: 45)",
                                     [&](auto text) { camera.fov_degrees = parse_fov(text); });
    Option ortho =
        options.value("--ortho", "HEIGHT", "An orthographic view this high, in the model's units",
                      [&](auto text) { camera.ortho_height = parse_number(text); });
    Option panorama =
        options.flag("--panorama", "All round the eye, by default in 2048x1024", camera.panorama);
    const Option near = options.value("--near", "N", "The near plane (default: 0)",
                                      [&](auto text) { camera.near_plane = parse_finite(text); });
    const Option far = options.value("--far", "F", "The far plane (default: none)",
                                     [&](auto text) { camera.far_plane = parse_number(text); });
    const Option size = options.value("--size", "WxH", "In pixels (default: 1920x1080)",
                                      [&](auto text) { camera.size = parse_size(text); });
    Option file =
        options.input_file("--camera", "FILE.json",
                           "Matrices, or OpenCV intrinsics and extrinsics, instead", camera.file);
    Option colmap = options.value("--colmap", "FOLDER", "A COLMAP model, instead",
                                  [&camera, &inputs = options.inputs()](auto text) {
                                      const io::ColmapFiles files =
                                          io::find_colmap_files(base::path_of(text));
                                      inputs.insert(inputs.end(), {files.cameras, files.images});
                                      camera.colmap_folder = files.images.parent_path();
                                  });
    Option image = options.value("--image", "NAME", "The image of that model whose camera it is",
                                 [&](auto text) { camera.image = text; });
    target.needs(eye);
    ortho.excludes(fov);
    panorama.needs(eye).excludes(fov).excludes(ortho);
    colmap.needs(image).excludes(file);
    image.needs(colmap);
    std::vector<Option> added = {eye, target, up, fov, ortho, panorama, near, far, size};
    for (const Option other : added) {
        file.excludes(other);
        colmap.excludes(other);
    }
    added.insert(added.end(), {file, colmap, image});
    return added;
}

Camera make_camera(const CameraArguments& arguments, const Scene& scene) {
    if (!arguments.file.empty()) {
        const io::CameraFile file = io::read_camera(arguments.file);
        for (const std::string& note : file.notes) print_warning(note);
        return file.camera;
    }
    if (!arguments.image.empty()) return colmap_camera(arguments);
    const glm::ivec2 size = arguments.size.value_or(
        arguments.panorama ? glm::ivec2(Panorama{}.width, Panorama{}.height)
                           : glm::ivec2(Perspective{}.width, Perspective{}.height));
    Perspective camera{.up = arguments.up.value_or(glm::dvec3(0, 1, 0)),
                       .fov_y = arguments.fov_degrees * degree,
                       .width = size.x,
                       .height = size.y,
                       .near_plane = arguments.near_plane,
                       .far_plane = arguments.far_plane};
    if (arguments.eye) {
        camera.eye = *arguments.eye;
        camera.target =
            arguments.target ? *arguments.target : VisibleModel(scene).bounds().centre();
        if (!arguments.up) camera.up = io::default_up(camera.eye, camera.target);
    } else {
        frame_model(arguments, scene, camera);
    }
    try {
        if (arguments.panorama) {
            return Camera(Panorama{camera.eye, camera.target, camera.up, camera.width,
                                   camera.height, camera.near_plane, camera.far_plane});
        }
        if (!arguments.ortho_height) return Camera(camera);
        return Camera(Orthographic{camera.eye, camera.target, camera.up, *arguments.ortho_height,
                                   camera.width, camera.height, camera.near_plane,
                                   camera.far_plane});
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

std::size_t count_pixels(const Camera& camera) {
    return static_cast<std::size_t>(camera.width()) * camera.height();
}

std::string locate_model(const Camera& camera, const Scene& scene) {
    const Aabb bounds = scene.bounds();
    if (bounds.empty()) return "the model has no triangles, points or lines to hit";
    const ImagePoint centre = camera.project(bounds.centre());
    const std::string place =
        centre.depth <= 0 || std::isnan(centre.pixel.x)
            ? (centre.depth <= 0 ? "behind the camera" : "beyond what the lens sees")
            : fmt::format("at pixel {:.0f},{:.0f} of {}x{} and depth {:.6g}", centre.pixel.x,
                          centre.pixel.y, camera.width(), camera.height(), centre.depth);
    return fmt::format("the model spans {}, and its centre is {}", rounded(bounds), place);
}

}  // namespace raypick::cli
