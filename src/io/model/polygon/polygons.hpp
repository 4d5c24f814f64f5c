// Polygons in space, and their triangles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "io/model/draft.hpp"
#include "io/model/elements.hpp"

namespace raypick::io {

struct Polygons {
    std::vector<std::uint32_t> corners;  // Vertex numbers, one polygon after another.
    std::vector<std::uint32_t> sizes;    // How many corners each has.
    Numbering numbers;                   // Each one's number in the file.
};

// The polygons of one or two corners, which are points and lines.
struct ShortPolygons {
    Elements lines{ObjectKind::lines};
    Elements points{ObjectKind::points};

    void add(std::span<const std::uint32_t> corners, std::size_t number) {
        (corners.size() == 2 ? lines : points).add(corners, number);
    }
};

// Sets the mesh's triangles and faces: n - 2 triangles for n corners, with the polygon's winding. A
// convex polygon becomes a fan about its first corner. Every corner must be a vertex of the mesh.
// Returns how many polygons were skipped as points or lines.
std::size_t triangulate(const Polygons& polygons, MeshDraft& mesh);

// Makes a draft of one mesh, with its points and lines. If it has no triangles, the vertices that
// nothing uses are points too. `read_edges` gives any further lines, if they are wanted.
Draft draft_of_polygons(const InputFile& file, const Polygons& polygons, MeshDraft mesh,
                        ShortPolygons short_polygons,
                        base::FunctionRef<void(Elements&)> read_edges = {});

}  // namespace raypick::io
