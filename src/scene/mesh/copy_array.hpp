// Checked copies of a caller's arrays.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <variant>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "raypick/error.hpp"
#include "raypick/mesh.hpp"

namespace raypick::detail {

// A thread copies this many elements at a time.
inline constexpr std::size_t elements_per_copy = 1 << 15;

template <class T>
base::Buffer<T> copy_of(const Strided<T>& array, const std::string& what, std::size_t spare = 0,
                        unsigned threads = 1) {
    if (array.count != 0 && array.data == nullptr) {
        throw Error(ErrorCode::invalid_argument,
                    "the " + std::to_string(array.count) + " " + what + " are at a null pointer");
    }
    if (array.count != 0 && array.stride < sizeof(T)) {
        throw Error(ErrorCode::invalid_argument,
                    "the stride of the " + what + " is " + std::to_string(array.stride) +
                        " bytes, but each takes " + std::to_string(sizeof(T)));
    }
    base::Buffer<T> copy(array.count + spare);
    const auto* bytes = static_cast<const std::byte*>(array.data);
    base::parallel_for(
        array.count, elements_per_copy, threads, [&](std::size_t begin, std::size_t end) {
            if (array.stride == sizeof(T)) {
                std::memcpy(&copy[begin], bytes + begin * sizeof(T), (end - begin) * sizeof(T));
            } else {
                for (std::size_t i = begin; i < end; ++i)
                    std::memcpy(&copy[i], bytes + i * array.stride, sizeof(T));
            }
        });
    std::fill_n(copy.data() + array.count, spare, T(0));
    return copy;
}

inline std::size_t count_of(const Positions& positions) {
    return std::visit([](const auto& array) { return array.count; }, positions);
}

}  // namespace raypick::detail
