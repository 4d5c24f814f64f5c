// What commands report of a model.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "raypick/io/model.hpp"

namespace raypick::cli {

// The names are in the order of the ids, and last as long as the model.
std::vector<std::string_view> object_names(const io::Model& model);

struct PartCounts {
    std::size_t triangles = 0;
    std::size_t segments = 0;
    std::size_t points = 0;

    PartCounts& operator+=(const PartCounts& other);
    [[nodiscard]] std::size_t total() const { return triangles + segments + points; }
    [[nodiscard]] bool has_points_or_lines() const { return segments + points > 0; }
    // Gives such as "2 triangles, 1 point". It leaves out a zero, unless all are.
    [[nodiscard]] std::string text() const;
};

PartCounts count_parts(const Scene& scene, ObjectId object);
// A mesh counts once for each object that shows it, as do points and lines.
PartCounts count_parts(const Scene& scene);

// Prints the note if there are visible points or lines.
void note_points_and_lines(const Scene& scene, std::string_view note);

// Hides them, with a note, as the oracle can check only triangles.
Scene without_points_and_lines(const Scene& scene, unsigned threads);

}  // namespace raypick::cli
