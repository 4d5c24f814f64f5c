raypick_add_layer(bvh
  dispatch.cpp hit_log.cpp topology.cpp
  intersect/contact.cpp intersect/triangle_exact.cpp
  rays/distortion.cpp rays/lens.cpp
  trees/mark_tree.cpp trees/merged_tree.cpp trees/mesh_tree.cpp trees/pieces.cpp
  trees/point_tree.cpp trees/split_tree.cpp trees/top_tree.cpp)

# The kernels are compiled once for each instruction set. No compiler flag turns one on: a pragma in
# src/simd does, for the kernels alone.
# The compiler is asked for its target, as simd/cpu.hpp asks it: the name of the processor differs
# among systems, and may be that of the host.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" RAYPICK_FOR_X86_64)
check_cxx_symbol_exists(__aarch64__ "" RAYPICK_FOR_AARCH64)
check_cxx_symbol_exists(__wasm_simd128__ "" RAYPICK_FOR_WASM_SIMD)
set(instruction_sets portable)
if(RAYPICK_FOR_X86_64)
  list(APPEND instruction_sets avx2)
elseif(RAYPICK_FOR_AARCH64)
  list(APPEND instruction_sets neon)
elseif(RAYPICK_FOR_WASM_SIMD)
  set(instruction_sets wasm)
else()
  message(WARNING "raypick has no fast kernels for this compiler's target, and the portable ones "
                  "are many times slower. If the CPU is x86-64 or 64-bit ARM, build for that.")
endif()

set(raypick_instruction_sets ${instruction_sets} PARENT_SCOPE)

# GCC 12 otherwise copies a struct of vectors in halves, and each later load of a whole one stalls.
# The flags turn on no instruction set.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-mmove-max=256 -mstore-max=256" RAYPICK_HAS_WIDE_MOVES)

function(raypick_add_for_isa target isa source)
  string(TOUPPER ${isa} upper_isa)
  add_library(${target} OBJECT ${source})
  raypick_configure(${target})
  target_compile_definitions(${target} PRIVATE RAYPICK_TARGET_${upper_isa})
  # The kernels are vectorised by hand. GCC's own attempts split their loops and cost about 15%.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize -fno-tree-loop-distribution>
    $<$<BOOL:${RAYPICK_HAS_WIDE_MOVES}>:-mmove-max=256 -mstore-max=256>)
endfunction()

foreach(isa IN LISTS instruction_sets)
  raypick_add_for_isa(raypick_${isa} ${isa} kernel_table.cpp)
  target_sources(raypick PRIVATE $<TARGET_OBJECTS:raypick_${isa}>)
endforeach()

if(RAYPICK_FOR_WASM_SIMD)
  # A module that links this gets it in place of the library's own, which emulates multiply-adds.
  raypick_add_for_isa(raypick_wasm_fused wasm kernel_table.cpp)
  target_compile_options(raypick_wasm_fused PRIVATE -mrelaxed-simd)
  set_target_properties(raypick_wasm_fused PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  # Inlining eight scalar copies of every operation takes long and gains little.
  target_compile_options(raypick_portable PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
