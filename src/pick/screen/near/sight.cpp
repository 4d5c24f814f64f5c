#include "pick/screen/near/sight.hpp"

#include <algorithm>
#include <cmath>

#include "base/cancel.hpp"
#include "batch/trace.hpp"
#include "bvh/intersect/contact.hpp"
#include "pick/camera/lens_optics.hpp"
#include "pick/camera/sight_ray.hpp"
#include "scene/object_space.hpp"
#include "scene/section_entry.hpp"

namespace raypick::detail {
namespace {

// Most searches end after fewer hidden points, and occluders would only slow them.
constexpr std::size_t hidden_before_occluders = 8;

// Says whether all that decides visibility is the same.
bool are_one_point(const Candidate& a, const Candidate& b) {
    return a.from_eye == b.from_eye && a.pixel == b.pixel && a.hit.t == b.hit.t &&
           a.hit.object == b.hit.object;
}

// Near a lens's end, rounding a pixel turns its ray without bound, so there no pixel is used.
Ray ray_to(const Camera& camera, const Candidate& candidate) {
    const LensOptics* lens = lens_of(camera);
    if (lens == nullptr) return camera.ray(pixel_in_viewport(camera, candidate.pixel));
    const glm::dvec3 direction = linear::normalised(candidate.from_eye);
    const double depth_per_t = lens->is_radial() ? 1 : linear::dot(direction, camera.forward());
    return {camera.eye(), linear::in_float(direction),
            static_cast<float>(lens->near / depth_per_t)};
}

}  // namespace

ScreenBox viewport_of(const Camera& camera) {
    return {{-0.5, -0.5}, {camera.width() - 0.5, camera.height() - 0.5}};
}

glm::vec2 pixel_in_viewport(const Camera& camera, const glm::dvec2& pixel) {
    const ScreenBox viewport = viewport_of(camera);
    const auto clamped = [](double x, double lo, double hi) {
        return std::clamp(static_cast<float>(x), static_cast<float>(lo),
                          std::nextafter(static_cast<float>(hi), -infinity));
    };
    return {clamped(pixel.x, viewport.lo.x, viewport.hi.x),
            clamped(pixel.y, viewport.lo.y, viewport.hi.y)};
}

Sight::Sight(const Call& call, const Camera& camera)
    : call_(call), camera_(camera), projection_(projection_of(camera)), occluders_(call, camera) {}

void Sight::start_row(std::size_t row) {
    row_ = row;
    hidden_count_ = 0;
    last_.reset();
    occluders_.clear();
}

bool Sight::sees(const Candidate& candidate) {
    if (!last_ || !are_one_point(*last_, candidate)) {
        saw_last_ =
            !occluders_.hide(candidate.from_eye, candidate.from_eye) && ray_reaches(candidate);
        last_ = candidate;
    }
    return saw_last_;
}

bool Sight::ray_reaches(const Candidate& candidate) {
    base::check_cancelled();  // One ray can take long, and its kernel does not check.
    Ray ray = ray_to(camera_, candidate);
    ray.t_max = std::min(ray.t_max, candidate.hit.t * (1 - bvh::t_error));
    const auto blocks = [&](std::size_t /*row*/, const bvh::Hit& found) {
        const Hit hit = from_kernels(found);
        return !call_.skips(row_, hit.object, hit.triangle) && hides(hit, ray, candidate) &&
               call_.filter_accepts(row_, hit);
    };
    const bvh::Conditions conditions{.filter = blocks};
    Call sight(call_, &conditions);
    // The ray's end is this search's own, and its skip is in `blocks`.
    const bool from_surface = call_.query.from_surface;
    sight.job.contacts = {
        .from_surface = from_surface, .at_origin = from_surface, .any = from_surface};
    if (hidden_count_ < hidden_before_occluders || call_.query.filter || call_.query.bounds_only ||
        from_surface) {
        const bool hidden = any_hit(sight, *for_kernels(&ray));
        hidden_count_ += hidden ? 1 : 0;
        return !hidden;
    }
    // The nearest triangle that hides the point has the longest shadow.
    const Hit hit = nearest_hit(sight, *for_kernels(&ray));
    if (hit && hit.triangle != cap_triangle &&
        object_space(call_.scene, hit.object).instance->cutouts == nullptr)
        occluders_.add(hit.object, hit.triangle);
    return !hit;
}

// The ray is rounded, so it passes a little beside the point. On a steep surface it can then
// meet the point's own triangles well in front of it. So a hit hides the point only if its
// plane also does, in double. No face hides a mark that lies on it.
bool Sight::hides(const Hit& hit, const Ray& ray, const Candidate& candidate) const {
    if (hit.triangle == no_triangle) return hit.object != candidate.hit.object;
    const ObjectSpace space = object_space(call_.scene, hit.object);
    const glm::dvec3 point = linear::add(projection_.eye, candidate.from_eye);
    if (hit.triangle == cap_triangle) {
        const auto entry = section_entry(ray, call_.query.section_planes);
        const std::optional<Ray> to_point = sight_ray(camera_, point);
        return entry && to_point && value_at(entry->plane, point) > 0 &&
               !ends_on_cap(*space.instance, *to_point, entry->plane);
    }
    if (object_in(call_.state, candidate.hit.object).marks) {
        const std::optional<Ray> to_point = sight_ray(camera_, point);
        if (to_point && bvh::touches(*space.instance, world_triangle(*space.object, hit.triangle),
                                     *for_kernels(&*to_point), to_point->t_max))
            return false;
    }
    const glm::dmat4 eye_from_stored = seen_from(projection_.eye, space.world_from_stored);
    const Facet facet = facet_from(stored_triangle(space, hit.triangle), hit.triangle);
    const auto vertex = [&](std::size_t i) {
        return linear::transform_point(eye_from_stored, facet.corners[i].point);
    };
    const glm::dvec3 a = vertex(0);
    const glm::dvec3 normal =
        linear::normalised(linear::cross(linear::sub(vertex(1), a), linear::sub(vertex(2), a)));
    const double start =
        linear::dot(normal, linear::sub(linear::sub(ray.origin, projection_.eye), a));
    const double end = linear::dot(normal, linear::sub(candidate.from_eye, a));
    // Rounding can make this much of a plane that holds the whole ray.
    const double noise = 0x1p-40 * (linear::length(a) + linear::length(candidate.from_eye));
    return start * end <= 0 && std::abs(end) > bvh::t_error * std::abs(start - end) + noise;
}

}  // namespace raypick::detail
