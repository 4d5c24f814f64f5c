// What the tests of the model readers share.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "raypick/cancel.hpp"
#include "raypick/error.hpp"
#include "raypick/io/model.hpp"
#include "raypick/raycast.hpp"

namespace raypick::test {

using Notes = std::vector<std::string>;

inline constexpr ObjectId first_object{0};

// This ends each note on points and lines that were left out.
inline const std::string marks_hint =
    "; load points and lines with points_and_lines (--points-and-lines)";

// Casts straight down from z = 5.
inline Hit down(const io::Model& model, double x, double y, const Query& query = {}) {
    return raycast(model.scene, Ray{{x, y, 5}, {0, 0, -1}}, query);
}

// Whether the model is just the triangle (0,0,0) (4,0,0) (0,4,0).
inline bool is_the_triangle(const io::Model& model) {
    return model.scene.object_count() == 1 &&
           model.scene.mesh(first_object).triangle_count() == 1 &&
           down(model, 1, 1) == Hit{5, 0.25F, 0.25F, 0, first_object} && !down(model, 3, 3);
}

// The message with which `action` is refused.
template <class Action>
std::string refusal(const Action& action, ErrorCode expected = ErrorCode::bad_file) {
    try {
        action();
    } catch (const Error& error) {
        CHECK_MESSAGE(error.code() == expected, std::string(error.what()));
        return error.what();
    }
    return "it was not refused";
}

inline std::string refusal(std::string_view bytes, std::string_view name,
                           ErrorCode expected = ErrorCode::bad_file) {
    return refusal([&] { io::load_bytes(bytes, name); }, expected);
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

template <class T>
std::string bytes_of(std::initializer_list<T> values, bool big_endian = false) {
    std::string bytes;
    for (const T& value : values) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
        if (big_endian) std::reverse(bytes.end() - sizeof(T), bytes.end());
    }
    return bytes;
}

// Counts how often `action` asks whether it is cancelled, which goes by the work that it does.
template <class Action>
std::size_t count_cancel_checks(const Action& action) {
    std::size_t checks = 0;
    const CancelScope scope([&] { return ++checks == 0; });
    action();
    return checks;
}

// Every start of `bytes` shorter than `length` must be an error.
inline void check_truncations(std::string_view bytes, std::string_view name, std::size_t length) {
    for (std::size_t size = 0; size < length; ++size) {
        CAPTURE(size);
        CHECK_THROWS_AS(io::load_bytes(bytes.substr(0, size), name), Error);
    }
}

}  // namespace raypick::test

template <>
struct doctest::StringMaker<raypick::test::Notes> {
    static String convert(const raypick::test::Notes& texts) {
        std::string joined;
        for (const std::string& text : texts) joined += "[" + text + "]";
        return joined.c_str();
    }
};
