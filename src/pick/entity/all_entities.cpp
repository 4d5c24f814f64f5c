#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "batch/lists.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/entity.hpp"
#include "raypick/surface.hpp"
#include "scene/hierarchy/hierarchy_state.hpp"

namespace raypick {
namespace {

using OwnedHit = std::pair<EntityId, std::size_t>;

// Each wanted entity with the place of its first hit, in the order of the hits.
void find_first_hits(const Hierarchy& hierarchy, const EntityOptions& options,
                     std::span<const Hit> hits, std::vector<OwnedHit>& owned) {
    owned.clear();
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const detail::Inherited from_above = detail::inherited_by(hierarchy, hits[i].object);
        if (from_above.active && from_above.owner != no_entity)
            owned.emplace_back(from_above.owner, i);
    }
    std::sort(owned.begin(), owned.end());
    const auto same_entity = [](const OwnedHit& a, const OwnedHit& b) {
        return a.first == b.first;
    };
    owned.erase(std::unique(owned.begin(), owned.end(), same_entity), owned.end());
    std::erase_if(owned, [&](const OwnedHit& hit) {
        return !detail::has_tags(hierarchy, hit.first, options.tags);
    });
    std::sort(owned.begin(), owned.end(),
              [](const OwnedHit& a, const OwnedHit& b) { return a.second < b.second; });
}

Lists<EntityHit> entities_of_hits(const Scene& scene, const Hierarchy& hierarchy,
                                  const EntityOptions& options, const Query& query,
                                  const Lists<Hit>& hits,
                                  base::FunctionRef<Ray(std::size_t)> ray_of) {
    constexpr std::size_t grain = 1024;
    Lists<EntityHit> lists;
    lists.offsets.resize(hits.size() + 1);
    std::vector<std::vector<EntityHit>> parts((hits.size() + grain - 1) / grain);
    base::parallel_for(hits.size(), grain, query.threads, [&](std::size_t begin, std::size_t end) {
        std::vector<OwnedHit> owned;
        std::vector<EntityHit> part;
        for (std::size_t row = begin; row < end; ++row) {
            find_first_hits(hierarchy, options, hits[row], owned);
            lists.offsets[row + 1] = owned.size();
            for (const auto& [entity, index] : owned) {
                const Hit& hit = hits[row][index];
                const Surface at = surface(scene, ray_of(row), hit, query);
                part.push_back({entity, hit.object, at.point, at.distance, at.normal});
            }
        }
        parts[begin / grain] = std::move(part);
    });
    detail::join_parts(parts, lists);
    return lists;
}

}  // namespace

std::vector<EntityHit> raycast_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                            const Ray& ray, const EntityOptions& options,
                                            const Query& query) {
    return raycast_all_entities(scene, hierarchy, std::span(&ray, 1), options, query).items;
}

Lists<EntityHit> raycast_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                      std::span<const Ray> rays, const EntityOptions& options,
                                      const Query& query) {
    return entities_of_hits(scene, hierarchy, options, query, raycast_all(scene, rays, {}, query),
                            [&](std::size_t row) { return rays[row]; });
}

std::vector<EntityHit> pick_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                         const Camera& camera, glm::vec2 pixel,
                                         const EntityOptions& options, const Query& query) {
    return pick_all_entities(scene, hierarchy, camera, std::span(&pixel, 1), options, query).items;
}

Lists<EntityHit> pick_all_entities(const Scene& scene, const Hierarchy& hierarchy,
                                   const Camera& camera, std::span<const glm::vec2> pixels,
                                   const EntityOptions& options, const Query& query) {
    return entities_of_hits(scene, hierarchy, options, query,
                            pick_all(scene, camera, pixels, {}, query),
                            [&](std::size_t row) { return camera.ray(pixels[row]); });
}

}  // namespace raypick
