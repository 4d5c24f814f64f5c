// A fan shortens its rays by bounds on t, before any has had the full test.
#include <doctest/doctest.h>

#include <vector>

#include "support/agreement.hpp"

namespace raypick::test {

TEST_CASE("rays from one point take the right one of many sheets that nearly coincide") {
    scenes::Random random(1);
    for (const double gap : {0.0, 1e-8, 1e-7, 1e-6, 1e-5}) {
        CAPTURE(gap);
        // Each ray lists more leaves than a fan has room for, in several objects.
        Scene scene;
        for (int object = 0; object < 6; ++object) {
            std::vector<glm::vec3> corners;
            for (int sheet = 0; sheet < 20; ++sheet) {
                for (const glm::dvec2 corner : {glm::dvec2(-9, -7), {9, -7}, {0, 9}}) {
                    const glm::dvec3 nudge = random.in_cube();
                    corners.emplace_back(corner + glm::dvec2(nudge), gap * nudge.z);
                }
            }
            scene.add(Mesh({.positions = corners}), scenes::scaling(1 + 0.1 * object));
        }
        scene.commit();
        std::vector<Ray> rays;
        for (const double height : {30.0, 1.0, -1e-3}) {
            const glm::dvec3 origin(0.1, 0.2, height);
            for (int i = 0; i < 100; ++i)
                rays.push_back({origin, random.in_cube() * glm::dvec3(2, 2, 0) - origin});
        }
        // In a fan of one, the ray's triangles of several objects come up for one full test.
        for (int i = 0; i < 50; ++i) {
            const glm::dvec3 origin = glm::dvec3(0, 0, 3) + random.in_cube();
            rays.push_back({origin, random.in_cube() * glm::dvec3(2, 2, 0) - origin});
        }
        CHECK(count_hits(agreed_hits(scene, rays)) == rays.size());

        // The interval then starts or ends among the sheets.
        for (std::size_t i = 0; i < rays.size(); ++i)
            (i % 2 == 0 ? rays[i].t_min : rays[i].t_max) = 1;
        CHECK(count_hits(agreed_hits(scene, rays)) > rays.size() / 4);
    }
}

}  // namespace raypick::test
