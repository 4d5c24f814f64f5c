// The objects that hold a point, by the even-odd rule.
#pragma once

#include <cstdint>

#include <cstddef>
#include <span>
#include "base/function_ref.hpp"
#include "bvh/layout.hpp"
#include "raypick/aabb.hpp"
#include "scene/object_table.hpp"

namespace raypick::detail {

// Calls `visit(index)` for each object on these layers whose box may reach into `around`, in
// any order, until it returns false. Returns false if it did.
bool for_each_around(const bvh::World& world, std::uint32_t mask, const Aabb& around,
                     base::FunctionRef<bool(std::uint32_t index)> visit);

// Gives the lowest id among those objects around a point that `accepts(index)`, or `no_object`.
ObjectId lowest_around(const bvh::World& world, std::uint32_t mask, const glm::dvec3& point,
                       base::FunctionRef<bool(std::uint32_t index)> accepts);

// A point on the surface is held.
bool object_holds(const bvh::Instance& instance, const glm::dvec3& point);

inline constexpr std::size_t most_held_points = 64;

// Gives a bit for each point that a closed object holds. It is quickest if they lie close together.
std::uint64_t held_by_closed(const Object& object, const bvh::Instance& instance,
                             std::span<const glm::dvec3> points);

// Says whether the point lies on a stored triangle of the object, once it has been moved there.
bool lies_on_stored(const bvh::Instance& instance, const bvh::Triangle& triangle,
                    const glm::dvec3& point);

}  // namespace raypick::detail
