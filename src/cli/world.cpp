#include "cli/world.hpp"

#include "cli/console.hpp"
#include "io/printable.hpp"
#include "raypick/error.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "raypick/system.hpp"

namespace raypick::cli {
namespace {

void hide_named(io::Model& model, const std::string& name) {
    bool found = false;
    for (const ObjectId object : model.scene.objects()) {
        if (model.name(object) != name) continue;
        model.scene.set_visible(object, false);
        found = true;
    }
    Hierarchy& nodes = model.hierarchy;
    for (std::uint32_t id = 0; id < nodes.node_id_count(); ++id) {
        if (!nodes.contains(NodeId{id}) || nodes.name(NodeId{id}) != name) continue;
        nodes.set_enabled(NodeId{id}, false);
        nodes.apply_to(model.scene, NodeId{id});
        found = true;
    }
    if (!found) throw UsageError("--hide: no object or node is named " + io::excerpt(name));
}

}  // namespace

io::Model load_models(const Arguments& arguments, Attributes attributes) {
    const Progress progress("loading");
    io::Model model =
        io::load(arguments.models, {.threads = arguments.threads,
                                    .attributes = attributes == Attributes::keep,
                                    .allow_outside_files = arguments.allow_outside_files});
    for (const std::string& note : model.notes) print_note(note);
    for (const std::string& name : arguments.hidden) hide_named(model, name);
    model.scene.commit(arguments.threads);
    return model;
}

std::vector<std::string_view> object_names(const io::Model& model) {
    std::vector<std::string_view> names(model.scene.id_count());
    for (std::uint32_t id = 0; id < names.size(); ++id) names[id] = model.name(ObjectId{id});
    return names;
}

std::size_t count_triangles(const Scene& scene) {
    std::size_t triangles = 0;
    for (const ObjectId object : scene.objects()) triangles += scene.mesh(object).triangle_count();
    return triangles;
}

Query make_query(const Arguments& arguments) {
    return {.threads = arguments.threads,
            .mask = arguments.mask,
            .cull = arguments.cull,
            .section_planes = arguments.sections,
            .bounds_only = arguments.bounds_only};
}

Tracer::Tracer(const Scene& scene, Backend backend, unsigned threads) : scene_(scene) {
    if (backend != Backend::embree) return;
    if (!oracle::has_embree()) {
        throw Error(ErrorCode::unsupported,
                    "--backend embree: this raypick was built without Embree");
    }
    const Progress progress("building in Embree");
    embree_.emplace(scene, oracle::EmbreeOptions{.threads = threads});
}

void Tracer::raycast(std::span<const Ray> rays, std::span<Hit> hits, const Query& query) const {
    if (embree_) return oracle::raycast(*embree_, rays, hits, query);
    raypick::raycast(scene_, rays, hits, query);
}

void Tracer::occluded(std::span<const Ray> rays, std::span<std::uint8_t> blocked,
                      const Query& query) const {
    if (embree_) return oracle::occluded(*embree_, rays, blocked, query);
    raypick::occluded(scene_, rays, blocked, query);
}

void Tracer::pick(const Camera& camera, std::span<const glm::vec2> pixels, std::span<Hit> hits,
                  const Query& query) const {
    if (embree_) return oracle::pick(*embree_, camera, pixels, hits, query);
    raypick::pick(scene_, camera, pixels, hits, query);
}

void Tracer::pick_image(const Camera& camera, std::span<Hit> hits, const Query& query) const {
    if (embree_) return oracle::pick_image(*embree_, camera, hits, query);
    raypick::pick_image(scene_, camera, hits, query);
}

std::string Tracer::kernels() const {
    return embree_ ? "Embree " + oracle::embree_version() : std::string(instruction_set());
}

}  // namespace raypick::cli
