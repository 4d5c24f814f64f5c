#include "io/model/material_runs.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/cancel.hpp"

namespace raypick::io {

MaterialNames share_names(std::vector<std::string> names) {
    return std::make_shared<const std::vector<std::string>>(std::move(names));
}

void start_run(std::vector<MaterialRun>& runs, std::size_t first, std::uint32_t material) {
    if (!runs.empty() && runs.back().first_triangle == first) runs.pop_back();
    if (material != (runs.empty() ? no_material : runs.back().material))
        runs.push_back({static_cast<std::uint32_t>(first), material});
}

Materials materials_by_face(const MaterialNames& names, std::span<const MaterialRun> face_runs,
                            const Numbering& faces, std::size_t count) {
    if (face_runs.empty()) return {};
    const std::span<const std::uint32_t> table = faces.table();
    std::vector<MaterialRun> runs;
    base::CancelCheck cancel;
    for (std::size_t item = 0; item < count; cancel.step()) {
        const auto next = std::ranges::upper_bound(
            face_runs, faces[static_cast<std::uint32_t>(item)], {}, &MaterialRun::first_triangle);
        start_run(runs, item, next == face_runs.begin() ? no_material : std::prev(next)->material);
        if (next == face_runs.end()) break;
        item = table.empty()
                   ? next->first_triangle - faces[0]
                   : std::ranges::lower_bound(table, next->first_triangle) - table.begin();
    }
    return {names, runs};
}

}  // namespace raypick::io
