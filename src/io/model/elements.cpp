#include "io/model/elements.hpp"

#include <utility>

#include "io/cancellable.hpp"

namespace raypick::io {

void Elements::add(std::span<const std::uint32_t> vertices, std::size_t number) {
    const std::size_t width = kind == ObjectKind::lines ? 2 : 1;
    for (std::size_t i = 0; i + width <= vertices.size(); ++i) {
        for (const std::uint32_t vertex : vertices.subspan(i, width)) corners.push_back(vertex);
        numbers.push_back(static_cast<std::uint32_t>(number));
    }
}

bool MarksMaker::add(Elements elements, std::vector<MarksDraft>& marks) {
    std::vector<std::uint32_t>& corners = elements.corners;
    if (corners.empty()) return false;
    for_each_index(corners.size(), [&](std::size_t i) { used_[corners[i]] = true; });
    MarksDraft made{.kind = elements.kind, .faces = Numbering(std::move(elements.numbers))};
    if (elements.kind == ObjectKind::lines) {
        std::vector<std::uint32_t> kept = subsets_.renumber(corners);
        made.segments.resize(corners.size() / 2);
        for_each_index(made.segments.size(), [&](std::size_t i) {
            made.segments[i] = {corners[2 * i], corners[2 * i + 1]};
        });
        corners = std::move(kept);
    }
    made.positions = gathered(positions_, corners);
    made.vertices = Numbering(std::move(corners));
    marks.push_back(std::move(made));
    return true;
}

void MarksMaker::list_unused(std::size_t begin, std::size_t end, Elements& points) const {
    for_each_index(end - begin, [&](std::size_t i) {
        const auto vertex = static_cast<std::uint32_t>(begin + i);
        if (!used_[vertex]) points.add({&vertex, 1}, vertex);
    });
}

}  // namespace raypick::io
