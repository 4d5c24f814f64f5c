// Clouds of 20M points, against projecting every one of them.
#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

#include "raypick/raypick.hpp"
#include "rows/rows.hpp"
#include "scenes/clouds.hpp"
#include "scenes/transforms.hpp"

#if defined(__x86_64__)
#define RAYPICK_AT_ITS_WIDEST \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define RAYPICK_AT_ITS_WIDEST
#endif

namespace raypick::bench {
namespace {

constexpr float hover_radius = 5;

// This is the least that a picker with no tree must do, as quickly as it can be done: it projects
// each point in vectors of the points' own precision, and counts those near the cursor.
template <class Number>
[[gnu::always_inline]] inline int count_near(const Number* xyz, std::size_t count,
                                             const glm::dmat4& clip) {
    std::array<Number, 16> m{};
    for (int i = 0; i < 16; ++i) m[i] = static_cast<Number>(clip[i / 4][i % 4]);
    int near = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Number x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
        const Number scale = 1 / (m[3] * x + m[7] * y + m[11] * z + m[15]);
        const Number across = (m[0] * x + m[4] * y + m[8] * z + m[12]) * scale * 960;
        const Number down = (m[1] * x + m[5] * y + m[9] * z + m[13]) * scale * 540;
        near += across * across + down * down <= hover_radius * hover_radius ? 1 : 0;
    }
    return near;
}

RAYPICK_AT_ITS_WIDEST int count_near_in_floats(const float* xyz, std::size_t count,
                                               const glm::dmat4& clip) {
    return count_near(xyz, count, clip);
}

RAYPICK_AT_ITS_WIDEST int count_near_in_doubles(const double* xyz, std::size_t count,
                                                const glm::dmat4& clip) {
    return count_near(xyz, count, clip);
}

volatile std::size_t sink;

// "vectorised" is the loop above, and "project" one over `Camera::project`.
std::vector<oracle::Contender> projections(const Points& points, const Camera& camera) {
    const glm::dmat4 clip = camera.view_projection(DepthRange::minus_one_to_one);
    const auto floats = points.float_positions();
    const auto doubles = points.double_positions();
    return {oracle::timed([=] {
                sink = floats.empty() ? count_near_in_doubles(&doubles[0].x, doubles.size(), clip)
                                      : count_near_in_floats(&floats[0].x, floats.size(), clip);
            }),
            oracle::timed([=] {
                std::size_t seen = 0;
                for (const glm::vec3& point : floats) seen += camera.project(point).in_view ? 1 : 0;
                for (const glm::dvec3& point : doubles)
                    seen += camera.project(point).in_view ? 1 : 0;
                sink = seen;
            })};
}

// At zoom 1 the cloud fills the image. Less is farther away.
Camera view_of(const std::string& kind, const glm::dvec3& centre, double zoom, bool from_above) {
    const double distance = (kind == "ground" || kind == "survey" ? 1.36 : 2.6) / zoom;
    const glm::dvec3 target =
        centre + (zoom > 1 && kind == "ball" ? glm::dvec3(0, 0.9, 0) : glm::dvec3(0));
    const glm::dvec3 way =
        from_above ? glm::dvec3(0, 1, 0) : glm::normalize(glm::dvec3(0.3, 0.6, 0.8));
    return Camera({.eye = target + distance * way,
                   .target = target,
                   .up = from_above ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0),
                   .near_plane = distance / 100});
}

// The cursors are spread over the cloud's image, and a radius beyond it.
std::vector<glm::vec2> cursors_for(double zoom) {
    scenes::Random random(1);
    const double reach = 1000 * zoom + hover_radius;
    std::vector<glm::vec2> cursors;
    for (int i = 0; i < 200; ++i) {
        const glm::dvec3 offset = random.in_cube();
        cursors.emplace_back(959.5 + offset.x * std::min(reach, 959.0),
                             539.5 + offset.y * std::min(reach, 539.0));
    }
    return cursors;
}

// The figures are the worst of all the views. A hover's time is the mean over the cursors, and the
// slowest hover is the worst single cursor.
Result points(const Context& context) {
    const bool is_survey = context.scene == "survey";
    const glm::dvec3 centre = is_survey ? scenes::survey_origin : glm::dvec3(0);
    const std::size_t count =
        context.count(20'000'000) / (context.settings.size == scenes::Size::full ? 1 : 10);
    std::vector<glm::dvec3> doubles = scenes::cloud(is_survey ? "ground" : context.scene, count);
    for (glm::dvec3& point : doubles) point += centre;
    const std::vector<glm::vec3> floats(doubles.begin(),
                                        is_survey ? doubles.begin() : doubles.end());
    const Positions positions =
        is_survey ? Positions(Strided<glm::dvec3>(doubles)) : Positions(Strided<glm::vec3>(floats));

    Scene scene;
    const auto build = [&] {
        scene = {};
        return oracle::seconds_of([&] { scene.add(Points(positions, {.threads = 1})); });
    };
    const double build_seconds = oracle::best_times({build}, std::min(context.rounds(), 3))[0];
    scene.commit();
    const Points cloud = scene.points(ObjectId{0});

    std::vector<Hit> image(std::size_t{1920} * 1080);
    std::vector<double> peers;
    double image_seconds = 0, hover_seconds = 0, slowest_hover = 0;
    for (const double zoom : {1.0, 0.001, 0.01, 0.1, 10.0, 1000.0}) {
        for (const bool from_above : {true, false}) {
            const Camera camera = view_of(context.scene, centre, zoom, from_above);
            std::vector<oracle::Contender> contenders{
                oracle::timed([&] { pick_image(scene, camera, image, {.threads = 1}); })};
            for (const glm::vec2 cursor : cursors_for(zoom))
                contenders.push_back(oracle::timed([&, cursor] {
                    pick_near(scene, camera, cursor, {hover_radius}, {.threads = 1});
                }));
            const std::size_t ours = contenders.size();
            if (peers.empty())
                std::ranges::copy(projections(cloud, camera), std::back_inserter(contenders));
            const std::vector<double> times = oracle::best_times(contenders, context.rounds());
            peers.insert(peers.end(), times.data() + ours, times.data() + times.size());
            image_seconds = std::max(image_seconds, times[0]);
            hover_seconds =
                std::max(hover_seconds, std::accumulate(&times[1], times.data() + ours, 0.0) /
                                            static_cast<double>(ours - 1));
            slowest_hover =
                std::max(slowest_hover, *std::max_element(&times[1], times.data() + ours));
            if (context.settings.size != scenes::Size::full) break;
        }
    }
    return {
        image_seconds,
        {{"build_rate", static_cast<double>(count) / build_seconds},
         {"bytes_a_point", static_cast<double>(cloud.tree_bytes()) / static_cast<double>(count)},
         {"image_over_vectorised", image_seconds / peers[0]},
         {"image_over_project", image_seconds / peers[1]},
         {"hovers_in_vectorised", peers[0] / hover_seconds},
         {"slowest_hovers_in_vectorised", peers[0] / slowest_hover}}};
}

}  // namespace

std::vector<Row> point_rows() {
    return {{"points", {"ground", "survey", "ball", "volume", "sheet"}, points}};
}

}  // namespace raypick::bench
