#include "pick/screen/view.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "pick/camera/lens_optics.hpp"

namespace raypick::detail {
namespace {

// The direction in which a parallel projection's pixel does not change, away from the eye.
glm::dvec3 direction_of_rays(const Projection& projection) {
    const glm::dvec3 line =
        linear::normalised(linear::cross(normal_of(projection.x), normal_of(projection.y)));
    return linear::scaled(line, linear::dot(line, projection.forward) < 0 ? -1 : 1);
}

// A lens's window has no flat sides, and a radial lens has no flat clips either.
std::vector<Plane> planes_of_view(const Camera& camera, const ScreenBox& window) {
    const Projection& projection = projection_of(camera);
    if (const LensOptics* lens = lens_of(camera)) {
        if (lens->is_radial()) return {};
        return {projection.near_plane, projection.far_plane};
    }
    const std::array<Plane, 6> planes = planes_around(projection, window.lo, window.hi);
    return {planes.begin(), planes.end()};
}

}  // namespace

View::View(const Camera& camera, const Query& query, const ScreenBox& window)
    : camera_(camera),
      projection_(projection_of(camera)),
      cull_(query.bounds_only ? Cull::none : query.cull),
      sections_(Clipper::Kind::section, query.section_planes),
      frustum_(Clipper::Kind::view, planes_of_view(camera, window)),
      parallel_direction_(direction_of_rays(projection_)) {}

void View::enter_space(const glm::dmat4& world_from_local) {
    eye_from_local_ = seen_from(projection_.eye, world_from_local);
    sections_.enter(world_from_local);
    frustum_.enter(eye_from_local_);
    x_ = pulled_back(projection_.x, eye_from_local_);
    y_ = pulled_back(projection_.y, eye_from_local_);
    w_ = pulled_back(projection_.w, eye_from_local_);
}

void View::enter_top_level(const bvh::World& world) { enter_space(world_from_top(world)); }

void View::enter(const ObjectTriangles& triangles) {
    enter_space(triangles.world_from_local);
    object_ = triangles.object;
    if (cull_ == Cull::none) return;
    const bool mirrored =
        (linear::determinant3(triangles.world_from_local) < 0) != triangles.flipped;
    culled_side_ = (cull_ == Cull::back) != mirrored ? 1 : -1;
}

bool View::culls(const Facet& facet) const {
    if (culled_side_ == 0 || facet.corner_count < 3) return false;
    const auto edge_to = [&](std::size_t corner) {
        return linear::transform_vector(
            eye_from_local_, linear::sub(facet.corners[corner].point, facet.corners[0].point));
    };
    const glm::dvec3 direction =
        projection_.parallel ? parallel_direction_ : from_eye(facet.corners[0].point);
    return linear::dot(linear::cross(edge_to(1), edge_to(2)), direction) * culled_side_ > 0;
}

Overlap View::overlap(const Outline& outline, const bvh::Box& box) const {
    // Away from the eye's plane, w cancels at most 20 of its 53 bits, so that the error of a pixel
    // in the image is far below the margin.
    constexpr double least_w = 0x1p-20;
    constexpr double margin_px = 0x1p-8;
    if (!(lowest_in(w_, box) > least_w * (highest_in(w_, box) + std::abs(w_.w)))) {
        return Overlap::some;
    }
    std::array<glm::dvec2, 8> pixels;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto side = [&](std::size_t axis) {
            return (i >> axis & 1) != 0 ? box.hi[axis] : box.lo[axis];
        };
        pixels[i] = pixel_of({side(0), side(1), side(2)});
    }
    return outline.overlap(grown(box_around(pixels), margin_px));
}

Hit View::hit_at(const Corner& corner, std::uint32_t triangle) const {
    const glm::dvec3 point = from_eye(corner.point);
    double t = 0;
    if (projection_.parallel) {
        const glm::dvec2 pixel = pixel_of(corner.point);
        const Ray ray = camera_.ray({static_cast<float>(pixel.x), static_cast<float>(pixel.y)});
        const glm::dvec3 origin = linear::sub(ray.origin, projection_.eye);
        t = std::max(0.0, linear::dot(linear::sub(point, origin), parallel_direction_));
    } else {
        t = linear::length(point);
    }
    return hit_from(t, corner, triangle, object_);
}

}  // namespace raypick::detail
