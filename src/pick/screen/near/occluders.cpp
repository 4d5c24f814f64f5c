#include "pick/screen/near/occluders.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "bvh/intersect/contact.hpp"
#include "pick/camera/camera_state.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

// Every box that is not hidden is tested against them all.
constexpr std::size_t most_occluders = 24;

// Gives the most that a field of the camera's rays varies by, across the image.
template <class Vector>
double spread_of(const bvh::Affine<Vector>& field, const bvh::RayGrid& grid) {
    return linear::length(vector_of(field.per_x)) * grid.width +
           linear::length(vector_of(field.per_y)) * grid.height;
}

// These bound, for the camera's rays to one triangle, their length and how far one strays from the
// exact line of sight on its way.
struct SightErrors {
    double length;
    double stray;
};

// Rounding a pixel and making its ray cost under 8 u of the terms' sizes. Moving the ray into the
// object costs what `margin_per_distance` says, which is doubled here to be a Euclidean distance.
SightErrors sight_errors(const bvh::RayGrid& grid, const bvh::World& world, const glm::dvec3& eye,
                         const std::array<glm::dvec3, 3>& corners, const glm::dvec3& anchor) {
    const glm::dvec3 origin = linear::sub(vector_of(grid.origin.at_centre), eye);
    const double spread = spread_of(grid.origin, grid);
    const auto distance_to = [&](const glm::dvec3& point) {
        return linear::length(linear::sub(point, origin)) + spread;
    };
    const double length =
        std::max({distance_to(corners[0]), distance_to(corners[1]), distance_to(corners[2])});
    const double direction_size =
        grid.lens != nullptr
            ? 1
            : linear::length(vector_of(grid.direction.at_centre)) + spread_of(grid.direction, grid);
    return {length, 8 * bvh::roundoff * (direction_size * length + spread) +
                        0x1p-50 * linear::length(eye) +
                        2 * world.margin_per_distance * (length + distance_to(anchor))};
}

}  // namespace

Occluders::Occluders(const Call& call, const Camera& camera) : call_(call), camera_(camera) {}

// The line of sight to a point crosses the triangle's plane at q, and the rounded ray within
// `stray / cosine` of q. The point is hidden if q is well inside the edges, the near plane and the
// sections, and the point is well beyond the plane. Each of these is a plane that the point must be
// inside.
Occluders::Occluder Occluders::shadow_of(ObjectId object, std::uint32_t triangle) const {
    using namespace linear;
    const Projection& projection = projection_of(camera_);
    const bvh::RayGrid& grid = grid_of(camera_);
    const ObjectSpace space = object_space(call_.scene, object);
    const glm::dmat4 eye_from_stored = seen_from(projection.eye, space.world_from_stored);
    const bvh::Triangle stored = stored_triangle(space, triangle);
    std::array<glm::dvec3, 3> corners{};
    for (std::size_t i = 0; i < 3; ++i)
        corners[i] = transform_point(eye_from_stored, vector_of(stored[i]));
    auto [length, stray] =
        sight_errors(grid, *call_.job.world, projection.eye, corners, column(eye_from_stored, 3));
    stray += space.object->placement.world_error;

    const glm::dvec3 normal =
        normalised(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    const glm::dvec3 direction = vector_of(grid.direction.at_centre);
    const double facing =
        projection.parallel ? dot(normal, direction) : dot(normal, corners[0]) / length;
    const double cosine = std::abs(facing);  // No ray meets the triangle at a lesser one.
    const glm::dvec3 away = scaled(normal, facing < 0 ? -1 : 1);
    const double height = dot(away, corners[0]);
    const Plane beyond = plane_from(away, -height);

    Occluder occluder{object, triangle, world_triangle(*space.object, triangle), facing < 0, {}};
    const auto keep_q_inside = [&](Plane plane, double margin) {
        plane.w -= margin;
        occluder.shadow.push_back(
            projection.parallel
                ? combine(1, plane, -dot(normal_of(plane), direction) / cosine, beyond)
                : combine(height, plane_from(normal_of(plane), 0), plane.w, plane_from(away, 0)));
    };
    // Rounding may halve a ray's cosine. Where it could do more, this is wider than the triangle.
    const double margin = 2 * stray / cosine;
    for (std::size_t i = 0; i < 3; ++i) {
        const glm::dvec3 inward = normalised(cross(normal, sub(corners[(i + 1) % 3], corners[i])));
        keep_q_inside(plane_from(inward, -dot(inward, corners[i])), margin);
    }
    // The rest are decided by t. Its error counts once for the hit and once in the rule of what
    // hides, and the rest covers rounding.
    const double t_margin = 2.125 * bvh::t_error * length;
    // A mark that lies on the triangle is not hidden by it.
    const double contact =
        call_.state.marks.empty()
            ? 0
            : 1.25 * (space.instance->contact.tolerance + bvh::contact_per_length * length);
    occluder.shadow.push_back(plane_from(away, -height - (margin + t_margin) * cosine - contact));
    if (const LensOptics* lens = lens_of(camera_); lens != nullptr && lens->is_radial()) {
        // All of the plane must lie beyond the distance at which rays begin.
        occluder.shadow.emplace_back(0, 0, 0, height - lens->near - (margin + t_margin));
    } else {
        keep_q_inside(projection.near_plane, margin + t_margin);
    }
    for (const Plane& section : call_.query.section_planes)
        keep_q_inside(unit_plane(relative_to(section, projection.eye)), margin + t_margin);
    return occluder;
}

// No ray passes between two triangles of one mesh that share an edge. If they lie on opposite sides
// of it on screen, what is inside all their other planes is hidden by one or the other. This saves
// searching the whole length of a wall's diagonal. Gives nothing if the two are not such a pair.
std::vector<Plane> Occluders::joined_shadows(const Occluder& one, const Occluder& other) {
    if (one.object != other.object || other.triangle == no_triangle) return {};
    for (std::ptrdiff_t i = 0; i < 3; ++i) {
        for (std::ptrdiff_t j = 0; j < 3; ++j) {
            auto edge = std::pair(other.corners[j], other.corners[(j + 1) % 3]);
            if (one.faces_eye == other.faces_eye) std::swap(edge.first, edge.second);
            if (edge != std::pair(one.corners[i], one.corners[(i + 1) % 3])) continue;
            std::vector<Plane> planes = one.shadow;
            planes.insert(planes.end(), other.shadow.begin(), other.shadow.end());
            planes.erase(planes.begin() + std::ssize(one.shadow) + j);
            planes.erase(planes.begin() + i);
            return planes;
        }
    }
    return {};
}

void Occluders::add(ObjectId object, std::uint32_t triangle) {
    const auto is_same = [&](const Occluder& known) {
        return known.object == object && known.triangle == triangle;
    };
    if (std::any_of(occluders_.begin(), occluders_.end(), is_same)) return;

    std::vector<Occluder> added{shadow_of(object, triangle)};
    for (const Occluder& known : occluders_) {
        std::vector<Plane> shadow = joined_shadows(added[0], known);
        if (!shadow.empty()) added.push_back({object, no_triangle, {}, false, std::move(shadow)});
    }
    occluders_.insert(occluders_.begin(), std::move_iterator(added.begin()),
                      std::move_iterator(added.end()));
    occluders_.resize(std::min(occluders_.size(), most_occluders));
}

// A triangle that is seen edge-on has planes of NaN, which hold nothing.
template <class Lowest>
bool Occluders::any_holds(const Lowest& lowest) {
    const auto found =
        std::find_if(occluders_.begin(), occluders_.end(), [&](const Occluder& each) {
            return std::all_of(each.shadow.begin(), each.shadow.end(),
                               [&](const Plane& plane) { return lowest(plane) > 0; });
        });
    if (found == occluders_.end()) return false;
    std::rotate(occluders_.begin(), found, found + 1);
    return true;
}

bool Occluders::hide(const bvh::Box& box, const glm::dmat4& eye_from_local) {
    return any_holds(
        [&](const Plane& plane) { return lowest_in(pulled_back(plane, eye_from_local), box); });
}

bool Occluders::hide(const glm::dvec3& a, const glm::dvec3& b) {
    return any_holds(
        [&](const Plane& plane) { return std::min(value_at(plane, a), value_at(plane, b)); });
}

}  // namespace raypick::detail
