// Room for arrays of many megabytes.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace raypick::io {

// Reserves, and asks for huge pages: faulting in small ones takes longer than reading a binary
// file.
template <class Container>
void reserve_large(Container& container, std::size_t count) {
    container.reserve(count);
#if defined(MADV_HUGEPAGE)
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    void* start = container.data();
    std::size_t size = count * sizeof(*container.data());
    if (std::align(huge_page, huge_page, start, size) == nullptr) return;
    madvise(start, size - size % huge_page, MADV_HUGEPAGE);  // Only advice: failure is harmless.
#endif
}

}  // namespace raypick::io
