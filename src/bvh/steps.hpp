// Counting the kernels' work. The planner goes by these counts, which unlike times are repeatable.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/function_ref.hpp"

namespace raypick::bvh {

enum class Step {
    // The interleaved kernel starts a ray, takes a round, and takes one ray through the others. A
    // triangle is one that gets the full test.
    ray,
    round,
    node,
    leaf,
    object,
    triangle,
    // The packet kernel starts a packet, and takes it through these.
    packet,
    packet_box,
    packet_object,
    packet_triangle,
    // The tile kernel starts a packet, and takes a whole tile through the next four. It then culls
    // a packet against a leaf, or tests it against a triangle.
    tile_packet,
    tile_node,
    tile_box,
    tile_leaf,
    tile_object,
    tile_cull,
    tile_triangle,
    misfit,  // This is a ray that does not fit its tile or fan, and goes to the single kernel.
    // The fan kernel starts a ray; takes a whole fan through the next three, and one of its rays
    // through the three after; moves a packet; and tests a ray in full.
    fan_ray,
    fan_node,
    fan_leaf,
    fan_object,
    fan_ray_node,
    fan_ray_leaf,
    fan_ray_object,
    fan_packet,
    fan_triangle,
    // For nearest hits, it lists a triangle, and tests in full those that stay on the list.
    fan_listed,
    fan_pair,
    // The dome kernel counts as a fan, and takes a ray that has gone on alone through these.
    lone_node,
    lone_leaf,
    count
};

// A full pool takes about this many rays through a node in a round.
inline constexpr std::uint64_t nodes_per_round = 13;

class Steps {
public:
    static constexpr auto kinds = static_cast<std::size_t>(Step::count);

    std::uint64_t& operator[](Step step) { return counts_[static_cast<std::size_t>(step)]; }
    std::uint64_t operator[](Step step) const { return counts_[static_cast<std::size_t>(step)]; }

    Steps& operator+=(const Steps& more) {
        for (std::size_t i = 0; i < kinds; ++i) counts_[i] += more.counts_[i];
        return *this;
    }

    // Weighs each step by about the nanoseconds that it takes, as fitted by least squares over ten
    // scenes and thirty kinds of batch. Only the ratios matter. A kernel may count just its own.
    template <Step first = Step::ray, Step end = Step::count>
    [[nodiscard]] std::uint64_t cost() const {
        constexpr std::array<std::uint64_t, kinds> weights{
            20, 40, 9,  18, 33,  28,                      // interleaved
            20, 9,  38, 15,                               // packets
            87, 72, 32, 18, 160, 8,  8, 300,              // tiles
            3,  50, 28, 36, 3,   3,  0, 14,  85, 10, 40,  // fans
            8,  14,                                       // lone rays
        };
        std::uint64_t sum = 0;
        for (auto i = static_cast<std::size_t>(first); i < static_cast<std::size_t>(end); ++i)
            sum += counts_[i] * weights[i];
        return sum;
    }

private:
    std::array<std::uint64_t, kinds> counts_{};
};

// The steps of a fan's single rays say what the interleaved kernel would have cost.
inline std::uint64_t cost_apart(const Steps& of_fans) {
    Steps apart;
    apart[Step::ray] = of_fans[Step::fan_ray];
    apart[Step::node] = of_fans[Step::fan_ray_node];
    apart[Step::round] = of_fans[Step::fan_ray_node] / nodes_per_round;
    apart[Step::leaf] = of_fans[Step::fan_ray_leaf];
    apart[Step::object] = of_fans[Step::fan_ray_object];
    apart[Step::triangle] = of_fans[Step::fan_triangle] + of_fans[Step::fan_listed];
    return apart.cost();
}

// A budget is a cost for each ray, over all the rays that a kernel has started. Beyond the first,
// the kernel starts no more. Beyond the second, it also drops those that it is working on, which
// may then have had hits but have no answers.
struct Budget {
    static constexpr std::uint64_t unlimited = std::uint64_t{1} << 32;

    std::uint64_t to_go_on = unlimited;
    std::uint64_t to_finish = unlimited;
    // If there is one, a kernel asks this once for a new `to_finish` before it drops any rays.
    base::FunctionRef<std::uint64_t(std::size_t rays_started)> review = {};
};

struct Progress {
    Steps steps;
    std::size_t finished = 0;  // These rows, or tiles of an image, are the first of those given.
    // If the kernel stopped between rays, this is what the last few had cost each. Otherwise it is
    // 0.
    std::uint64_t last_cost = 0;
};

// A meter follows a kernel's cost from one group of rays to the next.
class Meter {
public:
    // Gives what each of the group cost if the kernel is not to go on, and otherwise 0.
    std::uint64_t excess_after(std::uint64_t cost, std::uint64_t rays, const Budget& budget) {
        const std::uint64_t before = std::exchange(cost_, cost);
        rays_ += rays;
        return cost_ > budget.to_go_on * rays_ ? (cost_ - before) / rays + 1 : 0;
    }

private:
    std::uint64_t cost_ = 0;
    std::uint64_t rays_ = 0;
};

}  // namespace raypick::bvh
