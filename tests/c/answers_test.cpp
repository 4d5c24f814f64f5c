// Each call gives what its C++ twin gives.
#include <algorithm>
#include <functional>

#include "c/twins.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/nearest.hpp"
#include "raypick/pick.hpp"
#include "raypick/pick_near.hpp"
#include "raypick/raycast.hpp"
#include "raypick/select.hpp"
#include "raypick/surface.hpp"
#include "raypick/system.hpp"

namespace raypick::test {
namespace {

constexpr std::size_t pixel_count = std::size_t{64} * 48;

std::vector<glm::vec2> all_pixels() {
    std::vector<glm::vec2> pixels;
    for (std::size_t i = 0; i < pixel_count; ++i) pixels.emplace_back(i % 64, i / 64);
    return pixels;
}

template <class To, class From>
std::vector<To> copy_as(const From* items, std::size_t count) {
    static_assert(sizeof(To) == sizeof(From));
    std::vector<To> copies(count);
    if (count > 0) std::memcpy(static_cast<void*>(copies.data()), items, count * sizeof(To));
    return copies;
}

// Both functions fill an array of answers, which must be equal and not all alike.
template <class Cpp, class C>
std::vector<Cpp> same_answers(const std::function<void(std::span<Cpp>)>& in_cpp,
                              const std::function<raypick_status(C*)>& in_c) {
    std::vector<Cpp> expected(pixel_count);
    std::vector<C> found(pixel_count);
    in_cpp(expected);
    ok(in_c(found.data()));
    CHECK((copy_as<Cpp>(found.data(), pixel_count) == expected));
    CHECK(std::count(expected.begin(), expected.end(), expected[0]) < pixel_count);
    return expected;
}

template <class Item, class CLists>
void same_lists(const Lists<Item>& expected, CLists* found, void (*destroy)(CLists*)) {
    CHECK(!expected.items.empty());
    CHECK((copy_as<std::size_t>(found->offsets, found->row_count + 1) == expected.offsets));
    CHECK((copy_as<Item>(found->items, found->offsets[found->row_count]) == expected.items));
    destroy(found);
}

raypick_hit hit_from_above(const raypick_scene* scene, double x, double y) {
    const raypick_ray ray{{x, y, 10}, {0, 0, -1}, 0, infinity};
    raypick_hit hit{};
    ok(raypick_raycast(scene, &ray, 1, &hit, nullptr));
    return hit;
}

raypick_hit hit_from_above(const raypick_mesh* mesh, double x, double y) {
    CScene scene;
    ok(raypick_scene_create(scene.place()));
    ok(raypick_scene_add(scene, mesh, nullptr, nullptr));
    ok(raypick_scene_commit(scene));
    return hit_from_above(scene, x, y);
}

template <class C>
void same_camera(const Camera& expected, const C& description,
                 raypick_status (*create)(const C*, raypick_camera**)) {
    CCamera camera;
    ok(create(&description, camera.place()));
    int width = 0, height = 0;
    ok(raypick_camera_size(camera, &width, &height));
    CHECK((width == expected.width() && height == expected.height()));
    const glm::vec2 pixel(3, 20.5);
    raypick_ray ray{};
    ok(raypick_camera_ray(camera, &pixel.x, 1, &ray));
    CHECK((copy_as<Ray>(&ray, 1)[0] == expected.ray(pixel)));
    const glm::dvec3 point = expected.ray(pixel).at(1.5);
    raypick_image_point seen{};
    ok(raypick_camera_project(camera, &point.x, 1, &seen));
    const ImagePoint wanted = expected.project(point);
    CHECK((glm::make_vec2(seen.pixel) == wanted.pixel && seen.in_view == wanted.in_view));
    glm::dvec3 back;
    ok(raypick_camera_unproject(camera, &seen, 1, &back.x));
    CHECK((back == expected.unproject(wanted.pixel, wanted.depth)));
}

}  // namespace

TEST_CASE_FIXTURE(Twins, "every query agrees with C++, under each option") {
    const std::vector<glm::vec2> pixels = all_pixels();
    const float* c_pixels = &pixels[0].x;
    std::vector<Ray> rays;
    rays.reserve(pixel_count);
    for (const glm::vec2 pixel : pixels) rays.push_back(camera.ray(pixel));
    const glm::dvec4 plane(0, 0, -1, 0.5);
    const std::vector<Skip> skips(pixel_count, {ObjectId{0}, 2});
    const auto c_skips = copy_as<raypick_skip>(skips.data(), pixel_count);
    std::uint32_t refused = 3;

    Query query;
    raypick_query c_query = defaults(raypick_query_init);
    const raypick_query* given = &c_query;
    SUBCASE("none") { given = nullptr; }
    SUBCASE("the defaults") {}
    SUBCASE("mask") { query.mask = c_query.mask = 1; }
    SUBCASE("cull") { query.cull = Cull::front, c_query.cull = RAYPICK_CULL_FRONT; }
    SUBCASE("skips") {
        query.skips = skips, c_query.skips = c_skips.data(), c_query.skip_count = pixel_count;
    }
    SUBCASE("sections") {
        query.section_planes = {&plane, 1};
        c_query.section_planes = &plane.x, c_query.section_plane_count = 1;
        SUBCASE("open") {}
        SUBCASE("capped") { query.cap_sections = true, c_query.cap_sections = 2; }
    }
    SUBCASE("filter") {
        query.filter = [](std::size_t row, const Hit& hit) {
            return row % 2 == 0 || hit.triangle != 3;
        };
        c_query.filter_data = &refused;
        c_query.filter = [](void* data, std::size_t row, const raypick_hit* hit) {
            return row % 2 == 0 || hit->triangle != *static_cast<std::uint32_t*>(data);
        };
    }

    const std::size_t n = pixel_count;
    const auto c_rays = copy_as<raypick_ray>(rays.data(), n);
    const auto hits = same_answers<Hit, raypick_hit>(
        [&](auto out) { raycast(scene, rays, out, query); },
        [&](auto* out) { return raypick_raycast(c_scene, c_rays.data(), n, out, given); });
    same_answers<std::uint8_t, std::uint8_t>(
        [&](auto out) { occluded(scene, rays, out, query); },
        [&](auto* out) { return raypick_occluded(c_scene, c_rays.data(), n, out, given); });
    const auto picks = same_answers<Hit, raypick_hit>(
        [&](auto out) { pick(scene, camera, pixels, out, query); },
        [&](auto* out) { return raypick_pick(c_scene, c_camera, c_pixels, n, out, given); });
    same_answers<Hit, raypick_hit>(
        [&](auto out) { pick_image(scene, camera, out, query); },
        [&](auto* out) { return raypick_pick_image(c_scene, c_camera, n, out, given); });

    const auto c_hits = copy_as<raypick_hit>(hits.data(), n);
    const auto c_picks = copy_as<raypick_hit>(picks.data(), n);
    same_answers<Surface, raypick_surface_result>(
        [&](auto out) { surface(scene, rays, hits, out, query); },
        [&](auto* out) {
            return raypick_surface(c_scene, c_rays.data(), c_hits.data(), n, out, given);
        });
    same_answers<Surface, raypick_surface_result>(
        [&](auto out) { surface(scene, camera, pixels, picks, out, query); },
        [&](auto* out) {
            return raypick_surface_pixels(c_scene, c_camera, c_pixels, c_picks.data(), n, out,
                                          given);
        });
    same_answers<Surface, raypick_surface_result>(
        [&](auto out) { surface_image(scene, camera, picks, out, query); },
        [&](auto* out) {
            return raypick_surface_image(c_scene, c_camera, c_picks.data(), n, out, given);
        });

    same_answers<NearHit, raypick_near_hit>(
        [&](auto out) { pick_near(scene, camera, pixels, out, {}, query); },
        [&](auto* out) {
            return raypick_pick_near(c_scene, c_camera, c_pixels, n, out, nullptr, given);
        });
    same_answers<Snap, raypick_snap_result>(
        [&](auto out) { snap(scene, camera, pixels, out, {}, query); },
        [&](auto* out) {
            return raypick_snap(c_scene, c_camera, c_pixels, n, out, nullptr, given);
        });

    std::vector<glm::dvec3> points;
    points.reserve(n);
    for (const Ray& ray : rays) points.push_back(ray.at(8));
    auto near = defaults(raypick_nearest_options_init);
    CHECK(near.max_distance == infinity);
    near.max_distance = 1.5;
    same_answers<NearestPoint, raypick_nearest_point_result>(
        [&](auto out) { nearest_point(scene, points, out, {1.5}, query); },
        [&](auto* out) {
            return raypick_nearest_point(c_scene, &points[0].x, n, out, &near, given);
        });

    auto all = defaults(raypick_all_hits_options_init);
    raypick_hit_lists* lists = nullptr;
    ok(raypick_raycast_all(c_scene, c_rays.data(), n, &lists, &all, given));
    same_lists(raycast_all(scene, rays, {}, query), lists, raypick_hit_lists_destroy);
    all.max_hits = 1;
    ok(raypick_pick_all(c_scene, c_camera, c_pixels, n, &lists, &all, given));
    same_lists(pick_all(scene, camera, pixels, {1}, query), lists, raypick_hit_lists_destroy);
}

TEST_CASE_FIXTURE(Twins, "rays can leave and reach surfaces, and can hit boxes") {
    const raypick_ray through{{0.2, 0.3, 1}, {0, 0, -1}, 0, 2};
    auto query = defaults(raypick_query_init);
    raypick_hit hit{};
    const auto t = [&] { return ok(raypick_raycast(c_scene, &through, 1, &hit, &query)), hit.t; };
    CHECK(t() == 0);
    query.from_surface = 1;
    CHECK(t() == 2);
    query.to_surface = 1;
    CHECK(t() == infinity);
    query.bounds_only = 1;
    CHECK(t() < infinity);
    CHECK(hit.triangle == RAYPICK_NO_TRIANGLE);
}

TEST_CASE_FIXTURE(Twins, "the options of near picks and snaps reach them") {
    const std::vector<glm::vec2> pixels = all_pixels();
    auto near = defaults(raypick_pick_near_options_init);
    CHECK(near.radius_px == 5);
    near.radius_px = 3, near.targets = 1;
    same_answers<NearHit, raypick_near_hit>(
        [&](auto out) {
            pick_near(scene, camera, pixels, out, {3, 1});
        },
        [&](auto* out) {
            return raypick_pick_near(c_scene, c_camera, &pixels[0].x, pixel_count, out, &near,
                                     nullptr);
        });

    const glm::dvec4 plane(0, 0, -1, 0.5);
    auto query = defaults(raypick_query_init);
    query.section_planes = &plane.x, query.section_plane_count = 1;
    auto how = defaults(raypick_snap_options_init);
    CHECK(how.radius_px == 10);
    how = {how.struct_size, RAYPICK_SNAP_TO_VERTEX_OR_EDGE, 3, 1, 1, 1, 0.5};
    same_answers<Snap, raypick_snap_result>(
        [&](auto out) {
            snap(scene, camera, pixels, out, {SnapTo::vertex_or_edge, 3, 1, 0.5, true},
                 {.section_planes = {&plane, 1}});
        },
        [&](auto* out) {
            return raypick_snap(c_scene, c_camera, &pixels[0].x, pixel_count, out, &how, &query);
        });
}

TEST_CASE_FIXTURE(Twins, "selection agrees with C++") {
    const std::vector<glm::vec2> corners{{20, 2}, {63, 10}, {40, 47}, {10, 35}};
    const std::vector regions{Region::rectangle(corners[0], corners[2]), Region::lasso(corners)};
    CRegion rectangle, lasso;
    ok(raypick_region_create_rectangle(&corners[0].x, &corners[2].x, rectangle.place()));
    ok(raypick_region_create_lasso(&corners[0].x, 4, lasso.place()));
    raypick_region* const both[] = {rectangle, lasso};
    for (unsigned flags = 0; flags < 8; ++flags) {
        auto c_how = defaults(raypick_select_options_init);
        c_how.through = flags & 1, c_how.wholly_inside = flags & 2, c_how.subpixel = flags & 4;
        const SelectOptions how{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0};
        raypick_object_lists* objects = nullptr;
        raypick_triangle_lists* triangles = nullptr;
        ok(raypick_select_objects(c_scene, c_camera, both, 2, &objects, &c_how, nullptr));
        ok(raypick_select_triangles(c_scene, c_camera, both, 2, &triangles, &c_how, nullptr));
        same_lists(select_objects(scene, camera, regions, how), objects,
                   raypick_object_lists_destroy);
        same_lists(select_triangles(scene, camera, regions, how), triangles,
                   raypick_triangle_lists_destroy);
    }
}

TEST_CASE("each kind of camera agrees with C++") {
    auto perspective = defaults(raypick_perspective_init);
    same_camera(Camera(Perspective{}), perspective, raypick_camera_create_perspective);
    perspective.up[0] = 1, perspective.fov_y = 1, perspective.near_plane = 0.5,
    perspective.far_plane = 9;
    const Camera tilted({.up = {1, 1, 0}, .fov_y = 1, .near_plane = 0.5, .far_plane = 9});
    same_camera(tilted, perspective, raypick_camera_create_perspective);

    auto orthographic = defaults(raypick_orthographic_init);
    same_camera(Camera(Orthographic{}), orthographic, raypick_camera_create_orthographic);
    orthographic.view_height = 7;
    same_camera(Camera(Orthographic{.view_height = 7}), orthographic,
                raypick_camera_create_orthographic);
    same_camera(Camera(Panorama{}), defaults(raypick_panorama_init),
                raypick_camera_create_panorama);

    const glm::dmat4 projection = tilted.view_projection(DepthRange::one_to_zero, true);
    auto matrices = defaults(raypick_matrices_init);
    matrices.view[12] = 2, matrices.depth_range = RAYPICK_DEPTH_ONE_TO_ZERO, matrices.y_down = 1;
    std::copy_n(value_ptr(projection), 16, matrices.projection);
    same_camera(
        Camera(Matrices{moved(2, 0, 0), projection, 1920, 1080, DepthRange::one_to_zero, true}),
        matrices, raypick_camera_create_from_matrices);
    auto product = defaults(raypick_view_projection_init);
    product.depth_range = RAYPICK_DEPTH_ONE_TO_ZERO;
    std::copy_n(value_ptr(projection), 16, product.view_projection);
    same_camera(Camera(ViewProjection{projection, 1920, 1080, DepthRange::one_to_zero}), product,
                raypick_camera_create_from_view_projection);

    auto opencv = defaults(raypick_opencv_init);
    opencv.intrinsics[0] = 900, opencv.intrinsics[4] = 910, opencv.intrinsics[6] = 950,
    opencv.intrinsics[7] = 530;
    opencv.extrinsics[13] = 1, opencv.model = RAYPICK_LENS_FISHEYE, opencv.distortion[1] = 0.01;
    same_camera(Camera(OpenCv{.intrinsics = intrinsic_matrix(900, 910, 950, 530),
                              .extrinsics = moved(0, 1, 0),
                              .lens = {LensModel::fisheye, {0, 0.01}}}),
                opencv, raypick_camera_create_from_opencv);
}

TEST_CASE("a mesh comes from interleaved doubles and short indices, with a cut-out") {
    struct Vertex {
        double position[3];
        float normal[3], texcoord[2];
    };
    const Vertex vertices[] = {{{0, 0, 0}, {0, 1, 0}, {0, 0}},
                               {{4, 0, 0}, {0, 1, 0}, {2, 0}},
                               {{0, 4, 0}, {0, 1, 0}, {0, 2}}};
    const std::uint16_t indices[] = {0, 1, 2};
    auto arrays = defaults(raypick_mesh_arrays_init);
    arrays.positions = {vertices[0].position, 3, sizeof(Vertex), RAYPICK_FORMAT_FLOAT64};
    arrays.normals = {vertices[0].normal, 3, sizeof(Vertex), RAYPICK_FORMAT_FLOAT32};
    SUBCASE("without indices") {}
    SUBCASE("with them") { arrays.indices = {indices, 3, 0, RAYPICK_FORMAT_UINT16}; }
    const raypick_array texcoords{vertices[0].texcoord, 3, sizeof(Vertex), RAYPICK_FORMAT_FLOAT32};
    (arrays.indices.count == 0 ? arrays.texcoords : arrays.cutout_texcoords) = texcoords;

    const std::uint8_t alpha[] = {20, 100};
    auto options = defaults(raypick_alpha_mask_options_init);
    options.cutoff = 0.25, options.wrap_u = RAYPICK_WRAP_CLAMP;
    CMask mask;
    ok(raypick_alpha_mask_create(alpha, 2, 1, &options, mask.place()));
    const raypick_cutout cutout{mask, 0, 1};
    arrays.cutouts = &cutout, arrays.cutout_count = 1;
    CMesh mesh;
    ok(raypick_mesh_create_from_arrays(&arrays, mesh.place()));
    CHECK(hit_from_above(mesh, 0.5, 0.5).object == RAYPICK_NO_OBJECT);
    CHECK(hit_from_above(mesh, 1.5, 0.5).t == 10);
    CHECK(hit_from_above(mesh, 2.5, 0.5).t == 10);

    std::size_t vertex_count = 0, triangle_count = 0;
    bool closed = true;
    ok(raypick_mesh_vertex_count(mesh, &vertex_count));
    ok(raypick_mesh_triangle_count(mesh, &triangle_count));
    ok(raypick_mesh_is_closed(mesh, &closed));
    CHECK((vertex_count == 3 && triangle_count == 1 && !closed));
}

TEST_CASE_FIXTURE(Twins, "edits show after a commit, and not in an earlier copy") {
    CScene before;
    ok(raypick_scene_copy(c_scene, before.place()));
    const std::array places{moved(20, 0, 0), moved(30, 0, 0), moved(40, 0, 1)};
    raypick_object_id first = 0;
    ok(raypick_scene_add_instances(c_scene, c_mesh, value_ptr(places[0]), 2, &first));
    CHECK(first == 4);
    ok(raypick_scene_remove(c_scene, 0));
    ok(raypick_scene_set_visible(c_scene, 1, false));
    ok(raypick_scene_set_transform(c_scene, 5, value_ptr(places[2])));
    ok(raypick_scene_set_transforms(c_scene, &first, 1, value_ptr(places[1])));

    std::vector<glm::dvec3> larger(cube_corners.begin(), cube_corners.end());
    for (glm::dvec3& corner : larger) corner *= 2;
    const raypick_array positions{larger.data(), 8, 0, RAYPICK_FORMAT_FLOAT64};
    CMesh deformed;
    ok(raypick_mesh_deformed(c_mesh, &positions, nullptr, 1, deformed.place()));
    ok(raypick_scene_set_mesh(c_scene, 4, deformed));

    bool flag = true;
    CHECK((ok(raypick_scene_is_committed(c_scene, &flag)), !flag));
    ok(raypick_scene_commit_with_threads(c_scene, 1));
    CHECK((ok(raypick_scene_is_committed(c_scene, &flag)), flag));
    CHECK(hit_from_above(c_scene, 0.5, 0.5).object == RAYPICK_NO_OBJECT);
    CHECK(hit_from_above(before, 0.5, 0.5).object == 0);
    CHECK(hit_from_above(c_scene, 30, 0.5).t == 8);
    CHECK(hit_from_above(c_scene, 40, 0.5).object == 5);

    std::size_t count = 0;
    std::uint32_t mask = 0;
    raypick_object_kind kind = 0;
    raypick_aabb box{};
    glm::dmat4 transform(0);
    CHECK((ok(raypick_scene_object_count(c_scene, &count)), count == 5));
    CHECK((ok(raypick_scene_id_count(c_scene, &count)), count == 6));
    CHECK((ok(raypick_scene_contains(c_scene, 0, &flag)), !flag));
    CHECK((ok(raypick_scene_is_visible(c_scene, 2, &flag)), flag));
    CHECK((ok(raypick_scene_mask(c_scene, 1, &mask)), mask == 2));
    CHECK((ok(raypick_scene_kind(c_scene, 3, &kind)), kind == RAYPICK_KIND_LINES));
    CHECK((ok(raypick_scene_transform(c_scene, 5, value_ptr(transform))), transform == places[2]));
    CHECK((ok(raypick_scene_world_bounds(c_scene, 4, &box)), box.min[0] == 28));
    CHECK((ok(raypick_scene_bounds(c_scene, &box)), box.min[0] == -4 && box.max[0] == 41));
}

TEST_CASE_FIXTURE(Twins, "points and lines change their size on screen") {
    CPoints points;
    CLines lines;
    ok(raypick_points_with_size(c_points, 9, points.place()));
    ok(raypick_lines_with_width(c_lines, 7, lines.place()));
    ok(raypick_scene_set_points(c_scene, 2, points));
    ok(raypick_scene_set_lines(c_scene, 3, lines));
    ok(raypick_scene_commit(c_scene));
    scene.set_points(ObjectId{2}, scene.points(ObjectId{2}).with_size(9));
    scene.set_lines(ObjectId{3}, scene.lines(ObjectId{3}).with_width(7));
    scene.commit();
    same_answers<Hit, raypick_hit>([&](auto out) { pick_image(scene, camera, out); },
                                   [&](auto* out) {
                                       return raypick_pick_image(c_scene, c_camera, pixel_count,
                                                                 out, nullptr);
                                   });
}

TEST_CASE("the library names its version and its kernels") {
    const char* name = nullptr;
    ok(raypick_instruction_set(&name));
    CHECK((name == instruction_set()));
    CHECK((raypick_version() == version()));
}

}  // namespace raypick::test
