// What a Python scene holds.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "raypick/io/model.hpp"

namespace raypick::python {

// An `io::Model` that copies in constant time: its parts are shared until one copy edits them.
//
// Edits and copies are made with the GIL held, and all work without it is on a copy. So threads
// need no lock of ours, and a fork cannot leave one held.
struct SharedModel {
    Scene scene = {};
    std::shared_ptr<io::Model> labels = std::make_shared<io::Model>();  // Its sources and notes.
    std::shared_ptr<Hierarchy> hierarchy = std::make_shared<Hierarchy>();

    // Objects edited, in all and as of the last commit.
    std::size_t edit_count = 0;
    std::size_t committed_count = 0;

    Scene& edit_scene(std::size_t objects) {
        edit_count += objects;
        return scene;
    }

    // Commits the edits, and returns a copy to query. Results keep their copy, and one that had the
    // hierarchy would make the next edit of that copy it whole.
    SharedModel snapshot(bool with_hierarchy);
};

template <class T>
T& unshared(std::shared_ptr<T>& part) {
    if (part.use_count() > 1) part = std::make_shared<T>(*part);
    return *part;
}

}  // namespace raypick::python
