// What an editor does with a click: cursor to pixel, pixel to entity.
#include <array>
#include <cstdint>
#include <cstdio>
#include <glm/ext/matrix_transform.hpp>
#include <raypick/raypick.hpp>

namespace {

// A cube from -1 to 1.
raypick::Mesh make_cube() {
    const std::array<glm::vec3, 8> corners{{{-1, -1, -1},
                                            {1, -1, -1},
                                            {-1, 1, -1},
                                            {1, 1, -1},
                                            {-1, -1, 1},
                                            {1, -1, 1},
                                            {-1, 1, 1},
                                            {1, 1, 1}}};
    const std::array<std::uint16_t, 36> indices{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
                                                0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    return raypick::Mesh({.positions = corners, .indices = indices});
}

glm::dmat4 place(const glm::dvec3& position, const glm::dvec3& half_size = {1, 1, 1}) {
    return glm::scale(glm::translate(glm::dmat4(1), position), half_size);
}

}  // namespace

int main() {
    raypick::Scene scene;
    raypick::Hierarchy hierarchy;

    // A ship that carries a turret. Each is an entity, made of boxes.
    const raypick::NodeId ship = hierarchy.add_node("ship");
    const raypick::NodeId turret = hierarchy.add_node("turret", ship, place({0, 1.5, 0}));
    hierarchy.add_entity(ship, {"selectable"});
    hierarchy.add_entity(turret, {"selectable", "weapon"});

    const raypick::Mesh cube = make_cube();
    const auto add_box = [&](const char* name, raypick::NodeId parent, const glm::dmat4& shape) {
        hierarchy.attach(scene.add(cube), hierarchy.add_node(name, parent, shape));
    };
    add_box("hull", ship, place({0, 0, 0}, {5, 1, 2}));
    add_box("dome", turret, place({0, 0, 0}, {1, 0.5, 1}));
    add_box("barrel", turret, place({2, 0, 0}, {1, 0.1, 0.1}));
    add_box("sea", raypick::no_node, place({0, -1, 0}, {50, 0.5, 50}));  // No entity owns it.
    hierarchy.apply_to(scene);
    scene.commit();

    // The view lies to the right of a panel 200 units wide, on a HiDPI screen.
    const raypick::Viewport viewport{.width = 1600, .height = 1000, .offset = {400, 0}, .scale = 2};
    const raypick::Camera camera(raypick::Perspective{.eye = {0, 10, 10},
                                                      .target = {0, 1, 0},
                                                      .width = viewport.width,
                                                      .height = viewport.height,
                                                      .near_plane = 0.1});

    const auto click = [&](double x, double y) {
        const raypick::EntityHit hit = raypick::pick_entity(
            scene, hierarchy, camera, viewport.pixel_from_cursor({x, y}), {.tags = {"selectable"}});
        std::printf("click at (%g, %g): ", x, y);
        if (!hit) {
            std::puts("nothing");
            return;
        }
        std::printf("%s, by its %s, %.2f away\n",
                    hierarchy.name(hierarchy.node_of(hit.entity)).c_str(),
                    hierarchy.name(hierarchy.node_of(hit.object)).c_str(), hit.distance);
    };
    click(600, 230);
    click(450, 260);
    click(600, 450);

    std::puts("The turret is switched off.");
    hierarchy.set_enabled(turret, false);
    hierarchy.apply_to(scene, turret);
    scene.commit();
    click(600, 230);
}
