/// \file
/// The C API, in C99. The library is `raypick::c` in CMake, and `raypick` to pkg-config.
///
/// Names follow the C++ API, and every answer has the same bits as there.
///
/// Errors: a call that returns `raypick_status` gives 0 or a code, and then `raypick_last_error`
/// says what was wrong. A null pointer is an error unless a call allows it, but an array may be
/// null if its count is 0. A misaligned array, an output that overlaps an input, and a handle of
/// the wrong type are errors too. After an error a new handle is null, an output array is
/// unspecified, and a scene is as it was.
///
/// Ownership: the caller owns all arrays, and no call keeps one. Queries read and write them in
/// place. Each handle goes to its own `destroy`, in any order: a scene shares what is added to it.
///
/// Threads: only a scene can change. Any number of threads may query or copy one that nobody is
/// editing. To query while another thread edits, query a copy.
///
/// Options: a struct that starts with `struct_size` must be filled by its `init` before its fields
/// are set, as in `raypick_query_init(&query, sizeof query)`. Later releases add fields only at the
/// end, where zero means what leaving them out did. So old programs run with a new library, and new
/// ones with an old library unless they set a field that it lacks. Other structs never change.
/// A flag in an options struct is true if it is not 0.
///
/// Conventions: matrices go by columns, and angles are in radians. A pixel is two floats, x and y.
/// Pixel (0, 0) is the centre of the top-left pixel, and y grows down, so a cursor measured from
/// the viewport's corner is at pixel `cursor - 0.5`.
#ifndef RAYPICK_RAYPICK_H
#define RAYPICK_RAYPICK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Marks what the library exports.
#if defined(_WIN32) && defined(RAYPICK_C_EXPORTS)
#define RAYPICK_C_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RAYPICK_C_API __attribute__((visibility("default")))
#else
#define RAYPICK_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// \name Errors, and facts about the library
/// \{

/// `RAYPICK_OK`, or one of the errors below. Later releases may add errors.
typedef int32_t raypick_status;

/// The values of `raypick_status`.
enum {
    RAYPICK_OK = 0,                      ///< The call succeeded.
    RAYPICK_ERROR_INVALID_ARGUMENT = 1,  ///< A null pointer, or a value that the call cannot use.
    RAYPICK_ERROR_SIZE_MISMATCH = 2,     ///< Arrays that must have one length do not.
    RAYPICK_ERROR_OUT_OF_RANGE = 3,      ///< An index or id that names nothing.
    RAYPICK_ERROR_NOT_COMMITTED = 4,     ///< A query on a scene with uncommitted edits.
    RAYPICK_ERROR_LIMIT_EXCEEDED = 5,    ///< More triangles, objects or pixels than raypick holds.
    RAYPICK_ERROR_UNSUPPORTED = 6,       ///< Something that this build or this camera cannot do.
    RAYPICK_ERROR_CANCELLED = 9,         ///< A call that a C++ `CancelScope` stopped.
    RAYPICK_ERROR_OUT_OF_MEMORY = 100,   ///< Memory ran out.
    RAYPICK_ERROR_UNKNOWN = 101          ///< Any other failure, such as a filter that threw.
};

/// One line about the last call that failed on this thread, or "" if none has. It is valid until
/// the next call fails there.
RAYPICK_C_API const char* raypick_last_error(void);

/// The library's version, such as "1.1.0". The text is never freed.
RAYPICK_C_API const char* raypick_version(void);

/// Names the kernels in use, such as "avx2". The text is never freed.
RAYPICK_C_API raypick_status raypick_instruction_set(const char** name);

/// \}
/// \name Meshes
/// \{

/// The type of the numbers in a `raypick_array`.
typedef int32_t raypick_format;

/// The values of `raypick_format`.
enum {
    RAYPICK_FORMAT_NONE = 0,     ///< There is no array.
    RAYPICK_FORMAT_FLOAT32 = 1,  ///< `float`.
    RAYPICK_FORMAT_FLOAT64 = 2,  ///< `double`, which keeps its detail far from the origin.
    RAYPICK_FORMAT_UINT16 = 3,   ///< `uint16_t`.
    RAYPICK_FORMAT_UINT32 = 4    ///< `uint32_t`.
};

/// An attribute of vertices, or their indices, as an engine keeps them. All zeros is no array.
/// Attributes need no alignment. Indices must be aligned, and have no gaps.
typedef struct raypick_array {
    const void* data;       ///< The first element.
    size_t count;           ///< The number of elements: vertices, or single indices.
    size_t stride;          ///< From one element to the next in bytes, or 0 if there are no gaps.
    raypick_format format;  ///< The type of each number in an element.
} raypick_array;

/// What a texture coordinate outside 0 to 1 means.
typedef int32_t raypick_wrap;

/// The values of `raypick_wrap`.
enum {
    RAYPICK_WRAP_REPEAT = 0,  ///< The image is tiled.
    RAYPICK_WRAP_CLAMP = 1,   ///< Its edge goes on for ever.
    RAYPICK_WRAP_MIRROR = 2   ///< It is tiled, and every second tile is mirrored.
};

/// An image whose texels are each opaque or clear. The texture coordinates (0, 0) are its top-left
/// corner, and the nearest texel decides.
typedef struct raypick_alpha_mask raypick_alpha_mask;

/// Options of `raypick_alpha_mask_create`.
typedef struct raypick_alpha_mask_options {
    uint32_t struct_size;  ///< Set by `init`.
    raypick_wrap wrap_u;   ///< Along the image's rows. The default repeats.
    raypick_wrap wrap_v;   ///< Along its columns.
    double cutoff;         ///< A texel is clear if its alpha, over 255, is below this: 0.5.
} raypick_alpha_mask_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_alpha_mask_options_init(raypick_alpha_mask_options* options,
                                                             size_t struct_size);

/// `alpha` has `width * height` bytes, in rows from the top. `options` may be null.
RAYPICK_C_API raypick_status raypick_alpha_mask_create(const uint8_t* alpha, int32_t width,
                                                       int32_t height,
                                                       const raypick_alpha_mask_options* options,
                                                       raypick_alpha_mask** mask);

/// Frees the handle. Like every `destroy`, it does nothing with null.
RAYPICK_C_API void raypick_alpha_mask_destroy(raypick_alpha_mask* mask);

/// A mask on a run of a mesh's triangles. Rays and picks pass where it is clear.
typedef struct raypick_cutout {
    const raypick_alpha_mask* mask;  ///< It goes by the mesh's texture coordinates.
    uint32_t first_triangle;         ///< Where the run begins.
    uint32_t triangle_count;         ///< The run ends with the mesh, if not before.
} raypick_cutout;

/// Triangles and their tree, shared by any number of objects and scenes. Triangles keep the
/// caller's numbers. One with no area or a vertex that is not finite is never hit.
typedef struct raypick_mesh raypick_mesh;

/// A mesh in the formats that engines keep. By default every array is absent.
typedef struct raypick_mesh_arrays {
    uint32_t struct_size;     ///< Set by `init`.
    uint32_t threads;         ///< The most threads for the build. The default, 0, is all.
    raypick_array positions;  ///< Three floats or doubles for each vertex.
    /// Three integers of 16 or 32 bits for each triangle. With none, every three vertices are one.
    raypick_array indices;
    raypick_array normals;          ///< None, or three floats for each vertex.
    raypick_array texcoords;        ///< None, or two floats for each vertex.
    const raypick_cutout* cutouts;  ///< Runs of triangles, in order, that do not overlap.
    size_t cutout_count;            ///< The number of those.
    /// The texture coordinates of the cut-outs, if they are not `texcoords`.
    raypick_array cutout_texcoords;
} raypick_mesh_arrays;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_mesh_arrays_init(raypick_mesh_arrays* arrays,
                                                      size_t struct_size);

/// Copies three floats for each vertex and three indices for each triangle, and builds the tree.
RAYPICK_C_API raypick_status raypick_mesh_create(const float* positions, size_t vertex_count,
                                                 const uint32_t* indices, size_t triangle_count,
                                                 raypick_mesh** mesh);

/// The same from any of the formats of `raypick_mesh_arrays`.
RAYPICK_C_API raypick_status raypick_mesh_create_from_arrays(const raypick_mesh_arrays* arrays,
                                                             raypick_mesh** mesh);

/// Makes a mesh of the same triangles at new positions, far more quickly than a build. It keeps
/// the old normals if `normals` is null. `threads` is the most to use, and 0 is all.
RAYPICK_C_API raypick_status raypick_mesh_deformed(const raypick_mesh* mesh,
                                                   const raypick_array* positions,
                                                   const raypick_array* normals, uint32_t threads,
                                                   raypick_mesh** deformed);

/// The number of vertices, used or not.
RAYPICK_C_API raypick_status raypick_mesh_vertex_count(const raypick_mesh* mesh, size_t* count);

/// The number of triangles, bad ones included.
RAYPICK_C_API raypick_status raypick_mesh_triangle_count(const raypick_mesh* mesh, size_t* count);

/// True if the mesh has no open edges, going by position. Only such a mesh has caps.
RAYPICK_C_API raypick_status raypick_mesh_is_closed(const raypick_mesh* mesh, bool* closed);

/// Frees the handle.
RAYPICK_C_API void raypick_mesh_destroy(raypick_mesh* mesh);

/// \}
/// \name Points and lines
/// These have a size on screen and none in the world. So picks, snapping, selection and
/// `raypick_nearest_point` see them, and rays do not.
/// \{

/// Points, each drawn as a disc. A hit's `triangle` is the point's number.
typedef struct raypick_points raypick_points;

/// Options of `raypick_points_create`.
typedef struct raypick_points_options {
    uint32_t struct_size;  ///< Set by `init`.
    uint32_t threads;      ///< The most threads for the build. The default, 0, is all.
    float size_px;         ///< The diameter of each disc, up to 1024. The default is 3.
} raypick_points_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_points_options_init(raypick_points_options* options,
                                                         size_t struct_size);

/// Copies three floats or doubles for each point, and builds the tree. `options` may be null.
RAYPICK_C_API raypick_status raypick_points_create(const raypick_array* positions,
                                                   const raypick_points_options* options,
                                                   raypick_points** points);

/// Makes the same points at another size, in constant time.
RAYPICK_C_API raypick_status raypick_points_with_size(const raypick_points* points, float size_px,
                                                      raypick_points** resized);

/// Frees the handle.
RAYPICK_C_API void raypick_points_destroy(raypick_points* points);

/// Segments, each drawn as a stroke. A hit's `triangle` is the segment's number, and its `u` is the
/// weight of the second vertex.
typedef struct raypick_lines raypick_lines;

/// Options of `raypick_lines_create`.
typedef struct raypick_lines_options {
    uint32_t struct_size;  ///< Set by `init`.
    uint32_t threads;      ///< The most threads for the build. The default, 0, is all.
    float width_px;        ///< The width of each stroke, up to 1024. The default is 1.
} raypick_lines_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_lines_options_init(raypick_lines_options* options,
                                                        size_t struct_size);

/// Copies three floats or doubles for each vertex and two vertex numbers for each segment, and
/// builds the tree. `options` may be null.
RAYPICK_C_API raypick_status raypick_lines_create(const raypick_array* vertices,
                                                  const uint32_t* segments, size_t segment_count,
                                                  const raypick_lines_options* options,
                                                  raypick_lines** lines);

/// Makes the same lines at another width, in constant time.
RAYPICK_C_API raypick_status raypick_lines_with_width(const raypick_lines* lines, float width_px,
                                                      raypick_lines** resized);

/// Frees the handle.
RAYPICK_C_API void raypick_lines_destroy(raypick_lines* lines);

/// \}
/// \name Scenes
/// Edit a scene, commit it, and then query it. Transforms are 16 doubles by columns. They must be
/// finite and affine, and may mirror, shear or flatten. The calls that read a scene back see every
/// edit, committed or not.
/// \{

/// A set of objects, each a mesh, points or lines with a transform.
typedef struct raypick_scene raypick_scene;

/// 0, 1, 2, ... in the order that objects are added. An id is never reused.
typedef uint32_t raypick_object_id;

/// The object of a miss.
#define RAYPICK_NO_OBJECT 0xffffffffu
/// The mask of a new object, and of a query that names none.
#define RAYPICK_ALL_LAYERS 0xffffffffu

/// What an object is made of. It never changes.
typedef int32_t raypick_object_kind;

/// The values of `raypick_object_kind`.
enum {
    RAYPICK_KIND_TRIANGLES = 0,  ///< A mesh.
    RAYPICK_KIND_LINES = 1,      ///< Lines.
    RAYPICK_KIND_POINTS = 2      ///< Points.
};

/// A closed, axis-aligned box. An empty one has `min` above `max`.
typedef struct raypick_aabb {
    double min[3];  ///< The corner with the least coordinates.
    double max[3];  ///< The corner with the greatest.
} raypick_aabb;

/// Makes an empty scene, which is committed.
RAYPICK_C_API raypick_status raypick_scene_create(raypick_scene** scene);

/// Makes a snapshot, in constant time. Later edits to either scene never show in the other.
RAYPICK_C_API raypick_status raypick_scene_copy(const raypick_scene* scene, raypick_scene** copy);

/// Frees the handle.
RAYPICK_C_API void raypick_scene_destroy(raypick_scene* scene);

/// Adds a visible object on all layers. A null transform is the identity, and `object` may be null.
RAYPICK_C_API raypick_status raypick_scene_add(raypick_scene* scene, const raypick_mesh* mesh,
                                               const double* world_from_object,
                                               raypick_object_id* object);

/// The same for points.
RAYPICK_C_API raypick_status raypick_scene_add_points(raypick_scene* scene,
                                                      const raypick_points* points,
                                                      const double* world_from_object,
                                                      raypick_object_id* object);

/// The same for lines.
RAYPICK_C_API raypick_status raypick_scene_add_lines(raypick_scene* scene,
                                                     const raypick_lines* lines,
                                                     const double* world_from_object,
                                                     raypick_object_id* object);

/// Adds one object for each of `count` transforms. Their ids run on from `first`, which may be
/// null.
RAYPICK_C_API raypick_status raypick_scene_add_instances(raypick_scene* scene,
                                                         const raypick_mesh* mesh,
                                                         const double* world_from_objects,
                                                         size_t count, raypick_object_id* first);

/// Removes an object. The others keep their ids.
RAYPICK_C_API raypick_status raypick_scene_remove(raypick_scene* scene, raypick_object_id object);

/// Moves an object.
RAYPICK_C_API raypick_status raypick_scene_set_transform(raypick_scene* scene,
                                                         raypick_object_id object,
                                                         const double* world_from_object);

/// Moves `count` objects in one edit, each to its own transform.
RAYPICK_C_API raypick_status raypick_scene_set_transforms(raypick_scene* scene,
                                                          const raypick_object_id* objects,
                                                          size_t count,
                                                          const double* world_from_objects);

/// No query sees a hidden object.
RAYPICK_C_API raypick_status raypick_scene_set_visible(raypick_scene* scene,
                                                       raypick_object_id object, bool visible);

/// A query sees the object if its own mask shares a bit with this one.
RAYPICK_C_API raypick_status raypick_scene_set_mask(raypick_scene* scene, raypick_object_id object,
                                                    uint32_t mask);

/// Gives an object of triangles another mesh, such as `raypick_mesh_deformed` makes.
RAYPICK_C_API raypick_status raypick_scene_set_mesh(raypick_scene* scene, raypick_object_id object,
                                                    const raypick_mesh* mesh);

/// Gives an object of points other ones.
RAYPICK_C_API raypick_status raypick_scene_set_points(raypick_scene* scene,
                                                      raypick_object_id object,
                                                      const raypick_points* points);

/// Gives an object of lines other ones.
RAYPICK_C_API raypick_status raypick_scene_set_lines(raypick_scene* scene, raypick_object_id object,
                                                     const raypick_lines* lines);

/// Makes the edits ready for queries. On average it costs in proportion to what changed.
RAYPICK_C_API raypick_status raypick_scene_commit(raypick_scene* scene);

/// The same on at most `threads` threads, where 0 is all.
RAYPICK_C_API raypick_status raypick_scene_commit_with_threads(raypick_scene* scene,
                                                               uint32_t threads);

/// False while there are edits that no commit has seen.
RAYPICK_C_API raypick_status raypick_scene_is_committed(const raypick_scene* scene,
                                                        bool* committed);

/// The number of objects, hidden ones included.
RAYPICK_C_API raypick_status raypick_scene_object_count(const raypick_scene* scene, size_t* count);

/// The number of ids given out: every id, of removed objects too, is below this.
RAYPICK_C_API raypick_status raypick_scene_id_count(const raypick_scene* scene, size_t* count);

/// False for a removed object, and for an id that was never given out.
RAYPICK_C_API raypick_status raypick_scene_contains(const raypick_scene* scene,
                                                    raypick_object_id object, bool* contained);

/// What the object is made of.
RAYPICK_C_API raypick_status raypick_scene_kind(const raypick_scene* scene,
                                                raypick_object_id object,
                                                raypick_object_kind* kind);

/// Writes the object's transform as 16 doubles.
RAYPICK_C_API raypick_status raypick_scene_transform(const raypick_scene* scene,
                                                     raypick_object_id object,
                                                     double* world_from_object);

/// False for a hidden object.
RAYPICK_C_API raypick_status raypick_scene_is_visible(const raypick_scene* scene,
                                                      raypick_object_id object, bool* visible);

/// The layers that the object is on, as bits.
RAYPICK_C_API raypick_status raypick_scene_mask(const raypick_scene* scene,
                                                raypick_object_id object, uint32_t* mask);

/// The box around the 8 transformed corners of the object's own bounds.
RAYPICK_C_API raypick_status raypick_scene_world_bounds(const raypick_scene* scene,
                                                        raypick_object_id object,
                                                        raypick_aabb* bounds);

/// The union of the visible objects' world bounds. It visits every object.
RAYPICK_C_API raypick_status raypick_scene_bounds(const raypick_scene* scene, raypick_aabb* bounds);

/// \}
/// \name Rays, hits and queries
/// Element `i` of a query's output answers element `i` of its input, with the bits that it would
/// get alone. A batch is several times quicker. `options` and `query` may be null for the defaults.
/// \{

/// The triangle of a miss, and of a hit on a box.
#define RAYPICK_NO_TRIANGLE 0xffffffffu
/// The triangle of a hit on a cut face, with `cap_sections`.
#define RAYPICK_CAP_TRIANGLE 0xfffffffeu

/// The points `origin + t * direction` with `t_min <= t <= t_max`, in world space. A bad ray (an
/// origin or direction that is not finite, no direction, a negative `t_min`, or NaN) misses.
typedef struct raypick_ray {
    double origin[3];    ///< In double, so that it keeps its detail far from the origin.
    float direction[3];  ///< Of any length but zero, so `t` is a distance only if that is 1.
    float t_min;         ///< The least `t` that can hit: usually 0.
    float t_max;         ///< The greatest: usually `INFINITY`.
} raypick_ray;

/// Where a ray met a triangle: at `(1 - u - v) v0 + u v1 + v v2`.
typedef struct raypick_hit {
    float t;                   ///< The ray's parameter. It is infinite for a miss.
    float u;                   ///< The weight of the triangle's second vertex.
    float v;                   ///< The weight of its third.
    uint32_t triangle;         ///< The caller's own number, within the object.
    raypick_object_id object;  ///< `RAYPICK_NO_OBJECT` for a miss.
} raypick_hit;

/// Which faces a query passes through. A front's vertices run anticlockwise in the mesh's space.
typedef int32_t raypick_cull;

/// The values of `raypick_cull`.
enum {
    RAYPICK_CULL_NONE = 0,  ///< Both sides can be hit.
    RAYPICK_CULL_BACK = 1,  ///< Only fronts can be hit.
    RAYPICK_CULL_FRONT = 2  ///< Only backs can be hit.
};

/// One triangle that a ray passes through: usually the one that it starts on.
typedef struct raypick_skip {
    raypick_object_id object;  ///< `RAYPICK_NO_OBJECT` skips nothing.
    uint32_t triangle;         ///< The caller's own number, within that object.
} raypick_skip;

/// Returns false to let row `row` of a call pass through `hit`. It must be pure and thread safe: it
/// is called in any order, also for hits that lose to a nearer one. It must not call `longjmp`.
typedef bool (*raypick_filter)(void* data, size_t row, const raypick_hit* hit);

/// Options of every query. By default `mask` is `RAYPICK_ALL_LAYERS`, and the rest are 0 or null.
typedef struct raypick_query {
    uint32_t struct_size;  ///< Set by `init`.
    uint32_t threads;      ///< The most threads to use. 0 is all.
    uint32_t mask;         ///< Only objects whose mask shares a bit with this one can be hit.
    raypick_cull cull;     ///< Which faces to pass through.
    /// Four doubles for each plane. Only points with `ax + by + cz + d >= 0` for all can be hit.
    const double* section_planes;
    size_t section_plane_count;  ///< The number of planes.
    const raypick_skip* skips;   ///< What each row passes through.
    size_t skip_count;           ///< 0, or the number of rows: rays, pixels, points or regions.
    raypick_filter filter;       ///< Null, or what decides which hits count.
    void* filter_data;           ///< The filter's first argument.
    uint32_t bounds_only;        ///< Hit objects' world boxes instead of their triangles.
    uint32_t from_surface;       ///< Pass through each triangle that the ray's origin lies on.
    uint32_t to_surface;         ///< The same for the ray's point at `t_max`.
    uint32_t cap_sections;       ///< A ray that enters a closed mesh through a cut hits it there.
} raypick_query;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_query_init(raypick_query* query, size_t struct_size);

/// Finds the nearest hit of each ray: the smallest `(t, object, triangle)`. Hit or miss is what
/// exact arithmetic says, edges and corners included.
RAYPICK_C_API raypick_status raypick_raycast(const raypick_scene* scene, const raypick_ray* rays,
                                             size_t count, raypick_hit* hits,
                                             const raypick_query* query);

/// Writes 1 for each ray that hits and 0 for the others. It stops at the first hit that it finds.
RAYPICK_C_API raypick_status raypick_occluded(const raypick_scene* scene, const raypick_ray* rays,
                                              size_t count, uint8_t* blocked,
                                              const raypick_query* query);

/// \}
/// \name Cameras
/// By default an image is 1920 by 1080, a camera is at the origin and looks down -z with +y up, its
/// `fov_y` is a quarter of pi, and its rays run from depth 0 to infinity.
/// \{

/// Turns pixels into rays.
typedef struct raypick_camera raypick_camera;

/// A perspective camera, from an eye and a target.
typedef struct raypick_perspective {
    uint32_t struct_size;  ///< Set by `init`.
    int32_t width;         ///< Of the image, in pixels.
    int32_t height;        ///< Of the image, in pixels.
    double eye[3];         ///< Where the camera is.
    double target[3];      ///< Any point on the view axis.
    double up[3];          ///< Roughly where the top of the image points.
    double fov_y;          ///< From the image's top to its bottom.
    double near_plane;     ///< The depth along the view axis at which rays begin.
    double far_plane;      ///< The depth at which rays end.
} raypick_perspective;

/// A camera whose rays are parallel.
typedef struct raypick_orthographic {
    uint32_t struct_size;  ///< Set by `init`.
    int32_t width;         ///< Of the image, in pixels.
    int32_t height;        ///< Of the image, in pixels.
    double eye[3];         ///< The middle of the plane that depths are measured from.
    double target[3];      ///< Any point on the view axis.
    double up[3];          ///< Roughly where the top of the image points.
    double view_height;    ///< From the image's top to its bottom in world units: 2 by default.
    double near_plane;     ///< May be negative, to see behind the eye.
    double far_plane;      ///< The depth at which rays end.
} raypick_orthographic;

/// The NDC depth of a projection's near plane, then of its far plane.
typedef int32_t raypick_depth_range;

/// The values of `raypick_depth_range`.
enum {
    RAYPICK_DEPTH_MINUS_ONE_TO_ONE = 0,  ///< OpenGL.
    RAYPICK_DEPTH_ZERO_TO_ONE = 1,       ///< Direct3D, Metal, Vulkan and WebGPU.
    RAYPICK_DEPTH_ONE_TO_ZERO = 2,       ///< Reversed Z.
    RAYPICK_DEPTH_ONE_TO_MINUS_ONE = 3   ///< Reversed Z in OpenGL without clip control.
};

/// The matrices that a renderer draws with: `clip = projection * view * point`.
typedef struct raypick_matrices {
    uint32_t struct_size;             ///< Set by `init`.
    int32_t width;                    ///< Of the image, in pixels.
    int32_t height;                   ///< Of the image, in pixels.
    raypick_depth_range depth_range;  ///< The projection's own. The default is OpenGL's.
    uint32_t y_down;                  ///< The projection has Vulkan's flip.
    double view[16];                  ///< From the world to view space. It must be affine.
    double projection[16];            ///< From view space to clip space.
} raypick_matrices;

/// The product `projection * view` alone.
typedef struct raypick_view_projection {
    uint32_t struct_size;             ///< Set by `init`.
    int32_t width;                    ///< Of the image, in pixels.
    int32_t height;                   ///< Of the image, in pixels.
    raypick_depth_range depth_range;  ///< The projection's own. The default is OpenGL's.
    uint32_t y_down;                  ///< The projection has Vulkan's flip.
    double view_projection[16];       ///< From the world to clip space.
} raypick_view_projection;

/// One of OpenCV's lens models.
typedef int32_t raypick_lens_model;

/// The values of `raypick_lens_model`.
enum {
    RAYPICK_LENS_PINHOLE = 0,  ///< That of `cv::projectPoints`.
    RAYPICK_LENS_FISHEYE = 1   ///< That of `cv::fisheye`. Depth is then the distance from the eye.
};

/// OpenCV's camera. Its pixels are those of the distorted image.
typedef struct raypick_opencv {
    uint32_t struct_size;      ///< Set by `init`.
    int32_t width;             ///< Of the image, in pixels.
    int32_t height;            ///< Of the image, in pixels.
    raypick_lens_model model;  ///< The default is a pinhole.
    double intrinsics[9];      ///< By columns, unlike OpenCV's: fx, 0, 0, 0, fy, 0, cx, cy, 1.
    double extrinsics[16];     ///< From the world to the camera: x right, y down, z forward.
    double distortion[8];      ///< k1, k2, p1, p2, k3 to k6 or, for a fisheye, k1 to k4 and zeros.
    double near_plane;         ///< The depth at which rays begin.
    double far_plane;          ///< The depth at which rays end.
} raypick_opencv;

/// An equirectangular panorama, 2048 by 1024 by default. Depth is the distance from the eye.
typedef struct raypick_panorama {
    uint32_t struct_size;  ///< Set by `init`.
    int32_t width;         ///< Of the image, in pixels.
    int32_t height;        ///< Of the image, in pixels.
    double eye[3];         ///< Where the camera is.
    double target[3];      ///< Any point that is seen in the middle of the image.
    double up[3];          ///< Roughly what the image's top edge sees.
    double near_plane;     ///< The distance at which rays begin.
    double far_plane;      ///< The distance at which rays end.
} raypick_panorama;

/// Where a point falls in a camera's image.
typedef struct raypick_image_point {
    double pixel[2];  ///< NaN behind a perspective camera, or beyond a lens's end.
    double depth;     ///< From the eye along the view axis, and negative behind it.
    bool in_view;     ///< In the viewport and between the clip planes.
} raypick_image_point;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_perspective_init(raypick_perspective* description,
                                                      size_t struct_size);
/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_orthographic_init(raypick_orthographic* description,
                                                       size_t struct_size);
/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_matrices_init(raypick_matrices* description,
                                                   size_t struct_size);
/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_view_projection_init(raypick_view_projection* description,
                                                          size_t struct_size);
/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_opencv_init(raypick_opencv* description, size_t struct_size);
/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_panorama_init(raypick_panorama* description,
                                                   size_t struct_size);

/// Makes a perspective camera.
RAYPICK_C_API raypick_status
raypick_camera_create_perspective(const raypick_perspective* description, raypick_camera** camera);
/// Makes a camera whose rays are parallel.
RAYPICK_C_API raypick_status raypick_camera_create_orthographic(
    const raypick_orthographic* description, raypick_camera** camera);
/// Makes the camera that a renderer draws with.
RAYPICK_C_API raypick_status
raypick_camera_create_from_matrices(const raypick_matrices* description, raypick_camera** camera);
/// The same from one matrix.
RAYPICK_C_API raypick_status raypick_camera_create_from_view_projection(
    const raypick_view_projection* description, raypick_camera** camera);
/// Makes a calibrated camera, with or without a lens.
RAYPICK_C_API raypick_status raypick_camera_create_from_opencv(const raypick_opencv* description,
                                                               raypick_camera** camera);
/// Makes a panorama.
RAYPICK_C_API raypick_status raypick_camera_create_panorama(const raypick_panorama* description,
                                                            raypick_camera** camera);

/// Frees the handle.
RAYPICK_C_API void raypick_camera_destroy(raypick_camera* camera);

/// The image's size in pixels.
RAYPICK_C_API raypick_status raypick_camera_size(const raypick_camera* camera, int32_t* width,
                                                 int32_t* height);

/// Gives the ray that a pick casts for each pixel. It has unit direction, and `t_min` and `t_max`
/// on the clip planes. A pixel that a lens cannot reach has a direction of NaN.
RAYPICK_C_API raypick_status raypick_camera_ray(const raypick_camera* camera, const float* pixels,
                                                size_t count, raypick_ray* rays);

/// Finds where each world point, of three doubles, falls in the image.
RAYPICK_C_API raypick_status raypick_camera_project(const raypick_camera* camera,
                                                    const double* points, size_t count,
                                                    raypick_image_point* image_points);

/// Undoes `raypick_camera_project`: it writes three doubles for each `pixel` and `depth`.
RAYPICK_C_API raypick_status raypick_camera_unproject(const raypick_camera* camera,
                                                      const raypick_image_point* image_points,
                                                      size_t count, double* points);

/// \}
/// \name Picking and snapping
/// A pixel outside the viewport is a miss.
/// \{

/// Finds what is drawn at each pixel: the nearest of the faces, discs and strokes that cover it.
/// Where that is no point or line, it is the hit of the pixel's ray, bit for bit.
RAYPICK_C_API raypick_status raypick_pick(const raypick_scene* scene, const raypick_camera* camera,
                                          const float* pixels, size_t count, raypick_hit* hits,
                                          const raypick_query* query);

/// Picks every pixel. `count` must be `width * height`, and row `y * width + x` is pixel (x, y).
RAYPICK_C_API raypick_status raypick_pick_image(const raypick_scene* scene,
                                                const raypick_camera* camera, size_t count,
                                                raypick_hit* hits, const raypick_query* query);

/// A visible point near the cursor.
typedef struct raypick_near_hit {
    raypick_hit hit;    ///< The point, as a hit of the ray through `pixel`.
    float pixel[2];     ///< Where the point is on screen.
    float distance_px;  ///< From the cursor to `pixel`. It is infinite for a miss.
    double point[3];    ///< In world space.
} raypick_near_hit;

/// Options of `raypick_pick_near`.
typedef struct raypick_pick_near_options {
    uint32_t struct_size;  ///< Set by `init`.
    float radius_px;       ///< How far from the cursor to look: 5 by default. It may be infinite.
    /// Objects on these layers, none by default, win anywhere within the radius where they are
    /// visible.
    uint32_t targets;
} raypick_pick_near_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_pick_near_options_init(raypick_pick_near_options* options,
                                                            size_t struct_size);

/// Finds the hit under each cursor or, if there is none, the nearest visible thing on screen. A
/// point wins over a line, and that over a face, anywhere within the radius.
RAYPICK_C_API raypick_status raypick_pick_near(const raypick_scene* scene,
                                               const raypick_camera* camera, const float* pixels,
                                               size_t count, raypick_near_hit* hits,
                                               const raypick_pick_near_options* options,
                                               const raypick_query* query);

/// What `raypick_snap` looks for.
typedef int32_t raypick_snap_to;

/// The values of `raypick_snap_to`.
enum {
    RAYPICK_SNAP_TO_VERTEX = 0,          ///< A corner, an end of a segment, or a point.
    RAYPICK_SNAP_TO_EDGE = 1,            ///< A point on a side of a triangle, or on a segment.
    RAYPICK_SNAP_TO_VERTEX_OR_EDGE = 2,  ///< A vertex within the radius, and otherwise an edge.
    RAYPICK_SNAP_TO_MIDPOINT = 3         ///< The middle of an edge.
};

/// Options of `raypick_snap`. Those with no other default are 0.
typedef struct raypick_snap_options {
    uint32_t struct_size;       ///< Set by `init`.
    raypick_snap_to to;         ///< What to look for.
    float radius_px;            ///< How far from the cursor to look: 10 by default.
    uint32_t targets;           ///< As in `raypick_pick_near_options`.
    uint32_t section_edges;     ///< Also offer the edges and corners that section planes make.
    uint32_t has_crease_angle;  ///< A mesh offers only its open edges, and its creases.
    double crease_angle;        ///< At a crease, faces bend by more than this: from 0 to pi.
} raypick_snap_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_snap_options_init(raypick_snap_options* options,
                                                       size_t struct_size);

/// What a section plane has made.
typedef int32_t raypick_section_part;

/// The values of `raypick_section_part`.
enum {
    RAYPICK_SECTION_NONE = 0,   ///< The snap is to the model's own vertex or edge, or is a miss.
    RAYPICK_SECTION_EDGE = 1,   ///< A plane cuts a face here, or two caps meet.
    RAYPICK_SECTION_CORNER = 2  ///< A plane cuts an edge, two meet on a face, or three caps meet.
};

/// The vertex number of a miss, and of what a section makes.
#define RAYPICK_NO_VERTEX 0xffffffffu

/// A visible vertex, or a visible point of an edge.
typedef struct raypick_snap_result {
    raypick_hit hit;               ///< The point, as a hit of the ray through `pixel`.
    float pixel[2];                ///< Where the point is on screen.
    float distance_px;             ///< From the cursor to `pixel`. It is infinite for a miss.
    double point[3];               ///< In world space, from the mesh's own positions.
    uint32_t vertices[2];          ///< The edge's ends, the lower first, or a vertex twice.
    double along;                  ///< 0 at the first of those, and 1 at the second.
    raypick_section_part section;  ///< What `section_edges` has offered, if that won.
} raypick_snap_result;

/// Finds the visible vertex or edge nearest to each cursor on screen. `bounds_only` is an error.
RAYPICK_C_API raypick_status raypick_snap(const raypick_scene* scene, const raypick_camera* camera,
                                          const float* pixels, size_t count,
                                          raypick_snap_result* snaps,
                                          const raypick_snap_options* options,
                                          const raypick_query* query);

/// \}
/// \name Surfaces
/// These describe hits that the same scene gave. Of the query that gave them, they use only
/// `threads` and, for caps, the section planes.
/// \{

/// What is at a hit, in world space. For a miss, `distance` and `depth` are infinite and the rest
/// are zero. For points and lines, the normals point back along the ray.
typedef struct raypick_surface_result {
    double point[3];          ///< Worked out again in double, and always in the triangle.
    float normal[3];          ///< The unit face normal. A mirrored object's outside stays outside.
    float shading_normal[3];  ///< The mesh's normals interpolated, or `normal` if it has none.
    float weights[3];         ///< Of the triangle's three vertices. None is negative.
    float texcoord[2];        ///< Zero if the mesh has no texture coordinates.
    double distance;          ///< `t` times the length of the ray's direction.
    double depth;             ///< For a pick, the point's depth. For a ray, `distance`.
    bool front;               ///< The ray arrived on the side that `normal` points to.
} raypick_surface_result;

/// Describes the hits of rays.
RAYPICK_C_API raypick_status raypick_surface(const raypick_scene* scene, const raypick_ray* rays,
                                             const raypick_hit* hits, size_t count,
                                             raypick_surface_result* surfaces,
                                             const raypick_query* query);

/// Describes the hits of picks. For a near hit or a snap, give its own `pixel`.
RAYPICK_C_API raypick_status raypick_surface_pixels(const raypick_scene* scene,
                                                    const raypick_camera* camera,
                                                    const float* pixels, const raypick_hit* hits,
                                                    size_t count, raypick_surface_result* surfaces,
                                                    const raypick_query* query);

/// Describes the hits of `raypick_pick_image`.
RAYPICK_C_API raypick_status raypick_surface_image(const raypick_scene* scene,
                                                   const raypick_camera* camera,
                                                   const raypick_hit* hits, size_t count,
                                                   raypick_surface_result* surfaces,
                                                   const raypick_query* query);

/// \}
/// \name All hits
/// \{

/// One list of hits for each row of a call. The library makes it, and the caller only reads it.
typedef struct raypick_hit_lists {
    size_t row_count;          ///< The number of rows.
    const size_t* offsets;     ///< Row `i` is the items from `offsets[i]` up to `offsets[i + 1]`.
    const raypick_hit* items;  ///< The rows' hits, one row after another.
} raypick_hit_lists;

/// Frees the lists.
RAYPICK_C_API void raypick_hit_lists_destroy(raypick_hit_lists* lists);

/// Options of `raypick_raycast_all` and `raypick_pick_all`.
typedef struct raypick_all_hits_options {
    uint32_t struct_size;  ///< Set by `init`.
    size_t max_hits;       ///< Keep only each row's nearest so many. The default is `SIZE_MAX`.
} raypick_all_hits_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_all_hits_options_init(raypick_all_hits_options* options,
                                                           size_t struct_size);

/// Finds every hit of each ray, in order of `(t, object, triangle)`. The hits of one object on an
/// edge or a vertex merge into one.
RAYPICK_C_API raypick_status raypick_raycast_all(const raypick_scene* scene,
                                                 const raypick_ray* rays, size_t count,
                                                 raypick_hit_lists** lists,
                                                 const raypick_all_hits_options* options,
                                                 const raypick_query* query);

/// The same for each pixel's ray, with the points and lines that cover the pixel.
RAYPICK_C_API raypick_status raypick_pick_all(const raypick_scene* scene,
                                              const raypick_camera* camera, const float* pixels,
                                              size_t count, raypick_hit_lists** lists,
                                              const raypick_all_hits_options* options,
                                              const raypick_query* query);

/// \}
/// \name Selection
/// \{

/// A part of the screen, with its outline.
typedef struct raypick_region raypick_region;

/// Makes a region of the whole pixels from one pixel to another, both included, in either order.
RAYPICK_C_API raypick_status raypick_region_create_rectangle(const float* corner,
                                                             const float* opposite,
                                                             raypick_region** region);

/// Makes a closed polygon through `count` pixels. Where it crosses itself, the even-odd rule holds.
RAYPICK_C_API raypick_status raypick_region_create_lasso(const float* corners, size_t count,
                                                         raypick_region** region);

/// Frees the handle.
RAYPICK_C_API void raypick_region_destroy(raypick_region* region);

/// Options of selection. By default it takes what is seen at a pixel's centre in the region.
typedef struct raypick_select_options {
    uint32_t struct_size;    ///< Set by `init`.
    uint32_t through;        ///< Take all that projects into the region, even if it is hidden.
    uint32_t wholly_inside;  ///< Keep only what lies wholly in the region.
    uint32_t subpixel;       ///< Also take what is smaller than a pixel, if its centre is visible.
} raypick_select_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_select_options_init(raypick_select_options* options,
                                                         size_t struct_size);

/// One triangle, segment or point of one object.
typedef struct raypick_selected_triangle {
    raypick_object_id object;  ///< The object that has it.
    uint32_t triangle;         ///< The caller's own number, within that object.
} raypick_selected_triangle;

/// One list of objects for each region, in the form of `raypick_hit_lists`.
typedef struct raypick_object_lists {
    size_t row_count;                ///< The number of regions.
    const size_t* offsets;           ///< Where each one's items begin, and then where all end.
    const raypick_object_id* items;  ///< In order of id, within a row.
} raypick_object_lists;

/// One list of triangles for each region, in the form of `raypick_hit_lists`.
typedef struct raypick_triangle_lists {
    size_t row_count;       ///< The number of regions.
    const size_t* offsets;  ///< Where each one's items begin, and then where all end.
    const raypick_selected_triangle* items;  ///< In order of `(object, triangle)`, within a row.
} raypick_triangle_lists;

/// Frees the lists.
RAYPICK_C_API void raypick_object_lists_destroy(raypick_object_lists* lists);

/// Frees the lists.
RAYPICK_C_API void raypick_triangle_lists_destroy(raypick_triangle_lists* lists);

/// Finds the objects in each region. With a lens, `through` and `wholly_inside` are unsupported.
RAYPICK_C_API raypick_status raypick_select_objects(const raypick_scene* scene,
                                                    const raypick_camera* camera,
                                                    raypick_region* const* regions, size_t count,
                                                    raypick_object_lists** lists,
                                                    const raypick_select_options* options,
                                                    const raypick_query* query);

/// Finds the triangles, segments and points in each region. `bounds_only` is an error.
RAYPICK_C_API raypick_status raypick_select_triangles(const raypick_scene* scene,
                                                      const raypick_camera* camera,
                                                      raypick_region* const* regions, size_t count,
                                                      raypick_triangle_lists** lists,
                                                      const raypick_select_options* options,
                                                      const raypick_query* query);

/// \}
/// \name The nearest point
/// \{

/// A point of the scene: `(1 - u - v) v0 + u v1 + v v2` of its triangle.
typedef struct raypick_nearest_point_result {
    double point[3];           ///< In world space.
    double distance;           ///< From the given point. It is infinite for a miss.
    float u;                   ///< The weight of the triangle's second vertex.
    float v;                   ///< The weight of its third.
    uint32_t triangle;         ///< The caller's own number, within the object.
    raypick_object_id object;  ///< `RAYPICK_NO_OBJECT` for a miss.
} raypick_nearest_point_result;

/// Options of `raypick_nearest_point`.
typedef struct raypick_nearest_options {
    uint32_t struct_size;  ///< Set by `init`.
    double max_distance;   ///< Anything farther is a miss. The default is infinite, and slowest.
} raypick_nearest_options;

/// Fills in the defaults.
RAYPICK_C_API raypick_status raypick_nearest_options_init(raypick_nearest_options* options,
                                                          size_t struct_size);

/// Finds the nearest point of the scene to each point, which is three doubles. Cut-outs and `cull`
/// play no part, and `bounds_only` is an error.
RAYPICK_C_API raypick_status raypick_nearest_point(const raypick_scene* scene, const double* points,
                                                   size_t count,
                                                   raypick_nearest_point_result* nearest,
                                                   const raypick_nearest_options* options,
                                                   const raypick_query* query);

/// \}

#ifdef __cplusplus
}
#endif

#endif
