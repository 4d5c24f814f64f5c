// The model readers and the pack.

#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

#include "io/model/pack/pack.hpp"
#include "io/zip_writer.hpp"
#include "raypick/error.hpp"
#include "raypick/io/model.hpp"
#include "raypick/raycast.hpp"
#include "target.hpp"

namespace raypick::fuzz {
namespace {

constexpr io::LoadOptions one_thread{.threads = 1};
// The low limit keeps the runs short when images and instances expand.
constexpr io::LoadOptions as_drawn{.threads = 1,
                                   .memory_limit_mib = 16,
                                   .points_and_lines = true,
                                   .cutouts = true,
                                   .split = io::Split::material};

// Whatever loads can be queried, and survives packing.
void use_model(const io::Model& model) {
    const Ray ray{{1, 1, 5}, {0, 0, -1}};
    try {
        const io::Model unpacked = io::load_bytes(io::save_bytes(model), {}, one_thread);
        require(raycast(unpacked.scene, ray) == raycast(model.scene, ray), "a pack hits the same");
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

// Counts an object's triangles, segments or points, and then its vertices.
std::pair<std::size_t, std::size_t> counts_of(const Scene& scene, ObjectId object) {
    if (scene.kind(object) == ObjectKind::points)
        return {scene.points(object).point_count(), scene.points(object).point_count()};
    if (scene.kind(object) == ObjectKind::lines)
        return {scene.lines(object).segment_count(), scene.lines(object).vertex_count()};
    return {scene.mesh(object).triangle_count(), scene.mesh(object).vertex_count()};
}

void parse_model(std::string_view bytes, std::string_view name,
                 const io::LoadOptions& options = one_thread) {
    const io::Model model = io::load_bytes(bytes, name, options);
    for (const ObjectId object : model.scene.objects()) {
        const auto [item_count, vertex_count] = counts_of(model.scene, object);
        const io::ObjectSource& source = model.sources.at(static_cast<std::size_t>(object));
        const std::size_t faces = source.faces.table().size();
        const std::size_t vertices = source.vertices.table().size();
        require(io::is_pack(bytes) || ((faces == 0 || faces == item_count) &&
                                       (vertices == 0 || vertices == vertex_count)),
                "each triangle and vertex has a number in the file");
        const auto runs = source.materials.runs();
        require(io::is_pack(bytes) || runs.empty() ||
                    (runs.back().first_triangle < item_count &&
                     (options.split == io::Split::none || runs.size() == 1)),
                "each material is used, and a split object has just one");
    }
    use_model(model);
}

// Mends the size and the checksum, which would otherwise stop every mutation at the door.
void parse_pack(std::string_view bytes) {
    std::string pack(bytes);
    if (const std::uint64_t size = pack.size(); size >= io::pack_header_size + 8) {
        std::memcpy(pack.data() + io::pack_header_size - 8, &size, 8);
        const std::uint64_t checksum = io::pack_checksum({pack.data(), size - 8});
        std::memcpy(pack.data() + size - 8, &checksum, 8);
    }
    parse_model(pack, "a.raypick");
}

// The low limit keeps the runs short when components multiply.
void parse_3mf(std::string_view bytes) {
    parse_model(bytes, "a.3mf",
                {.threads = 1, .memory_limit_mib = 4, .split = io::Split::material});
}

// Checksums stop a mutation of an archive from reaching its XML, so this zips the parts itself.
// Form feeds separate them.
void parse_3mf_parts(std::string_view bytes) {
    test::ZipMembers members;
    for (const char* name :
         {"3D/3dmodel.model", "o.model", "Metadata/model_settings.config", "_rels/.rels"}) {
        const std::string_view part = bytes.substr(0, bytes.find('\f'));
        members.emplace_back(name, part);
        if (part.size() == bytes.size()) break;
        bytes.remove_prefix(part.size() + 1);
    }
    parse_3mf(test::zipped(members, ZIP_CM_STORE));
}

const Target three_mf_target("3mf", parse_3mf);
const Target three_mf_parts_target("3mf-parts", parse_3mf_parts);
const Target obj_target("obj", [](std::string_view bytes) { parse_model(bytes, "a.obj"); });
const Target off_target("off", [](std::string_view bytes) { parse_model(bytes, "a.off"); });
const Target ply_target("ply", [](std::string_view bytes) { parse_model(bytes, "a.ply"); });
const Target stl_target("stl", [](std::string_view bytes) { parse_model(bytes, "a.stl"); });
const Target gltf_target("gltf", [](std::string_view bytes) { parse_model(bytes, "a.gltf"); });
const Target las_target("las", [](std::string_view bytes) { parse_model(bytes, "a.las"); });
const Target xyz_target("xyz", [](std::string_view bytes) { parse_model(bytes, "a.xyz"); });
// The name is no format's, so the contents choose among OBJ, OFF, PLY and glTF.
const Target drawn_target("as-drawn",
                          [](std::string_view bytes) { parse_model(bytes, "a", as_drawn); });
const Target pack_target("pack", parse_pack);

}  // namespace
}  // namespace raypick::fuzz
