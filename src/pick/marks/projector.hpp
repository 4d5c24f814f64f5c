// One tree of marks at a time, as a camera draws it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/function_ref.hpp"
#include "batch/call.hpp"
#include "pick/camera/lens_distance.hpp"
#include "pick/clipper.hpp"
#include "pick/marks/depth_scale.hpp"
#include "pick/marks/stroke.hpp"

namespace raypick::detail {

// Each thread needs its own. The window only culls: what is drawn does not depend on it.
class MarkProjector {
public:
    MarkProjector(const Call& call, const Camera& camera);

    // The window has the pixel centres within `half` of `middle`.
    void set_window(const glm::dvec2& middle, const glm::dvec2& half);

    // `box` holds all of the tree, and nothing in it is drawn farther than `radius` from its place.
    void enter(const glm::dmat4& world_from_local, const bvh::Box& box, float radius);

    // Measures from the window's middle. A child that cannot reach it gets an infinite depth.
    void project(const bvh::Node& node, bvh::BoxesOnScreen& boxes) const;
    void project(const bvh::PointLeaf& leaf, bvh::PointsOnScreen& points) const;
    void for_each_stroke(const glm::dvec3& a, const glm::dvec3& b,
                         base::FunctionRef<void(const Stroke&)> visit) const;

    const DepthScale depths;

private:
    struct LensPoint {
        glm::dvec3 from_eye;
        StrokePoint seen;
        unsigned outside;  // There is a bit for each reason that it is not in view.
    };

    [[nodiscard]] LensPoint through_lens(const glm::dvec3& from_eye, double along) const;
    void halve(const LensPoint& a, const LensPoint& b, int halvings,
               base::FunctionRef<void(const Stroke&)> visit) const;

    const bvh::KernelTable& kernels_;
    const Projection& projection_;
    const LensOptics* lens_;
    std::optional<LensDistance> lens_distance_;
    Clipper sections_, clips_;
    glm::dvec2 middle_{0, 0}, half_{0, 0};

    glm::dmat4 eye_from_local_ = glm::dmat4(1);
    float radius_ = 0;
    std::vector<bvh::MarkCut> cuts_;
    bvh::MarkView view_;
};

}  // namespace raypick::detail
