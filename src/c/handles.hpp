// What the opaque handles hold.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "c/arguments.hpp"
#include "raypick/camera.hpp"
#include "raypick/scene.hpp"
#include "raypick/select.hpp"

namespace raypick::c {

// To a language that binds through C, all handles are plain addresses. The tag catches a mix-up.
template <class T, std::uint32_t own_tag>
struct Handle {
    static constexpr std::uint32_t expected_tag = own_tag;

    std::uint32_t tag;
    T value;
};

template <class H>
bool has_own_tag(const H* handle) {
    std::uint32_t tag = 0;
    std::memcpy(&tag, static_cast<const void*>(handle), sizeof tag);
    return tag == H::expected_tag;
}

template <class H>
auto& value_of(H* handle, const char* name) {
    if (!has_own_tag(&required(handle, name))) reject(name, "is not a handle of the right type");
    return handle->value;
}

// Gives the caller a handle to what `make` returns, or null if that throws.
template <class H, class Make>
raypick_status create(H** result, const Make& make) {
    return guarded([&] {
        required(result, "the place for the new handle") = nullptr;
        *result = new H{{H::expected_tag, make()}};
    });
}

template <class H>
void destroy(H* handle) {
    if (handle != nullptr && has_own_tag(handle)) delete handle;
}

}  // namespace raypick::c

struct raypick_alpha_mask : raypick::c::Handle<raypick::AlphaMask, 0x72704101> {};
struct raypick_mesh : raypick::c::Handle<raypick::Mesh, 0x72704102> {};
struct raypick_points : raypick::c::Handle<raypick::Points, 0x72704103> {};
struct raypick_lines : raypick::c::Handle<raypick::Lines, 0x72704104> {};
struct raypick_scene : raypick::c::Handle<raypick::Scene, 0x72704105> {};
struct raypick_camera : raypick::c::Handle<raypick::Camera, 0x72704106> {};
struct raypick_region : raypick::c::Handle<raypick::Region, 0x72704107> {};
