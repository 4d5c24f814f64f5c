#include "pick/clipper.hpp"

#include <algorithm>
#include <cmath>

namespace raypick::detail {
namespace {

// This covers one rounding to float of the vertex, and one of a plane that was itself worked out in
// float.
constexpr double vertex_slack = 2.0 * bvh::roundoff;
// This covers the roundings in double of an object's place, and of moving the plane there.
constexpr double place_slack = 0x1p-50;

}  // namespace

// Rounding is monotonic, so the extreme corner bounds the computed values too.
double lowest_in(const Plane& plane, const bvh::Box& box) {
    return value_at(plane,
                    {plane.x < 0 ? box.hi[0] : box.lo[0], plane.y < 0 ? box.hi[1] : box.lo[1],
                     plane.z < 0 ? box.hi[2] : box.lo[2]});
}

double highest_in(const Plane& plane, const bvh::Box& box) {
    return lowest_in(plane, {box.hi, box.lo});
}

double Clipper::Cut::height_of(const glm::dvec3& point) const {
    const double height = value_at(local, point);
    return height < 0 && -height <= value_at(slack, linear::sizes_of(point)) ? 0 : height;
}

void Clipper::reset(std::span<const Plane> planes) {
    cuts_.clear();
    for (const Plane& plane : planes) cuts_.push_back({plane, plane, Plane(0)});
}

void Clipper::enter(const glm::dmat4& from_local) {
    for (Cut& cut : cuts_) {
        cut.local = pulled_back(cut.given, from_local);
        if (kind_ != Kind::section) continue;
        const double place = linear::dot(linear::sizes_of(normal_of(cut.given)),
                                         linear::sizes_of(linear::column(from_local, 3)));
        cut.slack = plane_from(linear::scaled(linear::sizes_of(normal_of(cut.local)), vertex_slack),
                               place_slack * (place + std::abs(cut.given.w)));
    }
}

Containment Clipper::classify(const bvh::Box& box) const {
    Containment place = Containment::inside;
    for (const Cut& cut : cuts_) {
        const double highest = highest_in(cut.local, box);
        if (highest < 0 && -highest > value_at(cut.slack, largest_sizes_in(box))) {
            return Containment::outside;
        }
        if (lowest_in(cut.local, box) < 0) place = Containment::crossing;
    }
    return place;
}

Containment Clipper::classify(std::span<const Corner> polygon) const {
    Containment place = Containment::inside;
    for (const Cut& cut : cuts_) {
        std::size_t kept = 0;
        for (const Corner& corner : polygon) kept += cut.height_of(corner.point) >= 0 ? 1 : 0;
        if (kept == 0) return Containment::outside;
        if (kept < polygon.size()) place = Containment::crossing;
    }
    return place;
}

std::uint64_t Clipper::planes_through(const glm::dvec3& point, double size) const {
    std::uint64_t planes = 0;
    for (std::size_t i = 0; i < cuts_.size(); ++i) {
        const Cut& cut = cuts_[i];
        const double rounding = 0x1p-44 * size * linear::length(normal_of(cut.local));
        if (std::abs(value_at(cut.local, point)) <=
            value_at(cut.slack, linear::sizes_of(point)) + rounding)
            planes |= std::uint64_t{1} << i % 64;
    }
    return planes;
}

bool Clipper::touches(std::span<const Corner> polygon) const {
    const Containment place = classify(polygon);
    if (place != Containment::inside) return place == Containment::crossing;
    return std::ranges::any_of(
        polygon, [&](const Corner& corner) { return planes_through(corner.point, 0) != 0; });
}

void Clipper::append_cuts(const bvh::Box& box, std::vector<bvh::MarkCut>& cuts) const {
    for (const Cut& cut : cuts_) {
        if (lowest_in(cut.local, box) > 0) continue;

        cuts.push_back({for_kernels(cut.local),
                        for_kernels(combine(1, cut.slack, place_slack, sizes_of(cut.local)))});
    }
}

std::span<const Corner> Clipper::clip(std::span<const Corner> polygon) {
    const Containment place = classify(polygon);
    if (place == Containment::inside) return polygon;
    if (place == Containment::outside) return {};

    for (std::size_t i = 0; i < cuts_.size() && !polygon.empty(); ++i) {
        std::vector<Corner>& kept = buffers_[i % 2];
        kept.clear();
        const Corner* a = &polygon.back();
        double height_a = cuts_[i].height_of(a->point);
        for (const Corner& b : polygon) {
            const double height_b = cuts_[i].height_of(b.point);
            // The cut is measured from the end that is kept, so that an edge is cut alike in both
            // its triangles.
            if (height_a > 0 && height_b < 0) {
                kept.push_back(between(*a, b, height_a / (height_a - height_b)));
            } else if (height_b > 0 && height_a < 0) {
                kept.push_back(between(b, *a, height_b / (height_b - height_a)));
            }
            if (height_b >= 0) kept.push_back(b);
            a = &b;
            height_a = height_b;
        }
        polygon = kept;
    }
    return polygon;
}

}  // namespace raypick::detail
