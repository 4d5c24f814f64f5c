// The faces that `Query::cap_sections` gives to closed objects where a section plane cuts them.
// The kernels know nothing of them: they are added to a ray's answer afterwards.
#pragma once

#include <cstddef>
#include <vector>

#include "base/function_ref.hpp"
#include "batch/call.hpp"

namespace raypick::detail {

// The call must have caps. This changes the row's answer, where the job has it, if a cap beats it.
void add_cap(const Call& call, const bvh::Ray& ray, std::size_t row);

// Does that for the rows from `begin` to `end`, unless the call has no caps or collects all hits.
// `get_rays(rows, rays)` writes the rays of some of them.
void add_caps(const Call& call, std::size_t begin, std::size_t end,
              base::FunctionRef<void(const bvh::Rows& rows, bvh::Ray* rays)> get_rays);

// Says whether the ray's point at `t_max` lies on an object's cap in this plane.
// The tolerance is that of the object's triangles.
bool ends_on_cap(const bvh::Instance& instance, const Ray& ray, const glm::dvec4& plane);

// Appends every cap that the ray hits. The job must have no place for answers.
void append_caps(const Call& call, const bvh::Ray& ray, std::size_t row, std::vector<Hit>& hits);

}  // namespace raypick::detail
