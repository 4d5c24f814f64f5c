// A priority queue that takes constant time, as it tells apart only shares that differ by about a
// tenth.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace raypick::bvh {

// Gives 0 for a share of 1 or more, and a higher rank for less. A share below 2^-48, or NaN, gets
// `no_rank`.
inline constexpr unsigned no_rank = 48 * 8;
inline unsigned rank_of(double share) {
    if (!(share > 0x1p-48)) return no_rank;
    return (std::bit_cast<std::uint32_t>(1.0f) -
            std::bit_cast<std::uint32_t>(static_cast<float>(std::min(share, 1.0)))) >>
           20;
}

template <class Item>
class LargestFirst {
public:
    // An item of `no_rank` is dropped.
    void push(unsigned rank, const Item& item) {
        if (rank >= no_rank) return;
        by_rank_[rank].push_back(item);
        rank_ = std::min(rank_, rank);
    }

    // Returns false if there is none left.
    bool pop(Item& item) {
        while (rank_ < no_rank && by_rank_[rank_].empty()) ++rank_;
        if (rank_ == no_rank) return false;
        item = by_rank_[rank_].back();
        by_rank_[rank_].pop_back();
        return true;
    }

    // Gives the rank of the last item popped.
    [[nodiscard]] unsigned rank() const { return rank_; }

private:
    std::vector<std::vector<Item>> by_rank_{no_rank};
    unsigned rank_ = 0;
};

}  // namespace raypick::bvh
