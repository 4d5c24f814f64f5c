// Joining the hits of consecutive parts of a batch, while other parts are still being traced.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "raypick/ray.hpp"

namespace raypick::detail {

// Grows towards the size that the share done so far suggests, so that a large result is seldom
// moved.
inline void append_hits(std::vector<Hit>& all, std::span<const Hit> hits, std::size_t done,
                        std::size_t whole) {
    const std::size_t size = all.size() + hits.size();
    if (size > all.capacity()) {
        // The guess has a quarter to spare. It is capped, as the rest of a batch may hit nothing.
        const double guess = 1.25 * static_cast<double>(whole) / static_cast<double>(done);
        const double room = static_cast<double>(size) * (done == whole ? 1 : std::min(guess, 8.0));
        base::reserve_large(all, base::clamped_size(static_cast<std::uint64_t>(room)));
    }
    all.insert(all.end(), hits.begin(), hits.end());
}

// Only one thread can append to a vector. So the thread that brings the next part does that, for it
// and for any that came early, and no other waits.
class JoinedHits {
public:
    JoinedHits(std::vector<Hit>& all, std::size_t part_count) : all_(all), parts_(part_count) {}

    void add(std::size_t index, std::vector<Hit> part) {
        if (parts_.size() == 1) return all_.swap(part);
        std::unique_lock lock(mutex_);
        parts_[index] = std::move(part);
        if (index != joined_) return;
        for (; joined_ < parts_.size() && parts_[joined_]; ++joined_) {
            const std::size_t next = joined_;
            lock.unlock();
            append_hits(all_, *parts_[next], next + 1, parts_.size());
            parts_[next].reset();
            lock.lock();
        }
    }

private:
    std::vector<Hit>& all_;
    std::mutex mutex_;
    std::vector<std::optional<std::vector<Hit>>> parts_;
    std::size_t joined_ = 0;
};

}  // namespace raypick::detail
