#include "base/system/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace raypick::base {
namespace {

int number_of(Descriptor file) { return static_cast<int>(file); }

FileInfo info_from(const struct stat& status) {
    return {S_ISREG(status.st_mode)   ? FileInfo::Kind::regular
            : S_ISDIR(status.st_mode) ? FileInfo::Kind::folder
                                      : FileInfo::Kind::other,
            static_cast<std::uint64_t>(status.st_size),
            {static_cast<std::uint64_t>(status.st_dev), status.st_ino}};
}

}  // namespace

std::string text_of(const std::filesystem::path& path) { return path.native(); }

std::filesystem::path path_of(std::string_view text) { return text; }

std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path real = canonical(path, error);
    if (!error) return real;
    errno = error.value();
    return std::nullopt;
}

std::filesystem::path follow_links(const std::filesystem::path& path) {
    constexpr int max_links = 40;
    std::filesystem::path reached = path;
    for (int i = 0; i < max_links && !names_descriptor(reached); ++i) {
        std::error_code not_a_link;
        const std::filesystem::path next = read_symlink(reached, not_a_link);
        if (not_a_link) break;
        reached = reached.parent_path() / next;
    }
    return reached;
}

bool is_same_place(const std::filesystem::path& one, const std::filesystem::path& other) {
    const auto place = [](const std::filesystem::path& path) {
        std::error_code unreachable;
        return weakly_canonical(absolute(path, unreachable), unreachable);
    };
    const std::filesystem::path first = place(one);
    return !first.empty() && first == place(other);
}

Descriptor descriptor_of(std::FILE* stream) { return fileno(stream); }

std::optional<FileInfo> info_of(const std::filesystem::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return info_from(status);
}

std::optional<FileInfo> info_of(Descriptor file) {
    struct stat status {};
    if (fstat(number_of(file), &status) != 0) return std::nullopt;
    return info_from(status);
}

std::FILE* open_to_read(const std::filesystem::path& path) {
    return std::fopen(path.c_str(), "rbe");
}

std::FILE* binary_standard_input() { return stdin; }

bool is_at_start(std::FILE* stream) { return ftello(stream) == 0; }

bool seek(std::FILE* stream, std::uint64_t offset) {
    return fseeko(stream, static_cast<off_t>(offset), SEEK_SET) == 0;
}

// On Linux this is also true of /proc/self/fd/2, which /dev/stderr links to.
bool names_descriptor(const std::filesystem::path& path) {
    std::error_code absent;
    return equivalent(path.parent_path(), "/dev/fd", absent);
}

Descriptor open_in_place(const std::filesystem::path& path) {
    const std::filesystem::path target = follow_links(path);
    std::error_code absent;
    // The shell opened this file, perhaps to append to it.
    if (is_regular_file(path, absent) && names_descriptor(target))
        return fcntl(std::stoi(target.filename()), F_DUPFD_CLOEXEC, 0);
    return open(path.c_str(), O_WRONLY | O_CLOEXEC);
}

Descriptor create_file(const std::filesystem::path& path) {
    return open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

bool may_write(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    const std::filesystem::perms kept = status(from, error).permissions();
    if (!error) permissions(to, kept & std::filesystem::perms::all, error);
}

bool write_all(Descriptor file, std::string_view bytes) {
    // macOS refuses to write 2 GiB at once.
    constexpr std::size_t most_at_once = std::size_t{1} << 30;
    while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, most_at_once);
        const ssize_t written = write(number_of(file), piece.data(), piece.size());
        if (written >= 0) {
            bytes.remove_prefix(written);
        } else if (errno == EAGAIN) {
            // Some parents, such as Node.js, leave the pipe non-blocking.
            pollfd room{number_of(file), POLLOUT, 0};
            poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool seek(Descriptor file, std::uint64_t offset) {
    return lseek(number_of(file), static_cast<off_t>(offset), SEEK_SET) >= 0;
}

bool seek_to_end(Descriptor file) { return lseek(number_of(file), 0, SEEK_END) >= 0; }

bool flush_to_disk(Descriptor file) { return fsync(number_of(file)) == 0 || errno == EINVAL; }

bool close_file(Descriptor file) { return close(number_of(file)) == 0; }

bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    return std::rename(from.c_str(), to.c_str()) == 0;
}

void remove_file(const std::filesystem::path& path) { unlink(path.c_str()); }

}  // namespace raypick::base
