#include "pick/pick_surfaces.hpp"

#include "bvh/kernel_table.hpp"
#include "pick/camera/camera_state.hpp"
#include "scene/kernel_types.hpp"

namespace raypick {

void detail::describe_picks(const Scene& scene, const Camera& camera,
                            std::optional<std::span<const glm::vec2>> pixels,
                            std::span<const Hit> hits, const SurfaceColumns& columns,
                            const Query& query) {
    const bvh::RayGrid& grid = grid_of(camera);
    const auto fill = [&](std::size_t first, unsigned count, bvh::RayBlock& block) {
        bvh::kernels().make_ray_block(grid, pixels ? for_kernels(pixels->data()) : nullptr, first,
                                      count, block);
    };
    const LensOptics* lens = lens_of(camera);
    describe(scene,
             {pixels ? pixels->size() : pixel_count_of(camera), "pixels", fill,
              bvh::ViewAxis{doubles_of(camera.eye()), doubles_of(camera.forward())},
              lens != nullptr && lens->is_radial()},
             hits, columns, query);
}

Surface surface(const Scene& scene, const Camera& camera, glm::vec2 pixel, const Hit& hit,
                const Query& query) {
    Surface found;
    surface(scene, camera, {&pixel, 1}, {&hit, 1}, {&found, 1}, query);
    return found;
}

void surface(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
             std::span<const Hit> hits, std::span<Surface> surfaces, const Query& query) {
    detail::describe_picks(scene, camera, pixels, hits, {surfaces, pixels.size(), "pixels"}, query);
}

void surface_fields(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
                    std::span<const Hit> hits, const SurfaceFields& fields, const Query& query) {
    detail::describe_picks(scene, camera, pixels, hits, {fields, pixels.size(), "pixels"}, query);
}

void surface_image(const Scene& scene, const Camera& camera, std::span<const Hit> hits,
                   std::span<Surface> surfaces, const Query& query) {
    detail::describe_picks(scene, camera, std::nullopt, hits,
                           {surfaces, detail::pixel_count_of(camera), "pixels"}, query);
}

void surface_image_fields(const Scene& scene, const Camera& camera, std::span<const Hit> hits,
                          const SurfaceFields& fields, const Query& query) {
    detail::describe_picks(scene, camera, std::nullopt, hits,
                           {fields, detail::pixel_count_of(camera), "pixels"}, query);
}

Surface surface(const Scene& scene, const Camera& camera, glm::vec2 pixel, const Hit& hit) {
    return surface(scene, camera, pixel, hit, Query{});
}

void surface(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
             std::span<const Hit> hits, std::span<Surface> surfaces, unsigned threads) {
    surface(scene, camera, pixels, hits, surfaces, Query{.threads = threads});
}

void surface_image(const Scene& scene, const Camera& camera, std::span<const Hit> hits,
                   std::span<Surface> surfaces, unsigned threads) {
    surface_image(scene, camera, hits, surfaces, Query{.threads = threads});
}

}  // namespace raypick
