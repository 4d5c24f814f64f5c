#include "golden/drawn.hpp"

#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "scenes/clouds.hpp"

namespace raypick::test {
namespace {

// Every part has its vertices as points, and a side of every third triangle as a line.
Scene with_marks(Scene scene, const Workload& work, unsigned threads) {
    for (const Part& part : work.parts) {
        std::vector<glm::uvec2> segments;
        for (std::size_t i = 0; i < part.triangles.size(); i += 3)
            segments.emplace_back(part.triangles[i]);
        scene.add(Points(part.positions, {.size_px = 0.5, .threads = threads}), part.transform);
        scene.add(Lines(part.positions, segments, {.width_px = 0.25, .threads = threads}),
                  part.transform);
    }
    scene.commit(threads);
    return scene;
}

Scene cut_out(const Workload& work, unsigned threads) {
    const auto [mask, texcoords] = [] {
        const base::StandardRounding rounding;
        std::vector<glm::vec2> made(4096);
        oracle::Random random(1);
        for (glm::vec2& texcoord : made) texcoord = random.in_cube();
        return std::pair(scenes::leaf_mask(37), made);
    }();
    Scene scene;
    for (const Part& part : work.parts) {
        scene.add(Mesh(MeshArrays{.positions = part.positions,
                                  .indices = part.triangles,
                                  .texcoords = std::span(texcoords).first(part.positions.size()),
                                  .threads = threads,
                                  .cutouts = std::array{Cutout{mask}}}),
                  part.transform);
    }
    scene.commit(threads);
    return scene;
}

}  // namespace

void add_drawn_queries(Tallies& tallies, const Workload& work, const Scene& scene, const Way& way) {
    using Cursors = const std::vector<glm::vec2>&;
    const Camera camera(work.view);
    Query query = query_of(work, way.threads);
    const Scene marked = with_marks(scene, work, way.threads);
    std::vector<Hit> image(static_cast<std::size_t>(camera.width()) * camera.height());
    pick_image(marked, camera, image, query);
    tallies["marks"].add(image);
    tallies["marks"].add(in_batches(work.pixels, way, [&](Cursors cursors) {
        std::vector<NearHit> hits(cursors.size());
        pick_near(marked, camera, cursors, hits, {.radius_px = 1}, query);
        return hits;
    }));

    const Scene holed = cut_out(work, way.threads);
    query.cap_sections = true;
    tallies["cut-outs and caps"].add(in_batches(work.rays, way, [&](const std::vector<Ray>& rays) {
        std::vector<Hit> hits(rays.size());
        raycast(holed, rays, hits, query);
        return hits;
    }));
    tallies["model edges"].add(in_batches(work.pixels, way, [&](Cursors cursors) {
        std::vector<Snap> snaps(cursors.size());
        snap(scene, camera, cursors, snaps,
             {.to = SnapTo::edge, .radius_px = 1, .crease_angle = 0.5, .section_edges = true},
             query);
        return snaps;
    }));
}

}  // namespace raypick::test
