#include "batch/order/point_order.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/linear.hpp"
#include "scenes/transforms.hpp"

namespace raypick::point_order_test {
namespace {

using detail::order_of_points;
using Order = std::vector<std::uint32_t>;

TEST_CASE("the order of points has each finite one once, beside its neighbours, on any threads") {
    scenes::Random random(1);
    for (const std::size_t count : {5'000U, 140'000U, 300'000U}) {
        CAPTURE(count);
        std::vector<glm::dvec3> points(count);
        Order finite;
        for (std::uint32_t row = 0; row < points.size(); ++row) {
            points[row] = random.in_cube();
            if (row % 100 == 0) points[row].y = row % 200 == 0 ? NAN : INFINITY;
            if (row % 100 != 0) finite.push_back(row);
        }
        Order order = order_of_points(points, 1);
        CHECK((order == order_of_points(points, 0)));

        // The points are about `spacing` apart, and two at random about 1.3.
        const double spacing = 2 / std::cbrt(count);
        double way = 0;
        for (std::size_t i = 1; i < order.size(); ++i)
            way += linear::length(linear::sub(points[order[i]], points[order[i - 1]]));
        CHECK(way < 2 * spacing * static_cast<double>(order.size()));
        std::ranges::sort(order);
        CHECK((order == finite));
    }
}

TEST_CASE("points keep their order if their box has no size, or one that overflows") {
    std::vector<glm::dvec3> points(1000, glm::dvec3(1e308));
    CHECK(std::ranges::is_sorted(order_of_points(points, 1)));
    points.back().x = -1e308;
    CHECK(std::ranges::is_sorted(order_of_points(points, 1)));
    CHECK(order_of_points({}, 1).empty());
}

}  // namespace
}  // namespace raypick::point_order_test
