// The top levels that rays go by, from one commit to the next.
//
// The scene's own top level serves any query. Rays are quicker with `Sites`, which cost as much as
// the scene is large, so those are made only once that much work has been done anyway: on building
// the meshes, or on tracing batches. An object that is edited afterwards leaves its site for a
// small tree beside it, so a commit still costs what changed, on average. When too many have left,
// the sites are dropped.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "scene/sites/sites.hpp"

namespace raypick::detail {

// This is a scene as of a commit.
struct Committed {
    const ObjectTable& objects;
    std::size_t objects_in_tree;
    const bvh::TopLevel& top_level;
    double object_size;  // About half of the objects are smaller.
};

// This is what that commit has changed.
struct Changes {
    std::span<const std::uint32_t> edits;
    bool indices_changed;
    bool top_level_rebuilt;
    // This counts the objects added, and the leaves of meshes that no scene has committed before.
    std::size_t newly_built;
};

class RayTrees {
public:
    // These are the trees of an empty scene.
    RayTrees() = default;

    // Makes the trees that follow `before`. The objects' `Instance::has_left` and `old_point` must
    // be as they were for that.
    RayTrees(const RayTrees& before, const Committed& scene, const Changes& changes,
             unsigned threads);

    // With these two, a commit brings `Instance::has_left` up to date: it clears the flag of each
    // returned object, and then, if this is true, sets that of each edited one.
    [[nodiscard]] std::span<const std::uint32_t> returned() const { return returned_; }
    [[nodiscard]] bool edited_have_left() const { return left_count_ > 0; }

    [[nodiscard]] const std::atomic<const bvh::TopLevels*>& top_levels() const { return current_; }

    // Counts rays that are about to go their own ways, and makes new sites once those repay it. Any
    // threads may call it at once, and none waits for another.
    void count_rays(const Committed& scene, std::size_t rays);

    // The planner keeps here how fans have fared on this scene, and on those before it.
    [[nodiscard]] std::atomic<std::int64_t>& fan_balance() { return fan_balance_; }

    // Makes new sites now, with this much room for merging. Only tests call it directly, and then
    // no other thread may be using the scene.
    void make_later_sites(const Committed& scene, std::size_t spare_bytes);

    // Gives the memory of the merged trees that are held.
    [[nodiscard]] std::size_t merged_bytes() const;

private:
    struct Lists {
        std::vector<bvh::TopLevel> merged, unmerged, each_once;
        bvh::TopLevels levels;

        void fill(const bvh::TopLevel& own, const Sites* sites, std::span<const bvh::TopTree> left,
                  bool some_have_left);
    };

    [[nodiscard]] bool has_later_sites() const { return current_.load() != &lists_.levels; }
    void move_edited(const Committed& scene, const Changes& changes, bool flags_hold);
    [[nodiscard]] bool can_afford_sites(const Committed& scene, std::size_t credit, Survey& survey);

    // Batches write this often, so it is far from `current_`, which every ray reads.
    std::atomic<std::int64_t> fan_balance_{0};

    // These are as of the commit. There is a tree in `left_` for each site.
    std::shared_ptr<const Sites> sites_;
    std::vector<bvh::TopTree> left_;
    std::size_t left_count_ = 0;
    std::vector<std::uint32_t> returned_;
    Lists lists_;
    std::size_t earned_ = 0;  // This counts the leaves and objects built since the sites were.

    // A batch may make these later, once. Other batches may still be using the old ones, so both
    // are held until the next commit.
    std::atomic<bool> is_being_made_{false};
    unsigned cancelled_count_ = 0;  // Each doubles the rays that must come before the next try.
    std::shared_ptr<const Sites> later_sites_;
    Lists later_lists_;

    std::atomic<const bvh::TopLevels*> current_{&lists_.levels};
    std::atomic<std::uint64_t> rays_{0};
    std::atomic<std::size_t> price_{0};  // It is in the units of `earned_`, by the last survey.
    std::atomic<bool> is_settled_{true};
};

}  // namespace raypick::detail
