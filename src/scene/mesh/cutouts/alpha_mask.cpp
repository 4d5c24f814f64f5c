#include "scene/mesh/cutouts/alpha_mask.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "base/cancel.hpp"
#include "base/checks.hpp"
#include "base/rounding.hpp"

namespace raypick::detail {
namespace {

// Level 0 is the texels themselves.
int squares_along(int texels, std::size_t level) { return ((texels - 1) >> level) + 1; }

unsigned square_at(const AlphaMaskState& mask, std::size_t level, int x, int y) {
    const auto column = static_cast<std::size_t>(x), row = static_cast<std::size_t>(y);
    if (level > 0)
        return mask.pyramid[level - 1][row * squares_along(mask.size[0], level) + column];
    return (mask.bits[(row << mask.texels.row_shift) + column / 32] >> column % 32 & 1) != 0
               ? has_opaque
               : has_clear;
}

void add_pyramid(AlphaMaskState& mask) {
    for (std::size_t level = 0; squares_along(std::max(mask.size[0], mask.size[1]), level) > 1;
         ++level) {
        const auto width = static_cast<std::size_t>(squares_along(mask.size[0], level + 1));
        std::vector<std::uint8_t> squares(width * squares_along(mask.size[1], level + 1));
        for (int y = 0; y < squares_along(mask.size[1], level); ++y) {
            base::check_cancelled();
            for (int x = 0; x < squares_along(mask.size[0], level); ++x)
                squares[y / 2 * width + x / 2] |=
                    static_cast<std::uint8_t>(square_at(mask, level, x, y));
        }
        mask.pyramid.push_back(std::move(squares));
    }
}

// This has both of its ends.
struct TexelRun {
    int first, last;
};

// Adds to `found` what a square has within the two runs.
void search_square(const AlphaMaskState& mask, const TexelRun& xs, const TexelRun& ys,
                   std::size_t level, int x, int y, unsigned& found) {
    if (x < xs.first >> level || x > xs.last >> level || y < ys.first >> level ||
        y > ys.last >> level)
        return;
    const unsigned here = square_at(mask, level, x, y);
    if ((here & ~found) == 0) return;
    if (here != (has_opaque | has_clear)) {
        found |= here;
        return;
    }
    for (int i = 0; i < 4; ++i)
        search_square(mask, xs, ys, level - 1, 2 * x + i % 2, 2 * y + i / 2, found);
}

// Gives the image's texels between two places, as two runs that may be the same.
std::array<TexelRun, 2> wrapped(double low, double high, int size, Wrap wrap) {
    const TexelRun whole{0, size - 1};
    if (!std::isfinite(high - low)) return {whole, whole};
    double first = std::floor(low);
    double last = std::max(first, std::ceil(high) - 1);
    if (wrap == Wrap::clamp) {
        const TexelRun run{static_cast<int>(std::clamp(first, 0.0, size - 1.0)),
                           static_cast<int>(std::clamp(last, 0.0, size - 1.0))};
        return {run, run};
    }
    const double tile = std::floor(first / size);
    first -= tile * size;
    last -= tile * size;
    if (!(first >= 0 && first < size && last < 2 * size)) return {whole, whole};
    const auto in_tile = [&](double from, double to, double which) {
        const TexelRun run{static_cast<int>(from), static_cast<int>(to)};
        const bool mirrored = wrap == Wrap::mirror && std::fmod(which, 2) != 0;
        return mirrored ? TexelRun{size - 1 - run.last, size - 1 - run.first} : run;
    };
    const TexelRun start = in_tile(first, std::min(last, size - 1.0), tile);
    return {start, last < size ? start : in_tile(0, last - size, tile + 1)};
}

}  // namespace

unsigned texels_within(const AlphaMaskState& mask, const std::array<double, 2>& low,
                       const std::array<double, 2>& high) {
    unsigned found = 0;
    for (const TexelRun& xs : wrapped(low[0], high[0], mask.size[0], mask.wrap[0])) {
        for (const TexelRun& ys : wrapped(low[1], high[1], mask.size[1], mask.wrap[1]))
            search_square(mask, xs, ys, mask.pyramid.size(), 0, 0, found);
    }
    return found;
}

}  // namespace raypick::detail

namespace raypick {

AlphaMask::AlphaMask(std::span<const std::uint8_t> alpha, int width, int height,
                     const AlphaMaskOptions& options) {
    const base::StandardRounding rounding;
    if (std::min(width, height) < 1 || std::max(width, height) > max_mask_side) {
        throw Error(
            std::min(width, height) < 1 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
            "an alpha mask cannot be " + std::to_string(width) + " by " + std::to_string(height) +
                " texels: each side must be from 1 to " + std::to_string(max_mask_side));
    }
    const auto columns = static_cast<std::size_t>(width), rows = static_cast<std::size_t>(height);
    base::check_same_size(alpha.size(), "alpha values", columns * rows, "texels");
    if (std::isnan(options.cutoff)) base::reject("the alpha cutoff is NaN");

    auto mask = std::make_shared<detail::AlphaMaskState>();
    mask->size = {width, height};
    mask->wrap = {options.wrap_u, options.wrap_v};
    bvh::Texels& texels = mask->texels;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Wrap wrap = mask->wrap[axis];
        if (wrap != Wrap::repeat && wrap != Wrap::clamp && wrap != Wrap::mirror)
            base::reject("there is no wrap mode " + std::to_string(static_cast<int>(wrap)));
        const auto size = static_cast<float>(mask->size[axis]);
        texels.last[axis] = size - 1;
        texels.period[axis] = wrap == Wrap::clamp ? 0 : wrap == Wrap::mirror ? 2 * size : size;
    }
    unsigned least_opaque = 0;
    while (least_opaque < 256 && least_opaque / 255.0 < options.cutoff) ++least_opaque;
    texels.row_shift = static_cast<std::uint32_t>(std::bit_width((columns - 1) / 32));
    mask->bits.resize(rows << texels.row_shift);
    texels.bits = mask->bits.data();
    for (std::size_t y = 0; y < rows; ++y) {
        base::check_cancelled();
        for (std::size_t x = 0; x < columns; ++x)
            mask->bits[(y << texels.row_shift) + x / 32] |=
                std::uint32_t{alpha[y * columns + x] >= least_opaque} << x % 32;
    }
    detail::add_pyramid(*mask);
    state_ = std::move(mask);
}

int AlphaMask::width() const { return state_->size[0]; }
int AlphaMask::height() const { return state_->size[1]; }
Wrap AlphaMask::wrap_u() const { return state_->wrap[0]; }
Wrap AlphaMask::wrap_v() const { return state_->wrap[1]; }

bool AlphaMask::is_opaque(int x, int y) const {
    if (x < 0 || x >= width() || y < 0 || y >= height()) {
        throw Error(ErrorCode::out_of_range, "there is no texel (" + std::to_string(x) + ", " +
                                                 std::to_string(y) + ") in a mask of " +
                                                 std::to_string(width()) + " by " +
                                                 std::to_string(height()));
    }
    return detail::square_at(*state_, 0, x, y) == detail::has_opaque;
}

}  // namespace raypick
