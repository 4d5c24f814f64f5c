#include "io/model/assimp/reader.hpp"

#include "base/system/files.hpp"
#include "io/files.hpp"
#include "io/model/archive/zip.hpp"
#include "io/model/assimp/collada.hpp"
#include "io/model/assimp/dxf.hpp"
#include "io/model/assimp/fbx.hpp"
#include "io/model/assimp/ifc.hpp"
#include "io/model/assimp/import.hpp"
#include "io/model/assimp/step.hpp"

namespace raypick::io {

Draft read_with_assimp(const InputFile& file) {
    const std::string extension = extension_of(file.name);
    // The contents count too, since Assimp goes by them where several importers share an extension.
    if (starts_like_step(file.bytes) || extension == ".ifc" || extension == ".ifczip" ||
        extension == ".step" || extension == ".stp") {
        return read_ifc(file);
    }
    if (extension == ".fbx") return read_fbx(file);
    if (extension == ".dxf") return read_dxf(file);
    if (extension == ".dae" || extension == ".zae" || extension == ".xml")
        return read_collada(file);
    if (starts_like_zip(file.bytes))
        ZipArchive(file.bytes, file.options.memory_limit_mib).charge_all();
    return import_with_assimp(file, file.bytes, base::text_of(file.name.filename())).draft;
}

}  // namespace raypick::io
