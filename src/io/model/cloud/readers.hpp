// The formats that hold nothing but points.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "io/model/draft.hpp"

namespace raypick::io {

inline constexpr std::string_view las_signature = "LASF";

Draft read_las(const InputFile& file);
Draft read_xyz(const InputFile& file);

inline Draft draft_of_points(const InputFile& file, std::vector<glm::dvec3> points) {
    Draft draft;
    draft.note_marks(points.size(), "point", "points");
    draft.read_marks(file, [&] {
        LoneMarks& lone = draft.lone_marks.emplace_back(LoneMarks{file.default_name()});
        lone.marks.push_back({.positions = std::move(points)});
    });
    return draft;
}

}  // namespace raypick::io
