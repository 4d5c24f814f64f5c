// Finding objects by name.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <unordered_map>

#include "base/cancel.hpp"
#include "model/snapshot.hpp"

namespace raypick::python {

// For each name but "", the objects that have had it. A search drops those that no longer do, so a
// removal need not tell the index.
class NameIndex {
public:
    explicit NameIndex(const Snapshot& model) {
        objects_.reserve(model.scene.object_count());
        base::CancelCheck cancel_check;
        for (const ObjectId object : model.scene.objects()) {
            add(object, model.labels[object].name);
            cancel_check.step();
        }
    }

    void add(ObjectId object, const std::string& name) {
        if (name.empty()) return;
        objects_[name].insert(object);
        ++added_;
    }

    // Gives the first object with the name, or `no_object`.
    ObjectId find(const Snapshot& model, const std::string& name) {
        const auto entry = objects_.find(name);
        if (entry == objects_.end()) return no_object;
        for (std::set<ObjectId>& ids = entry->second; !ids.empty(); ids.erase(ids.begin())) {
            if (model.labels[*ids.begin()].name == name) return *ids.begin();
        }
        return no_object;
    }

    // Once over half of the entries are dead, the edits since have paid for making a new index.
    [[nodiscard]] bool is_mostly_dead(const Snapshot& model) const {
        return added_ > 2 * model.scene.object_count();
    }

private:
    std::unordered_map<std::string, std::set<ObjectId>> objects_;
    std::size_t added_ = 0;
};

}  // namespace raypick::python
