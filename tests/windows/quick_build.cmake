# scripts/check-windows includes this in the project, to keep its build short. The AVX2 kernels are
# optimised as in a release, since that is where the stack's alignment matters, and the rest barely.
set(CMAKE_CXX_FLAGS_RELEASE "-Og -DNDEBUG")
cmake_language(DEFER CALL target_compile_options raypick_avx2 PRIVATE -O3)
# At -Og, GCC cannot inline all that xxHash tells it to.
cmake_language(DEFER CALL target_compile_definitions raypick_io PRIVATE XXH_NO_INLINE_HINTS=1)
