// One object at a time, as a camera sees it.
#pragma once

#include <array>
#include <span>

#include "pick/camera/projection.hpp"
#include "pick/clipper.hpp"
#include "pick/object_triangles.hpp"
#include "pick/screen/outline.hpp"
#include "raypick/query.hpp"

namespace raypick::detail {

// Points and boxes are in the space last entered. Each thread needs its own view.
class View {
public:
    View(const Camera& camera, const Query& query, const ScreenBox& window);

    void enter_top_level(const bvh::World& world);
    void enter(const ObjectTriangles& triangles);

    // The query's section planes.
    [[nodiscard]] Clipper& sections() { return sections_; }
    // The sides of the window, and the near and far planes: those of them that are flat.
    [[nodiscard]] Clipper& frustum() { return frustum_; }

    // This leads to world axes that have the eye as their origin.
    [[nodiscard]] const glm::dmat4& eye_from_local() const { return eye_from_local_; }
    [[nodiscard]] glm::dvec3 from_eye(const glm::dvec3& point) const {
        return linear::transform_point(eye_from_local_, point);
    }

    // Whether `Query::cull` removes the triangle. One that is seen edge-on stays, as a box does.
    [[nodiscard]] bool culls(const Facet& facet) const;

    // These three do not hold through a lens.
    //
    // The divisor of the projection. A point has a pixel only where this is positive.
    [[nodiscard]] double w_of(const glm::dvec3& point) const { return value_at(w_, point); }
    [[nodiscard]] glm::dvec2 pixel_of(const glm::dvec3& point) const {
        const double w = w_of(point);
        return {value_at(x_, point) / w, value_at(y_, point) / w};
    }

    // How much of the box projects into the region.
    [[nodiscard]] Overlap overlap(const Outline& outline, const bvh::Box& box) const;

    // Gives `corner` as a hit of the camera's ray through it.
    [[nodiscard]] Hit hit_at(const Corner& corner, std::uint32_t triangle) const;

private:
    void enter_space(const glm::dmat4& world_from_local);

    const Camera& camera_;
    const Projection& projection_;
    Cull cull_;
    Clipper sections_;
    Clipper frustum_;
    glm::dvec3 parallel_direction_;

    ObjectId object_ = no_object;
    // The sign that a culled triangle's world normal has along a ray, or 0.
    double culled_side_ = 0;
    glm::dmat4 eye_from_local_ = glm::dmat4(1);
    Plane x_{0};
    Plane y_{0};
    Plane w_{0};
};

}  // namespace raypick::detail
