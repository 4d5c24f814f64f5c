// Bad arguments give a code and a message.
#include <new>
#include <thread>
#include <tuple>
#include <utility>

#include "c/twins.hpp"

namespace raypick::test {
namespace {

const raypick_ray ray_down{{0.2, 0.3, 5}, {0, 0, -1}, 0, infinity};

void fails(raypick_status found, raypick_status expected, const std::string& words) {
    const std::string message = raypick_last_error();
    CAPTURE(message);
    CAPTURE(words);
    CHECK(found == expected);
    CHECK(message.find(words) != std::string::npos);
}

void is_invalid(raypick_status found, const std::string& words) {
    fails(found, RAYPICK_ERROR_INVALID_ARGUMENT, words);
}

// Makes the call once for each pointer that is given, with that one null. Optional ones are left
// null.
template <class... Parameters>
void needs_each(raypick_status (*function)(Parameters...),
                std::type_identity_t<Parameters>... given) {
    for (std::size_t nulled = 0; nulled < sizeof...(given); ++nulled) {
        std::tuple arguments{given...};
        std::size_t place = 0;
        bool changed = false;
        const auto clear = [&]<class T>(T& argument) {
            if constexpr (std::is_pointer_v<T>) {
                if (place == nulled) changed = std::exchange(argument, nullptr) != nullptr;
            }
            ++place;
        };
        std::apply([&](auto&... each) { (clear(each), ...); }, arguments);
        CAPTURE(nulled);
        if (changed) is_invalid(std::apply(function, arguments), "is null");
    }
}

}  // namespace

TEST_CASE_FIXTURE(Twins, "each pointer that is needed is checked") {
    const float pixel[2] = {};
    const std::uint32_t ids[2] = {};
    const std::uint8_t alpha = 0;
    glm::dmat4 identity(1);
    double* matrix = value_ptr(identity);
    const raypick_hit miss{infinity, 0, 0, RAYPICK_NO_TRIANGLE, RAYPICK_NO_OBJECT};
    raypick_mesh* mesh = nullptr;
    raypick_points* points = nullptr;
    raypick_lines* lines = nullptr;
    raypick_alpha_mask* mask = nullptr;
    raypick_scene* copy = nullptr;
    raypick_camera* view = nullptr;
    raypick_region* region = nullptr;
    raypick_hit_lists* hit_lists = nullptr;
    raypick_object_lists* object_lists = nullptr;
    raypick_triangle_lists* triangle_lists = nullptr;
    std::size_t count = 0;
    std::uint32_t word = 0;
    std::int32_t number = 0;
    std::uint8_t byte = 0;
    bool flag = false;
    const char* name = nullptr;
    raypick_aabb box{};
    raypick_ray ray{};
    raypick_hit hit{};
    raypick_near_hit near{};
    raypick_snap_result snapped{};
    raypick_surface_result described{};
    raypick_nearest_point_result nearest{};
    raypick_image_point seen{};
    raypick_query query{};
    const auto arrays = defaults(raypick_mesh_arrays_init);
    const auto perspective = defaults(raypick_perspective_init);
    CRegion lasso;
    ok(raypick_region_create_lasso(pixel, 1, lasso.place()));

    needs_each(raypick_instruction_set, &name);
    needs_each(raypick_query_init, &query, sizeof query);
    needs_each(raypick_alpha_mask_create, &alpha, 1, 1, nullptr, &mask);
    needs_each(raypick_mesh_create, &cube_corners[0].x, 8, &cube_faces[0].x, 12, &mesh);
    needs_each(raypick_mesh_create_from_arrays, &arrays, &mesh);
    needs_each(raypick_mesh_deformed, c_mesh, &cube_array, nullptr, 0, &mesh);
    needs_each(raypick_mesh_vertex_count, c_mesh, &count);
    needs_each(raypick_mesh_triangle_count, c_mesh, &count);
    needs_each(raypick_mesh_is_closed, c_mesh, &flag);
    needs_each(raypick_points_create, &cube_array, nullptr, &points);
    needs_each(raypick_points_with_size, c_points, 1, &points);
    needs_each(raypick_lines_create, &cube_array, ids, 1, nullptr, &lines);
    needs_each(raypick_lines_with_width, c_lines, 1, &lines);
    needs_each(raypick_scene_create, &copy);
    needs_each(raypick_scene_copy, c_scene, &copy);
    needs_each(raypick_scene_add, c_scene, c_mesh, nullptr, nullptr);
    needs_each(raypick_scene_add_points, c_scene, c_points, nullptr, nullptr);
    needs_each(raypick_scene_add_lines, c_scene, c_lines, nullptr, nullptr);
    needs_each(raypick_scene_add_instances, c_scene, c_mesh, matrix, 1, nullptr);
    needs_each(raypick_scene_remove, c_scene, 0);
    needs_each(raypick_scene_set_transform, c_scene, 0, matrix);
    needs_each(raypick_scene_set_transforms, c_scene, ids, 1, matrix);
    needs_each(raypick_scene_set_visible, c_scene, 0, true);
    needs_each(raypick_scene_set_mask, c_scene, 0, 1);
    needs_each(raypick_scene_set_mesh, c_scene, 0, c_mesh);
    needs_each(raypick_scene_set_points, c_scene, 2, c_points);
    needs_each(raypick_scene_set_lines, c_scene, 3, c_lines);
    needs_each(raypick_scene_commit, c_scene);
    needs_each(raypick_scene_is_committed, c_scene, &flag);
    needs_each(raypick_scene_object_count, c_scene, &count);
    needs_each(raypick_scene_id_count, c_scene, &count);
    needs_each(raypick_scene_contains, c_scene, 0, &flag);
    needs_each(raypick_scene_kind, c_scene, 0, &number);
    needs_each(raypick_scene_transform, c_scene, 0, matrix);
    needs_each(raypick_scene_is_visible, c_scene, 0, &flag);
    needs_each(raypick_scene_mask, c_scene, 0, &word);
    needs_each(raypick_scene_world_bounds, c_scene, 0, &box);
    needs_each(raypick_scene_bounds, c_scene, &box);
    needs_each(raypick_camera_create_perspective, &perspective, &view);
    needs_each(raypick_camera_size, c_camera, &number, &number);
    needs_each(raypick_camera_ray, c_camera, pixel, 1, &ray);
    needs_each(raypick_camera_project, c_camera, matrix, 1, &seen);
    needs_each(raypick_camera_unproject, c_camera, &seen, 1, matrix);
    needs_each(raypick_raycast, c_scene, &ray, 1, &hit, nullptr);
    needs_each(raypick_occluded, c_scene, &ray, 1, &byte, nullptr);
    needs_each(raypick_pick, c_scene, c_camera, pixel, 1, &hit, nullptr);
    needs_each(raypick_pick_image, c_scene, c_camera, 1, &hit, nullptr);
    needs_each(raypick_pick_near, c_scene, c_camera, pixel, 1, &near, nullptr, nullptr);
    needs_each(raypick_snap, c_scene, c_camera, pixel, 1, &snapped, nullptr, nullptr);
    needs_each(raypick_surface, c_scene, &ray, &miss, 1, &described, nullptr);
    needs_each(raypick_surface_pixels, c_scene, c_camera, pixel, &miss, 1, &described, nullptr);
    needs_each(raypick_surface_image, c_scene, c_camera, &miss, 1, &described, nullptr);
    needs_each(raypick_raycast_all, c_scene, &ray, 1, &hit_lists, nullptr, nullptr);
    needs_each(raypick_pick_all, c_scene, c_camera, pixel, 1, &hit_lists, nullptr, nullptr);
    needs_each(raypick_region_create_rectangle, pixel, pixel, &region);
    needs_each(raypick_region_create_lasso, pixel, 1, &region);
    needs_each(raypick_select_objects, c_scene, c_camera, lasso.place(), 1, &object_lists, nullptr,
               nullptr);
    needs_each(raypick_select_triangles, c_scene, c_camera, lasso.place(), 1, &triangle_lists,
               nullptr, nullptr);
    needs_each(raypick_nearest_point, c_scene, matrix, 1, &nearest, nullptr, nullptr);
    is_invalid(
        raypick_select_objects(c_scene, c_camera, &region, 1, &object_lists, nullptr, nullptr),
        "a region is null");
    CHECK((ok(raypick_scene_is_committed(c_scene, &flag)), flag));
}

TEST_CASE_FIXTURE(Twins, "empty arrays may be null, and so may what is destroyed") {
    CMesh empty;
    ok(raypick_mesh_create(nullptr, 0, nullptr, 0, empty.place()));
    ok(raypick_raycast(c_scene, nullptr, 0, nullptr, nullptr));
    raypick_hit_lists* lists = nullptr;
    ok(raypick_pick_all(c_scene, c_camera, nullptr, 0, &lists, nullptr, nullptr));
    CHECK((lists->row_count == 0 && lists->offsets[0] == 0));
    raypick_hit_lists_destroy(lists);
    raypick_hit_lists_destroy(nullptr);
    raypick_scene_destroy(nullptr);
}

TEST_CASE_FIXTURE(Twins, "bad arrays and handles are refused") {
    raypick_ray rays[2] = {ray_down, ray_down};
    raypick_hit hits[2];
    auto* bytes = reinterpret_cast<char*>(rays);
    is_invalid(raypick_raycast(c_scene, rays, static_cast<std::size_t>(-1), hits, nullptr),
               "rays cannot have");
    is_invalid(
        raypick_raycast(c_scene, reinterpret_cast<raypick_ray*>(bytes + 4), 1, hits, nullptr),
        "rays is not aligned");
    is_invalid(raypick_raycast(c_scene, rays, 2, reinterpret_cast<raypick_hit*>(rays + 1), nullptr),
               "hits overlaps");
    ok(raypick_raycast(c_scene, rays, 1, reinterpret_cast<raypick_hit*>(rays + 1), nullptr));
    is_invalid(raypick_scene_commit(reinterpret_cast<raypick_scene*>(c_mesh.handle)),
               "scene is not a handle");
    fails(raypick_pick_image(c_scene, c_camera, 2, hits, nullptr), RAYPICK_ERROR_SIZE_MISMATCH,
          "3072");

    raypick_mesh* mesh = c_mesh;
    fails(raypick_mesh_create(&cube_corners[0].x, 7, &cube_faces[0].x, 12, &mesh),
          RAYPICK_ERROR_OUT_OF_RANGE, "7");
    CHECK(mesh == nullptr);
    auto arrays = defaults(raypick_mesh_arrays_init);
    is_invalid(raypick_mesh_create_from_arrays(&arrays, &mesh), "positions has the format 0");
    arrays.positions = cube_array;
    arrays.indices = {cube_faces.data(), 36, 12, RAYPICK_FORMAT_UINT32};
    is_invalid(raypick_mesh_create_from_arrays(&arrays, &mesh), "indices has a stride of 12");
    arrays.indices.stride = 0;
    arrays.normals = {cube_corners.data(), 4, 0, RAYPICK_FORMAT_FLOAT64};
    is_invalid(raypick_mesh_create_from_arrays(&arrays, &mesh), "normals has the format 2");
}

TEST_CASE_FIXTURE(Twins, "the errors of C++ keep their codes and messages") {
    raypick_hit hit{};
    fails(raypick_scene_remove(c_scene, 99), RAYPICK_ERROR_OUT_OF_RANGE, "99");
    const glm::dmat4 transposed = glm::transpose(moved(1, 2, 3));
    is_invalid(raypick_scene_set_transform(c_scene, 0, value_ptr(transposed)), "transposed");
    ok(raypick_scene_remove(c_scene, 0));
    fails(raypick_raycast(c_scene, &ray_down, 1, &hit, nullptr), RAYPICK_ERROR_NOT_COMMITTED,
          "commit");
}

TEST_CASE_FIXTURE(Twins, "options are checked, and may come from a later release") {
    raypick_hit hit{};
    struct {
        raypick_query known;
        std::uint64_t later;
    } grown{{}, 7};
    const auto cast = [&] { return raypick_raycast(c_scene, &ray_down, 1, &hit, &grown.known); };
    is_invalid(cast(), "query has a struct_size of 0");
    is_invalid(raypick_query_init(&grown.known, sizeof(void*)), "struct_size");
    ok(raypick_query_init(&grown.known, sizeof grown));
    ok(cast());
    CHECK(hit.t == 4);
    grown.known.cull = 3;
    is_invalid(cast(), "cull is 3");
    grown.later = 1;
    fails(cast(), RAYPICK_ERROR_UNSUPPORTED, "newer");

    auto how = defaults(raypick_snap_options_init);
    how.crease_angle = 0.5;
    is_invalid(raypick_snap(c_scene, c_camera, nullptr, 0, nullptr, &how, nullptr),
               "has_crease_angle");
}

TEST_CASE_FIXTURE(Twins, "no exception crosses the boundary") {
    raypick_hit hit{};
    auto query = defaults(raypick_query_init);
    query.filter = [](void*, std::size_t, const raypick_hit*) -> bool { throw 1; };
    fails(raypick_raycast(c_scene, &ray_down, 1, &hit, &query), RAYPICK_ERROR_UNKNOWN, "exception");
    query.filter = [](void*, std::size_t, const raypick_hit*) -> bool { throw std::bad_alloc(); };
    fails(raypick_raycast(c_scene, &ray_down, 1, &hit, &query), RAYPICK_ERROR_OUT_OF_MEMORY,
          "memory");
}

TEST_CASE("each thread has its own last error") {
    is_invalid(raypick_scene_commit(nullptr), "scene is null");
    std::string at_first = "unread";
    std::thread([&] {
        at_first = raypick_last_error();
        raypick_instruction_set(nullptr);
    }).join();
    CHECK(at_first.empty());
    CHECK(std::string(raypick_last_error()) == "scene is null");
}

}  // namespace raypick::test
