// A glTF's JSON and binary data: the container, buffers, views and accessors.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/json.hpp"
#include "io/model/draft.hpp"
#include "io/model/gltf/accessor.hpp"

namespace raypick::io {

// Any number of threads may share a GltfData.
class GltfData {
public:
    // Parses the JSON, checks its version and extensions, and reads the buffers.
    explicit GltfData(const InputFile& file);

    [[nodiscard]] JsonValue root() const { return json_.root(); }
    // Each note names an extension that is ignored.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
    // Returns the item of the top-level array `list` whose index `reference` holds.
    [[nodiscard]] JsonValue follow(const JsonValue& reference, std::string_view list) const {
        return root()[list].item(reference.index_in(root()[list]));
    }

    // Returns the bytes of the buffer view that `reference` names, decompressed.
    std::string_view view(const JsonValue& reference);
    // Returns the accessor that `reference` names, which must be of `type`, such as "VEC3".
    Accessor accessor(const JsonValue& reference, std::string_view type);

    // Returns the bytes of an item of "images", as they are stored. Only one thread may call it.
    std::string_view image(std::size_t index, const InputFile& file);

    // Returns an accessor's count without decoding it, cut to the size of its view. So a damaged
    // count is reported as such by `accessor`, and not as a need for memory.
    [[nodiscard]] std::uint64_t element_count(const JsonValue& reference) const;
    // Gives the bytes of all compressed views. Charge them before any view is read.
    [[nodiscard]] double decoding_cost() const;
    // Charges the file's budget for what the costs worked out beforehand leave out.
    void spend(double bytes, const JsonValue& cause);

private:
    struct Container {
        std::string_view json;
        std::optional<std::string_view> binary;
    };

    static Container open_glb(std::string_view bytes);
    void check_version() const;
    std::optional<std::string_view> read_buffer(std::size_t index, const InputFile& file);
    std::string_view read_uri(const JsonValue& reference, const std::string& key,
                              const InputFile& file);
    [[nodiscard]] std::string_view slice(const JsonValue& view) const;
    [[nodiscard]] JsonValue compression_of(const JsonValue& view) const;
    [[nodiscard]] double decoded_size(const JsonValue& view) const;
    std::vector<char> decode_meshopt(const JsonValue& compression);
    void bind(Accessor& accessor, const JsonValue& json);
    void apply_sparse(const Accessor& accessor, char* dense, const JsonValue& sparse);

    std::string text_;  // This holds JSON that had to be converted to UTF-8.
    Container container_;
    JsonDocument json_;
    // The key is a file's path, or for a data URI, the kind and number of what has it.
    std::map<std::string, std::string> buffer_files_;
    std::vector<std::optional<std::string_view>> buffers_;
    std::vector<std::string> notes_;
    std::mutex views_mutex_;
    std::map<std::uint32_t, std::vector<char>> decoded_views_;
    std::mutex accessors_mutex_;  // It is taken before the other.
    std::map<std::uint64_t, Accessor> dense_accessors_;
    MemoryBudget& budget_;
};

// A primitive compressed with KHR_draco_mesh_compression.
struct DracoPrimitive {
    std::optional<Accessor> indices;               // Points have none.
    std::map<std::uint64_t, Accessor> attributes;  // The key is Draco's id.
};

struct PrimitiveSize {
    std::uint64_t items = 0;  // These are triangles, segments or points.
    std::uint64_t vertices = 0;
};

// Draco decodes every attribute, wanted or not, so the cost of a vertex allows this much for them.
inline constexpr std::size_t draco_vertex_size = 64;

// Reads the counts at the start of the data, so that they can be charged before Draco acts on them.
// Seams may add vertices. The counts are 0 if the data is older than glTF allows, or damaged.
PrimitiveSize peek_draco_size(GltfData& data, const JsonValue& compression);

// Charges for whatever is beyond `charged`. Throws `Error` if this build lacks Draco. The
// extension leaves out points, but Draco has them, and viewers draw them.
DracoPrimitive decode_draco(GltfData& data, const JsonValue& compression, PrimitiveSize charged,
                            bool as_points);

}  // namespace raypick::io
