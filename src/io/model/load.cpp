// Telling formats apart by name and by contents, to load and save models.
#include "io/model/load.hpp"

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/rounding.hpp"
#include "base/system/files.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/files.hpp"
#include "io/input.hpp"
#include "io/model/3mf/reader.hpp"
#include "io/model/assembly/assembler.hpp"
#include "io/model/assimp/reader.hpp"
#include "io/model/assimp/step.hpp"
#include "io/model/cloud/readers.hpp"
#include "io/model/gltf/reader.hpp"
#include "io/model/pack/pack.hpp"
#include "io/model/polygon/readers.hpp"
#include "io/printable.hpp"
#include "io/text_cursor.hpp"
#include "raypick/io/model.hpp"

namespace raypick::io {
namespace {

using ModelReader = Draft (*)(const InputFile&);

ModelReader reader_for_extension(const std::string& extension) {
    if (extension == ".obj") return read_obj;
    if (extension == ".off" || extension == ".coff" || extension == ".noff") return read_off;
    if (extension == ".ply") return read_ply;
    if (extension == ".stl") return read_stl;
    if (extension == ".gltf" || extension == ".glb" || extension == ".vrm") return read_gltf;
    if (extension == ".3mf") return read_3mf;
    if (extension == ".las" || extension == ".laz") return read_las;
    if (extension == ".xyz" || extension == ".xyzn" || extension == ".xyzrgb" ||
        extension == ".pts")
        return read_xyz;
    return assimp_reads(extension) ? read_with_assimp : nullptr;
}

// The contents decide for a file whose name says nothing, such as a pipe.
ModelReader reader_for_contents(std::string_view bytes) {
    if (has_binary_stl_size(bytes)) return read_stl;
    if (bytes.starts_with("glTF")) return read_gltf;
    if (bytes.starts_with(las_signature)) return read_las;
    if (looks_like_3mf(bytes)) return read_3mf;
    if (starts_like_step(bytes)) return read_with_assimp;
    std::string storage;
    TextCursor text(plain_text(bytes, storage), {.comments = true});
    text.find_word();
    const std::string word = lower_case(text.word());
    if (word.starts_with('{')) return read_gltf;
    if (word == "ply") return read_ply;
    if (word == "solid") return read_stl;
    if (word.starts_with("off") || word.ends_with("off")) return read_off;
    if (word == "v" || word == "o" || word == "g" || word == "mtllib") return read_obj;
    return nullptr;
}

void add_file(const InputFile& file, Assembler& assembler) {
    const std::string name =
        file.name.empty() ? "the model in memory" : printable(base::text_of(file.name));
    with_place([&]() -> const std::string& { return name; },
               [&] {
                   if (is_pack(file.bytes) || extension_of(file.name) == ".raypick") {
                       return assembler.add_pack(file, name);
                   }
                   assembler.add_draft(read_draft(file), file, name);
               });
}

}  // namespace

Draft read_draft(const InputFile& file) {
    if (file.bytes.empty()) bad_file("the file is empty");
    if (file.bytes.starts_with("version https://git-lfs")) {
        bad_file("this is a Git LFS pointer, not the model: fetch it with 'git lfs pull'");
    }
    const std::string extension = extension_of(file.name);
    if (const ModelReader reader = reader_for_extension(extension)) return reader(file);
    if (const ModelReader reader = reader_for_contents(file.bytes)) return reader(file);
    throw Error(ErrorCode::unsupported,
                fmt::format("unknown format{}: raypick reads OBJ, PLY, STL, OFF, glTF, GLB, 3MF, "
                            "XYZ, LAS and its own packs, {}",
                            extension.empty() ? "" : " " + excerpt(extension),
                            has_assimp() ? "and FBX, COLLADA, IFC and others through Assimp"
                                         : "but this build lacks Assimp, which reads FBX, "
                                           "COLLADA, IFC and others"));
}

Model load(const std::filesystem::path& file, const LoadOptions& options) {
    return load(std::span(&file, 1), options);
}

Model load(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    std::vector<std::filesystem::path> side_files;
    return load_with_side_files(files, options, side_files);
}

Model load_with_side_files(std::span<const std::filesystem::path> files, const LoadOptions& options,
                           std::vector<std::filesystem::path>& side_files) {
    const base::StandardRounding rounding;
    Assembler assembler(options);
    for (const std::filesystem::path& file : files) {
        add_file({read_file(file), file, true, options, &side_files, assembler.has_faces()},
                 assembler);
    }
    return assembler.finish();
}

Model load_bytes(std::string_view bytes, std::string_view name, const LoadOptions& options) {
    const base::StandardRounding rounding;
    Assembler assembler(options);
    add_file({bytes, base::path_of(name), false, options}, assembler);
    return assembler.finish();
}

void save(const Model& model, const std::filesystem::path& file) {
    // Whoever gives such a name expects that format, and may be about to replace their own model.
    if (const std::string extension = extension_of(file);
        extension != ".raypick" && reader_for_extension(extension) != nullptr) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("{}: raypick saves only packs, not {} files: name it .raypick",
                                printable(base::text_of(file)), extension));
    }
    write_file(file, save_bytes(model));
}

}  // namespace raypick::io
