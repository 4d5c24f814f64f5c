#include <algorithm>
#include <array>
#include <numbers>
#include <string>
#include <utility>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "pick/screen/near/describe_candidate.hpp"
#include "pick/screen/near/near_search.hpp"
#include "raypick/pick_near.hpp"
#include "scene/mesh/creases.hpp"

namespace raypick::detail {
namespace {

Snap snap_from(const Scene& scene, const Camera& camera, const Candidate& candidate,
               Feature feature) {
    const NearHit near = describe_candidate(scene, camera, candidate);
    if (candidate.offer >= first_section_offer)
        return {near,
                {no_vertex, no_vertex},
                0,
                feature == Feature::vertex ? SectionPart::corner : SectionPart::edge};
    const Object& object = object_in(state_of(scene), candidate.hit.object);
    const std::uint32_t triangle = candidate.hit.triangle;
    const glm::uvec3 vertices = object.marks ? glm::uvec3(object.marks->set->ends(triangle), 0)
                                             : object.mesh.triangles()[triangle];
    const std::array weights = {1 - candidate.corner.u - candidate.corner.v, candidate.corner.u,
                                candidate.corner.v};
    const auto number = [&](std::size_t corner) { return vertices[static_cast<int>(corner)]; };
    std::size_t from = candidate.offer;
    if (feature == Feature::vertex) return {near, {number(from), number(from)}, 0};
    std::size_t to = (from + 1) % 3;
    if (number(to) < number(from)) std::swap(from, to);
    return {near, {number(from), number(to)}, std::clamp(weights[to], 0.0, 1.0)};
}

// Gives them in the order that they are tried.
std::span<const Feature> features_for(SnapTo to) {
    static constexpr std::array all{Feature::vertex, Feature::edge, Feature::midpoint};
    switch (to) {
        case SnapTo::vertex:
            return std::span(all).first(1);
        case SnapTo::edge:
            return std::span(all).subspan(1, 1);
        case SnapTo::vertex_or_edge:
            return std::span(all).first(2);
        case SnapTo::midpoint:
            return std::span(all).last(1);
    }
    base::reject("there is no SnapTo " + std::to_string(static_cast<int>(to)));
}

std::optional<double> crease_chord(const std::optional<double>& angle) {
    if (!angle) return {};
    if (!(*angle >= 0 && *angle <= std::numbers::pi))
        base::reject("the crease angle is " + base::to_text(*angle) +
                     " radians: it must be from 0 to pi");
    return chord_of(*angle);
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

Snap snap(const Scene& scene, const Camera& camera, glm::vec2 cursor_px, const SnapOptions& options,
          const Query& query) {
    Snap result;
    snap(scene, camera, {&cursor_px, 1}, {&result, 1}, options, query);
    return result;
}

void snap(const Scene& scene, const Camera& camera, std::span<const glm::vec2> cursors_px,
          std::span<Snap> snaps, const SnapOptions& options, const Query& query) {
    using detail::Feature;
    const detail::Call call(scene, query, cursors_px.size(), "cursors");
    base::check_same_size(snaps.size(), "snaps", cursors_px.size(), "cursors");
    base::check_not_negative(options.radius_px, "the radius");
    call.need_triangles("snap");
    const std::span<const Feature> features = detail::features_for(options.to);
    const std::optional<double> chord = detail::crease_chord(options.crease_angle);

    const auto run = [&](std::size_t begin, std::size_t end) {
        detail::NearSearch search(call, camera);
        const auto snap_among = [&](std::uint32_t layers, std::size_t i) {
            // If all triangles offer all their sides, whatever hides an edge has a nearer one
            // itself.
            const detail::Follow follow = chord || layers != all_layers
                                              ? detail::Follow::every_edge
                                              : detail::Follow::lines_and_cutouts;
            for (const Feature feature : features) {
                const detail::Wanted wanted{feature,
                                            true,
                                            {feature == Feature::vertex, true, layers},
                                            chord,
                                            options.section_edges,
                                            follow};
                if (const auto candidate = search.find(wanted, i, cursors_px[i], options.radius_px))
                    return detail::snap_from(scene, camera, *candidate, feature);
            }
            return Snap{};
        };
        for (std::size_t i = begin; i < end; ++i) {
            snaps[i] = options.targets != 0 ? snap_among(options.targets, i) : Snap{};
            if (!snaps[i]) snaps[i] = snap_among(all_layers, i);
        }
    };
    base::parallel_for(cursors_px.size(), detail::cursors_per_run, query.threads, run);
}

}  // namespace raypick
