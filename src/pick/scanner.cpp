#include "pick/scanner.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/access.hpp"
#include "base/buffer.hpp"
#include "base/checks.hpp"
#include "base/linear.hpp"
#include "base/parallel.hpp"
#include "batch/fan_balance.hpp"
#include "batch/order/sorted_directions.hpp"
#include "batch/run_kernels.hpp"
#include "batch/section_caps.hpp"

namespace raypick::detail {
namespace {

// The rays of a smaller pattern are traced with those of the next poses.
constexpr std::size_t least_pattern = 64;

constexpr std::size_t rays_per_scan_task = 4096;

// A run of directions is traced at this many poses in a row, since those of a trajectory see much
// the same part of the scene, which then stays in the cache.
constexpr std::size_t poses_per_group = 32;

// This is a scanner at all its poses.
class Sweeps {
public:
    Sweeps(const Scanner& scanner, std::span<const glm::dmat4> poses, const ScanOptions& options)
        : pattern_(Access::state(scanner)->pattern()),
          size_(scanner.size()),
          poses_(poses),
          options_(options) {}

    [[nodiscard]] bvh::Sweep at(std::size_t pose) const {
        const auto column = [&](int i) { return doubles_of(linear::column(poses_[pose], i)); };
        return {pattern_,       {column(0), column(1), column(2)},
                column(3),      options_.t_min,
                options_.t_max, pose * size_};
    }

    // Writes the rays of `count` rows, from `first` on.
    void get_rays(const bvh::KernelTable& kernels, std::size_t first, std::size_t count,
                  bvh::Ray* rays) const {
        for (std::size_t row = first; row < first + count;) {
            const std::size_t some = std::min(first + count - row, size_ - row % size_);
            kernels.make_sweep_rays(at(row / size_), {row, nullptr, static_cast<unsigned>(some)},
                                    rays + (row - first));
            row += some;
        }
    }

private:
    bvh::RayPattern pattern_;
    std::size_t size_;
    std::span<const glm::dmat4> poses_;
    ScanOptions options_;
};

void check_poses(std::span<const glm::dmat4> poses) {
    for (std::size_t i = 0; i < poses.size(); ++i) {
        if (!linear::is_affine(poses[i]))
            base::reject_not_affine(poses[i], "pose " + std::to_string(i));
    }
}

std::size_t ray_count_of(const Scanner& scanner, std::span<const glm::dmat4> poses) {
    return base::checked_product(poses.size(), scanner.size(), "rays");
}

void trace_small_pattern(const Call& call, const Sweeps& sweeps, std::size_t count) {
    base::parallel_for(
        count, rays_per_scan_task, call.threads, [&](std::size_t begin, std::size_t end) {
            const base::Buffer<bvh::Ray> rays(end - begin);
            sweeps.get_rays(*call.route.kernels, begin, rays.size(), rays.data());
            trace_untiled(call, rays.data(), {begin, nullptr, static_cast<unsigned>(rays.size())});
        });
}

void trace_sweeps(const Call& call, const Sweeps& sweeps, const SortedDirections& directions,
                  std::size_t pose_count) {
    const std::size_t runs = directions.run_count();
    const auto trace = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t first_pose = i / (runs * poses_per_group) * poses_per_group;
            const std::size_t group = std::min(poses_per_group, pose_count - first_pose);
            const std::size_t place = i - first_pose * runs;
            const bvh::Sweep sweep = sweeps.at(first_pose + place % group);
            bvh::Rows rows = directions.run(place / group);
            rows.first = sweep.first_row;
            const Prospect prospect =
                tile_prospect(call, sweep, directions.size(), directions.spacing());
            if (prospect == Prospect::none && !may_try_fans(call, rows.count)) {
                trace_untiled(call, sweep, rows);
            } else {
                trace_sorted(call, sweep, rows, prospect);
            }
        }
    };
    base::parallel_for(pose_count * runs, rays_per_scan_task * runs / directions.size() + 1,
                       call.threads, trace);
}

}  // namespace

void trace_scan(const Call& call, const Scanner& scanner, std::span<const glm::dmat4> poses,
                const ScanOptions& options) {
    const Sweeps sweeps(scanner, poses, options);
    const std::size_t count = ray_count_of(scanner, poses);
    if (scanner.size() < least_pattern) {
        trace_small_pattern(call, sweeps, count);
    } else {
        trace_sweeps(call, sweeps, *Access::state(scanner), poses.size());
    }
    add_caps(call, 0, count, [&](const bvh::Rows& rows, bvh::Ray* rays) {
        sweeps.get_rays(*call.route.kernels, rows.first, rows.count, rays);
    });
}

void describe_scan(const Scene& scene, const Scanner& scanner, std::span<const glm::dmat4> poses,
                   std::span<const Hit> hits, const SurfaceColumns& columns, const Query& query) {
    check_poses(poses);
    const Sweeps sweeps(scanner, poses, {});
    const auto fill = [&](std::size_t first, unsigned count, bvh::RayBlock& block) {
        std::array<bvh::Ray, bvh::block_rays> rays;
        sweeps.get_rays(bvh::kernels(), first, count, rays.data());
        block.fill(count, rays.data());
    };
    describe(scene, {ray_count_of(scanner, poses), "rays", fill}, hits, columns, query);
}

}  // namespace raypick::detail

namespace raypick {

Scanner::Scanner(std::span<const glm::vec3> directions)
    : state_(std::make_shared<const detail::SortedDirections>(directions)) {}

std::span<const glm::vec3> Scanner::directions() const { return state_->directions(); }

std::size_t Scanner::size() const { return state_->size(); }

void scan(const Scene& scene, const Scanner& scanner, std::span<const glm::dmat4> poses,
          std::span<Hit> hits, const ScanOptions& options, const Query& query) {
    base::check_same_size(hits.size(), "hits", detail::ray_count_of(scanner, poses), "rays");
    detail::Call call(scene, query, hits.size(), "rays");
    detail::check_poses(poses);
    call.job.hits = detail::for_kernels(hits.data());
    detail::trace_scan(call, scanner, poses, options);
}

void surface_fields(const Scene& scene, const Scanner& scanner, std::span<const glm::dmat4> poses,
                    std::span<const Hit> hits, const SurfaceFields& fields, const Query& query) {
    detail::describe_scan(scene, scanner, poses, hits,
                          {fields, detail::ray_count_of(scanner, poses), "rays"}, query);
}

}  // namespace raypick
