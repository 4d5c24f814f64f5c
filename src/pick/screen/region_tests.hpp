// Whether triangles touch a region of the screen, or lie wholly in it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "batch/call.hpp"
#include "pick/camera/lens_distance.hpp"
#include "pick/screen/outline.hpp"
#include "pick/screen/view.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {

// One row of a call that selects.
struct SelectionJob {
    const Call& call;
    std::size_t row;
    const Camera& camera;
    const Outline& outline;
    bool triangles;
    unsigned threads;
};

// The geometric tests of a region against one object at a time. Each thread needs its own.
// Through a lens, only `candidates` and `find_centres` hold.
class RegionTests {
public:
    // The window is wider than the region, so that no cut falls on the outline.
    explicit RegionTests(const SelectionJob& job)
        : job_(job), view_(job.camera, job.call.query, grown(job.outline.bounds(), 1)) {
        if (const LensOptics* lens = lens_of(job.camera)) {
            const auto& [lo, hi] = job.outline.bounds();
            lens_distance_.emplace(*lens).measure_from({(lo.x + hi.x) / 2, (lo.y + hi.y) / 2});
        }
    }

    // The objects whose boxes may reach into the region.
    std::vector<ObjectId> candidates() {
        std::vector<ObjectId> objects;
        for (const bvh::World* world : {&job_.call.state.world, &job_.call.state.marks.world}) {
            view_.enter_top_level(*world);
            walk_objects(
                *world, job_.call.query, [&](const bvh::Box& box) { return classify(box); },
                [&](ObjectId object) { objects.push_back(object); });
        }
        return objects;
    }

    // With a `root`, the tests see only that part of the object's tree.
    void enter(ObjectId object, bvh::Link root = bvh::no_link) {
        triangles_ = triangles_of(job_.call.scene, object, job_.call.query.bounds_only);
        if (root != bvh::no_link) triangles_.root = root;
        view_.enter(triangles_);
    }

    // Calls `take(triangle)` for each one that touches the region, or lies wholly in it, until that
    // returns false.
    template <class Take>
    void find(bool wholly_inside, const Take& take) {
        walk_facets(
            triangles_, [&](const bvh::Box& box) { return classify(box); },
            [&](const Facet& facet, bool inside) {
                const bool found = inside || (wholly_inside ? holds(facet) : touches(facet));
                return !(found && counts(facet)) || take(facet.triangle);
            });
    }

    // Calls `take(triangle, centre)` for each one that `wants(triangle)`, and whose centre is in
    // view and in the region.
    template <class Wants, class Take>
    void find_centres(const Wants& wants, const Take& take) {
        const ObjectSpace space = object_space(job_.call.scene, triangles_.object);
        const Object& object = *space.object;
        walk_facets(
            triangles_, [&](const bvh::Box& box) { return classify(box); },
            [&](const Facet& facet, bool /*inside*/) {
                if (!wants(facet.triangle)) return true;
                const Corner middle = centre_of(facet);
                if (view_.sections().clip({&middle, 1}).empty() ||
                    (facet.triangle != no_triangle &&
                     is_cut_out(*space.instance, hit_from(0, middle, facet.triangle, no_object))))
                    return true;
                const glm::dvec3 centre =
                    object.marks ? world_position_of_mark(object, facet.triangle, middle.u)
                    : facet.triangle == no_triangle
                        ? linear::transform_point(triangles_.world_from_local, middle.point)
                        : centre_of(world_triangle(object, facet.triangle));
                const ImagePoint seen = job_.camera.project(centre);
                if (seen.in_view && job_.outline.contains(seen.pixel) && counts(facet))
                    take(facet.triangle, centre);
                return true;
            });
    }

    // A facet of which the sections leave nothing is not held.
    bool holds(const Facet& facet) { return holds(view_.sections().clip(facet.polygon())); }

    bool holds(std::uint32_t triangle) {
        if (triangles_.marks != nullptr) return holds(facet_from(*triangles_.marks, triangle));
        const ObjectSpace space = object_space(job_.call.scene, triangles_.object);
        return holds(facet_from(stored_triangle(space, triangle), triangle));
    }

    // True unless some triangle that counts reaches out of the region.
    bool holds_object() {
        const auto classify_strays = [&](const bvh::Box& box) {
            const bool none = view_.sections().classify(box) == Containment::outside ||
                              (view_.frustum().classify(box) == Containment::inside &&
                               view_.overlap(job_.outline, box) == Overlap::all);
            return none ? Containment::outside : Containment::crossing;
        };
        return walk_facets(triangles_, classify_strays, [&](const Facet& facet, bool /*inside*/) {
            const std::span<const Corner> kept = view_.sections().clip(facet.polygon());
            return kept.empty() || holds(kept) || !counts(facet);
        });
    }

private:
    static Corner centre_of(const Facet& facet) {
        const auto& [a, b, c] = facet.corners;
        return between(between(a, b, 0.5), c, facet.corner_count == 3 ? 1.0 / 3 : 0);
    }

    static glm::dvec3 centre_of(const bvh::DoubleTriangle& t) {
        const glm::dvec3 sum =
            linear::add(linear::add(vector_of(t[0]), vector_of(t[1])), vector_of(t[2]));
        return {sum.x / 3, sum.y / 3, sum.z / 3};
    }

    Containment classify(const bvh::Box& box) {
        const Containment place =
            std::min(view_.frustum().classify(box), view_.sections().classify(box));
        if (place == Containment::outside) return place;
        if (lens_distance_) {
            const auto& [lo, hi] = job_.outline.bounds();
            const double reach = linear::length({hi.x - lo.x, hi.y - lo.y, 0}) / 2 + 1;
            const bool is_far = lens_distance_->to_box(box, view_.eye_from_local()) > reach;
            return is_far ? Containment::outside : Containment::crossing;
        }
        const Overlap overlap = view_.overlap(job_.outline, box);
        if (overlap == Overlap::none) return Containment::outside;
        return overlap == Overlap::all ? place : Containment::crossing;
    }

    // Whether the query's cull, skip and filter leave the triangle in.
    [[nodiscard]] bool counts(const Facet& facet) const {
        if (view_.culls(facet) || job_.call.skips(job_.row, triangles_.object, facet.triangle)) {
            return false;
        }
        if (!job_.call.query.filter) return true;
        return job_.call.filter_accepts(job_.row, view_.hit_at(centre_of(facet), facet.triangle));
    }

    bool touches(const Facet& facet) {
        project(view_.frustum().clip(view_.sections().clip(facet.polygon())));
        return !pixels_.empty() && job_.outline.touches(pixels_);
    }

    bool holds(std::span<const Corner> polygon) {
        if (polygon.empty() || view_.frustum().classify(polygon) != Containment::inside)
            return false;
        project(polygon);
        return pixels_.size() == polygon.size() && job_.outline.holds(pixels_);
    }

    // Of the points in the frustum, only the eye itself has no pixel.
    void project(std::span<const Corner> polygon) {
        pixels_.clear();
        for (const Corner& corner : polygon) {
            if (view_.w_of(corner.point) > 0) pixels_.push_back(view_.pixel_of(corner.point));
        }
    }

    const SelectionJob& job_;
    View view_;
    std::optional<LensDistance> lens_distance_;
    ObjectTriangles triangles_;
    std::vector<glm::dvec2> pixels_;
};

}  // namespace raypick::detail
