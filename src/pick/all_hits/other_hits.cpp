#include "pick/all_hits/other_hits.hpp"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "batch/lists.hpp"
#include "batch/section_caps.hpp"
#include "pick/all_hits/merge_hits.hpp"
#include "pick/marks/painter.hpp"

namespace raypick::detail {
namespace {

// `make_finder()` gives one thread's `find(row, hits)`, which appends a row's other hits.
template <class MakeFinder>
void merge_others(const Call& call, std::size_t max_hits, Lists<Hit>& lists,
                  const MakeFinder& make_finder) {
    constexpr std::size_t grain = 256;
    Lists<Hit> merged;
    merged.offsets.resize(lists.offsets.size());
    std::vector<std::vector<Hit>> parts((lists.size() + grain - 1) / grain);
    base::parallel_for(lists.size(), grain, call.threads, [&](std::size_t begin, std::size_t end) {
        auto find = make_finder();
        std::vector<Hit> part;
        for (std::size_t row = begin; row < end; ++row) {
            const std::size_t start = part.size();
            part.insert(part.end(), lists[row].begin(), lists[row].end());
            find(row, part);
            merged.offsets[row + 1] =
                std::min(sort_without_repeats(std::span(part).subspan(start)), max_hits);
            part.resize(start + merged.offsets[row + 1]);
        }
        parts[begin / grain] = std::move(part);
    });
    join_parts(parts, merged);
    lists = std::move(merged);
}

// Through a lens, several pieces of one segment may cover a pixel.
void keep_first_of_each(std::vector<Fragment>& fragments, std::size_t most) {
    std::ranges::sort(fragments, {}, [](const Fragment& f) {
        return std::tuple(f.object, f.mark, f.depth, f.along);
    });
    const auto are_one_mark = [](const Fragment& a, const Fragment& b) {
        return a.object == b.object && a.mark == b.mark;
    };
    fragments.erase(std::unique(fragments.begin(), fragments.end(), are_one_mark), fragments.end());
    if (fragments.size() < most) return;
    std::ranges::sort(fragments, {}, &Fragment::rank);
    fragments.resize(most);
}

void append_marks(const Call& call, MarkSearch& search, const Painter::Pixel& pixel,
                  std::size_t max_hits, std::vector<Hit>& hits) {
    std::vector<Fragment> fragments;
    Fragment bound;
    search.for_each(pixel.place, {}, bound, [&](const Fragment& fragment) {
        if (call.stops_at(pixel.row, search.hit_of(fragment, pixel.ray)))
            fragments.push_back(fragment);
        if (fragments.size() / 2 < max_hits) return;
        keep_first_of_each(fragments, max_hits);
        if (fragments.size() == max_hits) bound = fragments.back();
    });
    keep_first_of_each(fragments, max_hits);
    for (const Fragment& fragment : fragments) hits.push_back(search.hit_of(fragment, pixel.ray));
}

}  // namespace

void add_other_hits(const Call& call, std::span<const Ray> rays, std::size_t max_hits,
                    Lists<Hit>& lists) {
    if (!call.has_caps() || max_hits == 0) return;
    merge_others(call, max_hits, lists, [&] {
        return [&](std::size_t row, std::vector<Hit>& hits) {
            append_caps(call, *for_kernels(&rays[row]), row, hits);
        };
    });
}

void add_other_hits(const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
                    std::size_t max_hits, Lists<Hit>& lists) {
    if ((!call.has_caps() && call.state.marks.empty()) || max_hits == 0) return;
    merge_others(call, max_hits, lists, [&] {
        return [&, search = MarkSearch(call, camera)](std::size_t row,
                                                      std::vector<Hit>& hits) mutable {
            const bvh::Ray ray = ray_of_pixel(call, camera, pixels[row]);
            if (!is_drawn(ray)) return;
            if (call.has_caps()) append_caps(call, ray, row, hits);
            append_marks(call, search, {pixels[row], ray, row, {}}, max_hits, hits);
        };
    });
}

}  // namespace raypick::detail
