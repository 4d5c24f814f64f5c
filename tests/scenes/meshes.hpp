// Seeded meshes for tests and benchmarks. Each has the same bits on every machine.
#pragma once

#include <cstdint>
#include <vector>

#include "raypick/mesh.hpp"

namespace raypick::scenes {

struct Shape {
    std::vector<glm::vec3> positions;
    std::vector<glm::uvec3> triangles;

    [[nodiscard]] Mesh mesh() const { return {positions, triangles}; }

    // Adds a triangle with vertices of its own.
    void add_triangle(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c);
    // Adds a moved copy of another shape.
    void append(const Shape& other, const glm::dmat4& transform = glm::dmat4(1));
};

[[nodiscard]] Shape transformed(const Shape& shape, const glm::dmat4& transform);

// The same triangles with three vertices each, as STL stores them.
[[nodiscard]] Shape unwelded(const Shape& shape);

// These are closed, wind outwards, lie in [-1, 1]^3, and can be seen whole from the origin.

// Each face is a grid of n by n squares: 12 n^2 triangles.
[[nodiscard]] Shape cube(int n = 1);
// That cube, pushed out to a sphere.
[[nodiscard]] Shape sphere(int n);
// That sphere with lumps on every scale, like a scan.
[[nodiscard]] Shape rock(int n, std::uint64_t seed = 1);
// A cylinder about the y axis as CAD makes it, all of slivers: 4 triangles a side.
[[nodiscard]] Shape cylinder(int sides);

// Rolling ground, 2 n^2 triangles facing up. Vertices are at whole x and z from 0 to n, and y is
// from 0 to n / 8.
[[nodiscard]] Shape terrain(int n, std::uint64_t seed = 1);

// Unrelated triangles in about [-1, 1]^3, whose vertices are within `size` of a point.
[[nodiscard]] Shape soup(int count, std::uint64_t seed = 1, double size = 0.2);
// Unrelated triangles in [-1, 1]^3 that are 2^4 to 2^24 times as long as they are wide.
[[nodiscard]] Shape slivers(int count, std::uint64_t seed = 1);
// Triangles with vertices on a lattice of halves in [-1, 1]^3, so that many share a plane or an
// edge, and some are copies or have no area.
[[nodiscard]] Shape lattice_soup(int count, std::uint64_t seed = 1);

// One triangle, (0,0,0) (4,0,0) (0,4,0), many times over.
[[nodiscard]] Shape copies(int count);
// Triangles whose sizes and distances from the origin fall from 2^40 to 2^-40 by a fixed ratio.
[[nodiscard]] Shape progression(int count);
// A bowl 2,000 across, of a few large triangles, with `rock(n)` a tenth across at the origin.
[[nodiscard]] Shape stadium(int n);
// `soup`, in which every third triangle has a NaN or an infinite vertex, or no area.
[[nodiscard]] Shape damaged_soup(int count, std::uint64_t seed = 1);

}  // namespace raypick::scenes
