// Whether the camera sees a candidate.
#pragma once

#include <cstddef>
#include <optional>

#include "batch/call.hpp"
#include "pick/screen/near/candidate.hpp"
#include "pick/screen/near/occluders.hpp"

namespace raypick::detail {

ScreenBox viewport_of(const Camera& camera);

// The viewport's right and bottom edges are not in it, so a point cut there moves just inside.
glm::vec2 pixel_in_viewport(const Camera& camera, const glm::dvec2& pixel);

// It learns from the rays that it casts. Each thread needs its own.
class Sight {
public:
    Sight(const Call& call, const Camera& camera);

    // Forgets what it has learnt, and takes this row's skip.
    void start_row(std::size_t row);

    bool sees(const Candidate& candidate);

    // This is true only if it would see no candidate in the box.
    bool surely_hides(const bvh::Box& box, const glm::dmat4& eye_from_local) {
        return occluders_.hide(box, eye_from_local);
    }
    // This says the same of a segment, whose ends are relative to the eye.
    bool surely_hides(const glm::dvec3& a, const glm::dvec3& b) { return occluders_.hide(a, b); }

private:
    bool ray_reaches(const Candidate& candidate);
    [[nodiscard]] bool hides(const Hit& hit, const Ray& ray, const Candidate& candidate) const;

    const Call& call_;
    const Camera& camera_;
    const Projection& projection_;
    Occluders occluders_;

    std::size_t row_ = 0;
    std::size_t hidden_count_ = 0;
    std::optional<Candidate> last_;  // Each of its triangles offers a vertex or an edge again.
    bool saw_last_ = false;
};

}  // namespace raypick::detail
