// The parts of the contract that the reference and the Embree backend both follow.
#pragma once

#include <cstddef>
#include <tuple>

#include "base/checks.hpp"
#include "base/linear.hpp"
#include "base/rounding.hpp"
#include "batch/call.hpp"
#include "bvh/intersect/contact.hpp"
#include "raypick/query.hpp"
#include "scene/object_space.hpp"

namespace raypick::oracle {

// False for a bad ray, and for one whose interval is empty.
inline bool can_hit(const Ray& ray) {
    const glm::vec3& d = ray.direction;
    return linear::is_finite(ray.origin) && linear::is_finite(d) &&
           (d.x != 0 || d.y != 0 || d.z != 0) && ray.t_min >= 0 && ray.t_min <= ray.t_max;
}

// Throws where the core does, so that no query has an answer on one side only, and for caps.
inline void check_query(const Scene& scene, const Query& query, std::size_t rows) {
    const detail::Call checked(scene, query, rows, "rays");
    if (checked.has_caps()) throw Error(ErrorCode::unsupported, "the oracle has no cap_sections");
}

// Whether the ray passes through the hit's triangle because it starts or ends there.
inline bool is_contact(const Scene& scene, const Query& query, std::size_t row, const Ray& ray,
                       const Hit& hit) {
    const bool skips_object = !query.skips.empty() && query.skips[row].object == hit.object;
    if (hit.triangle == no_triangle || !(query.from_surface || query.to_surface || skips_object))
        return false;
    const detail::ObjectSpace space = detail::object_space(scene, hit.object);
    const auto touches = [&](std::uint32_t triangle, float t) {
        return bvh::touches(*space.instance, world_triangle(*space.object, triangle),
                            *detail::for_kernels(&ray), t);
    };
    const bool from_surface =
        query.from_surface || (skips_object && touches(query.skips[row].triangle, 0));
    return (from_surface && touches(hit.triangle, 0)) ||
           (query.to_surface && ray.t_max != infinity && touches(hit.triangle, ray.t_max));
}

inline bool is_cut_out(const Scene& scene, const Hit& hit) {
    return hit.triangle != no_triangle && detail::committed_world(scene).has_cutouts &&
           detail::is_cut_out(*detail::object_space(scene, hit.object).instance, hit);
}

// Whether the query's culling, skip and filter let a hit stand. The filter runs in `callers_mode`.
inline bool lets_stand(const Query& query, std::size_t row, const Hit& hit, bool front,
                       base::RoundingMode callers_mode) {
    if (query.cull == (front ? Cull::front : Cull::back)) return false;
    if (!query.skips.empty() && query.skips[row].object == hit.object &&
        query.skips[row].triangle == hit.triangle) {
        return false;
    }
    if (!query.filter) return true;
    const base::ScopedRounding rounding(callers_mode);
    return query.filter(row, hit);
}

inline bool comes_before(const Hit& a, const Hit& b) {
    return std::tie(a.t, a.object, a.triangle) < std::tie(b.t, b.object, b.triangle);
}

}  // namespace raypick::oracle
