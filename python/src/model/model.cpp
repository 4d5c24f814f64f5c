// A scene's files, edits and facts.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <unordered_map>

#include "model/live_model.hpp"
#include "module.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

using Ids = std::span<const ObjectId>;
using Transforms = std::span<const glm::dmat4>;

std::string_view view_of(std::span<const char> bytes) { return {bytes.data(), bytes.size()}; }

template <class Visit>
void for_each_object(const Scene& scene, const Visit& visit) {
    base::CancelCheck cancel_check;
    for (const ObjectId object : scene.objects()) {
        visit(object);
        cancel_check.step();
    }
}

LiveModel share(io::Model&& model) {
    Labels labels;
    for_each_object(model.scene, [&](ObjectId object) {
        const auto id = static_cast<std::size_t>(object);
        if (id < model.sources.size()) labels.edit(object) = std::move(model.sources[id]);
    });
    return LiveModel({model.scene, labels, std::make_shared<Hierarchy>(std::move(model.hierarchy)),
                      std::make_shared<std::vector<std::string>>(std::move(model.notes))});
}

std::vector<io::ObjectSource> sources_of(const Snapshot& model) {
    std::vector<io::ObjectSource> sources;
    sources.reserve(model.scene.id_count());
    for_each_object(model.scene, [&](ObjectId object) {
        sources.resize(static_cast<std::size_t>(object));
        sources.push_back(model.labels[object]);
    });
    return sources;
}

io::Model whole(const Snapshot& model) {
    return {model.scene, *model.hierarchy, sources_of(model), *model.notes};
}

template <class Geometry>
std::size_t add(LiveModel& live, const Geometry& geometry, Transforms transforms) {
    // The new ids are consecutive, so the first tells them all.
    std::size_t end = 0;
    live.edit(transforms.size(), [&](Snapshot& model, std::size_t first, std::size_t count) {
        model.scene.add(geometry, transforms.subspan(first, count));
        end = model.scene.id_count();
    });
    return end - transforms.size();
}

// Each returns true if the new geometry shares the old one's parts, as a deformed mesh and resized
// points do.
bool replace(Scene& scene, ObjectId object, const Mesh& mesh) {
    const Mesh old = scene.mesh(object);
    scene.set_mesh(object, mesh);
    return old.triangles().data() == mesh.triangles().data();
}

bool replace(Scene& scene, ObjectId object, const Points& points) {
    const Points old = scene.points(object);
    scene.set_points(object, points);
    return old.float_positions().data() == points.float_positions().data() &&
           old.double_positions().data() == points.double_positions().data();
}

bool replace(Scene& scene, ObjectId object, const Lines& lines) {
    const Lines old = scene.lines(object);
    scene.set_lines(object, lines);
    return old.segments().data() == lines.segments().data();
}

template <class Geometry>
void set_geometry(LiveModel& live, std::uint32_t id, const Geometry& geometry) {
    live.edit([&, object = ObjectId{id}](Snapshot& model) {
        if (replace(model.scene, object, geometry)) return;
        // Only what the file said of all the old parts is true of the new ones too.
        io::ObjectSource& source = model.labels.edit(object);
        source.faces = source.vertices = io::Numbering();
        if (source.materials.index(no_triangle) == io::no_material) source.materials = {};
    });
}

// Gives the numbers of triangles, segments and points.
nb::tuple count_parts(const LiveModel& model) {
    const Scene scene = model->scene;
    const Interruptible interruptible;
    std::size_t triangles = 0, segments = 0, points = 0;
    for_each_object(scene, [&](ObjectId object) {
        const ObjectKind kind = scene.kind(object);
        if (kind == ObjectKind::triangles) triangles += scene.mesh(object).triangle_count();
        if (kind == ObjectKind::lines) segments += scene.lines(object).segment_count();
        if (kind == ObjectKind::points) points += scene.points(object).point_count();
    });
    return nb::make_tuple(triangles, segments, points);
}

// A triangle or a vertex of an object.
struct Part {
    ObjectId object;
    std::uint32_t number;
};

void number_in_file(const Snapshot& model, bool are_vertices, std::span<const Part> parts,
                    std::span<std::uint32_t> numbers) {
    const io::ObjectSource* source = nullptr;
    for_each_row(parts.size(), [&](std::size_t row) {
        const auto [object, number] = parts[row];
        // Neighbouring pixels mostly show one object.
        if (row == 0 || object != parts[row - 1].object) source = &model.labels[object];
        numbers[row] = number == no_triangle ? number
                       : are_vertices        ? source->vertices[number]
                                             : source->faces[number];
    });
}

// Returns the distinct materials of the parts, and gives each part the index of its own.
nb::list materials_of(const Snapshot& model, std::span<const Part> parts,
                      std::span<std::uint32_t> indices) {
    std::vector<std::string_view> names;
    std::unordered_map<std::string_view, std::uint32_t> index_of;
    const io::Materials* materials = nullptr;
    for_each_row(parts.size(), [&](std::size_t row) {
        const auto [object, number] = parts[row];
        if (row == 0 || object != parts[row - 1].object)
            materials = &model.labels[object].materials;
        const std::string_view name = (*materials)[number];
        const auto [entry, is_new] = index_of.try_emplace(name, names.size());
        if (is_new) names.push_back(name);
        indices[row] = entry->second;
    });
    return list_of(names);
}

nb::bytes find_all(const LiveModel& live, std::optional<std::string> name,
                   std::optional<std::string> material) {
    return bytes_of([&, model = live->for_results()] {
        const Unlocked unlocked;
        return io::find_all({.scene = model.scene, .sources = sources_of(model)},
                            {std::move(name), std::move(material)});
    }());
}

void bind_files(nb::class_<LiveModel>& models) {
    models
        .def_static("load",
                    [](const std::vector<nb::bytes>& paths, const io::LoadOptions& options) {
                        std::vector<std::filesystem::path> files;
                        files.reserve(paths.size());
                        for (const nb::bytes& path : paths) files.emplace_back(path.c_str());
                        const Unlocked unlocked;
                        return share(io::load(files, options));
                    })
        .def_static("load_bytes",
                    [](std::span<const char> bytes, const std::string& name,
                       const io::LoadOptions& options) {
                        const Unlocked unlocked;
                        return share(io::load_bytes(view_of(bytes), name, options));
                    })
        .def("save",
             [](const LiveModel& model, std::span<const char> path) {
                 // Other threads may edit the model once the GIL is gone.
                 // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
                 const Snapshot copy = *model;
                 const Unlocked unlocked;
                 io::save(whole(copy), view_of(path));
             })
        .def("save_bytes", [](const LiveModel& model) {
            const std::string bytes = [copy = *model] {
                const Unlocked unlocked;
                return io::save_bytes(whole(copy));
            }();
            return bytes_from(bytes);
        });
}

void bind_edits(nb::class_<LiveModel>& models) {
    using Size = std::size_t;
    models.def("add_mesh", add<Mesh>)
        .def("add_points", add<Points>)
        .def("add_lines", add<Lines>)
        .def("remove", &LiveModel::remove)
        .def("set_transform",
             [](LiveModel& live, Ids objects, Transforms transforms) {
                 live.edit(objects.size(), [&](Snapshot& model, Size first, Size count) {
                     model.scene.set_transform(objects.subspan(first, count),
                                               transforms.subspan(first, count));
                 });
             })
        .def("set_visible",
             [](LiveModel& live, Ids objects, bool visible) {
                 live.edit(objects.size(), [&](Snapshot& model, Size first, Size count) {
                     model.scene.set_visible(objects.subspan(first, count), visible);
                 });
             })
        .def("set_mask",
             [](LiveModel& live, Ids objects, std::uint32_t mask) {
                 live.edit(objects.size(), [&](Snapshot& model, Size first, Size count) {
                     model.scene.set_mask(objects.subspan(first, count), mask);
                 });
             })
        .def("set_mesh", set_geometry<Mesh>)
        .def("set_points", set_geometry<Points>)
        .def("set_lines", set_geometry<Lines>)
        .def("set_name", [](LiveModel& live, std::uint32_t id,
                            const std::string& name) { live.set_name(ObjectId{id}, name); })
        .def("add_note", &LiveModel::add_note);
}

void bind_facts(nb::class_<LiveModel>& models) {
    using Self = const LiveModel&;
    using Id = std::uint32_t;
    models.def("object_count", [](Self model) { return model->scene.object_count(); })
        .def("id_count", [](Self model) { return model->scene.id_count(); })
        .def("objects", [](Self model) { return bytes_of(model->scene.objects()); })
        .def("contains", [](Self model, Id id) { return model->scene.contains(ObjectId{id}); })
        .def("mesh", [](Self model, Id id) { return model->scene.mesh(ObjectId{id}); })
        .def("points", [](Self model, Id id) { return model->scene.points(ObjectId{id}); })
        .def("lines", [](Self model, Id id) { return model->scene.lines(ObjectId{id}); })
        .def("kind",
             [](Self model, Id id) { return static_cast<int>(model->scene.kind(ObjectId{id})); })
        .def("transform", [](Self model, Id id) { return model->scene.transform(ObjectId{id}); })
        .def("is_visible", [](Self model, Id id) { return model->scene.is_visible(ObjectId{id}); })
        .def("mask", [](Self model, Id id) { return model->scene.mask(ObjectId{id}); })
        .def("world_bounds",
             [](Self model, Id id) { return model->scene.world_bounds(ObjectId{id}); })
        .def("name", [](Self model, Id id) { return text_of(model->labels[ObjectId{id}].name); })
        .def("find",
             [](LiveModel& model, const std::string& name) {
                 return static_cast<std::int32_t>(model.find(name));
             })
        .def("find_all", find_all, nb::arg().none(), nb::arg().none())
        .def("materials",
             [](Self model, Id id) {
                 return list_of(model->labels[ObjectId{id}].materials.names());
             })
        .def("bounds",
             [](Self model) {
                 const Scene scene = model->scene;
                 const Interruptible interruptible;
                 return scene.bounds();
             })
        .def("count_parts", count_parts)
        .def("notes", [](Self model) { return list_of(*model->notes); });
}

}  // namespace

void bind_model(nb::module_& module) {
    nb::class_<io::LoadOptions>(module, "LoadOptions")
        .def_static("make", [](unsigned threads, bool attributes, bool allow_outside_files,
                               bool keep_units_and_axes, std::uint32_t memory_limit_mib,
                               bool points_and_lines, bool cutouts, int split) {
            return io::LoadOptions{threads,
                                   attributes,
                                   allow_outside_files,
                                   keep_units_and_axes,
                                   memory_limit_mib,
                                   points_and_lines,
                                   cutouts,
                                   static_cast<io::Split>(split)};
        });
    nb::class_<Snapshot>(module, "Snapshot")
        .def("for_results", &Snapshot::for_results)
        .def("number_in_file", number_in_file)
        .def("materials_of", materials_of)
        .def("name", [](const Snapshot& model, std::uint32_t id) {
            return text_of(model.labels[ObjectId{id}].name);
        });

    nb::class_<LiveModel> models(module, "Model");
    models.def(nb::init<>())
        .def("copy", [](LiveModel& live) { return LiveModel(live.committed(1)); })
        .def(
            "snapshot",
            [](LiveModel& live, bool with_hierarchy, unsigned threads) {
                const Snapshot& model = live.committed(threads);
                return with_hierarchy ? model : model.for_results();
            },
            nb::arg(), nb::arg() = 0);
    bind_files(models);
    bind_edits(models);
    bind_facts(models);
}

}  // namespace raypick::python
