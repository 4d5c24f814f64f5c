#include "raypick/entity.hpp"

#include <atomic>
#include <vector>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "pick/camera/sight_ray.hpp"
#include "pick/marks/painter.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "raypick/surface.hpp"
#include "scene/hierarchy/hierarchy_state.hpp"

namespace raypick {
namespace {

// The rules of one entity pick.
struct EntityRules {
    const Hierarchy& hierarchy;
    const EntityOptions& options;
    const Query& query;

    struct Verdict {
        EntityId entity;  // The answer if the pick ends on the object.
        bool stops;       // The pick does not pass through it.
    };

    [[nodiscard]] Verdict judge(ObjectId object) const {
        const detail::Inherited inherited = detail::inherited_by(hierarchy, object);
        if (!inherited.active) return {no_entity, false};
        const bool wanted = detail::has_tags(hierarchy, inherited.owner, options.tags);
        return {wanted ? inherited.owner : no_entity, wanted || !options.look_through};
    }

    // The caller's query, which also passes through what does not stop the pick.
    [[nodiscard]] Query filtered_query() const {
        Query filtered = query;
        filtered.filter = [this](std::size_t row, const Hit& hit) {
            return judge(hit.object).stops && (!query.filter || query.filter(row, hit));
        };
        return filtered;
    }
};

// Fills `results` from `hits`. Returns false if a hit is on an object that does not stop the pick.
template <class RayOfRow>
bool resolve_entities(const Scene& scene, const EntityRules& rules, std::span<const Hit> hits,
                      const RayOfRow& ray_of, std::span<EntityHit> results) {
    std::atomic<bool> all_stop = true;
    const auto resolve = [&](std::size_t begin, std::size_t end) {
        // Neighbouring rows mostly hit one object.
        ObjectId judged = no_object;
        EntityRules::Verdict verdict{no_entity, true};
        for (std::size_t row = begin; row < end; ++row) {
            const Hit& hit = hits[row];
            results[row] = {};
            if (!hit) continue;
            if (hit.object != judged) verdict = rules.judge(hit.object);
            judged = hit.object;
            if (!verdict.stops) return all_stop.store(false, std::memory_order_relaxed);
            if (verdict.entity == no_entity) continue;
            const Surface at = surface(scene, ray_of(row), hit, rules.query);
            results[row] = {verdict.entity, hit.object, at.point, at.distance, at.normal};
        }
    };
    constexpr std::size_t rows_per_task = 2048;
    base::parallel_for(hits.size(), rows_per_task, rules.query.threads, resolve);
    return all_stop.load(std::memory_order_relaxed);
}

// `trace(query)` fills `hits`. The plain query is quicker, and gives the answer unless the scene
// still shows a disabled object, so it goes first where nothing is looked through.
template <class Trace, class RayOfRow>
void find_entities(const Scene& scene, const EntityRules& rules, const Trace& trace,
                   std::span<const Hit> hits, const RayOfRow& ray_of,
                   std::span<EntityHit> results) {
    if (!rules.options.look_through) {
        trace(rules.query);
        if (resolve_entities(scene, rules, hits, ray_of, results)) return;
    }
    trace(rules.filtered_query());
    resolve_entities(scene, rules, hits, ray_of, results);
}

template <class Trace>
EntityHit find_entity(const Scene& scene, const EntityRules& rules, const Ray& ray,
                      const Trace& trace) {
    Hit hit;
    EntityHit result;
    find_entities(
        scene, rules, [&](const Query& query) { hit = trace(query); }, {&hit, 1},
        [&](std::size_t) { return ray; }, {&result, 1});
    return result;
}

// Draws the points and lines that are on each camera's axis, and within its ray's reach.
void paint_ahead(const Scene& scene, std::span<const Camera> cameras, std::span<const Ray> rays,
                 const Query& query, std::span<Hit> hits) {
    if (detail::state_of(scene).marks.empty()) return;
    const detail::Call call(scene, query, cameras.size(), "cameras");
    base::parallel_for(cameras.size(), 64, query.threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            const glm::vec2 pixel = detail::axis_pixel(cameras[row]);
            const bvh::Ray ray = detail::ray_of_pixel(call, cameras[row], pixel);
            const Hit mark =
                detail::Painter(call, cameras[row]).mark_at({pixel, ray, row, hits[row]});
            if (mark && mark.t <= rays[row].t_max) hits[row] = mark;
        }
    });
}

}  // namespace

EntityHit raycast_entity(const Scene& scene, const Hierarchy& hierarchy, const Ray& ray,
                         const EntityOptions& options, const Query& query) {
    return find_entity(scene, {hierarchy, options, query}, ray,
                       [&](const Query& used) { return raycast(scene, ray, used); });
}

void raycast_entity(const Scene& scene, const Hierarchy& hierarchy, std::span<const Ray> rays,
                    std::span<EntityHit> hits, const EntityOptions& options, const Query& query) {
    base::check_same_size(hits.size(), "hits", rays.size(), "rays");
    std::vector<Hit> found(rays.size());
    find_entities(
        scene, {hierarchy, options, query},
        [&](const Query& used) { raycast(scene, rays, found, used); }, found,
        [&](std::size_t row) { return rays[row]; }, hits);
}

EntityHit pick_entity(const Scene& scene, const Hierarchy& hierarchy, const Camera& camera,
                      glm::vec2 pixel, const EntityOptions& options, const Query& query) {
    return find_entity(scene, {hierarchy, options, query}, camera.ray(pixel),
                       [&](const Query& used) { return pick(scene, camera, pixel, used); });
}

void pick_entity(const Scene& scene, const Hierarchy& hierarchy, const Camera& camera,
                 std::span<const glm::vec2> pixels, std::span<EntityHit> hits,
                 const EntityOptions& options, const Query& query) {
    base::check_same_size(hits.size(), "hits", pixels.size(), "pixels");
    std::vector<Hit> found(pixels.size());
    find_entities(
        scene, {hierarchy, options, query},
        [&](const Query& used) { pick(scene, camera, pixels, found, used); }, found,
        [&](std::size_t row) { return camera.ray(pixels[row]); }, hits);
}

EntityHit pick_entity_ahead(const Scene& scene, const Hierarchy& hierarchy, const Camera& camera,
                            double range, const EntityOptions& options, const Query& query) {
    const Ray ray = camera.forward_ray(range);
    return find_entity(scene, {hierarchy, options, query}, ray, [&](const Query& used) {
        Hit hit = raycast(scene, ray, used);
        paint_ahead(scene, {&camera, 1}, {&ray, 1}, used, {&hit, 1});
        return hit;
    });
}

void pick_entity_ahead(const Scene& scene, const Hierarchy& hierarchy,
                       std::span<const Camera> cameras, double range, std::span<EntityHit> hits,
                       const EntityOptions& options, const Query& query) {
    base::check_same_size(hits.size(), "hits", cameras.size(), "cameras");
    std::vector<Ray> rays;
    rays.reserve(cameras.size());
    for (const Camera& camera : cameras) rays.push_back(camera.forward_ray(range));
    std::vector<Hit> found(rays.size());
    const auto trace = [&](const Query& used) {
        raycast(scene, rays, found, used);
        paint_ahead(scene, cameras, rays, used, found);
    };
    find_entities(
        scene, {hierarchy, options, query}, trace, found,
        [&](std::size_t row) { return rays[row]; }, hits);
}

}  // namespace raypick
