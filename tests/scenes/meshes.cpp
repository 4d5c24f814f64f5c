#include "scenes/meshes.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "scenes/transforms.hpp"

namespace raypick::scenes {
namespace {

// Smooth, from 0 to 1, with features one unit across.
double value_noise(const glm::dvec3& point, std::uint64_t seed) {
    const glm::dvec3 cell{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
    const glm::dvec3 within = point - cell;
    const glm::dvec3 blend = within * within * (3.0 - 2.0 * within);
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        double weight = 1;
        std::uint64_t key = seed;
        for (int axis = 0; axis < 3; ++axis) {
            const int side = corner >> axis & 1;
            weight *= side != 0 ? blend[axis] : 1 - blend[axis];
            key = key * 1000003 +
                  static_cast<std::uint64_t>(static_cast<std::int64_t>(cell[axis]) + side);
        }
        sum += weight * Random(key).uniform();
    }
    return sum;
}

// From 0 to 1, with four sizes of feature.
double fractal_noise(const glm::dvec3& point, std::uint64_t seed) {
    double sum = 0;
    for (const double frequency : {1.0, 2.0, 4.0, 8.0}) {
        sum += value_noise(point * frequency, seed++) / frequency;
    }
    return sum * 8 / 15;
}

// The corners run anticlockwise.
void add_quad(Shape& shape, const std::array<std::uint32_t, 4>& corners) {
    shape.triangles.emplace_back(corners[0], corners[1], corners[2]);
    shape.triangles.emplace_back(corners[0], corners[2], corners[3]);
}

glm::vec3 lattice_point(Random& random) {
    return glm::vec3{random.below(5), random.below(5), random.below(5)} * 0.5F - 1.0F;
}

}  // namespace

void Shape::add_triangle(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    positions.insert(positions.end(), {a, b, c});
    triangles.emplace_back(first, first + 1, first + 2);
}

void Shape::append(const Shape& other, const glm::dmat4& transform) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    for (const glm::vec3& position : other.positions) {
        positions.emplace_back(linear::transform_point(transform, position));
    }
    for (const glm::uvec3& triangle : other.triangles) triangles.push_back(triangle + first);
}

Shape transformed(const Shape& shape, const glm::dmat4& transform) {
    Shape result;
    result.append(shape, transform);
    return result;
}

Shape unwelded(const Shape& shape) {
    Shape result;
    for (const glm::uvec3& t : shape.triangles) {
        result.add_triangle(shape.positions[t.x], shape.positions[t.y], shape.positions[t.z]);
    }
    return result;
}

Shape cube(int n) {
    Shape shape;
    std::unordered_map<std::int64_t, std::uint32_t> numbers;
    const auto vertex = [&](const glm::ivec3& at) {
        const std::int64_t key = (std::int64_t{at.x} * (n + 1) + at.y) * (n + 1) + at.z;
        const auto [entry, is_new] =
            numbers.emplace(key, static_cast<std::uint32_t>(shape.positions.size()));
        if (is_new) shape.positions.emplace_back(glm::dvec3(2 * at - n) / static_cast<double>(n));
        return entry->second;
    };
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const int side = face % 2;
        glm::ivec3 base(0);
        glm::ivec3 across(0);
        glm::ivec3 up(0);
        base[axis] = side * n;
        across[(axis + 2 - side) % 3] = 1;
        up[(axis + 1 + side) % 3] = 1;
        for (int square = 0; square < n * n; ++square) {
            const glm::ivec3 at = base + square % n * across + square / n * up;
            add_quad(shape,
                     {vertex(at), vertex(at + across), vertex(at + across + up), vertex(at + up)});
        }
    }
    return shape;
}

Shape sphere(int n) {
    Shape shape = cube(n);
    for (glm::vec3& position : shape.positions) position = linear::normalised(position);
    return shape;
}

Shape rock(int n, std::uint64_t seed) {
    Shape shape = sphere(n);
    for (glm::vec3& position : shape.positions) {
        const glm::dvec3 unit = position;
        position = unit * (0.4 + 0.6 * fractal_noise(1.5 * unit, seed * 4));
    }
    return shape;
}

Shape cylinder(int sides) {
    Shape shape;
    shape.positions = {{0, -1, 0}, {0, 1, 0}};
    for (int side = 0; side < sides; ++side) {
        const glm::dvec2 rim = on_circle(static_cast<double>(side) / sides);
        shape.positions.emplace_back(rim.x, -1, rim.y);
        shape.positions.emplace_back(rim.x, 1, rim.y);
        const auto here = static_cast<std::uint32_t>(2 + 2 * side);
        const auto next = static_cast<std::uint32_t>(2 + 2 * ((side + 1) % sides));
        add_quad(shape, {here, here + 1, next + 1, next});
        shape.triangles.emplace_back(0, here, next);
        shape.triangles.emplace_back(1, next + 1, here + 1);
    }
    return shape;
}

Shape terrain(int n, std::uint64_t seed) {
    Shape shape;
    const auto row = static_cast<std::uint32_t>(n + 1);
    for (int z = 0; z <= n; ++z) {
        for (int x = 0; x <= n; ++x) {
            const double height = fractal_noise(glm::dvec3(x, 0, z) * (4.0 / n), seed * 4);
            const auto here = static_cast<std::uint32_t>(shape.positions.size());
            shape.positions.emplace_back(x, height * n / 8, z);
            if (x < n && z < n) add_quad(shape, {here, here + row, here + row + 1, here + 1});
        }
    }
    return shape;
}

Shape soup(int count, std::uint64_t seed, double size) {
    Random random(seed);
    Shape shape;
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 centre = random.in_cube();
        const std::array corners{random.in_cube(), random.in_cube(), random.in_cube()};
        shape.add_triangle(centre + size * corners[0], centre + size * corners[1],
                           centre + size * corners[2]);
    }
    return shape;
}

Shape slivers(int count, std::uint64_t seed) {
    Random random(seed);
    Shape shape;
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 start = 0.9 * random.in_cube();
        const glm::dvec3 end = 0.9 * random.in_cube();
        const glm::dvec3 between = start + (end - start) * random.uniform();
        const double width = std::ldexp(1, -4 - static_cast<int>(random.below(21)));
        shape.add_triangle(start, end, between + width * random.direction());
    }
    return shape;
}

Shape lattice_soup(int count, std::uint64_t seed) {
    Random random(seed);
    Shape shape;
    for (int i = 0; i < count; ++i) {
        if (i > 0 && random.one_in(8)) {
            const glm::uvec3 earlier = shape.triangles[random.below(static_cast<std::uint32_t>(i))];
            shape.triangles.push_back(earlier);
            continue;
        }
        std::array corners{lattice_point(random), lattice_point(random), lattice_point(random)};
        if (const auto axis = static_cast<int>(random.below(5)); axis < 3) {
            corners[1][axis] = corners[2][axis] = corners[0][axis];
        }
        shape.add_triangle(corners[0], corners[1], corners[2]);
    }
    return shape;
}

Shape copies(int count) {
    return {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}},
            std::vector<glm::uvec3>(static_cast<std::size_t>(count), {0, 1, 2})};
}

Shape progression(int count) {
    Shape shape;
    for (int i = 0; i < count; ++i) {
        // Straight between powers of two, as `pow` differs between C libraries.
        const double exponent = 40 - 80.0 * i / count;
        const double whole = std::floor(exponent);
        const double size = std::ldexp(1 + (exponent - whole), static_cast<int>(whole));
        shape.add_triangle({size, 0, -size}, {2 * size, 0, -size}, {size, size, -size});
    }
    return shape;
}

Shape stadium(int n) {
    Shape shape = transformed(cylinder(64), translation({0, 99, 0}) * scaling({1000, 100, 1000}));
    std::erase_if(shape.triangles, [](const glm::uvec3& t) { return t.x == 1; });  // The roof.
    shape.append(rock(n), scaling(0.05));
    return shape;
}

Shape damaged_soup(int count, std::uint64_t seed) {
    constexpr float endless = std::numeric_limits<float>::infinity();
    constexpr std::array bad{std::numeric_limits<float>::quiet_NaN(), endless, -endless};
    Shape shape = soup(count, seed);
    Random random(~seed);
    for (std::size_t i = 0; i < shape.triangles.size(); i += 3) {
        const glm::uvec3& triangle = shape.triangles[i];
        const auto corner = static_cast<int>(random.below(3));
        const auto axis = static_cast<int>(random.below(3));
        if (const std::uint32_t kind = random.below(4); kind < bad.size()) {
            shape.positions[triangle[corner]][axis] = bad[kind];
        } else {
            shape.positions[triangle[corner]] = shape.positions[triangle[(corner + 1) % 3]];
        }
    }
    return shape;
}

}  // namespace raypick::scenes
