// The search for the best visible candidate near a cursor: best-first through both levels of the
// BVH, by distance on screen (Hjaltason and Samet, "Distance browsing in spatial databases", 1999).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <array>
#include "base/cancel.hpp"
#include "batch/call.hpp"
#include "pick/marks/discs.hpp"
#include "pick/screen/near/candidate.hpp"
#include "pick/screen/near/cursor_distance.hpp"
#include "pick/screen/near/lens_candidate.hpp"
#include "pick/screen/near/offers.hpp"
#include "pick/screen/near/sight.hpp"
#include "pick/screen/view.hpp"
#include "scene/mesh/creases.hpp"

namespace raypick::detail {

inline constexpr std::size_t cursors_per_run = 32;

// Where a thing's nearest point is hidden or cut out, the rest of it is tried up to this distance.
inline constexpr float farthest_pixel_px = 64;

// This says which edges are followed beyond such a point.
enum class Follow { no_edge, lines_and_cutouts, every_edge };

// This says what a search looks for. All that the query sees hides, whatever it says.
struct Wanted {
    Feature feature = Feature::face;
    bool faces = true;
    WhichMarks marks = {};                    // Its layers apply to faces too.
    std::optional<double> crease_chord = {};  // With this, only model edges count.
    bool section_edges = false;
    Follow follow = Follow::no_edge;
    std::size_t most_hidden = SIZE_MAX;  // It gives up once faces have hidden so many candidates.
};

// Its cost follows the distance to the answer, and not the radius. Each thread needs its own.
class NearSearch {
public:
    // Once `most_waiting` things are in the queue, the search goes depth-first through any more. So
    // its memory is bounded, and the answer is the same.
    NearSearch(const Call& call, const Camera& camera, std::size_t most_waiting = 1 << 15);

    std::optional<Candidate> find(const Wanted& wanted, std::size_t row, glm::vec2 cursor,
                                  float radius_px);

    // These say how near the last search came to something that was hidden, or cut out. Other parts
    // of such a face may be visible.
    [[nodiscard]] float hidden_px() const { return hidden_px_; }
    [[nodiscard]] float cut_out_px() const { return cut_out_px_; }

    // This is false only if no cap is nearer than the last search's answer.
    [[nodiscard]] bool came_near_cap() const { return came_near_cap_; }
    [[nodiscard]] bool gave_up() const { return hidden_count_ >= wanted_.most_hidden; }

    // Says whether a disc hides a point that appears at `pixel`.
    bool is_behind_disc(std::size_t row, const glm::dvec3& point, glm::vec2 pixel);

    // Counts the boxes and the features that all searches so far have taken up.
    [[nodiscard]] std::size_t visits() const { return visits_; }

private:
    // These stand in for an object's link, at the two top levels.
    static constexpr bvh::Link top_of_meshes = bvh::no_link;
    static constexpr bvh::Link top_of_marks = bvh::no_link + (1U << bvh::kind_shift);

    static constexpr std::uint8_t whole_leaf = 0xff;

    // This is a slot of a node, a whole leaf, or an offer of a facet in a leaf.
    struct Entry {
        float least_distance;
        bvh::Link object;
        bvh::Link node_or_leaf;
        std::uint8_t slot_or_lane;
        std::uint8_t offer;

        // The heap puts its greatest first.
        bool operator<(const Entry& other) const { return least_distance > other.least_distance; }
    };

    void enter(bvh::Link object);
    void offer(std::span<Entry> entries);
    void visit(const Entry& entry);
    void open(bvh::Link link);
    void open_object(bvh::Link link);
    bool may_have_cap(const Object& object);
    void open_node(bvh::Link link);
    void open_leaf(bvh::Link link);
    [[nodiscard]] std::optional<Facet> facet_at(bvh::Link leaf, unsigned lane) const;
    [[nodiscard]] unsigned edges_of(const Facet& facet) const {
        return model_edges_ ? model_edges_->sides_of(facet.triangle) : all_sides;
    }
    void try_offer(const Facet& facet, std::size_t number);
    void follow_edge(Offer offer, const std::array<Corner, 2>& ends, float nearest_px,
                     int halvings);
    void try_cap_edges();
    [[nodiscard]] std::optional<Candidate> candidate_of(const Offer& offer, float limit_px);
    bool try_candidate(const Candidate& candidate);
    bool is_visible(const Candidate& candidate);
    void try_stand_in(const Candidate& hidden, const Fragment& disc);

    const Call& call_;
    const Camera& camera_;
    const std::size_t most_waiting_;
    View view_;
    CandidateFinder candidates_;
    Sight sight_;
    std::optional<Discs> discs_;
    CursorDistance distance_;
    std::optional<LensCandidates> through_lens_;

    Wanted wanted_;
    std::size_t row_ = 0;
    glm::dvec2 cursor_{0, 0};
    std::optional<Candidate> best_;
    float limit_px_ = 0;  // This is the radius, and then the best candidate's distance.
    float hidden_px_ = infinity, cut_out_px_ = infinity;
    std::size_t hidden_count_ = 0;
    bool came_near_cap_ = false;
    std::vector<Entry> heap_;

    // The view is in this object's space, or in a top level's.
    std::optional<bvh::Link> entered_;
    ObjectTriangles triangles_;
    const Object* object_ = nullptr;
    std::optional<ModelEdges> model_edges_;

    std::size_t visits_ = 0;
    base::CancelCheck cancel_check_;
};

}  // namespace raypick::detail
