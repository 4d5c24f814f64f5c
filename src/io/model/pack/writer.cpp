// Writing a pack.

#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "io/byte_cursor.hpp"
#include "io/cancellable.hpp"
#include "io/model/draft.hpp"
#include "io/model/geometry.hpp"
#include "io/model/pack/pack.hpp"
#include "scene/mesh/saved_topology.hpp"

namespace raypick::io {
namespace {

Geometry geometry_of(const Scene& scene, ObjectId object) {
    const ObjectKind kind = scene.kind(object);
    if (kind == ObjectKind::triangles) return scene.mesh(object);
    return kind == ObjectKind::lines ? Geometry(scene.lines(object)) : scene.points(object);
}

// These are the arrays of points or lines, which those of other sizes may share.
struct MarkArrays {
    ObjectKind kind;
    std::span<const glm::vec3> floats;
    std::span<const glm::dvec3> doubles;
    std::span<const glm::uvec2> segments;
    float size_px;

    using Identity = std::tuple<ObjectKind, const void*, const void*, const void*>;
    [[nodiscard]] Identity identity() const {
        return {kind, floats.data(), doubles.data(), segments.data()};
    }
};

MarkArrays arrays_of(const Geometry& marks) {
    if (const auto* points = std::get_if<Points>(&marks))
        return {ObjectKind::points,
                points->float_positions(),
                points->double_positions(),
                {},
                points->size_px()};
    const auto& lines = std::get<Lines>(marks);
    return {ObjectKind::lines, lines.float_positions(), lines.double_positions(), lines.segments(),
            lines.width_px()};
}

std::vector<std::uint8_t> bits_of(const AlphaMask& mask) {
    const int width = mask.width();
    std::vector<std::uint8_t> bits((static_cast<std::size_t>(width) * mask.height() + 7) / 8);
    std::size_t i = 0;
    for (int y = 0; y < mask.height(); ++y) {
        base::check_cancelled();
        for (int x = 0; x < width; ++x, ++i)
            bits[i / 8] |= (mask.is_opaque(x, y) ? 1U : 0U) << i % 8;
    }
    return bits;
}

class PackWriter {
public:
    explicit PackWriter(const Model& model) : model_(model), bytes_(pack_signature) {}

    std::string write() {
        put(pack_version);
        put(detail::topology_version);
        put(std::uint64_t{0});  // The size is filled in once it is known.
        list_geometries();
        put_masks();
        put_meshes();
        put_marks();
        put_materials();
        put_tables();
        put_nodes();
        put_objects();
        put_entities();
        put_texts(model_.notes);

        const std::uint64_t size = bytes_.size() + sizeof(std::uint64_t);
        std::memcpy(bytes_.data() + pack_header_size - sizeof(size), &size, sizeof(size));
        put(pack_checksum(bytes_));
        return std::move(bytes_);
    }

private:
    template <class T>
    void put(const T& value) {
        cancel_.step();
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    }
    void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }
    void pad() { bytes_.append((0 - bytes_.size()) % pack_alignment, '\0'); }

    template <class T>
    void put_array(std::span<const T> items) {
        put_count(items.size());
        pad();
        base::check_cancelled();
        for_each_piece({reinterpret_cast<const char*>(items.data()), items.size_bytes()},
                       [&](std::string_view piece) { bytes_ += piece; });
        pad();
    }
    void put_text(std::string_view text) {
        put_count(text.size());
        bytes_ += text;
    }
    void put_texts(const std::vector<std::string>& texts) {
        put_count(texts.size());
        for (const std::string& text : texts) put_text(text);
    }
    void put_state(bool on) { put(on ? PackState::on : PackState::off); }

    void list_geometries() {
        std::size_t source_bytes = 0;
        for (const ObjectId object : model_.scene.objects()) {
            cancel_.step();
            const Geometry geometry = geometry_of(model_.scene, object);
            if (!geometry_numbers_.try_emplace(geometry, meshes_.size()).second) continue;
            if (const auto* mesh = std::get_if<Mesh>(&geometry)) {
                meshes_.push_back(*mesh);
                source_bytes += mesh->source_bytes();
            } else {
                marks_.push_back(geometry);
            }
        }
        std::size_t marks_bytes = 0;
        for (std::size_t i = 0; i < marks_.size(); ++i, cancel_.step()) {
            geometry_numbers_[marks_[i]] = meshes_.size() + i;
            const MarkArrays arrays = arrays_of(marks_[i]);
            if (!set_numbers_.try_emplace(arrays.identity(), sets_.size()).second) continue;
            sets_.push_back(arrays);
            marks_bytes += arrays.floats.size_bytes() + arrays.doubles.size_bytes() +
                           arrays.segments.size_bytes();
        }
        // Growing the string would be one long step, so it gets about all the room that it needs.
        constexpr std::size_t bytes_per_item = 192;
        bytes_.reserve(2 * (source_bytes + marks_bytes) +
                       bytes_per_item *
                           (model_.scene.object_count() + model_.hierarchy.node_count()));
    }

    void put_masks() {
        std::vector<AlphaMask> masks;
        for (const Mesh& mesh : meshes_) {
            for (const Cutout& cutout : mesh.cutouts()) {
                if (mask_numbers_.try_emplace(cutout.mask, masks.size()).second)
                    masks.push_back(cutout.mask);
            }
        }
        put_count(masks.size());
        for (const AlphaMask& mask : masks) {
            put_count(mask.width());
            put_count(mask.height());
            put(mask.wrap_u());
            put(mask.wrap_v());
            put_array<std::uint8_t>(bits_of(mask));
        }
    }

    void put_meshes() {
        put_count(meshes_.size());
        for (const Mesh& mesh : meshes_) {
            put_array(mesh.float_positions());
            put_array(mesh.double_positions());
            put_array(mesh.triangles());
            put_array(mesh.normals());
            put_array(mesh.texcoords());
            put_array<std::uint32_t>(detail::topology_words(mesh));
            put_count(mesh.cutouts().size());
            for (const Cutout& cutout : mesh.cutouts()) {
                put_count(mask_numbers_.at(cutout.mask));
                put(cutout.first_triangle);
                put(cutout.triangle_count);
            }
            put_array(mesh.cutout_texcoords());
        }
    }

    void put_marks() {
        put_count(sets_.size());
        for (const MarkArrays& set : sets_) {
            put(set.kind);
            put_array(set.floats);
            put_array(set.doubles);
            put_array(set.segments);
        }
        put_count(marks_.size());
        for (const Geometry& marks : marks_) {
            const MarkArrays arrays = arrays_of(marks);
            put_count(set_numbers_.at(arrays.identity()));
            put(arrays.size_px);
        }
    }

    // Each name is stored once, however many objects have it.
    void put_materials() {
        std::vector<std::string> names;
        std::map<std::string_view, std::uint32_t> name_numbers;
        std::vector<std::vector<MaterialRun>> sets;
        for (const ObjectId object : model_.scene.objects()) {
            cancel_.step();
            const Materials& materials = source(static_cast<std::size_t>(object)).materials;
            const auto runs = materials.runs();
            if (runs.empty() || !material_numbers_.try_emplace(runs.data(), sets.size()).second)
                continue;
            for (MaterialRun& run : sets.emplace_back(runs.begin(), runs.end())) {
                cancel_.step();
                if (run.material == no_material) continue;
                const auto [entry, is_new] =
                    name_numbers.try_emplace(materials.names()[run.material], names.size());
                if (is_new) names.emplace_back(entry->first);
                run.material = entry->second;
            }
        }
        put_texts(names);
        put_count(sets.size());
        for (const std::vector<MaterialRun>& runs : sets) put_array<MaterialRun>(runs);
    }

    [[nodiscard]] const ObjectSource& source(std::size_t id) const {
        return id < model_.sources.size() ? model_.sources[id] : no_source_;
    }

    void put_tables() {
        std::vector<std::span<const std::uint32_t>> tables;
        for (const ObjectId object : model_.scene.objects()) {
            cancel_.step();
            const ObjectSource& from = source(static_cast<std::size_t>(object));
            for (const auto table : {from.faces.table(), from.vertices.table()}) {
                if (table.empty()) continue;
                if (table_numbers_.try_emplace(table.data(), tables.size()).second)
                    tables.push_back(table);
            }
        }
        put_count(tables.size());
        for (const auto table : tables) put_array(table);
    }

    void put_numbering(const Numbering& numbering) {
        const bool counts_up = numbering.table().empty();
        put_count(counts_up ? no_index : table_numbers_.at(numbering.table().data()));
        put_count(counts_up ? numbering[0] : 0);
    }

    void put_nodes() {
        const Hierarchy& hierarchy = model_.hierarchy;
        put_count(hierarchy.node_id_count());
        for (std::uint32_t id = 0; id < hierarchy.node_id_count(); ++id) {
            const NodeId node{id};
            if (!hierarchy.contains(node)) {
                put(PackState::removed);
                continue;
            }
            put_state(hierarchy.is_enabled(node));
            put(hierarchy.parent(node));
            put(hierarchy.local_transform(node));
            put_text(hierarchy.name(node));
        }
    }

    void put_objects() {
        const Scene& scene = model_.scene;
        put_count(scene.id_count());
        for (std::uint32_t id = 0; id < scene.id_count(); ++id) {
            const ObjectId object{id};
            if (!scene.contains(object)) {
                put(PackState::removed);
                continue;
            }
            put_state(scene.is_visible(object));
            put_count(geometry_numbers_.at(geometry_of(scene, object)));
            put(scene.transform(object));
            put(scene.mask(object));
            put(model_.hierarchy.node_of(object));
            put_text(source(id).name);
            put_numbering(source(id).faces);
            put_numbering(source(id).vertices);
            const auto runs = source(id).materials.runs();
            put_count(runs.empty() ? no_index : material_numbers_.at(runs.data()));
        }
    }

    void put_entities() {
        const Hierarchy& hierarchy = model_.hierarchy;
        put_count(hierarchy.entity_id_count());
        for (std::uint32_t id = 0; id < hierarchy.entity_id_count(); ++id) {
            const EntityId entity{id};
            put(hierarchy.contains(entity) ? PackState::on : PackState::removed);
            if (!hierarchy.contains(entity)) continue;
            put(hierarchy.node_of(entity));
            put_texts(hierarchy.tags(entity));
        }
    }

    const Model& model_;
    const ObjectSource no_source_;
    std::string bytes_;
    base::CancelCheck cancel_;
    std::vector<Mesh> meshes_;
    std::vector<Geometry> marks_;
    std::unordered_map<Geometry, std::size_t> geometry_numbers_;
    std::vector<MarkArrays> sets_;
    std::map<MarkArrays::Identity, std::size_t> set_numbers_;
    std::unordered_map<AlphaMask, std::size_t> mask_numbers_;
    std::map<const MaterialRun*, std::size_t> material_numbers_;
    std::map<const std::uint32_t*, std::size_t> table_numbers_;
};

}  // namespace

std::string save_bytes(const Model& model) { return PackWriter(model).write(); }

}  // namespace raypick::io
