// The kernels of one instruction set, and choosing among the sets.
#pragma once

#include <span>

#include "bvh/intersect/hit_block.hpp"
#include "bvh/job.hpp"
#include "bvh/marks/tasks.hpp"
#include "bvh/rays/bin_grid.hpp"
#include "bvh/rays/ray_grid.hpp"
#include "bvh/rays/ray_pattern.hpp"
#include "bvh/solid/tasks.hpp"
#include "bvh/steps.hpp"
#include "bvh/topology.hpp"
#include "bvh/trace/dome_task.hpp"
#include "bvh/trace/nearest_search.hpp"

namespace raypick::bvh {

// Every set gives the same bits. Each function is described where it is defined.
struct KernelTable {
    const char* name;

    // These are the single, packet, fan and interleaved kernels, in trace/. `rays[i]` is the ray of
    // `rows[i]`.
    void (*trace_single)(const Job&, const Ray&, std::size_t row);
    Progress (*trace_packets)(const Job&, const Ray* rays, const Rows& rows, const Budget&);
    Progress (*trace_fans)(const Job&, const Ray* rays, const Rows& rows, bool may_stop);
    Steps (*trace_interleaved)(const Job&, const Ray* rays, const Rows& rows);

    // These are in trace/dome/.
    Steps (*trace_dome)(const Job&, const DomeTask&);
    void (*find_facing)(const DomeDirections&, const Float3* normals, std::size_t count,
                        DomeSet* sets);

    // These enter the tile kernel, in trace/tile/. They read rays at `rows[i]`, and pixels at `i`.
    Progress (*trace_image)(const Job&, const RayGrid&, std::size_t first_tile,
                            std::size_t end_tile, const Budget&);
    Progress (*trace_pixel_tiles)(const Job&, const RayGrid&, const Pixel* pixels, const Rows& rows,
                                  const Budget&);
    Progress (*trace_ray_tiles)(const Job&, Shared, const Ray* rays, const Rows& rows,
                                const Budget&);
    Progress (*trace_sweep_tiles)(const Job&, const Sweep&, const Rows& rows, const Budget&);

    // These are in rays/grid_rays.hpp, rays/sweep_rays.hpp and rays/bin_keys.hpp.
    void (*make_rays)(const RayGrid&, const Pixel* pixels, const Rows& rows, bool clip, Ray* rays);
    void (*make_ray_block)(const RayGrid&, const Pixel* pixels, std::size_t first, unsigned count,
                           RayBlock&);
    void (*make_sweep_rays)(const Sweep&, const Rows& rows, Ray* rays);
    void (*find_bin_points)(const Ray& leader, Shared, const Ray* rays, std::size_t step,
                            std::size_t count, BinPoint* points);
    void (*find_bin_keys)(const BinGrid&, const BinPoint* points, std::size_t count,
                          std::uint32_t* keys);

    // This is in intersect/hit_point.hpp.
    void (*locate_hits)(HitBlock&, unsigned count, const ViewAxis&, bool depths_only);

    // These take one ray or one point, and are in rays/, intersect/ and trace/nearest_point.hpp.
    bool (*is_good)(const Ray&);
    Ray (*cut_ray)(const Job&, Ray);
    ObjectRay (*move_ray)(const Instance&, const Ray&);
    Hit (*solve_stored)(const ObjectRay&, const Triangle&);
    Hit (*solve_in_world)(const Line&, const DoubleTriangle&);
    bool (*is_opaque)(const Cutouts&, std::uint32_t triangle, float u, float v);
    void (*search_nearest)(const NearestSearch&);

    // This is in trace/prefetch.hpp. It is called through a pointer, as GCC deletes calls to a
    // function that it can see does nothing but prefetch.
    void (*prefetch_bytes)(const void* start, std::size_t count);

    // These are in marks/.
    void (*project_boxes)(const MarkView&, double x, double y, const Node&, BoxesOnScreen&);
    void (*project_points)(const MarkView&, const PointLeaf&, PointsOnScreen&);
    std::uint64_t (*find_covering)(const PointsOnScreen&, unsigned count, float radius, Pixel,
                                   float most_depth);
    bool (*may_show)(const Canvas&, const BoxesOnScreen&, int slot, float radius,
                     const LeastFragment&);
    void (*splat_points)(Canvas&, const PointsOnScreen&, const PointLeaf&, float radius,
                         std::uint32_t object);

    // These are in solid/.
    bool (*has_odd_crossings)(const Column&);
    int (*count_crossings)(const CrossingCount&, const Ray&);
    BoundedSum (*sum_solid_angles)(const SolidAngleSum&);

    // These are in build/builder.hpp and build/fit.hpp.
    void (*box_triangles)(const MeshView&, std::size_t begin, std::size_t end,
                          Primitive* primitives);
    Topology (*build_topology)(Primitive* primitives, std::size_t count, Level, unsigned threads);
    void (*fill_leaves)(const MeshView&, const std::array<std::uint32_t, leaf_size>* ids,
                        std::size_t count, Leaf* leaves, Box* boxes);
    Box (*fill_node)(Node&, const Link* links, const Box* boxes, unsigned count);
    Box (*transformed_bounds)(const Hull&, const std::array<Float3, 3>& columns);

    // These are in build/clip.hpp.
    Box (*lift_leaf)(const Leaf&, const std::array<Float3, 3>& columns, const Float3& offset,
                     WorldLeaf& lifted);
    float (*face_area)(const Piece&);
    std::array<Box, 2> (*split_piece)(const Piece&, int axis, float plane);
};

// Lists the sets that this CPU can run, the best first.
std::span<const KernelTable* const> available_kernel_tables();

// Gives the best set, or the one that RAYPICK_ISA names. Throws `Error` if that is not available.
const KernelTable& choose_kernel_table();

inline const KernelTable& kernels() {
    static const KernelTable& chosen = choose_kernel_table();
    return chosen;
}

}  // namespace raypick::bvh
