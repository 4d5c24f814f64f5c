#include <algorithm>
#include <array>
#include <cmath>
#include <exception>

#include "oracle/embree/api.hpp"
#include "oracle/embree/tree.hpp"
#include "oracle/query_rules.hpp"
#include "scene/object_space.hpp"

namespace raypick::oracle::embree {
namespace {

struct FilterState {
    const Tree& tree;
    const Scene& scene;
    const Ray& ray;
    const Query& query;
    std::size_t row;
    base::RoundingMode callers_mode;
    std::exception_ptr failure = nullptr;  // It must not unwind through Embree.
};

void filter_by_query(const RTCFilterFunctionNArguments* arguments) {
    auto& state = *static_cast<FilterState*>(Caller::data_of(*arguments));
    // Both are in the space of the triangle's own vertices, and `tfar` is the hit's t.
    const RTCRay ray = rtcGetRayFromRayN(arguments->ray, arguments->N, 0);
    const RTCHit found = rtcGetHitFromHitN(arguments->hit, arguments->N, 0);
    const Hit hit = to_hit(ray.tfar, found);
    const bool anticlockwise =
        linear::dot({ray.dir_x, ray.dir_y, ray.dir_z}, {found.Ng_x, found.Ng_y, found.Ng_z}) < 0;
    const bool mirrored = state.tree.input->mirrored[static_cast<std::size_t>(hit.object)];
    try {
        if (is_cut_out(state.scene, hit) ||
            !lets_stand(state.query, state.row, hit, anticlockwise != mirrored,
                        state.callers_mode) ||
            is_contact(state.scene, state.query, state.row, state.ray, hit)) {
            arguments->valid[0] = 0;
        }
    } catch (...) {
        state.failure = std::current_exception();
    }
}

// Embree's behaviour is undefined for larger values.
bool is_in_embrees_range(const RTCRay& ray) {
    const std::array values{ray.org_x, ray.org_y, ray.org_z, ray.dir_x, ray.dir_y, ray.dir_z};
    return std::all_of(values.begin(), values.end(), [](float x) { return std::abs(x) < 1.8e18F; });
}

// `target` holds `slot`, or is it. Returns false for a ray that Embree must not be given.
template <class Target>
bool trace_one(Target& target, RTCRay& slot, FilterState state) {
    const Ray& ray = state.ray;
    const Query& query = state.query;
    if (!can_hit(ray)) return false;
    const Ray cut = detail::cut_by_planes(ray, query.section_planes);
    slot = to_embree(cut, state.tree.input->centre, query.mask);
    if (!can_hit(cut) || !is_in_embrees_range(slot)) return false;

    const bool filtered = query.cull != Cull::none || !query.skips.empty() || query.filter ||
                          query.from_surface || query.to_surface ||
                          detail::committed_world(state.scene).has_cutouts;
    const base::ScopedRounding flush(base::flushing_mode);
    Caller(false, filtered ? filter_by_query : nullptr, &state)
        .trace(state.tree.scene.get(), target);
    if (state.failure) std::rethrow_exception(state.failure);
    return true;
}

}  // namespace

Hit nearest_hit(const Tree& tree, const Scene& scene, const Ray& ray, const Query& query,
                std::size_t row, base::RoundingMode callers_mode) {
    RTCRayHit result{};
    result.hit.geomID = result.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    trace_one(result, result.ray, {tree, scene, ray, query, row, callers_mode});
    return to_hit(result.ray.tfar, result.hit);
}

bool any_hit(const Tree& tree, const Scene& scene, const Ray& ray, const Query& query,
             std::size_t row, base::RoundingMode callers_mode) {
    RTCRay result{};
    return trace_one(result, result, {tree, scene, ray, query, row, callers_mode}) &&
           result.tfar < 0;
}

}  // namespace raypick::oracle::embree
