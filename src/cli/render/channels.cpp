#include "cli/render/channels.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/parallel.hpp"
#include "cli/render/palette.hpp"
#include "io/table/npy/header.hpp"
#include "raypick/surface.hpp"

namespace raypick::cli {
namespace {

// Gives `value(pixel, hit)` for each pixel that hit, and `miss` for the rest.
template <class T, class Value>
std::vector<T> map_hits(const PickedImage& image, T miss, const Value& value) {
    const std::size_t width = image.camera.width();
    std::vector<T> values(image.hits.size(), miss);
    base::parallel_for(
        values.size(), 1 << 14, image.query.threads, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                if (image.hits[i])
                    values[i] = value(glm::vec2(i % width, i / width), image.hits[i]);
            }
        });
    return values;
}

std::vector<float> lengths_of(const PickedImage& image, Channel channel) {
    return map_hits(image, infinity, [&](glm::vec2 pixel, const Hit& hit) {
        const Surface details = surface(image.scene, image.camera, pixel, hit, image.query);
        return static_cast<float>(channel == Channel::depth ? details.depth : details.distance);
    });
}

// The greys run from white for the nearest to dark grey for the farthest.
std::vector<Rgb> greys_of(const std::vector<float>& lengths) {
    float nearest = infinity;
    float farthest = -infinity;
    for (const float length : lengths) {
        if (!std::isfinite(length)) continue;
        nearest = std::min(nearest, length);
        farthest = std::max(farthest, length);
    }
    std::vector<Rgb> greys(lengths.size());
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        if (!std::isfinite(lengths[i])) continue;
        const double far =
            farthest > nearest ? (0.0 + lengths[i] - nearest) / (0.0 + farthest - nearest) : 0;
        greys[i].fill(static_cast<std::uint8_t>(std::lround(255 - 207 * far)));
    }
    return greys;
}

template <class T>
std::string image_array(glm::ivec2 size, std::string_view type, std::uint64_t parts,
                        const std::vector<T>& values) {
    std::vector<std::uint64_t> shape = {static_cast<std::uint64_t>(size.y),
                                        static_cast<std::uint64_t>(size.x)};
    if (parts > 1) shape.push_back(parts);
    std::string bytes = io::npy_header(io::npy_type(type), shape);
    return bytes.append(static_cast<const char*>(static_cast<const void*>(values.data())),
                        values.size() * sizeof(T));
}

}  // namespace

Picture channel_picture(const PickedImage& image, Channel channel) {
    Picture picture{image.camera.width(), image.camera.height(), {}};
    if (channel == Channel::distance || channel == Channel::depth) {
        picture.pixels = greys_of(lengths_of(image, channel));
        return picture;
    }
    picture.pixels = map_hits(image, Rgb{}, [&](glm::vec2 pixel, const Hit& hit) {
        const auto object = static_cast<std::uint64_t>(hit.object);
        if (channel == Channel::object) return id_colour(object);
        if (channel == Channel::triangle) return id_colour(object << 32 | hit.triangle);
        const glm::vec3 normal = surface(image.scene, image.camera, pixel, hit, image.query).normal;
        Rgb colour{};
        for (int i = 0; i < 3; ++i) {
            colour[i] = static_cast<std::uint8_t>(std::lround(127.5f * (normal[i] + 1)));
        }
        return colour;
    });
    return picture;
}

std::string channel_array(const PickedImage& image, Channel channel) {
    const glm::ivec2 size(image.camera.width(), image.camera.height());
    if (channel == Channel::distance || channel == Channel::depth) {
        return image_array(size, "f4", 1, lengths_of(image, channel));
    }
    if (channel == Channel::normal) {
        const auto normal = [&](glm::vec2 pixel, const Hit& hit) {
            return surface(image.scene, image.camera, pixel, hit, image.query).normal;
        };
        return image_array(size, "f4", 3, map_hits(image, glm::vec3(0), normal));
    }
    const auto id = [&](glm::vec2 /*pixel*/, const Hit& hit) {
        if (channel == Channel::object) return static_cast<std::int32_t>(hit.object);
        return hit.triangle == cap_triangle ? -1 : static_cast<std::int32_t>(hit.triangle);
    };
    return image_array(size, "i4", 1, map_hits(image, std::int32_t{-1}, id));
}

std::string picture_array(const Picture& picture) {
    return image_array({picture.width, picture.height}, "u1", 3, picture.pixels);
}

}  // namespace raypick::cli
