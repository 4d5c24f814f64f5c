#include "raypick/camera.hpp"

#include <nanobind/stl/string.h>

#include "io/camera/lens_rules.hpp"
#include "io/default_up.hpp"
#include "module.hpp"
#include "raypick/frustum.hpp"
#include "raypick/io/camera_file.hpp"
#include "raypick/io/colmap.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

// Calls `visit(name, field)` for each field of a camera's description.
template <class Description, class Visit>
void visit_fields(Description& d, const Visit& visit) {
#define RAYPICK_VISIT(field) \
    if constexpr (requires { d.field; }) visit(#field, d.field)
    RAYPICK_VISIT(eye);
    RAYPICK_VISIT(target);
    RAYPICK_VISIT(up);
    RAYPICK_VISIT(position);
    if constexpr (requires { d.angles; }) {
        visit("pitch", d.angles.pitch);
        visit("yaw", d.angles.yaw);
        visit("roll", d.angles.roll);
    }
    RAYPICK_VISIT(fov_y);
    RAYPICK_VISIT(view_height);
    RAYPICK_VISIT(view);
    RAYPICK_VISIT(projection);
    RAYPICK_VISIT(view_projection);
    RAYPICK_VISIT(intrinsics);
    RAYPICK_VISIT(extrinsics);
    RAYPICK_VISIT(width);
    RAYPICK_VISIT(height);
    RAYPICK_VISIT(near_plane);
    RAYPICK_VISIT(far_plane);
    RAYPICK_VISIT(depth_range);
    RAYPICK_VISIT(y_down);
    if constexpr (requires { d.lens; }) {
        visit("distortion", d.lens.distortion);
        visit("model", d.lens.model);
    }
#undef RAYPICK_VISIT
}

struct FromDict {
    nb::handle fields;

    template <class T>
    void operator()(const char* name, T& field) const {
        field = nb::cast<T>(fields[name]);
    }
    template <class T>
    requires std::is_enum_v<T>
    void operator()(const char* name, T& field) const {
        field = static_cast<T>(nb::cast<int>(fields[name]));
    }
};

struct ToDict {
    nb::handle fields;

    template <class T>
    void operator()(const char* name, const T& field) const {
        fields[name] = nb::cast(field);
    }
    template <class T>
    requires std::is_enum_v<T>
    void operator()(const char* name, const T& field) const {
        (*this)(name, static_cast<int>(field));
    }
};

// `kind` is an index into `CameraDescription`.
Camera make_camera(std::size_t kind, nb::handle fields) {
    const std::array<CameraDescription, 7> kinds{Perspective{}, FirstPerson{},    Orthographic{},
                                                 Matrices{},    ViewProjection{}, OpenCv{},
                                                 Panorama{}};
    CameraDescription description = kinds.at(kind);
    std::visit([&](auto& d) { visit_fields(d, FromDict{fields}); }, description);
    return Camera(description);
}

nb::tuple describe(const Camera& camera) {
    const nb::dict fields;
    std::visit([&](const auto& d) { visit_fields(d, ToDict{fields}); }, camera.description());
    return nb::make_tuple(camera.description().index(), fields);
}

Camera frame(const Camera& camera, const Aabb& box) {
    if (const auto* parallel = std::get_if<Orthographic>(&camera.description()))
        return Camera(framed(box, *parallel));
    return Camera(framed(box, std::get<Perspective>(camera.description())));
}

// Binds `name(camera, inputs, outputs)`, which applies `function` to each row.
template <class In, class Out>
void def_rows(nb::class_<Camera>& cameras, const char* name,
              Out (*function)(const Camera&, const In&)) {
    cameras.def(name, [function](const Camera& camera, std::span<const In> in, std::span<Out> out) {
        for_each_row(in.size(), [&](std::size_t row) { out[row] = function(camera, in[row]); });
    });
}

void bind_rows(nb::class_<Camera>& cameras) {
    using Self = const Camera&;
    using glm::dvec2, glm::dvec3, glm::vec2;
    def_rows(
        cameras, "ray", +[](Self camera, const vec2& pixel) { return camera.ray(pixel); });
    def_rows(
        cameras, "near_plane_ray",
        +[](Self camera, const vec2& pixel) { return camera.near_plane_ray(pixel); });
    def_rows(
        cameras, "forward_ray",
        +[](Self camera, const double& range) { return camera.forward_ray(range); });
    def_rows(
        cameras, "pixel_from_ndc",
        +[](Self camera, const dvec2& ndc) { return camera.pixel_from_ndc(ndc); });
    def_rows(
        cameras, "ndc_from_pixel",
        +[](Self camera, const dvec2& pixel) { return camera.ndc_from_pixel(pixel); });
    def_rows(
        cameras, "project", +[](Self camera, const dvec3& point) { return camera.project(point); });
    def_rows(
        cameras, "point_from_ndc",
        +[](Self camera, const dvec3& ndc) { return camera.point_from_ndc(ndc); });
    def_rows(
        cameras, "unproject", +[](Self camera, const dvec3& p) {
            return camera.unproject({p.x, p.y}, p.z);
        });
    def_rows(
        cameras, "point_on_pick_line", +[](Self camera, const dvec3& p) {
            return camera.point_on_pick_line({p.x, p.y}, p.z);
        });
    def_rows(
        cameras, "classify", +[](Self camera, const Aabb& box) {
            return static_cast<std::uint8_t>(Frustum(camera).classify(box));
        });
    cameras.def("pixel_from_cursor", [](Self camera, double left, double top, double scale,
                                        std::span<const dvec2> cursors, std::span<vec2> pixels) {
        const Viewport viewport{camera.width(), camera.height(), {left, top}, scale};
        for_each_row(cursors.size(), [&](std::size_t row) {
            pixels[row] = viewport.pixel_from_cursor(cursors[row]);
        });
    });
}

}  // namespace

void bind_camera(nb::module_& module) {
    nb::class_<Camera> cameras(module, "Camera");
    cameras.def_static("make", make_camera)
        .def_static("read",
                    [](std::span<const char> bytes, const std::string& name) {
                        const io::CameraFile file =
                            io::read_camera_bytes({bytes.data(), bytes.size()}, name);
                        return nb::make_tuple(file.camera, list_of(file.notes));
                    })
        .def("describe", describe)
        .def("framed", frame)
        .def("view_projection",
             [](const Camera& camera, int depth_range, bool y_down) {
                 return camera.view_projection(static_cast<DepthRange>(depth_range), y_down);
             })
        .def("frustum_planes",
             [](const Camera& camera) { return bytes_of(Frustum(camera).planes); })
        .def("width", &Camera::width)
        .def("height", &Camera::height)
        .def("is_orthographic", &Camera::is_orthographic)
        .def("has_lens", &Camera::has_lens)
        .def("has_aspect_mismatch", &Camera::has_aspect_mismatch)
        .def("lens_ends_in_image", &Camera::lens_ends_in_image)
        .def("eye", &Camera::eye)
        .def("forward", &Camera::forward)
        .def("aspect", &Camera::aspect);
    bind_rows(cameras);

    module.def("load_colmap", [](std::span<const char> folder) {
        const std::vector<io::ColmapImage> images = [&] {
            const Unlocked unlocked;
            return io::load_colmap(std::string(folder.begin(), folder.end()));
        }();
        nb::list named;
        for (const io::ColmapImage& image : images)
            named.append(nb::make_tuple(bytes_from(image.name), image.camera));
        return named;
    });
    module.def("full_distortion", [](int model, std::span<const double> coefficients) {
        return bytes_of(io::lens_from(static_cast<LensModel>(model), coefficients).distortion);
    });
    module.def("lens_folds_back", [] { return io::lens_folds_back; });
    module.def("default_up", io::default_up);
    module.def("angles_from_direction", [](const glm::dvec3& direction) {
        const Angles angles = angles_from_direction(direction);
        return nb::make_tuple(angles.pitch, angles.yaw);
    });
    module.def("direction_from_angles", [](double pitch, double yaw) {
        return direction_from_angles({pitch, yaw});
    });
}

}  // namespace raypick::python
