#include "io/model/assembly/split.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <utility>

#include "base/cancel.hpp"
#include "io/cancellable.hpp"
#include "io/model/elements.hpp"
#include "io/model/vertex_subset.hpp"

namespace raypick::io {
namespace {

using ItemList = std::vector<std::uint32_t>;

std::vector<ItemList> items_by_material(const Materials& materials, std::size_t count) {
    std::vector<ItemList> lists;
    // The last place is for the items with no material.
    std::vector<std::size_t> places(materials.names().size() + 1, no_index);
    const std::span<const MaterialRun> runs = materials.runs();
    base::CancelCheck cancel;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        std::size_t& place = places[std::min<std::size_t>(runs[i].material, places.size() - 1)];
        if (place == no_index) {
            place = lists.size();
            lists.emplace_back();
        }
        const std::size_t end = i + 1 < runs.size() ? runs[i + 1].first_triangle : count;
        for (std::uint32_t item = runs[i].first_triangle; item < end; ++item, cancel.step())
            lists[place].push_back(item);
    }
    return lists;
}

Numbering numbers_of(const Numbering& whole, const Numbering& in_whole, std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    for_each_index(
        count, [&](std::size_t i) { numbers[i] = whole[in_whole[static_cast<std::uint32_t>(i)]]; });
    return Numbering(std::move(numbers));
}

std::vector<Cutout> cutouts_of(std::span<const Cutout> whole, const ItemList& triangles) {
    std::vector<Cutout> cutouts;
    for_each_index(whole.empty() ? 0 : triangles.size(), [&](std::size_t i) {
        const auto next =
            std::ranges::upper_bound(whole, triangles[i], {}, &Cutout::first_triangle);
        if (next == whole.begin()) return;
        const Cutout& run = *std::prev(next);
        if (triangles[i] - run.first_triangle >= run.triangle_count) return;
        if (cutouts.empty() || cutouts.back().mask != run.mask ||
            cutouts.back().first_triangle + cutouts.back().triangle_count != i) {
            cutouts.push_back({run.mask, static_cast<std::uint32_t>(i), 0});
        }
        ++cutouts.back().triangle_count;
    });
    return cutouts;
}

}  // namespace

void split_by_material(MeshDraft mesh, std::vector<MeshDraft>& parts) {
    if (mesh.materials.runs().size() <= 1) return parts.push_back(std::move(mesh));
    VertexSubsets subsets(mesh.vertex_count());
    for (const ItemList& items : items_by_material(mesh.materials, mesh.triangles.size())) {
        base::check_cancelled();
        MeshDraft& part = parts.emplace_back();
        part.triangles = gathered(mesh.triangles, items);
        const std::vector<std::uint32_t> kept = subsets.renumber(flat_corners(part.triangles));
        part.positions = gathered(mesh.positions, kept);
        part.normals = gathered(mesh.normals, kept);
        part.texcoords = gathered(mesh.texcoords, kept);
        part.faces = numbers_of(mesh.faces, Numbering(items), items.size());
        part.vertices = numbers_of(mesh.vertices, Numbering(kept), kept.size());
        part.materials = mesh.materials.only(mesh.materials.index(items[0]));
        part.cutouts = cutouts_of(mesh.cutouts, items);
        if (!part.cutouts.empty()) part.cutout_texcoords = gathered(mesh.cutout_texcoords, kept);
    }
}

void split_by_material(MarksDraft marks, std::vector<MarksDraft>& parts) {
    if (marks.materials.runs().size() <= 1) return parts.push_back(std::move(marks));
    MarksMaker maker(marks.positions);
    for (const ItemList& items : items_by_material(marks.materials, marks.item_count())) {
        base::check_cancelled();
        Elements elements{marks.kind};
        for_each_index(items.size(), [&](std::size_t i) {
            const std::uint32_t number = marks.faces[items[i]];
            if (marks.kind == ObjectKind::points) return elements.add({&items[i], 1}, number);
            elements.add(std::array{marks.segments[items[i]].x, marks.segments[items[i]].y},
                         number);
        });
        maker.add(std::move(elements), parts);
        MarksDraft& part = parts.back();
        part.vertices = numbers_of(marks.vertices, part.vertices, count_of(part.positions));
        part.materials = marks.materials.only(marks.materials.index(items[0]));
    }
}

}  // namespace raypick::io
