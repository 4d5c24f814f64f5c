#include "oracle/rays.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "oracle/random.hpp"
#include "raypick/camera.hpp"
#include "raypick/error.hpp"

namespace raypick::oracle {
namespace {

TEST_CASE("the series for a point on the circle matches the C library") {
    for (int step = -50; step <= 150; ++step) {
        const double turns = step / 100.0;
        CHECK(std::abs(on_circle(turns).x - std::cos(2 * std::numbers::pi * turns)) < 1e-14);
        CHECK(std::abs(on_circle(turns).y - std::sin(2 * std::numbers::pi * turns)) < 1e-14);
    }
}

TEST_CASE("random rays start in the box and go every way") {
    const Aabb box{{1, 2, 3}, {2, 4, 6}};
    glm::dvec3 sum(0);
    for (const Ray& ray : random_rays(box, 2000)) {
        REQUIRE(box.contains(ray.origin));
        REQUIRE(linear::length(ray.direction) == doctest::Approx(1));
        sum += glm::dvec3(ray.direction);
    }
    CHECK(linear::length(sum) < 150);
    CHECK(random_rays(box, 3, 1) != random_rays(box, 3, 2));
}

TEST_CASE("random rays start off the plane of a flat model") {
    for (const Ray& ray : random_segments({{0, 0, 0}, {4, 4, 0}}, 100)) CHECK(ray.origin.z != 0);
}

TEST_CASE("a lidar sweep goes all the way round, within 22.5 degrees of level") {
    const std::vector<Ray> rays = lidar_sweep({1, 2, 3}, 16, 32);
    REQUIRE(rays.size() == 512);
    glm::dvec3 sum(0);
    for (const Ray& ray : rays) {
        REQUIRE(std::abs(ray.direction.y) < std::sin(std::numbers::pi / 8));
        sum += glm::dvec3(ray.direction);
    }
    CHECK(linear::length(sum) < 1e-4);
}

TEST_CASE("parallel rays start outside the box, straight down too, and need a direction") {
    const Aabb box{{1, 2, 3}, {2, 4, 6}};
    for (const Ray& ray : parallel_rays(box, {0, -3, 0}, 5)) {
        CHECK(ray.origin.y > 4);
        CHECK(box.contains(ray.at(1)));
    }
    CHECK_THROWS_AS(parallel_rays(box, {0, 0, 0}, 5), Error);
    CHECK_THROWS_AS(parallel_rays(box, {0, infinity, 0}, 5), Error);
}

TEST_CASE("image rays are in the order of pick_image") {
    const Camera camera(Perspective{.width = 4, .height = 3});
    CHECK(image_rays(camera).at(2 * 4 + 1) == camera.ray({1, 2}));
}

}  // namespace
}  // namespace raypick::oracle
