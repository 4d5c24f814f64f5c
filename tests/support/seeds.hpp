// How many seeds the longest tests take.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace raypick::test {

// A sanitizer or an emulator makes a test 5 to 100 times as slow, so those runs set this variable.
inline bool is_slow_run() {
    return std::getenv("RAYPICK_FEWER_SEEDS") != nullptr;  // NOLINT(concurrency-mt-unsafe)
}

inline std::uint64_t seeds(std::uint64_t all) {
    return is_slow_run() ? std::max<std::uint64_t>(all / 4, 2) : all;
}

}  // namespace raypick::test
