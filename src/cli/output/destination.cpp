#include "cli/output/destination.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include "base/system/files.hpp"
#include "io/files.hpp"

namespace raypick::cli {
namespace {

bool is_among(std::string_view extension, std::initializer_list<std::string_view> extensions) {
    return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

// Only a regular file has an id here, since a terminal or a socket may well be both read and
// written.
using FileId = std::optional<base::FileInfo::Id>;

FileId id_of(const std::optional<base::FileInfo>& info) {
    if (!info || info->kind != base::FileInfo::Kind::regular) return std::nullopt;
    return info->id;
}

FileId id_of_path(const std::filesystem::path& path) { return id_of(base::info_of(path)); }

FileId id_of_stream(std::FILE* stream) { return id_of(base::info_of(base::descriptor_of(stream))); }

bool is_device_or_pipe(const std::filesystem::path& path) {
    const std::optional<base::FileInfo> info = base::info_of(path);
    return info && info->kind == base::FileInfo::Kind::other;
}

FileId id_of_output(const std::filesystem::path& path) {
    return Output::is_standard(path) ? id_of_stream(stdout) : id_of_path(path);
}

void refuse_same(const FileId& output, const FileId& input, std::string_view name) {
    if (output && output == input) {
        throw UsageError(fmt::format("the output would replace the input {}", name));
    }
}

}  // namespace

void check_not_replaced(std::span<const std::filesystem::path> inputs,
                        const std::filesystem::path& output) {
    const FileId written = id_of_output(output);
    for (const std::filesystem::path& input : inputs) {
        refuse_same(written, id_of_path(input), base::text_of(input));
    }
}

void check_files(const CommonArguments& arguments, const std::filesystem::path& output) {
    if (std::count(arguments.other_inputs.begin(), arguments.other_inputs.end(), "-") > 1) {
        throw UsageError("only one file can come from standard input");
    }
    check_not_replaced(arguments.models, output);
    for (const std::filesystem::path& input : arguments.other_inputs) {
        if (input == "-") {
            refuse_same(id_of_output(output), id_of_stream(stdin),
                        "that standard input comes from");
        } else {
            check_not_replaced({&input, 1}, output);
        }
    }
}

bool is_same_output(const std::filesystem::path& one, const std::filesystem::path& other) {
    if (const FileId id = id_of_output(one)) return id == id_of_output(other);
    // A file that does not exist yet has only its place.
    return base::is_same_place(one, other);
}

void check_table_output(const CommonArguments& arguments) {
    check_files(arguments, arguments.output);
    const std::string extension = io::extension_of(arguments.output);
    if (arguments.format && extension == ".npy") {
        throw UsageError("--format does not apply to an .npy file");
    }
    if (arguments.with_material && extension == ".npy") {
        throw UsageError("--material: an .npy file holds no names, so write .csv or .json");
    }
    // An unknown extension gets CSV, but whoever types one of these expects another format.
    if (!arguments.format &&
        is_among(extension, {".png", ".jpg", ".tsv", ".xlsx", ".parquet", ".npz", ".raypick"})) {
        throw UsageError("--output: this command writes .csv, .json or .npy, not " + extension);
    }
}

TableFormat choose_format(const CommonArguments& arguments, const Output& output) {
    if (arguments.format) return *arguments.format;
    const std::string extension = io::extension_of(arguments.output);
    if (extension == ".npy") return TableFormat::npy;
    if (extension == ".json") return TableFormat::json;
    return output.is_terminal() ? TableFormat::table : TableFormat::csv;
}

Output open_binary_output(const CommonArguments& arguments,
                          std::initializer_list<std::string_view> extensions) {
    const std::filesystem::path& path = arguments.output;
    if (Output::is_standard(path)) {
        if (Output(path).is_terminal()) throw UsageError("--output: this is not for a terminal");
        if (arguments.format) throw UsageError("--format and --output both want standard output");
    } else if (!is_device_or_pipe(path) && !is_among(io::extension_of(path), extensions)) {
        throw UsageError(
            fmt::format("--output: the name must end in {}", fmt::join(extensions, " or ")));
    }
    return Output(path);
}

}  // namespace raypick::cli
