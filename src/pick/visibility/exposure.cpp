// `visibility` and `exposure`: what each makes of a study's answers.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "base/checks.hpp"
#include "base/linear.hpp"
#include "base/parallel.hpp"
#include "batch/order/sorted_directions.hpp"
#include "pick/visibility/study.hpp"

namespace raypick::detail {
namespace {

void check_study(std::size_t points, std::size_t directions, const DirectionOptions& options) {
    check_direction_count(directions);
    if (!options.normals.empty())
        base::check_same_size(options.normals.size(), "normals", points, "points");
    base::check_not_negative(options.max_distance, "max_distance");
}

void check_weights(std::span<const double> weights, std::size_t directions) {
    if (!weights.empty())
        base::check_same_size(weights.size(), "weights", directions, "directions");
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (std::isfinite(weights[i])) continue;
        base::reject("weight " + std::to_string(i) + " is " + base::to_text(weights[i]) +
                     ": it must be finite");
    }
}

// Calls `take(place)` for each direction that is seen, in the caller's order, so that a sum owes
// nothing to how the directions were sorted.
template <class Take>
void in_callers_order(const Seen& seen, std::size_t directions, const Take& take) {
    constexpr std::size_t word_bits = 64;
    constexpr std::size_t words_on_stack = 256;
    const std::size_t count = (directions + word_bits - 1) / word_bits;
    std::array<std::uint64_t, words_on_stack> few;
    std::vector<std::uint64_t> many(count > few.size() ? count : 0);
    std::uint64_t* const words = many.empty() ? few.data() : many.data();
    std::fill_n(words, count, 0);
    seen.for_each([&](std::uint32_t place) {
        words[place / word_bits] |= std::uint64_t{1} << place % word_bits;
    });
    for (std::size_t i = 0; i < count; ++i) {
        for (std::uint64_t word = words[i]; word != 0; word &= word - 1)
            take(i * word_bits + std::countr_zero(word));
    }
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

void visibility(const Scene& scene, std::span<const glm::dvec3> points,
                std::span<const glm::vec3> directions, std::span<std::uint8_t> visible,
                const DirectionOptions& options, const Query& query) {
    detail::check_study(points.size(), directions.size(), options);
    base::check_same_size(visible.size(), "results",
                          base::checked_product(points.size(), directions.size(), "pairs"),
                          "pairs");
    const detail::Call call(scene, query, points.size(), "points");
    constexpr std::size_t bytes_per_task = 1 << 20;
    base::parallel_for(
        visible.size(), bytes_per_task, query.threads,
        [&](std::size_t begin, std::size_t end) { std::fill_n(&visible[begin], end - begin, 0); });
    detail::run_study(
        call, points, directions, options, [&](std::size_t row, const detail::Seen& seen) {
            seen.for_each([flags = &visible[row * directions.size()]](std::uint32_t place) {
                flags[place] = 1;
            });
        });
}

void exposure(const Scene& scene, std::span<const glm::dvec3> points,
              std::span<const glm::vec3> directions, std::span<double> sums,
              const ExposureOptions& options, const Query& query) {
    const DirectionOptions casting{options.normals, options.max_distance};
    detail::check_study(points.size(), directions.size(), casting);
    detail::check_weights(options.weights, directions.size());
    base::check_same_size(sums.size(), "sums", points.size(), "points");
    if (options.cosine && options.normals.size() != points.size())
        base::reject("an exposure by the cosine needs normals");
    const detail::Call call(scene, query, points.size(), "points");

    std::vector<glm::dvec3> units(options.cosine ? directions.size() : 0);
    for (std::size_t i = 0; i < units.size(); ++i)
        units[i] = linear::normalised(linear::in_double(directions[i]));
    const auto sum_of = [&](std::size_t row, const detail::Seen& seen) {
        if (options.weights.empty() && !options.cosine) return static_cast<double>(seen.count());
        const glm::dvec3 normal = options.cosine
                                      ? linear::normalised(linear::in_double(options.normals[row]))
                                      : glm::dvec3(0);
        double sum = 0;
        detail::in_callers_order(seen, directions.size(), [&](std::size_t i) {
            const double weight = options.weights.empty() ? 1 : options.weights[i];
            sum += options.cosine ? weight * std::max(0.0, linear::dot(normal, units[i])) : weight;
        });
        return sum;
    };
    std::fill(sums.begin(), sums.end(), 0);
    detail::run_study(
        call, points, directions, casting,
        [&](std::size_t row, const detail::Seen& seen) { sums[row] = sum_of(row, seen); });
}

}  // namespace raypick
