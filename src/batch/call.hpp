// One call's scene and options, checked and ready for the kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/rounding.hpp"
#include "bvh/job.hpp"
#include "bvh/kernel_table.hpp"
#include "raypick/query.hpp"
#include "scene/kernel_types.hpp"
#include "scene/scene_state.hpp"

namespace raypick::detail {

// The planner chooses the traversal from the batch. Each is correct on any batch.
enum class Traversal { automatic, single, packets, interleaved, tiles, fans };

// A route lets a test force a traversal and an instruction set, and count the steps of a call on
// one thread.
struct Route {
    Traversal traversal = Traversal::automatic;
    const bvh::KernelTable* kernels = &bvh::kernels();
    bvh::Steps* steps = nullptr;
};

// Every query starts with one of these, on the caller's stack. It holds the standard rounding mode
// for as long as it lives, and the query's threads may share it.
class Call {
public:
    // Throws `Error` if the scene is not committed, or the query does not suit `count` rows. `what`
    // names the rows in that error.
    Call(const Scene& queried, const Query& options, std::size_t count, const char* what,
         const Route& way = {})
        : scene(queried),
          state(committed_state(queried)),
          query(options),
          route(way),
          threads(options.threads) {
        job.world = &state.world;
        job.world_triangle = world_triangles_;
        job.has_cutouts = state.world.has_cutouts;
        job.mask = query.mask;
        job.sides = for_kernels(query.cull);
        if (query.filter || !query.skips.empty() || !query.section_planes.empty() ||
            query.from_surface || query.to_surface)
            add_conditions(count, what);
    }

    // Makes a call for rays that `whole` casts on this thread. `conditions` replace its skips and
    // filter, and may be null.
    Call(const Call& whole, const bvh::Conditions* conditions,
         Traversal traversal = Traversal::automatic);

    // Throws `Error`, naming `call`, if the query asks for boxes instead of triangles.
    void need_triangles(std::string_view call) const;

    [[nodiscard]] bool skips(std::size_t row, ObjectId object, std::uint32_t triangle) const {
        return !query.skips.empty() && query.skips[row].object == object &&
               query.skips[row].triangle == triangle;
    }

    // The filter runs in the caller's own rounding mode.
    [[nodiscard]] bool filter_accepts(std::size_t row, const Hit& hit) const {
        if (!query.filter) return true;
        if (callers_mode_ == base::standard_mode) return query.filter(row, hit);
        const base::ScopedRounding rounding(callers_mode_);
        return query.filter(row, hit);
    }

    // Applies the job's skips and filter, which may not be the query's own.
    [[nodiscard]] bool stops_at(std::size_t row, const Hit& hit) const {
        return job.conditions == nullptr ||
               job.conditions->stop_at(row, {hit.t, hit.u, hit.v, hit.triangle,
                                             static_cast<std::uint32_t>(hit.object)});
    }

    [[nodiscard]] bool has_caps() const {
        return query.cap_sections && job.plane_count != 0 && !query.bounds_only;
    }

    // The kernels call the filter through this.
    bool operator()(std::size_t row, const bvh::Hit& hit) const {
        return filter_accepts(row, from_kernels(hit));
    }

    const Scene& scene;
    const SceneState& state;
    const Query& query;
    const Route route;
    const unsigned threads;
    bvh::Job job;

private:
    void add_conditions(std::size_t count, const char* what);

    struct WorldTriangles {
        const SceneState* state;
        bvh::DoubleTriangle operator()(std::uint32_t object, std::uint32_t triangle) const;
    };

    WorldTriangles world_triangles_{&state};
    base::StandardRounding rounding_;
    base::RoundingMode callers_mode_ = rounding_.outer();
    bvh::Conditions conditions_;
};

}  // namespace raypick::detail
