// Where results go: standard output, or a file that appears whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>

#include "io/files.hpp"

namespace raypick::cli {

// Writes are not buffered. Every call throws `Error` if it fails.
class Output {
public:
    // Whether a path stands for standard output: it is empty, "-" or "/dev/stdout".
    static bool is_standard(const std::filesystem::path& path);

    explicit Output(const std::filesystem::path& path);

    void write(std::string_view bytes);
    // Overwrites the first bytes of a file.
    void rewrite_start(std::string_view bytes);
    void commit();

    // The output is closed once standard output's reader has gone, as `head` does. That is no
    // error, and later writes are dropped. That needs `base::survive_failed_writes`.
    [[nodiscard]] bool is_closed() const { return closed_; }
    [[nodiscard]] bool is_terminal() const;
    // The width is in characters, and is 0 if this is no terminal.
    [[nodiscard]] std::size_t terminal_width() const;

private:
    std::optional<io::OutputFile> file_;
    bool closed_ = false;
};

}  // namespace raypick::cli
