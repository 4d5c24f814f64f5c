// Writing a file so that it appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/system/files.hpp"

namespace raypick::io {

// Returns the extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

// Throws `Error` with a line such as "a.csv: cannot open: No such file or directory".
[[noreturn]] void fail_with_errno(std::string_view name, std::string_view verb);

// Writes a temporary file beside the path, and renames it at `commit`, so that a failure leaves the
// old file as it was. A link is followed, and a file that is replaced keeps its permissions. A
// device, a pipe or an open descriptor (/dev/fd/3) cannot be replaced, so it is written directly.
//
// Writes are not buffered: make them large. Every call throws `Error` if it fails.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    // Overwrites earlier bytes, such as a header's count. A pipe refuses this.
    void write_at(std::size_t offset, std::string_view bytes);
    void commit();

    // The path is empty when writing directly, and after `commit`.
    [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

private:
    [[noreturn]] void fail() const;

    std::string name_;              // Messages give the path as the user did.
    std::filesystem::path target_;  // The rename goes to where the path's links lead.
    std::filesystem::path temporary_;
    base::Descriptor descriptor_ = base::no_descriptor;
    bool replaces_ = false;
};

// Writes and commits an `OutputFile` in one call, which can be cancelled.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace raypick::io
