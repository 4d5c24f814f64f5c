// The triangles of hits, in the world. Neighbouring rows mostly hit the same few, so each is worked
// out once and kept for a while.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "bvh/intersect/hit_block.hpp"
#include "scene/scene_state.hpp"

namespace raypick::detail {

// A miss, or a hit on anything but a triangle, has a stand-in with no object.
struct HitTriangle : bvh::EdgeTriangle {
    const Object* object;
    glm::dvec3 normal;  // This is worked out only if it is asked for.
};

// These two need the weights of a point of the triangle.
glm::vec3 shading_normal_at(const HitTriangle& triangle, const Hit& hit, const glm::dvec3& weights);
glm::vec2 texcoord_at(const HitTriangle& triangle, const Hit& hit, const glm::dvec3& weights);

// Each thread needs its own.
class HitTriangles {
public:
    struct Slot {
        std::uint64_t key;
        const HitTriangle* triangle;
    };

    // The two spans are scratch memory. The number of slots is a power of two.
    HitTriangles(const Scene& scene, bool with_normals, std::span<HitTriangle> pool,
                 std::span<Slot> slots);

    // The triangles found for these hits will all be valid together. The pool must hold as many as
    // there are hits, which are at most `bvh::block_rays`.
    void prepare_for(std::span<const Hit> hits);

    // Throws `Error` if the scene lacks the hit's object or triangle.
    const HitTriangle* find(const Hit& hit) {
        static_assert(offsetof(Hit, object) == offsetof(Hit, triangle) + 4);
        std::uint64_t key = 0;
        std::memcpy(&key, reinterpret_cast<const std::byte*>(&hit) + offsetof(Hit, triangle),
                    sizeof key);
        Slot& slot = slots_[(key * 0x9e3779b97f4a7c15 >> 40) & (slots_.size() - 1)];
        if (slot.key != key) [[unlikely]]
            slot = {key, add(hit)};
        return slot.triangle;
    }

    [[nodiscard]] bool has_met_others() const { return has_met_others_; }

    static const HitTriangle stand_in;

private:
    void forget();
    void prefetch(std::span<const Hit> hits) const;
    const HitTriangle* add(const Hit& hit);

    const Scene& scene_;
    const bool with_normals_;
    const std::span<HitTriangle> pool_;
    const std::span<Slot> slots_;
    std::size_t used_ = 0;
    std::size_t used_before_ = 0;  // This was `used_` when the last hits were prepared for.
    bool has_met_others_ = false;  // Those are boxes, caps, points and lines.
    ObjectId last_id_ = no_object;
    const Object* last_object_ = nullptr;
};

}  // namespace raypick::detail
