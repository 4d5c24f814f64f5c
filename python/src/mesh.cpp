#include "raypick/mesh.hpp"

#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "module.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

Bytes source_array(const Mesh& mesh, std::string_view name) {
    if (name == "normals") return std::as_bytes(mesh.normals());
    if (name == "texcoords") return std::as_bytes(mesh.texcoords());
    if (name == "cutout_texcoords") return std::as_bytes(mesh.cutout_texcoords());
    return std::as_bytes(mesh.triangles());
}

}  // namespace

void bind_mesh(nb::module_& module) {
    bind_geometry<Mesh>(module, "Mesh", source_array)
        .def_static(
            "build",
            [](Bytes vertices, bool is_double, bool has_faces, std::span<const glm::uvec3> faces,
               Bytes normals, Bytes texcoords, unsigned threads, const std::vector<Cutout>& cutouts,
               Bytes cutout_texcoords) {
                const Unlocked unlocked;
                return Mesh(MeshArrays{
                    positions_of(vertices, is_double), has_faces ? Indices(faces) : Indices(),
                    elements_of<glm::vec3>(normals), elements_of<glm::vec2>(texcoords), threads,
                    cutouts, elements_of<glm::vec2>(cutout_texcoords)});
            })
        .def("deformed",
             [](const Mesh& mesh, Bytes vertices, bool is_double, Bytes normals, unsigned threads) {
                 const Unlocked unlocked;
                 return mesh.deformed(positions_of(vertices, is_double),
                                      elements_of<glm::vec3>(normals), threads);
             })
        .def("cutouts",
             [](const Mesh& mesh) {
                 nb::list runs;
                 for (auto [mask, first, count] : mesh.cutouts())
                     runs.append(nb::make_tuple(std::move(mask), first, count));
                 return runs;
             })
        .def("vertex_count", &Mesh::vertex_count)
        .def("triangle_count", &Mesh::triangle_count)
        .def("count_bad_triangles",
             [](const Mesh& mesh) {
                 const Interruptible interruptible;
                 return mesh.count_bad_triangles();
             })
        .def("count_open_edges", [](const Mesh& mesh) {
            const Interruptible interruptible;
            return mesh.count_open_edges();
        });
}

}  // namespace raypick::python
