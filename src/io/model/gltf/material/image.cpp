#include "io/model/gltf/material/image.hpp"

#include <png.h>

#include <algorithm>
#include <memory>

#include "io/bad_file.hpp"
#include "io/cancellable.hpp"
#include "io/printable.hpp"
#include "raypick/cutout.hpp"

namespace raypick::io {
namespace {

AlphaImage decode_png_alpha(std::string_view bytes, MemoryBudget& budget) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, void (*)(png_image*)> owner(&png, png_image_free);
    const auto check = [&](int succeeded) {
        if (succeeded == 0) bad_file("the PNG is damaged: {}", printable(png.message));
    };
    check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
    // A palette's alpha and a transparent colour set this flag too.
    if ((png.format & PNG_FORMAT_FLAG_ALPHA) == 0) return {};
    if (std::max(png.width, png.height) > max_mask_side)
        bad_file("it has {}x{} texels, and a side may have {}", png.width, png.height,
                 max_mask_side);

    png.format = PNG_FORMAT_GA;
    const std::size_t texels = std::size_t{png.width} * png.height;
    budget.charge(texels, 2);
    AlphaImage image{static_cast<int>(png.width), static_cast<int>(png.height),
                     std::vector<std::uint8_t>(2 * texels)};
    check(png_image_finish_read(&png, nullptr, image.alpha.data(), 0, nullptr));
    for_each_index(texels, [&](std::size_t i) { image.alpha[i] = image.alpha[2 * i + 1]; });
    image.alpha.resize(texels);
    return image;
}

}  // namespace

AlphaImage decode_alpha(std::string_view bytes, MemoryBudget& budget) {
    if (bytes.starts_with("\x89PNG")) return decode_png_alpha(bytes, budget);
    // A JPEG has no alpha, so there is nothing to decode.
    if (bytes.starts_with("\xff\xd8\xff")) return {};
    const std::string_view format = bytes.starts_with("RIFF")      ? "WebP"
                                    : bytes.starts_with("\xabKTX") ? "KTX"
                                    : bytes.starts_with("DDS ")    ? "DDS"
                                                                   : "in an unknown format";
    throw Error(ErrorCode::unsupported, fmt::format("it is {}, so convert it to PNG", format));
}

}  // namespace raypick::io
