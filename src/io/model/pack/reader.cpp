// Reading a pack. The checksum catches accidents; every value is checked too, as it may be forged.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "io/bad_file.hpp"
#include "io/byte_cursor.hpp"
#include "io/cancellable.hpp"
#include "io/model/draft.hpp"
#include "io/model/each_in_parallel.hpp"
#include "io/model/geometry.hpp"
#include "io/model/material_runs.hpp"
#include "io/model/pack/pack.hpp"
#include "scene/mesh/saved_topology.hpp"

namespace raypick::io {
namespace {

struct PackContents {
    std::string_view bytes;  // These include the header, but not the checksum.
    std::uint32_t version;
    std::uint32_t topology_version;
};

// The header and the checksum are the same in every version, so a damaged pack is never taken for
// one from a later release.
PackContents open_pack(std::string_view bytes) {
    if (!is_pack(bytes)) bad_file("offset 0: the file does not start as a raypick pack does");
    ByteCursor header(bytes, pack_signature.size());
    const auto version = header.read<std::uint32_t>();
    const auto topology_version = header.read<std::uint32_t>();
    const auto size = header.read<std::uint64_t>();
    header.take(sizeof(std::uint64_t));
    if (size != bytes.size()) {
        bad_file("offset {}: the pack is {}: its header gives {} bytes", bytes.size(),
                 size > bytes.size() ? "truncated" : "damaged", size);
    }
    bytes.remove_suffix(sizeof(std::uint64_t));
    if (pack_checksum(bytes) != load_unaligned<std::uint64_t>(bytes.data() + bytes.size())) {
        bad_file("the pack is damaged: its checksum does not match");
    }
    if (version == 0 || version > pack_version) {
        throw Error(
            ErrorCode::unsupported,
            fmt::format("the pack has version {}, and this raypick reads versions 1 to {}: use a "
                        "later release",
                        version, pack_version));
    }
    return {bytes, version, topology_version};
}

// Lists grow only as their items are read, so no count can claim more memory than the file backs.
class PackReader {
public:
    PackReader(const PackContents& pack, unsigned threads, Model& model)
        : bytes_(pack.bytes, pack_header_size),
          is_first_version_(pack.version == 1),
          topologies_usable_(pack.topology_version == detail::topology_version),
          threads_(threads),
          model_(model),
          first_node_(model.hierarchy.node_id_count()) {}

    void read() {
        if (!is_first_version_) read_masks();
        read_meshes();
        if (!is_first_version_) {
            read_marks();
            read_materials();
        }
        for (auto left = word(); left > 0; --left) {
            base::check_cancelled();
            const auto table = array<std::uint32_t>();
            tables_.emplace_back(std::vector(table.begin(), table.end()));
        }
        read_nodes();
        read_objects();
        read_entities();
        for (std::string& note : texts()) model_.notes.push_back(std::move(note));
        if (!bytes_.rest().empty()) fail("there is more after the pack's contents");
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        bad_file("offset {}: {}", bytes_.offset(), cause);
    }

    // Every item of every list has a word or a state, so those two make each loop cancellable.
    std::uint32_t word() {
        cancel_.step();
        return bytes_.read<std::uint32_t>();
    }
    std::string_view text() { return bytes_.take(word()); }
    void skip_padding() { bytes_.take((0 - bytes_.offset()) % pack_alignment); }

    std::vector<std::string> texts() {
        std::vector<std::string> list;
        for (auto left = word(); left > 0; --left) list.emplace_back(text());
        return list;
    }

    template <class T>
    std::span<const T> array() {
        const std::uint32_t count = word();
        skip_padding();
        const char* items = bytes_.take(count, sizeof(T)).data();
        skip_padding();
        return {reinterpret_cast<const T*>(items), count};
    }

    PackState state() {
        cancel_.step();
        const auto value = bytes_.read<PackState>();
        if (value > PackState::off) fail("an item has an unknown state");
        return value;
    }

    template <class T>
    [[nodiscard]] const T& item_of(const std::vector<T>& list, std::uint32_t index,
                                   std::string_view what) const {
        if (index >= list.size()) fail(fmt::format("{} {} is out of range", what, index));
        return list[index];
    }

    NodeId node_reference() {
        const std::uint32_t id = word();
        if (id == no_index) return no_node;
        if (id >= node_count_) fail(fmt::format("node {} is out of range", id));
        return NodeId{static_cast<std::uint32_t>(first_node_ + id)};
    }

    Numbering numbering() {
        const std::uint32_t table = word();
        const std::uint32_t first = word();
        return table == no_index ? Numbering(first) : item_of(tables_, table, "table");
    }

    Wrap wrap() {
        const std::uint32_t value = word();
        if (value > static_cast<std::uint32_t>(Wrap::mirror))
            fail("a mask has an unknown wrap mode");
        return static_cast<Wrap>(value);
    }

    Positions positions() {
        const auto floats = array<glm::vec3>();
        const auto doubles = array<glm::dvec3>();
        if (!floats.empty() && !doubles.empty()) fail("an item has two sets of positions");
        return doubles.empty() ? Positions(Strided<glm::vec3>(floats))
                               : Strided<glm::dvec3>(doubles);
    }

    void read_masks() {
        std::vector<std::uint8_t> alpha;
        for (auto left = word(); left > 0; --left) {
            const std::size_t width = word();
            const std::size_t height = word();
            const AlphaMaskOptions options{.wrap_u = wrap(), .wrap_v = wrap()};
            const auto bits = array<std::uint8_t>();
            if (std::max(width, height) > max_mask_side || bits.size() != (width * height + 7) / 8)
                fail(fmt::format("a mask of {}x{} texels cannot have {} bytes", width, height,
                                 bits.size()));
            alpha.resize(width * height);
            for_each_index(alpha.size(), [&](std::size_t i) {
                alpha[i] = (bits[i / 8] >> i % 8 & 1) != 0 ? 255 : 0;
            });
            masks_.emplace_back(alpha, static_cast<int>(width), static_cast<int>(height), options);
        }
    }

    void read_meshes() {
        struct Stored {
            MeshArrays arrays;
            std::span<const std::uint32_t> topology;
            std::vector<Cutout> cutouts = {};
        };
        std::vector<Stored> stored;
        for (auto left = word(); left > 0; --left) {
            stored.push_back({{.positions = positions(),
                               .indices = array<glm::uvec3>(),
                               .normals = array<glm::vec3>(),
                               .texcoords = array<glm::vec2>(),
                               .threads = threads_},
                              array<std::uint32_t>()});
            if (is_first_version_) continue;
            for (auto runs = word(); runs > 0; --runs)
                stored.back().cutouts.push_back({item_of(masks_, word(), "mask"), word(), word()});
            stored.back().arrays.cutout_texcoords = array<glm::vec2>();
        }
        geometries_.resize(stored.size(), Mesh());
        each_in_parallel(stored.size(), threads_, [&](std::size_t i) {
            auto& [arrays, topology, cutouts] = stored[i];
            arrays.cutouts = cutouts;
            geometries_[i] =
                topologies_usable_ ? detail::mesh_with_topology(arrays, topology) : Mesh(arrays);
        });
    }

    void read_marks() {
        struct Stored {
            ObjectKind kind;
            Positions positions;
            std::span<const glm::uvec2> segments;
        };
        std::vector<Stored> stored;
        for (auto left = word(); left > 0; --left) {
            stored.push_back({static_cast<ObjectKind>(word()), positions(), array<glm::uvec2>()});
            const Stored& set = stored.back();
            if (set.kind != ObjectKind::lines &&
                (set.kind != ObjectKind::points || !set.segments.empty()))
                fail("an item is neither points nor lines");
        }
        std::vector<Geometry> sets(stored.size(), Mesh());
        each_in_parallel(stored.size(), threads_, [&](std::size_t i) {
            const Stored& set = stored[i];
            if (set.kind == ObjectKind::points) {
                sets[i] = Points(set.positions, {.threads = threads_});
            } else {
                sets[i] = Lines(set.positions, set.segments, {.threads = threads_});
            }
        });
        for (auto left = word(); left > 0; --left) {
            const Geometry& set = item_of(sets, word(), "set of points or lines");
            const auto size_px = bytes_.read<float>();
            const auto* points = std::get_if<Points>(&set);
            geometries_.push_back(points != nullptr ? Geometry(points->with_size(size_px))
                                                    : std::get<Lines>(set).with_width(size_px));
        }
    }

    void read_materials() {
        const MaterialNames names = share_names(texts());
        for (auto left = word(); left > 0; --left)
            materials_.emplace_back(names, array<MaterialRun>());
    }

    // A removed id is given out and removed again, so that every other id stays as it was.
    void read_nodes() {
        Hierarchy& hierarchy = model_.hierarchy;
        std::vector<std::pair<NodeId, NodeId>> links;  // A parent may come after its child.
        node_count_ = word();
        for (std::uint32_t i = 0; i < node_count_; ++i) {
            const PackState node_state = state();
            if (node_state == PackState::removed) {
                hierarchy.remove_node(hierarchy.add_node({}));
                continue;
            }
            const NodeId parent = node_reference();
            const auto transform = bytes_.read<glm::dmat4>();
            const NodeId node = hierarchy.add_node(text(), no_node, transform);
            hierarchy.set_enabled(node, node_state == PackState::on);
            if (parent != no_node) links.emplace_back(node, parent);
        }
        for (const auto& [node, parent] : links) {
            cancel_.step();
            hierarchy.set_parent(node, parent);
        }
    }

    void read_objects() {
        Scene& scene = model_.scene;
        model_.sources.resize(scene.id_count());
        const Mesh placeholder;
        for (auto left = word(); left > 0; --left) {
            const PackState object_state = state();
            if (object_state == PackState::removed) {
                scene.remove(scene.add(placeholder));
                model_.sources.emplace_back();
                continue;
            }
            const Geometry& geometry = item_of(geometries_, word(), "geometry");
            const ObjectId object = add_geometry(scene, geometry, bytes_.read<glm::dmat4>());
            if (object_state == PackState::off) scene.set_visible(object, false);
            scene.set_mask(object, word());
            if (const NodeId node = node_reference(); node != no_node) {
                model_.hierarchy.attach(object, node);
            }
            model_.sources.push_back({std::string(text()), numbering(), numbering()});
            if (const std::uint32_t set = is_first_version_ ? no_index : word(); set != no_index)
                model_.sources.back().materials = item_of(materials_, set, "set of materials");
        }
    }

    void read_entities() {
        Hierarchy& hierarchy = model_.hierarchy;
        for (auto left = word(); left > 0; --left) {
            if (state() == PackState::removed) {
                hierarchy.remove_entity(hierarchy.add_entity(no_node));
                continue;
            }
            const NodeId node = node_reference();
            hierarchy.add_entity(node, texts());
        }
    }

    ByteCursor bytes_;
    base::CancelCheck cancel_;
    bool is_first_version_;
    bool topologies_usable_;
    unsigned threads_;
    Model& model_;
    std::size_t first_node_;
    std::uint32_t node_count_ = 0;
    std::vector<AlphaMask> masks_;
    std::vector<Geometry> geometries_;  // The meshes come first, and then the marks at each size.
    std::vector<Materials> materials_;
    std::vector<Numbering> tables_;
};

}  // namespace

std::uint64_t pack_checksum(std::string_view bytes) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for_each_piece(bytes, [&](std::string_view piece) {
        XXH3_64bits_update(&state, piece.data(), piece.size());
    });
    return XXH3_64bits_digest(&state);
}

void read_pack(const InputFile& file, Model& model) {
    std::string_view bytes = file.bytes;
    // Arrays are read in place, so they must be aligned in memory as they are in the file.
    std::vector<char> aligned;
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % pack_alignment != 0) {
        aligned.reserve(bytes.size());
        for_each_piece(bytes, [&](std::string_view piece) {
            aligned.insert(aligned.end(), piece.begin(), piece.end());
        });
        bytes = {aligned.data(), aligned.size()};
    }
    const std::size_t first_object = model.scene.id_count();
    PackReader(open_pack(bytes), file.options.threads, model).read();
    file.budget.charge(flattened_copies_cost(model.scene, first_object));
}

}  // namespace raypick::io
