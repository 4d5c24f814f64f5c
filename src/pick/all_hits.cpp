#include "raypick/all_hits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "bvh/parallel.hpp"
#include "pick/camera_state.hpp"
#include "pick/merge_hits.hpp"
#include "pick/rows.hpp"
#include "raypick/camera.hpp"
#include "scene/binning.hpp"
#include "scene/driver.hpp"
#include "scene/likeness.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

// The most hits of one row that are put in order without branches.
constexpr std::size_t most_ranked = 32;

// The place of each of the first `count` values of t, in nearly their order: the number of those
// before it. Compilers turn this into vector code. It reads all the lanes.
template <std::size_t lanes>
std::array<std::int32_t, lanes> ranks_of(const float* ts, std::size_t count) {
    // No t is negative, so they order as their bits do. The index in the low bits breaks ties.
    constexpr auto high_bits = -static_cast<std::int32_t>(lanes);
    std::array<std::int32_t, lanes> keys;
    std::memcpy(keys.data(), ts, sizeof keys);
#pragma GCC unroll 1
    for (std::int32_t i = 0; i < -high_bits; ++i) keys[i] = (keys[i] & high_bits) | i;
    std::array<std::int32_t, lanes> ranks{};
    for (std::size_t j = 0; j < count; ++j) {
        const std::int32_t key = keys[j];
#pragma GCC unroll 1
        for (std::size_t i = 0; i < lanes; ++i) ranks[i] += key < keys[i] ? 1 : 0;
    }
    return ranks;
}

// Collects the hits of a run of rows as the kernels' filter, then sorts and merges them. It keeps
// its memory from one run to the next.
class HitCollector {
public:
    HitCollector(const QueryRows& rows, std::size_t max_hits) : rows_(rows), max_hits_(max_hits) {}

    // `drive(call)` sends the rays of the rows from `begin` to `end` through the kernels.
    void collect(std::size_t begin, std::size_t end, Kernel kernel,
                 bvh::FunctionRef<void(const Call&)> drive) {
        const std::size_t count = end - begin;
        const bool capped = max_hits_ != AllHitsOptions{}.max_hits;
        first_row_ = begin;
        raw_count_ = 0;
        starts_.assign(count + 2, 0);
        chains_.assign(capped ? count : 0, {});

        const Query query = rows_.part(begin, end);
        Call call(rows_.scene(), query, count, {kernel});
        // Without a cap no ray ends early, so the kernels need not go from front to back.
        call.job.any_hit = !capped;
        blocked_.resize(capped ? 0 : count);
        nearest_.resize(capped ? count : 0);
        call.job.blocked = blocked_.data();
        call.job.hits = nearest_.data();
        const auto plain = [this](std::size_t row, const bvh::Hit& hit) {
            record(row, hit);
            return false;
        };
        const auto general = [this](std::size_t row, const bvh::Hit& hit) {
            if (rows_.skips(first_row_ + row, ObjectId{hit.object}, hit.triangle) ||
                !rows_.filter_accepts(first_row_ + row, from_kernels(hit))) {
                return false;
            }
            record(row, hit);
            return !chains_.empty() && has_enough(chains_[row], hit.t);
        };
        call.job.filter = plain;
        if (capped || rows_.query().filter || !query.skips.empty()) call.job.filter = general;
        drive(call);
    }

    // Gives the hits of the run, valid until the next, and sets how many each row has. `ray_of`
    // takes a row of the call.
    std::span<const Hit> finish(bvh::FunctionRef<Ray(std::size_t)> ray_of,
                                std::span<std::size_t> counts) {
        // A counting sort, which leaves row i from starts_[i] to starts_[i + 1].
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        if (by_row_.size() < raw_count_ + most_ranked) {
            by_row_.resize(raw_count_ + most_ranked);
            ts_by_row_.resize(by_row_.size());
            sorted_.resize(by_row_.size());
        }
        for (const Raw& raw : std::span(raw_).first(raw_count_)) {
            const std::size_t place = starts_[raw.row + 1]++;
            by_row_[place] = &raw;
            ts_by_row_[place] = raw.t;
        }

        Hit* end = sorted_.data();
        for (std::size_t row = 0; row < counts.size(); ++row) {
            std::span<Hit> hits(end, starts_[row + 1] - starts_[row]);
            copy_nearly_sorted(starts_[row], hits);
            if (!are_apart(hits)) {
                hits = hits.first(sort_and_merge(rows_.scene(), ray_of(first_row_ + row), hits));
            }
            counts[row] = std::min(hits.size(), max_hits_);
            end += counts[row];
        }
        return {sorted_.data(), end};
    }

private:
    // Not in a Hit's order, or compilers copy four fields in one load, which must then wait for the
    // kernel's four stores.
    struct Raw {
        float t;
        std::uint32_t row;
        float u;
        std::uint32_t triangle;
        float v;
        ObjectId object;
    };

    // Hits that came in order of t, too far apart to merge. The kernels go roughly from front to
    // back, so this soon proves that a row has enough.
    struct Chain {
        float last_t = -1;
        std::uint32_t length = 0;
    };

    void record(std::size_t row, const bvh::Hit& hit) {
        if (raw_count_ == raw_room_) [[unlikely]]
            grow();
        raw_[raw_count_++] = {hit.t, static_cast<std::uint32_t>(row),
                              hit.u, hit.triangle,
                              hit.v, ObjectId{hit.object}};
        ++starts_[row + 2];
    }

    [[gnu::noinline]] void grow() { raw_.resize(raw_room_ = 2 * raw_room_ + starts_.size() + 15); }

    void copy_nearly_sorted(std::size_t start, std::span<Hit> to) const {
        const auto copy = [&](const auto& place_of) {
            for (std::size_t i = 0; i < to.size(); ++i) {
                const Raw& raw = *by_row_[start + i];
                to[place_of(i)] = {raw.t, raw.u, raw.v, raw.triangle, raw.object};
            }
        };
        if (to.size() < 2 || to.size() > most_ranked) return copy([](std::size_t i) { return i; });
        if (to.size() <= 8) {
            const auto ranks = ranks_of<8>(&ts_by_row_[start], to.size());
            return copy([&](std::size_t i) { return ranks[i]; });
        }
        const auto ranks = ranks_of<most_ranked>(&ts_by_row_[start], to.size());
        copy([&](std::size_t i) { return ranks[i]; });
    }

    // True only if nothing beyond this hit can be within the cap, so that the ray may end at it.
    bool has_enough(Chain& chain, float t) const {
        if (t <= chain.last_t) return false;
        chain.last_t = last_t_of_point(t);
        return ++chain.length >= max_hits_;
    }

    const QueryRows& rows_;
    std::size_t max_hits_;
    std::size_t first_row_ = 0;
    // The kernels' own answers, which nothing reads.
    std::vector<bvh::Hit> nearest_;
    std::vector<std::uint8_t> blocked_;
    std::vector<Raw> raw_;
    std::size_t raw_count_ = 0;
    std::size_t raw_room_ = 0;
    std::vector<std::size_t> starts_;  // While recording, row i's count is at i + 2.
    std::vector<Chain> chains_;        // Empty without a cap.
    std::vector<const Raw*> by_row_;
    std::vector<float> ts_by_row_;
    std::vector<Hit> sorted_;
};

// The input of a call.
struct Batch {
    std::size_t count;
    // Sends the rays of the rows from `begin` to `end` through the kernels.
    bvh::FunctionRef<void(const Call&, std::size_t begin, std::size_t end)> drive;
    // How many of those rows to trace at a time.
    bvh::FunctionRef<std::size_t(std::size_t begin, std::size_t end)> run_length;
    bvh::FunctionRef<Ray(std::size_t row)> ray_of;
};

// Run lengths decide speed alone. Short runs keep their hits in the cache, but the driver can only
// make tiles of scattered pixels if it has many.
constexpr std::size_t cluster_rows = 64;
constexpr std::size_t unrelated_rows = 1 << 12;
constexpr std::size_t window_rows = 1 << 17;

// For rays that share an origin or a direction. If they come in clusters that are as dense as the
// whole, as squares of pixels do, sorting them together would only mix the clusters.
std::size_t run_of_alike_rays(std::size_t begin, std::size_t end, SpotSource spots_of) {
    const std::size_t clusters = (end - begin) / cluster_rows;
    if (clusters < 8) return window_rows;
    const float spacing = typical_spacing(begin, end - begin, spots_of);
    for (std::size_t i = 0; i < 3; ++i) {
        std::array<Spot, cluster_rows> spots;
        spots_of(begin + clusters * i / 3 * cluster_rows, 1, cluster_rows, spots.data());
        const auto is_near_first = [&](const Spot& spot) {
            return std::max(std::abs(spot.x - spots[0].x), std::abs(spot.y - spots[0].y)) <=
                   10 * spacing;
        };
        if (!std::all_of(spots.begin(), spots.end(), is_near_first)) return window_rows;
    }
    return cluster_rows;
}

struct RunPlan {
    std::size_t length = 0;
    Kernel kernel = Kernel::automatic;
};

RunPlan plan_runs(const Scene& scene, const Batch& batch, std::size_t begin, std::size_t end) {
    const std::size_t length = batch.run_length(begin, end);
    if (length != cluster_rows) return {length};

    // The driver judges a cluster where it first meets the scene. These rays go on to the far side,
    // and if they have parted by then, a tile is much slower than they are alone.
    std::array<Ray, cluster_rows> rays;
    for (std::size_t i = 0; i < rays.size(); ++i) rays[i] = batch.ray_of(begin + i);
    if (make_tight_packets(committed_world(scene), for_kernels(rays.data()), rays.size()))
        return {length};
    return {unrelated_rows, Kernel::interleaved};
}

// Grows towards the size that the rows so far suggest, so that a large result is seldom moved.
void append_hits(std::vector<Hit>& all, std::span<const Hit> hits, std::size_t rows_done,
                 std::size_t rows) {
    const std::size_t size = all.size() + hits.size();
    if (size > all.capacity()) {
        // With a quarter to spare, and not on the evidence of very few rows.
        const double guess = 1.25 * static_cast<double>(rows) / static_cast<double>(rows_done);
        const double growth = rows_done == rows ? 1 : guess > 128 ? 4 : guess;
        all.reserve(static_cast<std::size_t>(static_cast<double>(size) * growth));
    }
    all.insert(all.end(), hits.begin(), hits.end());
}

Lists<Hit> collect_all_hits(const QueryRows& rows, const Batch& batch, std::size_t max_hits) {
    Lists<Hit> lists;
    lists.offsets.resize(batch.count + 1);
    if (batch.count == 0 || max_hits == 0) return lists;

    // Each thread takes a few shares, which are whole clusters.
    constexpr std::size_t unit = 16 * cluster_rows;
    const std::size_t threads = batch.count <= unit ? 1 : bvh::thread_count(rows.query().threads);
    const std::size_t share =
        threads == 1 ? batch.count : (batch.count / (4 * threads * unit) + 1) * unit;
    std::vector<std::vector<Hit>> parts((batch.count + share - 1) / share);
    const auto collect_share = [&](std::size_t first, std::size_t last) {
        HitCollector collector(rows, max_hits);
        std::vector<Hit> part;
        RunPlan plan;
        for (std::size_t begin = first; begin < last; begin += plan.length) {
            if ((begin - first) % window_rows == 0) {
                plan = plan_runs(rows.scene(), batch, begin, std::min(last, begin + window_rows));
            }
            const std::size_t end = std::min(last, begin + plan.length);
            collector.collect(begin, end, plan.kernel,
                              [&](const Call& call) { batch.drive(call, begin, end); });
            const auto counts = std::span(lists.offsets).subspan(begin + 1, end - begin);
            append_hits(part, collector.finish(batch.ray_of, counts), end - first, last - first);
        }
        parts[first / share] = std::move(part);
    };
    bvh::parallel_for(batch.count, share, rows.query().threads, collect_share);
    join_parts(parts, lists);
    return lists;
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
    const detail::QueryRows rows(scene, query, rays.size(), "rays", rounding);
    const bvh::Ray* plain = detail::for_kernels(rays.data());
    const auto drive = [&](const detail::Call& call, std::size_t begin, std::size_t end) {
        drive_rays(call, plain + begin, end - begin);
    };
    const auto run_length = [&](std::size_t begin, std::size_t end) {
        const detail::Run run = detail::run_at(plain + begin, end - begin);
        if (2 * run.length < end - begin) return detail::unrelated_rows;
        return detail::run_of_alike_rays(
            begin, begin + run.length,
            [&](std::size_t first, std::size_t step, std::size_t count, detail::Spot* spots) {
                bvh::kernels().find_spots(plain[begin], run.shared, plain + first, step, count,
                                          spots);
            });
    };
    const auto ray_of = [&](std::size_t row) { return rays[row]; };
    return detail::collect_all_hits(rows, {rays.size(), drive, run_length, ray_of},
                                    options.max_hits);
}

std::vector<Hit> pick_all(const Scene& scene, const Camera& camera, glm::vec2 pixel,
                          const AllHitsOptions& options, const Query& query) {
    return pick_all(scene, camera, std::span(&pixel, 1), options, query).items;
}

Lists<Hit> pick_all(const Scene& scene, const Camera& camera, std::span<const glm::vec2> pixels,
                    const AllHitsOptions& options, const Query& query) {
    const simd::StandardRounding rounding;
    const detail::QueryRows rows(scene, query, pixels.size(), "pixels", rounding);
    const auto drive = [&](const detail::Call& call, std::size_t begin, std::size_t end) {
        drive_pixels(call, detail::grid_of(camera), detail::for_kernels(&pixels[begin]),
                     end - begin);
    };
    const auto spots_of = [&](std::size_t first, std::size_t step, std::size_t count,
                              detail::Spot* spots) {
        for (std::size_t i = 0; i < count; ++i)
            spots[i] = {pixels[first + i * step].x, pixels[first + i * step].y, 0};
    };
    const auto run_length = [&](std::size_t begin, std::size_t end) {
        return detail::run_of_alike_rays(begin, end, spots_of);
    };
    const auto ray_of = [&](std::size_t row) { return camera.ray(pixels[row]); };
    return detail::collect_all_hits(rows, {pixels.size(), drive, run_length, ray_of},
                                    options.max_hits);
}

}  // namespace raypick
