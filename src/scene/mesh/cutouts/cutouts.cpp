#include "scene/mesh/cutouts/cutouts.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/checks.hpp"
#include "base/parallel.hpp"
#include "scene/mesh/cutouts/alpha_mask.hpp"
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

// A NaN at any corner gives the whole triangle the first texel along that axis, as it would in the
// alpha test. It must not reach `std::ranges::minmax`, whose result would be the library's choice.
TexelCorners texel_corners(const AlphaMaskState& mask, const base::Buffer<glm::vec2>& texcoords,
                           const glm::uvec3& vertices) {
    TexelCorners corners{};
    for (int axis = 0; axis < 2; ++axis) {
        for (int k = 0; k < 3; ++k)
            corners[axis][k] = double{texcoords[vertices[k]][axis]} * mask.size[axis];
        if (std::ranges::any_of(corners[axis], [](double place) { return std::isnan(place); }))
            corners[axis] = {};
    }
    return corners;
}

// Moves corners that lie within one tile of the image onto the image itself, or returns false.
bool move_onto_image(std::array<double, 3>& corners, double size, Wrap wrap) {
    if (wrap == Wrap::clamp) return true;
    const double tile = std::floor(std::ranges::min(corners) / size);
    if (!(std::ranges::max(corners) <= (tile + 1) * size)) return false;
    const bool mirrored = wrap == Wrap::mirror && std::fmod(tile, 2) != 0;
    for (double& place : corners)
        place = mirrored ? (tile + 1) * size - place : place - tile * size;
    return true;
}

// A triangle is settled if the rectangle around it is all of one kind.
bvh::MaskedTriangle masked_triangle(const AlphaMaskState& mask, std::uint32_t number,
                                    TexelCorners corners) {
    const auto [left, right] = std::ranges::minmax(corners[0]);
    const auto [top, bottom] = std::ranges::minmax(corners[1]);
    const unsigned found = texels_within(mask, {left, top}, {right, bottom});
    if (found != (has_opaque | has_clear))
        return {
            {}, {}, {}, number, found == has_opaque ? bvh::Masking::opaque : bvh::Masking::clear};
    bvh::MaskedTriangle triangle{{}, {}, {}, number, bvh::Masking::on_image};
    for (int axis = 0; axis < 2; ++axis) {
        if (!move_onto_image(corners[axis], mask.size[axis], mask.wrap[axis]))
            triangle.masking = bvh::Masking::wrapping;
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
    const std::uint32_t first = made->runs.front().first_triangle;
    const std::uint32_t count =
        made->runs.back().first_triangle + made->runs.back().triangle_count - first;
    made->triangles = base::Buffer<bvh::MaskedTriangle>(count);
    const std::span<bvh::MaskedTriangle> records(made->triangles.data(), count);
    std::ranges::fill(records, bvh::MaskedTriangle{});

    for (const Cutout& run : made->runs) {
        const AlphaMaskState& mask = state_of(run.mask);
        const auto number = static_cast<std::uint32_t>(made->masks.size());
        made->masks.push_back(mask.texels);
        base::parallel_for(
            run.triangle_count, 1 << 10, threads, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = run.first_triangle + begin; i < run.first_triangle + end; ++i)
                    records[i - first] =
                        masked_triangle(mask, number, texel_corners(mask, texcoords, triangles[i]));
            });
    }
    made->has_holes = std::ranges::any_of(records, [](const bvh::MaskedTriangle& record) {
        return record.masking != bvh::Masking::opaque;
    });
    made->for_kernels = {records.data(), made->masks.data(), first, count};
    return made;
}

}  // namespace raypick::detail
