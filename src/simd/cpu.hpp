// Which kernels the CPU can run, besides the portable ones.
//
// RAYPICK_FAST_ISA is the namespace of the target's own instruction set, if it has kernels for one.
// src/bvh/CMakeLists.txt asks the compiler for the same macros, to choose what to compile.
#pragma once

#include <cstdint>

#include "base/system/compiler.hpp"

namespace raypick::simd {

#if defined(__x86_64__)
#define RAYPICK_FAST_ISA avx2

struct CpuIdLeaf {
    std::uint32_t a, b, c, d;
};

// The compiler's own check needs a runtime library that clang-cl does not link.
inline CpuIdLeaf cpu_id(std::uint32_t number) {
    CpuIdLeaf leaf{};
    asm("cpuid" : "=a"(leaf.a), "=b"(leaf.b), "=c"(leaf.c), "=d"(leaf.d) : "a"(number), "c"(0));
    return leaf;
}

inline bool cpu_has_fast_isa() {
    constexpr std::uint32_t fma_popcnt_osxsave_avx = 1U << 12 | 1U << 23 | 1U << 27 | 1U << 28;
    constexpr std::uint32_t bmi1_avx2_bmi2 = 1U << 3 | 1U << 5 | 1U << 8;
    constexpr std::uint32_t xmm_ymm = 1U << 1 | 1U << 2;
    if (cpu_id(0).a < 7 || (~cpu_id(1).c & fma_popcnt_osxsave_avx) != 0 ||
        (~cpu_id(7).b & bmi1_avx2_bmi2) != 0) {
        return false;
    }
    // The operating system must also save the wide registers.
    std::uint32_t saved = 0;
    asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    return (~saved & xmm_ymm) == 0;
}
#elif defined(__aarch64__)
#define RAYPICK_FAST_ISA neon

inline bool cpu_has_fast_isa() { return true; }
#elif defined(__wasm_simd128__)
#define RAYPICK_FAST_ISA wasm
#define RAYPICK_ONLY_WASM_KERNELS
#endif

// A plain function with this mark may be compiled to the fast set's vectors, so it may be called
// only if `cpu_has_wide_target`.
#if defined(__x86_64__)
#define RAYPICK_WIDE_TARGET [[gnu::target("avx2")]]
inline bool cpu_has_wide_target() {
    static const bool has_avx2 = cpu_has_fast_isa();
    return has_avx2;
}
#else
#define RAYPICK_WIDE_TARGET
inline bool cpu_has_wide_target() { return true; }
#endif

}  // namespace raypick::simd
