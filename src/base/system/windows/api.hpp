// Windows' headers, and what calling Windows always needs. The headers define common words as
// macros, so no unity build may include this file.
#pragma once

#if !defined(NOMINMAX)
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <string>

#include "base/system/files.hpp"

namespace raypick::base {

inline HANDLE handle_of(Descriptor file) { return reinterpret_cast<HANDLE>(file); }

// Passes a call's success on. If it failed, this sets `errno` from Windows' own code.
bool succeeded(bool success);

// Gives the absolute path, in the form that lifts the limit of 260 characters if it is near that.
std::wstring system_path(const std::filesystem::path& path);

// Whether a path names a device or a named pipe, as NUL does.
bool names_device(const std::filesystem::path& path);

// Opens a file or a folder, and lets others do as they like with it meanwhile. `disposition` is
// CreateFile's.
Descriptor open_handle(const std::filesystem::path& path, DWORD access, DWORD disposition);

}  // namespace raypick::base
