// Eye-dome lighting (Boucheny, 2009), which shows the form of points that have no normals: a pixel
// is darker the more its neighbours stand in front of it.
#pragma once

#include <cstddef>
#include <vector>

#include "raypick/camera.hpp"

namespace raypick::cli {

class EyeDome {
public:
    // `pixel_size` is a pixel's height in the world: for a perspective camera, at a depth of 1.
    EyeDome(const Camera& camera, double pixel_size);

    // Each pixel keeps its nearest sample. Threads may add to different pixels at once.
    void add_sample(std::size_t pixel, double depth);

    // The light is from 0 to 1.
    [[nodiscard]] float light_at(int x, int y) const;

private:
    int width_;
    int height_;
    bool is_orthographic_;
    double pixel_size_;
    // A difference of 1 between two of these is a step in depth as long as a pixel is wide.
    std::vector<double> depths_px_;
};

}  // namespace raypick::cli
