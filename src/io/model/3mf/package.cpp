#include "io/model/3mf/package.hpp"

#include <algorithm>

#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/printable.hpp"

namespace raypick::io::three_mf {
namespace {

// Part names ignore the case of ASCII letters. Writers differ on whether they escape a name in the
// archive, in references to it, in both or in neither, and some on Windows leave backslashes.
std::string key_of(std::string_view path) {
    std::string key = percent_decoded(path);
    std::replace(key.begin(), key.end(), '\\', '/');
    if (key.starts_with("./")) key.erase(0, 2);
    key.erase(0, key.find_first_not_of('/'));
    return lower_case(key);
}

struct RootRelationship final : XmlHandler {
    void start(const XmlElement& element) override {
        if (element.name() == "Relationship" && !target &&
            element.find("Type") ==
                "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel") {
            target = element.text("Target");
        }
    }

    std::optional<std::string> target;
};

}  // namespace

Package::Package(const InputFile& file) : archive_(file.bytes, file.options.memory_limit_mib) {
    for (std::size_t i = 0; i < archive_.entries().size(); ++i) {
        // A tool that updates an archive by appending leaves the newer member last.
        parts_[key_of(archive_.entries()[i].name)] = i;
    }
}

std::optional<std::size_t> Package::find(std::string_view path) const {
    const auto found = parts_.find(key_of(path));
    return found == parts_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t Package::require(std::string_view path) const {
    const std::optional<std::size_t> part = find(path);
    if (!part) bad_file("the archive has no part {}", excerpt(path));
    return *part;
}

std::size_t Package::find_root() {
    RootRelationship root;
    if (const std::optional<std::size_t> part = find("_rels/.rels")) read(*part, root);
    // Slicers look only in the usual place, so scripts that write for them omit the relationship.
    return require(root.target.value_or("/3D/3dmodel.model"));
}

std::string Package::name(std::size_t part) const {
    return printable(archive_.entries()[part].name);
}

void Package::read(std::size_t part, XmlHandler& handler) {
    with_place([&] { return name(part); }, [&] { read_xml(archive_.open(part), handler); });
}

}  // namespace raypick::io::three_mf
