// Fetching nodes, leaves and answers before they are needed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/job.hpp"
#include "bvh/lanes.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

// An address to prefetch may be anywhere, but a pointer may not leave its array. So this is worked
// out as a number.
RAYPICK_INLINE const void* address_at(const void* base, std::size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + offset);
}

template <std::size_t lines>
RAYPICK_INLINE void prefetch_lines(const void* base, std::size_t offset = 0) {
    const void* start = address_at(base, offset);
    for (std::size_t line = 0; line < lines; ++line) prefetch(address_at(start, line * cache_line));
}

inline constexpr std::size_t lines_per_link = sizeof(Leaf) / cache_line;

RAYPICK_INLINE void prefetch_link(const std::byte* tree, Link link) {
    prefetch_lines<lines_per_link>(tree, offset_of(link));
}

inline void prefetch_bytes(const void* start, std::size_t count) {
    for (std::size_t at = 0; at < count; at += cache_line) prefetch_lines<1>(start, at);
    prefetch_lines<1>(start, count - 1);
}

// A record may lie across two lines.
template <class Record>
RAYPICK_INLINE void prefetch_record(const Record* records, std::size_t row) {
    prefetch_lines<1>(records, row * sizeof(Record));
    prefetch_lines<1>(records, (row + 1) * sizeof(Record) - 1);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
