#include "base/checks.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/linear.hpp"
#include "base/system/sizes.hpp"

namespace raypick::base {

std::string to_text(double value) {
    std::array<char, 32> text{};
#if defined(__wasm__)
    // The tables of `to_chars` would be a fifth of a module's download. A module has one locale.
    for (int digits = 15; digits <= 17; ++digits) {
        std::snprintf(text.data(), text.size(), "%.*g", digits, value);
        if (std::strtod(text.data(), nullptr) == value) break;
    }
    return text.data();
#else
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
#endif
}

std::string to_text(const glm::dvec3& value) {
    return "(" + to_text(value.x) + ", " + to_text(value.y) + ", " + to_text(value.z) + ")";
}

void reject(const std::string& message) { throw Error(ErrorCode::invalid_argument, message); }

void reject_not_affine(const glm::dmat4& matrix, std::string_view name) {
    int i = 0;
    while (i < 15 && linear::is_affine_element(matrix, i / 4, i % 4)) ++i;
    const double value = matrix[i / 4][i % 4];
    const std::string element = "it has " + to_text(value) + " in row " + std::to_string(i % 4) +
                                ", column " + std::to_string(i / 4);
    if (!std::isfinite(value)) reject(std::string(name) + " is not finite: " + element);
    reject(std::string(name) + " is not affine: " + element +
           ", but its last row must be (0, 0, 0, 1). Is it transposed?");
}

void check_not_negative(double value, std::string_view name) {
    if (value >= 0) return;
    reject(std::string(name) + " is " + to_text(value) + ": it must be 0 or more");
}

void check_same_size(std::size_t count, std::string_view what, std::size_t expected,
                     std::string_view of_what) {
    if (count == expected) return;
    throw Error(ErrorCode::size_mismatch, std::to_string(count) + " " + std::string(what) +
                                              " for " + std::to_string(expected) + " " +
                                              std::string(of_what) +
                                              ": there must be one for each");
}

std::size_t checked_product(std::size_t a, std::size_t b, std::string_view what) {
    const std::size_t product = saturated_product(a, b);
    if (product <= max_array_bytes) return product;
    throw Error(ErrorCode::limit_exceeded, std::to_string(a) + " by " + std::to_string(b) + " " +
                                               std::string(what) +
                                               " are more than memory can hold");
}

}  // namespace raypick::base
