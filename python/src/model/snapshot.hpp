// A model as it was at one moment.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/labels.hpp"
#include "raypick/io/model.hpp"

namespace raypick::python {

// An `io::Model` that copies in constant time: its parts are shared until one copy edits them.
struct Snapshot {
    Scene scene = {};
    Labels labels = {};
    // Results keep a snapshot without these two, or the next edit would have to copy them whole.
    std::shared_ptr<Hierarchy> hierarchy = nullptr;
    std::shared_ptr<std::vector<std::string>> notes = nullptr;

    [[nodiscard]] Snapshot for_results() const { return {scene, labels}; }
};

}  // namespace raypick::python
