// A call for the rays that one row of a query casts.
#pragma once

#include <cstddef>

#include "batch/call.hpp"

namespace raypick::detail {

// It is for one thread. The whole call's skips and filter see every ray as that row.
class RowCall {
public:
    RowCall(const Call& whole, std::size_t row)
        : outer_(whole.job.conditions),
          row_(row),
          conditions_{.filter = *this},
          call(whole, outer_ != nullptr ? &conditions_ : nullptr) {}
    RowCall(const RowCall&) = delete;
    RowCall& operator=(const RowCall&) = delete;
    ~RowCall() = default;

    // The kernels call the conditions through this.
    bool operator()(std::size_t /*ray*/, const bvh::Hit& hit) const {
        return outer_->stop_at(row_, hit);
    }

private:
    const bvh::Conditions* outer_;
    std::size_t row_;
    bvh::Conditions conditions_;

public:
    Call call;
};

}  // namespace raypick::detail
