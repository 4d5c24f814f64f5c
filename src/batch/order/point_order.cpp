#include "batch/order/point_order.hpp"

#include <algorithm>
#include <array>

#include "base/buffer.hpp"
#include "base/linear.hpp"
#include "base/sort/morton.hpp"

namespace raypick::detail {

std::vector<std::uint32_t> order_of_points(std::span<const glm::dvec3> points, unsigned threads) {
    constexpr std::size_t least_sorted = 256;  // Fewer points do not repay sorting.
    const base::Buffer<base::MortonEntry> entries(points.size());
    std::size_t count = 0;
    for (std::size_t row = 0; row < points.size(); ++row) {
        if (linear::is_finite(points[row])) entries[count++] = row;
    }
    const auto fetch = [&](std::span<const base::MortonEntry> some, std::array<double, 3>* to) {
        for (const base::MortonEntry entry : some) {
            const glm::dvec3& point = points[base::id_in(entry)];
            *to++ = {point.x, point.y, point.z};
        }
    };
    if (count >= least_sorted)
        base::sort_along_morton_curve({entries.data(), count}, threads, fetch);
    std::vector<std::uint32_t> order(count);
    std::transform(entries.data(), entries.data() + count, order.begin(), base::id_in);
    return order;
}

}  // namespace raypick::detail
