#include "base/system/files.hpp"

#include <fcntl.h>
#include <io.h>

#include <bit>
#include <cerrno>
#include <system_error>
#include <vector>

#include "base/system/windows/api.hpp"

namespace raypick::base {
namespace {

int errno_for(DWORD code) {
    switch (code) {
        case ERROR_BROKEN_PIPE:
        case ERROR_NO_DATA:
        case ERROR_PIPE_NOT_CONNECTED:
            return EPIPE;
        case ERROR_INVALID_NAME:
        case ERROR_PATH_NOT_FOUND:
            return ENOENT;
        case ERROR_SHARING_VIOLATION:  // Another program has the file open.
            return EACCES;
        default:
            const std::error_condition condition =
                std::system_category().default_error_condition(static_cast<int>(code));
            return condition.category() == std::generic_category() ? condition.value() : EIO;
    }
}

bool is_folder(const std::filesystem::path& path) {
    const DWORD attributes = GetFileAttributesW(system_path(path).c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

// A console would take bytes for its code page's.
bool write_to_console(HANDLE console, std::string_view text) {
    const std::filesystem::path wide = path_of(text);
    for (std::wstring_view rest = wide.native(); !rest.empty();) {
        DWORD written = 0;
        const auto size = static_cast<DWORD>(rest.size());
        if (!succeeded(WriteConsoleW(console, rest.data(), size, &written, nullptr) != 0))
            return false;
        rest.remove_prefix(written);
    }
    return true;
}

// Windows lets a pipe seek, to no effect.
bool move_pointer(Descriptor file, std::uint64_t offset, DWORD from) {
    if (GetFileType(handle_of(file)) == FILE_TYPE_PIPE) {
        errno = ESPIPE;
        return false;
    }
    return succeeded(SetFilePointerEx(handle_of(file), std::bit_cast<LARGE_INTEGER>(offset),
                                      nullptr, from) != 0);
}

std::optional<FileInfo> ask_about(Descriptor file) {
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) return FileInfo{};
    BY_HANDLE_FILE_INFORMATION found{};
    if (!succeeded(GetFileInformationByHandle(handle_of(file), &found) != 0)) return std::nullopt;
    return FileInfo{(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0
                        ? FileInfo::Kind::folder
                        : FileInfo::Kind::regular,
                    std::uint64_t{found.nFileSizeHigh} << 32 | found.nFileSizeLow,
                    {found.dwVolumeSerialNumber,
                     std::uint64_t{found.nFileIndexHigh} << 32 | found.nFileIndexLow}};
}

}  // namespace

bool succeeded(bool success) {
    if (!success) errno = errno_for(GetLastError());
    return success;
}

Descriptor open_handle(const std::filesystem::path& path, DWORD access, DWORD disposition) {
    const std::wstring name = system_path(path);
    HANDLE handle =
        CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return succeeded(handle != INVALID_HANDLE_VALUE) ? reinterpret_cast<Descriptor>(handle)
                                                     : no_descriptor;
}

// A program without a console may have no standard streams.
Descriptor descriptor_of(std::FILE* stream) {
    const int number = _fileno(stream);
    return number < 0 ? no_descriptor : _get_osfhandle(number);
}

std::optional<FileInfo> info_of(const std::filesystem::path& path) {
    // Opening a pipe to ask would use up its one connection.
    if (names_device(path)) return FileInfo{};
    const Descriptor file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (file == no_descriptor) return std::nullopt;
    const std::optional<FileInfo> info = ask_about(file);
    CloseHandle(handle_of(file));
    return info;
}

// A file that will not say what it is can still be read as a stream. Wine's standard input does so.
std::optional<FileInfo> info_of(Descriptor file) { return ask_about(file).value_or(FileInfo{}); }

std::FILE* open_to_read(const std::filesystem::path& path) {
    const Descriptor file = open_handle(path, GENERIC_READ, OPEN_EXISTING);
    if (file == no_descriptor) return nullptr;
    const int number = _open_osfhandle(file, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    if (number < 0) {
        CloseHandle(handle_of(file));
        return nullptr;
    }
    std::FILE* stream = _fdopen(number, "rb");
    if (stream == nullptr) _close(number);
    return stream;
}

std::FILE* binary_standard_input() {
    // A console stays in text mode, where Ctrl-Z ends the input.
    if (const int number = _fileno(stdin); number >= 0 && _isatty(number) == 0)
        _setmode(number, _O_BINARY);
    return stdin;
}

bool is_at_start(std::FILE* stream) { return _ftelli64(stream) == 0; }

bool seek(std::FILE* stream, std::uint64_t offset) {
    std::clearerr(stream);  // MinGW's seek may leave the stream at its end.
    return _fseeki64(stream, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
}

Descriptor open_in_place(const std::filesystem::path& path) {
    if (names_device(path) || !is_folder(path))
        return open_handle(path, GENERIC_WRITE, OPEN_EXISTING);
    errno = EISDIR;
    return no_descriptor;
}

Descriptor create_file(const std::filesystem::path& path) {
    return open_handle(path, GENERIC_WRITE, CREATE_NEW);
}

bool may_write(const std::filesystem::path& path) {
    const Descriptor file = open_handle(path, GENERIC_WRITE, OPEN_EXISTING);
    return file != no_descriptor && close_file(file);
}

void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to) {
    const std::wstring source = system_path(from);
    DWORD size = 0;
    GetFileSecurityW(source.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<std::byte> rights(size);
    if (GetFileSecurityW(source.c_str(), DACL_SECURITY_INFORMATION, rights.data(), size, &size) !=
        0)
        SetFileSecurityW(system_path(to).c_str(), DACL_SECURITY_INFORMATION, rights.data());
}

bool write_all(Descriptor file, std::string_view bytes) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(file), &mode) != 0)
        return write_to_console(handle_of(file), bytes);
    // A network drive may refuse a larger write.
    constexpr std::size_t most_at_once = std::size_t{1} << 24;
    while (!bytes.empty()) {
        DWORD written = 0;
        const auto size = static_cast<DWORD>(bytes.substr(0, most_at_once).size());
        if (!succeeded(WriteFile(handle_of(file), bytes.data(), size, &written, nullptr) != 0))
            return false;
        if (written == 0) Sleep(1);  // A pipe that does not block is full.
        bytes.remove_prefix(written);
    }
    return true;
}

bool seek(Descriptor file, std::uint64_t offset) { return move_pointer(file, offset, FILE_BEGIN); }

bool seek_to_end(Descriptor file) { return move_pointer(file, 0, FILE_END); }

bool flush_to_disk(Descriptor file) { return succeeded(FlushFileBuffers(handle_of(file)) != 0); }

bool close_file(Descriptor file) { return succeeded(CloseHandle(handle_of(file)) != 0); }

// ReplaceFile is not used, as it can fail after it has moved the old file away.
bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    return succeeded(MoveFileExW(system_path(from).c_str(), system_path(to).c_str(),
                                 MOVEFILE_REPLACE_EXISTING) != 0);
}

void remove_file(const std::filesystem::path& path) { DeleteFileW(system_path(path).c_str()); }

}  // namespace raypick::base
