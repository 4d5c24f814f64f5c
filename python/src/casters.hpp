// How values cross between Python and C++: as their bytes. The package checks shapes and types, and
// gives each struct a NumPy record type of the same layout.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <glm/mat3x3.hpp>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "raypick/aabb.hpp"

namespace raypick::python {

namespace nb = nanobind;

// A Python error is set, and is to be raised. Unlike `nb::python_error`, this can be copied and
// destroyed without the GIL, which a daemon thread must not ask for at shutdown.
struct PythonRaised {};

// An object's memory, borrowed through the buffer protocol.
class Buffer {
public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() {
        if (view_.obj != nullptr) PyBuffer_Release(&view_);
    }

    [[nodiscard]] bool open(nb::handle source, int flags) noexcept {
        if (PyObject_GetBuffer(source.ptr(), &view_, flags) == 0) return true;
        PyErr_Clear();
        return false;
    }

    const Py_buffer* operator->() const { return &view_; }

private:
    Py_buffer view_{};
};

template <class T>
nb::bytes bytes_of(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    return nb::bytes(&value, sizeof value);
}

// Copying gigabytes takes seconds, so this runs Python's signal handlers between blocks.
inline nb::bytes bytes_from(std::string_view data) {
    constexpr std::size_t block = std::size_t{16} << 20;
    auto bytes = nb::steal<nb::bytes>(PyBytes_FromStringAndSize(nullptr, std::ssize(data)));
    if (!bytes.is_valid()) throw PythonRaised{};
    for (std::size_t done = 0; done < data.size(); done += block) {
        if (done > 0 && PyErr_CheckSignals() != 0) throw PythonRaised{};
        data.copy(PyBytes_AS_STRING(bytes.ptr()) + done, block, done);
    }
    return bytes;
}

template <class T>
nb::bytes bytes_of(const std::vector<T>& values) {
    return bytes_from({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

// Names and messages come from files and paths, and need not be valid UTF-8.
inline nb::object text_of(std::string_view text) {
    PyObject* decoded =
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
    if (decoded == nullptr) throw nb::python_error();
    return nb::steal(decoded);
}

template <class Texts>
nb::list list_of(const Texts& texts) {
    nb::list list;
    for (const std::string_view text : texts) list.append(text_of(text));
    return list;
}

template <class T>
concept PassedAsBytes = std::is_same_v<T, glm::dvec3> || std::is_same_v<T, glm::dmat3> ||
    std::is_same_v<T, glm::dmat4> || std::is_same_v<T, Aabb> ||
    std::is_same_v<T, std::array<double, 8>>;

}  // namespace raypick::python

namespace nanobind::detail {

// Any contiguous buffer, held for the length of the call.
template <class T>
struct type_caster<std::span<T>> {
    NB_TYPE_CASTER(std::span<T>, const_name("Buffer"))

    bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        if (!buffer.open(source, std::is_const_v<T> ? PyBUF_SIMPLE : PyBUF_WRITABLE)) return false;
        const auto size = static_cast<std::size_t>(buffer->len);
        value = {static_cast<T*>(buffer->buf), size / sizeof(T)};
        return size == 0 || (size % sizeof(T) == 0 &&
                             reinterpret_cast<std::uintptr_t>(buffer->buf) % alignof(T) == 0);
    }

    raypick::python::Buffer buffer;
};

template <raypick::python::PassedAsBytes T>
struct type_caster<T> {
    NB_TYPE_CASTER(T, const_name("Buffer"))

    bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        raypick::python::Buffer buffer;
        if (!buffer.open(source, PyBUF_SIMPLE) || buffer->len != sizeof(T)) return false;
        std::memcpy(static_cast<void*>(&value), buffer->buf, sizeof(T));
        return true;
    }

    static handle from_cpp(const T& from, rv_policy /*policy*/,
                           cleanup_list* /*cleanup*/) noexcept {
        return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&from), sizeof(T));
    }
};

}  // namespace nanobind::detail
