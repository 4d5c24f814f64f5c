// Picks every pixel of a square that fills the left half of the view, with the core alone.
#include <algorithm>
#include <array>
#include <iostream>
#include <raypick/raypick.hpp>
#include <vector>

int main() {
    const std::array<glm::vec3, 4> corners{{{-9, -9, -1}, {0, -9, -1}, {0, 9, -1}, {-9, 9, -1}}};
    const std::array<glm::uvec3, 2> triangles{{{0, 1, 2}, {0, 2, 3}}};
    raypick::Scene scene;
    scene.add(raypick::Mesh(corners, triangles));
    scene.commit();

    const raypick::Camera camera(raypick::Perspective{.width = 320, .height = 200});
    std::vector<raypick::Hit> image(320 * 200);
    raypick::pick_image(scene, camera, image);
    const auto misses = std::count(image.begin(), image.end(), raypick::Hit{});
    std::cout << misses << " misses on " << raypick::instruction_set() << '\n';
    return misses == 160 * 200 ? 0 : 1;
}
