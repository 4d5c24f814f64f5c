// What the CPU can run.
#pragma once

namespace raypick::simd {

#if defined(__x86_64__)
// The compiler's check for AVX2 also asks whether the operating system saves the wide registers.
inline bool cpu_has_avx2() {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}
#endif

}  // namespace raypick::simd
