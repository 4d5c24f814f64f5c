// Reading a file: whole, or a block at a time as bytes or as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/encoding.hpp"

namespace raypick::io {

// Bytes from a file, a pipe or memory. Every call throws `Error` if the system refuses it.
class Input {
public:
    enum class Dash { is_stdin, is_a_name };  // This says what the path "-" means.

    explicit Input(const std::filesystem::path& path, Dash dash = Dash::is_stdin);
    // Borrows `bytes`.
    Input(std::string_view bytes, std::string_view name);

    // Returns the next `count` bytes, which stay unread. There are fewer only at the end.
    std::string_view peek(std::size_t count);
    // Adds the next `count` bytes to `bytes`. Returns false if the end came first.
    bool read(std::size_t count, std::string& bytes);
    // Only an input with a size can seek.
    void seek(std::uint64_t offset);

    // A pipe has no size.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
    [[nodiscard]] std::uint64_t position() const { return position_; }
    // Counts all the bytes read so far, which differs from the position after a seek.
    [[nodiscard]] std::uint64_t consumed() const { return consumed_; }
    // The name is safe to print.
    [[nodiscard]] const std::string& name() const { return name_; }

    // Puts the name, if there is one, before `text`.
    [[nodiscard]] std::string named(std::string_view text) const;

    // Throws `Error` with the input's name before `cause`.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail(std::uint64_t line, std::string_view cause) const;

private:
    struct Close {
        void operator()(std::FILE* file) const;
    };

    void fetch(std::size_t count, std::string& bytes);

    std::string name_;
    std::unique_ptr<std::FILE, Close> file_;  // Bytes in memory have no file.
    std::string_view memory_;
    std::string peeked_;
    std::optional<std::uint64_t> size_;
    std::uint64_t position_ = 0;
    std::uint64_t consumed_ = 0;
};

// Reads to the end, from a pipe too. Throws `Error` with the path and the system's reason.
std::string read_to_end(Input& input);
std::string read_file(const std::filesystem::path& path);

// Decodes UTF-16 and UTF-32, and drops a byte-order mark. Other bytes pass as they are, so the
// ASCII in any 8-bit encoding reads too.
class TextInput {
public:
    explicit TextInput(Input& input);

    // Adds the text of the next `count` bytes to `text`. Returns false if the end came first.
    bool read(std::size_t count, std::string& text);

private:
    Input* input_;
    Encoding encoding_;
    std::string undecoded_;
};

}  // namespace raypick::io
