#include "base/system/sizes.hpp"

#include <doctest/doctest.h>

#include <new>

#include "base/buffer.hpp"
#include "base/checks.hpp"
#include "support/errors.hpp"

namespace raypick::test {

TEST_CASE("a count whose product would wrap round is refused, and not taken for a small one") {
    constexpr std::size_t root = std::size_t{1} << (4 * sizeof(std::size_t));
    CHECK(base::checked_product(root, root / 4, "rays") == root / 4 * root);
    check_error([] { base::checked_product(root, root, "rays"); }, ErrorCode::limit_exceeded,
                std::to_string(root) + " by " + std::to_string(root) + " rays");
    CHECK_THROWS_AS(
        base::Buffer<std::uint32_t>((std::size_t{1} << 29) + base::max_array_bytes / 4 + 2),
        std::bad_alloc);
    CHECK(base::clamped_size(~std::uint64_t{0}) == base::max_array_bytes);
}

}  // namespace raypick::test
