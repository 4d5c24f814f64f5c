#include "embree_recipes.hpp"

#include <tbb/global_control.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "oracle/embree/slots.hpp"
#include "oracle/query_rules.hpp"

namespace raypick::bench {
namespace {

using namespace oracle::embree;

// A list for each lane, found by the ray's id.
using Collected = std::array<std::vector<Hit>, 8>;

void collect_hits(const RTCFilterFunctionNArguments* arguments) {
    Collected& collected = *static_cast<Collected*>(Caller::data_of(*arguments));
    const unsigned n = arguments->N;
    for (unsigned i = 0; i < n; ++i) {
        if (arguments->valid[i] == 0) continue;
        arguments->valid[i] = 0;
        collected[RTCRayN_id(arguments->ray, n, i)].push_back(
            to_hit(RTCRayN_tfar(arguments->ray, n, i), rtcGetHitFromHitN(arguments->hit, n, i)));
    }
}

template <class Slot>
Lists<Hit> all_hits_in_slots(const Tree& tree, std::span<const Ray> rays) {
    constexpr std::size_t lanes = lanes_of<Slot>();
    const base::ScopedRounding flush(base::flushing_mode);
    Collected collected;
    Caller caller(lanes > 1, collect_hits, &collected);
    Lists<Hit> lists;
    lists.offsets.reserve(rays.size() + 1);
    Slot slot{};
    for (std::size_t first = 0; first < rays.size(); first += lanes) {
        for (unsigned i = 0; i < lanes; ++i) {
            RTCRay ray = to_embree(rays[std::min(first + i, rays.size() - 1)], tree.input->centre);
            ray.id = i;
            put(slot, i, ray);
            collected[i].clear();
        }
        trace_slot(caller, tree.scene.get(), slot);
        for (std::size_t i = 0; i < std::min(lanes, rays.size() - first); ++i) {
            std::vector<Hit>& hits = collected[i];
            std::sort(hits.begin(), hits.end(),
                      [](const Hit& a, const Hit& b) { return oracle::comes_before(a, b); });
            // A tree of high quality may hold a triangle in several leaves.
            lists.items.insert(lists.items.end(), hits.begin(),
                               std::unique(hits.begin(), hits.end()));
            lists.offsets.push_back(lists.items.size());
        }
    }
    return lists;
}

// From the origin to a triangle, by finding which of its corners, edges or face is nearest.
float squared_distance(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    const auto square = [](const glm::vec3& v) { return glm::dot(v, v); };
    const glm::vec3 ab = b - a;
    const glm::vec3 ac = c - a;
    // How far the origin is from each corner, along `ab` and along `ac`.
    const glm::vec2 from_a{-glm::dot(ab, a), -glm::dot(ac, a)};
    if (from_a.x <= 0 && from_a.y <= 0) return square(a);
    const glm::vec2 from_b{-glm::dot(ab, b), -glm::dot(ac, b)};
    if (from_b.x >= 0 && from_b.y <= from_b.x) return square(b);
    const glm::vec2 from_c{-glm::dot(ab, c), -glm::dot(ac, c)};
    if (from_c.y >= 0 && from_c.x <= from_c.y) return square(c);

    const float weight_c = from_a.x * from_b.y - from_b.x * from_a.y;
    if (weight_c <= 0 && from_a.x >= 0 && from_b.x <= 0) {
        return square(a + ab * (from_a.x / (from_a.x - from_b.x)));
    }
    const float weight_b = from_c.x * from_a.y - from_a.x * from_c.y;
    if (weight_b <= 0 && from_a.y >= 0 && from_c.y <= 0) {
        return square(a + ac * (from_a.y / (from_a.y - from_c.y)));
    }
    const float weight_a = from_b.x * from_c.y - from_c.x * from_b.y;
    const float past_b = from_b.y - from_b.x;
    const float short_of_c = from_c.x - from_c.y;
    if (weight_a <= 0 && past_b >= 0 && short_of_c >= 0) {
        return square(b + (c - b) * (past_b / (past_b + short_of_c)));
    }
    return square(a + (ab * weight_b + ac * weight_c) / (weight_a + weight_b + weight_c));
}

struct TriangleArrays {
    const glm::vec3* positions = nullptr;
    const glm::uvec3* triangles = nullptr;
};

bool shrink_radius(RTCPointQueryFunctionArguments* arguments) {
    const RTCPointQueryContext& context = *arguments->context;
    RTCPointQuery& query = *arguments->query;
    const bool in_instance = context.instStackSize > 0;
    const TriangleArrays& arrays = static_cast<const TriangleArrays*>(
        arguments->userPtr)[in_instance ? context.instID[0] : arguments->geomID];
    const auto corner = [&](int i) {
        glm::vec3 p = arrays.positions[arrays.triangles[arguments->primID][i]];
        if (in_instance) {
            const float* m = context.inst2world[0];
            p = {m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                 m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                 m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
        }
        return p - glm::vec3(query.x, query.y, query.z);
    };
    const float square = squared_distance(corner(0), corner(1), corner(2));
    if (!(square < query.radius * query.radius)) return false;
    query.radius = std::sqrt(square);
    return true;
}

}  // namespace

Lists<Hit> embree_all_hits(const Tree& tree, std::span<const Ray> rays, bool as_packets) {
    return as_packets ? all_hits_in_slots<RTCRayHit8>(tree, rays)
                      : all_hits_in_slots<RTCRayHit>(tree, rays);
}

void embree_distances(const Tree& tree, std::span<const glm::dvec3> points, float first_radius,
                      std::span<float> distances) {
    const oracle::EmbreeInput& input = *tree.input;
    std::vector<TriangleArrays> by_id(input.mirrored.size());
    for (const oracle::EmbreeInput::Object& object : input.objects) {
        const oracle::EmbreeInput::Part& part = input.parts[object.part];
        by_id[static_cast<std::size_t>(object.id)] = {part.positions.data(),
                                                      part.mesh.triangles().data()};
    }
    const base::ScopedRounding flush(base::flushing_mode);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec3 point = points[i] - input.centre;
        RTCPointQuery query{point.x, point.y, point.z, 0, first_radius};
        RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        while (!rtcPointQuery(tree.scene.get(), &query, &context, shrink_radius, by_id.data())) {
            query.radius *= 2;
        }
        distances[i] = query.radius;
    }
}

void embree_move(const Tree& tree, std::span<const std::array<float, 12>> transforms) {
    for (unsigned id = 0; id < transforms.size(); ++id) {
        RTCGeometry instance = rtcGetGeometry(tree.scene.get(), id);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                                transforms[id].data());
        rtcCommitGeometry(instance);
    }
}

void embree_commit(const Tree& tree) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    const base::ScopedRounding flush(base::flushing_mode);
    rtcCommitScene(tree.scene.get());
}

}  // namespace raypick::bench
