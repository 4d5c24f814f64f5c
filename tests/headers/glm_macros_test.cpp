#include <doctest/doctest.h>

#include <cmath>
#include <vector>

std::vector<double> answers_plain();
std::vector<double> answers_strict();
std::vector<double> answers_simd();

TEST_CASE("glm_macros_change_no_answer") {
    const std::vector<double> expected = answers_plain();
    REQUIRE(std::isfinite(expected.front()));
    CHECK(answers_strict() == expected);
    CHECK(answers_simd() == expected);
}
