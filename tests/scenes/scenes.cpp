#include "scenes/scenes.hpp"

#include <array>
#include <cmath>

#include "raypick/error.hpp"
#include "scenes/building.hpp"

namespace raypick::scenes {
namespace {

Shape random_shape(Random& random) {
    const std::uint64_t seed = random.bits();
    const auto few = static_cast<int>(1 + random.below(4));
    const auto many = static_cast<int>(random.below(120));
    switch (random.below(8)) {
        case 0:
            return cube(few);
        case 1:
            return rock(few + 1, seed);
        case 2:
            return unwelded(cylinder(3 + many / 4));
        case 3:
            return transformed(terrain(8, seed), translation({-1, 0, -1}) * scaling(0.25));
        case 4:
            return soup(many, seed, 0.2 * few);
        case 5:
            return slivers(many, seed);
        case 6:
            return damaged_soup(many, seed);
        default:
            return lattice_soup(many, seed);
    }
}

// The side of the smallest cube of cells that holds `count`.
int cells_across(std::size_t count) {
    std::size_t side = 1;
    while (side * side * side < count) ++side;
    return static_cast<int>(side);
}

Scene instances_of(const std::vector<Shape>& shapes, const std::vector<glm::dmat4>& transforms) {
    std::vector<Mesh> meshes;
    meshes.reserve(shapes.size());
    for (const Shape& shape : shapes) meshes.push_back(shape.mesh());
    Scene scene;
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        scene.add(meshes[i % meshes.size()], transforms[i]);
    }
    scene.commit();
    return scene;
}

Shape pile_of(const std::vector<Shape>& shapes, int count) {
    const int side = cells_across(static_cast<std::size_t>(count));
    Random random(1);
    Shape pile;
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 cell(i % side, i / side % side, i / side / side);
        pile.append(shapes[static_cast<std::size_t>(i) % shapes.size()],
                    translation(1.8 * cell) * random_rotation(random));
    }
    return pile;
}

// From outside a corner, close enough that the scene overflows the image.
Stage seen_closely(const Scene& scene) {
    const Sphere ball = scene.bounds().bounding_sphere();
    const glm::dvec3 eye = ball.centre + ball.radius * glm::dvec3(0.7, 0.45, 1.05);
    return {scene, {.eye = eye, .target = ball.centre}};
}

struct Recipe {
    std::string_view name;
    Stage (*make)(bool full);
};

constexpr std::array<Recipe, 12> recipes{{
    {"flat",
     [](bool full) {
         return seen_closely(scene_of(full ? rock_pile(64) : pile_of({rock(6)}, 8)));
     }},
    {"instances",
     [](bool full) {
         const int n = full ? 19 : 2;
         return seen_closely(
             instances_of({rock(n, 1), rock(2 * n, 2), rock(3 * n, 3), rock(4 * n, 4)},
                          scattered(full ? 10'000 : 60)));
     }},
    {"swarm",
     [](bool full) {
         return seen_closely(instances_of({rock(2)}, scattered(full ? 100'000 : 200)));
     }},
    {"terrain",
     [](bool full) {
         const int n = full ? 512 : 32;
         return Stage{scene_of(terrain(n)),
                      {.eye = glm::dvec3(0.5, 0.5, 0.95) * double(n),
                       .target = glm::dvec3(0.5, 0.06, 0.6) * double(n)}};
     }},
    {"copies",
     [](bool full) {
         return Stage{scene_of(copies(full ? 1'000'000 : 100)),
                      {.eye = {1, 1, 3}, .target = {1.5, 1.5, 0}}};
     }},
    {"progression",
     [](bool full) {
         return Stage{scene_of(progression(full ? 100'000 : 1000)),
                      {.eye = {0, 0, 1}, .target = {1.5, 0.3, -1}}};
     }},
    {"stadium",
     [](bool full) {
         return Stage{scene_of(stadium(full ? 76 : 12)),
                      {.eye = {0.04, 0.04, 0.08}, .target = {0, 0, 0}}};
     }},
    {"damaged",
     [](bool full) {
         Shape shape = damaged_soup(full ? 300'000 : 3000);
         if (full) {  // Spread out, so that the triangles overlap no more than in the small one.
             for (std::size_t i = 0; i < shape.positions.size(); ++i) {
                 shape.positions[i] += glm::vec3(4.0 * Random(i / 3).in_cube());
             }
         }
         return seen_closely(scene_of(shape));
     }},
    {"flattened",
     [](bool full) {
         std::vector<glm::dmat4> transforms = scattered(full ? 1000 : 30);
         for (glm::dmat4& transform : transforms) transform *= scaling({3, 0, 3});
         return seen_closely(instances_of({rock(full ? 8 : 3)}, transforms));
     }},
    {"crowd",
     [](bool full) {
         return seen_closely(instances_of({rock(2)}, scattered(full ? 1'000'000 : 300)));
     }},
    {"tangle",
     [](bool full) {
         return Stage{scene_of(tangle(full ? 5000 : 400)),
                      {.eye = {1.2, 0.8, 1.9}, .target = {0, 0, 0}}};
     }},
    {"building",
     [](bool full) {
         return Stage{
             scene_of(full ? building(5, 5) : building(1, 1)),
             {.eye = {full ? 23.5 : 5, full ? 5.3 : 1.7, 10.5}, .target = {0, full ? 5 : 1.4, 4}}};
     }},
}};

}  // namespace

Scene scene_of(const Shape& shape, const glm::dmat4& transform) {
    Scene scene;
    scene.add(shape.mesh(), transform);
    scene.commit();
    return scene;
}

Scene random_scene(std::uint64_t seed) {
    Random random(seed);
    Scene scene;
    Mesh mesh;
    glm::dmat4 transform(1);
    const std::uint32_t count = 1 + random.below(12);
    for (std::uint32_t i = 0; i < count; ++i) {
        if (i == 0 || random.one_in(2)) mesh = random_shape(random).mesh();
        if (i == 0 || !random.one_in(5)) {
            // Whole steps keep the faces of unrotated objects in each other's planes.
            const glm::dvec3 step{random.below(3), random.below(3), random.below(3)};
            const glm::dvec3 place = random.one_in(2) ? step - 1.0 : 2.0 * random.in_cube();
            transform = translation(place) * random_distortion(random);
        }
        const ObjectId object = scene.add(mesh, transform);
        if (i == 0) continue;
        if (random.one_in(3)) scene.set_mask(object, random.below(8));
        if (random.one_in(12)) scene.set_visible(object, false);
        if (random.one_in(12)) scene.remove(object);
    }
    scene.commit();
    return scene;
}

Perspective random_view(const Aabb& bounds, std::uint64_t seed) {
    Random random(seed);
    const Sphere ball = bounds.bounding_sphere();
    const double radius = ball.radius > 0 ? ball.radius : 1;
    constexpr std::array distances{0.3, 1.0, 2.0, 40.0};
    const double distance = distances[random.below(distances.size())];

    Perspective view;
    const bool along_axis = random.one_in(4);
    view.target = ball.centre + (along_axis ? 0 : 0.2 * radius) * random.in_cube();
    view.eye =
        view.target + distance * radius * (along_axis ? glm::dvec3(0, 0, 1) : random.direction());
    view.fov_y = distance < 2 ? random.uniform(0.3, 2.4) : random.uniform(0.5, 1.5) / distance;
    view.width = static_cast<int>(1 + random.below(70));
    view.height = static_cast<int>(1 + random.below(70));
    if (random.one_in(4)) view.near_plane = radius * distance * random.uniform(0.5, 1);
    if (random.one_in(4)) view.far_plane = radius * (distance + random.uniform(0.1, 0.5));
    return view;
}

Shape rock_pile(int count) {
    return pile_of({rock(76, 1), rock(76, 2), rock(76, 3), rock(76, 4)}, count);
}

std::vector<glm::dmat4> scattered(std::size_t count, std::uint64_t seed) {
    Random random(seed);
    const double reach = 1.5 * cells_across(count);
    std::vector<glm::dmat4> transforms(count);
    for (glm::dmat4& transform : transforms) {
        const glm::dmat4 place = translation(reach * random.in_cube());
        const glm::dmat4 turn = random_rotation(random);
        const double size = random.uniform(0.5, 1.5);
        transform = place * turn * scaling(size * (1.0 + 0.25 * random.in_cube()));
    }
    return transforms;
}

Stage stage(std::string_view name, Size size) {
    for (const Recipe& recipe : recipes) {
        if (recipe.name == name) return recipe.make(size == Size::full);
    }
    throw Error(ErrorCode::invalid_argument, "there is no scene called " + std::string(name));
}

std::vector<std::string> stage_names() {
    std::vector<std::string> names;
    names.reserve(recipes.size());
    for (const Recipe& recipe : recipes) names.emplace_back(recipe.name);
    return names;
}

}  // namespace raypick::scenes
