// What the kernels are asked, and where their answers go.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/function_ref.hpp"
#include "base/system/compiler.hpp"
#include "bvh/geometry.hpp"
#include "bvh/hit_log.hpp"
#include "bvh/layout.hpp"

namespace raypick::bvh {

// These three have the layout of the public API's planes, pixels and skips.
//
// A section plane keeps the points where ax + by + cz + d >= 0.
struct RAYPICK_MAY_ALIAS SectionPlane {
    double a, b, c, d;
};

struct RAYPICK_MAY_ALIAS Pixel {
    float x, y;
};

struct RAYPICK_MAY_ALIAS Skip {
    std::uint32_t object, triangle;
};

// Conditions may let a ray pass through a triangle that it hits. Each of the three is optional. The
// filter never sees a hit twice.
struct Conditions {
    const Skip* skips = nullptr;  // There is one for each row.
    base::FunctionRef<bool(std::size_t row, const Hit& hit)> filter = {};
    HitLog* log = nullptr;  // It takes the hits that the other two leave, in place of the answers.
    bool passes_all = false;  // A dry run has this in place of a log.

    // Says whether every hit goes into the log, and every ray on.
    [[nodiscard]] bool only_logs() const {
        return log != nullptr && !log->is_limited() && skips == nullptr && !filter;
    }

    // Returns false if the ray goes on as if there were no hit.
    [[nodiscard]] bool stop_at(std::size_t row, const Hit& hit) const {
        if (skips != nullptr && skips[row].object == hit.object &&
            skips[row].triangle == hit.triangle) {
            return false;
        }
        if (filter && !filter(row, hit)) return false;
        return log != nullptr ? log->add(row, hit) : !passes_all;
    }
};

// The first two are the query's.
struct Contacts {
    bool from_surface = false;
    bool to_surface = false;
    bool at_origin = false;  // This is `from_surface`, or there are skips, which may imply it.
    bool any = false;
};

// A job is everything that is the same for all the rays of a call.
struct Job {
    const World* world = nullptr;
    // This gives a triangle's world positions, or NaN if the object has no such triangle.
    base::FunctionRef<DoubleTriangle(std::uint32_t object, std::uint32_t triangle)> world_triangle;
    // A ray either stops at any hit and answers in `blocked`, or finds the nearest and answers in
    // `hits`. With a log, both are null.
    bool any_hit = false;
    Sides sides;
    Contacts contacts;
    bool has_cutouts = false;  // This is the world's.
    std::uint32_t mask = ~0U;
    Hit* hits = nullptr;
    std::uint8_t* blocked = nullptr;
    const SectionPlane* planes = nullptr;
    std::size_t plane_count = 0;
    // This is null for most calls, so that they pay one predictable branch for each hit.
    const Conditions* conditions = nullptr;
};

// Says whether a ray must meet each triangle only once, which rules out split and merged trees.
inline bool has_filter(const Job& job) {
    return job.conditions != nullptr && static_cast<bool>(job.conditions->filter);
}

inline Link root_for(const Job& job, const Instance& instance) {
    if (job.conditions == nullptr) [[likely]]
        return instance.ray_root;
    return has_filter(job) || instance.ray_root_lacks_copies ? instance.root : instance.ray_root;
}

inline const TopLevels& top_levels_of(const Job& job) {
    return *job.world->top_levels->load(std::memory_order_acquire);
}

// Gives the top levels for rays that traverse together, as packets and tiles do.
inline std::span<const TopLevel> unmerged_for(const Job& job) {
    const TopLevels& levels = top_levels_of(job);
    return has_filter(job) ? levels.each_once : levels.unmerged;
}

// These are the top levels for rays that each go their own way.
struct MergedLevels {
    std::span<const TopLevel> levels;
    bool some_have_left = false;
};

inline MergedLevels merged_for(const Job& job) {
    const TopLevels& levels = top_levels_of(job);
    return {has_filter(job) ? levels.each_once : levels.merged, levels.some_have_left};
}

// Says whether a ray goes on from a world leaf or a branch into its instance.
inline bool may_enter(const Job& job, const Instance& instance, bool some_have_left) {
    return (instance.mask & job.mask) != 0 && !(some_have_left && instance.has_left);
}

// Says whether a ray takes whatever it hits, if that is no contact.
inline bool every_hit_counts(const Job& job) {
    return job.conditions == nullptr && !job.has_cutouts && job.sides.front && job.sides.back;
}

// Says whether any triangle within a ray's interval is all that the job needs to know of.
inline bool takes_any_triangle(const Job& job) {
    return job.any_hit && !job.contacts.any && every_hit_counts(job);
}

inline void store_answer(const Job& job, std::size_t row, const Hit& hit) {
    if (job.hits != nullptr) {
        job.hits[row] = hit;
    } else if (job.blocked != nullptr) {
        job.blocked[row] = hit.object != no_id ? 1 : 0;
    }
}

// These are some rows of the caller's arrays: `first + offsets[i]`, or `first + i` if there are no
// offsets.
struct Rows {
    std::size_t first = 0;
    const std::uint32_t* offsets = nullptr;
    unsigned count = 0;

    std::size_t operator[](unsigned i) const {
        return first + (offsets != nullptr ? offsets[i] : i);
    }

    // Gives up to `most` of them, from the one at `from`.
    [[nodiscard]] Rows part(unsigned from, unsigned most) const {
        const unsigned size = count - from < most ? count - from : most;
        return offsets != nullptr ? Rows{first, offsets + from, size}
                                  : Rows{first + from, nullptr, size};
    }
    // Gives the `from` of such a part.
    [[nodiscard]] std::size_t place_of(const Rows& part) const {
        return offsets != nullptr ? static_cast<std::size_t>(part.offsets - offsets)
                                  : part.first - first;
    }
    [[nodiscard]] Rows after(unsigned skipped) const {
        return skipped < count ? part(skipped, count) : Rows{};
    }
};

inline unsigned packets_for(unsigned rays) { return (rays + packet_size - 1) / packet_size; }

// A fan is up to this many rays from one origin.
inline constexpr unsigned fan_rays = 64;

// A tile is up to 32 packets. In an image it is a square of `tile_side` pixels.
inline constexpr unsigned tile_rays = 256;
inline constexpr int tile_side = 16;

// The rays of a tile share one of these.
enum class Shared { origin, direction };

}  // namespace raypick::bvh
