#include "scenes/transforms.hpp"

#include <utility>

namespace raypick::scenes {

glm::dmat4 translation(const glm::dvec3& offset) {
    glm::dmat4 matrix(1);
    matrix[3] = {offset, 1};
    return matrix;
}

glm::dmat4 scaling(const glm::dvec3& factors) {
    glm::dmat4 matrix(1);
    for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] = factors[axis];
    return matrix;
}

glm::dmat4 scaling(double factor) { return scaling(glm::dvec3(factor)); }

glm::dmat4 rotation(const glm::dvec3& axis, double turns) {
    const glm::dvec3 unit = linear::normalised(axis);
    const glm::dvec2 angle = on_circle(turns);
    glm::dmat4 matrix(1);
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 v = linear::column(matrix, i);
        matrix[i] = {
            v * angle.x + linear::cross(unit, v) * angle.y + unit * (unit[i] * (1 - angle.x)), 0};
    }
    return matrix;
}

glm::dmat4 random_rotation(Random& random) {
    const glm::dvec3 axis = random.direction();
    return rotation(axis, random.uniform());
}

glm::dmat4 random_distortion(Random& random) {
    const auto axis = static_cast<int>(random.below(3));
    const int next = (axis + 1) % 3;
    glm::dmat4 matrix(1);
    if (random.one_in(4)) return matrix;
    if (random.one_in(6)) {
        std::swap(matrix[axis], matrix[next]);
        return matrix;
    }
    if (random.one_in(2)) matrix = scaling(1.25 + 0.75 * random.in_cube());
    if (random.one_in(3)) matrix[axis][axis] *= -1;
    if (random.one_in(4)) matrix[axis][next] = random.uniform(-1, 1);
    if (random.one_in(8)) matrix[next][next] = random.one_in(2) ? 0 : 1e-9;
    return random_rotation(random) * matrix;
}

}  // namespace raypick::scenes
