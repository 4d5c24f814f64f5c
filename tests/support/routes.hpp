// Queries through a named traversal and instruction set, and comparing their bits.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "batch/trace.hpp"
#include "pick/camera/camera_state.hpp"
#include "raypick/camera.hpp"
#include "support/seeds.hpp"

namespace raypick::test {

using detail::Route;
using detail::Traversal;

// Every traversal of every instruction set that this CPU runs. A slow run takes only the set in
// use, and leaves the others to the golden hashes, which run once for each.
inline std::vector<Route> all_routes() {
    std::vector<Route> routes;
    for (const bvh::KernelTable* kernels : bvh::available_kernel_tables()) {
        if (is_slow_run() && kernels != &bvh::kernels()) continue;
        for (const Traversal traversal :
             {Traversal::automatic, Traversal::single, Traversal::packets, Traversal::interleaved,
              Traversal::tiles, Traversal::fans}) {
            routes.push_back({traversal, kernels});
        }
    }
    return routes;
}

inline std::string name_of(const Route& route) {
    constexpr const char* names[] = {"automatic",   "single", "packets",
                                     "interleaved", "tiles",  "fans"};
    return std::string(route.kernels->name) + " " + names[static_cast<int>(route.traversal)];
}

// A value that no query gives, so that a row left unwritten shows.
inline constexpr Hit unwritten{-1, -1, -1, 7, ObjectId{7}};

inline std::vector<Hit> raycast_by(const Route& route, const Scene& scene,
                                   std::span<const Ray> rays, const Query& query = {}) {
    std::vector<Hit> hits(rays.size(), unwritten);
    detail::Call call(scene, query, rays.size(), "rows", route);
    call.job.hits = detail::for_kernels(hits.data());
    trace_rows(call, detail::for_kernels(rays.data()), 0, rays.size());
    return hits;
}

inline std::vector<std::uint8_t> occluded_by(const Route& route, const Scene& scene,
                                             std::span<const Ray> rays, const Query& query = {}) {
    std::vector<std::uint8_t> blocked(rays.size(), 7);
    detail::Call call(scene, query, rays.size(), "rows", route);
    call.job.any_hit = true;
    call.job.blocked = blocked.data();
    trace_rows(call, detail::for_kernels(rays.data()), 0, rays.size());
    return blocked;
}

inline std::vector<Hit> pick_by(const Route& route, const Scene& scene, const Camera& camera,
                                std::span<const glm::vec2> pixels, const Query& query = {}) {
    std::vector<Hit> hits(pixels.size(), unwritten);
    detail::Call call(scene, query, pixels.size(), "rows", route);
    call.job.hits = detail::for_kernels(hits.data());
    trace_rows(call, {detail::grid_of(camera), detail::for_kernels(pixels.data())}, 0,
               pixels.size());
    return hits;
}

inline std::vector<Hit> image_by(const Route& route, const Scene& scene, const Camera& camera,
                                 const Query& query = {}) {
    std::vector<Hit> hits(static_cast<std::size_t>(camera.width()) * camera.height(), unwritten);
    detail::Call call(scene, query, hits.size(), "rows", route);
    call.job.hits = detail::for_kernels(hits.data());
    trace_image(call, detail::grid_of(camera));
    return hits;
}

inline std::string text_of(const Hit& hit) {
    std::ostringstream text;
    text << std::hexfloat << "t " << hit.t << " u " << hit.u << " v " << hit.v << " triangle "
         << hit.triangle << " object " << static_cast<std::uint32_t>(hit.object);
    return text.str();
}

inline std::string text_of(const Ray& ray) {
    std::ostringstream text;
    text << std::hexfloat << "{{" << ray.origin.x << ", " << ray.origin.y << ", " << ray.origin.z
         << "}, {" << ray.direction.x << ", " << ray.direction.y << ", " << ray.direction.z << "}, "
         << ray.t_min << ", " << ray.t_max << "}";
    return text.str();
}

// Fails, and names the first such row, if any differs in any bit.
inline void require_same_bits(std::span<const Hit> found, std::span<const Hit> expected,
                              std::span<const Ray> rays) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t row = 0; row < found.size(); ++row) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the promise
        if (std::memcmp(&found[row], &expected[row], sizeof(Hit)) == 0) continue;
        FAIL("row " << row << ", ray " << text_of(rays[row]) << "\n  found    "
                    << text_of(found[row]) << "\n  expected " << text_of(expected[row]));
    }
}

// Checks `raycast` and `occluded` by every route.
inline void require_on_all_routes(const Scene& scene, std::span<const Ray> rays,
                                  std::span<const Hit> expected, const Query& query = {}) {
    std::vector<std::uint8_t> blocked;
    for (const Hit& hit : expected) blocked.push_back(hit ? 1 : 0);
    for (const Route& route : all_routes()) {
        INFO(name_of(route));
        require_same_bits(raycast_by(route, scene, rays, query), expected, rays);
        REQUIRE(occluded_by(route, scene, rays, query) == blocked);
    }
}

}  // namespace raypick::test
