#include "pick/marks/mark_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "pick/object_triangles.hpp"

namespace raypick::detail {
namespace {

struct SlotOrder {
    std::array<int, bvh::node_width> slots;
    std::size_t count = 0;
};

// Depths are not negative, so their bits are in their order.
SlotOrder nearest_first(const bvh::BoxesOnScreen& boxes,
                        const std::array<std::uint32_t, bvh::node_width>& least_ids) {
    std::array<std::uint64_t, bvh::node_width> keys{};
    SlotOrder order{};
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = std::uint64_t{std::bit_cast<std::uint32_t>(boxes.depth[i])} << 32 |
                  least_ids[i] << 3 | i;
        order.count += boxes.depth[i] < infinity ? 1 : 0;
    }
    for (int i = 0; i < bvh::node_width; ++i) {
        std::size_t place = 0;
        for (const std::uint64_t key : keys) place += key < keys[i] ? 1 : 0;
        order.slots[place] = i;
    }
    return order;
}

void prefetch_child(const bvh::KernelTable& kernels, const bvh::MarkTree& tree, bvh::Link link) {
    if (bvh::is_node(link))
        return kernels.prefetch_bytes(&bvh::node_at(tree.memory(), link), sizeof(bvh::Node));
    const bvh::PointLeaf leaf = tree.leaf(link);
    if (leaf.floats != nullptr)
        kernels.prefetch_bytes(leaf.floats, leaf.count * sizeof(bvh::Float3));
    if (leaf.doubles != nullptr)
        kernels.prefetch_bytes(leaf.doubles, leaf.count * sizeof(bvh::Double3));
    kernels.prefetch_bytes(leaf.ids, leaf.count * sizeof *leaf.ids);
}

Fragment stroke_fragment(const StrokePoint& at, std::uint32_t object, std::uint32_t segment) {
    return {static_cast<float>(at.depth), object, segment,
            static_cast<float>(std::clamp(at.along, 0.0, 1.0))};
}

struct PixelVisitor {
    const bvh::KernelTable& kernels;
    glm::vec2 pixel;
    const Fragment& bound;
    base::FunctionRef<void(const Fragment&)> visit;

    [[nodiscard]] bool wants(const bvh::BoxesOnScreen& /*boxes*/, int /*slot*/, float /*radius*/,
                             const Fragment& least) const {
        return least.rank() < bound.rank();
    }

    void take(const Fragment& fragment) const {
        if (fragment.rank() < bound.rank()) visit(fragment);
    }

    void take(const bvh::PointsOnScreen& points, const bvh::PointLeaf& leaf, float radius,
              std::uint32_t object) const {
        for (std::uint64_t rest =
                 kernels.find_covering(points, leaf.count, radius, {pixel.x, pixel.y}, bound.depth);
             rest != 0; rest &= rest - 1) {
            const int i = std::countr_zero(rest);
            take({points.depth[i], object, leaf.ids[i], 0});
        }
    }

    void take(const Stroke& stroke, std::uint32_t object, std::uint32_t segment) const {
        if (const auto at = stroke.cover({pixel.x, pixel.y}))
            take(stroke_fragment(*at, object, segment));
    }
};

// The canvas is cleared only once something reaches it, as most have nothing in a scene of faces.
struct CanvasVisitor {
    const bvh::KernelTable& kernels;
    bvh::Canvas& canvas;
    base::FunctionRef<void(bvh::Canvas&)> set_depths;
    bool is_ready = false;

    void make_ready() {
        if (std::exchange(is_ready, true)) return;
        for (int y = 0; y < canvas.height; ++y) {
            std::ranges::fill(canvas.depth[y], -1.0f);
            std::ranges::fill(canvas.object[y], bvh::no_id);
            std::ranges::fill(canvas.index[y], bvh::no_id);
        }
        set_depths(canvas);
    }

    [[nodiscard]] bool wants(const bvh::BoxesOnScreen& boxes, int slot, float radius,
                             const Fragment& least) const {
        return !is_ready || kernels.may_show(canvas, boxes, slot, radius,
                                             {least.depth, least.object, least.mark});
    }

    void take(const bvh::PointsOnScreen& points, const bvh::PointLeaf& leaf, float radius,
              std::uint32_t object) {
        make_ready();
        kernels.splat_points(canvas, points, leaf, radius, object);
    }

    void take(const Stroke& stroke, std::uint32_t object, std::uint32_t segment) {
        // This gives the whole numbers within a range, counted from `start` and below `count`.
        const auto within = [](double low, double high, int start, int count) {
            return std::pair(
                static_cast<int>(std::ceil(std::clamp(low - start, 0.0, 1.0 * count))),
                static_cast<int>(std::floor(std::clamp(high - start, -1.0, count - 1.0))));
        };
        const double reach = bvh::reach_on(canvas, static_cast<float>(stroke.radius));
        const auto [top, bottom] =
            within(std::min(stroke.a.pixel.y, stroke.b.pixel.y) - reach,
                   std::max(stroke.a.pixel.y, stroke.b.pixel.y) + reach, canvas.top, canvas.height);
        for (int y = top; y <= bottom; ++y) {
            const auto [low, high] = stroke.span_in(canvas.top + y, reach);
            const auto [left, right] = within(low, high, canvas.left, canvas.width);
            for (int x = left; x <= right; ++x) {
                const auto at = stroke.cover({canvas.left + x, canvas.top + y});
                if (!at) continue;
                make_ready();
                if (!std::exchange(canvas.has_strokes, true))
                    std::ranges::for_each(canvas.along,
                                          [](auto& row) { std::ranges::fill(row, 0.0f); });
                const Fragment fragment = stroke_fragment(*at, object, segment);
                if (!(fragment.rank() < fragment_at(canvas, x, y).rank())) continue;
                std::tie(canvas.depth[y][x], canvas.object[y][x], canvas.index[y][x],
                         canvas.along[y][x]) = fragment.rank();
            }
        }
    }
};

float greatest_radius(const MarkLevel& level, const WhichMarks& which) {
    return std::max(which.points ? level.largest_point : 0, which.lines ? level.widest_line : 0) /
           2;
}

}  // namespace

void MarkSearch::enter_top_level(const WhichMarks& which) {
    if (std::exchange(is_in_top_level_, true)) return;
    const MarkLevel& level = call_.state.marks;
    projector_.enter(world_from_top(level.world), level.world.box, greatest_radius(level, which));
}

template <class Visitor>
void MarkSearch::walk_object(const Marks& marks, std::uint32_t object, bvh::Link link,
                             Visitor& visitor) {
    cancel_check_.step();
    const bvh::MarkTree& tree = marks.set->tree;
    const float radius = marks.size_px / 2;
    if (bvh::is_node(link)) {
        const bvh::Node& node = bvh::node_at(tree.memory(), link);
        const auto& least_ids = tree.least_ids[bvh::offset_of(link) / sizeof node];
        bvh::BoxesOnScreen boxes;
        projector_.project(node, boxes);
        const SlotOrder order = nearest_first(boxes, least_ids);
        if (order.count > 0) prefetch_child(visitor.kernels, tree, node.children[order.slots[0]]);
        for (std::size_t i = 0; i < order.count; ++i) {
            const int slot = order.slots[i];
            if (i + 1 < order.count)
                prefetch_child(visitor.kernels, tree, node.children[order.slots[i + 1]]);
            if (visitor.wants(boxes, slot, radius, {boxes.depth[slot], object, least_ids[slot], 0}))
                walk_object(marks, object, node.children[slot], visitor);
        }
        return;
    }
    const bvh::PointLeaf leaf = tree.leaf(link);
    if (!marks.set->is_lines) {
        bvh::PointsOnScreen points;
        projector_.project(leaf, points);
        return visitor.take(points, leaf, radius, object);
    }
    for (const std::uint32_t segment : std::span(leaf.ids, leaf.count)) {
        const auto [a, b] = marks.set->stored_ends(segment);
        projector_.for_each_stroke(
            a, b, [&](const Stroke& stroke) { visitor.take(stroke, object, segment); });
    }
}

template <class Visitor>
void MarkSearch::walk_top_level(bvh::Link link, const WhichMarks& which, Visitor& visitor) {
    cancel_check_.step();
    if (!bvh::is_node(link)) {
        const std::uint32_t index = bvh::instance_index(link);
        const Object& object = call_.state.objects[index];
        const MarkSet& set = *object.marks->set;
        if ((object.mask & call_.query.mask) == 0 || (object.mask & which.layers) == 0 ||
            !(set.is_lines ? which.lines : which.points))
            return;
        glm::dmat4 world_from_stored = object.transform;
        world_from_stored[3] = plane_from(vector_of(call_.state.objects.instance(index).anchor), 1);
        projector_.enter(world_from_stored, set.tree.box, object.marks->size_px / 2);
        is_in_top_level_ = false;
        return walk_object(*object.marks, index, set.tree.root, visitor);
    }
    enter_top_level(which);
    const bvh::Node& node = bvh::node_at(call_.state.marks.world.tree, link);
    bvh::BoxesOnScreen boxes;
    projector_.project(node, boxes);
    const SlotOrder order = nearest_first(boxes, {});
    for (std::size_t i = 0; i < order.count; ++i) {
        const int slot = order.slots[i];
        // An object's own depths round in another way than the top level's.
        const Fragment least{boxes.depth[slot] * (1 - 0x1p-20f), 0, 0, 0};
        if (visitor.wants(boxes, slot, greatest_radius(call_.state.marks, which), least))
            walk_top_level(node.children[slot], which, visitor);
    }
}

template <class Visitor>
void MarkSearch::walk_scene(const WhichMarks& which, Visitor& visitor) {
    const MarkLevel& level = call_.state.marks;
    is_in_top_level_ = false;
    if (!level.empty() && greatest_radius(level, which) > 0)
        walk_top_level(level.world.root, which, visitor);
}

void MarkSearch::for_each(glm::vec2 pixel, const WhichMarks& which, const Fragment& bound,
                          base::FunctionRef<void(const Fragment&)> visit) {
    projector_.set_window({pixel.x, pixel.y}, {0, 0});
    PixelVisitor visitor{*call_.route.kernels, pixel, bound, visit};
    walk_scene(which, visitor);
}

Fragment MarkSearch::front(glm::vec2 pixel, const WhichMarks& which, float most_depth,
                           base::FunctionRef<bool(const Fragment&)> accept) {
    Fragment best{.depth = most_depth};
    for_each(pixel, which, best, [&](const Fragment& fragment) {
        if (accept(fragment)) best = fragment;
    });
    return best;
}

const bvh::Canvas* MarkSearch::draw(glm::ivec2 first, glm::ivec2 last, const WhichMarks& which,
                                    base::FunctionRef<void(bvh::Canvas&)> set_depths) {
    if (!canvas_) canvas_ = std::make_unique_for_overwrite<bvh::Canvas>();
    canvas_->has_strokes = false;
    canvas_->left = first.x;
    canvas_->top = first.y;
    canvas_->width = last.x - first.x + 1;
    canvas_->height = last.y - first.y + 1;
    projector_.set_window({(first.x + last.x) / 2.0, (first.y + last.y) / 2.0},
                          {(last.x - first.x) / 2.0, (last.y - first.y) / 2.0});
    CanvasVisitor visitor{*call_.route.kernels, *canvas_, set_depths};
    walk_scene(which, visitor);
    return visitor.is_ready ? canvas_.get() : nullptr;
}

const bvh::Canvas* MarkSearch::draw(std::span<const glm::vec2> pixels,
                                    std::span<const std::size_t> rows, const WhichMarks& which,
                                    base::FunctionRef<float(std::size_t row)> most_depth) {
    glm::ivec2 first(max_image_side), last(0);
    for (const std::size_t row : rows) {
        const glm::ivec2 pixel(pixels[row]);
        first = {std::min(first.x, pixel.x), std::min(first.y, pixel.y)};
        last = {std::max(last.x, pixel.x), std::max(last.y, pixel.y)};
    }
    return draw(first, last, which, [&](bvh::Canvas& canvas) {
        for (const std::size_t row : rows) {
            const glm::ivec2 pixel(pixels[row]);
            float& depth = canvas.depth[pixel.y - first.y][pixel.x - first.x];
            depth = std::max(depth, most_depth(row));
        }
    });
}

}  // namespace raypick::detail
