# The public headers, as a user's compiler sees them.
set(check_syntax ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
  "-idirafter$<JOIN:$<TARGET_PROPERTY:raypick,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-idirafter>")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
set(sources)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  list(APPEND sources ${header}.cpp)
endforeach()
add_test(NAME headers_compile_alone COMMAND_EXPAND_LISTS
  COMMAND ${check_syntax} -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast -Werror
          ${sources})
set_tests_properties(headers_compile_alone PROPERTIES LABELS compile-only COST 100)

# These change the layout of glm's types, the way that they are passed, or their linker names.
foreach(macro DEFAULT_ALIGNED_GENTYPES CTOR_INIT SWIZZLE SIZE_T_LENGTH)
  string(TOLOWER glm_${macro}_is_refused name)
  add_test(NAME ${name} COMMAND_EXPAND_LISTS
    COMMAND ${check_syntax} -DGLM_FORCE_INTRINSICS -DGLM_FORCE_${macro} raypick/config.hpp.cpp)
  set_tests_properties(${name} PROPERTIES
    LABELS compile-only
    PASS_REGULAR_EXPRESSION "error[^\n]*raypick needs[^\n]*GLM_FORCE_${macro}")
endforeach()

# One program, compiled with and without the other macros, must get the same answers.
function(raypick_add_glm_variant name)
  add_library(glm_${name} OBJECT answers.cpp)
  raypick_configure(glm_${name})
  list(TRANSFORM ARGN PREPEND GLM_FORCE_)
  target_compile_definitions(glm_${name} PRIVATE ANSWERS=answers_${name} ${ARGN})
  target_compile_options(glm_${name} PRIVATE -O0)
  target_link_libraries(glm_${name} PRIVATE raypick::raypick)
  target_link_libraries(test_glm_macros PRIVATE glm_${name})
endfunction()

raypick_add_test(glm_macros SOURCES glm_macros_test.cpp)
raypick_add_glm_variant(plain)
raypick_add_glm_variant(strict PURE SWIZZLE EXPLICIT_CTOR LEFT_HANDED DEPTH_ZERO_TO_ONE)
raypick_add_glm_variant(simd INTRINSICS ALIGNED_GENTYPES)
