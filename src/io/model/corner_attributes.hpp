// Formats that give normals or texture coordinates to the corners of faces. A mesh has them at its
// vertices.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <numeric>
#include "io/cancellable.hpp"
#include "io/model/draft.hpp"
#include "io/model/vertex_subset.hpp"

namespace raypick::io {

// `values` has an item for each vertex, and so has `numbers`. A vertex takes the value of its first
// corner, which is `value_at(corner)`. A corner with another value is moved to a copy of the
// vertex, which goes at the end of both lists.
template <class Value, class ValueAt>
void split_vertices(std::span<std::uint32_t> corners, const ValueAt& value_at,
                    std::vector<Value>& values, std::vector<std::uint32_t>& numbers) {
    // The search for a copy stops after this many, or a cone's tip would take quadratic time.
    constexpr int longest_search = 16;
    std::vector<bool> used(values.size());
    std::vector<std::uint32_t> next_copy(values.size(), no_index);
    for_each_index(corners.size(), [&](std::size_t i) {
        const Value wanted = value_at(i);
        std::uint32_t& corner = corners[i];
        const std::uint32_t first = corner;
        if (!used[first]) {
            used[first] = true;
            values[first] = wanted;
            return;
        }
        for (int steps = 1; values[corner] != wanted; ++steps) {
            corner = next_copy[corner];
            if (corner != no_index && steps < longest_search) continue;
            next_copy.push_back(next_copy[first]);
            corner = next_copy[first] = static_cast<std::uint32_t>(values.size());
            values.push_back(wanted);
            numbers.push_back(numbers[first]);
            return;
        }
    });
}

// Does that for a whole file's mesh, whose vertices still have the file's numbers.
template <class TexcoordAt>
void split_by_texcoords(std::span<std::uint32_t> corners, const TexcoordAt& texcoord_at,
                        MeshDraft& mesh) {
    std::vector<std::uint32_t> numbers(mesh.vertex_count());
    std::iota(numbers.begin(), numbers.end(), 0U);
    mesh.texcoords.resize(numbers.size(), glm::vec2(0));
    split_vertices(corners, texcoord_at, mesh.texcoords, numbers);
    mesh.positions = gathered(mesh.positions, numbers);
    mesh.normals = gathered(mesh.normals, numbers);
    mesh.vertices = Numbering(std::move(numbers));
}

}  // namespace raypick::io
