#include "scene/mark_level.hpp"

#include <algorithm>
#include <vector>

#include "base/cancel.hpp"
#include "scene/sites/sites.hpp"

namespace raypick::detail {
namespace {

// Building the tree costs about as much as moving one of so many objects in it.
constexpr std::size_t marks_built_per_move = 8;

void note_size(MarkLevel& level, const Marks& marks) {
    float& largest = marks.set->is_lines ? level.widest_line : level.largest_point;
    largest = std::max(largest, marks.size_px);
}

bool move_marks(MarkLevel& level, const ObjectTable& objects,
                std::span<const std::uint32_t> edits) {
    if (edits.size() > level.edits_to_spare) return false;
    level.edits_to_spare -= edits.size();
    const bvh::Double3& centre = level.world.centre;
    base::CancelCheck cancel_check;
    return std::all_of(edits.begin(), edits.end(), [&](std::uint32_t index) {
        cancel_check.step();
        const Object& object = objects[index];
        if (object.old_point &&
            !level.tree.remove(index, point_in_top_level(*object.old_point, centre)))
            return false;
        if (!is_shown(object)) return true;
        note_size(level, *object.marks);
        return level.tree.insert(
            index, top_level_boxes(object.placement, objects.instance(index), centre));
    });
}

// The centre is the median, so that one far object cannot blur the others' boxes.
MarkLevel built_level(const ObjectTable& objects, std::span<const std::uint32_t> indices,
                      unsigned threads) {
    MarkLevel level;
    if (indices.empty()) return level;
    std::vector<bvh::Double3> points;
    points.reserve(indices.size());
    for (const std::uint32_t index : indices) {
        note_size(level, *objects[index].marks);
        points.push_back(inner_point(objects[index].placement, objects.instance(index)));
    }
    const auto middle = points.begin() + std::ssize(points) / 2;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::nth_element(
            points.begin(), middle, points.end(),
            [&](const bvh::Double3& a, const bvh::Double3& b) { return a[axis] < b[axis]; });
        level.world.centre[axis] = (*middle)[axis];
    }
    level.tree = tree_of(objects, indices, level.world.centre, threads);
    level.edits_to_spare = indices.size() / marks_built_per_move;
    return level;
}

}  // namespace

MarkLevel committed_marks(const MarkLevel& before, const ObjectTable& objects,
                          std::span<const std::uint32_t> edits, bool indices_changed,
                          unsigned threads) {
    MarkLevel level = before;
    if (indices_changed || !move_marks(level, objects, edits)) {
        std::vector<std::uint32_t> indices;
        if (indices_changed) {
            for (std::uint32_t index = 0; index < objects.size(); ++index) {
                if (objects[index].marks) indices.push_back(index);
            }
        } else {
            indices = before.tree.indices();
            std::erase_if(indices, [&](std::uint32_t index) { return objects[index].edited; });
            indices.insert(indices.end(), edits.begin(), edits.end());
            std::sort(indices.begin(), indices.end());
        }
        std::erase_if(indices, [&](std::uint32_t index) { return !is_shown(objects[index]); });
        level = built_level(objects, indices, threads);
    }
    level.world.tree = level.world.bounds_tree = level.tree.tight_nodes();
    level.world.root = level.tree.root();
    level.world.box = level.tree.box();
    return level;
}

}  // namespace raypick::detail
