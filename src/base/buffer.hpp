// Large arrays that start uninitialised.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "base/system/sizes.hpp"

namespace raypick::base {

inline constexpr std::size_t cache_line = 64;

struct FreeBytes {
    std::size_t alignment = 0;
    void operator()(void* memory) const;
};

// Asks for the whole huge pages within the range. They spare both page faults and misses in address
// translation: faulting in small pages takes longer than reading a binary file into them.
void advise_huge_pages(void* start, std::size_t bytes);

// Reserves room in a vector or a string that will be written in full.
template <class Container>
void reserve_large(Container& container, std::size_t count) {
    container.reserve(count);
    advise_huge_pages(container.data(), count * sizeof(*container.data()));
}

// A dense array will be written in full, so it gets huge pages if it is large. A sparse one is only
// room for the worst case.
enum class Filling { dense, sparse };

// The memory is aligned to a cache line at least. The size is wide so that it cannot wrap round in
// a 32-bit `std::size_t`.
std::unique_ptr<void, FreeBytes> allocate_bytes(std::uint64_t size, Filling filling);

template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    explicit Buffer(std::size_t size, Filling filling = Filling::dense)
        : memory_(allocate_bytes(std::uint64_t{size} * sizeof(T), filling)), size_(size) {}

    [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] std::size_t size() const { return size_; }
    T& operator[](std::size_t i) const { return data()[i]; }

private:
    std::unique_ptr<void, FreeBytes> memory_;
    std::size_t size_ = 0;
};

}  // namespace raypick::base
