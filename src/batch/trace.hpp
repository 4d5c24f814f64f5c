// Running a batch: cutting it into parts, and giving each to a thread and to the planner's kernel.
#pragma once

#include <cstddef>

#include "batch/box_hits.hpp"
#include "batch/call.hpp"
#include "batch/order/tileable.hpp"
#include "batch/section_caps.hpp"

namespace raypick::detail {

// All of these leave their answers where the call's job says. Only the first leaves out caps.

inline void trace_ray(const Call& call, const bvh::Ray& ray, std::size_t row) {
    if (call.query.bounds_only) return store_answer(call.job, row, nearest_box(call, ray, row));
    call.route.kernels->trace_single(call.job, ray, row);
}

// These two trace the rows from `begin` to `end`.
void trace_rows(const Call& call, const bvh::Ray* rays, std::size_t begin, std::size_t end);
void trace_rows(const Call& call, const Clicks& clicks, std::size_t begin, std::size_t end);

void trace_image(const Call& call, const bvh::RayGrid& grid);

// These two trace one ray as row 0, and return its answer.

inline Hit nearest_hit(Call& call, const bvh::Ray& ray) {
    Hit hit;
    call.job.hits = for_kernels(&hit);
    trace_ray(call, ray, 0);
    if (call.has_caps()) [[unlikely]]
        add_cap(call, ray, 0);
    return hit;
}

inline bool any_hit(Call& call, const bvh::Ray& ray) {
    std::uint8_t blocked = 0;
    call.job.any_hit = true;
    call.job.hits = nullptr;
    call.job.blocked = &blocked;
    trace_ray(call, ray, 0);
    if (call.has_caps()) [[unlikely]]
        add_cap(call, ray, 0);
    return blocked != 0;
}

}  // namespace raypick::detail
