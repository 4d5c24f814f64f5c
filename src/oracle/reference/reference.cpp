#include "raypick/oracle/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/parallel.hpp"
#include "oracle/query_rules.hpp"
#include "oracle/reference/crossings.hpp"
#include "oracle/reference/describe.hpp"
#include "scene/mesh/flattened.hpp"
#include "scene/object_space.hpp"

namespace raypick::oracle {
namespace {

struct ListedObject {
    ObjectId id;
    std::uint32_t mask;
    detail::ObjectSpace space;
    const TriangleList* triangles;
};

bool keeps_bounds(const Hit& hit, double exact_t) {
    if (exact_t < 0) return hit.t < 0;
    if (std::signbit(hit.t)) return false;
    const double least = exact_t * (1 - double{bvh::t_error});
    const double most = exact_t * (1 + double{bvh::t_error});
    if (hit.t == infinity) return most > bvh::largest_float;

    constexpr double smallest_normal = std::numeric_limits<float>::min();
    const bool underflows = exact_t > 0 && least < smallest_normal && hit.t < smallest_normal;
    const bool inside = hit.u >= 0 && hit.v >= 0 && double{hit.u} + double{hit.v} <= 1;
    return inside && (underflows || (least <= hit.t && hit.t <= most));
}

// Gives t, u and v by the core's formulas, and checks them. They come from the moved ray and the
// stored triangle if those cross from the same side, unless the caller's ray is exactly on an edge.
RawHit solve(const ListedObject& object, const Ray& ray, const bvh::ObjectRay& moved,
             const bvh::Triangle& stored, const Crossing& crossing) {
    const bvh::Instance& instance = *object.space.instance;
    const bool anticlockwise_as_stored = crossing.anticlockwise != instance.mirrored;
    const auto rounded = exact_crossing(in_double(moved), bvh::in_double(stored));
    const glm::dvec3& weights = crossing.weights;
    const bool agree = rounded && rounded->anticlockwise == anticlockwise_as_stored &&
                       weights.x != 0 && weights.y != 0 && weights.z != 0;
    Hit hit =
        detail::from_kernels(agree ? bvh::kernels().solve_stored(moved, stored)
                                   : bvh::kernels().solve_in_world(
                                         bvh::line_of(*detail::for_kernels(&ray)),
                                         world_triangle(*object.space.object, crossing.triangle)));
    hit.object = object.id;
    hit.triangle = crossing.triangle;
    const double exact_t = agree ? rounded->t : crossing.t;
    if (!keeps_bounds(hit, exact_t)) {
        throw BrokenBound("for " + describe(ray) + ", the formula gives " + describe(hit) +
                          ", but the exact t is " + base::to_text(exact_t));
    }
    return {hit, exact_t, weights, anticlockwise_as_stored != instance.flipped};
}

// Hits anywhere along the ray's line.
void add_triangle_hits(const ListedObject& object, const Ray& ray, std::vector<RawHit>& hits) {
    const bvh::ObjectRay moved = detail::move_ray(object.space, ray);
    const glm::dmat4& transform = object.space.object->transform;
    const bool flattened = object.space.object->placement.flattened.has_value();
    if (!bvh::is_finite(moved) || (flattened && detail::leaves_no_area(transform))) return;
    for (const Crossing& crossing :
         object.triangles->crossings(bvh::line_of(*detail::for_kernels(&ray)), transform)) {
        // A vertex that only triangles with no area use may be stored as NaN.
        const bvh::Triangle stored = detail::stored_triangle(object.space, crossing.triangle);
        if (bvh::is_finite(stored)) hits.push_back(solve(object, ray, moved, stored, crossing));
    }
}

// The face that the ray enters or, if its interval starts inside, the face that it leaves.
void add_box_hit(ObjectId object, const Aabb& box, const Ray& ray, std::vector<RawHit>& hits) {
    if (box.empty()) return;
    double entry = -std::numeric_limits<double>::infinity();
    double exit = std::numeric_limits<double>::infinity();
    for (int axis = 0; axis < 3; ++axis) {
        const double to_low = box.min[axis] - ray.origin[axis];
        const double to_high = box.max[axis] - ray.origin[axis];
        const double speed = ray.direction[axis];
        if (speed != 0) {
            entry = std::max(entry, std::min(to_low / speed, to_high / speed));
            exit = std::min(exit, std::max(to_low / speed, to_high / speed));
        } else if (to_low > 0 || to_high < 0) {
            return;
        }
    }
    const bool enters = entry >= 0 && static_cast<float>(entry) >= ray.t_min;
    const double t = enters ? entry : exit;
    if (entry > exit || t < 0) return;
    hits.push_back({.hit = {.t = std::abs(static_cast<float>(t)), .object = object},
                    .exact_t = t,
                    .front = enters});
}

}  // namespace

struct Reference::State {
    Scene scene;
    std::unordered_map<Mesh, TriangleList> lists;
    std::vector<ListedObject> objects;
};

Reference::Reference(const Scene& scene) {
    const base::StandardRounding rounding;
    const auto state = std::make_shared<State>();
    state->scene = scene;
    detail::committed_world(state->scene);
    for (const ObjectId id : scene.objects()) {
        if (!scene.is_visible(id) || scene.kind(id) != ObjectKind::triangles) continue;
        const detail::ObjectSpace space = detail::object_space(state->scene, id);
        const Mesh mesh = scene.mesh(id);
        state->lists.try_emplace(mesh, mesh);
        state->objects.push_back({id, scene.mask(id), space, &state->lists.at(mesh)});
    }
    state_ = state;
}

const Scene& Reference::scene() const { return state_->scene; }

std::vector<RawHit> Reference::raw_hits(const Ray& ray, const Query& query, std::size_t row) const {
    const base::StandardRounding rounding;
    if (!query.skips.empty() && row >= query.skips.size()) {
        throw Error(ErrorCode::out_of_range, "there is no row " + std::to_string(row) + " among " +
                                                 std::to_string(query.skips.size()) + " skips");
    }
    check_query(state_->scene, query, query.skips.size());
    std::vector<RawHit> hits;
    if (!can_hit(ray)) return hits;
    const Ray cut = detail::cut_by_planes(ray, query.section_planes);
    if (!can_hit(cut)) return hits;

    for (const ListedObject& object : state_->objects) {
        if ((object.mask & query.mask) == 0) continue;
        if (query.bounds_only) {
            add_box_hit(object.id, state_->scene.world_bounds(object.id), cut, hits);
        } else {
            add_triangle_hits(object, cut, hits);
        }
    }
    std::erase_if(hits, [&](const RawHit& raw) {
        const float t = raw.hit.t;
        return t < cut.t_min || t > cut.t_max || t == infinity ||
               is_cut_out(state_->scene, raw.hit) ||
               is_contact(state_->scene, query, row, ray, raw.hit) ||
               !lets_stand(query, row, raw.hit, raw.front, rounding.outer());
    });
    std::sort(hits.begin(), hits.end(),
              [](const RawHit& a, const RawHit& b) { return comes_before(a.hit, b.hit); });
    return hits;
}

Hit Reference::raycast(const Ray& ray, const Query& query, std::size_t row) const {
    const std::vector<RawHit> hits = raw_hits(ray, query, row);
    return hits.empty() ? Hit{} : hits.front().hit;
}

std::vector<Hit> Reference::raycast(std::span<const Ray> rays, const Query& query) const {
    check_query(state_->scene, query, rays.size());
    std::vector<Hit> hits(rays.size());
    base::parallel_for(rays.size(), 64, query.threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) hits[row] = raycast(rays[row], query, row);
    });
    return hits;
}

}  // namespace raypick::oracle
