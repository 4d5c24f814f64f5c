// Seeded point clouds and foliage, for tests and benchmarks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "raypick/mesh.hpp"

namespace raypick::scenes {

// The points are in no order, and within [-1, 1]^3. The kinds are "ground", which rolls about y = 0
// and is 16 by 9; "ball", a lumpy sphere; "sheet", with y = 0 exactly; and "volume", which fills
// the cube.
[[nodiscard]] std::vector<glm::dvec3> cloud(std::string_view kind, std::size_t count,
                                            std::uint64_t seed = 1);

// A leaf's outline, with a few holes. About half of it is opaque.
[[nodiscard]] AlphaMask leaf_mask(int side);

// Square cards of this side, at random places and angles in a ball of radius 1. Each shows all of
// the mask, if there is one.
[[nodiscard]] Mesh foliage(int cards, double side, const AlphaMask* mask, std::uint64_t seed = 1);

}  // namespace raypick::scenes
