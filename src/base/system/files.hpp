// What reading and writing files asks of the operating system. posix/ and windows/ each define it.
//
// A function that fails says so by its result, and leaves the reason in `errno`.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace raypick::base {

// These convert between a path and its text, which on Windows is UTF-8, and elsewhere the path's
// own bytes. The standard library's conversions may go by Windows' code page, or throw.
std::string text_of(const std::filesystem::path& path);
std::filesystem::path path_of(std::string_view text);

// Gives the absolute path of a file that exists, with every link followed.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path);

// Gives the path that a write to this one would reach. The file need not exist yet.
std::filesystem::path follow_links(const std::filesystem::path& path);

// Whether two paths, which need not exist yet, would name one file.
bool is_same_place(const std::filesystem::path& one, const std::filesystem::path& other);

// A descriptor is the system's own number for an open file: on Windows, a handle.
using Descriptor = std::intptr_t;
inline constexpr Descriptor no_descriptor = -1;

// `stream` is `stdin`, `stdout`, `stderr` or another that is open.
Descriptor descriptor_of(std::FILE* stream);

struct FileInfo {
    enum class Kind { regular, folder, other };  // Others are devices, pipes and sockets.
    // Every name, link and descriptor of one regular file has the same id.
    using Id = std::array<std::uint64_t, 2>;

    Kind kind = Kind::other;
    std::uint64_t size = 0;
    Id id{};
};

std::optional<FileInfo> info_of(const std::filesystem::path& path);
std::optional<FileInfo> info_of(Descriptor file);

// These give bytes as they are, with no change to the ends of lines.
std::FILE* open_to_read(const std::filesystem::path& path);
std::FILE* binary_standard_input();

bool is_at_start(std::FILE* stream);
bool seek(std::FILE* stream, std::uint64_t offset);

// Whether a path stands for a descriptor that this process has open, as /dev/fd/3 does.
bool names_descriptor(const std::filesystem::path& path);

// Opens a device, a pipe or a path that names a descriptor, to write to it as it is.
Descriptor open_in_place(const std::filesystem::path& path);

// Fails if the file exists. The new one can be removed while it is open.
Descriptor create_file(const std::filesystem::path& path);

bool may_write(const std::filesystem::path& path);

// A failure is ignored, since some file systems have no permissions to keep.
void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to);

// Waits until all is written. If the reader of a pipe has gone, the reason is `EPIPE`.
bool write_all(Descriptor file, std::string_view bytes);

bool seek(Descriptor file, std::uint64_t offset);
bool seek_to_end(Descriptor file);
bool flush_to_disk(Descriptor file);
bool close_file(Descriptor file);

// Renames a file, over any that has the new name. A failure leaves both as they were.
bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to);

// A failure is ignored. A signal's handler may call this.
void remove_file(const std::filesystem::path& path);

}  // namespace raypick::base
