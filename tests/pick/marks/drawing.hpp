// Random scenes of points, lines and faces, and drawing them by brute force.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "raypick/raypick.hpp"

namespace raypick::marks_test {

struct Drawing {
    Scene scene;
    Camera camera;
    std::vector<glm::dvec4> planes;
    std::uint32_t mask = all_layers;

    [[nodiscard]] Query query() const { return {.mask = mask, .section_planes = planes}; }
};

struct DrawingOptions {
    bool faces = true;
    bool lenses = true;
};

// The objects are instanced, distorted, hidden and masked, in either precision, and some scenes are
// at survey coordinates.
Drawing random_drawing(std::uint64_t seed, const DrawingOptions& options = {});

// This is a point, or the part of a segment that the sections keep, in the world.
struct WorldMark {
    ObjectId object;
    std::uint32_t number;
    glm::dvec3 a, b;
    bool is_point;
    double radius_px;
};

std::vector<WorldMark> world_marks(const Drawing& drawing);

// This is a straight piece of a mark on screen.
struct ScreenPiece {
    const WorldMark* mark;
    ImagePoint a, b;
    glm::dvec3 from, to;
};

// It uses only the camera's public calls. A curved segment becomes many pieces.
std::vector<ScreenPiece> screen_pieces(const Camera& camera, const std::vector<WorldMark>& marks);

struct Approach {
    double distance_px;
    glm::dvec3 point;
};

Approach nearest_on_screen(const Camera& camera, const ScreenPiece& piece, const glm::dvec2& pixel);

}  // namespace raypick::marks_test
