// Timing on a noisy machine.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

namespace raypick::oracle {

template <class Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Does its work once and returns the seconds that count, so that it can leave out setting up.
using Contender = std::function<double()>;

// Each contender's best time. They take turns, so that a slow spell of the machine falls on all.
inline std::vector<double> best_times(const std::vector<Contender>& contenders, int rounds) {
    std::vector<double> best(contenders.size(), std::numeric_limits<double>::infinity());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < best.size(); ++i) best[i] = std::min(best[i], contenders[i]());
    }
    return best;
}

}  // namespace raypick::oracle
