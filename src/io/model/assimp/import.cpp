#include "io/model/assimp/import.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <map>
#include <optional>
#include <utility>

#include "base/cancel.hpp"
#include "io/bad_file.hpp"
#include "io/input.hpp"
#include "io/model/assimp/axes.hpp"
#include "io/model/assimp/convert.hpp"
#include "io/model/assimp/reader.hpp"
#include "io/model/side_files.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

// Shows Assimp the model, and only those files beside it that the options allow.
class AssimpFiles : public Assimp::IOSystem {
public:
    AssimpFiles(const InputFile& model, std::string_view bytes, std::string name)
        : model_(model), bytes_(bytes), name_(std::move(name)) {}

    bool Exists(const char* path) const override { return contents(path).has_value(); }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }

    Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
        const std::optional<std::string_view> bytes = contents(path);
        if (!bytes) return nullptr;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                          bytes->size());
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    std::optional<std::string_view> contents(std::string_view path) const {
        if (path.starts_with("./")) path.remove_prefix(2);
        if (path == name_) return bytes_;
        try {
            const std::filesystem::path file = find_side_file(model_, path);
            auto found = side_files_.find(file);
            if (found == side_files_.end()) {
                found = side_files_.emplace(file, read_file(file)).first;
                model_.budget.add_input(found->second.size());
            }
            return found->second;
        } catch (const Error&) {
            // Importers probe for files that need not exist, and report those that must.
            return std::nullopt;
        }
    }

    const InputFile& model_;
    std::string_view bytes_;
    std::string name_;
    mutable std::map<std::filesystem::path, std::string> side_files_;
};

void set_options(Assimp::Importer& importer) {
    // Otherwise a file with only bones gets a mesh that pictures them.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    // Otherwise nodes are named by their ids, which users never see.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    // Otherwise children inherit a geometric transform, and a post-rotation turns the wrong way.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS,
                                aiComponent_ANIMATIONS | aiComponent_CAMERAS | aiComponent_LIGHTS);
}

}  // namespace

bool has_assimp() { return true; }

bool assimp_reads(const std::string& extension) {
    return extension.size() > 1 && Assimp::Importer().IsExtensionSupported(extension);
}

Imported import_with_assimp(const InputFile& file, std::string_view bytes,
                            const std::string& name) {
    Assimp::Importer importer;
    importer.SetIOHandler(new AssimpFiles(file, bytes, name));  // The importer owns it.
    set_options(importer);

    // Assimp calls a progress handler only before and after reading, and ignores its answer.
    const auto checked = [&](const aiScene* scene) -> const aiScene& {
        base::check_cancelled();
        if (scene == nullptr) {
            bad_file("Assimp cannot read it: {}", printable(importer.GetErrorString()));
        }
        return *scene;
    };
    // Validation refuses two lights or cameras with one name, so what cannot be hit goes first.
    checked(importer.ReadFile(name, aiProcess_RemoveComponent));
    const aiScene& scene = checked(importer.ApplyPostProcessing(aiProcess_ValidateDataStructure));
    // Assimp reports no error for a file that is cut off before its first mesh ends. An incomplete
    // scene has no mesh but the picture of its bones that the MD5 importer always makes.
    if (scene.mNumMeshes == 0 || (scene.mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0) {
        bad_file("Assimp found no mesh in it: it may be truncated");
    }

    aiString format;
    if (scene.mMetaData != nullptr) scene.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, format);
    const Conversion conversion = conversion_of(format.C_Str());
    if (conversion == Conversion::mirror && file.options.keep_units_and_axes) {
        // These are the steps that the importer took, and each is its own inverse.
        checked(
            importer.ApplyPostProcessing(aiProcess_MakeLeftHanded | aiProcess_FlipWindingOrder));
    }
    Imported result = convert_scene(scene, file);
    settle_units_and_axes(conversion, file.options.keep_units_and_axes, result.draft);
    return result;
}

}  // namespace raypick::io
