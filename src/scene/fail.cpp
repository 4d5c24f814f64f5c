#include "scene/fail.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "raypick/mesh.hpp"

namespace raypick::detail {

std::string to_text(double value) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string to_text(const glm::dvec3& value) {
    return "(" + to_text(value.x) + ", " + to_text(value.y) + ", " + to_text(value.z) + ")";
}

void check_same_size(std::size_t count, std::string_view what, std::size_t expected,
                     std::string_view of_what) {
    if (count == expected) return;
    throw Error(ErrorCode::size_mismatch, std::to_string(count) + " " + std::string(what) +
                                              " for " + std::to_string(expected) + " " +
                                              std::string(of_what) +
                                              ": there must be one for each");
}

void check_coordinates(const Aabb& box, std::string_view what) {
    if (box.empty()) return;
    for (const double value : {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z}) {
        if (std::fabs(value) <= max_coordinate) continue;
        throw Error(ErrorCode::limit_exceeded, std::string(what) + " has the coordinate " +
                                                   to_text(value) + ", beyond the limit of " +
                                                   to_text(max_coordinate));
    }
}

}  // namespace raypick::detail
