#include "bvh/hit_log.hpp"

#include <algorithm>
#include <utility>

#include "bvh/layout.hpp"

namespace raypick::bvh {

void HitLog::start_run(std::size_t begin, std::size_t end) {
    first_row_ = begin;
    size_ = 0;
    is_near_edge_.assign(end - begin, 0);
    chains_.assign(is_limited() ? end - begin : 0, {});
}

void HitLog::grow() {
    const std::size_t room = 2 * size_ + is_near_edge_.size() + 16;
    const std::size_t stride = room + packet_size;
    base::Buffer<float> floats(3 * stride);
    base::Buffer<std::uint32_t> numbers(3 * stride);
    const auto moved = [&](const auto* column, auto& to, std::size_t i) {
        std::copy_n(column, size_, &to[i * stride]);
        return &to[i * stride];
    };
    columns_ = {moved(columns_.t, floats, 0),       moved(columns_.u, floats, 1),
                moved(columns_.v, floats, 2),       moved(columns_.triangle, numbers, 0),
                moved(columns_.object, numbers, 1), moved(columns_.row, numbers, 2)};
    floats_ = std::move(floats);
    numbers_ = std::move(numbers);
    room_ = room;
}

}  // namespace raypick::bvh
