#include "io/model/gltf/material/materials.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "io/bad_file.hpp"
#include "io/cancellable.hpp"
#include "io/model/each_in_parallel.hpp"
#include "io/model/gltf/material/image.hpp"
#include "io/model/gltf/primitive.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

std::string_view text_or_nothing(const JsonValue& holder, std::string_view key) {
    return holder.is_object() && holder[key].is_text() ? holder[key].text() : std::string_view();
}

Wrap read_wrap(const JsonValue& json) {
    const std::uint64_t code = json.whole_or(10497);
    if (code == 10497) return Wrap::repeat;
    if (code == 33071) return Wrap::clamp;
    if (code == 33648) return Wrap::mirror;
    json.fail(fmt::format("{} is not a wrap mode", code));
}

// An extension's image is in another format, so it is taken only if there is no fallback.
JsonValue source_of_texture(const JsonValue& texture) {
    if (texture["source"]) return texture["source"];
    for (const std::string_view name : texture["extensions"].keys()) {
        if (const JsonValue source = texture["extensions"].object_or_absent(name)["source"])
            return source;
    }
    return texture["source"];
}

// What a MASK material asks for.
struct MaskRequest {
    std::uint32_t material;
    std::optional<std::uint32_t> image = {};  // With none, the alpha is 1 throughout.
    AlphaMaskOptions options = {};
    std::uint64_t texcoord_set = 0;
    TextureTransform transform = {};
};

MaskRequest read_mask_request(const GltfData& data, std::uint32_t index) {
    const JsonValue material = data.root()["materials"].item(index);
    const JsonValue metallic = material["pbrMetallicRoughness"];
    const JsonValue glossy = material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    const JsonValue reference = glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"];
    const double factor = (glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"])
                              .numbers_or({1, 1, 1, 1})[3];
    const double cutoff = material["alphaCutoff"] ? material["alphaCutoff"].number() : 0.5;

    // A texel is clear where its alpha times the factor is below the cutoff.
    MaskRequest request{index};
    request.options.cutoff = cutoff <= 0  ? 0
                             : factor > 0 ? cutoff / factor
                                          : std::numeric_limits<double>::infinity();
    if (!reference || request.options.cutoff == 0 || request.options.cutoff > 1) return request;

    const JsonValue texture = data.follow(reference["index"], "textures");
    if (const JsonValue source = source_of_texture(texture))
        request.image = source.index_in(data.root()["images"]);
    if (texture["sampler"]) {
        const JsonValue sampler = data.follow(texture["sampler"], "samplers");
        request.options.wrap_u = read_wrap(sampler["wrapS"]);
        request.options.wrap_v = read_wrap(sampler["wrapT"]);
    }
    const JsonValue transform = reference["extensions"]["KHR_texture_transform"];
    request.texcoord_set = transform["texCoord"].whole_or(reference["texCoord"].whole_or(0));
    request.transform = read_texture_transform(transform);
    return request;
}

// The materials that share one image's bytes.
struct ImageJob {
    std::string_view bytes = {};
    std::vector<MaskRequest> requests = {};
    std::string fault = {};
};

// A cancel and the size guard stop the load. Any other fault leaves just this image solid.
void attempt(ImageJob& job, base::FunctionRef<void()> work) {
    try {
        work();
    } catch (const Error& error) {
        if (error.code() == ErrorCode::cancelled || error.code() == ErrorCode::limit_exceeded)
            throw;
        job.fault = error.what();
    }
}

std::vector<ImageJob> fetch_images(GltfData& data, std::span<const MaskRequest> requests,
                                   const InputFile& file) {
    std::vector<ImageJob> jobs;
    std::map<std::uint32_t, std::size_t> by_image;
    // Several images may name one file or view.
    std::map<std::pair<const char*, std::size_t>, std::size_t> by_bytes;
    for (const MaskRequest& request : requests) {
        if (!request.image) continue;
        base::check_cancelled();
        const auto [entry, is_new] = by_image.try_emplace(*request.image, jobs.size());
        if (is_new) {
            ImageJob job;
            attempt(job, [&] { job.bytes = data.image(*request.image, file); });
            if (job.fault.empty())
                entry->second =
                    by_bytes.try_emplace({job.bytes.data(), job.bytes.size()}, jobs.size())
                        .first->second;
            if (entry->second == jobs.size()) jobs.push_back(std::move(job));
        }
        jobs[entry->second].requests.push_back(request);
    }
    return jobs;
}

void make_masks(const ImageJob& job, MemoryBudget& budget,
                std::vector<std::optional<GltfCutout>>& cutouts) {
    const AlphaImage image = decode_alpha(job.bytes, budget);
    if (image.alpha == AlphaImage().alpha) return;
    std::map<std::tuple<double, Wrap, Wrap>, AlphaMask> masks;
    for (const MaskRequest& request : job.requests) {
        const std::tuple key(request.options.cutoff, request.options.wrap_u,
                             request.options.wrap_v);
        auto found = masks.find(key);
        if (found == masks.end()) {
            budget.charge(image.alpha.size(), 1);
            found = masks
                        .emplace(key,
                                 AlphaMask(image.alpha, image.width, image.height, request.options))
                        .first;
        }
        cutouts[request.material] =
            GltfCutout{found->second, request.texcoord_set, request.transform};
    }
}

}  // namespace

GltfMaterials::GltfMaterials(const JsonValue& materials, bool cutouts) : cutouts_asked_(cutouts) {
    std::vector<std::string> names;
    for_each_index(materials.is_array() ? materials.size() : 0, [&](std::size_t i) {
        const std::string_view name = text_or_nothing(materials.item(i), "name");
        names.push_back(name.empty() ? fmt::format("Material_{}", i) : std::string(name));
        is_masked_.push_back(text_or_nothing(materials.item(i), "alphaMode") == "MASK");
    });
    names_ = share_names(std::move(names));
}

std::uint32_t GltfMaterials::index_of(const JsonValue& primitive) const {
    const JsonValue reference = primitive["material"];
    const double index = reference.is_number() ? reference.number() : -1;
    return index >= 0 && index < static_cast<double>(names_->size())
               ? static_cast<std::uint32_t>(index)
               : no_material;
}

bool GltfMaterials::wants_cutout(const JsonValue& primitive) const {
    const std::uint32_t index = cutouts_asked_ ? index_of(primitive) : no_material;
    return index != no_material && is_masked_[index];
}

std::vector<std::uint32_t> GltfMaterials::masked_in(std::span<const JsonValue> meshes) const {
    std::vector<std::uint32_t> used;
    std::vector<bool> unseen = is_masked_;
    if (std::find(unseen.begin(), unseen.end(), true) == unseen.end()) return used;
    base::CancelCheck cancel;
    for (const JsonValue& mesh : meshes) {
        const JsonValue primitives = mesh["primitives"];
        for (std::size_t i = 0; i < primitives.size(); ++i, cancel.step()) {
            const std::uint32_t index = index_of(primitives.item(i));
            if (index == no_material || !unseen[index] ||
                kind_of_primitive(primitives.item(i)) != ObjectKind::triangles)
                continue;
            unseen[index] = false;
            used.push_back(index);
        }
    }
    return used;
}

void GltfMaterials::make_cutouts(GltfData& data, std::span<const JsonValue> meshes,
                                 const InputFile& file, std::vector<std::string>& notes) {
    const std::vector<std::uint32_t> used = masked_in(meshes);
    if (used.empty()) return;
    if (!cutouts_asked_) {
        return notes.push_back(fmt::format(
            "{} {} hit even where {} clear; let rays pass there with cutouts (--cutouts)",
            used.size(), used.size() == 1 ? "MASK material is" : "MASK materials are",
            used.size() == 1 ? "it is" : "they are"));
    }
    cutouts_.resize(is_masked_.size());
    const AlphaMask clear(std::vector<std::uint8_t>{0}, 1, 1);
    std::vector<MaskRequest> requests;
    for_each_index(used.size(), [&](std::size_t i) {
        requests.push_back(read_mask_request(data, used[i]));
        if (requests.back().options.cutoff > 1) cutouts_[used[i]] = GltfCutout{clear};
    });
    std::vector<ImageJob> jobs = fetch_images(data, requests, file);
    each_in_parallel(jobs.size(), file.options.threads, [&](std::size_t i) {
        if (jobs[i].fault.empty())
            attempt(jobs[i], [&] { make_masks(jobs[i], file.budget, cutouts_); });
    });

    std::erase_if(jobs, [](const ImageJob& job) { return job.fault.empty(); });
    if (jobs.empty()) return;
    notes.push_back(
        fmt::format("cannot decode {} image{}, whose materials stay solid, starting with {}: {}",
                    jobs.size(), jobs.size() == 1 ? "" : "s",
                    excerpt((*names_)[jobs[0].requests[0].material]), jobs[0].fault));
}

const GltfCutout* GltfMaterials::cutout_of(const JsonValue& primitive) const {
    const std::uint32_t index = cutouts_.empty() ? no_material : index_of(primitive);
    if (index == no_material) return nullptr;
    const std::optional<GltfCutout>& cutout = cutouts_[index];
    return cutout ? &*cutout : nullptr;
}

}  // namespace raypick::io
