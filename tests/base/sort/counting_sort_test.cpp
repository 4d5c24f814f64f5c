#include "base/sort/counting_sort.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "scenes/transforms.hpp"

namespace raypick::counting_sort_test {
namespace {

TEST_CASE("a counting sort is stable on any threads") {
    scenes::Random random(1);
    constexpr std::size_t bins = 37;
    for (const std::size_t count : {0U, 5U, 140'000U}) {
        std::vector<std::size_t> keys(count), expected(count), sorted(count);
        for (std::size_t& key : keys) key = random.below(bins);
        const auto bin_of = [&](std::size_t i) { return keys[i]; };
        std::iota(expected.begin(), expected.end(), 0);
        std::ranges::stable_sort(expected, {}, bin_of);
        for (const unsigned threads : {1U, 0U}) {
            const std::vector<std::size_t> starts =
                detail::counting_sort(count, bins, threads, bin_of,
                                      [&](std::size_t i, std::size_t place) { sorted[place] = i; });
            CHECK((sorted == expected));
            CHECK(starts[4] - starts[3] == std::ranges::count(keys, 3));
            CHECK(starts[bins] == count);
        }
    }
}

}  // namespace
}  // namespace raypick::counting_sort_test
