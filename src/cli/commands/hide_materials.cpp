#include "cli/commands/hide_materials.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cli/models.hpp"

namespace raypick::cli {
namespace {

// Each is the number of a first triangle, point or segment, and of the one after the last. They
// are in order, and neither touch nor overlap.
using Runs = std::vector<std::pair<std::size_t, std::size_t>>;

Runs runs_of(const io::Materials& materials, const NameSet& hidden, std::size_t count) {
    Runs found;
    const std::span<const io::MaterialRun> runs = materials.runs();
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const std::size_t first = runs[i].first_triangle;
        if (first >= count || !hidden.contains(materials[runs[i].first_triangle])) continue;
        if (found.empty() || found.back().second != first) found.emplace_back(first, first);
        found.back().second =
            i + 1 < runs.size() ? std::min<std::size_t>(runs[i + 1].first_triangle, count) : count;
    }
    return found;
}

template <class T>
std::vector<T> overwritten(std::span<const T> source, const Runs& runs, const T& value) {
    std::vector<T> parts(source.begin(), source.end());
    for (const auto& [first, end] : runs) std::fill_n(&parts[first], end - first, value);
    return parts;
}

// The triangles shrink to a vertex of one that stays, so they widen no box.
Mesh without(const Mesh& mesh, const Runs& runs, unsigned threads) {
    const std::size_t kept = runs[0].first > 0 ? 0 : runs[0].second;
    const std::vector<glm::uvec3> triangles =
        overwritten(mesh.triangles(), runs, glm::uvec3(mesh.triangles()[kept].x));
    const Positions positions = mesh.double_positions().empty()
                                    ? Positions(mesh.float_positions())
                                    : Positions(mesh.double_positions());
    return Mesh(MeshArrays{positions, triangles, mesh.normals(), mesh.texcoords(), threads,
                           mesh.cutouts(), mesh.cutout_texcoords()});
}

// Points and segments that are not finite are never picked.
constexpr float nowhere = std::numeric_limits<float>::quiet_NaN();

Points without(const Points& points, const Runs& runs, unsigned threads) {
    const auto build = [&]<class Position>(std::span<const Position> positions) {
        return Points(overwritten(positions, runs, Position(nowhere)), {points.size_px(), threads});
    };
    return points.double_positions().empty() ? build(points.float_positions())
                                             : build(points.double_positions());
}

Lines without(const Lines& lines, const Runs& runs, unsigned threads) {
    const auto build = [&]<class Position>(std::span<const Position> given) {
        std::vector<Position> vertices(given.begin(), given.end());
        vertices.emplace_back(nowhere);
        const glm::uvec2 hidden(static_cast<std::uint32_t>(given.size()));
        return Lines(vertices, overwritten(lines.segments(), runs, hidden),
                     {lines.width_px(), threads});
    };
    return lines.double_positions().empty() ? build(lines.float_positions())
                                            : build(lines.double_positions());
}

// Instances that lose the same parts go on sharing one build.
template <class Geometry>
class Rebuilds {
public:
    const Geometry& of(const Geometry& geometry, const Runs& runs, unsigned threads) {
        std::map<Runs, Geometry>& built = built_[geometry];
        if (const auto known = built.find(runs); known != built.end()) return known->second;
        return built.emplace(runs, without(geometry, runs, threads)).first->second;
    }

private:
    std::unordered_map<Geometry, std::map<Runs, Geometry>> built_;
};

}  // namespace

void hide_materials(io::Model& model, const NameSet& materials, unsigned threads) {
    Scene& scene = model.scene;
    Rebuilds<Mesh> meshes;
    Rebuilds<Points> points;
    Rebuilds<Lines> lines;
    for (const ObjectId object : scene.objects()) {
        const auto id = static_cast<std::size_t>(object);
        if (id >= model.sources.size() || !scene.is_visible(object)) continue;
        const std::size_t count = count_parts(scene, object).total();
        const Runs runs = runs_of(model.sources[id].materials, materials, count);
        if (runs.empty()) continue;
        if (runs[0].second - runs[0].first == count) {
            scene.set_visible(object, false);
        } else if (scene.kind(object) == ObjectKind::points) {
            scene.set_points(object, points.of(scene.points(object), runs, threads));
        } else if (scene.kind(object) == ObjectKind::lines) {
            scene.set_lines(object, lines.of(scene.lines(object), runs, threads));
        } else {
            scene.set_mesh(object, meshes.of(scene.mesh(object), runs, threads));
        }
    }
}

}  // namespace raypick::cli
