#include "cli/render/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/visible_model.hpp"

namespace raypick::cli {
namespace {

bool is_large_and_flat(const Aabb& box, double scene_radius) {
    const glm::dvec3 half = box.half_extents();
    const double longest = std::max({half.x, half.y, half.z});
    return longest > scene_radius / 7 && std::min({half.x, half.y, half.z}) < longest / 2;
}

}  // namespace

glm::vec3 to_light(Rgb colour) {
    glm::vec3 light;
    for (int i = 0; i < 3; ++i) {
        const float coded = static_cast<float>(colour[i]) / 255;
        light[i] = coded <= 0.04045f ? coded / 12.92f : std::pow((coded + 0.055f) / 1.055f, 2.4f);
    }
    return light;
}

Rgb to_srgb(const glm::vec3& light) {
    Rgb colour{};
    for (int i = 0; i < 3; ++i) {
        const float linear = light[i] > 0 ? std::min(light[i], 1.0f) : 0;
        const float coded =
            linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
        colour[i] = static_cast<std::uint8_t>(std::lround(255 * coded));
    }
    return colour;
}

std::vector<glm::vec3> object_colours(const Scene& scene) {
    constexpr std::array<Rgb, 11> lively = {{{226, 122, 88},
                                             {70, 150, 160},
                                             {240, 192, 100},
                                             {92, 124, 178},
                                             {238, 230, 214},
                                             {132, 172, 118},
                                             {200, 88, 88},
                                             {232, 170, 164},
                                             {238, 160, 96},
                                             {150, 128, 178},
                                             {100, 176, 152}}};
    constexpr Rgb first_quiet = {126, 178, 204};
    constexpr std::array<Rgb, 3> quiet = {{{180, 182, 188}, {220, 210, 192}, {170, 190, 156}}};
    // A lone object, or a few of much the same size, is the subject and not the setting.
    constexpr std::size_t fewest_for_a_setting = 6;
    const double scene_radius = VisibleModel(scene).bounds().bounding_sphere().radius;

    std::vector<glm::vec3> colours(scene.id_count());
    std::size_t settings = 0;
    std::size_t subjects = 0;
    for (const ObjectId object : scene.objects()) {
        const bool is_setting = scene.object_count() >= fewest_for_a_setting &&
                                scene.kind(object) == ObjectKind::triangles &&
                                is_large_and_flat(scene.world_bounds(object), scene_radius);
        Rgb colour = first_quiet;
        if (!is_setting) {
            colour = lively[subjects++ % lively.size()];
        } else if (settings++ > 0) {
            colour = quiet[(settings - 1) % quiet.size()];
        }
        colours[static_cast<std::size_t>(object)] = to_light(colour);
    }
    return colours;
}

Rgb id_colour(std::uint64_t id) {
    // This is the R3 low-discrepancy sequence, which fills the colour cube evenly. Step k is 2^64 /
    // r^k, where r is the root of x^4 = x + 1.
    constexpr std::array<std::uint64_t, 3> steps = {0xd1b54a32d192ed03, 0xabc98388fb8fac03,
                                                    0x8cb92ba72f3d8dd7};
    Rgb colour{};
    for (int i = 0; i < 3; ++i) {
        colour[i] = static_cast<std::uint8_t>(64 + ((id + 1) * steps[i] >> 56) * 3 / 4);
    }
    return colour;
}

}  // namespace raypick::cli
