// What the rest of the code asks of the compiler, beyond standard C++.
#pragma once

#include <cfloat>

// Microsoft's own compiler has no way to turn an instruction set on for some functions alone, and
// names its CPU by other macros, so it would get the portable kernels.
#if !defined(__GNUC__) && !defined(__clang__)
#error "raypick's fast kernels need GCC or Clang. With Visual Studio, choose clang-cl (-T ClangCL)."
#endif

static_assert(FLT_EVAL_METHOD == 0,
              "raypick needs each operation rounded to its own type: on 32-bit x86, compile with "
              "-msse2 -mfpmath=sse");

#define RAYPICK_NOINLINE [[gnu::noinline]]
// Inlines every call that the function makes.
#define RAYPICK_FLATTEN [[gnu::flatten]]
// A program may define the function again, and then gets its own.
#define RAYPICK_WEAK [[gnu::weak]]
// The struct may be laid over memory of another type.
#define RAYPICK_MAY_ALIAS [[gnu::may_alias]]

#define RAYPICK_PRAGMA(text) _Pragma(#text)
// Unrolls the next loop this many times. 1 keeps it a loop.
#define RAYPICK_UNROLL(times) RAYPICK_PRAGMA(GCC unroll times)

namespace raypick::base {

// Starts to load the cache line at any address.
[[gnu::always_inline]] inline void prefetch(const void* address) { __builtin_prefetch(address); }

#if defined(__SIZEOF_INT128__)
__extension__ using Int128 = __int128;
#endif

}  // namespace raypick::base
