#include "raypick/select.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/access.hpp"
#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "base/sort/counting_sort.hpp"
#include "batch/row_call.hpp"
#include "batch/trace.hpp"
#include "pick/camera/camera_state.hpp"
#include "pick/marks/discs.hpp"
#include "pick/marks/painter.hpp"
#include "pick/screen/region_tests.hpp"
#include "pick/visibility/sight_lines.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {
namespace {

// When objects are selected, every item's triangle is 0.
using Selection = std::vector<SelectedTriangle>;

std::uint64_t key_of(const SelectedTriangle& item) {
    return std::uint64_t{static_cast<std::uint32_t>(item.object)} << 32 | item.triangle;
}

// Gives the items of all the parts in order, each once. This is a radix sort: a selection can have
// millions of items, and comparing them would take far longer than finding them.
Selection sorted_union(std::vector<Selection>& parts, unsigned threads) {
    std::vector<std::size_t> starts{0};
    for (const Selection& part : parts) starts.push_back(starts.back() + part.size());
    const std::size_t count = starts.back();
    base::Buffer<SelectedTriangle> items(count);
    std::atomic<std::uint64_t> used_bits = 0;
    base::parallel_for(parts.size(), 1, count > 1 << 16 ? threads : 1,
                       [&](std::size_t i, std::size_t /*end*/) {
                           std::uint64_t used = 0;
                           for (const SelectedTriangle& item : parts[i]) used |= key_of(item);
                           used_bits |= used;
                           std::ranges::copy(std::exchange(parts[i], {}), items.data() + starts[i]);
                       });

    if (!std::is_sorted(items.data(), items.data() + count)) {
        constexpr unsigned digit_bits = 11;
        constexpr std::uint64_t digits = 1 << digit_bits;
        base::Buffer<SelectedTriangle> sorted(count);
        for (std::uint64_t rest = used_bits; rest != 0;) {
            const int shift = std::countr_zero(rest);
            counting_sort(
                count, digits, threads,
                [&](std::size_t i) {
                    return static_cast<std::size_t>((key_of(items[i]) >> shift) % digits);
                },
                [&](std::size_t i, std::size_t place) { sorted[place] = items[i]; });
            std::swap(items, sorted);
            rest &= ~((digits - 1) << shift);
        }
    }
    Selection all;
    base::reserve_large(all, count);
    all.assign(items.data(), std::unique(items.data(), items.data() + count));
    return all;
}

// Runs `find(begin, end, found)` over [0, count) on the job's threads, and gives all that was found
// in order, each once.
Selection find_in_parallel(const SelectionJob& job, std::size_t count, std::size_t grain,
                           base::FunctionRef<void(std::size_t, std::size_t, Selection&)> find) {
    std::vector<Selection> parts((count + grain - 1) / grain);
    base::parallel_for(count, grain, job.threads, [&](std::size_t begin, std::size_t end) {
        Selection found;
        find(begin, end, found);
        parts[begin / grain] = std::move(found);
    });
    return sorted_union(parts, job.threads);
}

// The pixel centres in the region, out of those from `first` to `last`, both included.
std::vector<glm::vec2> pixels_in(const Outline& outline, glm::ivec2 first, glm::ivec2 last) {
    constexpr int tile = 16;
    std::vector<glm::vec2> pixels;
    for (int top = first.y; top <= last.y; top += tile) {
        for (int left = first.x; left <= last.x; left += tile) {
            const int right = std::min(left + tile - 1, last.x);
            const int bottom = std::min(top + tile - 1, last.y);
            const Overlap overlap = outline.overlap(grown({{left, top}, {right, bottom}}, 0.25));
            if (overlap == Overlap::none) continue;
            for (int y = top; y <= bottom; ++y) {
                for (int x = left; x <= right; ++x) {
                    if (overlap == Overlap::all || outline.contains({x, y}))
                        pixels.emplace_back(x, y);
                }
            }
        }
    }
    return pixels;
}

void pick_into(const SelectionJob& job, std::span<const glm::vec2> pixels, Selection& found) {
    RowCall picks(job.call, job.row);
    std::vector<Hit> hits(pixels.size());
    picks.call.job.hits = for_kernels(hits.data());
    trace_rows(picks.call, {grid_of(job.camera), for_kernels(pixels.data())}, 0, pixels.size());
    paint_marks(picks.call, job.camera, pixels, hits);
    for (const Hit& hit : hits) {
        const SelectedTriangle item{hit.object, job.triangles ? hit.triangle : 0};
        const bool is_item = hit && item.triangle != cap_triangle;
        if (is_item && (found.empty() || found.back() != item)) found.push_back(item);
    }
}

Selection find_visible(const SelectionJob& job) {
    const ScreenBox& bounds = job.outline.bounds();
    const double left = std::max(std::ceil(bounds.lo.x), 0.0);
    const double top = std::max(std::ceil(bounds.lo.y), 0.0);
    const double right = std::min(std::floor(bounds.hi.x), job.camera.width() - 1.0);
    const double bottom = std::min(std::floor(bounds.hi.y), job.camera.height() - 1.0);
    if (left > right || top > bottom) return {};

    constexpr int block = 128;
    const glm::ivec2 first(left, top);
    const glm::ivec2 last(right, bottom);
    const std::size_t columns = static_cast<std::size_t>(last.x - first.x) / block + 1;
    const std::size_t count = columns * (static_cast<std::size_t>(last.y - first.y) / block + 1);
    return find_in_parallel(job, count, 1, [&](std::size_t i, std::size_t, Selection& found) {
        const glm::ivec2 from(first.x + static_cast<int>(i % columns) * block,
                              first.y + static_cast<int>(i / columns) * block);
        const glm::ivec2 to(std::min(from.x + block - 1, last.x),
                            std::min(from.y + block - 1, last.y));
        pick_into(job, pixels_in(job.outline, from, to), found);
    });
}

Selection find_touching_objects(const SelectionJob& job) {
    const std::vector<ObjectId> objects = RegionTests(job).candidates();
    const auto find = [&](std::size_t begin, std::size_t end, Selection& found) {
        RegionTests tests(job);
        for (std::size_t i = begin; i < end; ++i) {
            tests.enter(objects[i]);
            tests.find(false, [&](std::uint32_t /*triangle*/) {
                found.push_back({objects[i], 0});
                return false;
            });
        }
    };
    return find_in_parallel(job, objects.size(), 64, find);
}

struct Subtree {
    ObjectId object;
    bvh::Link root;
};

// Splits a large mesh, so that one object can keep many threads busy.
void add_subtrees(const std::byte* tree, const Subtree& whole, std::size_t triangles,
                  std::vector<Subtree>& parts) {
    constexpr std::size_t few_triangles = 1 << 14;
    if (triangles <= few_triangles || !bvh::is_node(whole.root)) return parts.push_back(whole);
    for (const bvh::Link child : bvh::node_at(tree, whole.root).children) {
        if (child == bvh::no_link) continue;
        add_subtrees(tree, {whole.object, child}, triangles / bvh::node_width, parts);
    }
}

std::vector<Subtree> subtrees_of(const SelectionJob& job, const std::vector<ObjectId>& objects) {
    std::vector<Subtree> parts;
    for (const ObjectId object : objects) {
        const ObjectTriangles whole =
            triangles_of(job.call.scene, object, job.call.query.bounds_only);
        const std::size_t count = whole.marks != nullptr
                                      ? whole.marks->mark_count()
                                      : job.call.scene.mesh(object).triangle_count();
        add_subtrees(whole.tree, {object, whole.root}, count, parts);
    }
    return parts;
}

// Gives those of the items whose centres are visible.
void keep_visible(const SelectionJob& job, const Selection& items,
                  std::span<const glm::dvec3> centres, Selection& found) {
    std::vector<std::uint8_t> visible(items.size());
    // A box's centres lie on it, and contacts mean nothing to boxes.
    const auto hides = [&](std::size_t i, const bvh::Hit& hit) {
        if (hit.triangle == no_triangle && ObjectId{hit.object} == items[i].object) return false;
        return job.call.job.conditions == nullptr || job.call.job.conditions->stop_at(job.row, hit);
    };
    const bvh::Conditions conditions{.filter = hides};
    const bool is_plain = job.call.job.conditions == nullptr && !job.call.query.bounds_only;
    const Call sight(job.call, is_plain ? nullptr : &conditions);
    find_visible_points(sight, job.camera, centres, 0, visible);
    hide_behind_discs(sight, job.camera, centres, visible);
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (visible[i] != 0 && (found.empty() || found.back() != items[i]))
            found.push_back(items[i]);
    }
}

// Adds to what the pixels have seen all that has a visible centre.
Selection with_visible_centres(const SelectionJob& job, const Selection& seen) {
    constexpr std::size_t most_waiting = 1 << 16;

    std::vector<ObjectId> objects = RegionTests(job).candidates();
    if (!job.triangles)
        std::erase_if(objects, [&](ObjectId object) {
            return std::binary_search(seen.begin(), seen.end(), SelectedTriangle{object, 0});
        });
    // Searching the list for each triangle would cost more than its ray does. This hash table loses
    // the items that collide, and those only get a ray that they do not need.
    std::vector<std::uint64_t> table(std::bit_ceil(seen.size() + 1), ~std::uint64_t{0});
    const auto slot_of = [&](std::uint64_t key) {
        return static_cast<std::size_t>(key + (key >> 32) * 0x9e3779b9) & (table.size() - 1);
    };
    for (const SelectedTriangle& item : seen) table[slot_of(key_of(item))] = key_of(item);

    const std::vector<Subtree> parts = subtrees_of(job, objects);
    const auto find = [&](std::size_t begin, std::size_t end, Selection& found) {
        RegionTests tests(job);
        Selection items;
        std::vector<glm::dvec3> centres;
        for (std::size_t i = begin; i < end; ++i) {
            tests.enter(parts[i].object, parts[i].root);
            const auto item_of = [&](std::uint32_t triangle) {
                return SelectedTriangle{parts[i].object, job.triangles ? triangle : 0};
            };
            const auto is_unseen = [&](std::uint32_t triangle) {
                const std::uint64_t key = key_of(item_of(triangle));
                return table[slot_of(key)] != key;
            };
            tests.find_centres(is_unseen, [&](std::uint32_t triangle, const glm::dvec3& centre) {
                items.push_back(item_of(triangle));
                centres.push_back(centre);
            });
            if (i + 1 < end && items.size() < most_waiting) continue;
            keep_visible(job, items, centres, found);
            items.clear();
            centres.clear();
        }
    };
    const Selection more = find_in_parallel(job, parts.size(), parts.size() / 64 + 1, find);
    Selection all;
    base::reserve_large(all, seen.size() + more.size());
    std::set_union(seen.begin(), seen.end(), more.begin(), more.end(), std::back_inserter(all));
    return all;
}

Selection find_triangles_through(const SelectionJob& job, bool wholly_inside) {
    const std::vector<Subtree> parts = subtrees_of(job, RegionTests(job).candidates());
    const auto find = [&](std::size_t begin, std::size_t end, Selection& found) {
        RegionTests tests(job);
        for (std::size_t i = begin; i < end; ++i) {
            tests.enter(parts[i].object, parts[i].root);
            tests.find(wholly_inside, [&](std::uint32_t triangle) {
                found.push_back({parts[i].object, triangle});
                return true;
            });
        }
    };
    return find_in_parallel(job, parts.size(), parts.size() / 256 + 1, find);
}

Selection keep_wholly_inside(const SelectionJob& job, const Selection& items) {
    const auto find = [&](std::size_t begin, std::size_t end, Selection& found) {
        RegionTests tests(job);
        for (std::size_t i = begin; i < end; ++i) {
            const auto [object, triangle] = items[i];
            if (i == begin || object != items[i - 1].object) tests.enter(object);
            if (job.triangles ? tests.holds(triangle) : tests.holds_object()) {
                found.push_back({object, triangle});
            }
        }
    };
    return find_in_parallel(job, items.size(), job.triangles ? 4096 : 16, find);
}

Selection select_in_region(const SelectionJob& job, const SelectOptions& options) {
    if (job.outline.bounds().lo.x > job.outline.bounds().hi.x) return {};
    if (options.through && job.triangles) return find_triangles_through(job, options.wholly_inside);
    Selection found = options.through ? find_touching_objects(job) : find_visible(job);
    if (options.subpixel && !options.through) found = with_visible_centres(job, found);
    return options.wholly_inside ? keep_wholly_inside(job, found) : found;
}

std::vector<Selection> select_in_regions(const Scene& scene, const Camera& camera,
                                         std::span<const Region> regions,
                                         const SelectOptions& options, const Query& query,
                                         bool triangles) {
    const Call call(scene, query, regions.size(), "regions");
    if (triangles) call.need_triangles("select_triangles");
    if (options.through) need_no_lens(camera, "a selection with `through`");
    if (options.wholly_inside) need_no_lens(camera, "a selection with `wholly_inside`");

    // The threads share out the regions if there are plenty, and otherwise each region's work.
    const bool by_region = regions.size() >= std::size_t{4} * base::thread_count(query.threads);
    std::vector<Selection> selections(regions.size());
    const auto run = [&](std::size_t i, std::size_t /*end*/) {
        const unsigned threads = by_region ? 1 : query.threads;
        const Outline& outline = *Access::state(regions[i]);
        selections[i] = select_in_region({call, i, camera, outline, triangles, threads}, options);
    };
    base::parallel_for(regions.size(), 1, by_region ? query.threads : 1, run);
    return selections;
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

std::vector<ObjectId> select_objects(const Scene& scene, const Camera& camera, const Region& region,
                                     const SelectOptions& options, const Query& query) {
    return select_objects(scene, camera, std::span(&region, 1), options, query).items;
}

Lists<ObjectId> select_objects(const Scene& scene, const Camera& camera,
                               std::span<const Region> regions, const SelectOptions& options,
                               const Query& query) {
    Lists<ObjectId> lists;
    for (const auto& row :
         detail::select_in_regions(scene, camera, regions, options, query, false)) {
        for (const SelectedTriangle& item : row) lists.items.push_back(item.object);
        lists.offsets.push_back(lists.items.size());
    }
    return lists;
}

std::vector<SelectedTriangle> select_triangles(const Scene& scene, const Camera& camera,
                                               const Region& region, const SelectOptions& options,
                                               const Query& query) {
    return std::move(
        detail::select_in_regions(scene, camera, {&region, 1}, options, query, true)[0]);
}

Lists<SelectedTriangle> select_triangles(const Scene& scene, const Camera& camera,
                                         std::span<const Region> regions,
                                         const SelectOptions& options, const Query& query) {
    Lists<SelectedTriangle> lists;
    for (const auto& row :
         detail::select_in_regions(scene, camera, regions, options, query, true)) {
        lists.items.insert(lists.items.end(), row.begin(), row.end());
        lists.offsets.push_back(lists.items.size());
    }
    return lists;
}

}  // namespace raypick
