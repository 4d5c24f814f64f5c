// Occlusion culling: a few triangles that have hidden something, and what else they surely hide.
#pragma once

#include <cstdint>
#include <vector>

#include "batch/call.hpp"
#include "pick/camera/projection.hpp"
#include "pick/object_triangles.hpp"

namespace raypick::detail {

// A triangle's shadow is the convex volume behind it, shrunk by all that rounding can move a ray.
// So `Sight` would find every point of it hidden, and culling changes no answer. That holds only
// for a query with no filter, as a filter may let a ray through one part of a triangle.
class Occluders {
public:
    Occluders(const Call& call, const Camera& camera);

    void clear() { occluders_.clear(); }

    // A ray of the camera must have stopped at this triangle.
    void add(ObjectId object, std::uint32_t triangle);

    // These are true only if one shadow holds all of the box, or of the segment. Its ends are
    // relative to the eye.
    bool hide(const bvh::Box& box, const glm::dmat4& eye_from_local);
    bool hide(const glm::dvec3& a, const glm::dvec3& b);

private:
    struct Occluder {
        ObjectId object;
        std::uint32_t triangle;  // This is `no_triangle` for a pair.
        bvh::DoubleTriangle corners;
        bool faces_eye;
        // They take `point - eye`. For one triangle, the first three are those of its edges.
        std::vector<Plane> shadow;
    };

    [[nodiscard]] Occluder shadow_of(ObjectId object, std::uint32_t triangle) const;
    static std::vector<Plane> joined_shadows(const Occluder& one, const Occluder& other);

    template <class Lowest>
    bool any_holds(const Lowest& lowest);

    const Call& call_;
    const Camera& camera_;
    std::vector<Occluder> occluders_;  // The latest to be of use comes first.
};

}  // namespace raypick::detail
