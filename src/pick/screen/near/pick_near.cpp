#include "raypick/pick_near.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "batch/row_call.hpp"
#include "batch/trace.hpp"
#include "pick/marks/painter.hpp"
#include "pick/screen/near/describe_candidate.hpp"
#include "pick/screen/near/near_search.hpp"
#include "raypick/surface.hpp"

namespace raypick::detail {
namespace {

// Each hidden point costs a ray. Where a wall hides more than this, the pixels are quicker to try.
constexpr std::size_t most_hidden_points = 2048;

// The faces that a plane cuts run round its cap, so a search for faces finds the cap's outline.
// That fails if the query leaves some of them out, or if another plane or a lens's end cuts the
// cap.
bool faces_surround_caps(const Call& call, const Camera& camera) {
    if (call.query.cull != Cull::none || call.job.conditions != nullptr ||
        call.job.plane_count > 1 || camera.has_lens())
        return false;
    // The section must not cross the near plane or the far plane within the view.
    const ScreenBox viewport = viewport_of(camera);
    int near_kept = 0, far_kept = 0;
    for (const double x : {viewport.lo.x, viewport.hi.x}) {
        for (const double y : {viewport.lo.y, viewport.hi.y}) {
            const Ray ray = camera.ray(glm::vec2(x, y));
            const auto keeps = [&](float t) {
                return t < infinity && value_at(call.query.section_planes[0], ray.at(t)) >= 0;
            };
            near_kept += keeps(ray.t_min) ? 1 : 0;
            far_kept += keeps(ray.t_max) ? 1 : 0;
        }
    }
    return near_kept % 4 == 0 && far_kept % 4 == 0;
}

// Each thread needs its own.
class NearPicker {
public:
    NearPicker(const Call& call, const Camera& camera, float radius_px)
        : call_(call), camera_(camera), radius_px_(radius_px), search_(call, camera) {
        if (!call.state.marks.empty()) painter_.emplace(call, camera);
    }

    // `face` is the hit of the cursor's ray.
    NearHit pick(std::size_t row, glm::vec2 cursor, const Hit& face, std::uint32_t targets) {
        row_ = row;
        cursor_ = cursor;
        face_ = face;
        const NearHit target = targets != 0 ? pick_among(targets) : NearHit{};
        return target ? target : pick_among(all_layers);
    }

private:
    NearHit pick_among(std::uint32_t layers) {
        layers_ = layers;
        for (const bool points : {true, false}) {
            if (const NearHit near = pick_mark({points, !points, layers})) return near;
        }
        if (const NearHit drawn = drawn_at(cursor_, face_)) return drawn;
        const NearHit near = search({Feature::face, true, {false, false, layers}});
        float passed_px = search_.cut_out_px();
        if (layers != all_layers || search_.came_near_cap())
            passed_px = std::min(passed_px, search_.hidden_px());
        if (search_.came_near_cap() && !faces_surround_caps(call_, camera_)) passed_px = 0;
        return or_nearer_pixel(near, passed_px, 0, nullptr);
    }

    NearHit pick_mark(const WhichMarks& which) {
        const float size_px =
            which.points ? call_.state.marks.largest_point : call_.state.marks.widest_line;
        if (size_px == 0) return {};
        if (const NearHit drawn = drawn_at(cursor_, mark_at(cursor_, face_, which))) return drawn;
        const NearHit near =
            search({.feature = which.points ? Feature::vertex : Feature::edge,
                    .faces = false,
                    .marks = which,
                    .most_hidden = which.points ? most_hidden_points : Wanted{}.most_hidden});
        return which.lines || search_.gave_up()
                   ? or_nearer_pixel(near, search_.hidden_px(), size_px / 2, &which)
                   : near;
    }

    Hit mark_at(glm::vec2 pixel, const Hit& face, const WhichMarks& which) {
        return painter_ ? painter_->mark_at(
                              {pixel, ray_of_pixel(call_, camera_, pixel), row_, face}, which)
                        : Hit{};
    }

    NearHit search(const Wanted& wanted) {
        const auto candidate = search_.find(wanted, row_, cursor_, radius_px_);
        return candidate ? describe_candidate(call_.scene, camera_, *candidate) : NearHit{};
    }

    // Without targets, a disc that could hide a hit under the cursor would have won already.
    NearHit drawn_at(glm::vec2 pixel, const Hit& hit) {
        if (!hit || (object_in(call_.state, hit.object).mask & layers_) == 0) return {};
        const glm::dvec3 point = surface(call_.scene, camera_, pixel, hit, call_.query).point;
        if ((layers_ != all_layers || pixel != cursor_) &&
            search_.is_behind_disc(row_, point, pixel))
            return {};
        return {hit, pixel, screen_distance({pixel.x, pixel.y}, {cursor_.x, cursor_.y}), point};
    }

    // A thing's nearest point may be hidden or cut out, `passed_px` away, while the rest of it
    // shows. This tries the pixel centres, in square rings about the cursor, for faces or for those
    // marks. What `near` itself covers lies within `own_px` of it.
    NearHit or_nearer_pixel(const NearHit& near, float passed_px, float own_px,
                            const WhichMarks* marks) {
        float limit_px = std::min(near ? near.distance_px - own_px : radius_px_, farthest_pixel_px);
        if (!(passed_px < std::min(near.distance_px, radius_px_)) ||
            !is_drawn(ray_of_pixel(call_, camera_, cursor_)))
            return near;
        RowCall picks(call_, row_);
        const glm::ivec2 middle(std::floor(cursor_.x + 0.5), std::floor(cursor_.y + 0.5));
        NearHit best = near;
        std::vector<glm::vec2> pixels;
        std::vector<Hit> hits;
        for (int ring = 0; static_cast<float>(ring) - 0.5f <= limit_px; ++ring) {
            base::check_cancelled();
            pixels.clear();
            for (int y = -ring; y <= ring; ++y) {
                for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring)
                    pixels.emplace_back(middle.x + x, middle.y + y);
            }
            hits.resize(pixels.size());
            picks.call.job.hits = for_kernels(hits.data());
            trace_rows(picks.call, {grid_of(camera_), for_kernels(pixels.data())}, 0,
                       pixels.size());
            for (std::size_t i = 0; i < pixels.size(); ++i) {
                if (screen_distance({pixels[i].x, pixels[i].y}, {cursor_.x, cursor_.y}) > limit_px)
                    continue;
                const NearHit drawn = drawn_at(
                    pixels[i], marks != nullptr ? mark_at(pixels[i], hits[i], *marks) : hits[i]);
                if (!drawn || std::tie(drawn.distance_px, drawn.hit.t) >=
                                  std::tie(best.distance_px, best.hit.t))
                    continue;
                best = drawn;
                limit_px = drawn.distance_px;
            }
        }
        return best;
    }

    const Call& call_;
    const Camera& camera_;
    float radius_px_;
    NearSearch search_;
    std::optional<Painter> painter_;

    std::size_t row_ = 0;
    glm::vec2 cursor_{0, 0};
    Hit face_;
    std::uint32_t layers_ = all_layers;
};

}  // namespace
}  // namespace raypick::detail

namespace raypick {

NearHit pick_near(const Scene& scene, const Camera& camera, glm::vec2 cursor_px,
                  const PickNearOptions& options, const Query& query) {
    NearHit hit;
    pick_near(scene, camera, {&cursor_px, 1}, {&hit, 1}, options, query);
    return hit;
}

void pick_near(const Scene& scene, const Camera& camera, std::span<const glm::vec2> cursors_px,
               std::span<NearHit> hits, const PickNearOptions& options, const Query& query) {
    base::check_same_size(hits.size(), "hits", cursors_px.size(), "cursors");
    base::check_not_negative(options.radius_px, "the radius");
    std::vector<Hit> faces(cursors_px.size());
    detail::Call call(scene, query, cursors_px.size(), "pixels");
    call.job.hits = detail::for_kernels(faces.data());
    detail::trace_rows(call, {detail::grid_of(camera), detail::for_kernels(cursors_px.data())}, 0,
                       cursors_px.size());

    const auto run = [&](std::size_t begin, std::size_t end) {
        detail::NearPicker picker(call, camera, options.radius_px);
        for (std::size_t i = begin; i < end; ++i)
            hits[i] = picker.pick(i, cursors_px[i], faces[i], options.targets);
    };
    base::parallel_for(cursors_px.size(), detail::cursors_per_run, query.threads, run);
}

}  // namespace raypick
