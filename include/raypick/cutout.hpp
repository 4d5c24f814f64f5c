/// \file
/// Cut-outs: holes that a texture makes in a mesh, as in leaves and fences.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "raypick/config.hpp"

namespace raypick {

namespace detail {
struct AlphaMaskState;
}

/// The most texels along a side of an `AlphaMask`.
inline constexpr int max_mask_side = 1 << 15;

/// What a texture coordinate outside 0 to 1 means.
enum class Wrap {
    repeat,  ///< The image is tiled.
    clamp,   ///< Its edge goes on for ever.
    mirror,  ///< It is tiled, and every second tile is mirrored.
};

/// Options of `AlphaMask`.
struct AlphaMaskOptions {
    double cutoff = 0.5;         ///< A texel is clear if its alpha, over 255, is below this.
    Wrap wrap_u = Wrap::repeat;  ///< Along the image's rows.
    Wrap wrap_v = Wrap::repeat;  ///< Along its columns.
};

/// An image whose texels are each opaque or clear. Immutable, cheap to copy, and shared by any
/// number of meshes.
///
/// As in glTF, the texture coordinates (0, 0) are the top-left corner of the image, and (1, 1) the
/// bottom-right one. The nearest texel decides.
class RAYPICK_API AlphaMask {
public:
    /// `alpha` has the rows from the top, and is not used after the call. Throws `Error` if it has
    /// another length than `width * height`, a side is not from 1 to `max_mask_side`, or the cutoff
    /// is NaN.
    AlphaMask(std::span<const std::uint8_t> alpha, int width, int height,
              const AlphaMaskOptions& options = {});
    /// A copy shares the state. Moving copies too, so that no mask is ever left without a state.
    AlphaMask(const AlphaMask&) = default;
    /// Assigning shares it likewise.
    AlphaMask& operator=(const AlphaMask&) = default;
    ~AlphaMask() = default;

    /// The number of texels in a row.
    [[nodiscard]] int width() const;
    /// The number of rows.
    [[nodiscard]] int height() const;
    /// As it was given.
    [[nodiscard]] Wrap wrap_u() const;
    /// As it was given.
    [[nodiscard]] Wrap wrap_v() const;
    /// Throws `Error` if the image has no such texel.
    [[nodiscard]] bool is_opaque(int x, int y) const;

    /// True for copies of one mask, and false for masks made apart.
    bool operator==(const AlphaMask&) const = default;

private:
    friend detail::Access;
    friend std::hash<AlphaMask>;

    std::shared_ptr<const detail::AlphaMaskState> state_;
};

/// A mask on a run of a mesh's triangles. Rays and picks pass where it is clear.
struct Cutout {
    AlphaMask mask;                             ///< It goes by the mesh's texture coordinates.
    std::uint32_t first_triangle = 0;           ///< Where the run begins.
    std::uint32_t triangle_count = 0xffffffff;  ///< The run ends with the mesh, if not before.

    /// Compares every field.
    bool operator==(const Cutout&) const = default;
};

}  // namespace raypick

/// Agrees with `==`.
template <>
struct std::hash<raypick::AlphaMask> {
    /// The same for all copies of one mask.
    std::size_t operator()(const raypick::AlphaMask& mask) const noexcept {
        return std::hash<const void*>{}(mask.state_.get());
    }
};
