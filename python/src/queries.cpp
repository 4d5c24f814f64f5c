// The queries. Batches take a snapshot of the scene, and fill arrays that the package allocated.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "model/live_model.hpp"
#include "module.hpp"
#include "owned_query.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/entity.hpp"
#include "raypick/frustum.hpp"
#include "raypick/inside.hpp"
#include "raypick/nearest.hpp"
#include "raypick/pick.hpp"
#include "raypick/pick_near.hpp"
#include "raypick/raycast.hpp"
#include "raypick/select.hpp"
#include "raypick/winding.hpp"
#include "rays.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

using Model = const Snapshot&;
using Options = const OwnedQuery&;
using Rays = std::span<const Ray>;
using Pixels = std::span<const glm::vec2>;
using WorldPoints = std::span<const glm::dvec3>;

// Reads an array of `count` numbers of a usual type, or with a count of 1, a NumPy scalar.
bool read_array(nb::handle source, Py_ssize_t count, double* numbers) {
    // A subclass made in Python may give its numbers another meaning, as a masked array does.
    if (PyType_HasFeature(Py_TYPE(source.ptr()), Py_TPFLAGS_HEAPTYPE) != 0) return false;
    Buffer array;
    if (!array.open(source, PyBUF_RECORDS_RO) || array->ndim != (count == 1 ? 0 : 1) ||
        array->len != count * array->itemsize)
        return false;
    const Py_ssize_t stride = count == 1 ? 0 : array->strides[0];
    const auto read_as = [&](auto number) {
        for (Py_ssize_t i = 0; i < count; ++i) {
            std::memcpy(&number, static_cast<const char*>(array->buf) + i * stride, sizeof number);
            numbers[i] = static_cast<double>(number);
        }
        return true;
    };
    const std::string_view format = array->format;
    return (format == "d" && read_as(0.0)) || (format == "f" && read_as(0.0f)) ||
           (format == "l" && read_as(0L)) || (format == "i" && read_as(0));
}

bool read_number(PyObject* item, double& number) {
    if (PyFloat_Check(item)) {
        number = PyFloat_AS_DOUBLE(item);
        return true;
    }
    if (!PyLong_CheckExact(item)) return read_array(nb::borrow(item), 1, &number);
    int overflow = 0;
    number = static_cast<double>(PyLong_AsLongAndOverflow(item, &overflow));
    return overflow == 0;
}

// Reads a tuple, list or array of exactly `count` numbers. All else takes the general path.
bool read_numbers(nb::handle source, Py_ssize_t count, double* numbers) {
    PyObject* items = source.ptr();
    if (!PyTuple_CheckExact(items) && !PyList_CheckExact(items))
        return read_array(source, count, numbers);
    for (Py_ssize_t i = 0; i < count; ++i) {
        // The size each time, as reading an item may run code that shortens the list.
        if (PySequence_Fast_GET_SIZE(items) != count ||
            !read_number(PySequence_Fast_GET_ITEM(items, i), numbers[i]))
            return false;
    }
    return true;
}

// One ray or pixel keeps the GIL, and answers (snapshot, hit, input), or None if it is not one.
nb::object raycast_one(LiveModel& model, nb::handle origin, nb::handle direction, double t_min,
                       double t_max) {
    std::array<double, 6> n{};
    if (!read_numbers(origin, 3, n.data()) || !read_numbers(direction, 3, &n[3])) return nb::none();
    const Ray ray{{n[0], n[1], n[2]},
                  glm::vec3(n[3], n[4], n[5]),
                  static_cast<float>(t_min),
                  static_cast<float>(t_max)};
    Snapshot snapshot = model.committed(0).for_results();
    const Hit hit = raycast(snapshot.scene, ray);
    return nb::make_tuple(std::move(snapshot), bytes_of(hit), bytes_of(ray));
}

nb::object pick_one(LiveModel& model, const Camera& camera, nb::handle xy) {
    std::array<double, 2> n{};
    if (!read_numbers(xy, 2, n.data())) return nb::none();
    const glm::vec2 pixel(n[0], n[1]);
    Snapshot snapshot = model.committed(0).for_results();
    const Hit hit = pick(snapshot.scene, camera, pixel);
    return nb::make_tuple(std::move(snapshot), bytes_of(hit), bytes_of(pixel));
}

// Each array is of floats or doubles, and has the batch's axes and then its columns.
void make_rays(const nb::tuple& arrays, unsigned threads, std::span<Ray> rays) {
    std::array<Buffer, 4> buffers;
    const auto table = [&](std::size_t i) {
        Buffer& array = buffers[i];
        if (!array.open(arrays[i], PyBUF_STRIDED_RO)) throw nb::type_error("expected an array");
        return Table{static_cast<const char*>(array->buf),
                     {array->strides, array->strides + array->ndim},
                     array->itemsize == sizeof(double)};
    };
    RayTables tables{{}, table(0), table(1), table(2), table(3)};
    tables.shape.assign(buffers[0]->shape, buffers[0]->shape + buffers[0]->ndim - 1);
    const Unlocked unlocked;
    pack_rays(tables, rays, threads);
}

template <class Find>
nb::tuple find_lists(Options options, const Find& find) {
    const auto lists = run_query(options, find);
    return nb::make_tuple(bytes_of(lists.items), bytes_of(lists.offsets));
}

void bind_rays(nb::module_& module) {
    module.def("raycast_one", raycast_one, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
               nb::arg());
    module.def("make_rays", make_rays);
    module.def("raycast", [](Model model, Rays rays, Options options, std::span<Hit> hits) {
        run_query(options, [&](const Query& query) { raycast(model.scene, rays, hits, query); });
    });
    module.def(
        "occluded", [](Model model, Rays rays, Options options, std::span<std::uint8_t> blocked) {
            run_query(options,
                      [&](const Query& query) { occluded(model.scene, rays, blocked, query); });
        });
    module.def("raycast_all", [](Model model, Rays rays, std::size_t max_hits, Options options) {
        return find_lists(options, [&](const Query& query) {
            return raycast_all(model.scene, rays, {max_hits}, query);
        });
    });
}

void bind_picks(nb::module_& module) {
    module.def("pick_one", pick_one, nb::arg(), nb::arg(), nb::arg().none());
    module.def("pick", [](Model model, const Camera& camera, Pixels pixels, Options options,
                          std::span<Hit> hits) {
        run_query(options,
                  [&](const Query& query) { pick(model.scene, camera, pixels, hits, query); });
    });
    module.def(
        "pick_image", [](Model model, const Camera& camera, Options options, std::span<Hit> hits) {
            run_query(options,
                      [&](const Query& query) { pick_image(model.scene, camera, hits, query); });
        });
    module.def("pick_all", [](Model model, const Camera& camera, Pixels pixels,
                              std::size_t max_hits, Options options) {
        return find_lists(options, [&](const Query& query) {
            return pick_all(model.scene, camera, pixels, {max_hits}, query);
        });
    });
    module.def("pick_near", [](Model model, const Camera& camera, Pixels cursors, float radius_px,
                               std::uint32_t targets, Options options, std::span<NearHit> hits) {
        run_query(options, [&](const Query& query) {
            pick_near(model.scene, camera, cursors, hits, {radius_px, targets}, query);
        });
    });
    nb::class_<SnapOptions>(module, "SnapOptions")
        .def_static(
            "make",
            [](int to, float radius_px, std::uint32_t targets, std::optional<double> crease_angle,
               bool section_edges) {
                return SnapOptions{static_cast<SnapTo>(to), radius_px, targets, crease_angle,
                                   section_edges};
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
    module.def("snap", [](Model model, const Camera& camera, Pixels cursors, const SnapOptions& how,
                          Options options, std::span<Snap> snaps) {
        run_query(options, [&](const Query& query) {
            snap(model.scene, camera, cursors, snaps, how, query);
        });
    });
}

void bind_selection(nb::module_& module) {
    nb::class_<Region>(module, "Region")
        .def_static("rectangle",
                    [](Pixels corners) { return Region::rectangle(corners[0], corners[1]); })
        .def_static("lasso",
                    [](Pixels corners) {
                        const Interruptible interruptible;
                        return Region::lasso(corners);
                    })
        .def("contains", [](const Region& region, Pixels pixels, std::span<std::uint8_t> out) {
            for_each_row(pixels.size(),
                         [&](std::size_t row) { out[row] = region.contains(pixels[row]) ? 1 : 0; });
        });
    module.def("select", [](Model model, const Camera& camera, const std::vector<Region>& regions,
                            bool triangles, bool through, bool wholly_inside, bool subpixel,
                            Options options) {
        const SelectOptions how{through, wholly_inside, subpixel};
        if (triangles) {
            return find_lists(options, [&](const Query& query) {
                return select_triangles(model.scene, camera, regions, how, query);
            });
        }
        return find_lists(options, [&](const Query& query) {
            return select_objects(model.scene, camera, regions, how, query);
        });
    });
    module.def("visible_objects", [](Model model, const Camera& camera, double draw_distance,
                                     bool nearest_first, std::uint32_t mask) {
        return bytes_of([&] {
            const Unlocked unlocked;
            return visible_objects(model.scene, Frustum(camera),
                                   {draw_distance, nearest_first, mask})
                .objects;
        }());
    });
}

void bind_points(nb::module_& module) {
    module.def("nearest_point", [](Model model, WorldPoints points, double max_distance,
                                   Options options, std::span<NearestPoint> nearest) {
        run_query(options, [&](const Query& query) {
            nearest_point(model.scene, points, nearest, {max_distance}, query);
        });
    });
    module.def("enclosing_object",
               [](Model model, WorldPoints points, Options options, std::span<ObjectId> objects) {
                   run_query(options, [&](const Query& query) {
                       enclosing_object(model.scene, points, objects, query);
                   });
               });
    module.def("inside", [](Model model, WorldPoints points, int rule, Options options,
                            std::span<std::uint8_t> is_inside) {
        run_query(options, [&](const Query& query) {
            inside(model.scene, points, is_inside, static_cast<InsideRule>(rule), query);
        });
    });
    module.def("winding_number",
               [](Model model, WorldPoints points, Options options, std::span<double> numbers) {
                   run_query(options, [&](const Query& query) {
                       winding_number(model.scene, points, numbers, query);
                   });
               });
    module.def("signed_distance", [](Model model, WorldPoints points, int rule, double max_distance,
                                     Options options, std::span<double> distances) {
        run_query(options, [&](const Query& query) {
            signed_distance(model.scene, points, distances,
                            {static_cast<InsideRule>(rule), max_distance}, query);
        });
    });
}

// These need a snapshot with its hierarchy.
void bind_entity_picks(nb::module_& module) {
    using Wanted = const std::vector<std::string>&;
    module.def("raycast_entity", [](Model model, Rays rays, Wanted tags, bool look_through,
                                    Options options, std::span<EntityHit> hits) {
        run_query(options, [&](const Query& query) {
            raycast_entity(model.scene, *model.hierarchy, rays, hits, {tags, look_through}, query);
        });
    });
    module.def("pick_entity", [](Model model, const Camera& camera, Pixels pixels, Wanted tags,
                                 bool look_through, Options options, std::span<EntityHit> hits) {
        run_query(options, [&](const Query& query) {
            pick_entity(model.scene, *model.hierarchy, camera, pixels, hits, {tags, look_through},
                        query);
        });
    });
    module.def("pick_entity_ahead",
               [](Model model, const std::vector<Camera>& cameras, double range, Wanted tags,
                  bool look_through, Options options, std::span<EntityHit> hits) {
                   run_query(options, [&](const Query& query) {
                       pick_entity_ahead(model.scene, *model.hierarchy, cameras, range, hits,
                                         {tags, look_through}, query);
                   });
               });
    module.def("raycast_all_entities", [](Model model, Rays rays, Wanted tags, Options options) {
        return find_lists(options, [&](const Query& query) {
            return raycast_all_entities(model.scene, *model.hierarchy, rays, {tags}, query);
        });
    });
    module.def("pick_all_entities", [](Model model, const Camera& camera, Pixels pixels,
                                       Wanted tags, Options options) {
        return find_lists(options, [&](const Query& query) {
            return pick_all_entities(model.scene, *model.hierarchy, camera, pixels, {tags}, query);
        });
    });
}

}  // namespace

void bind_queries(nb::module_& module) {
    nb::class_<OwnedQuery>(module, "Query")
        .def_static(
            "make",
            [](unsigned threads, std::uint32_t mask, int cull, std::span<const glm::dvec4> planes,
               nb::handle skips, nb::handle filter, bool bounds_only, bool from_surface,
               bool to_surface, bool cap_sections) {
                return OwnedQuery{{.threads = threads,
                                   .mask = mask,
                                   .cull = static_cast<Cull>(cull),
                                   .skips = nb::cast<std::span<const Skip>>(skips),
                                   .bounds_only = bounds_only,
                                   .from_surface = from_surface,
                                   .to_surface = to_surface,
                                   .cap_sections = cap_sections},
                                  {planes.begin(), planes.end()},
                                  nb::borrow(skips),
                                  nb::borrow(filter)};
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
            nb::arg(), nb::arg(), nb::arg());
    bind_rays(module);
    bind_picks(module);
    bind_selection(module);
    bind_points(module);
    bind_entity_picks(module);
}

}  // namespace raypick::python
