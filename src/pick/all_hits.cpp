#include "raypick/all_hits.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "bvh/exact.hpp"
#include "bvh/parallel.hpp"
#include "pick/rows.hpp"
#include "raypick/camera.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

// The greatest t that a hit at the same point as one at `t` can have.
float last_t_of_point(float t) {
    return t * (1 + 4 * bvh::t_error) + 2 * std::numeric_limits<float>::min();
}

// The ends of an edge, in order, or a vertex twice.
using Seam = std::pair<bvh::Float3, bvh::Float3>;

// The edge or the vertex that the ray passes through, unless it hits the triangle's interior.
std::optional<Seam> seam_hit(const bvh::ObjectRay& ray, const bvh::Triangle& triangle) {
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

// Collects the hits of a run of rows as the kernels' filter, then sorts and merges them.
class HitCollector {
public:
    HitCollector(const Rows& rows, std::size_t first_row, std::size_t row_count,
                 std::size_t max_hits)
        : rows_(rows), first_row_(first_row), max_hits_(max_hits), starts_(row_count + 2) {
        raw_.reserve(2 * row_count + 8);
        if (max_hits != AllHitsOptions{}.max_hits) chains_.resize(row_count);
    }

    // Returns true, which ends the ray at this hit, only if nothing beyond it can be within the
    // cap.
    bool record(std::size_t row, const Hit& hit) {
        if (!rows_.filter_accepts(first_row_ + row, hit)) return false;
        raw_.push_back({hit, static_cast<std::uint32_t>(row)});
        ++starts_[row + 2];
        if (chains_.empty()) return false;

        Chain& chain = chains_[row];
        if (hit.t <= chain.last_t) return false;
        chain.last_t = last_t_of_point(hit.t);
        return ++chain.length >= max_hits_;
    }

    // Gives the hits of all the rows, and sets how many each has. `ray_of` takes a row of the call.
    std::vector<Hit> finish(bvh::FunctionRef<Ray(std::size_t)> ray_of,
                            std::span<std::size_t> counts) {
        // A counting sort, which leaves row i from starts_[i] to starts_[i + 1].
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        std::vector<Hit> hits(raw_.size());
        for (const Raw& raw : raw_) hits[starts_[raw.row + 1]++] = raw.hit;

        Hit* kept_end = hits.data();
        for (std::size_t row = 0; row < counts.size(); ++row) {
            std::span<Hit> of_row(hits.data() + starts_[row], hits.data() + starts_[row + 1]);
            if (of_row.size() > 1 && !sort_and_check_apart(of_row)) {
                of_row = of_row.first(merge(of_row, ray_of(first_row_ + row)));
            }
            counts[row] = std::min(of_row.size(), max_hits_);
            if (kept_end != of_row.data()) std::copy_n(of_row.data(), counts[row], kept_end);
            kept_end += counts[row];
        }
        hits.resize(static_cast<std::size_t>(kept_end - hits.data()));
        return hits;
    }

private:
    struct Raw {
        Hit hit;
        std::uint32_t row;
    };

    // Hits that came in order of t, too far apart to merge. The kernels go roughly from front to
    // back, so this soon proves that a row has enough.
    struct Chain {
        float last_t = -1;
        std::uint32_t length = 0;
    };

    static bool are_apart(std::span<const Hit> hits) {
        bool apart = true;
        for (std::size_t i = 1; i < hits.size(); ++i) {
            apart &= hits[i].t > last_t_of_point(hits[i - 1].t);
        }
        return apart;
    }

    // Returns true if no two are near enough to merge.
    static bool sort_and_check_apart(std::span<Hit> hits) {
        if (are_apart(hits)) return true;
        std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
            return std::tie(a.t, a.object, a.triangle) < std::tie(b.t, b.object, b.triangle);
        });
        return are_apart(hits);
    }

    // Moves the sorted hits that remain to the front, and returns their count.
    std::size_t merge(std::span<Hit> hits, const Ray& ray) {
        seams_.clear();
        for (std::size_t i = 0; i < hits.size(); ++i) {
            if (!may_merge(hits, i)) continue;
            const ObjectSpace space = object_space(rows_.scene(), hits[i].object);
            const auto seam =
                seam_hit(move_ray(space, ray), stored_triangle(space, hits[i].triangle));
            if (seam) seams_.push_back({hits[i].object, *seam, i});
        }
        std::sort(seams_.begin(), seams_.end());
        for (std::size_t i = 1; i < seams_.size(); ++i) {
            const SeamHit& previous = seams_[i - 1];
            if (seams_[i].object == previous.object && seams_[i].seam == previous.seam) {
                hits[seams_[i].index] = Hit{};
            }
        }
        return static_cast<std::size_t>(std::remove(hits.begin(), hits.end(), Hit{}) -
                                        hits.begin());
    }

    // False if no other hit of the object can be at the same point. It looks only so far, so that a
    // thousand coincident objects do not take quadratic time.
    static bool may_merge(std::span<const Hit> hits, std::size_t i) {
        constexpr std::size_t look = 8;
        if (hits[i].triangle == no_triangle) return false;
        for (std::size_t j = i + 1; j < hits.size() && hits[j].t <= last_t_of_point(hits[i].t);
             ++j) {
            if (hits[j].object == hits[i].object || j - i == look) return true;
        }
        for (std::size_t j = i; j-- > 0 && hits[i].t <= last_t_of_point(hits[j].t);) {
            if (hits[j].object == hits[i].object || i - j == look) return true;
        }
        return false;
    }

    struct SeamHit {
        ObjectId object;
        Seam seam;
        std::size_t index;

        bool operator<(const SeamHit& other) const {
            return std::tie(object, seam, index) < std::tie(other.object, other.seam, other.index);
        }
    };

    const Rows& rows_;
    std::size_t first_row_;
    std::size_t max_hits_;
    std::vector<Raw> raw_;
    std::vector<std::size_t> starts_;  // While recording, row i's count is at i + 2.
    std::vector<Chain> chains_;        // Empty without a cap.
    std::vector<SeamHit> seams_;
};

// `cast(begin, nearest, query)` is the nearest-hit query of as many rows as `nearest` has.
Lists<Hit> collect_all_hits(const Rows& rows, std::size_t count, std::size_t grain,
                            std::size_t max_hits,
                            bvh::FunctionRef<void(std::size_t, std::span<Hit>, const Query&)> cast,
                            bvh::FunctionRef<Ray(std::size_t)> ray_of) {
    Lists<Hit> lists;
    lists.offsets.resize(count + 1);
    if (max_hits == 0) return lists;

    std::vector<std::vector<Hit>> parts((count + grain - 1) / grain);
    bvh::parallel_for(count, grain, rows.query().threads, [&](std::size_t begin, std::size_t end) {
        HitCollector collector(rows, begin, end - begin, max_hits);
        Query query = rows.part(begin, end);
        query.filter = [&collector](std::size_t row, const Hit& hit) {
            return collector.record(row, hit);
        };
        std::vector<Hit> nearest(end - begin);
        cast(begin, nearest, query);
        parts[begin / grain] =
            collector.finish(ray_of, std::span(lists.offsets).subspan(begin + 1, end - begin));
    });

    join_parts(parts, lists);
    return lists;
}

// Enough runs to share out, each within what the kernels need to be quick.
std::size_t rows_per_run(std::size_t count, unsigned threads, std::size_t most) {
    constexpr std::size_t least = 1024;
    return std::clamp(count / (std::size_t{4} * bvh::thread_count(threads)), least, most);
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

std::vector<Hit> raycast_all(const Scene& scene, const Ray& ray, const AllHitsOptions& options,
                             const Query& query) {
    return raycast_all(scene, std::span(&ray, 1), options, query).items;
}

Lists<Hit> raycast_all(const Scene& scene, std::span<const Ray> rays, const AllHitsOptions& options,
                       const Query& query) {
    const simd::StandardRounding rounding;
    const detail::Rows rows(scene, query, rays.size(), "rays", rounding);
    return detail::collect_all_hits(
        rows, rays.size(), detail::rows_per_run(rays.size(), query.threads, 1 << 14),
        options.max_hits,
        [&](std::size_t begin, std::span<Hit> nearest, const Query& part) {
            raycast(scene, rays.subspan(begin, nearest.size()), nearest, part);
        },
        [&](std::size_t row) { return rays[row]; });
}

std::vector<Hit> pick_all(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                          const AllHitsOptions& options, const Query& query) {
    return pick_all(scene, camera, std::span(&pixel, 1), options, query).items;
}

Lists<Hit> pick_all(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
                    const AllHitsOptions& options, const Query& query) {
    const simd::StandardRounding rounding;
    const detail::Rows rows(scene, query, pixels.size(), "pixels", rounding);
    return detail::collect_all_hits(
        rows, pixels.size(), detail::rows_per_run(pixels.size(), query.threads, 1 << 18),
        options.max_hits,
        [&](std::size_t begin, std::span<Hit> nearest, const Query& part) {
            pick(scene, camera, pixels.subspan(begin, nearest.size()), nearest, part);
        },
        [&](std::size_t row) { return camera.ray(pixels[row]); });
}

}  // namespace raypick
