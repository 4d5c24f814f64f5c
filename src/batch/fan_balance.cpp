#include "batch/fan_balance.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace raypick::detail {
namespace {

// The balance is in the units of `Steps::cost`. Fans may overdraw it by the first of these, and
// cannot save up more than the second.
constexpr std::int64_t overdraft = 4096;
constexpr std::int64_t most_saved = 32768;

// Beyond the overdraft, this many rays go apart, each of which pays one unit back. So the tries
// that fail cost under 1% in all.
constexpr std::int64_t rays_after_overdraft = 32768;

// Threads may overwrite each other's changes, which can cost only speed.
constexpr auto relaxed = std::memory_order_relaxed;

}  // namespace

bool may_try_fans(const Call& call, std::size_t rays) {
    if (call.route.traversal != Traversal::automatic || call.query.bounds_only ||
        call.job.any_hit || !bvh::every_hit_counts(call.job))
        return false;
    std::atomic<std::int64_t>& balance = call.state.ray_trees->fan_balance();
    const std::int64_t before = balance.load(relaxed);
    if (before >= -overdraft) return true;
    const std::int64_t after = before + static_cast<std::int64_t>(rays);
    balance.store(after < -overdraft ? after : 0, relaxed);
    return false;
}

// A quarter is added for sorting, for the order of visits, which suits only one of a fan's rays,
// and for the cache misses that it does not hide.
void settle_fans(const Call& call, bvh::Steps steps) {
    // Interleaved rays would start within an only object.
    if (bvh::kind_of(call.job.world->root) == bvh::Kind::object)
        steps[bvh::Step::fan_ray_object] = 0;
    std::atomic<std::int64_t>& balance = call.state.ray_trees->fan_balance();
    const std::int64_t after = balance.load(relaxed) +
                               static_cast<std::int64_t>(bvh::cost_apart(steps)) -
                               static_cast<std::int64_t>(steps.cost() * 5 / 4);
    balance.store(
        after < -overdraft ? -overdraft - rays_after_overdraft : std::min(after, most_saved),
        relaxed);
}

}  // namespace raypick::detail
