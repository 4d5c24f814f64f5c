#include "scene/sites/ray_trees.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "base/cancel.hpp"
#include "scene/sites/site_centres.hpp"

namespace raypick::detail {
namespace {

// Sites are dropped once more than one object in this many has left.
constexpr std::size_t objects_per_leaver = 8;

// Tracing this many rays takes about as long as building a few leaves or objects.
constexpr std::size_t rays_per_credit = 16;

std::vector<bvh::Double3> find_centres(const Committed& scene) {
    const auto& [lo, hi] = scene.top_level.box;
    std::vector<bvh::Double3> points;
    if (blurs(std::max({hi[0] - lo[0], hi[1] - lo[1], hi[2] - lo[2]}), scene.object_size)) {
        base::CancelCheck cancel_check;
        for (std::size_t index = 0; index < scene.objects.size(); ++index, cancel_check.step()) {
            const Object& object = scene.objects[index];
            if (belongs_in_tree(object))
                points.push_back(inner_point(object.placement, scene.objects.instance(index)));
        }
    }
    std::vector<bvh::Double3> centres = site_centres(std::move(points), scene.object_size);
    if (centres.empty()) centres.push_back(scene.top_level.centre);
    return centres;
}

struct Clear {
    void operator()(std::atomic<bool>* flag) const { *flag = false; }
};

void add_level(std::vector<bvh::TopLevel>& list, const bvh::TopLevel& level) {
    if (level.root != bvh::no_link) list.push_back(level);
}

bvh::TopLevel level_of(const bvh::TopTree& tree, const bvh::Double3& centre) {
    return {tree.tight_nodes(), tree.root(), centre, tree.box()};
}

}  // namespace

void RayTrees::Lists::fill(const bvh::TopLevel& own, const Sites* sites,
                           std::span<const bvh::TopTree> left, bool some_have_left) {
    *this = {};
    const std::size_t count = sites != nullptr ? sites->sites.size() : 0;
    if (count == 0) add_level(merged, own);
    if (count <= 1) add_level(unmerged, own);
    if (count <= 1 || some_have_left) add_level(each_once, own);
    for (std::size_t i = 0; i < count; ++i) {
        const auto& [objects, tree] = sites->sites[i];
        const bvh::Double3& centre = sites->centres[i];
        add_level(merged, tree ? bvh::TopLevel{tree->memory.data(), tree->root, centre, tree->box,
                                               tree->branches.data()}
                               : level_of(objects, centre));
        if (some_have_left) add_level(merged, level_of(left[i], centre));
        if (count == 1) break;
        add_level(unmerged, level_of(objects, centre));
        if (some_have_left) {
            add_level(unmerged, level_of(left[i], centre));
        } else {
            add_level(each_once, level_of(objects, centre));
        }
    }
    levels = {merged, unmerged, each_once, some_have_left};
}

RayTrees::RayTrees(const RayTrees& before, const Committed& scene, const Changes& changes,
                   unsigned threads)
    : fan_balance_(before.fan_balance_.load()) {
    // Sites that a batch has made hold every object again, whatever its flag says.
    const bool is_later = before.has_later_sites();
    sites_ = is_later ? before.later_sites_ : before.sites_;
    if (!is_later) {
        left_ = before.left_;
        left_count_ = before.left_count_;
    }
    const auto is_many = [&](std::size_t count) {
        return count * objects_per_leaver > scene.objects_in_tree;
    };
    const bool all_afresh = changes.indices_changed || is_many(changes.edits.size());
    earned_ = changes.newly_built;
    if (!all_afresh && !is_later) earned_ += before.earned_;
    if (!all_afresh && !sites_ && !before.is_settled_) rays_ = before.rays_.load();
    if (!changes.top_level_rebuilt) price_ = before.price_.load();

    if (sites_ && !all_afresh) move_edited(scene, changes, !is_later);
    const bool keeps_sites = sites_ && !all_afresh && !is_many(left_count_);
    Survey survey;
    const bool merges = can_afford_sites(scene, earned_, survey);
    if (merges || !keeps_sites) {
        // Without merging, sites cost about as much as the commit or the edits before it.
        std::vector<bvh::Double3> centres{scene.top_level.centre};
        if (merges || changes.top_level_rebuilt) {
            centres = find_centres(scene);
        } else if (sites_) {
            centres = sites_->centres;
        }
        sites_ =
            make_sites(scene.objects, std::move(centres), merges ? survey.spare_bytes : 0, threads);
        left_.clear();
        left_count_ = 0;
        if (merges) earned_ = rays_ = 0;
    }
    if (before.left_count_ > 0 && (is_later || left_count_ == 0)) {
        for (std::uint32_t index = 0; index < scene.objects.size(); ++index) {
            if (scene.objects.instance(index).has_left) returned_.push_back(index);
        }
    }
    is_settled_ = merges || scene.objects_in_tree < 2;
    lists_.fill(scene.top_level, sites_.get(), left_, left_count_ > 0);
}

void RayTrees::move_edited(const Committed& scene, const Changes& changes, bool flags_hold) {
    const std::vector<bvh::Double3>& centres = sites_->centres;
    left_.resize(centres.size());
    // A tree that runs out of room is built again, from its old objects and these.
    const std::vector<bvh::TopTree> old_trees = left_;
    std::vector<std::vector<std::uint32_t>> arrivals(centres.size());
    std::vector<bool> is_sound(centres.size(), true);
    base::CancelCheck cancel_check;
    for (const std::uint32_t index : changes.edits) {
        cancel_check.step();
        const Object& object = scene.objects[index];
        const bvh::Instance& instance = scene.objects.instance(index);
        if (!flags_hold || !instance.has_left) {
            ++left_count_;
        } else if (object.old_point) {
            const std::size_t i = nearest_centre(centres, *object.old_point);
            is_sound[i] = is_sound[i] &&
                          left_[i].remove(index, point_in_top_level(*object.old_point, centres[i]));
        }
        if (!belongs_in_tree(object)) continue;
        const std::size_t i = nearest_centre(centres, inner_point(object.placement, instance));
        arrivals[i].push_back(index);
        is_sound[i] = is_sound[i] && left_[i].insert(index, top_level_boxes(object.placement,
                                                                            instance, centres[i]));
    }
    for (std::size_t i = 0; i < centres.size(); ++i) {
        if (is_sound[i]) continue;
        for (const std::uint32_t index : old_trees[i].indices()) {
            if (!scene.objects[index].edited) arrivals[i].push_back(index);
        }
        std::sort(arrivals[i].begin(), arrivals[i].end());
        left_[i] = tree_of(scene.objects, arrivals[i], centres[i], 1);
    }
}

// A survey visits every object, so it too must be afforded.
bool RayTrees::can_afford_sites(const Committed& scene, std::size_t credit, Survey& survey) {
    if (credit <= std::max(scene.objects_in_tree / 2, price_.load())) return false;
    survey = survey_meshes(scene.objects);
    price_ = (scene.objects_in_tree + survey.leaves) * 7 / 8;
    return credit > price_;
}

void RayTrees::count_rays(const Committed& scene, std::size_t rays) {
    if (is_settled_.load(std::memory_order_relaxed)) return;
    // Where there are sites already, new ones gain only for the share of the objects that has left.
    const std::size_t discount = left_count_ > 0 ? scene.objects_in_tree / left_count_ : 1;
    const std::size_t credit =
        base::clamped_size((rays_ += rays) / (std::uint64_t{rays_per_credit} * discount));
    if (is_being_made_.exchange(true)) return;
    const std::unique_ptr<std::atomic<bool>, Clear> done(&is_being_made_);
    try {
        Survey survey;
        if (!is_settled_ && can_afford_sites(scene, credit >> cancelled_count_, survey))
            make_later_sites(scene, survey.spare_bytes);
    } catch (const std::bad_alloc&) {
        is_settled_ = true;  // The batch needs no new sites, and may well fit without them.
    } catch (...) {
        // A caller with a deadline must not have every later batch cancelled in the same way.
        rays_ = 0;
        ++cancelled_count_;
        throw;
    }
}

void RayTrees::make_later_sites(const Committed& scene, std::size_t spare_bytes) {
    later_sites_ = make_sites(scene.objects, find_centres(scene), spare_bytes, 1);
    later_lists_.fill(scene.top_level, later_sites_.get(), {}, false);
    current_ = &later_lists_.levels;
    is_settled_ = true;
}

std::size_t RayTrees::merged_bytes() const {
    std::size_t bytes = 0;
    for (const Sites* sites : {sites_.get(), has_later_sites() ? later_sites_.get() : nullptr}) {
        for (std::size_t i = 0; sites != nullptr && i < sites->sites.size(); ++i)
            bytes += sites->sites[i].merged ? sites->sites[i].merged->bytes() : 0;
    }
    return bytes;
}

}  // namespace raypick::detail
