#include "scenes/rays.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "scenes/transforms.hpp"

namespace raypick::scenes {
namespace {

using Corners = std::array<glm::dvec3, 3>;

Corners world_corners(const Mesh& mesh, const glm::dmat4& transform, const glm::uvec3& triangle) {
    return {linear::transform_point(transform, mesh.position(triangle.x)),
            linear::transform_point(transform, mesh.position(triangle.y)),
            linear::transform_point(transform, mesh.position(triangle.z))};
}

// A vertex, the middle of an edge or an inner point of some triangle, or else any point nearby.
glm::dvec3 random_feature(const Scene& scene, const std::vector<ObjectId>& objects,
                          const Sphere& ball, Random& random) {
    const glm::dvec3 anywhere = ball.centre + ball.radius * random.in_cube();
    if (objects.empty()) return anywhere;
    const ObjectId object = objects[random.below(static_cast<std::uint32_t>(objects.size()))];
    const Mesh mesh = scene.mesh(object);
    if (mesh.triangle_count() == 0) return anywhere;

    const std::uint32_t triangle = random.below(static_cast<std::uint32_t>(mesh.triangle_count()));
    const Corners corners =
        world_corners(mesh, scene.transform(object), mesh.triangles()[triangle]);
    const std::uint32_t first = random.below(3);
    const glm::dvec3 middle = 0.5 * (corners[first] + corners[(first + 1) % 3]);
    const Corners features{corners[first], middle, 0.5 * (middle + corners[(first + 2) % 3])};
    const glm::dvec3 feature = features[random.below(3)];
    return linear::is_finite(feature) ? feature : anywhere;
}

void spoil(Ray& ray, Random& random) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const auto axis = static_cast<int>(random.below(3));
    const float not_finite = random.one_in(2) ? nan : infinity;
    switch (random.below(5)) {
        case 0:
            ray.origin[axis] = not_finite;
            break;
        case 1:
            ray.direction[axis] = not_finite;
            break;
        case 2:
            ray.direction = {0, 0, 0};
            break;
        case 3:
            ray.t_min = random.one_in(2) ? nan : -1;
            break;
        default:
            ray.t_max = nan;
    }
}

}  // namespace

std::vector<Ray> rays_at_vertices_and_edges(const Scene& scene, ObjectId object,
                                            const glm::dvec3& origin) {
    const Mesh mesh = scene.mesh(object);
    const glm::dmat4 transform = scene.transform(object);
    std::vector<Ray> rays;
    rays.reserve(6 * mesh.triangle_count());
    for (const glm::uvec3& triangle : mesh.triangles()) {
        const Corners corners = world_corners(mesh, transform, triangle);
        for (std::size_t i = 0; i < 3; ++i) {
            rays.push_back({origin, corners[i] - origin});
            rays.push_back({origin, 0.5 * (corners[i] + corners[(i + 1) % 3]) - origin});
        }
    }
    return rays;
}

std::vector<Ray> awkward_rays(const Scene& scene, std::size_t count, std::uint64_t seed) {
    Random random(seed);
    const std::vector<ObjectId> objects = scene.objects();
    Sphere ball = scene.bounds().bounding_sphere();
    if (ball.radius == 0) ball.radius = 1;

    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        const glm::dvec3 target = random_feature(scene, objects, ball, random);
        if (random.one_in(4)) {
            const auto axis = static_cast<int>(random.below(3));
            ray.direction = glm::vec3(random.one_in(2) ? 0.0F : -0.0F);
            ray.direction[axis] = static_cast<float>(random.one_in(2) ? ball.radius : -ball.radius);
            ray.origin = target - glm::dvec3(ray.direction);
        } else {
            const int octaves = random.one_in(3) ? static_cast<int>(random.below(41)) - 24 : 0;
            ray.origin = random.one_in(5)
                             ? random_feature(scene, objects, ball, random)
                             : target + std::ldexp(ball.radius, octaves) * random.direction();
            ray.direction = target - ray.origin;
        }
        if (random.one_in(8)) {
            (random.one_in(2) ? ray.t_min : ray.t_max) = 1;
        } else if (random.one_in(8)) {
            ray.direction *= std::ldexp(1.0F, static_cast<int>(random.below(81)) - 40);
        }
        if (random.one_in(50)) spoil(ray, random);
    }
    return rays;
}

std::vector<Ray> rays_down_on_terrain(int n, const glm::dvec2& shift) {
    std::vector<Ray> rays;
    for (int z = 0; z < 2 * n; ++z) {
        for (int x = 0; x < 2 * n; ++x) {
            rays.push_back({{0.5 * x + shift.x, n, 0.5 * z + shift.y}, {0, -1, 0}});
        }
    }
    return rays;
}

}  // namespace raypick::scenes
