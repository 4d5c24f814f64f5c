// Passes each of glm's types into the library and back. Compiled with several GLM_FORCE_* macros.
#include <array>
#include <raypick/raypick.hpp>
#include <vector>

std::vector<double> ANSWERS() {
    const std::array corners{glm::vec3(-4, -4, 0), glm::vec3(4, -4, 1), glm::vec3(0, 4, 2)};
    glm::dmat4 place(1);
    place[3] = glm::dvec4(0.25, 0.5, -1, 1);
    raypick::Scene scene;
    scene.add(raypick::Mesh(corners, std::array{glm::uvec3(0, 1, 2)}), place);
    scene.commit();

    const raypick::Camera camera(raypick::Perspective{.eye = {1, 2, 9}, .target = {0, 0, 0}});
    const glm::vec2 pixel(1000, 500);
    const std::array planes{glm::dvec4(0, 0, -1, 5)};
    const raypick::Hit hit = raypick::pick(scene, camera, pixel, {.section_planes = planes});
    const raypick::Surface at = raypick::surface(scene, camera, pixel, hit);
    return {hit.t, hit.u, hit.v, at.point.x, at.normal.y, at.depth, camera.ray(pixel).at(hit.t).z};
}
