// The released ABI: each struct's size and each field's offset, with pointers of 64 bits and of 32,
// and each constant's value. Lines may be added, and only an options struct's size may change.
//
// It is strict C99 with no other header, so it also checks that the header stands alone.
#include <raypick/raypick.h>

#define JOIN(a, b) a##b
#define NAME(line) JOIN(check_on_line_, line)
#define CHECK(condition) typedef char NAME(__LINE__)[(condition) ? 1 : -1]
#if UINTPTR_MAX > 0xffffffffu
#define EITHER(wide, narrow) (wide)
#else
#define EITHER(wide, narrow) (narrow)
#endif
#define SIZE(type, wide, narrow) CHECK(sizeof(type) == EITHER(wide, narrow))
#define FIELD(type, field, wide, narrow) CHECK(offsetof(type, field) == EITHER(wide, narrow))
#define VALUE(constant, value) CHECK((constant) == (value))

SIZE(raypick_array, 32, 16);
FIELD(raypick_array, data, 0, 0);
FIELD(raypick_array, count, 8, 4);
FIELD(raypick_array, stride, 16, 8);
FIELD(raypick_array, format, 24, 12);

SIZE(raypick_alpha_mask_options, 24, 24);
FIELD(raypick_alpha_mask_options, struct_size, 0, 0);
FIELD(raypick_alpha_mask_options, wrap_u, 4, 4);
FIELD(raypick_alpha_mask_options, wrap_v, 8, 8);
FIELD(raypick_alpha_mask_options, cutoff, 16, 16);

SIZE(raypick_cutout, 16, 12);
FIELD(raypick_cutout, mask, 0, 0);
FIELD(raypick_cutout, first_triangle, 8, 4);
FIELD(raypick_cutout, triangle_count, 12, 8);

SIZE(raypick_mesh_arrays, 184, 96);
FIELD(raypick_mesh_arrays, struct_size, 0, 0);
FIELD(raypick_mesh_arrays, threads, 4, 4);
FIELD(raypick_mesh_arrays, positions, 8, 8);
FIELD(raypick_mesh_arrays, indices, 40, 24);
FIELD(raypick_mesh_arrays, normals, 72, 40);
FIELD(raypick_mesh_arrays, texcoords, 104, 56);
FIELD(raypick_mesh_arrays, cutouts, 136, 72);
FIELD(raypick_mesh_arrays, cutout_count, 144, 76);
FIELD(raypick_mesh_arrays, cutout_texcoords, 152, 80);

SIZE(raypick_points_options, 12, 12);
FIELD(raypick_points_options, struct_size, 0, 0);
FIELD(raypick_points_options, threads, 4, 4);
FIELD(raypick_points_options, size_px, 8, 8);

SIZE(raypick_lines_options, 12, 12);
FIELD(raypick_lines_options, struct_size, 0, 0);
FIELD(raypick_lines_options, threads, 4, 4);
FIELD(raypick_lines_options, width_px, 8, 8);

SIZE(raypick_aabb, 48, 48);
FIELD(raypick_aabb, min, 0, 0);
FIELD(raypick_aabb, max, 24, 24);

SIZE(raypick_ray, 48, 48);
FIELD(raypick_ray, origin, 0, 0);
FIELD(raypick_ray, direction, 24, 24);
FIELD(raypick_ray, t_min, 36, 36);
FIELD(raypick_ray, t_max, 40, 40);

SIZE(raypick_hit, 20, 20);
FIELD(raypick_hit, t, 0, 0);
FIELD(raypick_hit, u, 4, 4);
FIELD(raypick_hit, v, 8, 8);
FIELD(raypick_hit, triangle, 12, 12);
FIELD(raypick_hit, object, 16, 16);

SIZE(raypick_skip, 8, 8);
FIELD(raypick_skip, object, 0, 0);
FIELD(raypick_skip, triangle, 4, 4);

SIZE(raypick_query, 80, 56);
FIELD(raypick_query, struct_size, 0, 0);
FIELD(raypick_query, threads, 4, 4);
FIELD(raypick_query, mask, 8, 8);
FIELD(raypick_query, cull, 12, 12);
FIELD(raypick_query, section_planes, 16, 16);
FIELD(raypick_query, section_plane_count, 24, 20);
FIELD(raypick_query, skips, 32, 24);
FIELD(raypick_query, skip_count, 40, 28);
FIELD(raypick_query, filter, 48, 32);
FIELD(raypick_query, filter_data, 56, 36);
FIELD(raypick_query, bounds_only, 64, 40);
FIELD(raypick_query, from_surface, 68, 44);
FIELD(raypick_query, to_surface, 72, 48);
FIELD(raypick_query, cap_sections, 76, 52);

SIZE(raypick_perspective, 112, 112);
FIELD(raypick_perspective, struct_size, 0, 0);
FIELD(raypick_perspective, width, 4, 4);
FIELD(raypick_perspective, height, 8, 8);
FIELD(raypick_perspective, eye, 16, 16);
FIELD(raypick_perspective, target, 40, 40);
FIELD(raypick_perspective, up, 64, 64);
FIELD(raypick_perspective, fov_y, 88, 88);
FIELD(raypick_perspective, near_plane, 96, 96);
FIELD(raypick_perspective, far_plane, 104, 104);

SIZE(raypick_orthographic, 112, 112);
FIELD(raypick_orthographic, struct_size, 0, 0);
FIELD(raypick_orthographic, width, 4, 4);
FIELD(raypick_orthographic, height, 8, 8);
FIELD(raypick_orthographic, eye, 16, 16);
FIELD(raypick_orthographic, target, 40, 40);
FIELD(raypick_orthographic, up, 64, 64);
FIELD(raypick_orthographic, view_height, 88, 88);
FIELD(raypick_orthographic, near_plane, 96, 96);
FIELD(raypick_orthographic, far_plane, 104, 104);

SIZE(raypick_matrices, 280, 280);
FIELD(raypick_matrices, struct_size, 0, 0);
FIELD(raypick_matrices, width, 4, 4);
FIELD(raypick_matrices, height, 8, 8);
FIELD(raypick_matrices, depth_range, 12, 12);
FIELD(raypick_matrices, y_down, 16, 16);
FIELD(raypick_matrices, view, 24, 24);
FIELD(raypick_matrices, projection, 152, 152);

SIZE(raypick_view_projection, 152, 152);
FIELD(raypick_view_projection, struct_size, 0, 0);
FIELD(raypick_view_projection, width, 4, 4);
FIELD(raypick_view_projection, height, 8, 8);
FIELD(raypick_view_projection, depth_range, 12, 12);
FIELD(raypick_view_projection, y_down, 16, 16);
FIELD(raypick_view_projection, view_projection, 24, 24);

SIZE(raypick_opencv, 296, 296);
FIELD(raypick_opencv, struct_size, 0, 0);
FIELD(raypick_opencv, width, 4, 4);
FIELD(raypick_opencv, height, 8, 8);
FIELD(raypick_opencv, model, 12, 12);
FIELD(raypick_opencv, intrinsics, 16, 16);
FIELD(raypick_opencv, extrinsics, 88, 88);
FIELD(raypick_opencv, distortion, 216, 216);
FIELD(raypick_opencv, near_plane, 280, 280);
FIELD(raypick_opencv, far_plane, 288, 288);

SIZE(raypick_panorama, 104, 104);
FIELD(raypick_panorama, struct_size, 0, 0);
FIELD(raypick_panorama, width, 4, 4);
FIELD(raypick_panorama, height, 8, 8);
FIELD(raypick_panorama, eye, 16, 16);
FIELD(raypick_panorama, target, 40, 40);
FIELD(raypick_panorama, up, 64, 64);
FIELD(raypick_panorama, near_plane, 88, 88);
FIELD(raypick_panorama, far_plane, 96, 96);

SIZE(raypick_image_point, 32, 32);
FIELD(raypick_image_point, pixel, 0, 0);
FIELD(raypick_image_point, depth, 16, 16);
FIELD(raypick_image_point, in_view, 24, 24);

SIZE(raypick_near_hit, 56, 56);
FIELD(raypick_near_hit, hit, 0, 0);
FIELD(raypick_near_hit, pixel, 20, 20);
FIELD(raypick_near_hit, distance_px, 28, 28);
FIELD(raypick_near_hit, point, 32, 32);

SIZE(raypick_pick_near_options, 12, 12);
FIELD(raypick_pick_near_options, struct_size, 0, 0);
FIELD(raypick_pick_near_options, radius_px, 4, 4);
FIELD(raypick_pick_near_options, targets, 8, 8);

SIZE(raypick_snap_options, 32, 32);
FIELD(raypick_snap_options, struct_size, 0, 0);
FIELD(raypick_snap_options, to, 4, 4);
FIELD(raypick_snap_options, radius_px, 8, 8);
FIELD(raypick_snap_options, targets, 12, 12);
FIELD(raypick_snap_options, section_edges, 16, 16);
FIELD(raypick_snap_options, has_crease_angle, 20, 20);
FIELD(raypick_snap_options, crease_angle, 24, 24);

SIZE(raypick_snap_result, 80, 80);
FIELD(raypick_snap_result, hit, 0, 0);
FIELD(raypick_snap_result, pixel, 20, 20);
FIELD(raypick_snap_result, distance_px, 28, 28);
FIELD(raypick_snap_result, point, 32, 32);
FIELD(raypick_snap_result, vertices, 56, 56);
FIELD(raypick_snap_result, along, 64, 64);
FIELD(raypick_snap_result, section, 72, 72);

SIZE(raypick_surface_result, 96, 96);
FIELD(raypick_surface_result, point, 0, 0);
FIELD(raypick_surface_result, normal, 24, 24);
FIELD(raypick_surface_result, shading_normal, 36, 36);
FIELD(raypick_surface_result, weights, 48, 48);
FIELD(raypick_surface_result, texcoord, 60, 60);
FIELD(raypick_surface_result, distance, 72, 72);
FIELD(raypick_surface_result, depth, 80, 80);
FIELD(raypick_surface_result, front, 88, 88);

SIZE(raypick_hit_lists, 24, 12);
FIELD(raypick_hit_lists, row_count, 0, 0);
FIELD(raypick_hit_lists, offsets, 8, 4);
FIELD(raypick_hit_lists, items, 16, 8);

SIZE(raypick_all_hits_options, 16, 8);
FIELD(raypick_all_hits_options, struct_size, 0, 0);
FIELD(raypick_all_hits_options, max_hits, 8, 4);

SIZE(raypick_select_options, 16, 16);
FIELD(raypick_select_options, struct_size, 0, 0);
FIELD(raypick_select_options, through, 4, 4);
FIELD(raypick_select_options, wholly_inside, 8, 8);
FIELD(raypick_select_options, subpixel, 12, 12);

SIZE(raypick_selected_triangle, 8, 8);
FIELD(raypick_selected_triangle, object, 0, 0);
FIELD(raypick_selected_triangle, triangle, 4, 4);

SIZE(raypick_object_lists, 24, 12);
FIELD(raypick_object_lists, row_count, 0, 0);
FIELD(raypick_object_lists, offsets, 8, 4);
FIELD(raypick_object_lists, items, 16, 8);

SIZE(raypick_triangle_lists, 24, 12);
FIELD(raypick_triangle_lists, row_count, 0, 0);
FIELD(raypick_triangle_lists, offsets, 8, 4);
FIELD(raypick_triangle_lists, items, 16, 8);

SIZE(raypick_nearest_point_result, 48, 48);
FIELD(raypick_nearest_point_result, point, 0, 0);
FIELD(raypick_nearest_point_result, distance, 24, 24);
FIELD(raypick_nearest_point_result, u, 32, 32);
FIELD(raypick_nearest_point_result, v, 36, 36);
FIELD(raypick_nearest_point_result, triangle, 40, 40);
FIELD(raypick_nearest_point_result, object, 44, 44);

SIZE(raypick_nearest_options, 16, 16);
FIELD(raypick_nearest_options, struct_size, 0, 0);
FIELD(raypick_nearest_options, max_distance, 8, 8);

VALUE(RAYPICK_OK, 0);
VALUE(RAYPICK_ERROR_INVALID_ARGUMENT, 1);
VALUE(RAYPICK_ERROR_SIZE_MISMATCH, 2);
VALUE(RAYPICK_ERROR_OUT_OF_RANGE, 3);
VALUE(RAYPICK_ERROR_NOT_COMMITTED, 4);
VALUE(RAYPICK_ERROR_LIMIT_EXCEEDED, 5);
VALUE(RAYPICK_ERROR_UNSUPPORTED, 6);
VALUE(RAYPICK_ERROR_CANCELLED, 9);
VALUE(RAYPICK_ERROR_OUT_OF_MEMORY, 100);
VALUE(RAYPICK_ERROR_UNKNOWN, 101);
VALUE(RAYPICK_FORMAT_NONE, 0);
VALUE(RAYPICK_FORMAT_FLOAT32, 1);
VALUE(RAYPICK_FORMAT_FLOAT64, 2);
VALUE(RAYPICK_FORMAT_UINT16, 3);
VALUE(RAYPICK_FORMAT_UINT32, 4);
VALUE(RAYPICK_WRAP_REPEAT, 0);
VALUE(RAYPICK_WRAP_CLAMP, 1);
VALUE(RAYPICK_WRAP_MIRROR, 2);
VALUE(RAYPICK_KIND_TRIANGLES, 0);
VALUE(RAYPICK_KIND_LINES, 1);
VALUE(RAYPICK_KIND_POINTS, 2);
VALUE(RAYPICK_CULL_NONE, 0);
VALUE(RAYPICK_CULL_BACK, 1);
VALUE(RAYPICK_CULL_FRONT, 2);
VALUE(RAYPICK_DEPTH_MINUS_ONE_TO_ONE, 0);
VALUE(RAYPICK_DEPTH_ZERO_TO_ONE, 1);
VALUE(RAYPICK_DEPTH_ONE_TO_ZERO, 2);
VALUE(RAYPICK_DEPTH_ONE_TO_MINUS_ONE, 3);
VALUE(RAYPICK_LENS_PINHOLE, 0);
VALUE(RAYPICK_LENS_FISHEYE, 1);
VALUE(RAYPICK_SNAP_TO_VERTEX, 0);
VALUE(RAYPICK_SNAP_TO_EDGE, 1);
VALUE(RAYPICK_SNAP_TO_VERTEX_OR_EDGE, 2);
VALUE(RAYPICK_SNAP_TO_MIDPOINT, 3);
VALUE(RAYPICK_SECTION_NONE, 0);
VALUE(RAYPICK_SECTION_EDGE, 1);
VALUE(RAYPICK_SECTION_CORNER, 2);
VALUE(RAYPICK_NO_OBJECT, 0xffffffffu);
VALUE(RAYPICK_ALL_LAYERS, 0xffffffffu);
VALUE(RAYPICK_NO_TRIANGLE, 0xffffffffu);
VALUE(RAYPICK_CAP_TRIANGLE, 0xfffffffeu);
VALUE(RAYPICK_NO_VERTEX, 0xffffffffu);
