#include "model/live_model.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/cancel.hpp"
#include "raypick/cancel.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

// Editing this many objects takes a few hundredths of a second.
constexpr std::size_t objects_per_part = 131072;

// A commit of this many is over sooner than the GIL might come back, unless the tree is rebuilt.
constexpr std::size_t most_edits_with_gil = 4096;

// One edit can move a subtree of any size, and one commit can rebuild any tree. So this tries the
// work, and returns false if it had to cancel it.
template <class Work>
bool finishes_soon(const Work& work) {
    struct TooSlow {};
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::milliseconds(25);
    const CancelScope scope([deadline] {
        if (Clock::now() > deadline) throw TooSlow{};
        return false;
    });
    try {
        work();
        return true;
    } catch (const TooSlow&) {
        return false;
    }
}

}  // namespace

LiveModel::LiveModel()
    : model_{.hierarchy = std::make_shared<Hierarchy>(),
             .notes = std::make_shared<std::vector<std::string>>()} {}

const Snapshot& LiveModel::committed(unsigned threads) {
    if (model_.scene.is_committed()) return model_;
    const auto commit = [threads](Snapshot& model) { model.scene.commit(threads); };
    if (uncommitted_ > most_edits_with_gil || !finishes_soon([&] { commit(model_); })) {
        const std::uint64_t seen = version_;
        Scene copy = model_.scene;
        {
            const Unlocked unlocked;
            copy.commit(threads);
        }
        // If another thread has edited meanwhile, the second try keeps the GIL, so that it ends.
        if (version_ == seen) {
            model_.scene = copy;
        } else {
            edit_copy(commit);
        }
    }
    uncommitted_ = 0;
    return model_;
}

void LiveModel::edit_copy(Edit change) {
    const std::uint64_t seen = version_;
    Snapshot copy = model_;
    {
        const Interruptible interruptible;
        change(copy);
    }
    // A signal handler has edited the model, or has let another thread do so.
    if (version_ != seen) {
        copy = model_;
        change(copy);
    }
    model_ = std::move(copy);
}

void LiveModel::edit(Edit change) {
    if (!finishes_soon([&] { change(model_); })) edit_copy(change);
    ++version_;
    ++uncommitted_;
}

void LiveModel::edit(std::size_t objects, EditPart change) {
    if (objects <= objects_per_part) {
        edit([&](Snapshot& model) { change(model, 0, objects); });
    } else {
        edit_copy([&](Snapshot& model) {
            for (std::size_t first = 0; first < objects; first += objects_per_part) {
                base::check_cancelled();
                change(model, first, std::min(objects_per_part, objects - first));
            }
        });
        ++version_;
    }
    uncommitted_ += objects;
}

Hierarchy& LiveModel::edit_hierarchy() {
    ++version_;
    return unshared(model_.hierarchy);
}

void LiveModel::remove(std::span<const ObjectId> objects) {
    std::vector<ObjectId> in_nodes;
    edit(objects.size(), [&](Snapshot& model, std::size_t first, std::size_t count) {
        if (first == 0) in_nodes.clear();
        std::vector<ObjectId> part(objects.begin() + first, objects.begin() + first + count);
        // An object may be listed twice, and so be gone from the copy since an earlier part.
        std::erase_if(part, [&](ObjectId object) {
            return !model.scene.contains(object) && model_.scene.contains(object);
        });
        model.scene.remove(part);
        for (const ObjectId object : part) {
            model.labels.erase(object);
            if (model.hierarchy->node_of(object) != no_node) in_nodes.push_back(object);
        }
    });
    removed_in_nodes_.insert(removed_in_nodes_.end(), in_nodes.begin(), in_nodes.end());
    if (names_ && names_->is_mostly_dead(model_)) names_.reset();
}

void LiveModel::set_name(ObjectId object, const std::string& name) {
    (void)model_.scene.mask(object);  // It throws if there is no such object.
    ++version_;
    if (names_ && names_->is_mostly_dead(model_)) names_.reset();
    if (names_) names_->add(object, name);
    model_.labels.edit(object).name = name;
}

void LiveModel::add_note(const std::string& note) {
    ++version_;
    unshared(model_.notes).push_back(note);
}

void LiveModel::detach_removed() {
    for (const ObjectId object : removed_in_nodes_) edit_hierarchy().attach(object, no_node);
    removed_in_nodes_ = std::vector<ObjectId>();
}

ObjectId LiveModel::find(const std::string& name) {
    if (name.empty()) {
        const std::vector<ObjectId> objects = model_.scene.objects();
        const auto found = std::find_if(objects.begin(), objects.end(), [&](ObjectId object) {
            return model_.labels[object].name.empty();
        });
        return found != objects.end() ? *found : no_object;
    }
    if (names_) return names_->find(model_, name);

    const std::uint64_t seen = version_;
    const Snapshot model = model_.for_results();
    const auto names = [&] {
        const Interruptible interruptible;
        return std::make_shared<NameIndex>(model);
    }();
    if (version_ == seen) names_ = names;
    return names->find(model, name);
}

}  // namespace raypick::python
