// This file is compiled once for each instruction set.
#include "bvh/kernel_table.hpp"

#include "bvh/build/builder.hpp"
#include "bvh/build/clip.hpp"
#include "bvh/build/fit.hpp"
#include "bvh/intersect/hit_point.hpp"
#include "bvh/marks/project.hpp"
#include "bvh/marks/splat.hpp"
#include "bvh/rays/bin_keys.hpp"
#include "bvh/solid/crossing_count.hpp"
#include "bvh/solid/solid_angle.hpp"
#include "bvh/trace/dome/dome.hpp"
#include "bvh/trace/dome/facing.hpp"
#include "bvh/trace/fan/fan.hpp"
#include "bvh/trace/interleaved/interleaved.hpp"
#include "bvh/trace/nearest_point.hpp"
#include "bvh/trace/packet.hpp"
#include "bvh/trace/single.hpp"
#include "bvh/trace/tile/clicks.hpp"
#include "bvh/trace/tile/image.hpp"
#include "bvh/trace/tile/ray_arrays.hpp"

namespace raypick::bvh::RAYPICK_ISA {

static constexpr KernelTable every_kernel{
    .name = RAYPICK_ISA_NAME,
    .trace_single = trace_single,
    .trace_packets = trace_packets,
    .trace_fans = trace_fans,
    .trace_interleaved = trace_interleaved,
    .trace_dome = trace_dome,
    .find_facing = find_facing,
    .trace_image = trace_image,
    .trace_pixel_tiles = trace_pixel_tiles,
    .trace_ray_tiles = trace_ray_tiles,
    .trace_sweep_tiles = trace_sweep_tiles,
    .make_rays = make_rays,
    .make_ray_block = make_ray_block,
    .make_sweep_rays = make_sweep_rays,
    .find_bin_points = find_bin_points,
    .find_bin_keys = find_bin_keys,
    .locate_hits = locate_hits,
    .is_good = is_good,
    .cut_ray = cut_ray,
    .move_ray = move_ray,
    .solve_stored = solve_stored,
    .solve_in_world = solve_in_world,
    .is_opaque = is_opaque,
    .search_nearest = search_nearest,
    .prefetch_bytes = prefetch_bytes,
    .project_boxes = project_boxes,
    .project_points = project_points,
    .find_covering = find_covering,
    .may_show = may_show,
    .splat_points = splat_points,
    .has_odd_crossings = has_odd_crossings,
    .count_crossings = count_crossings,
    .sum_solid_angles = sum_solid_angles,
    .box_triangles = box_triangles,
    .build_topology = build_topology,
    .fill_leaves = fill_leaves,
    .fill_node = fill_node,
    .transformed_bounds = transformed_bounds,
    .lift_leaf = lift_leaf,
    .face_area = face_area,
    .split_piece = split_piece,
};

extern constinit const KernelTable table = every_kernel;

#if defined(RAYPICK_TARGET_WASM)
// The C API has no scanners, visibility studies or winding numbers. The npm package's modules are
// linked with this table instead, which drops those kernels and a tenth of the download.
extern constinit const KernelTable table_for_c = [] {
    KernelTable some = every_kernel;
    some.trace_sweep_tiles = nullptr;
    some.make_sweep_rays = nullptr;
    some.trace_dome = nullptr;
    some.find_facing = nullptr;
    some.count_crossings = nullptr;
    some.sum_solid_angles = nullptr;
    return some;
}();
#endif

}  // namespace raypick::bvh::RAYPICK_ISA
