// Collecting a file's materials as it is read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "raypick/io/model.hpp"

namespace raypick::io {

// All of a file's objects share one list, which must be whole before any of them is given it.
using MaterialNames = std::shared_ptr<const std::vector<std::string>>;

MaterialNames share_names(std::vector<std::string> names);

// Gives the items from `first` on this material. No earlier call may have had a greater `first`.
void start_run(std::vector<MaterialRun>& runs, std::size_t first, std::uint32_t material);

// `face_runs` go by the numbers of a file's faces. The result is for `count` items, whose numbers
// in `faces` never fall.
Materials materials_by_face(const MaterialNames& names, std::span<const MaterialRun> face_runs,
                            const Numbering& faces, std::size_t count);

}  // namespace raypick::io
