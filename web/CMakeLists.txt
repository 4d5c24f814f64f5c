# The two WebAssembly modules, and their tests in C and C++. scripts/web configures this.
cmake_minimum_required(VERSION 3.21)
project(raypick_web LANGUAGES C CXX)
if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "web/ is built with Emscripten: run scripts/web")
endif()
get_filename_component(root ${PROJECT_SOURCE_DIR} DIRECTORY)

# Gives a library of headers from the host, through a folder that hides the host's other headers.
function(raypick_borrow_headers name header)
  find_path(RAYPICK_${name}_INCLUDE ${name}/${header} PATHS /usr/include /usr/local/include
            /opt/homebrew/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
  file(CREATE_LINK ${RAYPICK_${name}_INCLUDE}/${name} ${PROJECT_BINARY_DIR}/include/${name}
       SYMBOLIC COPY_ON_ERROR)
  add_library(${name}::${name} INTERFACE IMPORTED)
  target_include_directories(${name}::${name} INTERFACE ${PROJECT_BINARY_DIR}/include)
endfunction()

option(RAYPICK_BUILD_TESTS "Build the tests" OFF)
raypick_borrow_headers(glm glm.hpp)
if(RAYPICK_BUILD_TESTS)
  raypick_borrow_headers(doctest doctest.h)
  enable_testing()
endif()

# All but the kernels is compiled for size, across its files. The link is at -O1, since Binaryen
# runs from -O2 on, and conda-forge pairs Emscripten with a version of it that is too old.
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
set(CMAKE_CXX_COMPILE_OPTIONS_PIC "")
set(CMAKE_CXX_COMPILE_OPTIONS_PIE "")
string(APPEND CMAKE_CXX_FLAGS " -msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=0")
add_link_options(-O1 -fwasm-exceptions -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sSUPPORT_LONGJMP=0
                 -Wno-version-check)

set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_UNITY_BUILD ON)
set(RAYPICK_WITH_TBB OFF)
set(RAYPICK_BUILD_C ON)
set(RAYPICK_BUILD_ORACLE ${RAYPICK_BUILD_TESTS})
set(RAYPICK_WITH_EMBREE OFF)
add_subdirectory(${root} raypick EXCLUDE_FROM_ALL)
include_directories(${root}/src)
target_compile_options(raypick PRIVATE -Oz -flto "SHELL:-mllvm -inline-threshold=25")
target_compile_options(raypick_wasm PRIVATE -O2)
target_compile_options(raypick_wasm_fused PRIVATE -O2)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/include/raypick/raypick.h)
file(READ ${root}/include/raypick/raypick.h header)
string(REGEX MATCHALL "raypick_[a-z_]+\\(" functions "${header}")
list(TRANSFORM functions REPLACE "(.+)\\(" "_\\1")
list(REMOVE_DUPLICATES functions)
list(JOIN functions "," functions)

# A module stands alone, with no script of Emscripten's: src/runtime.js loads it.
foreach(form fused emulated)
  add_executable(module_${form} module/glue.cpp)
  raypick_configure(module_${form})
  target_link_libraries(module_${form} PRIVATE raypick::c raypick::raypick)
  target_link_options(module_${form} PRIVATE --no-entry
    -Wl,--stack-first,--strip-all,--compress-relocations
    -sEXPORTED_FUNCTIONS=${functions},_raypick_web_filter,_raypick_web_bytes_in_use,_malloc,_free)
  set_target_properties(module_${form} PROPERTIES OUTPUT_NAME ${form} SUFFIX .wasm)
endforeach()
target_link_libraries(module_fused PRIVATE raypick_wasm_fused)

get_directory_property(version DIRECTORY ${root} DEFINITION PROJECT_VERSION)
get_directory_property(description DIRECTORY ${root} DEFINITION PROJECT_DESCRIPTION)
configure_file(package.json.in package/package.json @ONLY)

if(RAYPICK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
