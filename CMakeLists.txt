cmake_minimum_required(VERSION 3.21)
project(raypick VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "A fast, exact ray-casting kernel for high-volume picking")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(RAYPICK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RAYPICK_WERROR "Treat warnings as errors" OFF)

include(cmake/targets.cmake)

find_package(glm REQUIRED)
find_package(TBB REQUIRED)

add_library(raypick)
add_library(raypick::raypick ALIAS raypick)
raypick_configure(raypick)
target_include_directories(raypick PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(raypick PUBLIC glm::glm PRIVATE TBB::tbb)

foreach(part src/bvh src/scene src/pick src/io src/oracle src/cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(RAYPICK_BUILD_TESTS)
  enable_testing()
  foreach(part tests bench examples fuzz)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
      add_subdirectory(${part})
    endif()
  endforeach()
endif()
