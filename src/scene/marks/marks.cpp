#include "scene/marks/marks.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/checks.hpp"
#include "base/rounding.hpp"
#include "bvh/trees/point_tree.hpp"
#include "scene/mesh/bounds.hpp"
#include "scene/mesh/copy_array.hpp"

namespace raypick::detail {
namespace {

template <class T>
std::span<const T> all_of(const base::Buffer<T>& buffer) {
    return {buffer.data(), buffer.size()};
}

float checked_size(float size_px, const char* name) {
    const base::StandardRounding rounding;
    if (size_px > 0 && size_px <= max_size_px) return size_px;
    base::reject(std::string(name) + " is " + base::to_text(size_px) +
                 " pixels: it must be above 0, and at most " + base::to_text(max_size_px));
}

void check_mark_count(std::size_t count, const char* what, std::size_t limit) {
    if (count <= limit) return;
    throw Error(ErrorCode::limit_exceeded, std::to_string(count) + " " + what +
                                               " are over the limit of " + std::to_string(limit));
}

std::shared_ptr<MarkSet> with_positions(const Positions& positions) {
    auto set = std::make_shared<MarkSet>();
    if (const auto* floats = std::get_if<Strided<glm::vec3>>(&positions)) {
        set->float_positions = copy_of(*floats, "positions");
    } else {
        set->double_positions = copy_of(std::get<Strided<glm::dvec3>>(positions), "positions");
    }
    return set;
}

// This goes by the middle of a sample, so that a few far points cannot blur the others' boxes.
glm::dvec3 offset_for(const base::Buffer<glm::dvec3>& positions) {
    constexpr std::size_t most_samples = 256;
    std::array<std::vector<double>, 3> samples;
    for (std::size_t i = 0; i < positions.size(); i += positions.size() / most_samples + 1) {
        const glm::dvec3 size = linear::sizes_of(positions[i]);
        if (!(size.x + size.y + size.z <= max_coordinate)) continue;
        for (int axis = 0; axis < 3; ++axis) samples[axis].push_back(positions[i][axis]);
    }
    Aabb middle;
    for (int axis = 0; axis < 3 && !samples[0].empty(); ++axis) {
        std::vector<double>& values = samples[axis];
        std::sort(values.begin(), values.end());
        middle.min[axis] = values[values.size() / 8];
        middle.max[axis] = values[values.size() - 1 - values.size() / 8];
    }
    return mesh_offset(middle);
}

void measure(MarkSet& set) {
    base::parallel_for(set.mark_count(), 1 << 18, 1, [&](std::size_t begin, std::size_t end) {
        Aabb box = set.bounds;
        for (auto mark = static_cast<std::uint32_t>(begin); mark < end; ++mark) {
            const glm::dvec3 a = set.position(set.ends(mark).x), b = set.position(set.ends(mark).y);
            if (!linear::is_finite(a) || !linear::is_finite(b)) continue;
            for (int axis = 0; axis < 3; ++axis) {
                box.min[axis] = std::min({box.min[axis], a[axis], b[axis]});
                box.max[axis] = std::max({box.max[axis], a[axis], b[axis]});
            }
        }
        set.bounds = box;
    });
    check_coordinates(set.bounds, set.is_lines ? "a segment" : "a point");
    set.offset = offset_for(set.double_positions);
}

std::shared_ptr<const Marks> make_points(const Positions& positions, const PointsOptions& options) {
    const base::StandardRounding rounding;
    const float size_px = checked_size(options.size_px, "the points' size");
    check_mark_count(count_of(positions), "points", max_points);
    const std::shared_ptr<MarkSet> set = with_positions(positions);
    measure(*set);
    const std::size_t count = set->vertex_count();
    const glm::dvec3& offset = set->offset;
    set->tree =
        set->double_positions.size() == 0
            ? bvh::build_point_tree(
                  {reinterpret_cast<const bvh::Float3*>(set->float_positions.data()), count},
                  options.threads)
            : bvh::build_point_tree(
                  {reinterpret_cast<const bvh::Double3*>(set->double_positions.data()), count},
                  {offset.x, offset.y, offset.z}, options.threads);
    return std::make_shared<const Marks>(Marks{set, size_px});
}

std::shared_ptr<const Marks> make_lines(const Positions& vertices,
                                        std::span<const glm::uvec2> segments,
                                        const LinesOptions& options) {
    const base::StandardRounding rounding;
    const float width_px = checked_size(options.width_px, "the lines' width");
    check_mark_count(segments.size(), "segments", max_points);
    check_mark_count(count_of(vertices), "vertices", bvh::no_id);
    const std::shared_ptr<MarkSet> set = with_positions(vertices);
    set->is_lines = true;
    set->segments = copy_of(Strided<glm::uvec2>(segments), "segments");
    for (std::size_t i = 0; i < segments.size(); ++i) {
        const std::uint32_t higher = std::max(set->segments[i].x, set->segments[i].y);
        if (higher < set->vertex_count()) continue;
        throw Error(ErrorCode::out_of_range, "segment " + std::to_string(i) + " has the index " +
                                                 std::to_string(higher) + ", but there are only " +
                                                 std::to_string(set->vertex_count()) + " vertices");
    }
    measure(*set);
    const auto box_of = [&](std::size_t segment) {
        const auto [a, b] = set->stored_ends(static_cast<std::uint32_t>(segment));
        if (!linear::is_finite(a) || !linear::is_finite(b)) return bvh::Box{};
        return bvh::box_holding({std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
                                {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)});
    };
    set->tree = bvh::build_segment_tree(segments.size(), box_of, options.threads);
    return std::make_shared<const Marks>(Marks{set, width_px});
}

glm::dvec3 checked_position(const MarkSet& set, std::size_t number) {
    if (number >= set.vertex_count()) {
        throw Error(ErrorCode::out_of_range, "there is no position " + std::to_string(number) +
                                                 " among " + std::to_string(set.vertex_count()));
    }
    const base::StandardRounding rounding;
    return set.position(number);
}

std::size_t source_bytes_of(const MarkSet& set) {
    return all_of(set.float_positions).size_bytes() + all_of(set.double_positions).size_bytes() +
           all_of(set.segments).size_bytes();
}

}  // namespace
}  // namespace raypick::detail

namespace raypick {

Points::Points(const Positions& positions, const PointsOptions& options)
    : state_(detail::make_points(positions, options)) {}

Points::Points(std::shared_ptr<const detail::Marks> state) : state_(std::move(state)) {}

Points Points::with_size(float size_px) const {
    return Points(std::make_shared<const detail::Marks>(
        detail::Marks{state_->set, detail::checked_size(size_px, "the points' size")}));
}

std::size_t Points::point_count() const { return state_->set->mark_count(); }
float Points::size_px() const { return state_->size_px; }
glm::dvec3 Points::position(std::size_t number) const {
    return detail::checked_position(*state_->set, number);
}
std::span<const glm::vec3> Points::float_positions() const {
    return detail::all_of(state_->set->float_positions);
}
std::span<const glm::dvec3> Points::double_positions() const {
    return detail::all_of(state_->set->double_positions);
}
const Aabb& Points::bounds() const { return state_->set->bounds; }
std::size_t Points::tree_bytes() const { return state_->set->tree.bytes(); }
std::size_t Points::source_bytes() const { return detail::source_bytes_of(*state_->set); }

Lines::Lines(const Positions& vertices, std::span<const glm::uvec2> segments,
             const LinesOptions& options)
    : state_(detail::make_lines(vertices, segments, options)) {}

Lines::Lines(std::shared_ptr<const detail::Marks> state) : state_(std::move(state)) {}

Lines Lines::with_width(float width_px) const {
    return Lines(std::make_shared<const detail::Marks>(
        detail::Marks{state_->set, detail::checked_size(width_px, "the lines' width")}));
}

std::size_t Lines::vertex_count() const { return state_->set->vertex_count(); }
std::size_t Lines::segment_count() const { return state_->set->mark_count(); }
float Lines::width_px() const { return state_->size_px; }
std::span<const glm::uvec2> Lines::segments() const {
    return detail::all_of(state_->set->segments);
}
glm::dvec3 Lines::position(std::size_t number) const {
    return detail::checked_position(*state_->set, number);
}
std::span<const glm::vec3> Lines::float_positions() const {
    return detail::all_of(state_->set->float_positions);
}
std::span<const glm::dvec3> Lines::double_positions() const {
    return detail::all_of(state_->set->double_positions);
}
const Aabb& Lines::bounds() const { return state_->set->bounds; }
std::size_t Lines::tree_bytes() const { return state_->set->tree.bytes(); }
std::size_t Lines::source_bytes() const { return detail::source_bytes_of(*state_->set); }

}  // namespace raypick
