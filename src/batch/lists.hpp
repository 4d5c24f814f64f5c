// Putting together the result of a batch whose rows have any number of answers.
#pragma once

#include <numeric>
#include <vector>

#include "base/buffer.hpp"
#include "raypick/lists.hpp"

namespace raypick::detail {

// Completes `lists` from the items of consecutive runs of rows. On entry, `offsets[i + 1]` is the
// length of row i.
template <class T>
void join_parts(std::vector<std::vector<T>>& parts, Lists<T>& lists) {
    std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
    if (parts.size() == 1) return lists.items.swap(parts[0]);
    base::reserve_large(lists.items, lists.offsets.back());
    for (std::vector<T>& part : parts) {
        lists.items.insert(lists.items.end(), part.begin(), part.end());
        part = std::vector<T>();
    }
}

}  // namespace raypick::detail
