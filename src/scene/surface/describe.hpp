// The one loop behind `surface` and `surface_fields`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/function_ref.hpp"
#include "bvh/intersect/hit_block.hpp"
#include "raypick/surface.hpp"

namespace raypick::detail {

// This is one field of every row. It may be an array of its own, or lie in an array of structs.
template <class T>
struct FieldColumn {
    std::byte* first = nullptr;
    std::size_t stride = 0;

    explicit operator bool() const { return first != nullptr; }
    T& operator[](std::size_t row) const { return *reinterpret_cast<T*>(first + row * stride); }
};

struct SurfaceColumns {
    // These two throw `Error` unless there are `count` rows, which `what` names.
    SurfaceColumns(std::span<Surface> surfaces, std::size_t count, const char* what);
    SurfaceColumns(const SurfaceFields& fields, std::size_t count, const char* what);

    FieldColumn<glm::dvec3> point;
    FieldColumn<glm::vec3> normal, shading_normal, weights;
    FieldColumn<glm::vec2> texcoord;
    FieldColumn<double> distance, depth;
    FieldColumn<std::uint8_t> front;
    glm::dvec3 point_of_miss{0, 0, 0};
};

// This says where the rays of some hits came from.
struct RaySource {
    std::size_t count;
    const char* what;
    base::FunctionRef<void(std::size_t first, unsigned count, bvh::RayBlock& block)> fill;
    // A camera's depth is along its axis or, if it is radial, from its eye.
    std::optional<bvh::ViewAxis> axis = {};
    bool is_radial = false;
};

// Of the query, these use the threads and the section planes. They throw `Error` unless there is a
// hit for each ray, and as `surface` does.
void describe(const Scene& scene, const RaySource& rays, std::span<const Hit> hits,
              const SurfaceColumns& columns, const Query& query);

void describe(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
              const SurfaceColumns& columns, const Query& query);

}  // namespace raypick::detail
