// Reading binary files.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/system/compiler.hpp"
#include "io/bad_file.hpp"
#include "io/binary.hpp"

namespace raypick::io {

// Every read is checked against the end.
class ByteCursor {
public:
    explicit ByteCursor(std::string_view bytes, std::size_t offset = 0)
        : bytes_(bytes), offset_(offset) {}

    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::string_view rest() const { return bytes_.substr(offset_); }

    // Takes the next `count` items of `size` bytes.
    std::string_view take(std::size_t count, std::size_t size = 1) {
        if (count > (bytes_.size() - offset_) / size) fail_truncated();
        const std::string_view taken(bytes_.data() + offset_, count * size);
        offset_ += taken.size();
        return taken;
    }

    template <class T>
    T read(bool big_endian = false) {
        return load_unaligned<T>(take(sizeof(T)).data(), big_endian);
    }

private:
    // This stays out of line so that `take` is small enough to inline.
    [[noreturn]] RAYPICK_NOINLINE void fail_truncated() const {
        bad_file("offset {}: the file is truncated: it ends at {} bytes", offset_, bytes_.size());
    }

    std::string_view bytes_;
    std::size_t offset_;
};

}  // namespace raypick::io
