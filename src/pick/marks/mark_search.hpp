// Finding the discs and strokes that cover a pixel, or each pixel of a canvas. Faces play no part.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>

#include "base/cancel.hpp"
#include "pick/marks/projector.hpp"

namespace raypick::detail {

// A fragment is a mark at one pixel.
struct Fragment {
    float depth = bvh::largest_float;
    std::uint32_t object = bvh::no_id;  // This is an index. Those are in the order of the ids.
    std::uint32_t mark = bvh::no_id;
    float along = 0;

    explicit operator bool() const { return object != bvh::no_id; }
    [[nodiscard]] auto rank() const { return std::tuple(depth, object, mark, along); }
};

// This narrows what the query sees.
struct WhichMarks {
    bool points = true, lines = true;
    std::uint32_t layers = all_layers;
};

inline Fragment fragment_at(const bvh::Canvas& canvas, int x, int y) {
    return {canvas.depth[y][x], canvas.object[y][x], canvas.index[y][x],
            canvas.has_strokes ? canvas.along[y][x] : 0};
}

// The pixel is the image's, and must be a whole one on the canvas.
inline Fragment fragment_under(const bvh::Canvas& canvas, glm::vec2 pixel) {
    return fragment_at(canvas, static_cast<int>(pixel.x) - canvas.left,
                       static_cast<int>(pixel.y) - canvas.top);
}

// Each thread needs its own.
class MarkSearch {
public:
    MarkSearch(const Call& call, const Camera& camera) : call_(call), projector_(call, camera) {}

    // Calls `visit` for each fragment at the pixel that ranks before `bound`, roughly from front to
    // back. It may lower the bound.
    void for_each(glm::vec2 pixel, const WhichMarks& which, const Fragment& bound,
                  base::FunctionRef<void(const Fragment&)> visit);

    // Gives the first that `accept` takes, of those no deeper than `most_depth`.
    Fragment front(glm::vec2 pixel, const WhichMarks& which, float most_depth,
                   base::FunctionRef<bool(const Fragment&)> accept);

    // Draws the pixels from `first` to `last`, which must fit a canvas. `set_depths` gives each its
    // greatest depth. Returns null, and may not call that, if nothing is drawn.
    const bvh::Canvas* draw(glm::ivec2 first, glm::ivec2 last, const WhichMarks& which,
                            base::FunctionRef<void(bvh::Canvas&)> set_depths);

    // Does the same for some whole pixels that fit a canvas.
    const bvh::Canvas* draw(std::span<const glm::vec2> pixels, std::span<const std::size_t> rows,
                            const WhichMarks& which,
                            base::FunctionRef<float(std::size_t row)> most_depth);

    // `ray` must be the camera's own, for the fragment's pixel.
    [[nodiscard]] Hit hit_of(const Fragment& fragment, const bvh::Ray& ray) const {
        return {fragment.depth / depths().depth_per_t(ray.direction), fragment.along, 0,
                fragment.mark, ObjectId{object_of(fragment).id}};
    }

    [[nodiscard]] const Object& object_of(const Fragment& fragment) const {
        return call_.state.objects[fragment.object];
    }
    [[nodiscard]] const DepthScale& depths() const { return projector_.depths; }

private:
    template <class Visitor>
    void walk_scene(const WhichMarks& which, Visitor& visitor);
    template <class Visitor>
    void walk_top_level(bvh::Link link, const WhichMarks& which, Visitor& visitor);
    template <class Visitor>
    void walk_object(const Marks& marks, std::uint32_t object, bvh::Link link, Visitor& visitor);
    void enter_top_level(const WhichMarks& which);

    const Call& call_;
    MarkProjector projector_;
    bool is_in_top_level_ = false;
    std::unique_ptr<bvh::Canvas> canvas_;
    base::CancelCheck cancel_check_;
};

}  // namespace raypick::detail
