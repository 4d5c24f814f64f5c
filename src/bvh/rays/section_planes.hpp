// Cutting rays by a query's section planes.
#pragma once

#include <cstddef>

#include "bvh/job.hpp"
#include "bvh/rays/ray_lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// Narrows each interval to what the job's section planes keep. A cut gives way by twice t's error,
// so that a face lying in the plane is kept whole.
RAYPICK_NOINLINE inline void cut_by_planes(const Job& job, const Origins& origins, Rays8& rays) {
    float directions[3][packet_size];
    store3(directions, rays.direction);
    const f64x4 zero = splat(0.0);
    for (std::size_t i = 0; i < job.plane_count; ++i) {
        const SectionPlane& plane = job.planes[i];
        const Vec3x4 normal{splat(plane.a), splat(plane.b), splat(plane.c)};
        f64x4 crossing[2];
        unsigned entering = 0, leaving = 0, outside = 0;
        for (int from = 0; from < packet_size; from += 4) {
            const f64x4 height = dot_plus(normal, origins.half(from), splat(plane.d));
            const f64x4 climb = dot(normal, widened(directions, from));
            crossing[from / 4] = (zero - height) / climb;
            entering |= less_bits(zero, climb) << from;
            leaving |= less_bits(climb, zero) << from;
            outside |= less_bits(height, zero) << from;
        }
        const f32x8 t = narrow(crossing[0], crossing[1]);
        rays.t_min =
            select(mask_of(entering), max(t * splat(1 - 2 * t_error), rays.t_min), rays.t_min);
        rays.t_max =
            select(mask_of(leaving), min(t * splat(1 + 2 * t_error), rays.t_max), rays.t_max);
        rays.t_max = select(mask_of(outside & ~entering), splat(closed), rays.t_max);
    }
}

// A bad ray stays as it is.
inline Ray cut_ray(const Job& job, Ray ray) {
    if (!is_good(ray)) return ray;
    Origins origins;
    fill_origins(origins, ray.origin);
    Rays8 rays = uncut_rays(splat3(ray.direction.data()), splat(ray.t_min), splat(ray.t_max));
    cut_by_planes(job, origins, rays);
    ray.t_min = first(rays.t_min);
    ray.t_max = first(rays.t_max);
    return ray;
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
