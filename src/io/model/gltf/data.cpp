#include "io/model/gltf/data.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/system/files.hpp"
#include "io/bad_file.hpp"
#include "io/byte_cursor.hpp"
#include "io/cancellable.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/model/gltf/extensions.hpp"
#include "io/model/gltf/uri.hpp"
#include "io/model/side_files.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

constexpr std::string_view ext_meshopt = "EXT_meshopt_compression";
// This adds a second version of the vertex codec, and a filter for colours, which are never read.
constexpr std::string_view khr_meshopt = "KHR_meshopt_compression";
constexpr bool decodes_second_version = MESHOPTIMIZER_VERSION >= 230;
constexpr char second_version_header = '\xa1';

NumberType read_component(const JsonValue& json) {
    const std::uint64_t code = json.whole();
    if (code == 5120) return NumberType::i8;
    if (code == 5121) return NumberType::u8;
    if (code == 5122) return NumberType::i16;
    if (code == 5123) return NumberType::u16;
    if (code == 5125) return NumberType::u32;
    if (code == 5126) return NumberType::f32;
    json.fail(fmt::format("{} is not a component type", code));
}

}  // namespace

GltfData::GltfData(const InputFile& file)
    : container_(file.bytes.starts_with("glTF") ? open_glb(file.bytes)
                                                : Container{plain_text(file.bytes, text_), {}}),
      json_(container_.json),
      budget_(file.budget) {
    check_version();
    notes_ = check_extensions(root());
    // An older library takes the uncompressed data where the file offers it.
    const bool skips_khr_fallback =
        decodes_second_version || requires_extension(root(), khr_meshopt);
    const JsonValue buffers = root()["buffers"];
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        base::check_cancelled();
        const auto is_fallback = [&](std::string_view extension) {
            return buffers.item(i)["extensions"][extension]["fallback"].boolean_or(false);
        };
        std::optional<std::string_view> bytes;
        if (!is_fallback(ext_meshopt) && !(skips_khr_fallback && is_fallback(khr_meshopt)))
            bytes = read_buffer(i, file);
        const std::uint64_t length = buffers.item(i)["byteLength"].whole();
        if (bytes && bytes->size() < length) {
            buffers.item(i).fail(
                fmt::format("the data is truncated: it has {} of {} bytes", bytes->size(), length));
        }
        if (bytes) bytes = bytes->substr(0, length);
        buffers_.push_back(bytes);
    }
}

GltfData::Container GltfData::open_glb(std::string_view bytes) {
    ByteCursor header(bytes, 4);
    if (const auto version = header.read<std::uint32_t>(); version != 2) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("this is GLB version {}, and raypick reads version 2", version));
    }
    const auto length = header.read<std::uint32_t>();
    if (length > bytes.size()) {
        bad_file("offset {}: the file is truncated: its header gives {} bytes", bytes.size(),
                 length);
    }
    if (length < header.offset()) bad_file("offset 8: a GLB cannot be {} bytes long", length);

    Container container;
    ByteCursor chunks(bytes.substr(0, length), header.offset());
    for (bool first = true; first || !chunks.rest().empty(); first = false) {
        const auto size = chunks.read<std::uint32_t>();
        const std::string_view type = chunks.take(4);
        if (first && type != "JSON") bad_file("offset 16: the first chunk is not JSON");
        const std::string_view contents = chunks.take(size);
        if (first) container.json = contents;
        if (type == std::string_view("BIN\0", 4) && !container.binary) container.binary = contents;
    }
    return container;
}

void GltfData::check_version() const {
    const JsonValue asset = root()["asset"];
    const std::string_view version = asset["minVersion"].text_or(asset["version"].text());
    if (version != "2" && (asset["minVersion"] ? version != "2.0" : !version.starts_with("2."))) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("the file needs glTF {}, and raypick reads 2.0", excerpt(version)));
    }
}

std::optional<std::string_view> GltfData::read_buffer(std::size_t index, const InputFile& file) {
    const JsonValue buffer = root()["buffers"].item(index);
    if (!buffer["uri"]) return index == 0 ? container_.binary : std::nullopt;
    return read_uri(buffer["uri"], fmt::format("buffer {}", index), file);
}

std::string_view GltfData::image(std::size_t index, const InputFile& file) {
    const JsonValue json = root()["images"].item(index);
    return json["uri"] ? read_uri(json["uri"], fmt::format("image {}", index), file)
                       : view(json["bufferView"]);
}

std::string_view GltfData::read_uri(const JsonValue& reference, const std::string& key,
                                    const InputFile& file) {
    const std::string_view uri = reference.text();
    return with_place(
        [&] { return reference.path(); },
        [&]() -> std::string_view {
            const std::string scheme = uri_scheme(uri);
            if (scheme == "data") return buffer_files_[key] = data_uri_bytes(uri);
            if (!scheme.empty())
                bad_file("{} is neither a relative file nor a data URI", excerpt(uri));
            const std::filesystem::path path = find_side_file(file, percent_decoded(uri));
            auto entry = buffer_files_.find(base::text_of(path));
            if (entry == buffer_files_.end()) {
                entry = buffer_files_.emplace(base::text_of(path), read_file(path)).first;
                budget_.add_input(entry->second.size());
            }
            return entry->second;
        });
}

void GltfData::spend(double bytes, const JsonValue& cause) {
    with_place([&] { return cause.path(); }, [&] { budget_.charge(bytes); });
}

std::string_view GltfData::slice(const JsonValue& view) const {
    const std::uint32_t index = view["buffer"].index_in(root()["buffers"]);
    const std::optional<std::string_view>& buffer = buffers_[index];
    if (!buffer) view.fail(fmt::format("buffer {} has no data", index));
    const std::uint64_t offset = view["byteOffset"].whole_or(0);
    const std::uint64_t length = view["byteLength"].whole();
    if (offset + length > buffer->size()) {
        view.fail(fmt::format("it ends at offset {}, but its buffer has {} bytes", offset + length,
                              buffer->size()));
    }
    return buffer->substr(offset, length);
}

// Returns an absent value if the view is to be read as it stands.
JsonValue GltfData::compression_of(const JsonValue& view) const {
    const JsonValue khr = view["extensions"][khr_meshopt];
    if (khr && !buffers_[view["buffer"].index_in(root()["buffers"])]) return khr;
    return view["extensions"][ext_meshopt];
}

double GltfData::decoded_size(const JsonValue& view) const {
    const JsonValue compression = compression_of(view);
    return static_cast<double>(compression["count"].whole_or(0)) *
           static_cast<double>(compression["byteStride"].whole_or(0));
}

double GltfData::decoding_cost() const {
    const JsonValue views = root()["bufferViews"];
    double bytes = 0;
    for_each_index(views.size(), [&](std::size_t i) { bytes += decoded_size(views.item(i)); });
    return bytes;
}

std::uint64_t GltfData::element_count(const JsonValue& reference) const {
    const JsonValue json = follow(reference, "accessors");
    auto count = static_cast<double>(json["count"].whole());
    if (json["bufferView"]) {
        const JsonValue view = follow(json["bufferView"], "bufferViews");
        count = std::min(count, compression_of(view) ? decoded_size(view)
                                                     : static_cast<double>(slice(view).size()));
    }
    return static_cast<std::uint64_t>(count);
}

std::string_view GltfData::view(const JsonValue& reference) {
    const JsonValue json = follow(reference, "bufferViews");
    const JsonValue compression = compression_of(json);
    if (!compression) return slice(json);

    const auto index = static_cast<std::uint32_t>(reference.whole());
    const std::lock_guard lock(views_mutex_);
    auto found = decoded_views_.find(index);
    if (found == decoded_views_.end()) {
        found = decoded_views_.emplace(index, decode_meshopt(compression)).first;
    }
    return {found->second.data(), found->second.size()};
}

// The decoders are safe with any data, but only assert that their arguments are valid.
std::vector<char> GltfData::decode_meshopt(const JsonValue& compression) {
    const std::string_view source = slice(compression);
    const std::uint64_t count = compression["count"].whole();
    const std::uint64_t stride = compression["byteStride"].whole();
    const std::string_view mode = compression["mode"].text();
    const std::string_view filter = compression["filter"].text_or("NONE");

    decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
    const bool index_stride = (stride == 2 || stride == 4) && filter == "NONE";
    if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) {
        decode = meshopt_decodeVertexBuffer;
    } else if (mode == "TRIANGLES" && index_stride && count % 3 == 0) {
        decode = meshopt_decodeIndexBuffer;
    } else if (mode == "INDICES" && index_stride) {
        decode = meshopt_decodeIndexSequence;
    }
    decltype(&meshopt_decodeFilterExp) unfilter = nullptr;
    if (filter == "OCTAHEDRAL" && stride <= 8) unfilter = meshopt_decodeFilterOct;
    if (filter == "QUATERNION" && stride == 8) unfilter = meshopt_decodeFilterQuat;
    if (filter == "EXPONENTIAL") unfilter = meshopt_decodeFilterExp;
    if (decode == nullptr || (unfilter == nullptr && filter != "NONE") || count == 0) {
        compression.fail(fmt::format("mode {} with filter {} cannot have {} elements of {} bytes",
                                     excerpt(mode), excerpt(filter), count, stride));
    }

    if (!decodes_second_version && mode == "ATTRIBUTES" &&
        source.starts_with(second_version_header)) {
        throw Error(
            ErrorCode::unsupported,
            fmt::format("{}: the data needs meshoptimizer 0.23 or later, and this build of "
                        "raypick has 0.{}: build it with a later one, or compress the model "
                        "with EXT_meshopt_compression (gltfpack -c or -cc)",
                        compression.path(), MESHOPTIMIZER_VERSION / 10));
    }

    std::vector<char> bytes(count * stride);
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
               source.size()) != 0) {
        compression.fail("the compressed data is damaged");
    }
    if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
    return bytes;
}

// Points an accessor, whose count and type are set, at the view and offset that `json` gives.
void GltfData::bind(Accessor& accessor, const JsonValue& json) {
    const std::string_view bytes = view(json["bufferView"]);
    const JsonValue stride = follow(json["bufferView"], "bufferViews")["byteStride"];
    const std::size_t size = accessor.element_size();
    accessor.stride = stride.whole_or(0) == 0 ? size : stride.whole();
    if (accessor.stride < size || accessor.stride > 256) {
        stride.fail(fmt::format("{} does not suit elements of {} bytes", accessor.stride, size));
    }
    const std::uint64_t offset = json["byteOffset"].whole_or(0);
    const std::uint64_t end =
        offset + (accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + size);
    if (end > bytes.size()) {
        json.fail(fmt::format("its {} elements end at offset {}, but its view has {} bytes",
                              accessor.count, end, bytes.size()));
    }
    accessor.data = bytes.data() + offset;
}

Accessor GltfData::accessor(const JsonValue& reference, std::string_view type) {
    const JsonValue json = follow(reference, "accessors");
    if (json["type"].text() != type) {
        reference.fail(fmt::format("expected a {} accessor, but {} is {}", type, json.path(),
                                   excerpt(json["type"].text())));
    }
    Accessor accessor{.count = json["count"].whole(),
                      .width = width_of(type),
                      .component = read_component(json["componentType"]),
                      .normalised = json["normalized"].boolean_or(false)};
    if (accessor.count >= no_index) json["count"].fail("it is more than 32 bits can index");
    if (json["bufferView"]) bind(accessor, json);
    if (json["bufferView"] && !json["sparse"]) return accessor;

    // Any number of primitives may share the accessor, so it is filled in only once.
    const std::lock_guard lock(accessors_mutex_);
    const auto found = dense_accessors_.find(reference.whole());
    if (found != dense_accessors_.end()) return found->second;
    spend(static_cast<double>(accessor.count * accessor.element_size()), json);
    const Accessor base = accessor;
    char* dense = accessor.allocate();
    for_each_index(base.data != nullptr ? base.count : 0, [&](std::size_t i) {
        std::memcpy(dense + i * accessor.stride, base.data + i * base.stride, accessor.stride);
    });
    if (json["sparse"]) apply_sparse(accessor, dense, json["sparse"]);
    return dense_accessors_[reference.whole()] = accessor;
}

void GltfData::apply_sparse(const Accessor& accessor, char* dense, const JsonValue& sparse) {
    Accessor indices{.count = sparse["count"].whole(),
                     .component = read_component(sparse["indices"]["componentType"])};
    if (indices.count > accessor.count) sparse["count"].fail("it is more than the accessor's");
    if (!indices.holds_indices()) sparse["indices"].fail("indices must be unsigned integers");
    Accessor values{
        .count = indices.count, .width = accessor.width, .component = accessor.component};
    bind(indices, sparse["indices"]);
    bind(values, sparse["values"]);
    for_each_index(indices.count, [&](std::size_t i) {
        const std::uint32_t index = indices.index(i);
        if (index >= accessor.count) {
            sparse.fail(fmt::format("index {} is out of range: the accessor has {} elements", index,
                                    accessor.count));
        }
        std::memcpy(dense + index * accessor.stride, values.data + i * values.stride,
                    accessor.stride);
    });
}

}  // namespace raypick::io
