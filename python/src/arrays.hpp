// The arrays that geometry is built from, and that it gives back.
#pragma once

#include <nanobind/ndarray.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "casters.hpp"
#include "raypick/mesh.hpp"

namespace raypick::python {

using Bytes = std::span<const std::byte>;
using ByteArray = nb::ndarray<nb::numpy, const std::uint8_t, nb::ndim<1>>;

template <class T>
Strided<T> elements_of(Bytes bytes) {
    return {bytes.data(), bytes.size() / sizeof(T), sizeof(T)};
}

inline Positions positions_of(Bytes vertices, bool is_double) {
    if (is_double) return elements_of<glm::dvec3>(vertices);
    return elements_of<glm::vec3>(vertices);
}

// The array borrows the bytes, so a binding that returns it must keep their owner alive.
inline ByteArray array_of(Bytes bytes) {
    static const std::byte nothing{};  // For a null pointer, NumPy would allocate.
    return ByteArray(bytes.empty() ? &nothing : bytes.data(), {bytes.size()});
}

// Binds what meshes, points and lines all have. `source_array(geometry, name)` gives an array's
// bytes.
template <class Geometry, class SourceArray>
nb::class_<Geometry> bind_geometry(nb::module_& module, const char* name,
                                   SourceArray source_array) {
    using Self = const Geometry&;
    nb::class_<Geometry> geometry(module, name);
    geometry
        .def(
            "source",
            [source_array](Self self, const char* array_name) {
                const std::string_view array = array_name;
                if (array == "float_positions")
                    return array_of(std::as_bytes(self.float_positions()));
                if (array == "double_positions")
                    return array_of(std::as_bytes(self.double_positions()));
                return array_of(source_array(self, array));
            },
            nb::rv_policy::reference_internal)
        .def("bounds", [](Self self) { return self.bounds(); })
        .def("tree_bytes", &Geometry::tree_bytes)
        .def("source_bytes", &Geometry::source_bytes)
        .def("is_same", [](Self self, Self other) { return self == other; })
        .def("hash", [](Self self) { return std::hash<Geometry>{}(self); });
    return geometry;
}

}  // namespace raypick::python
