// A picked image's channels, as arrays to compute with and as pictures to look at.
#pragma once

#include <span>
#include <string>

#include "cli/render/png.hpp"
#include "raypick/camera.hpp"
#include "raypick/query.hpp"
#include "raypick/scene.hpp"

namespace raypick::cli {

enum class Channel { shaded, object, triangle, distance, depth, normal };

struct PickedImage {
    Scene scene;
    Camera camera;
    std::span<const Hit> hits;
    Query query;
};

// These take any channel but `shaded`.
Picture channel_picture(const PickedImage& image, Channel channel);
// These return the bytes of an .npy file.
std::string channel_array(const PickedImage& image, Channel channel);

std::string picture_array(const Picture& picture);

}  // namespace raypick::cli
