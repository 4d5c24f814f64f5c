#include "pick/screen/near/near_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "pick/camera/in_viewport.hpp"
#include "scene/enclosure/holders.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/object_space.hpp"

namespace raypick::detail {

NearSearch::NearSearch(const Call& call, const Camera& camera, std::size_t most_waiting)
    : call_(call),
      camera_(camera),
      most_waiting_(most_waiting),
      view_(camera, call.query, viewport_of(camera)),
      candidates_(view_, projection_of(camera)),
      sight_(call, camera) {
    if (const LensOptics* lens = lens_of(camera)) through_lens_.emplace(view_, *lens);
    if (call.state.marks.largest_point > 0) discs_.emplace(call, camera);
}

std::optional<Candidate> NearSearch::find(const Wanted& wanted, std::size_t row, glm::vec2 cursor,
                                          float radius_px) {
    hidden_px_ = cut_out_px_ = infinity;
    came_near_cap_ = false;
    hidden_count_ = 0;
    if (!in_viewport(cursor.x, cursor.y, camera_.width(), camera_.height())) return {};
    if (through_lens_) {
        if (std::isnan(camera_.ray(cursor).direction.x)) return {};
        through_lens_->set_cursor({cursor.x, cursor.y});
    }
    wanted_ = wanted;
    row_ = row;
    cursor_ = {cursor.x, cursor.y};
    best_.reset();
    limit_px_ = std::min(radius_px, static_cast<float>(camera_.width() + camera_.height()));
    heap_.clear();
    sight_.start_row(row);
    distance_ = CursorDistance(projection_of(camera_), cursor_);
    entered_.reset();

    if (wanted.section_edges && call_.has_caps()) try_cap_edges();
    for (const bvh::Link top : {top_of_meshes, top_of_marks}) {
        if (!(top == top_of_meshes ? wanted.faces : wanted.marks.points || wanted.marks.lines))
            continue;
        const bvh::Link root =
            (top == top_of_meshes ? call_.state.world : call_.state.marks.world).root;
        if (root == bvh::no_link) continue;
        enter(top);
        open(root);
    }
    while (!heap_.empty() && heap_.front().least_distance <= limit_px_ && !gave_up()) {
        std::pop_heap(heap_.begin(), heap_.end());
        const Entry entry = heap_.back();
        heap_.pop_back();
        visit(entry);
    }
    return best_;
}

void NearSearch::enter(bvh::Link object) {
    if (entered_ == object) return;
    entered_ = object;
    if (object == top_of_meshes || object == top_of_marks) {
        const bvh::World& world =
            object == top_of_meshes ? call_.state.world : call_.state.marks.world;
        triangles_ = {.tree = call_.query.bounds_only ? world.bounds_tree : world.tree};
        view_.enter_top_level(world);
    } else {
        object_ = &call_.state.objects[bvh::instance_index(object)];
        triangles_ = triangles_of(call_.scene, ObjectId{object_->id}, call_.query.bounds_only);
        view_.enter(triangles_);
        model_edges_.reset();
        if (wanted_.crease_chord && !object_->marks)
            model_edges_.emplace(state_of(object_->mesh), object_->transform,
                                 *wanted_.crease_chord);
    }
    distance_.enter(view_.eye_from_local());
}

// The depth of the trees bounds the recursion.
void NearSearch::offer(std::span<Entry> entries) {
    if (heap_.size() + entries.size() <= most_waiting_) {
        for (const Entry& entry : entries) {
            heap_.push_back(entry);
            std::push_heap(heap_.begin(), heap_.end());
        }
        return;
    }
    std::sort(entries.rbegin(), entries.rend());
    for (const Entry& entry : entries) {
        if (entry.least_distance <= limit_px_ && !gave_up()) visit(entry);
    }
}

void NearSearch::visit(const Entry& entry) {
    ++visits_;
    cancel_check_.step();
    enter(entry.object);
    if (entry.slot_or_lane == whole_leaf) return open_leaf(entry.node_or_leaf);
    if (!bvh::is_node(entry.node_or_leaf)) {
        const std::optional<Facet> facet = facet_at(entry.node_or_leaf, entry.slot_or_lane);
        if (facet && has_extent(*facet)) try_offer(*facet, entry.offer);
        return;
    }
    const bvh::Node& node = bvh::node_at(triangles_.tree, entry.node_or_leaf);
    const bvh::Box box = bvh::child_box(node, entry.slot_or_lane);
    if (view_.frustum().classify(box) == Containment::outside ||
        view_.sections().classify(box) == Containment::outside)
        return;
    if (sight_.surely_hides(box, view_.eye_from_local())) {
        hidden_px_ = std::min(hidden_px_, entry.least_distance);
        return;
    }
    const bvh::Link child = node.children[entry.slot_or_lane];
    if (bvh::is_node(child) || triangles_.marks == nullptr || triangles_.marks->is_lines ||
        through_lens_)
        return open(child);

    // Most leaves of points lose as a whole, which costs far less to find out than to queue them.
    Entry leaf{distance_.to_nearest(triangles_.marks->tree.leaf(child), box), entry.object, child,
               whole_leaf, 0};
    offer({&leaf, 1});
}

void NearSearch::open(bvh::Link link) {
    if (bvh::is_node(link)) return open_node(link);
    if (bvh::kind_of(link) == bvh::Kind::leaf) return open_leaf(link);
    open_object(link);
}

void NearSearch::open_object(bvh::Link link) {
    const Object& object = call_.state.objects[bvh::instance_index(link)];
    if ((object.mask & call_.query.mask) == 0 || (object.mask & wanted_.marks.layers) == 0) return;
    if (object.marks) {
        if (!(object.marks->set->is_lines ? wanted_.marks.lines : wanted_.marks.points)) return;
        enter(link);
        return open(triangles_.root);
    }
    if (call_.has_caps() && !came_near_cap_) came_near_cap_ = may_have_cap(object);
    enter(link);
    if (call_.query.bounds_only) {
        for (int i = 0; i < cube_facets; ++i) try_offer(cube_facet(i), 0);
        return;
    }
    open(bvh::root_for(call_.job, bvh::instance_at(*call_.job.world, link)));
}

// The view must be in the top level's space.
bool NearSearch::may_have_cap(const Object& object) {
    const glm::dvec3 centre = vector_of(call_.state.world.centre);
    const bvh::Box box =
        bvh::box_holding(doubles_of(linear::sub(object.placement.bounds.min, centre)),
                         doubles_of(linear::sub(object.placement.bounds.max, centre)));
    return view_.sections().classify(box) == Containment::crossing && object.mesh.is_closed();
}

void NearSearch::open_node(bvh::Link link) {
    const bvh::Node& node = bvh::node_at(triangles_.tree, link);
    const auto bounds =
        through_lens_ ? through_lens_->to_children(node) : distance_.to_children(node);
    std::array<Entry, bvh::node_width> entries;
    std::size_t count = 0;
    for (std::uint8_t slot = 0; slot < bvh::node_width; ++slot) {
        if (bounds[slot] <= limit_px_) entries[count++] = {bounds[slot], *entered_, link, slot, 0};
    }
    offer({entries.data(), count});
}

std::optional<Facet> NearSearch::facet_at(bvh::Link leaf, unsigned lane) const {
    if (triangles_.marks != nullptr)
        return facet_from(*triangles_.marks, triangles_.marks->tree.leaf(leaf), lane);
    const bvh::Leaf& of_mesh = bvh::leaf_at(triangles_.tree, leaf);
    if (!is_live(of_mesh, static_cast<int>(lane))) return {};
    return facet_from(triangle_in(of_mesh, static_cast<int>(lane)), of_mesh.ids[lane]);
}

void NearSearch::open_leaf(bvh::Link link) {
    const auto bounds_of = [&](const Facet& facet, Feature feature) {
        return through_lens_ ? through_lens_->to_features(facet, feature)
                             : distance_.to_features(facet, feature, limit_px_);
    };
    const Feature feature = wanted_.feature;
    const bool with_sections =
        wanted_.section_edges && view_.sections().has_planes() && feature != Feature::midpoint;
    static_assert(4 * bvh::leaf_size <= bvh::points_per_leaf);
    std::array<Entry, bvh::points_per_leaf> entries;
    std::size_t count = 0;
    const auto add = [&](float bound, unsigned lane, std::size_t number) {
        if (bound <= limit_px_)
            entries[count++] = {bound, *entered_, link, static_cast<std::uint8_t>(lane),
                                static_cast<std::uint8_t>(number)};
    };
    const unsigned lanes =
        triangles_.marks != nullptr ? triangles_.marks->tree.leaf(link).count : bvh::leaf_size;
    for (unsigned lane = 0; lane < lanes; ++lane) {
        const std::optional<Facet> facet = facet_at(link, lane);
        if (!facet) continue;
        if (const unsigned offers = offers_of(*facet, feature, edges_of(*facet))) {
            const auto bounds = bounds_of(*facet, feature);
            for (std::size_t i = 0; i < bounds.size(); ++i) {
                if ((offers >> i & 1) != 0) add(bounds[i], lane, i);
            }
        }
        if (with_sections && facet->corner_count > 1 && view_.sections().touches(facet->polygon()))
            add(bounds_of(*facet, facet->corner_count == 3 ? Feature::face : Feature::edge)[0],
                lane, first_section_offer);
    }
    offer({entries.data(), count});
}

void NearSearch::try_offer(const Facet& facet, std::size_t number) {
    if (call_.skips(row_, triangles_.object, facet.triangle) || view_.culls(facet)) return;
    const bool follows_edges =
        wanted_.follow == Follow::every_edge ||
        (wanted_.follow == Follow::lines_and_cutouts &&
         (object_->marks || bvh::instance_at(*call_.job.world, *entered_).cutouts != nullptr));
    for_each_offer(
        facet, wanted_.feature, edges_of(facet), number, view_.sections(), [&](const Offer& offer) {
            const std::optional<Candidate> nearest = candidate_of(offer, limit_px_);
            if (!nearest || !try_candidate(*nearest) || !follows_edges || offer.corners.size() < 2)
                return;
            const auto [a, b] = std::ranges::minmax(offer.corners, comes_before, &Corner::point);
            follow_edge(offer, {a, b}, nearest->distance_px, 0);
        });
}

// Halves a piece of an edge until it is a pixel long, and tries each middle. Only those farther
// than the edge's nearest point count, so it does not matter whether that one was ever tried.
void NearSearch::follow_edge(Offer offer, const std::array<Corner, 2>& ends, float nearest_px,
                             int halvings) {
    constexpr int most_edge_halvings = 40;  // A piece that leaves the view never gets short.
    constexpr float margin_px = 0.25f;      // Through a lens, a piece's nearest point is not exact.
    const float limit_px = std::min(limit_px_, farthest_pixel_px);
    offer.corners = ends;
    const std::optional<Candidate> foot = candidate_of(offer, limit_px + margin_px);
    if (!foot || halvings == most_edge_halvings) return;
    const auto pixel_of = [&](const Corner& corner) {
        return camera_.project(linear::add(camera_.eye(), view_.from_eye(corner.point))).pixel;
    };
    if (screen_distance(pixel_of(ends[0]), pixel_of(ends[1])) <= 1 ||
        sight_.surely_hides(view_.from_eye(ends[0].point), view_.from_eye(ends[1].point)))
        return;

    const Corner middle = between(ends[0], ends[1], 0.5);
    offer.corners = {&middle, 1};
    if (const auto candidate = candidate_of(offer, limit_px);
        candidate && candidate->distance_px > nearest_px)
        try_candidate(*candidate);
    // The half that has the foot goes first, as it may lower the limit.
    const bool is_second = comes_before(middle.point, foot->corner.point);
    for (const bool second : {is_second, !is_second})
        follow_edge(offer, second ? std::array{middle, ends[1]} : std::array{ends[0], middle},
                    nearest_px, halvings + 1);
}

std::optional<Candidate> NearSearch::candidate_of(const Offer& offer, float limit_px) {
    return through_lens_ ? through_lens_->find(offer, limit_px)
                         : candidates_.find(offer, cursor_, limit_px);
}

void NearSearch::try_cap_edges() {
    const bvh::World& world = call_.state.world;
    if (world.root == bvh::no_link || wanted_.feature == Feature::midpoint ||
        !call_.job.sides.front)
        return;
    enter(top_of_meshes);
    for_each_cap_offer(call_.query.section_planes, world, wanted_.feature, [&](const Offer& offer) {
        std::optional<Candidate> candidate = candidate_of(offer, limit_px_);
        if (!candidate) return;
        const glm::dvec3 point = linear::add(camera_.eye(), candidate->from_eye);
        Hit& cap = candidate->hit;
        cap.object = lowest_around(world, call_.query.mask, point, [&](std::uint32_t index) {
            const Object& object = call_.state.objects[index];
            return (object.mask & wanted_.marks.layers) != 0 && object.mesh.is_closed() &&
                   held_by_closed(object, call_.state.objects.instance(index), {&point, 1}) != 0 &&
                   call_.stops_at(row_, {cap.t, 0, 0, cap_triangle, ObjectId{object.id}});
        });
        if (cap) try_candidate(*candidate);
    });
}

// Returns true if the candidate would have won, but is hidden or cut out.
bool NearSearch::try_candidate(const Candidate& candidate) {
    const bool is_on_facet = candidate.hit.triangle < cap_triangle;
    const bool is_better = !best_ || candidate.rank() < best_->rank();
    // A hidden point's stand-in has its distance and a lesser t, so it may win a tie that it loses.
    const bool may_have_stand_in = is_on_facet && kind_of(*object_) == ObjectKind::points;
    if (!is_better && !may_have_stand_in) return false;
    if (is_on_facet && is_cut_out(bvh::instance_at(*call_.job.world, *entered_), candidate.hit)) {
        cut_out_px_ = std::min(cut_out_px_, candidate.distance_px);
        return true;
    }
    if (!call_.filter_accepts(row_, candidate.hit)) return false;
    const Fragment disc =
        discs_ ? discs_->hider(row_, candidate.from_eye, candidate.pixel) : Fragment{};
    if (disc && may_have_stand_in) {
        try_stand_in(candidate, disc);
        return false;
    }
    if (!is_better) return false;
    if (disc || !is_visible(candidate)) {
        hidden_px_ = std::min(hidden_px_, candidate.distance_px);
        return true;
    }
    best_ = candidate;
    limit_px_ = candidate.distance_px;
    return false;
}

bool NearSearch::is_visible(const Candidate& candidate) {
    const bool seen = sight_.sees(candidate);
    hidden_count_ += seen ? 0 : 1;
    return seen;
}

// Where a dense surface is very steep, as on its outline, each disc hides the next and no centre is
// visible. There the disc that is drawn over a point stands in for it.
void NearSearch::try_stand_in(const Candidate& hidden, const Fragment& disc) {
    const Object& object = discs_->search.object_of(disc);
    if ((object.mask & wanted_.marks.layers) == 0) return;
    const glm::dvec3 centre = discs_->centre_of(disc);
    const glm::dvec3 from_eye = linear::sub(centre, camera_.eye());
    const glm::dvec2 pixel = camera_.project(centre).pixel;
    const double t = camera_.is_orthographic() ? disc.depth : linear::length(from_eye);
    const Candidate shown{hidden.distance_px,
                          {static_cast<float>(t), 0, 0, disc.mark, ObjectId{object.id}},
                          0,
                          {},
                          hidden.pixel,
                          from_eye};
    if ((best_ && !(shown.rank() < best_->rank())) || !discs_->hider(row_, from_eye, pixel) ||
        !is_visible(hidden))
        return;
    best_ = shown;
    limit_px_ = shown.distance_px;
}

bool NearSearch::is_behind_disc(std::size_t row, const glm::dvec3& point, glm::vec2 pixel) {
    return discs_ && discs_->hider(row, linear::sub(point, camera_.eye()), {pixel.x, pixel.y});
}

}  // namespace raypick::detail
