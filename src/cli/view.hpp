// The camera that the command line describes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "cli/command_line.hpp"
#include "raypick/camera.hpp"
#include "raypick/scene.hpp"

namespace raypick::cli {

struct CameraArguments {
    std::filesystem::path file;
    std::filesystem::path colmap_folder;
    std::string image;
    bool panorama = false;
    std::optional<glm::dvec3> eye;
    std::optional<glm::dvec3> target;
    std::optional<glm::dvec3> up;
    double fov_degrees = 45;
    std::optional<double> ortho_height;
    double near_plane = 0;
    double far_plane = std::numeric_limits<double>::infinity();
    std::optional<glm::ivec2> size;
};

// Returns the options that it added.
std::vector<Option> add_camera_options(Options& options, CameraArguments& camera);

// Prints a camera file's warnings. Throws `UsageError` if the options make no camera.
Camera make_camera(const CameraArguments& arguments, const Scene& scene);

std::size_t count_pixels(const Camera& camera);

// Says where the model is, for a hint when the camera sees nothing.
std::string locate_model(const Camera& camera, const Scene& scene);

}  // namespace raypick::cli
