// The golden workloads with points, lines, cut-outs, caps and model edges.
#pragma once

#include "golden/tally.hpp"
#include "golden/ways.hpp"
#include "golden/workload.hpp"

namespace raypick::test {

void add_drawn_queries(Tallies& tallies, const Workload& work, const Scene& scene, const Way& way);

}  // namespace raypick::test
