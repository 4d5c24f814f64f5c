// Looking at a model's points, lines and materials.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "io/model/model_checks.hpp"
#include "io/model/note_checks.hpp"

namespace raypick::test {

inline constexpr io::LoadOptions with_marks{.points_and_lines = true};

// Describes each object as its name, and then each item as "face:vertices", with "@material" if it
// has one. The vertices are their x, which tests make the same as their numbers in the file.
inline Texts described(const io::Model& model) {
    const Scene& scene = model.scene;
    Texts objects;
    for (const ObjectId object : scene.objects()) {
        std::string text(model.name(object));
        std::uint32_t item = 0;
        const auto add = [&](const auto& geometry, std::initializer_list<std::uint32_t> corners) {
            text += fmt::format(" {}", model.face(object, item));
            for (char mark = ':'; const std::uint32_t vertex : corners) {
                CHECK(geometry.position(vertex).x == model.vertex(object, vertex));
                text += fmt::format("{}{}", mark, model.vertex(object, vertex));
                mark = '-';
            }
            const std::string_view material = model.material(object, item++);
            if (!material.empty()) text += fmt::format("@{}", material);
        };
        if (scene.kind(object) == ObjectKind::points) {
            while (item < scene.points(object).point_count()) add(scene.points(object), {item});
        } else if (scene.kind(object) == ObjectKind::lines) {
            const Lines lines = scene.lines(object);
            for (const glm::uvec2& ends : lines.segments()) add(lines, {ends.x, ends.y});
        } else {
            const Mesh mesh = scene.mesh(object);
            for (const glm::uvec3& corners : mesh.triangles())
                add(mesh, {corners.x, corners.y, corners.z});
        }
        objects.push_back(text);
    }
    return objects;
}

inline const std::string five_obj_vertices = "v 0 0 0\nv 1 0 0\nv 2 4 0\nv 3 9 0\nv 4 16 0\n";

}  // namespace raypick::test
