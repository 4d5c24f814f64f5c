// Picks: the ray queries, on a camera's rays, with points and lines drawn over their hits.
#include "raypick/pick.hpp"

#include "base/checks.hpp"
#include "batch/trace.hpp"
#include "pick/camera/camera_state.hpp"
#include "pick/marks/painter.hpp"

namespace raypick {

Hit pick(const Scene& scene, const Camera& camera, glm::vec2 pixel, const Query& query) {
    detail::Call call(scene, query, 1, "pixels");
    const bvh::Ray ray = detail::ray_of_pixel(call, camera, pixel);
    const Hit face = detail::nearest_hit(call, ray);
    if (call.state.marks.empty()) return face;
    const Hit mark = detail::Painter(call, camera).mark_at({pixel, ray, 0, face});
    return mark ? mark : face;
}

void pick(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
          std::span<Hit> hits, const Query& query) {
    base::check_same_size(hits.size(), "hits", pixels.size(), "pixels");
    detail::Call call(scene, query, pixels.size(), "pixels");
    call.job.hits = detail::for_kernels(hits.data());
    detail::trace_rows(call, {detail::grid_of(camera), detail::for_kernels(pixels.data())}, 0,
                       pixels.size());
    detail::paint_marks(call, camera, pixels, hits);
}

void pick_image(const Scene& scene, const Camera& camera, std::span<Hit> rows_from_the_top,
                const Query& query) {
    base::check_same_size(rows_from_the_top.size(), "hits", detail::pixel_count_of(camera),
                          "pixels");
    detail::Call call(scene, query, rows_from_the_top.size(), "pixels");
    call.job.hits = detail::for_kernels(rows_from_the_top.data());
    detail::trace_image(call, detail::grid_of(camera));
    detail::paint_image(call, camera, rows_from_the_top);
}

}  // namespace raypick
