// The camera that the command line describes.
#pragma once

#include <cstddef>
#include <string>

#include "cli/arguments.hpp"
#include "raypick/camera.hpp"
#include "raypick/scene.hpp"

namespace raypick::cli {

// Prints a camera file's warnings. Throws `UsageError` if the options make no camera.
Camera make_camera(const CameraArguments& arguments, const Scene& scene);

std::size_t count_pixels(const Camera& camera);

// Why a camera may see nothing, in words.
std::string locate_model(const Camera& camera, const Scene& scene);

}  // namespace raypick::cli
