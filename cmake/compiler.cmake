# What each compiler must be told, so that answers have the same bits and the kernels are fast.
if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "Microsoft's compiler cannot build raypick's fast kernels. Use clang-cl, "
                      "which Visual Studio can install, with -T ClangCL: see docs/windows.md.")
endif()
list(LENGTH CMAKE_OSX_ARCHITECTURES architecture_count)
if(architecture_count GREATER 1)
  message(FATAL_ERROR "raypick's kernels are chosen for one CPU at a time. Build for each of "
                      "CMAKE_OSX_ARCHITECTURES apart, and join the results with lipo.")
endif()

# Answers are the same everywhere only if the compiler neither fuses nor reorders arithmetic.
set(raypick_options -fno-fast-math -ffp-contract=off -fno-math-errno)
if(MSVC)
  # clang-cl takes Clang's own options only so, and takes -Wall for every warning there is.
  list(TRANSFORM raypick_options PREPEND /clang:)
  list(APPEND raypick_options /W4 /D_CRT_SECURE_NO_WARNINGS /DNOMINMAX
                              -Wno-unused-command-line-argument)
else()
  list(APPEND raypick_options -Wall -Wextra)
endif()
list(APPEND raypick_options -Wshadow $<$<BOOL:${RAYPICK_WERROR}>:-Werror>)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12's SLP vectoriser drops the rounding from a pair of doubles that go to float and back.
  list(APPEND raypick_options -fno-tree-slp-vectorize)
  # GCC 12 sees overlapping copies in std::string's operator+ that are not there (GCC bug 105329).
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND raypick_options -Wno-restrict)
  endif()
  # GCC takes the sources that a unity file includes for headers, and objects to their local types.
  if(CMAKE_UNITY_BUILD)
    list(APPEND raypick_options -Wno-subobject-linkage)
  endif()
  if(WIN32)
    # GCC does not align Windows' stack for AVX (GCC bug 54412), so no move may rely on that. The
    # option needs binutils 2.38. A unity file may also have more sections than a plain object holds.
    list(APPEND raypick_options -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  endif()
endif()

# On Windows, only the C library may be a DLL. C++'s types cannot cross from one compiler's code to
# another's there, and the other parts could not reach the core's internals.
if(BUILD_SHARED_LIBS AND NOT WIN32)
  set(raypick_library_type SHARED)
else()
  set(raypick_library_type STATIC)
endif()
