#include "pick/marks/projector.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "pick/object_triangles.hpp"

namespace raypick::detail {
namespace {

// Through a lens, a segment is halved until its pieces are this short, and so as good as straight.
// One that leaves the view, or crosses a panorama's seam, is given up when it is far shorter.
constexpr double longest_piece_px = 4;
constexpr double shortest_piece_px = 0x1p-8;
constexpr int most_piece_halvings = 60;

double value_of(const bvh::AffineFunction& f, const glm::dvec3& p) {
    return value_at({f[0], f[1], f[2], f[3]}, p);
}

// This is the part of a segment that is left, as weights of its second end.
struct KeptPart {
    double from = 0, to = 1;

    void keep_above(double at_a, double at_b) {
        if (at_a < 0) from = std::max(from, at_b < 0 ? 2 : at_a / (at_a - at_b));
        if (at_b < 0 && at_a >= 0) to = std::min(to, at_a / (at_a - at_b));
    }
};

}  // namespace

MarkProjector::MarkProjector(const Call& call, const Camera& camera)
    : depths(camera),
      kernels_(*call.route.kernels),
      projection_(projection_of(camera)),
      lens_(lens_of(camera)),
      sections_(Clipper::Kind::section, call.query.section_planes),
      clips_(Clipper::Kind::view, {}) {
    if (lens_ != nullptr) lens_distance_.emplace(*lens_);
    if (lens_ == nullptr || !lens_->is_radial())
        clips_.reset(std::array{projection_.near_plane, projection_.far_plane});
}

void MarkProjector::set_window(const glm::dvec2& middle, const glm::dvec2& half) {
    middle_ = middle;
    half_ = half;
    if (lens_distance_) lens_distance_->measure_from(middle);
}

void MarkProjector::enter(const glm::dmat4& world_from_local, const bvh::Box& box, float radius) {
    eye_from_local_ = seen_from(projection_.eye, world_from_local);
    radius_ = radius;
    sections_.enter(world_from_local);
    clips_.enter(eye_from_local_);
    cuts_.clear();
    sections_.append_cuts(box, cuts_);
    clips_.append_cuts(box, cuts_);

    // A point's value and a box's each come from under 8 roundings of terms of these sizes.
    const auto error_of = [&](const Plane& f) {
        return 0x1p-48 * value_at(sizes_of(f), largest_sizes_in(box));
    };
    const Plane x = pulled_back(projection_.x, eye_from_local_);
    const Plane y = pulled_back(projection_.y, eye_from_local_);
    const Plane depth = pulled_back(depths.plane(), eye_from_local_);
    const double w_error = projection_.parallel ? 0x1p-48 : error_of(depth);
    view_ = {for_kernels(x),
             for_kernels(y),
             for_kernels(depth),
             projection_.parallel || lens_ != nullptr,
             error_of(x) + error_of(y) + (projection_.width + projection_.height) * w_error,
             error_of(depth),
             cuts_.data(),
             cuts_.size()};
}

void MarkProjector::project(const bvh::Node& node, bvh::BoxesOnScreen& boxes) const {
    kernels_.project_boxes(view_, middle_.x, middle_.y, node, boxes);
    if (lens_ == nullptr) {
        const auto gap = [&](int axis, int slot) {
            return std::max(std::max(boxes.low[axis][slot], -boxes.high[axis][slot]) -
                                static_cast<float>(half_[axis]),
                            0.0f);
        };
        const float reach = bvh::reach_of(
            radius_, static_cast<float>(std::max(middle_.x + half_.x, middle_.y + half_.y)));
        for (int i = 0; i < bvh::node_width; ++i)
            boxes.depth[i] = gap(0, i) * gap(0, i) + gap(1, i) * gap(1, i) > reach * reach
                                 ? infinity
                                 : boxes.depth[i];
        return;
    }
    for (int i = 0; i < bvh::node_width; ++i) {
        if (boxes.depth[i] == infinity) continue;
        const bvh::Box box = bvh::child_box(node, i);
        boxes.low[0][i] = boxes.low[1][i] = -infinity;
        boxes.high[0][i] = boxes.high[1][i] = infinity;
        // A straight piece may stray a little from the curve that it stands for.
        if (lens_distance_->to_box(box, eye_from_local_) >
            linear::length({half_.x, half_.y, 0}) + radius_ + longest_piece_px / 2) {
            boxes.depth[i] = infinity;
        } else if (lens_->is_radial()) {
            const Aabb around =
                Aabb{vector_of(box.lo), vector_of(box.hi)}.transformed(eye_from_local_);
            const auto gap = [&](int axis) {
                return std::max({around.min[axis], -around.max[axis], 0.0});
            };
            boxes.depth[i] =
                static_cast<float>(linear::length({gap(0), gap(1), gap(2)}) * (1 - 0x1p-20));
        } else {
            boxes.depth[i] *= 1 - 0x1p-20f;
        }
    }
}

MarkProjector::LensPoint MarkProjector::through_lens(const glm::dvec3& from_eye,
                                                     double along) const {
    const glm::dvec2 pixel = lens_->pixel_of(from_eye).value_or(glm::dvec2(infinity));
    const double depth = depths.depth_of(from_eye);
    return {
        from_eye, {pixel, depth, along}, lens_->outside_bits(pixel, depth) | (depth > 0 ? 0U : 1U)};
}

void MarkProjector::project(const bvh::PointLeaf& leaf, bvh::PointsOnScreen& points) const {
    kernels_.project_points(view_, leaf, points);
    if (lens_ == nullptr) return;
    for (unsigned i = 0; i < leaf.count; ++i) {
        if (points.x[i] == infinity) continue;
        const LensPoint point = through_lens(
            linear::transform_point(eye_from_local_, vector_of(bvh::point_in(leaf, i))), 0);
        points.x[i] = point.outside == 0 ? static_cast<float>(point.seen.pixel.x) : infinity;
        points.y[i] = point.outside == 0 ? static_cast<float>(point.seen.pixel.y) : 0;
        points.depth[i] = static_cast<float>(point.seen.depth);
    }
}

void MarkProjector::for_each_stroke(const glm::dvec3& a, const glm::dvec3& b,
                                    base::FunctionRef<void(const Stroke&)> visit) const {
    KeptPart kept;
    for (const bvh::MarkCut& cut : cuts_) {
        const auto height = [&](const glm::dvec3& p) {
            const double exact = value_of(cut.plane, p);
            return exact < 0 && -exact <= value_of(cut.slack, linear::sizes_of(p)) ? 0 : exact;
        };
        kept.keep_above(height(a), height(b));
    }
    const auto point_at = [&](double along) { return between({a, 0, 0}, {b, 1, 0}, along).point; };
    if (lens_ != nullptr) {
        if (kept.from > kept.to) return;
        const auto seen_at = [&](double along) {
            return through_lens(linear::transform_point(eye_from_local_, point_at(along)), along);
        };
        return halve(seen_at(kept.from), seen_at(kept.to), 0, visit);
    }

    // Cutting it a little way outside the viewport keeps its pixels small, and its depths positive.
    const auto homogeneous = [&](const glm::dvec3& p) {
        return glm::dvec3{value_of(view_.x, p), value_of(view_.y, p),
                          view_.parallel ? 1 : value_of(view_.depth, p)};
    };
    const glm::dvec3 from = homogeneous(a), to = homogeneous(b);
    for (int axis = 0; axis < 2; ++axis) {
        const double low = -2.0 - radius_,
                     high = (axis == 0 ? projection_.width : projection_.height) + 1.0 + radius_;
        kept.keep_above(from[axis] - low * from.z, to[axis] - low * to.z);
        kept.keep_above(high * from.z - from[axis], high * to.z - to[axis]);
    }
    if (kept.from > kept.to) return;
    const auto seen_at = [&](double along) -> std::optional<StrokePoint> {
        const glm::dvec3 point = point_at(along);
        const glm::dvec3 at = homogeneous(point);
        // The eye itself has no pixel.
        if (!view_.parallel && !(at.z > view_.depth_error)) return {};
        return StrokePoint{
            {at.x / at.z, at.y / at.z}, std::max(0.0, value_of(view_.depth, point)), along};
    };
    const std::optional<StrokePoint> start = seen_at(kept.from), end = seen_at(kept.to);
    if (!start && !end) return;
    // A segment that ends at the eye is seen end-on.
    const glm::dvec2 only_pixel = start ? start->pixel : end->pixel;
    visit({start.value_or(StrokePoint{only_pixel, 0, kept.from}),
           end.value_or(StrokePoint{only_pixel, 0, kept.to}), radius_, !view_.parallel});
}

void MarkProjector::halve(const LensPoint& a, const LensPoint& b, int halvings,
                          base::FunctionRef<void(const Stroke&)> visit) const {
    using namespace linear;
    const double to_a = length(a.from_eye), to_b = length(b.from_eye);
    if (!(to_a > 0 && to_b > 0) || halvings == most_piece_halvings) return;
    const glm::dvec3 one = normalised(lens_->in_frame(a.from_eye)),
                     other = normalised(lens_->in_frame(b.from_eye));
    const double angle = length(sub(one, other));
    if (lens_distance_->to_ball(normalised(add(one, other)), angle / 2) >
        length({half_.x, half_.y, 0}) + radius_ + longest_piece_px)
        return;
    if (angle * lens_->focal_px() <= longest_piece_px) {
        const double chord =
            length({a.seen.pixel.x - b.seen.pixel.x, a.seen.pixel.y - b.seen.pixel.y, 0});
        if ((a.outside | b.outside) == 0 && chord <= longest_piece_px)
            return visit({a.seen, b.seen, radius_, true});
        if ((a.outside & b.outside) != 0 || angle * lens_->focal_px() < shortest_piece_px) return;
    }
    const double share = to_a / (to_a + to_b);
    const LensPoint middle =
        through_lens(add(a.from_eye, scaled(sub(b.from_eye, a.from_eye), share)),
                     a.seen.along + share * (b.seen.along - a.seen.along));
    halve(a, middle, halvings + 1, visit);
    halve(middle, b, halvings + 1, visit);
}

}  // namespace raypick::detail
