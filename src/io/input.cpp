#include "io/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "base/buffer.hpp"
#include "base/cancel.hpp"
#include "base/system/files.hpp"
#include "io/bad_file.hpp"
#include "io/files.hpp"
#include "io/printable.hpp"

namespace raypick::io {

void Input::Close::operator()(std::FILE* file) const {
    if (file != stdin) static_cast<void>(std::fclose(file));
}

Input::Input(const std::filesystem::path& path, Dash dash) {
    const bool is_stdin = path == "-" && dash == Dash::is_stdin;
    name_ = is_stdin ? "standard input" : printable(base::text_of(path));
    file_.reset(is_stdin ? base::binary_standard_input() : base::open_to_read(path));
    const auto info = file_ ? base::info_of(base::descriptor_of(file_.get())) : std::nullopt;
    if (!info) fail_with_errno(name_, "open");
    if (info->kind == base::FileInfo::Kind::folder) {
        errno = EISDIR;
        fail_with_errno(name_, "read");
    }
    // Standard input may be a file that someone has already read part of.
    if (info->kind == base::FileInfo::Kind::regular && base::is_at_start(file_.get()))
        size_ = info->size;
}

Input::Input(std::string_view bytes, std::string_view name)
    : name_(printable(name)), memory_(bytes), size_(bytes.size()) {}

void Input::fetch(std::size_t count, std::string& bytes) {
    if (!file_) {
        bytes += memory_.substr(
            static_cast<std::size_t>(std::min(position_ + peeked_.size(), *size_)), count);
        return;
    }
    // A terminal would wait for a second end of file.
    if (std::feof(file_.get()) != 0) return;
    const std::size_t before = bytes.size();
    bytes.resize(before + count);
    bytes.resize(before + std::fread(bytes.data() + before, 1, count, file_.get()));
    if (std::ferror(file_.get()) != 0) fail_with_errno(name_, "read");
}

std::string_view Input::peek(std::size_t count) {
    if (peeked_.size() < count) fetch(count - peeked_.size(), peeked_);
    return std::string_view(peeked_).substr(0, count);
}

bool Input::read(std::size_t count, std::string& bytes) {
    const std::size_t before = bytes.size();
    const std::size_t ready = std::min(count, peeked_.size());
    bytes.append(peeked_, 0, ready);
    if (ready < count) fetch(count - ready, bytes);
    peeked_.erase(0, ready);
    const std::size_t added = bytes.size() - before;
    position_ += added;
    consumed_ += added;
    return added == count;
}

void Input::seek(std::uint64_t offset) {
    peeked_.clear();
    position_ = offset;
    if (file_ && !base::seek(file_.get(), offset)) {
        fail_with_errno(name_, "read");
    }
}

std::string Input::named(std::string_view text) const {
    return name_.empty() ? std::string(text) : fmt::format("{}: {}", name_, text);
}

void Input::fail(std::string_view cause) const { bad_file("{}", named(cause)); }

void Input::fail(std::uint64_t line, std::string_view cause) const {
    fail(fmt::format("line {}: {}", line, cause));
}

std::string read_to_end(Input& input) {
    constexpr std::size_t block = std::size_t{1} << 20;
    // One spare byte lets the last read see the end of a regular file.
    const std::size_t expected = base::clamped_size(input.size().value_or(1 << 16) + 1);
    std::string bytes;
    base::reserve_large(bytes, expected);
    while (input.read(bytes.size() < expected ? std::min(block, expected - bytes.size()) : block,
                      bytes)) {
        base::check_cancelled();
    }
    return bytes;
}

std::string read_file(const std::filesystem::path& path) {
    Input input(path, Input::Dash::is_a_name);
    return read_to_end(input);
}

TextInput::TextInput(Input& input) : input_(&input) {
    const std::string_view start = input.peek(4);
    std::string_view text = start;
    encoding_ = take_byte_order_mark(text);
    if (text.size() < start.size()) {
        std::string mark;
        input.read(start.size() - text.size(), mark);
    } else if (start.size() == 4 && (start[0] == 0) == (start[2] == 0) &&
               (start[1] == 0) == (start[3] == 0) && (start[0] == 0) != (start[1] == 0)) {
        // With no mark, UTF-16 shows by the zero in every other byte of ASCII.
        encoding_ = {.unit_bytes = 2, .big_endian = start[0] == 0};
    }
}

bool TextInput::read(std::size_t count, std::string& text) {
    if (encoding_.unit_bytes == 1) return input_->read(count, text);

    const bool more = input_->read(count, undecoded_);
    undecoded_.erase(0, decode(undecoded_, encoding_, more, text));
    if (!more && !undecoded_.empty()) input_->fail("the text ends in the middle of a character");
    return more;
}

}  // namespace raypick::io
