// The floating-point mode that every answer is defined in.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__) && !defined(__wasm__)
#include <cfenv>
#endif

namespace raypick::base {

// `flushing_mode` is the standard one, but with denormals flushed to zero where the CPU can do so.
using RoundingMode = std::uint64_t;

#if defined(__x86_64__)
// MXCSR: round to nearest, keep denormals, trap nothing. The low 6 bits only record events.
inline constexpr RoundingMode standard_mode = 0x1f80;
inline constexpr RoundingMode flushing_mode = standard_mode | 0x8040;
inline RoundingMode current_mode() { return _mm_getcsr() & ~0x3fU; }
inline void write_mode(RoundingMode mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
inline constexpr RoundingMode standard_mode = 0;
inline constexpr RoundingMode flushing_mode = 1U << 24;
inline RoundingMode current_mode() {
    RoundingMode mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
inline void write_mode(RoundingMode mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#elif defined(__wasm__)
// WebAssembly has only the standard mode.
inline constexpr RoundingMode standard_mode = 0;
inline constexpr RoundingMode flushing_mode = standard_mode;
inline RoundingMode current_mode() { return standard_mode; }
inline void write_mode(RoundingMode /*mode*/) {}
#else
inline constexpr RoundingMode standard_mode = FE_TONEAREST;
inline constexpr RoundingMode flushing_mode = standard_mode;
inline RoundingMode current_mode() { return static_cast<RoundingMode>(std::fegetround()); }
inline void write_mode(RoundingMode mode) { std::fesetround(static_cast<int>(mode)); }
#endif

// Sets a mode for its lifetime, if the thread has another.
//
// Compilers do not know that arithmetic depends on the mode. The barriers keep loads, stores and
// calls on their side of a switch, so guarded arithmetic must read its input from memory or be in
// another function.
class ScopedRounding {
public:
    explicit ScopedRounding(RoundingMode mode) : outer_(current_mode()), switched_(outer_ != mode) {
        if (switched_) write_mode(mode);
        asm volatile("" : : : "memory");
    }
    ~ScopedRounding() {
        asm volatile("" : : : "memory");
        if (switched_) write_mode(outer_);
    }
    ScopedRounding(const ScopedRounding&) = delete;
    ScopedRounding& operator=(const ScopedRounding&) = delete;

    // The mode that the thread had, to set again around the caller's callbacks.
    [[nodiscard]] RoundingMode outer() const { return outer_; }

private:
    RoundingMode outer_;
    bool switched_;
};

// Every public function that computes starts with one of these.
class StandardRounding : public ScopedRounding {
public:
    StandardRounding() : ScopedRounding(standard_mode) {}
};

}  // namespace raypick::base
