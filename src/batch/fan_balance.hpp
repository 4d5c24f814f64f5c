// Whether sparse rays from one point should seek their nearest hits as fans. They gain among large
// triangles and lose among small ones, and a batch of a thousand is too short to repay a trial. So
// the scene keeps one balance for all its calls: what fans have saved, less what they have wasted.
#pragma once

#include <cstddef>

#include "batch/call.hpp"
#include "bvh/steps.hpp"

namespace raypick::detail {

// If the answer is no because fans have lost, these rays count towards the next try.
bool may_try_fans(const Call& call, std::size_t rays);

void settle_fans(const Call& call, bvh::Steps steps);

}  // namespace raypick::detail
