#include "cli/models.hpp"

#include "cli/console.hpp"

namespace raypick::cli {
namespace {

std::vector<ObjectId> visible_points_and_lines(const Scene& scene) {
    std::vector<ObjectId> objects = scene.objects();
    std::erase_if(objects, [&](ObjectId object) {
        return scene.kind(object) == ObjectKind::triangles || !scene.is_visible(object);
    });
    return objects;
}

}  // namespace

std::vector<std::string_view> object_names(const io::Model& model) {
    std::vector<std::string_view> names(model.scene.id_count());
    for (std::uint32_t id = 0; id < names.size(); ++id) names[id] = model.name(ObjectId{id});
    return names;
}

PartCounts& PartCounts::operator+=(const PartCounts& other) {
    triangles += other.triangles;
    segments += other.segments;
    points += other.points;
    return *this;
}

std::string PartCounts::text() const {
    std::string text;
    const auto add = [&](std::size_t count, std::string_view noun) {
        text += (text.empty() ? "" : ", ") + counted(count, noun);
    };
    if (triangles > 0 || !has_points_or_lines()) add(triangles, "triangle");
    if (segments > 0) add(segments, "segment");
    if (points > 0) add(points, "point");
    return text;
}

PartCounts count_parts(const Scene& scene, ObjectId object) {
    const ObjectKind kind = scene.kind(object);
    if (kind == ObjectKind::lines) return {.segments = scene.lines(object).segment_count()};
    if (kind == ObjectKind::points) return {.points = scene.points(object).point_count()};
    return {.triangles = scene.mesh(object).triangle_count()};
}

PartCounts count_parts(const Scene& scene) {
    PartCounts counts;
    for (const ObjectId object : scene.objects()) counts += count_parts(scene, object);
    return counts;
}

void note_points_and_lines(const Scene& scene, std::string_view note) {
    if (!visible_points_and_lines(scene).empty()) print_note(note);
}

Scene without_points_and_lines(const Scene& scene, unsigned threads) {
    const std::vector<ObjectId> objects = visible_points_and_lines(scene);
    if (objects.empty()) return scene;
    print_note("the points and lines are left out: this command takes only triangles");
    Scene triangles = scene;
    triangles.set_visible(objects, false);
    triangles.commit(threads);
    return triangles;
}

}  // namespace raypick::cli
