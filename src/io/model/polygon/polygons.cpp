#include "io/model/polygon/polygons.hpp"

#include <cmath>
#include <span>
#include <utility>

#include "base/linear.hpp"
#include "io/cancellable.hpp"
#include "io/model/polygon/ear_clipper.hpp"

namespace raypick::io {
namespace {

// Sets `outline` to the polygon as seen along the axis nearest its normal, from the side on which
// it runs anticlockwise. Returns false if it has no such side.
template <class Point>
bool flatten(std::span<const std::uint32_t> corners, const std::vector<Point>& positions,
             std::vector<glm::dvec2>& outline) {
    // Points are relative to a corner, so that survey coordinates do not swamp the products. The
    // tip of a spike will not do: it adds no area, and may be any distance away.
    const bool starts_at_tip = positions[corners[1]] == positions[corners.back()];
    const glm::dvec3 origin(positions[corners[starts_at_tip ? 1 : 0]]);
    const auto point = [&](std::size_t i) {
        return linear::sub(glm::dvec3(positions[corners[i]]), origin);
    };
    glm::dvec3 normal{0, 0, 0};
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal = linear::add(normal, linear::cross(point(i - 1), point(i)));
    }
    int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
    if (!linear::is_finite(normal) || normal[axis] == 0) return false;

    const int across = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    const int up = 3 - axis - across;
    outline.clear();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        outline.emplace_back(point(i)[across], point(i)[up]);
    }
    return true;
}

// A straight corner does not count as convex, since a fan across it has a triangle with no area.
bool is_convex(std::span<const glm::dvec2> outline) {
    const std::size_t count = outline.size();
    for (std::size_t a = count - 2, b = count - 1, c = 0; c < count; a = b, b = c++) {
        if (twice_signed_area(outline[a], outline[b], outline[c]) <= 0) return false;
    }
    return true;
}

template <class Point>
void cut_polygons(const Polygons& polygons, const std::vector<Point>& positions,
                  std::vector<glm::uvec3>& triangles) {
    std::vector<glm::dvec2> outline;
    const std::uint32_t* next = polygons.corners.data();
    for_each_index(polygons.sizes.size(), [&](std::size_t polygon) {
        const std::uint32_t size = polygons.sizes[polygon];
        const std::span corners(std::exchange(next, next + size), size);
        constexpr std::uint32_t many_corners = 16;
        if (size > many_corners) base::check_cancelled();
        if (size > 3 && flatten(corners, positions, outline) && !is_convex(outline)) {
            for (const glm::uvec3& ear : clip_ears(outline)) {
                triangles.emplace_back(corners[ear.x], corners[ear.y], corners[ear.z]);
            }
        } else {
            for (std::size_t i = 2; i < size; ++i) {
                triangles.emplace_back(corners[0], corners[i - 1], corners[i]);
            }
        }
    });
}

// A caller who did not ask for points may be after the vertices of the mesh, so that keeps them.
void make_cloud(const LoadOptions& options, MeshDraft& mesh) {
    MarksDraft cloud;
    if (options.points_and_lines) {
        cloud.positions = std::exchange(mesh, {}).positions;
    } else {
        cloud.positions = mesh.positions;
    }
    mesh.marks.push_back(std::move(cloud));
}

}  // namespace

std::size_t triangulate(const Polygons& polygons, MeshDraft& mesh) {
    std::size_t skipped = 0;
    std::size_t triangle_count = 0;
    for (const std::uint32_t size : polygons.sizes) {
        skipped += size < 3 ? 1 : 0;
        triangle_count += size < 3 ? 0 : size - 2;
    }
    mesh.triangles.reserve(triangle_count);
    std::visit([&](const auto& positions) { cut_polygons(polygons, positions, mesh.triangles); },
               mesh.positions);

    if (skipped == 0 && triangle_count == polygons.sizes.size()) {
        mesh.faces = polygons.numbers;
        return 0;
    }
    std::vector<std::uint32_t> faces;
    faces.reserve(triangle_count);
    for_each_index(polygons.sizes.size(), [&](std::size_t i) {
        const std::uint32_t size = polygons.sizes[i];
        if (size >= 3)
            faces.insert(faces.end(), size - 2, polygons.numbers[static_cast<std::uint32_t>(i)]);
    });
    mesh.faces = Numbering(std::move(faces));
    return skipped;
}

Draft draft_of_polygons(const InputFile& file, const Polygons& polygons, MeshDraft mesh,
                        ShortPolygons short_polygons,
                        base::FunctionRef<void(Elements&)> read_edges) {
    Draft draft;
    draft.note_marks(triangulate(polygons, mesh), "point or line", "points or lines");
    if (polygons.sizes.empty()) {
        draft.note_marks(mesh.vertex_count(), "point with no face", "points with no faces");
    }
    draft.add_object(file.default_name(), std::move(mesh));
    draft.read_marks(file, [&] {
        MeshDraft& whole = draft.meshes[0];
        Elements edges{ObjectKind::lines};
        if (read_edges) read_edges(edges);
        MarksMaker maker(whole.positions);
        maker.add(std::move(short_polygons.lines), whole.marks);
        maker.add(std::move(edges), whole.marks);
        maker.add(std::move(short_polygons.points), whole.marks);
        if (!whole.triangles.empty() || whole.vertex_count() == 0) return;
        if (whole.marks.empty()) return make_cloud(file.options, whole);
        Elements unused;
        maker.list_unused(0, whole.vertex_count(), unused);
        maker.add(std::move(unused), whole.marks);
    });
    return draft;
}

}  // namespace raypick::io
