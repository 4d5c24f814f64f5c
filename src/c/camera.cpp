// Cameras.
#include "c/handles.hpp"

namespace raypick::c {
namespace {

// The descriptions share groups of fields, under the same names in both languages.
template <class From, class To>
void copy_image(const From& from, To& to) {
    to.width = from.width;
    to.height = from.height;
    if constexpr (requires { from.near_plane; }) {
        to.near_plane = from.near_plane;
        to.far_plane = from.far_plane;
    }
}

template <class Description, class C, class Fill>
raypick_status init_camera(C* description, std::size_t struct_size, const Fill& fill) {
    return init_options(description, struct_size, [&](C& to) {
        const Description from;
        copy_image(from, to);
        if constexpr (requires { from.eye; }) {
            to_array(from.eye, to.eye);
            to_array(from.target, to.target);
            to_array(from.up, to.up);
        }
        fill(from, to);
    });
}

template <class Description, class C, class Fill>
raypick_status create_camera(const C* description, raypick_camera** camera, const Fill& fill) {
    return create(camera, [&] {
        const C& from = options_of(description, "description");
        Description to;
        copy_image(from, to);
        if constexpr (requires { to.eye; }) {
            to.eye = from_array<glm::dvec3>(from.eye);
            to.target = from_array<glm::dvec3>(from.target);
            to.up = from_array<glm::dvec3>(from.up);
        }
        if constexpr (requires { to.depth_range; }) {
            to.depth_range = enum_of(from.depth_range, DepthRange::one_to_minus_one, "depth_range");
            to.y_down = from.y_down != 0;
        }
        fill(from, to);
        return Camera(to);
    });
}

}  // namespace
}  // namespace raypick::c

using namespace raypick;
using namespace raypick::c;

raypick_status raypick_perspective_init(raypick_perspective* description, size_t struct_size) {
    return init_camera<Perspective>(description, struct_size,
                                    [](auto& from, auto& to) { to.fov_y = from.fov_y; });
}

raypick_status raypick_orthographic_init(raypick_orthographic* description, size_t struct_size) {
    return init_camera<Orthographic>(
        description, struct_size, [](auto& from, auto& to) { to.view_height = from.view_height; });
}

raypick_status raypick_matrices_init(raypick_matrices* description, size_t struct_size) {
    return init_camera<Matrices>(description, struct_size, [](auto& from, auto& to) {
        to_array(from.view, to.view);
        to_array(from.projection, to.projection);
    });
}

raypick_status raypick_view_projection_init(raypick_view_projection* description,
                                            size_t struct_size) {
    return init_camera<ViewProjection>(description, struct_size, [](auto& from, auto& to) {
        to_array(from.view_projection, to.view_projection);
    });
}

raypick_status raypick_opencv_init(raypick_opencv* description, size_t struct_size) {
    return init_camera<OpenCv>(description, struct_size, [](auto& from, auto& to) {
        to_array(from.intrinsics, to.intrinsics);
        to_array(from.extrinsics, to.extrinsics);
    });
}

raypick_status raypick_panorama_init(raypick_panorama* description, size_t struct_size) {
    return init_camera<Panorama>(description, struct_size, [](auto&, auto&) {});
}

raypick_status raypick_camera_create_perspective(const raypick_perspective* description,
                                                 raypick_camera** camera) {
    return create_camera<Perspective>(description, camera,
                                      [](auto& from, auto& to) { to.fov_y = from.fov_y; });
}

raypick_status raypick_camera_create_orthographic(const raypick_orthographic* description,
                                                  raypick_camera** camera) {
    return create_camera<Orthographic>(
        description, camera, [](auto& from, auto& to) { to.view_height = from.view_height; });
}

raypick_status raypick_camera_create_from_matrices(const raypick_matrices* description,
                                                   raypick_camera** camera) {
    return create_camera<Matrices>(description, camera, [](auto& from, auto& to) {
        to.view = from_array<glm::dmat4>(from.view);
        to.projection = from_array<glm::dmat4>(from.projection);
    });
}

raypick_status raypick_camera_create_from_view_projection(
    const raypick_view_projection* description, raypick_camera** camera) {
    return create_camera<ViewProjection>(description, camera, [](auto& from, auto& to) {
        to.view_projection = from_array<glm::dmat4>(from.view_projection);
    });
}

raypick_status raypick_camera_create_from_opencv(const raypick_opencv* description,
                                                 raypick_camera** camera) {
    return create_camera<OpenCv>(description, camera, [](auto& from, auto& to) {
        to.intrinsics = from_array<glm::dmat3>(from.intrinsics);
        to.extrinsics = from_array<glm::dmat4>(from.extrinsics);
        to.lens = {enum_of(from.model, LensModel::fisheye, "model"),
                   std::to_array(from.distortion)};
    });
}

raypick_status raypick_camera_create_panorama(const raypick_panorama* description,
                                              raypick_camera** camera) {
    return create_camera<Panorama>(description, camera, [](auto&, auto&) {});
}

void raypick_camera_destroy(raypick_camera* camera) { destroy(camera); }

raypick_status raypick_camera_size(const raypick_camera* camera, int32_t* width, int32_t* height) {
    return guarded([&] {
        required(width, "width") = value_of(camera, "camera").width();
        required(height, "height") = value_of(camera, "camera").height();
    });
}

raypick_status raypick_camera_ray(const raypick_camera* camera, const float* pixels, size_t count,
                                  raypick_ray* rays) {
    return guarded([&] {
        const Camera& view = value_of(camera, "camera");
        const auto in = span_of<glm::vec2>(pixels, count, "pixels");
        const auto out = output_of<Ray>(rays, count, "rays", in);
        for (size_t i = 0; i < count; ++i) out[i] = view.ray(in[i]);
    });
}

raypick_status raypick_camera_project(const raypick_camera* camera, const double* points,
                                      size_t count, raypick_image_point* image_points) {
    return guarded([&] {
        const Camera& view = value_of(camera, "camera");
        const auto in = span_of<glm::dvec3>(points, count, "points");
        const auto out = output_of<ImagePoint>(image_points, count, "image_points", in);
        for (size_t i = 0; i < count; ++i) out[i] = view.project(in[i]);
    });
}

raypick_status raypick_camera_unproject(const raypick_camera* camera,
                                        const raypick_image_point* image_points, size_t count,
                                        double* points) {
    return guarded([&] {
        const Camera& view = value_of(camera, "camera");
        const auto in = span_of<ImagePoint>(image_points, count, "image_points");
        const auto out = output_of<glm::dvec3>(points, count, "points", in);
        for (size_t i = 0; i < count; ++i) out[i] = view.unproject(in[i].pixel, in[i].depth);
    });
}
