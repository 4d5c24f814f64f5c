#include "io/model/gltf/pose.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "base/linear.hpp"
#include "io/bad_file.hpp"
#include "io/cancellable.hpp"

namespace raypick::io {
namespace {

void apply_morphs(GltfData& data, GltfPrimitive& primitive, std::span<const double> weights,
                  const PosedVertices& vertices) {
    const std::size_t targets = std::min(weights.size(), primitive.json()["targets"].size());
    for (std::size_t target = 0; target < targets; ++target) {
        if (weights[target] == 0) continue;
        base::check_cancelled();
        const auto displace = [&](std::string_view name, auto values) {
            const auto offsets = values.empty() ? std::nullopt : primitive.morph(target, name);
            if (!offsets) return;
            // Targets take time and no memory, but a few bytes can ask for any amount of that too.
            data.spend(static_cast<double>(values.size()), primitive.json());
            for_each_index(values.size(), [&](std::size_t i) {
                const auto offset = offsets->template vector<glm::dvec3>(vertices.kept[i]);
                values[i] = linear::add(values[i], linear::scaled(offset, weights[target]));
            });
        };
        displace("POSITION", vertices.positions);
        displace("NORMAL", vertices.normals);
    }
}

void apply_skin(GltfData& data, GltfPrimitive& primitive, std::span<const glm::dmat4> joints,
                const PosedVertices& vertices) {
    // Each set gives a vertex four joints and their weights.
    std::vector<std::pair<Accessor, Accessor>> sets;
    while (auto numbers = primitive.attribute(fmt::format("JOINTS_{}", sets.size()), "VEC4")) {
        auto weights = primitive.attribute(fmt::format("WEIGHTS_{}", sets.size()), "VEC4");
        if (!weights) primitive.json().fail("it has joints with no weights");
        if (!numbers->holds_indices()) primitive.json().fail("joints must be unsigned integers");
        if (!sets.empty())
            data.spend(4 * static_cast<double>(vertices.kept.size()), primitive.json());
        sets.emplace_back(std::move(*numbers), std::move(*weights));
    }
    base::CancelCheck cancel;
    for (std::size_t i = 0; i < vertices.kept.size(); ++i) {
        glm::dvec3 position{0, 0, 0};
        glm::dvec3 normal{0, 0, 0};
        double total = 0;
        for (const auto& [numbers, weights] : sets) {
            cancel.step();
            for (std::size_t slot = 0; slot < 4; ++slot) {
                const double weight = weights.value(vertices.kept[i], slot);
                if (weight == 0) continue;
                const auto joint = static_cast<std::size_t>(numbers.value(vertices.kept[i], slot));
                if (joint >= joints.size()) {
                    primitive.json().fail(fmt::format(
                        "joint {} is out of range: the skin has {} joints", joint, joints.size()));
                }
                const glm::dvec3 moved =
                    linear::transform_point(joints[joint], vertices.positions[i]);
                position = linear::add(position, linear::scaled(moved, weight));
                total += weight;
                if (vertices.normals.empty()) continue;
                // Renderers use the same matrix, which is exact for joints that scale evenly.
                const glm::dvec3 moved_normal =
                    linear::transform_vector(joints[joint], vertices.normals[i]);
                normal = linear::add(normal, linear::scaled(moved_normal, weight));
            }
        }
        if (total == 0) continue;
        // Stored weights sum to 1 only roughly, which would show far from the origin.
        vertices.positions[i] = {position.x / total, position.y / total, position.z / total};
        if (!vertices.normals.empty()) vertices.normals[i] = linear::normalised(normal);
    }
}

}  // namespace

bool GltfPose::moves_vertices() const {
    return !joints.empty() ||
           std::ranges::any_of(morph_weights, [](double weight) { return weight != 0; });
}

void apply_pose(GltfData& data, GltfPrimitive& primitive, const GltfPose& pose,
                const PosedVertices& vertices) {
    apply_morphs(data, primitive, pose.morph_weights, vertices);
    if (!pose.joints.empty()) apply_skin(data, primitive, pose.joints, vertices);
}

}  // namespace raypick::io
