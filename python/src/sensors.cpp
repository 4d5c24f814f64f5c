// Scanners, and the queries of what points can see.
#include "model/snapshot.hpp"
#include "module.hpp"
#include "owned_query.hpp"
#include "raypick/scanner.hpp"
#include "raypick/visibility.hpp"

namespace raypick::python {
namespace {

void bind_scanner(nb::module_& module) {
    using Poses = std::span<const glm::dmat4>;
    using Numbers = std::span<const std::uint32_t>;
    nb::class_<Scanner>(module, "Scanner")
        .def_static("make",
                    [](std::span<const glm::vec3> directions) {
                        const Unlocked unlocked;
                        return Scanner(directions);
                    })
        .def("rays", [](const Scanner& scanner, Poses poses, Numbers pose, Numbers direction,
                        std::span<Ray> rays) {
            for_each_row(rays.size(), [&](std::size_t row) {
                rays[row] = Ray{{0, 0, 0}, scanner.directions()[direction[row]]}.transformed(
                    poses[pose[row]]);
            });
        });
    module.def("scan", [](const Snapshot& model, const Scanner& scanner, Poses poses, float t_min,
                          float t_max, const OwnedQuery& options, std::span<Hit> hits) {
        run_query(options, [&](const Query& query) {
            scan(model.scene, scanner, poses, hits, {t_min, t_max}, query);
        });
    });
}

void bind_visibility(nb::module_& module) {
    using Places = std::span<const glm::dvec3>;
    using Vectors = std::span<const glm::vec3>;
    using Flags = std::span<std::uint8_t>;
    module.def("visibility", [](const Snapshot& model, Places points, Vectors directions,
                                Vectors normals, double max_distance, const OwnedQuery& options,
                                Flags visible) {
        run_query(options, [&](const Query& query) {
            visibility(model.scene, points, directions, visible, {normals, max_distance}, query);
        });
    });
    module.def("exposure",
               [](const Snapshot& model, Places points, Vectors directions, Vectors normals,
                  std::span<const double> weights, bool cosine, double max_distance,
                  const OwnedQuery& options, std::span<double> sums) {
                   run_query(options, [&](const Query& query) {
                       exposure(model.scene, points, directions, sums,
                                {normals, weights, cosine, max_distance}, query);
                   });
               });
    module.def("line_of_sight", [](const Snapshot& model, Places a, Places b,
                                   const OwnedQuery& options, Flags clear) {
        run_query(options,
                  [&](const Query& query) { line_of_sight(model.scene, a, b, clear, query); });
    });
    module.def("visible_points", [](const Snapshot& model, const Camera& camera, Places points,
                                    const OwnedQuery& options, Flags visible) {
        run_query(options, [&](const Query& query) {
            visible_points(model.scene, camera, points, visible, query);
        });
    });
}

}  // namespace

void bind_sensors(nb::module_& module) {
    bind_scanner(module);
    bind_visibility(module);
}

}  // namespace raypick::python
