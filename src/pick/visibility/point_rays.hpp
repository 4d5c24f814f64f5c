// A call for any-hit rays that start on surfaces, and whose rows are not those of the query.
#pragma once

#include "batch/row_call.hpp"

namespace raypick::detail {

// It is for one thread. The query's skips and filter see ray `i` as the row `row_of(i)`.
class PointRays : public RowCall {
public:
    PointRays(const Call& whole, bool to_surface, RowOf row_of)
        : RowCall(whole, row_of, whole.route.traversal) {
        call.job.any_hit = true;
        call.job.contacts = {true, to_surface, true, true};
    }
};

}  // namespace raypick::detail
