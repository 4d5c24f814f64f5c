// The public form of a candidate.
#pragma once

#include "pick/screen/near/candidate.hpp"
#include "raypick/pick_near.hpp"

namespace raypick::detail {

// The point comes from the object's own positions, which may be finer than the stored ones.
NearHit describe_candidate(const Scene& scene, const Camera& camera, const Candidate& candidate);

}  // namespace raypick::detail
