// What is drawn at a pixel, given the face that its ray hits.
//
// A mark that is no farther than the face is drawn. So is one a little behind it, if it lies on a
// face and nothing hides its centre: a disc is flat on screen, so half of it dips into any slope.
// How far behind goes by the face's slope, as a rasteriser's polygon offset does. Each such
// mark costs a ray, so only the nearest point and the few nearest lines at a pixel are tried.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "pick/marks/mark_search.hpp"

namespace raypick::detail {

// Each thread needs its own.
class Painter {
public:
    Painter(const Call& call, const Camera& camera)
        : search(call, camera), call_(call), camera_(camera) {}

    struct Pixel {
        glm::vec2 place;
        // This is the camera's ray. Its interval is empty if the pixel is outside the viewport.
        const bvh::Ray& ray;
        std::size_t row;
        Hit face;
    };

    // Gives the mark that is drawn there, or a miss. `known_front` is the pixel's first fragment
    // whatever the face and the query's conditions, if a canvas has it.
    Hit mark_at(const Pixel& pixel, const WhichMarks& which = {},
                const Fragment* known_front = nullptr);

    // No mark that is drawn over the face is deeper.
    [[nodiscard]] float most_depth(const Hit& face) const;

    MarkSearch search;

private:
    [[nodiscard]] bool stops_at(const Pixel& pixel, const Fragment& fragment) const {
        return call_.stops_at(pixel.row, search.hit_of(fragment, pixel.ray));
    }
    [[nodiscard]] double last_t(const Hit& face, float size_px, double cosine) const;
    [[nodiscard]] double cosine_at(const Pixel& pixel) const;
    [[nodiscard]] bool lies_on(const Hit& face, const Ray& to_mark) const;
    [[nodiscard]] bool lies_on_object(const Hit& face, const Ray& to_mark) const;
    bool lies_in_view(const Pixel& pixel, const Fragment& fragment);

    Fragment first_over_face(const Pixel& pixel, const WhichMarks& which, const Fragment& front,
                             float deepest, base::FunctionRef<bool(const Fragment&)> is_over_face);

    const Call& call_;
    const Camera& camera_;
    Fragment last_seen_;  // Neighbouring pixels mostly have the same disc.
    bool was_hidden_ = false, was_on_face_ = false;
};

// These draw the scene's marks over the hits of the pixels' rays.
void paint_marks(const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
                 std::span<Hit> hits);
void paint_image(const Call& call, const Camera& camera, std::span<Hit> hits);

inline bvh::Ray ray_of_pixel(const Call& call, const Camera& camera, glm::vec2 pixel) {
    bvh::Ray ray;
    call.route.kernels->make_rays(grid_of(camera), for_kernels(&pixel), {0, nullptr, 1}, true,
                                  &ray);
    return ray;
}

// Says whether such a ray belongs to a pixel at which anything is drawn.
inline bool is_drawn(const bvh::Ray& ray) {
    return ray.t_min <= ray.t_max && !std::isnan(ray.direction[0]);
}

}  // namespace raypick::detail
