cmake_minimum_required(VERSION 3.21)
project(raypick VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "A fast, exact ray-casting kernel for high-volume picking")

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(cmake/parts.cmake)
include(cmake/targets.cmake)

# Inside another project, the core alone is built unless more is asked for.
set(by_default OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(by_default AUTO)
  option(BUILD_SHARED_LIBS "Build shared libraries" OFF)
  option(CMAKE_UNITY_BUILD "Compile each target as one file, which is several times quicker" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  message(STATUS "raypick: CMAKE_BUILD_TYPE is not set, so raypick will be unoptimised and slow")
endif()

option(RAYPICK_BUILD_PYTHON "Build the Python module" OFF)
option(RAYPICK_INSTALL "Install the program, the libraries and their headers" ${PROJECT_IS_TOP_LEVEL})
option(RAYPICK_WERROR "Treat warnings as errors" OFF)

raypick_find_packages(missing glm=libglm-dev TBB=libtbb-dev)
if(missing)
  message(FATAL_ERROR "raypick cannot be built without ${missing}")
endif()

raypick_part(RAYPICK_IO RAYPICK_BUILD_IO ${by_default} "raypick::io"
  PACKAGES fmt=libfmt-dev FastFloat=libfast-float-dev nlohmann_json=nlohmann-json3-dev
           meshoptimizer=libmeshoptimizer-dev xxHash=libxxhash-dev utf8cpp=libutfcpp-dev
           libzip=libzip-dev EXPAT=libexpat1-dev PNG=libpng-dev)
if(RAYPICK_IO)
  raypick_part(RAYPICK_DRACO RAYPICK_WITH_DRACO AUTO "the Draco decoder"
    PACKAGES draco=libdraco-dev)
  raypick_part(RAYPICK_ASSIMP RAYPICK_WITH_ASSIMP AUTO "the readers of further formats"
    PACKAGES assimp=libassimp-dev)
endif()
raypick_part(RAYPICK_ORACLE RAYPICK_BUILD_ORACLE ${by_default} "raypick::oracle")
if(RAYPICK_ORACLE)
  raypick_part(RAYPICK_EMBREE RAYPICK_WITH_EMBREE AUTO "the Embree backend"
    PACKAGES embree=libembree-dev)
endif()
raypick_part(RAYPICK_PROGRAM RAYPICK_BUILD_PROGRAM ${by_default} "the program"
  PARTS RAYPICK_IO RAYPICK_ORACLE PACKAGES CLI11=libcli11-dev)
raypick_part(RAYPICK_TESTS RAYPICK_BUILD_TESTS ${by_default} "the tests"
  PARTS RAYPICK_ORACLE PACKAGES doctest=doctest-dev)
raypick_part(RAYPICK_BENCHMARKS RAYPICK_BUILD_BENCHMARKS ${by_default} "the benchmarks"
  PARTS RAYPICK_IO RAYPICK_EMBREE PACKAGES benchmark=libbenchmark-dev)

add_library(raypick)
add_library(raypick::raypick ALIAS raypick)
raypick_configure(raypick)
set_target_properties(raypick PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(raypick PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(raypick PUBLIC glm::glm PRIVATE TBB::tbb)
add_subdirectory(src/base)
add_subdirectory(src/bvh)
add_subdirectory(src/scene)
add_subdirectory(src/batch)
add_subdirectory(src/pick)
raypick_finish_library(raypick)

if(RAYPICK_IO)
  add_subdirectory(src/io)
  raypick_finish_library(raypick_io)
endif()
if(RAYPICK_ORACLE)
  add_subdirectory(src/oracle)
  raypick_finish_library(raypick_oracle)
endif()
if(RAYPICK_PROGRAM)
  add_subdirectory(src/cli)
endif()

if(RAYPICK_TESTS OR RAYPICK_BENCHMARKS)
  add_subdirectory(tests/scenes)
endif()
if(RAYPICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  if(RAYPICK_IO)
    add_subdirectory(fuzz)
  endif()
endif()
if(RAYPICK_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(RAYPICK_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(RAYPICK_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
  endif()
endif()
