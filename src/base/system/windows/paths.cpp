// Paths as Windows' own functions take and give them.
#include "base/system/windows/api.hpp"

namespace raypick::base {
namespace {

constexpr std::wstring_view long_prefix = LR"(\\?\)";
constexpr std::wstring_view long_network_prefix = LR"(\\?\UNC\)";
constexpr std::wstring_view device_prefix = LR"(\\.\)";
constexpr std::wstring_view network_prefix = LR"(\\)";

// Calls a function that gives the room it needs if it has too little, or else the length of its
// text, or 0 if it fails.
template <class Fill>
std::wstring text_from(const Fill& fill) {
    std::wstring text(MAX_PATH, 0);
    for (;;) {
        const std::size_t room = text.size();
        text.resize(fill(text.data(), static_cast<DWORD>(room)));
        if (text.size() <= room) return text;
    }
}

std::wstring full_path(const std::filesystem::path& path) {
    return text_from([&](wchar_t* text, DWORD room) {
        return GetFullPathNameW(path.c_str(), room, text, nullptr);
    });
}

// The standard library does not parse the long form. A volume that has no letter has no other.
std::wstring without_long_prefix(const std::wstring& path) {
    if (path.starts_with(long_network_prefix))
        return std::wstring(network_prefix) + path.substr(long_network_prefix.size());
    const bool has_letter = path.starts_with(long_prefix) && path[long_prefix.size() + 1] == L':';
    return has_letter ? path.substr(long_prefix.size()) : path;
}

}  // namespace

std::wstring system_path(const std::filesystem::path& path) {
    constexpr std::size_t longest_plain = MAX_PATH - 13;  // A folder must leave room for a name.
    std::wstring full = full_path(path);
    if (full.size() <= longest_plain || full.starts_with(long_prefix) ||
        full.starts_with(device_prefix)) {
        return full;
    }
    return full.starts_with(network_prefix)
               ? full.replace(0, network_prefix.size(), long_network_prefix)
               : full.insert(0, long_prefix);
}

bool names_device(const std::filesystem::path& path) {
    return full_path(path).starts_with(device_prefix);
}

// Each of these puts U+FFFD for what is no character.
std::string text_of(const std::filesystem::path& path) {
    const auto convert = [&](char* text, std::size_t room) {
        return WideCharToMultiByte(CP_UTF8, 0, path.c_str(), static_cast<int>(path.native().size()),
                                   text, static_cast<int>(room), nullptr, nullptr);
    };
    std::string text(convert(nullptr, 0), 0);
    convert(text.data(), text.size());
    return text;
}

std::filesystem::path path_of(std::string_view text) {
    std::wstring wide(text.size(), 0);
    const auto size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

// MinGW's std::filesystem::canonical follows neither links nor junctions.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
    if (names_device(path)) return full_path(path);
    const Descriptor file = open_handle(path, 0, OPEN_EXISTING);
    if (file == no_descriptor) return std::nullopt;
    const std::wstring real = text_from([&](wchar_t* text, DWORD room) {
        return GetFinalPathNameByHandleW(handle_of(file), text, room, VOLUME_NAME_DOS);
    });
    CloseHandle(handle_of(file));
    // Some drivers, such as those of RAM disks, cannot name a file.
    return real.empty() ? full_path(path) : without_long_prefix(real);
}

// A link to a file that does not exist cannot be opened, so the write replaces the link.
std::filesystem::path follow_links(const std::filesystem::path& path) {
    return real_path(path).value_or(path);
}

bool is_same_place(const std::filesystem::path& one, const std::filesystem::path& other) {
    const auto place = [](const std::filesystem::path& path) {
        const std::filesystem::path full = full_path(path);
        return follow_links(full.parent_path()) / full.filename();
    };
    return !one.empty() && CompareStringOrdinal(place(one).c_str(), -1, place(other).c_str(), -1,
                                                TRUE) == CSTR_EQUAL;
}

bool names_descriptor(const std::filesystem::path& /*path*/) { return false; }

}  // namespace raypick::base
