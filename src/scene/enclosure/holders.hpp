// The objects that hold a point, by the even-odd rule.
#pragma once

#include <cstdint>

#include "base/function_ref.hpp"
#include "bvh/layout.hpp"
#include "raypick/aabb.hpp"

namespace raypick::detail {

// Calls `visit(index)` for each object on these layers whose box may reach into `around`, in
// any order, until it returns false. Returns false if it did.
bool for_each_around(const bvh::World& world, std::uint32_t mask, const Aabb& around,
                     base::FunctionRef<bool(std::uint32_t index)> visit);

// A point on the surface is held. Knowing that the mesh is closed halves the work.
bool object_holds(const bvh::Instance& instance, const glm::dvec3& point, bool is_closed = false);

// Says whether the point lies on a stored triangle of the object, once it has been moved there.
bool lies_on_stored(const bvh::Instance& instance, const bvh::Triangle& triangle,
                    const glm::dvec3& point);

}  // namespace raypick::detail
