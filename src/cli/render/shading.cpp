#include "cli/render/shading.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <optional>

#include "base/parallel.hpp"
#include "cli/console.hpp"
#include "cli/models.hpp"
#include "cli/render/eye_dome.hpp"
#include "cli/render/palette.hpp"
#include "cli/view.hpp"
#include "cli/visible_model.hpp"
#include "raypick/surface.hpp"

namespace raypick::cli {
namespace {

// The pixels of each square this wide share out one set of rays to the sky. Averaging over any such
// square then gives every pixel the whole set, with no noise.
constexpr int sky_square = 4;

constexpr glm::vec3 sun_light{0.72f, 0.66f, 0.56f};
constexpr glm::vec3 sky_light{0.46f, 0.51f, 0.60f};
constexpr glm::vec3 ground_light{0.30f, 0.28f, 0.27f};
constexpr float lamp_light = 0.12f;  // A lamp at the eye lets what is in shade still show its form.
constexpr float line_shade = 0.15f;  // A thin line shows only if it is dark.
constexpr float cap_shade = 0.5f;    // A cut face is told from the object's own by being darker.
constexpr Rgb backdrop_top = {218, 228, 238};
constexpr Rgb backdrop_bottom = {248, 246, 242};

// Points and lines have no faces to light. This is what a pixel's samples on them add up to.
struct PixelMarks {
    glm::vec3 colour{0};
    float hits = 0;
};

// What a pixel's samples add up to.
struct PixelLight {
    glm::vec3 direct{0};
    glm::vec3 ambient{0};  // This is the light before ambient occlusion.
    glm::vec3 normal{0};
    float hits = 0;  // This counts the samples on faces.
    float open = 0;  // This counts the rays that reached the sky.
    ObjectId object = no_object;
};

// Returns point `index` of `count`, spread evenly over the unit disc like a sunflower's seeds.
glm::vec2 disc_point(int index, int count) {
    constexpr double golden_angle = 2 * std::numbers::pi * (2 - std::numbers::phi);
    const double radius = std::sqrt((index + 0.5) / count);
    return {radius * std::cos(index * golden_angle), radius * std::sin(index * golden_angle)};
}

// Lifts a point of the unit disc onto the hemisphere about `axis`.
glm::vec3 lift(const glm::vec3& axis, glm::vec2 point) {
    // Any frame will do. This one varies smoothly, except at an axis that few faces have.
    const glm::vec3 side = glm::cross(axis, glm::vec3(0.36f, 0.48f, 0.8f));
    const glm::vec3 first =
        glm::length(side) > 1e-3f ? glm::normalize(side) : glm::vec3(0.8f, -0.6f, 0);
    return point.x * first + point.y * glm::cross(axis, first) +
           std::sqrt(std::max(0.0f, 1 - glm::dot(point, point))) * axis;
}

class Shader {
public:
    Shader(const Tracer& tracer, const Camera& camera, const Query& query, int samples)
        : tracer_(&tracer),
          camera_(camera),
          width_(camera.width()),
          height_(camera.height()),
          query_(query),
          samples_(samples),
          colours_(object_colours(tracer.scene())),
          scene_radius_(VisibleModel(tracer.scene()).bounds().bounding_sphere().radius),
          light_(count_pixels(camera)) {
        query_.threads = 1;  // Each band of rows is one thread's.
        light_query_ = query_;
        light_query_.cull = Cull::none;

        const auto span_at = [&](double depth, glm::dvec2 pixel) {
            // Through a lens, one pixel's step is taken at the middle, and stands for them all.
            if (camera.has_lens()) {
                const glm::dvec2 middle =
                    camera.project(camera.eye() + depth * camera.forward()).pixel;
                return glm::length(pixel) *
                       (camera.unproject(middle + glm::normalize(pixel), depth) -
                        camera.unproject(middle, depth));
            }
            return camera.unproject(pixel, depth) - camera.unproject({0, 0}, depth);
        };
        const double depth = std::max(scene_radius_, 1.0);
        const glm::vec3 right = glm::normalize(span_at(depth, {width_, 0}));
        const glm::vec3 up = glm::normalize(span_at(depth, {0, -height_}));
        view_height_ =
            glm::length(span_at(depth, {0, height_})) / (camera.is_orthographic() ? 1 : depth);
        if (count_parts(tracer.scene()).has_points_or_lines()) {
            marks_.resize(light_.size());
            eye_dome_.emplace(camera, view_height_ / height_);
        }
        to_eye_ = -camera.forward();
        zenith_ = glm::normalize(up + 0.5f * to_eye_);
        sun_ = glm::normalize(-0.75f * right + 0.62f * up + 0.62f * to_eye_);
        for (int i = 0; i < samples * sky_square * sky_square; ++i) {
            sky_points_.push_back(disc_point(i, samples * sky_square * sky_square));
        }
    }

    void trace_rows(std::size_t top, std::size_t bottom) {
        Batch batch;
        batch.first_pixel = top * width_;
        for (int sample = 0; sample < samples_; ++sample) {
            // Samples are evenly spaced in x, and by the golden ratio in y. A single sample is at
            // the pixel's centre.
            const double down = (sample - (samples_ - 1) / 2.0) * std::numbers::phi;
            const glm::vec2 offset((sample + 0.5) / samples_ - 0.5,
                                   0.98 * (down - std::round(down)));
            batch.pixels.clear();
            for (std::size_t y = top; y < bottom; ++y) {
                for (int x = 0; x < width_; ++x) batch.pixels.push_back(glm::vec2(x, y) + offset);
            }
            trace_sample(sample, batch);
        }
    }

    [[nodiscard]] Rgb colour_at(int x, int y, const glm::vec3& backdrop) const {
        const PixelLight& here = light_at(x, y);
        const auto count = static_cast<float>(samples_);
        glm::vec3 sum = (count - here.hits) * backdrop;
        if (eye_dome_) {
            const PixelMarks& marks = marks_[static_cast<std::size_t>(y) * width_ + x];
            if (marks.hits > 0)
                sum += marks.colour * eye_dome_->light_at(x, y) - marks.hits * backdrop;
        }
        if (here.hits > 0) {
            // Some light always bounces in.
            const float open = 0.15f + 0.85f * open_sky_around(x, y);
            sum += here.ambient * open + here.direct * (0.6f + 0.4f * open);
        }
        return to_srgb(sum / count);
    }

private:
    struct Batch {
        std::size_t first_pixel = 0;
        std::vector<glm::vec2> pixels;
        std::vector<Hit> hits;
        std::vector<Ray> to_sun;
        std::vector<Ray> to_sky;
        std::vector<std::pair<PixelLight*, glm::vec3>> sunlit;  // Each ray to the sun has one.
        std::vector<PixelLight*> skylit;
        std::vector<std::uint8_t> blocked;
    };

    [[nodiscard]] const PixelLight& light_at(int x, int y) const {
        return light_[static_cast<std::size_t>(y) * width_ + x];
    }

    void trace_sample(int sample, Batch& batch) {
        batch.hits.resize(batch.pixels.size());
        tracer_->pick(camera_, batch.pixels, batch.hits, query_);
        batch.to_sun.clear();
        batch.to_sky.clear();
        batch.sunlit.clear();
        batch.skylit.clear();
        constexpr float sun_radius = 0.02f;
        const glm::vec3 sun = lift(sun_, sun_radius * disc_point(sample, samples_));
        for (std::size_t i = 0; i < batch.hits.size(); ++i) {
            if (batch.hits[i]) light_hit(sample, sun, i, batch);
        }

        batch.blocked.resize(batch.to_sun.size());
        tracer_->occluded(batch.to_sun, batch.blocked, light_query_);
        for (std::size_t i = 0; i < batch.blocked.size(); ++i) {
            if (batch.blocked[i] == 0) batch.sunlit[i].first->direct += batch.sunlit[i].second;
        }
        batch.blocked.resize(batch.to_sky.size());
        tracer_->occluded(batch.to_sky, batch.blocked, light_query_);
        for (std::size_t i = 0; i < batch.blocked.size(); ++i) {
            if (batch.blocked[i] == 0) batch.skylit[i]->open += 1;
        }
    }

    void light_hit(int sample, const glm::vec3& sun, std::size_t i, Batch& batch) {
        const Hit& hit = batch.hits[i];
        const Surface details = surface(tracer_->scene(), camera_, batch.pixels[i], hit, query_);
        const std::size_t pixel = batch.first_pixel + i;
        glm::vec3 colour = colours_[static_cast<std::size_t>(hit.object)];
        if (eye_dome_) {
            eye_dome_->add_sample(pixel, details.depth);
            if (const ObjectKind kind = tracer_->scene().kind(hit.object);
                kind != ObjectKind::triangles) {
                marks_[pixel].colour += kind == ObjectKind::lines ? line_shade * colour : colour;
                marks_[pixel].hits += 1;
                return;
            }
        }
        if (hit.triangle == cap_triangle) colour *= cap_shade;
        const glm::vec3 face = details.front ? details.normal : -details.normal;
        const glm::vec3 normal = glm::dot(details.shading_normal, face) < 0
                                     ? -details.shading_normal
                                     : details.shading_normal;

        PixelLight& light = light_[pixel];
        light.hits += 1;
        light.normal += normal;
        light.object = hit.object;
        const float skyward = 0.5f + 0.5f * glm::dot(normal, zenith_);
        light.ambient += colour * (glm::mix(ground_light, sky_light, skyward) +
                                   lamp_light * std::abs(glm::dot(normal, to_eye_)));

        // Rays start a tenth of a pixel off the surface, and clear of its vertices' rounding.
        const double view =
            view_height_ * (camera_.is_orthographic() ? 1 : std::abs(details.depth));
        const double gap = std::max(1e-4 * view, 1e-6 * scene_radius_);
        const glm::dvec3 origin = details.point + gap * glm::dvec3(face);
        if (const float facing = glm::dot(normal, sun); facing > 0) {
            batch.to_sun.push_back({origin, sun});
            batch.sunlit.emplace_back(&light, colour * sun_light * facing);
        }
        // Only what is close by shuts out the sky, or a room would be black.
        const auto reach = static_cast<float>(0.08 * view);
        const std::size_t in_square =
            pixel / width_ % sky_square * sky_square + pixel % width_ % sky_square;
        const glm::vec2 point =
            sky_points_[in_square + std::size_t{sky_square} * sky_square * sample];
        batch.to_sky.push_back({origin, lift(face, point), 0, reach});
        batch.skylit.push_back(&light);
    }

    // Averages the open sky over a square of pixels on the same surface. The square's width is
    // even, so it takes half of each edge row and column to stay centred.
    [[nodiscard]] float open_sky_around(int x, int y) const {
        constexpr int reach = sky_square / 2;
        const PixelLight& here = light_at(x, y);
        const auto weight = [](int step) { return std::abs(step) == reach ? 0.5f : 1.0f; };
        float open = 0;
        float rays = 0;
        for (int row = std::max(y - reach, 0); row <= std::min(y + reach, height_ - 1); ++row) {
            for (int column = std::max(x - reach, 0); column <= std::min(x + reach, width_ - 1);
                 ++column) {
                const PixelLight& there = light_at(column, row);
                const bool alike =
                    there.object == here.object &&
                    glm::dot(there.normal, here.normal) > 0.6f * there.hits * here.hits;
                // Other surfaces count a little, which steadies a pixel with no like neighbour.
                const float share = weight(row - y) * weight(column - x) * (alike ? 1 : 0.05f);
                open += share * there.open;
                rays += share * there.hits;
            }
        }
        return open / rays;
    }

    const Tracer* tracer_;
    Camera camera_;
    int width_;
    int height_;
    Query query_;
    Query light_query_;
    int samples_;
    std::vector<glm::vec3> colours_;
    double scene_radius_;
    double view_height_ = 0;  // For a perspective camera, this is at a depth of 1.
    glm::vec3 to_eye_{0};
    glm::vec3 zenith_{0};
    glm::vec3 sun_{0};
    std::vector<glm::vec2> sky_points_;
    std::vector<PixelLight> light_;
    // A scene of triangles alone has neither of these.
    std::vector<PixelMarks> marks_;
    std::optional<EyeDome> eye_dome_;
};

}  // namespace

Picture shade(const Tracer& tracer, const Camera& camera, const Query& query, int samples) {
    constexpr std::size_t band_rows = 16;
    Progress progress("shading");
    Shader shader(tracer, camera, query, samples);
    Picture picture{camera.width(), camera.height(), std::vector<Rgb>(count_pixels(camera))};
    std::atomic<std::size_t> rows_done = 0;
    base::parallel_for(
        picture.height, band_rows, query.threads, [&](std::size_t top, std::size_t end) {
            shader.trace_rows(top, end);
            progress.set(static_cast<double>(rows_done += end - top) / picture.height);
        });
    base::parallel_for(picture.height, 1, query.threads, [&](std::size_t y, std::size_t /*end*/) {
        const glm::vec3 backdrop =
            glm::mix(to_light(backdrop_top), to_light(backdrop_bottom),
                     static_cast<float>(y) / static_cast<float>(picture.height));
        for (int x = 0; x < picture.width; ++x) {
            picture.pixels[y * picture.width + x] =
                shader.colour_at(x, static_cast<int>(y), backdrop);
        }
    });
    return picture;
}

}  // namespace raypick::cli
