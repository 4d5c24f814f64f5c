// A scene's objects, in order of id.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bvh/layout.hpp"
#include "raypick/mesh.hpp"
#include "raypick/query.hpp"
#include "scene/placement.hpp"

namespace raypick::detail {

struct Object {
    Mesh mesh;
    // Points and lines have these and an empty mesh, so that rays know nothing of them.
    std::shared_ptr<const Marks> marks = nullptr;
    glm::dmat4 transform;
    std::uint32_t id = 0;
    std::uint32_t mask = all_layers;
    bool exists = true;
    bool visible = true;

    // These three say what has happened since the last commit. The edited objects are a list that
    // runs through the table, so that a copy of a scene need not copy it.
    bool edited = false;
    std::uint32_t edited_before = bvh::no_id;    // This is the next index in that list.
    std::optional<bvh::Double3> old_point = {};  // It had this `inner_point`, if it was in a tree.

    Placement placement = {};  // It is as of the last commit, like the object's instance.
};

// This goes by the object's placement, so it is as of the last commit unless its flags have changed
// since.
inline bool is_shown(const Object& object) {
    return object.exists && object.visible && !object.placement.bounds.empty();
}

// Marks have a top level of their own.
inline bool belongs_in_tree(const Object& object) { return is_shown(object) && !object.marks; }

inline const Aabb& own_bounds(const Object& object) {
    return object.marks ? object.marks->set->bounds : object.mesh.bounds();
}

// True if nobody else holds the value, and those who did are done with it.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& value) {
    if (value.use_count() != 1) return false;
    // Reading the count orders nothing. Dropping a copy does, with every earlier owner's release.
    std::shared_ptr<T>(value).reset();
    return true;
}

// An object's index is its place in the table. It equals its id until removed objects are dropped.
//
// Objects lie in pages, and pages in volumes. Copies of the table share both, until one of them
// writes. So the first edit after a copy costs one page, one volume and a pointer for each page.
class ObjectTable {
public:
    // The size counts removed objects that have not been dropped.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t id_count() const { return size_ + dropped_; }

    // Gives nothing if there is no such object, or it has been removed.
    [[nodiscard]] std::optional<std::uint32_t> find(std::uint32_t id) const;

    const Object& operator[](std::size_t index) const {
        return page_of(index)->objects[index % bvh::objects_per_page];
    }
    [[nodiscard]] const bvh::Instance& instance(std::size_t index) const {
        return instance_pages_[index / bvh::objects_per_page][index % bvh::objects_per_page];
    }

    // Gives `World::pages`, which is valid until the table changes.
    [[nodiscard]] const bvh::Instance* const* instance_pages() const {
        return instance_pages_.data();
    }

    // Takes the object's page for this table alone. After it, the two below are safe to call, for
    // different objects from different threads.
    void own(std::size_t index);
    Object& owned(std::size_t index) {
        return page_of(index)->objects[index % bvh::objects_per_page];
    }
    bvh::Instance& owned_instance(std::size_t index) {
        return page_of(index)->instances[index % bvh::objects_per_page];
    }

    // After this, `count` calls of `append` cannot fail.
    void make_room(std::size_t count);
    void append(Object&& object);

    // Gives a table without the removed objects. The others keep their ids and their order.
    [[nodiscard]] ObjectTable compacted() const;

private:
    struct Page {
        std::array<bvh::Instance, bvh::objects_per_page> instances;
        std::vector<Object> objects;
    };
    static constexpr std::size_t pages_per_volume = 64;
    static constexpr std::size_t objects_per_volume = pages_per_volume * bvh::objects_per_page;
    using Volume = std::array<std::shared_ptr<Page>, pages_per_volume>;
    using Indices = std::unordered_map<std::uint32_t, std::uint32_t>;

    [[nodiscard]] std::shared_ptr<Page>& page_of(std::size_t index) const {
        return (*volumes_[index / objects_per_volume])[index / bvh::objects_per_page %
                                                       pages_per_volume];
    }

    std::vector<std::shared_ptr<Volume>> volumes_;
    std::vector<const bvh::Instance*> instance_pages_;
    std::size_t size_ = 0;

    // The objects that were there at the last compaction are found by a map from their ids. Each
    // later one has the index `id - dropped_`.
    std::shared_ptr<const Indices> kept_;
    std::size_t dropped_ = 0;
};

}  // namespace raypick::detail
