// The queries that write one answer for each row, into the caller's array.
#include "c/handles.hpp"
#include "c/query.hpp"
#include "raypick/nearest.hpp"
#include "raypick/pick.hpp"
#include "raypick/pick_near.hpp"
#include "raypick/raycast.hpp"
#include "raypick/surface.hpp"

namespace raypick::c {
namespace {

SnapOptions converted(const raypick_snap_options& options) {
    SnapOptions result{.to = enum_of(options.to, SnapTo::midpoint, "to"),
                       .radius_px = options.radius_px,
                       .targets = options.targets,
                       .section_edges = options.section_edges != 0};
    if (options.has_crease_angle != 0)
        result.crease_angle = options.crease_angle;
    else if (options.crease_angle != 0)
        reject("crease_angle", "is set, but has_crease_angle is not");
    return result;
}

}  // namespace
}  // namespace raypick::c

using namespace raypick;
using namespace raypick::c;

raypick_status raypick_raycast(const raypick_scene* scene, const raypick_ray* rays, size_t count,
                               raypick_hit* hits, const raypick_query* query) {
    return guarded([&] {
        const auto in = span_of<Ray>(rays, count, "rays");
        raycast(value_of(scene, "scene"), in, output_of<Hit>(hits, count, "hits", in),
                query_of(query));
    });
}

raypick_status raypick_occluded(const raypick_scene* scene, const raypick_ray* rays, size_t count,
                                uint8_t* blocked, const raypick_query* query) {
    return guarded([&] {
        const auto in = span_of<Ray>(rays, count, "rays");
        occluded(value_of(scene, "scene"), in, output_of<uint8_t>(blocked, count, "blocked", in),
                 query_of(query));
    });
}

raypick_status raypick_pick(const raypick_scene* scene, const raypick_camera* camera,
                            const float* pixels, size_t count, raypick_hit* hits,
                            const raypick_query* query) {
    return guarded([&] {
        const auto in = span_of<glm::vec2>(pixels, count, "pixels");
        pick(value_of(scene, "scene"), value_of(camera, "camera"), in,
             output_of<Hit>(hits, count, "hits", in), query_of(query));
    });
}

raypick_status raypick_pick_image(const raypick_scene* scene, const raypick_camera* camera,
                                  size_t count, raypick_hit* hits, const raypick_query* query) {
    return guarded([&] {
        pick_image(value_of(scene, "scene"), value_of(camera, "camera"),
                   span_of<Hit>(hits, count, "hits"), query_of(query));
    });
}

raypick_status raypick_pick_near_options_init(raypick_pick_near_options* options,
                                              size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.radius_px = PickNearOptions{}.radius_px; });
}

raypick_status raypick_pick_near(const raypick_scene* scene, const raypick_camera* camera,
                                 const float* pixels, size_t count, raypick_near_hit* hits,
                                 const raypick_pick_near_options* options,
                                 const raypick_query* query) {
    return guarded([&] {
        PickNearOptions how;
        if (options != nullptr) how = {options_of(options, "options").radius_px, options->targets};
        const auto in = span_of<glm::vec2>(pixels, count, "pixels");
        pick_near(value_of(scene, "scene"), value_of(camera, "camera"), in,
                  output_of<NearHit>(hits, count, "hits", in), how, query_of(query));
    });
}

raypick_status raypick_snap_options_init(raypick_snap_options* options, size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.radius_px = SnapOptions{}.radius_px; });
}

raypick_status raypick_snap(const raypick_scene* scene, const raypick_camera* camera,
                            const float* pixels, size_t count, raypick_snap_result* snaps,
                            const raypick_snap_options* options, const raypick_query* query) {
    return guarded([&] {
        const SnapOptions how = options ? converted(options_of(options, "options")) : SnapOptions{};
        const auto in = span_of<glm::vec2>(pixels, count, "pixels");
        snap(value_of(scene, "scene"), value_of(camera, "camera"), in,
             output_of<Snap>(snaps, count, "snaps", in), how, query_of(query));
    });
}

raypick_status raypick_surface(const raypick_scene* scene, const raypick_ray* rays,
                               const raypick_hit* hits, size_t count,
                               raypick_surface_result* surfaces, const raypick_query* query) {
    return guarded([&] {
        const auto in = span_of<Ray>(rays, count, "rays");
        const auto found = span_of<Hit>(hits, count, "hits");
        surface(value_of(scene, "scene"), in, found,
                output_of<Surface>(surfaces, count, "surfaces", in, found), query_of(query));
    });
}

raypick_status raypick_surface_pixels(const raypick_scene* scene, const raypick_camera* camera,
                                      const float* pixels, const raypick_hit* hits, size_t count,
                                      raypick_surface_result* surfaces,
                                      const raypick_query* query) {
    return guarded([&] {
        const auto in = span_of<glm::vec2>(pixels, count, "pixels");
        const auto found = span_of<Hit>(hits, count, "hits");
        surface(value_of(scene, "scene"), value_of(camera, "camera"), in, found,
                output_of<Surface>(surfaces, count, "surfaces", in, found), query_of(query));
    });
}

raypick_status raypick_surface_image(const raypick_scene* scene, const raypick_camera* camera,
                                     const raypick_hit* hits, size_t count,
                                     raypick_surface_result* surfaces, const raypick_query* query) {
    return guarded([&] {
        const auto found = span_of<Hit>(hits, count, "hits");
        surface_image(value_of(scene, "scene"), value_of(camera, "camera"), found,
                      output_of<Surface>(surfaces, count, "surfaces", found), query_of(query));
    });
}

raypick_status raypick_nearest_options_init(raypick_nearest_options* options, size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.max_distance = NearestOptions{}.max_distance; });
}

raypick_status raypick_nearest_point(const raypick_scene* scene, const double* points, size_t count,
                                     raypick_nearest_point_result* nearest,
                                     const raypick_nearest_options* options,
                                     const raypick_query* query) {
    return guarded([&] {
        NearestOptions how;
        if (options != nullptr) how = {options_of(options, "options").max_distance};
        const auto in = span_of<glm::dvec3>(points, count, "points");
        nearest_point(value_of(scene, "scene"), in,
                      output_of<NearestPoint>(nearest, count, "nearest", in), how, query_of(query));
    });
}
