// The list in which the kernels leave every hit of a run of rows, for an all-hits query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/buffer.hpp"
#include "bvh/geometry.hpp"

namespace raypick::bvh {

// A hit at the same point as one at `t` has at most this t.
inline float last_t_of_point(float t) {
    return t * (1 + 4 * t_error) + 2 * std::numeric_limits<float>::min();
}

// A log serves one thread, and keeps its memory from one run to the next. Its entries are in the
// order that the kernels found them, and may repeat.
class HitLog {
public:
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    // The entries lie in columns, so that a packet appends its hits with one store to each.
    struct Columns {
        float *t, *u, *v;
        std::uint32_t *triangle, *object;
        std::uint32_t* row;  // It is counted from the first row of the run.
    };

    // Only the nearest `max_hits` of each row are needed, so the log may lack others.
    explicit HitLog(std::size_t max_hits) : max_hits_(max_hits) {}
    HitLog(const HitLog&) = delete;
    HitLog& operator=(const HitLog&) = delete;

    [[nodiscard]] bool is_limited() const { return max_hits_ != unlimited; }

    // Empties the log for the rows from `begin` to `end`.
    void start_run(std::size_t begin, std::size_t end);

    [[nodiscard]] std::uint32_t in_run(std::size_t row) const {
        return static_cast<std::uint32_t>(row - first_row_);
    }

    // Adds `count` entries for the caller to fill, and returns the place of the first. A whole
    // packet may be written there.
    std::size_t extend(unsigned count) {
        if (size_ >= room_) [[unlikely]]
            grow();
        return (size_ += count) - count;
    }

    // Returns true if nothing beyond this hit can be within the limit, so that the ray may end.
    bool add(std::size_t row, const Hit& hit) {
        const std::size_t i = extend(1);
        columns_.t[i] = hit.t;
        columns_.u[i] = hit.u;
        columns_.v[i] = hit.v;
        columns_.triangle[i] = hit.triangle;
        columns_.object[i] = hit.object;
        columns_.row[i] = in_run(row);
        if (!is_limited()) return false;
        Chain& chain = chains_[in_run(row)];
        if (hit.t <= chain.last_t) return false;
        chain.last_t = last_t_of_point(hit.t);
        return ++chain.length >= max_hits_;
    }

    // A row's hits are all well inside their triangles, unless this is called for it.
    void note_near_edge(std::size_t row) { is_near_edge_[in_run(row)] = 1; }
    [[nodiscard]] bool is_near_edge(std::size_t row_in_run) const {
        return is_near_edge_[row_in_run] != 0;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const Columns& columns() const { return columns_; }

private:
    // A chain is those of a row's hits that came in order of t, too far apart to merge. The kernels
    // go roughly from front to back, so it soon proves that the row has enough.
    struct Chain {
        float last_t = -1;
        std::uint32_t length = 0;
    };

    void grow();

    std::size_t max_hits_;
    std::size_t first_row_ = 0;
    std::size_t size_ = 0;
    std::size_t room_ = 0;  // Each column has room for a packet beyond this.
    Columns columns_{};
    base::Buffer<float> floats_;
    base::Buffer<std::uint32_t> numbers_;
    std::vector<std::uint8_t> is_near_edge_;
    std::vector<Chain> chains_;
};

}  // namespace raypick::bvh
