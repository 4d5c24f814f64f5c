#include "raypick/surface.hpp"

#include "scene/surface/describe.hpp"

namespace raypick {

Surface surface(const Scene& scene, const Ray& ray, const Hit& hit, const Query& query) {
    Surface found;
    surface(scene, {&ray, 1}, {&hit, 1}, {&found, 1}, query);
    return found;
}

void surface(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
             std::span<Surface> surfaces, const Query& query) {
    detail::describe(scene, rays, hits, {surfaces, rays.size(), "rays"}, query);
}

void surface_fields(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
                    const SurfaceFields& fields, const Query& query) {
    detail::describe(scene, rays, hits, {fields, rays.size(), "rays"}, query);
}

Surface surface(const Scene& scene, const Ray& ray, const Hit& hit) {
    return surface(scene, ray, hit, Query{});
}

void surface(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
             std::span<Surface> surfaces, unsigned threads) {
    surface(scene, rays, hits, surfaces, Query{.threads = threads});
}

}  // namespace raypick
