#include "cli/render/eye_dome.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/view.hpp"

namespace raypick::cli {

EyeDome::EyeDome(const Camera& camera, double pixel_size)
    : width_(camera.width()),
      height_(camera.height()),
      is_orthographic_(camera.is_orthographic()),
      pixel_size_(pixel_size),
      depths_px_(count_pixels(camera), std::numeric_limits<double>::infinity()) {}

void EyeDome::add_sample(std::size_t pixel, double depth) {
    const double depth_px = (is_orthographic_ ? depth : std::log(depth)) / pixel_size_;
    if (std::isfinite(depth_px)) depths_px_[pixel] = std::min(depths_px_[pixel], depth_px);
}

float EyeDome::light_at(int x, int y) const {
    const auto depth_at = [&](int column, int row) {
        return depths_px_[static_cast<std::size_t>(std::clamp(row, 0, height_ - 1)) * width_ +
                          std::clamp(column, 0, width_ - 1)];
    };
    const double here = depth_at(x, y);
    double shade = 0, weights = 0;
    // A disc is flat, so the wider ring reaches past it to find the slope of the cloud.
    for (const int reach : {1, 3, 6}) {
        for (int down = -1; down <= 1; ++down) {
            for (int across = -1; across <= 1; ++across) {
                // The light is from the upper left, as the sun is.
                const double weight = 1 - 0.45 * (down + across);
                const double slope =
                    (here - depth_at(x + reach * across, y + reach * down)) / reach;
                if (slope > 0) shade += weight * (1 - 1 / (1 + slope / 2));
                weights += weight;
            }
        }
    }
    return static_cast<float>(std::exp(-3 * shade / weights));
}

}  // namespace raypick::cli
