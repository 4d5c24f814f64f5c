// The alpha of a texture's image.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/model/budget.hpp"

namespace raypick::io {

// The default stands for any image that has no alpha.
struct AlphaImage {
    int width = 1;
    int height = 1;
    std::vector<std::uint8_t> alpha = {255};  // The rows go from the top.
};

// Takes PNG and JPEG, the formats of glTF itself, and charges the texels before it decodes them.
// Throws `Error` for any other format, for damage, and for a side beyond `max_mask_side`.
AlphaImage decode_alpha(std::string_view bytes, MemoryBudget& budget);

}  // namespace raypick::io
