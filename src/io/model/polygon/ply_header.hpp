// The header of a PLY file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/binary.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {

enum class PlyEncoding { ascii, little_endian, big_endian };

struct PlyProperty {
    std::string name;
    NumberType type = NumberType::f32;
    std::optional<NumberType> count_type;  // Only a list has one.
};

struct PlyElement {
    std::string name;
    std::uint32_t count = 0;
    std::vector<PlyProperty> properties = {};

    // Finds the first list, or plain property, that has one of these names.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                  bool list = false) const {
        for (std::size_t i = 0; i < properties.size(); ++i) {
            if (properties[i].count_type.has_value() == list &&
                std::find(names.begin(), names.end(), properties[i].name) != names.end()) {
                return i;
            }
        }
        return std::nullopt;
    }
};

struct PlyHeader {
    PlyEncoding encoding = PlyEncoding::ascii;
    std::vector<PlyElement> elements;
};

// Leaves `text` at the first byte of the data.
PlyHeader read_ply_header(TextCursor& text);

}  // namespace raypick::io
