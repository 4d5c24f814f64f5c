// Patches: triangles that span the holes in a scene's surface.
//
// A surface's winding number is its signed crossings along a ray straight up, plus a term for each
// edge of its boundary (the antipodal method, arXiv 2605.01536).
// Any triangles with the same boundary give the same terms, and a few small ones have a far field.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "pick/solid/multipole_tree.hpp"
#include "scene/scene_state.hpp"

namespace raypick::detail {

struct Patches {
    struct Part {
        ObjectId object;
        MultipoleTree tree;
    };

    std::uint32_t mask;
    // If this is false, edges that objects share have cancelled, and one part holds all the rest.
    bool by_object;
    std::vector<Part> parts;
};

// Gives the patches of the objects on these layers, which the scene then keeps until its next
// commit. They depend only on the world positions of the boundary's edges.
std::shared_ptr<const Patches> patches_of(const SceneState& state, std::uint32_t mask,
                                          bool by_object, unsigned threads);

}  // namespace raypick::detail
