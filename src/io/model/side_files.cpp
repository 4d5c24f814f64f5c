#include "io/model/side_files.hpp"

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>
#include <system_error>

#include "base/system/files.hpp"
#include "io/bad_file.hpp"
#include "io/printable.hpp"

namespace raypick::io {

std::filesystem::path find_side_file(const InputFile& model, std::string_view relative_path) {
    namespace fs = std::filesystem;
    const auto fail = [&](std::string_view cause) {
        throw Error(ErrorCode::io_failure,
                    fmt::format("cannot open '{}': {}", printable(relative_path), cause));
    };
    if (!model.on_disk) fail("a model in memory has no folder");
    if (relative_path.find('\0') != std::string_view::npos) fail("no file has such a name");

    const auto real_path = [&](const fs::path& path) {
        const std::optional<fs::path> real = base::real_path(path);
        if (!real) fail(std::generic_category().message(errno));
        return *real;
    };

    std::string portable(relative_path);
    std::replace(portable.begin(), portable.end(), '\\', '/');
    const fs::path folder =
        real_path(model.name.has_parent_path() ? model.name.parent_path() : ".");
    const fs::path named = folder / base::path_of(portable);

    const auto check_inside = [&](const fs::path& path) {
        const auto differs = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
        if (differs.first == folder.end() || model.options.allow_outside_files) return;
        bad_file("'{}' is outside the model's folder; if you trust the model, allow outside files",
                 printable(relative_path));
    };
    // The name alone is checked first, so that a model cannot learn which outside files exist.
    check_inside(named.lexically_normal());
    fs::path file = real_path(named);
    check_inside(file);
    // A device or a pipe might never end.
    const std::optional<base::FileInfo> info = base::info_of(file);
    if (!info || info->kind != base::FileInfo::Kind::regular) fail("it is not a regular file");
    if (model.side_files != nullptr) model.side_files->push_back(file);
    return file;
}

}  // namespace raypick::io
