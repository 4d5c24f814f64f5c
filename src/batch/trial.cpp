#include "batch/trial.hpp"

#include <algorithm>
#include <utility>

namespace raypick::detail {
namespace {

using bvh::Step;

// Hardly any ray costs less than the first of these in the interleaved kernel, so there is no need
// to ask. Few cost more than the second, which stands for the price until it is known.
constexpr std::uint64_t least_price = 45;
constexpr std::uint64_t high_price = 300;

// A kernel keeps its work if it costs up to an eighth more than the price, which is only a
// sample's.
std::uint64_t tolerated(std::uint64_t price) { return std::max(least_price, price * 9 / 8); }

// In a likely trial a kernel seldom loses by much, so its rays are dropped only at this many times
// the price.
constexpr std::uint64_t patience = 3;

// After a loss, some rays go apart before the next try: the first of these if it may have been a
// lapse, and otherwise the second.
constexpr std::size_t rays_after_lapse = 512;
constexpr std::size_t rays_after_loss = 4096;

// A doubtful trial of more parts than this gets a second chance soon.
constexpr std::size_t least_parts_for_two_tries = 32;

// This takes a trial's parts in order, and keeps the price that it last found.
class Attempts {
public:
    Attempts(const Call& call, const Trial& trial) : call_(call), trial_(trial) {}

    [[nodiscard]] std::size_t done() const { return done_; }

    // Goes on for as long as tracing together pays.
    void go_together() {
        const bool doubtful = trial_.prospect == Prospect::doubtful;
        if (doubtful) price_ = price_at(done_);
        is_price_fresh_ = doubtful;
        // A doubtful trial goes on by doubling, so that a late loss is no greater than the gains
        // before it.
        for (std::size_t stride = doubtful ? 1 : trial_.parts; done_ < trial_.parts; stride *= 2) {
            stride = std::min(stride, trial_.parts - done_);
            if (!pays_for(stride)) return;
        }
    }

    void go_apart(std::size_t rays) {
        const std::size_t count = std::min(rays / trial_.rays_per_part, trial_.parts - done_);
        trial_.apart(done_, count);
        done_ += count;
    }

private:
    [[nodiscard]] std::uint64_t price_at(std::size_t part) const {
        bvh::Ray rays[priced_rays];
        trial_.sample(part, rays);
        return price_of(call_, rays);
    }

    [[nodiscard]] bvh::Budget budget(bool is_priced_here) const {
        if (trial_.prospect == Prospect::certain) return {};
        if (!may_start_again(call_.job)) return {tolerated(price_)};
        if (trial_.prospect == Prospect::doubtful)
            return {tolerated(price_), is_priced_here ? tolerated(price_) : 2 * price_};
        return {tolerated(price_), patience * (price_ != 0 ? price_ : high_price)};
    }

    // Traces up to `count` parts. A kernel that has gone over its budget may only have been given
    // too little, so the price is then found again where it stopped.
    bool pays_for(std::size_t count) {
        const bool is_priced_here = std::exchange(is_price_fresh_, false);
        bvh::Budget given = budget(is_priced_here);
        const auto review = [&](std::size_t rays) {
            price_ = price_at(done_ + std::min((rays - 1) / trial_.rays_per_part, count - 1));
            return given.to_finish = budget(false).to_finish;
        };
        if (price_ == 0) given.review = review;
        const auto [steps, finished, last_cost] = trial_.together(done_, count, given);
        record(call_, steps);
        if ((done_ += finished) == trial_.parts) return true;
        if (finished < count && last_cost == 0) {
            if (!is_priced_here) price_ = price_at(done_);
            return !is_priced_here && budget(false).to_finish > 2 * given.to_finish;
        }
        const std::uint64_t cost =
            last_cost != 0 ? last_cost : steps.cost() / (count * trial_.rays_per_part);
        if (cost > given.to_go_on && !is_priced_here) price_ = price_at(done_ - 1);
        return cost <= tolerated(price_);
    }

    const Call& call_;
    const Trial& trial_;
    std::size_t done_ = 0;
    std::uint64_t price_ = 0;      // It is 0 until it is known.
    bool is_price_fresh_ = false;  // It is that of the next part.
};

}  // namespace

bvh::Job dry_run_of(const bvh::Job& job) {
    static const bvh::Conditions none;
    static const bvh::Conditions all_pass{.passes_all = true};
    bvh::Job dry = job;
    dry.hits = nullptr;
    dry.blocked = nullptr;
    if (job.conditions != nullptr)
        dry.conditions = job.conditions->log != nullptr ? &all_pass : &none;
    // With skips, a ray most likely starts on the triangle that it skips.
    if (job.contacts.at_origin) dry.contacts.from_surface = true;
    return dry;
}

std::uint64_t price_of(const Call& call, std::span<const bvh::Ray> rays) {
    bvh::Steps steps = call.route.kernels->trace_interleaved(
        dry_run_of(call.job), rays.data(), {0, nullptr, static_cast<unsigned>(rays.size())});
    record(call, steps);
    steps[Step::round] = steps[Step::node] / bvh::nodes_per_round;
    return steps.cost() / rays.size();
}

bool run_trial(const Call& call, const Trial& trial) {
    Attempts attempts(call, trial);
    std::size_t together = 0;
    for (bool is_first = true; attempts.done() < trial.parts; is_first = false) {
        const std::size_t before = attempts.done();
        attempts.go_together();
        const std::size_t run = attempts.done() - before;
        together += run;
        if (attempts.done() == trial.parts) break;
        const bool may_be_a_lapse = run * trial.rays_per_part > 2 * rays_after_lapse ||
                                    (is_first && (trial.prospect != Prospect::doubtful ||
                                                  trial.parts > least_parts_for_two_tries));
        attempts.go_apart(may_be_a_lapse ? rays_after_lapse : rays_after_loss);
    }
    return 2 * together >= trial.parts;
}

}  // namespace raypick::detail
