// Rays lost, beside Embree, and what it costs to start or end on a surface.
#include <algorithm>
#include <stdexcept>

#include "base/linear.hpp"
#include "raypick/oracle/embree.hpp"
#include "raypick/raypick.hpp"
#include "rows/rows.hpp"
#include "scenes/rays.hpp"
#include "scenes/seams.hpp"

namespace raypick::bench {
namespace {

// The rays start inside a closed surface, so all must hit.
Result count_lost(const Context& context, const Scene& scene, const std::vector<Ray>& rays) {
    if (!inside(scene, rays.front().origin, InsideRule::winding))
        throw std::runtime_error("the rays do not start inside the mesh");
    std::vector<Hit> hits(rays.size());
    const auto lost = [&] {
        return static_cast<double>(std::count(hits.begin(), hits.end(), Hit{}));
    };

    Result result{oracle::seconds_of([&] { raycast(scene, rays, hits); })};
    result.figures = {{"objects", static_cast<double>(scene.object_count())},
                      {"rays", static_cast<double>(rays.size())},
                      {"lost", lost()}};
    if (!context.settings.options.embree) return result;
    for (const bool robust : {false, true}) {
        oracle::raycast(oracle::EmbreeScene(scene, {.robust = robust}), rays, hits);
        result.figures[robust ? "embree_robust_lost" : "embree_lost"] = lost();
    }
    return result;
}

Result leaks(const Context& context) {
    const scenes::Stage& stage = context.stage();
    return count_lost(context, stage.scene,
                      scenes::rays_at_vertices_and_edges(stage.scene, ObjectId{0}, stage.view.eye));
}

Result leaks_at_seams(const Context& context) {
    const scenes::Stage& stage = context.stage();
    const glm::dmat4 transform =
        scenes::translation({10, 10, 10}) * scenes::rotation({1, 2, 3}, 0.1);
    const Scene scene = scenes::cut_into_objects(stage.scene.mesh(ObjectId{0}), 400, transform);
    return count_lost(
        context, scene,
        scenes::rays_at_seams(scene, linear::transform_point(transform, stage.view.eye)));
}

// The rays leave what the camera sees, for the sky or the sun, or go there from another eye. The
// "epsilon" figure is beside the same rays moved clear of the surface by 10^-4 of the scene's
// radius, "skips" beside those that skip their own triangle, and "flag" for the moved rays with the
// flag and without.
Result contacts(const Context& context, const std::string& kind) {
    const scenes::Stage& stage = context.stage();
    const Camera camera(stage.view);
    const double epsilon = 1e-4 * stage.scene.bounds().bounding_sphere().radius;
    const glm::dvec3 other_eye =
        glm::mix(stage.view.eye, stage.view.target, 0.1) + glm::dvec3(0, 300 * epsilon, 0);
    scenes::Random random(1);
    std::vector<Ray> touching, clear;
    std::vector<Skip> skips;
    for (int y = 0; y < camera.height(); y += 2) {
        for (int x = 0; x < camera.width(); x += 2) {
            const Hit hit = pick(stage.scene, camera, {x, y});
            if (!hit) continue;
            const Surface at = surface(stage.scene, camera, {x, y}, hit);
            const glm::dvec3 normal = at.front ? at.normal : -at.normal;
            glm::dvec3 way = kind == "sky"   ? random.direction()
                             : kind == "sun" ? glm::dvec3(1, 2, 1)
                                             : other_eye - at.point;
            if (kind == "sky" && glm::dot(way, normal) < 0) way = -way;
            if (glm::dot(way, normal) < 0) continue;
            const glm::dvec3 lifted = at.point + epsilon * normal;
            touching.push_back(kind == "sight" ? Ray{other_eye, -way, 0, 1} : Ray{at.point, way});
            clear.push_back(kind == "sight" ? Ray{other_eye, lifted - other_eye, 0, 1}
                                            : Ray{lifted, way});
            skips.push_back({hit.object, hit.triangle});
        }
    }

    std::vector<std::uint8_t> blocked(touching.size());
    const auto casting = [&](const std::vector<Ray>& rays, const Query& query) {
        return oracle::timed([&, query] { occluded(stage.scene, rays, blocked, query); });
    };
    const Query flagged{
        .threads = 1, .from_surface = kind != "sight", .to_surface = kind == "sight"};
    const std::vector<double> times = oracle::best_times(
        {casting(touching, flagged), casting(clear, {.threads = 1}), casting(clear, flagged),
         casting(touching, {.threads = 1, .skips = skips})},
        context.rounds());
    return {times[0],
            {{"epsilon", times[0] / times[1]},
             {"flag", times[2] / times[1]},
             {"skips", times[0] / times[3]}}};
}

}  // namespace

std::vector<Row> exactness_rows() {
    std::vector<Row> rows{{"leaks", {"closed_bunny"}, leaks},
                          {"leaks_at_seams", {"closed_bunny"}, leaks_at_seams}};
    add_variants(rows, "contacts", {"sky", "sun", "sight"}, table_scenes(), contacts);
    return rows;
}

}  // namespace raypick::bench
