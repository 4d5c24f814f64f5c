# All that does not depend on the version of Embree.
add_library(raypick_oracle_common OBJECT
  rays.cpp surface_rays.cpp workload.cpp
  benchmark/benchmark.cpp
  embree/embree_scene.cpp embree/input.cpp
  reference/compare.cpp reference/crossings.cpp reference/reference.cpp)
raypick_configure(raypick_oracle_common)
target_link_libraries(raypick_oracle_common PUBLIC raypick::raypick)

# Code that makes Embree's rays keeps every vectoriser, as no answer of raypick's comes from it.
# With trapping maths, choices between floats would stay branches.
function(raypick_favour_embree target)
  target_compile_options(${target} PRIVATE -ftree-slp-vectorize -fno-trapping-math)
endfunction()

# Compiles the rest for one version. Embree 3 and 4 export the same symbols, so a program has one.
function(raypick_add_embree_backend target major include_dir)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embree)
  add_library(${target} OBJECT ${folder}/build.cpp ${folder}/query.cpp ${folder}/trace.cpp)
  raypick_configure(${target})
  target_compile_definitions(${target} PUBLIC RAYPICK_EMBREE_MAJOR=${major})
  target_include_directories(${target} SYSTEM PUBLIC ${include_dir})
  raypick_favour_embree(${target})
  target_link_libraries(${target} PUBLIC raypick::raypick TBB::tbb)
endfunction()

add_library(raypick_oracle ${raypick_library_type} $<TARGET_OBJECTS:raypick_oracle_common>)
add_library(raypick::oracle ALIAS raypick_oracle)
raypick_configure(raypick_oracle)
set_target_properties(raypick_oracle PROPERTIES EXPORT_NAME oracle)
target_link_libraries(raypick_oracle PUBLIC raypick::raypick)

if(RAYPICK_EMBREE)
  find_package(embree REQUIRED)
  if(NOT EMBREE_VERSION_MAJOR MATCHES "^[34]$")
    message(FATAL_ERROR "raypick needs Embree 3 or 4, not ${EMBREE_VERSION}, "
                        "or else -DRAYPICK_WITH_EMBREE=OFF")
  endif()
  message(STATUS "raypick: Embree ${EMBREE_VERSION}")
  raypick_add_embree_backend(raypick_embree ${EMBREE_VERSION_MAJOR} ${EMBREE_INCLUDE_DIRS})
  target_link_libraries(raypick_embree PUBLIC embree)
  target_sources(raypick_oracle PRIVATE $<TARGET_OBJECTS:raypick_embree>)
  target_link_libraries(raypick_oracle PRIVATE embree TBB::tbb)
else()
  target_sources(raypick_oracle PRIVATE embree/absent.cpp)
endif()
