// One scene and one camera, each made through C and through C++.
#pragma once

#include <doctest/doctest.h>

#include <array>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <string>
#include <vector>

#include "raypick/camera.hpp"
#include "raypick/raypick.h"
#include "raypick/scene.hpp"

namespace raypick::test {

inline void ok(raypick_status status) {
    REQUIRE_MESSAGE(status == RAYPICK_OK, std::string(raypick_last_error()));
}

template <class Options>
Options defaults(raypick_status (*init)(Options*, std::size_t)) {
    Options options;
    std::memset(&options, 0xab, sizeof options);
    ok(init(&options, sizeof options));
    return options;
}

// Destroys a handle at the end of a test.
template <class T, void (*destroy)(T*)>
struct Owned {
    T* handle = nullptr;

    Owned() = default;
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { destroy(handle); }
    operator T*() const { return handle; }  // NOLINT(google-explicit-constructor)
    T** place() { return &handle; }
};

using CMesh = Owned<raypick_mesh, raypick_mesh_destroy>;
using CPoints = Owned<raypick_points, raypick_points_destroy>;
using CLines = Owned<raypick_lines, raypick_lines_destroy>;
using CMask = Owned<raypick_alpha_mask, raypick_alpha_mask_destroy>;
using CScene = Owned<raypick_scene, raypick_scene_destroy>;
using CCamera = Owned<raypick_camera, raypick_camera_destroy>;
using CRegion = Owned<raypick_region, raypick_region_destroy>;

inline const std::vector<glm::vec3> cube_corners{{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                                 {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
inline const std::vector<glm::uvec3> cube_faces{{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6},
                                                {0, 1, 4}, {1, 5, 4}, {2, 6, 3}, {3, 6, 7},
                                                {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
inline const raypick_array cube_array{cube_corners.data(), 8, 0, RAYPICK_FORMAT_FLOAT32};

inline glm::dmat4 moved(double x, double y, double z) {
    glm::dmat4 matrix(1);
    matrix[3] = {x, y, z, 1};
    return matrix;
}

// Objects 0 and 1 are cubes, 2 is points and 3 is lines. Object 1 is on layer 2 alone.
struct Twins {
    Scene scene;
    Camera camera{{.eye = {2, 3, 9}, .target = {0, 0, 0}, .width = 64, .height = 48}};
    CMesh c_mesh;
    CPoints c_points;
    CLines c_lines;
    CScene c_scene;
    CCamera c_camera;

    Twins() {
        const std::array places{moved(1, 0.5, -3), moved(-3, 0, 0), moved(3, -1, 0)};
        const std::vector<glm::uvec2> segments{{0, 7}, {4, 5}};
        const Mesh cube(cube_corners, cube_faces);
        scene.add(cube);
        scene.set_mask(scene.add(cube, places[0]), 2);
        scene.add(Points(Strided<glm::vec3>(cube_corners), {.size_px = 4}), places[1]);
        scene.add(Lines(Strided<glm::vec3>(cube_corners), segments, {.width_px = 2}), places[2]);
        scene.commit();

        auto points = defaults(raypick_points_options_init);
        auto lines = defaults(raypick_lines_options_init);
        points.size_px = 4;
        lines.width_px = 2;
        ok(raypick_mesh_create(&cube_corners[0].x, 8, &cube_faces[0].x, 12, c_mesh.place()));
        ok(raypick_points_create(&cube_array, &points, c_points.place()));
        ok(raypick_lines_create(&cube_array, &segments[0].x, 2, &lines, c_lines.place()));
        raypick_object_id second = 0;
        ok(raypick_scene_create(c_scene.place()));
        ok(raypick_scene_add(c_scene, c_mesh, nullptr, nullptr));
        ok(raypick_scene_add(c_scene, c_mesh, value_ptr(places[0]), &second));
        ok(raypick_scene_set_mask(c_scene, second, 2));
        ok(raypick_scene_add_points(c_scene, c_points, value_ptr(places[1]), nullptr));
        ok(raypick_scene_add_lines(c_scene, c_lines, value_ptr(places[2]), nullptr));
        ok(raypick_scene_commit(c_scene));

        auto view = defaults(raypick_perspective_init);
        view.eye[0] = 2, view.eye[1] = 3, view.eye[2] = 9, view.target[2] = 0;
        view.width = 64, view.height = 48;
        ok(raypick_camera_create_perspective(&view, c_camera.place()));
    }
};

}  // namespace raypick::test
