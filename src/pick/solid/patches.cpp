#include "pick/solid/patches.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "base/cancel.hpp"
#include "bvh/intersect/triangle_exact.hpp"
#include "raypick/error.hpp"
#include "raypick/winding.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

// A scene keeps the patches of this many masks.
constexpr std::size_t most_kept = 4;

struct Loops {
    std::vector<bvh::Double3> points;
    std::vector<Edge> edges;  // They are in the order of their ends' positions.
};

Loops world_boundary(std::span<const Object* const> objects) {
    base::CancelCheck cancel_check;
    std::vector<bvh::Double3> ends;
    for (const Object* object : objects) {
        const MeshState& mesh = state_of(object->mesh);
        const bool mirrored = linear::determinant3(object->transform) < 0;
        for (const auto [from, to] : boundary_of(mesh).edges) {
            cancel_check.step();
            ends.push_back(
                world_position(object->transform, position_of(mesh, mirrored ? to : from)));
            ends.push_back(
                world_position(object->transform, position_of(mesh, mirrored ? from : to)));
        }
    }
    const std::vector<std::uint32_t> joined =
        join_by_position(ends.size(), [&](std::size_t i) { return vector_of(ends[i]); });
    std::vector<EdgeUse> uses;
    uses.reserve(ends.size() / 2);
    for (std::size_t i = 0; i < ends.size(); i += 2, cancel_check.step())
        uses.push_back({{joined[i], joined[i + 1]}});
    std::vector<Edge> edges = boundary_of(uses, ends.size()).edges;
    std::sort(edges.begin(), edges.end(), [&](const Edge& a, const Edge& b) {
        cancel_check.step();
        return a.from != b.from ? ends[a.from] < ends[b.from] : ends[a.to] < ends[b.to];
    });
    return {std::move(ends), std::move(edges)};
}

// Halving the loop again and again leaves few large triangles.
void span_loop(const Loops& loops, std::span<const std::uint32_t> loop,
               std::vector<bvh::DoubleTriangle>& triangles) {
    if (loop.size() < 3) return;
    const std::size_t middle = loop.size() / 2;
    const bvh::DoubleTriangle triangle{loops.points[loop.front()], loops.points[loop[middle]],
                                       loops.points[loop.back()]};
    base::CancelCheck().step();
    triangles.push_back(triangle);
    span_loop(loops, loop.first(middle + 1), triangles);
    span_loop(loops, loop.subspan(middle), triangles);
}

// Follows the edges, and cuts off a loop whenever the path comes back to itself. As many edges
// leave a point as reach it, so the path can always go on.
std::vector<bvh::DoubleTriangle> triangles_across(const Loops& loops) {
    const std::vector<Edge>& edges = loops.edges;
    std::vector<std::uint32_t> next_edge(loops.points.size());
    for (auto i = static_cast<std::uint32_t>(edges.size()); i-- > 0;) next_edge[edges[i].from] = i;
    std::vector<std::uint32_t> place_in_path(loops.points.size(), bvh::no_id);
    std::vector<std::uint32_t> path;
    std::vector<bvh::DoubleTriangle> triangles;
    base::CancelCheck cancel_check;
    for (std::uint32_t first = 0; first < edges.size(); ++first) {
        if (next_edge[edges[first].from] != first) continue;
        path = {edges[first].from};
        place_in_path[path[0]] = 0;
        do {
            cancel_check.step();
            const std::uint32_t point = edges[next_edge[path.back()]++].to;
            const std::uint32_t place = place_in_path[point];
            if (place == bvh::no_id) {
                place_in_path[point] = static_cast<std::uint32_t>(path.size());
                path.push_back(point);
                continue;
            }
            // A loop with no area adds nothing. In any other, even a triangle with none must stay,
            // so that each chord is there both ways and cancels, also for a point that lies on it.
            const auto before = std::ssize(triangles);
            span_loop(loops, std::span(path).subspan(place), triangles);
            if (std::none_of(triangles.begin() + before, triangles.end(), bvh::can_be_hit))
                triangles.erase(triangles.begin() + before, triangles.end());
            for (; path.size() > place + 1; path.pop_back())
                place_in_path[path.back()] = bvh::no_id;
        } while (path.size() > 1);
        place_in_path[path[0]] = bvh::no_id;
    }
    return triangles;
}

std::vector<const Object*> open_objects(const SceneState& state, std::uint32_t mask) {
    std::vector<const Object*> objects;
    std::size_t edge_count = 0;
    base::CancelCheck cancel_check;
    for (std::size_t index = 0; index < state.objects.size(); ++index, cancel_check.step()) {
        const Object& object = state.objects[index];
        if (!belongs_in_tree(object) || (object.mask & mask) == 0 ||
            (object.placement.flattened && leaves_no_area(object.transform)))
            continue;
        const std::size_t count = boundary_of(state_of(object.mesh)).edges.size();
        if (count > 0) objects.push_back(&object);
        edge_count += count;
    }
    if (edge_count > max_open_edges) {
        throw Error(ErrorCode::limit_exceeded,
                    "the objects have " + std::to_string(edge_count) +
                        " open edges, and winding numbers are limited to " +
                        std::to_string(max_open_edges) + ": leave some objects out with a mask");
    }
    return objects;
}

Patches make_patches(const SceneState& state, std::uint32_t mask, bool by_object,
                     unsigned threads) {
    const std::vector<const Object*> objects = open_objects(state, mask);
    Patches patches{mask, by_object, {}};
    const std::size_t per_part = by_object ? 1 : objects.size();
    for (std::size_t i = 0; i < objects.size(); i += per_part) {
        auto triangles = triangles_across(world_boundary(std::span(objects).subspan(i, per_part)));
        if (!triangles.empty())
            patches.parts.push_back({ObjectId{objects[i]->id}, {std::move(triangles), threads}});
    }
    return patches;
}

}  // namespace

// The lock is not held while they are made, so two threads may both make the same.
std::shared_ptr<const Patches> patches_of(const SceneState& state, std::uint32_t mask,
                                          bool by_object, unsigned threads) {
    KeptPatches& kept = *state.patches;
    std::unique_lock lock(kept.mutex);
    for (const std::shared_ptr<const Patches>& patches : kept.recent) {
        if (patches->mask == mask && patches->by_object == by_object) return patches;
    }
    lock.unlock();
    auto patches = std::make_shared<const Patches>(make_patches(state, mask, by_object, threads));
    lock.lock();
    kept.recent.insert(kept.recent.begin(), patches);
    kept.recent.resize(std::min(kept.recent.size(), most_kept));
    return patches;
}

}  // namespace raypick::detail
