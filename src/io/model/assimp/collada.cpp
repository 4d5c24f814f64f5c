#include "io/model/assimp/collada.hpp"

#include <utility>
#include <vector>

#include "base/system/files.hpp"
#include "io/files.hpp"
#include "io/model/archive/zip.hpp"
#include "io/model/assimp/import.hpp"
#include "raypick/error.hpp"

namespace raypick::io {
namespace {

// Returns the offset of each tag that starts so, and whose name ends there.
std::vector<std::size_t> find_tags(std::string_view xml, std::string_view start) {
    std::vector<std::size_t> found;
    for (std::size_t at = 0; (at = xml.find(start, at)) != std::string_view::npos; ++at) {
        if (xml.substr(at + start.size(), 1).find_first_of("> \t\r\n") == 0) found.push_back(at);
    }
    return found;
}

Draft read_collada_text(const InputFile& file, std::string_view xml, const std::string& name) {
    Draft omissions;
    Draft draft = import_with_assimp(file, prepare_collada(xml, omissions), name).draft;
    for (std::string& note : omissions.notes) draft.notes.push_back(std::move(note));
    return draft;
}

}  // namespace

std::string prepare_collada(std::string_view xml, Draft& omissions) {
    const auto note = [&](const char* start, std::string_view one, std::string_view many) {
        omissions.note_skipped(find_tags(xml, start).size(), one, many);
    };
    note("<ph", "polygon with holes", "polygons with holes");
    note("<spline", "spline", "splines");
    note("<brep", "B-rep solid", "B-rep solids");
    note("<skew", "skew transform", "skew transforms");

    std::string prepared(xml);
    for (const std::size_t at : find_tags(xml, "<skew")) prepared.replace(at, 5, "<skip");
    for (const std::size_t at : find_tags(xml, "</skew")) prepared.replace(at, 6, "</skip");
    return prepared;
}

Draft read_collada(const InputFile& file) {
    const std::string name = base::text_of(file.name.filename());
    if (!starts_like_zip(file.bytes)) return read_collada_text(file, file.bytes, name);
    if (extension_of(file.name) != ".zae") {
        throw Error(ErrorCode::unsupported,
                    "this is a zip archive, not XML: give it its format's extension");
    }
    ZipArchive archive(file.bytes, file.options.memory_limit_mib);
    const std::vector<std::size_t> documents = archive.find_by_extension(".dae");
    if (documents.size() == 1) {
        return read_collada_text(file, archive.unpack(documents[0]), "model.dae");
    }
    // The archive's manifest chooses among several documents, and Assimp reads that.
    archive.charge_all();
    return import_with_assimp(file, file.bytes, name).draft;
}

}  // namespace raypick::io
