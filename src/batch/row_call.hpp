// A call for rays whose rows are not those of the query.
#pragma once

#include <cstddef>

#include "base/function_ref.hpp"
#include "batch/call.hpp"

namespace raypick::detail {

// It is for one thread. The whole call's skips and filter see each ray as one of their own rows.
class RowCall {
public:
    using RowOf = base::FunctionRef<std::size_t(std::size_t ray)>;

    // Every ray belongs to this row.
    RowCall(const Call& whole, std::size_t row) : RowCall(whole, {}, Traversal::automatic) {
        row_ = row;
    }

    // Ray `i` belongs to the row `row_of(i)`.
    RowCall(const Call& whole, RowOf row_of, Traversal traversal)
        : outer_(whole.job.conditions),
          row_of_(row_of),
          conditions_{.filter = *this},
          call(whole, outer_ != nullptr ? &conditions_ : nullptr, traversal) {}

    RowCall(const RowCall&) = delete;
    RowCall& operator=(const RowCall&) = delete;
    ~RowCall() = default;

    // The kernels call the conditions through this.
    bool operator()(std::size_t ray, const bvh::Hit& hit) const {
        return outer_->stop_at(row_of_ ? row_of_(ray) : row_, hit);
    }

private:
    const bvh::Conditions* outer_;
    RowOf row_of_;
    std::size_t row_ = 0;
    bvh::Conditions conditions_;

public:
    Call call;
};

}  // namespace raypick::detail
