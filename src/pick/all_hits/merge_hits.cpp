#include "pick/all_hits/merge_hits.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bvh/hit_log.hpp"
#include "bvh/intersect/triangle_exact.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

using bvh::last_t_of_point;

// The ends of an edge, in order, or a vertex twice.
using Seam = std::pair<bvh::Double3, bvh::Double3>;

// The edge or the vertex that the ray passes through, unless it hits the triangle's interior.
std::optional<Seam> seam_hit(const bvh::Line& ray, const bvh::DoubleTriangle& triangle) {
    std::array<bool, 3> on_edge{};  // Edge i runs from vertex i to the next.
    for (std::size_t i = 0; i < 3; ++i) {
        on_edge[i] = bvh::edge_sign(ray, triangle[i], triangle[(i + 1) % 3]) == 0;
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (on_edge[i] && on_edge[(i + 2) % 3]) return Seam(triangle[i], triangle[i]);
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (on_edge[i]) return Seam(std::minmax(triangle[i], triangle[(i + 1) % 3]));
    }
    return {};
}

struct SeamHit {
    ObjectId object;
    Seam seam;
    std::size_t index;

    bool operator<(const SeamHit& other) const {
        return std::tie(object, seam, index) < std::tie(other.object, other.seam, other.index);
    }
};

// False if no other hit of the object can be at the same point. It looks only so far, so that a
// thousand coincident objects do not take quadratic time.
bool may_merge(std::span<const Hit> hits, std::size_t i) {
    constexpr std::size_t look = 8;
    if (hits[i].triangle == no_triangle) return false;
    for (std::size_t j = i + 1; j < hits.size() && hits[j].t <= last_t_of_point(hits[i].t); ++j) {
        if (hits[j].object == hits[i].object || j - i == look) return true;
    }
    for (std::size_t j = i; j-- > 0 && hits[i].t <= last_t_of_point(hits[j].t);) {
        if (hits[j].object == hits[i].object || i - j == look) return true;
    }
    return false;
}

}  // namespace

std::size_t sort_without_repeats(std::span<Hit> hits) {
    constexpr std::size_t most_inserted = 32;
    const auto before = [](const Hit& a, const Hit& b) {
        return std::tie(a.t, a.object, a.triangle) < std::tie(b.t, b.object, b.triangle);
    };
    if (hits.size() > most_inserted) std::sort(hits.begin(), hits.end(), before);
    std::size_t count = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const Hit hit = hits[i];
        std::size_t place = count;
        while (place > 0 && before(hit, hits[place - 1])) --place;
        if (place > 0 && !before(hits[place - 1], hit)) continue;
        for (std::size_t j = count++; j > place; --j) hits[j] = hits[j - 1];
        hits[place] = hit;
    }
    return count;
}

std::size_t merge_hits(const Scene& scene, const Ray& ray, std::span<Hit> hits) {
    std::vector<SeamHit> seams;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (!may_merge(hits, i)) continue;
        const ObjectSpace space = object_space(scene, hits[i].object);
        const auto seam = seam_hit(bvh::line_of(*for_kernels(&ray)),
                                   world_triangle(*space.object, hits[i].triangle));
        if (seam) seams.push_back({hits[i].object, *seam, i});
    }
    std::sort(seams.begin(), seams.end());
    for (std::size_t i = 1; i < seams.size(); ++i) {
        const SeamHit& previous = seams[i - 1];
        if (seams[i].object == previous.object && seams[i].seam == previous.seam) {
            hits[seams[i].index] = Hit{};
        }
    }
    return static_cast<std::size_t>(std::remove(hits.begin(), hits.end(), Hit{}) - hits.begin());
}

}  // namespace raypick::detail
