// What a camera could see of a scene.
#pragma once

#include <vector>

#include "base/function_ref.hpp"
#include "raypick/scene.hpp"

namespace raypick::cli {

// A triangle with no area cannot be hit, so it has no say in the view or the shading.
class VisibleModel {
public:
    explicit VisibleModel(const Scene& scene);

    [[nodiscard]] const Aabb& bounds() const { return bounds_; }

    // Calls `visit` with points whose hull holds it all.
    void visit_outline(base::FunctionRef<void(const glm::dvec3&)> visit) const;

private:
    struct Shown {
        ObjectId object;
        Aabb own_bounds;
    };

    const Scene& scene_;
    std::vector<Shown> shown_;
    Aabb bounds_;
};

}  // namespace raypick::cli
