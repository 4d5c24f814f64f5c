// Batches are not copied, so C's structs must be laid out as C++'s, and its constants must agree.
#include <cstddef>
#include <utility>

#include "raypick/camera.hpp"
#include "raypick/nearest.hpp"
#include "raypick/pick_near.hpp"
#include "raypick/raypick.h"
#include "raypick/select.hpp"
#include "raypick/surface.hpp"

namespace raypick::c {
namespace {

template <class C, class Cpp>
constexpr bool same_size = std::pair(sizeof(C), alignof(C)) == std::pair(sizeof(Cpp), alignof(Cpp));

template <class Enum>
constexpr bool same_value(int constant, Enum enumerator) {
    return constant == static_cast<int>(enumerator);
}

#define RAYPICK_SAME_FIELD(C, Cpp, field)                       \
    static_assert(offsetof(C, field) == offsetof(Cpp, field) && \
                  sizeof(C::field) == sizeof(Cpp::field))

static_assert(same_size<raypick_ray, Ray>);
RAYPICK_SAME_FIELD(raypick_ray, Ray, origin);
RAYPICK_SAME_FIELD(raypick_ray, Ray, direction);
RAYPICK_SAME_FIELD(raypick_ray, Ray, t_min);
RAYPICK_SAME_FIELD(raypick_ray, Ray, t_max);

static_assert(same_size<raypick_hit, Hit>);
RAYPICK_SAME_FIELD(raypick_hit, Hit, t);
RAYPICK_SAME_FIELD(raypick_hit, Hit, u);
RAYPICK_SAME_FIELD(raypick_hit, Hit, v);
RAYPICK_SAME_FIELD(raypick_hit, Hit, triangle);
RAYPICK_SAME_FIELD(raypick_hit, Hit, object);

static_assert(same_size<raypick_skip, Skip>);
RAYPICK_SAME_FIELD(raypick_skip, Skip, object);
RAYPICK_SAME_FIELD(raypick_skip, Skip, triangle);

static_assert(same_size<raypick_aabb, Aabb>);
RAYPICK_SAME_FIELD(raypick_aabb, Aabb, min);
RAYPICK_SAME_FIELD(raypick_aabb, Aabb, max);

static_assert(same_size<raypick_image_point, ImagePoint>);
RAYPICK_SAME_FIELD(raypick_image_point, ImagePoint, pixel);
RAYPICK_SAME_FIELD(raypick_image_point, ImagePoint, depth);
RAYPICK_SAME_FIELD(raypick_image_point, ImagePoint, in_view);

static_assert(same_size<raypick_near_hit, NearHit>);
RAYPICK_SAME_FIELD(raypick_near_hit, NearHit, hit);
RAYPICK_SAME_FIELD(raypick_near_hit, NearHit, pixel);
RAYPICK_SAME_FIELD(raypick_near_hit, NearHit, distance_px);
RAYPICK_SAME_FIELD(raypick_near_hit, NearHit, point);

static_assert(same_size<raypick_snap_result, Snap>);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, hit);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, pixel);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, distance_px);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, point);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, vertices);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, along);
RAYPICK_SAME_FIELD(raypick_snap_result, Snap, section);

static_assert(same_size<raypick_surface_result, Surface>);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, point);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, normal);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, shading_normal);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, weights);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, texcoord);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, distance);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, depth);
RAYPICK_SAME_FIELD(raypick_surface_result, Surface, front);

static_assert(same_size<raypick_selected_triangle, SelectedTriangle>);
RAYPICK_SAME_FIELD(raypick_selected_triangle, SelectedTriangle, object);
RAYPICK_SAME_FIELD(raypick_selected_triangle, SelectedTriangle, triangle);

static_assert(same_size<raypick_nearest_point_result, NearestPoint>);
RAYPICK_SAME_FIELD(raypick_nearest_point_result, NearestPoint, point);
RAYPICK_SAME_FIELD(raypick_nearest_point_result, NearestPoint, distance);
RAYPICK_SAME_FIELD(raypick_nearest_point_result, NearestPoint, u);
RAYPICK_SAME_FIELD(raypick_nearest_point_result, NearestPoint, v);
RAYPICK_SAME_FIELD(raypick_nearest_point_result, NearestPoint, triangle);
RAYPICK_SAME_FIELD(raypick_nearest_point_result, NearestPoint, object);

#undef RAYPICK_SAME_FIELD

static_assert(ObjectId{RAYPICK_NO_OBJECT} == no_object && RAYPICK_ALL_LAYERS == all_layers);
static_assert(RAYPICK_NO_TRIANGLE == no_triangle && RAYPICK_CAP_TRIANGLE == cap_triangle);
static_assert(RAYPICK_NO_VERTEX == no_vertex);
static_assert(same_value(RAYPICK_WRAP_REPEAT, Wrap::repeat) &&
              same_value(RAYPICK_WRAP_CLAMP, Wrap::clamp) &&
              same_value(RAYPICK_WRAP_MIRROR, Wrap::mirror));
static_assert(same_value(RAYPICK_KIND_TRIANGLES, ObjectKind::triangles) &&
              same_value(RAYPICK_KIND_LINES, ObjectKind::lines) &&
              same_value(RAYPICK_KIND_POINTS, ObjectKind::points));
static_assert(same_value(RAYPICK_CULL_NONE, Cull::none) &&
              same_value(RAYPICK_CULL_BACK, Cull::back) &&
              same_value(RAYPICK_CULL_FRONT, Cull::front));
static_assert(same_value(RAYPICK_DEPTH_MINUS_ONE_TO_ONE, DepthRange::minus_one_to_one) &&
              same_value(RAYPICK_DEPTH_ZERO_TO_ONE, DepthRange::zero_to_one) &&
              same_value(RAYPICK_DEPTH_ONE_TO_ZERO, DepthRange::one_to_zero) &&
              same_value(RAYPICK_DEPTH_ONE_TO_MINUS_ONE, DepthRange::one_to_minus_one));
static_assert(same_value(RAYPICK_LENS_PINHOLE, LensModel::pinhole) &&
              same_value(RAYPICK_LENS_FISHEYE, LensModel::fisheye));
static_assert(same_value(RAYPICK_SNAP_TO_VERTEX, SnapTo::vertex) &&
              same_value(RAYPICK_SNAP_TO_EDGE, SnapTo::edge) &&
              same_value(RAYPICK_SNAP_TO_VERTEX_OR_EDGE, SnapTo::vertex_or_edge) &&
              same_value(RAYPICK_SNAP_TO_MIDPOINT, SnapTo::midpoint));
static_assert(same_value(RAYPICK_SECTION_NONE, SectionPart::none) &&
              same_value(RAYPICK_SECTION_EDGE, SectionPart::edge) &&
              same_value(RAYPICK_SECTION_CORNER, SectionPart::corner));

}  // namespace
}  // namespace raypick::c
