#include "scene/mesh/cutouts.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/cancel.hpp"
#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "scene/mesh/alpha_mask.hpp"
#include "scene/mesh/mesh_state.hpp"

namespace raypick::detail {
namespace {

std::vector<Cutout> checked_runs(std::span<const Cutout> cutouts, std::size_t triangle_count) {
    std::vector<Cutout> runs(cutouts.begin(), cutouts.end());
    std::size_t end = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        Cutout& run = runs[i];
        const auto start = [&] {
            return "cut-out " + std::to_string(i) + " begins at triangle " +
                   std::to_string(run.first_triangle);
        };
        if (run.first_triangle > triangle_count)
            throw Error(ErrorCode::out_of_range,
                        start() + ", but there are only " + std::to_string(triangle_count));
        if (run.first_triangle < end)
            base::reject(start() + ", but the one before it goes on to " + std::to_string(end - 1));
        run.triangle_count = static_cast<std::uint32_t>(
            std::min<std::size_t>(run.triangle_count, triangle_count - run.first_triangle));
        end = std::size_t{run.first_triangle} + run.triangle_count;
    }
    return runs;
}

// The indices are [axis][corner].
using TexelCorners = std::array<std::array<double, 3>, 2>;

TexelCorners texel_corners(const AlphaMaskState& mask, const base::Buffer<glm::vec2>& texcoords,
                           const glm::uvec3& vertices) {
    TexelCorners corners{};
    for (int axis = 0; axis < 2; ++axis) {
        for (int k = 0; k < 3; ++k)
            corners[axis][k] = double{texcoords[vertices[k]][axis]} * mask.size[axis];
    }
    return corners;
}

// This goes by the rectangle around the triangle.
std::uint32_t state_within(const AlphaMaskState& mask, const TexelCorners& corners) {
    const auto [left, right] = std::ranges::minmax(corners[0]);
    const auto [top, bottom] = std::ranges::minmax(corners[1]);
    const unsigned found = texels_within(mask, {left, top}, {right, bottom});
    return found == has_opaque  ? bvh::wholly_opaque
           : found == has_clear ? bvh::wholly_clear
                                : bvh::first_masked;
}

bvh::MaskedTriangle masked_triangle(const AlphaMaskState& mask, const TexelCorners& corners) {
    bvh::MaskedTriangle triangle{{}, {}, {}, &mask.texels};
    for (int axis = 0; axis < 2; ++axis) {
        const auto& [a, b, c] = corners[axis];
        triangle.corner[axis] = static_cast<float>(a);
        triangle.per_u[axis] = static_cast<float>(b - a);
        triangle.per_v[axis] = static_cast<float>(c - a);
    }
    return triangle;
}

}  // namespace

std::shared_ptr<const MeshCutouts> make_cutouts(
    std::span<const Cutout> cutouts, const MeshState& mesh,
    std::shared_ptr<const base::Buffer<glm::vec2>> own_texcoords, unsigned threads) {
    const base::Buffer<glm::uvec3>& triangles = *mesh.triangles;
    const base::Buffer<glm::vec2>& texcoords =
        own_texcoords->size() != 0 ? *own_texcoords : *mesh.texcoords;
    if (texcoords.size() != mesh.vertex_count)
        base::reject("a mesh with cut-outs needs texture coordinates");
    auto made = std::make_shared<MeshCutouts>();
    made->runs = checked_runs(cutouts, triangles.size());
    made->own_texcoords = std::move(own_texcoords);
    made->states = base::Buffer<std::uint32_t>(triangles.size());
    std::fill_n(made->states.data(), triangles.size(), bvh::wholly_opaque);

    base::CancelCheck cancel_check;
    for (const Cutout& run : made->runs) {
        const AlphaMaskState& mask = state_of(run.mask);
        const auto corners = [&](std::size_t i) {
            return texel_corners(mask, texcoords, triangles[run.first_triangle + i]);
        };
        std::uint32_t* const states = made->states.data() + run.first_triangle;
        base::parallel_for(run.triangle_count, 1 << 10, threads,
                           [&](std::size_t begin, std::size_t end) {
                               for (std::size_t i = begin; i < end; ++i)
                                   states[i] = state_within(mask, corners(i));
                           });
        for (std::size_t i = 0; i < run.triangle_count; ++i, cancel_check.step()) {
            made->has_holes |= states[i] != bvh::wholly_opaque;
            if (states[i] != bvh::first_masked) continue;
            states[i] += static_cast<std::uint32_t>(made->masked.size());
            made->masked.push_back(masked_triangle(mask, corners(i)));
        }
    }
    made->for_kernels = {made->states.data(), made->masked.data()};
    return made;
}

}  // namespace raypick::detail
