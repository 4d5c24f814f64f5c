// What the discs of points hide.
//
// On a slope each disc overlaps its neighbours, which must still count as seen. So the disc that is
// drawn at a point's pixel hides it only if that is clearly nearer: by more than its own diameter,
// plus four times their distance on screen, in pixels of the world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "pick/marks/mark_search.hpp"

namespace raypick::detail {

// Each thread needs its own.
class Discs {
public:
    Discs(const Call& call, const Camera& camera)
        : search(call, camera), call_(call), camera_(camera) {}

    // Gives the disc that hides a point, which appears at `pixel`, or none.
    Fragment hider(std::size_t row, const glm::dvec3& from_eye, const glm::dvec2& pixel);

    // These are its two steps. `known_front` is the whole pixel's first fragment whatever the
    // query's conditions, if a canvas has it. Few points need their exact pixel.
    Fragment front_at(std::size_t row, glm::vec2 whole, const Fragment* known_front);
    [[nodiscard]] bool hides(const Fragment& disc, const glm::dvec3& from_eye,
                             base::FunctionRef<glm::dvec2()> get_pixel) const;

    [[nodiscard]] glm::dvec3 centre_of(const Fragment& disc) const;

    MarkSearch search;

private:
    const Call& call_;
    const Camera& camera_;
    // One row's search may ask about a few pixels many times.
    std::size_t row_ = 0;
    std::unordered_map<int, Fragment> fronts_;
};

// Clears `visible[i]` for each point that a disc hides. The points must be in view where it is set.
void hide_behind_discs(const Call& call, const Camera& camera, std::span<const glm::dvec3> points,
                       std::span<std::uint8_t> visible);

}  // namespace raypick::detail
