// What a Python scene holds, and how it is edited.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "model/name_index.hpp"
#include "model/snapshot.hpp"

namespace raypick::python {

// Edits and snapshots are made with the GIL held, and all work without it is on a snapshot. So
// threads need no lock of ours, and a fork cannot leave one held.
//
// A signal handler is Python code, which must never see half of an edit. So short work is done in
// place and runs no handler, and long work is done on a copy, which Ctrl-C can abandon.
class LiveModel {
public:
    using Edit = base::FunctionRef<void(Snapshot&)>;
    using EditPart = base::FunctionRef<void(Snapshot&, std::size_t first, std::size_t count)>;

    LiveModel();
    // The snapshot must have all of its parts.
    explicit LiveModel(Snapshot model) : model_(std::move(model)) {}

    const Snapshot* operator->() const { return &model_; }
    const Snapshot& operator*() const { return model_; }

    // Commits the edits on at most `threads` threads, and gives the model to query.
    const Snapshot& committed(unsigned threads);

    // `change` may be cancelled and called again, so it must change nothing if it throws.
    void edit(Edit change);
    // Makes one edit of many objects, from calls for parts of them, in order.
    void edit(std::size_t objects, EditPart change);
    // This is for edits that are always short, and that do not reach the scene.
    Hierarchy& edit_hierarchy();

    void remove(std::span<const ObjectId> objects);
    void set_name(ObjectId object, const std::string& name);
    void add_note(const std::string& note);

    // Takes the removed objects out of their nodes, so that moving a node costs nothing for them.
    void detach_removed();

    // Gives the first object with the name, or `no_object`.
    ObjectId find(const std::string& name);

private:
    void edit_copy(Edit change);

    Snapshot model_;
    std::uint64_t version_ = 0;    // Each edit raises this.
    std::size_t uncommitted_ = 0;  // At least this many objects were edited since the last commit.
    std::vector<ObjectId> removed_in_nodes_;
    std::shared_ptr<NameIndex> names_;  // The first search makes this.
};

}  // namespace raypick::python
