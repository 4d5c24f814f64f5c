#include "base/buffer.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include <algorithm>
#include <new>

namespace raypick::base {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

void advise_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
    if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);  // Failure changes only the speed.
#endif
}

void FreeBytes::operator()(void* memory) const {
    ::operator delete (memory, std::align_val_t{alignment});
}

std::unique_ptr<void, FreeBytes> allocate_bytes(std::uint64_t size, Filling filling) {
    if (size == 0) return nullptr;
    if (size > max_array_bytes) throw std::bad_alloc();
    const auto bytes = static_cast<std::size_t>(size);
    const bool huge = filling == Filling::dense && bytes >= huge_page / 2;
    const std::size_t alignment = huge ? huge_page : cache_line;
    // A last huge page is worth it if at least half of it is used.
    const std::size_t advised = huge ? (bytes + huge_page / 2) / huge_page * huge_page : 0;
    void* memory = ::operator new (std::max(bytes, advised), std::align_val_t{alignment});
    advise_huge_pages(memory, advised);
    return {memory, FreeBytes{alignment}};
}

}  // namespace raypick::base
