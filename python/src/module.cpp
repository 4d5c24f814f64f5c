#include "module.hpp"

#include "raypick/entity.hpp"
#include "raypick/error.hpp"
#include "raypick/io/model.hpp"
#include "raypick/nearest.hpp"
#include "raypick/pick_near.hpp"
#include "raypick/system.hpp"
#include "raypick/viewport.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

// raypick/_records.py spells out these layouts.
static_assert(sizeof(Ray) == 48 && sizeof(Hit) == 20);
static_assert(sizeof(NearHit) == 56 && sizeof(Snap) == 80 && sizeof(NearestPoint) == 48);
static_assert(sizeof(EntityHit) == 56 && sizeof(ImagePoint) == 32);

const char* name_of(ErrorCode code) {
    switch (code) {
        case ErrorCode::invalid_argument:
            return "invalid_argument";
        case ErrorCode::size_mismatch:
            return "size_mismatch";
        case ErrorCode::out_of_range:
            return "out_of_range";
        case ErrorCode::not_committed:
            return "not_committed";
        case ErrorCode::limit_exceeded:
            return "limit_exceeded";
        case ErrorCode::unsupported:
            return "unsupported";
        case ErrorCode::bad_file:
            return "bad_file";
        case ErrorCode::io_failure:
            return "io_failure";
        case ErrorCode::cancelled:
            return "cancelled";
    }
    return "invalid_argument";
}

// Whatever fails here leaves its own error set.
int set_error(const Error& error) {
    PyObject* const errors = PyImport_ImportModule("raypick._errors");
    if (errors == nullptr) return -1;
    const std::string_view message = error.what();
    PyObject* const raised =
        PyObject_CallMethod(errors, "exception_for", "Ns",
                            PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"),
                            name_of(error.code()));
    if (raised != nullptr) PyErr_SetObject(PyExceptionInstance_Class(raised), raised);
    Py_XDECREF(raised);
    Py_DECREF(errors);
    return -1;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    // What a filter or a signal handler raised stands, even if a decoder has caught `PythonRaised`
    // and thrown an error of its own.
    if (PyErr_Occurred() != nullptr) return;
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        or_wait_for_exit([&] { return set_error(error); });
    }
}

}  // namespace
}  // namespace raypick::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace raypick;
    using namespace raypick::python;

    // Scenes that a daemon thread still holds at exit are no fault.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.def("version", [] { return text_of(version()); });
    module.def("instruction_set", [] { return text_of(instruction_set()); });
    module.def("has_assimp", io::has_assimp);
    module.def("has_draco", io::has_draco);
    module.def("max_image_side", [] { return max_image_side; });
    module.def("max_objects", [] { return max_objects; });
    module.def("max_triangles", [] { return max_triangles; });

    bind_camera(module);
    bind_cutouts(module);
    bind_mesh(module);
    bind_points_and_lines(module);
    bind_model(module);
    bind_hierarchy(module);
    bind_queries(module);
    bind_sensors(module);
    bind_fields(module);
    bind_shapes(module);
}
